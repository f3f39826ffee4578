//! Polygons, turned boxes and water.

use super::{comes_to, spots};
use crate::harness::{Probe, recipe, refusal, start};
use glam::Vec2;

const WALK: &str = r#"
    format = 2
    world.size = [40, 40]
    places.goal = { at = [10, 0], radius = 1 }
    [populations.walker]
    count = 1
    spawn.at = [-10, 0]
    sensors.go = { model = "arrive", target = "goal" }
    actions.walk = { speed = 1.5, cues.go = 1 }
    steering = "reynolds"
"#;

/// The furthest that the walker strays from the straight line, and where it ends.
fn walk(sets: &[&str]) -> (f32, Vec2) {
    let (mut run, mut furthest) = (start(&recipe(WALK, sets), 1), 0.0_f32);
    comes_to(&mut run, 40.0, |run| {
        furthest = furthest.max(spots(run, "walker")[0].y.abs());
        false
    });
    (furthest, spots(&run, "walker")[0])
}

#[test]
fn a_walker_goes_round_water_and_a_swimmer_goes_through() {
    let lake = "places.lake={points=[[-3,-6],[3,-6],[3,6],[-3,6]],water=true}";
    let (walked, swum) = (walk(&[lake]), walk(&[lake, "populations.walker.swims=true"]));
    assert!(
        walked.0 > 6.0 && swum.0 < 0.1 && walked.1.x > 8.9 && swum.1.x > 8.9,
        "{walked:?} {swum:?}"
    );
}

#[test]
fn a_walker_that_heads_for_water_rests_at_its_edge() {
    let sets = ["places.goal.water=true", "places.goal.radius=4"];
    let walker = start(&recipe(WALK, &sets), 1).until(30.0).agents("walker")[0];
    assert!(
        (5.5..5.8).contains(&walker.position.x) && walker.velocity.length() < 0.01,
        "{walker:?}"
    );
}

#[test]
fn a_box_blocks_the_way_that_it_is_turned() {
    let strayed =
        |angle| walk(&[&format!("obstacles.wall={{at=[0,0],size=[12,1],angle={angle}}}")]).0;
    assert!(
        strayed(0) < 1.6 && (6.0..7.5).contains(&strayed(90)) && (4.4..6.0).contains(&strayed(45))
    );
}

#[test]
fn a_walker_finds_its_way_out_of_a_concave_polygon() {
    let cup =
        "obstacles.cup.points=[[-14,4],[-4,4],[-4,-4],[-14,-4],[-14,-3],[-5,-3],[-5,3],[-14,3]]";
    assert!(walk(&[cup]).1.x > 8.9);
    assert!((walk(&[cup, "format=1"]).1.x + 5.25).abs() < 0.01);
}

#[test]
fn creatures_spawn_all_over_a_concave_place_and_nowhere_else() {
    let sets = [
        "places.field.points=[[0,0],[12,0],[12,4],[4,4],[4,8],[0,8]]",
        "populations.walker={count=2000,solid=false,spawn.at='field'}",
    ];
    let all = spots(&start(&recipe(WALK, &sets), 1), "walker");
    assert!(all.iter().all(|at| at.min_element() >= 0.0
        && at.min_element() <= 4.0
        && at.x <= 12.0
        && at.y <= 8.0));
    // The north arm is 16 m² of 64.
    assert!((440..560).contains(&all.iter().filter(|at| at.y > 4.0).count()));
}

#[test]
fn shapes_that_make_no_sense_are_refused() {
    let shapes = [
        "obstacles.x.points=[[0,0],[4,4],[4,0],[0,4]]",
        "obstacles.x.points=[[0,0],[1,1],[2,2]]",
        "obstacles.x.points=[[0,0],[1,0],[1,90]]",
        "obstacles.x={at=[0,0],radius=1,angle=30}",
        "obstacles.x={at=[0,0],points=[[0,0],[1,0],[1,1]]}",
        "places.x={at=[0,0],cover=true}",
        "places.x={at=[0,0],radius=2,size=[1,1]}",
        "places.x={at=[-10,0],radius=3,water=true}",
    ];
    insta::assert_snapshot!(shapes.map(|shape| refusal(&recipe(WALK, &[shape]))).join("\n\n"));
}
