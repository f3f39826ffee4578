//! Finding the way.

use super::{STEERINGS, comes_to, spots};
use crate::harness::{Desk, Probe, recipe, start};
use glam::{Vec2, Vec3};
use limbic_core::Random;
use std::fmt::Write;

/// A wall from north to south, with a gap 0.6 m clear on the straight way and one 2.9 m clear further north.
const TWO_GAPS: &str = r#"
    format = 2
    world.size = [40, 30]
    places.goal = { at = [10, 0], radius = 1 }
    fences.south.points = [[0, -15], [0, -0.35]]
    fences.middle.points = [[0, 0.35], [0, 8]]
    fences.north.points = [[0, 11], [0, 15]]
    [populations.walker]
    count = 1
    spawn.at = [-10, 0]
    sensors.go = { model = "arrive", target = "goal" }
    actions.walk = { speed = 1.5, cues.go = 1 }
    steering = "reynolds"
    [populations.friend]
    count = 1
    spawn.at = [10, 0]
"#;

/// How far north the walker of `TWO_GAPS` passes the wall, on its way to the goal.
fn crossing(sets: &[&str]) -> Option<f32> {
    let mut run = start(&recipe(TWO_GAPS, sets), 1);
    comes_to(&mut run, 60.0, |run| spots(run, "walker")[0].x > 0.0);
    let crossing = spots(&run, "walker")[0].y;
    let is_there = |run: &_| spots(run, "walker")[0].distance(Vec2::X * 10.0) < 1.6;
    comes_to(&mut run, 90.0, is_there).then_some(crossing)
}

#[test]
fn a_body_takes_the_nearest_gap_that_it_fits() {
    for steering in STEERINGS {
        let [slim, stout] = ["populations.walker.radius=0.2", "populations.walker.radius=0.5"]
            .map(|radius| crossing(&[steering, radius]).unwrap());
        assert!(slim.abs() < 0.3 && (8.0..11.0).contains(&stout), "{steering}: {slim}, {stout}");
    }
}

#[test]
fn every_cue_that_leads_somewhere_finds_the_way() {
    let cues = [
        "{model='seek',target='goal'}",
        "{model='seek',target='friend'}",
        "{model='pursue',target='friend'}",
        "{model='arrive',target='friend'}",
        "{model='choose',target='friend',score.distance=-1}",
        "{model='home',places='goal'}",
        "{model='follow-path',points=[[10,0]]}",
    ];
    for cue in cues {
        let cue = format!("populations.walker.sensors.go={cue}");
        let sets =
            [&cue, "populations.walker.radius=0.5", "populations.walker.sensors.go.route=false"];
        assert!(crossing(&sets[..2]).is_some(), "{cue}");
        assert_eq!(crossing(&sets), None, "{cue}");
    }
}

#[test]
fn routes_follow_obstacles_that_move() {
    let shut = "events.shut={at=2,set.obstacles.gate.at=[0,0]}";
    let by_event = crossing(&["obstacles.gate={at=[0,-10],size=[1,2]}", shut]).unwrap();
    assert!((8.0..11.0).contains(&by_event), "{by_event}");

    let mut run = start(&recipe(TWO_GAPS, &["obstacles.gate={at=[0,0],size=[1,2]}"]), 1);
    assert!(spots(run.until(3.0), "walker")[0].y > 1.0, "it has set off for the far gap");
    run.move_obstacle("gate", Vec3::Y * 9.5).unwrap();
    assert!(comes_to(&mut run, 30.0, |run| spots(run, "walker")[0].x > 0.0));
    assert!(spots(&run, "walker")[0].y.abs() < 0.3);
}

#[test]
fn a_goal_that_cannot_be_reached_is_reported_unless_an_event_opens_the_way() {
    let desk = Desk::new();
    desk.write("gaps.toml", TWO_GAPS);
    for command in ["check gaps.toml", "run gaps.toml --steps 1"] {
        let too_wide = format!("{command} --set populations.walker.radius=1.5");
        let said = desk.run(&too_wide).stderr;
        assert!(
            said.contains("`walker` cannot reach `goal`") && said.contains("3 m across"),
            "{said}"
        );
        let opened = "--set events.open={at=9,set.fences.north.points=[[0,14],[0,15]]}";
        assert_eq!(desk.run(&format!("{too_wide} {opened}")).stderr, "");
        assert_eq!(desk.run(command).stderr, "");
    }
}

#[test]
fn fleeing_leads_out_of_a_corner() {
    // The wolf stands in the mouth of a funnel whose point lies straight behind the sheep.
    let scenario = r#"
        format = 2
        world.size = [80, 80]
        fences.funnel.points = [[-2, 6], [6, 0], [-2, -6]]
        populations.wolf = { count = 1, spawn.at = [-4, 0] }
        [populations.walker]
        count = 1
        spawn = { at = [2, 0.2], heading = 0 }
        sensors.escape = { model = "flee", target = "wolf", radius = 20 }
        actions.run = { speed = 3, cues.escape = 1 }
    "#;
    for steering in STEERINGS {
        let [routed, plain] = [true, false].map(|route| {
            let route = format!("populations.walker.sensors.escape.route={route}");
            let mut run = start(&recipe(scenario, &[steering, &route]), 1);
            spots(run.until(25.0), "walker")[0].distance(Vec2::X * -4.0)
        });
        assert!(routed > 19.0 && plain < 10.0, "{steering}: {routed}, {plain}");
    }
}

#[test]
fn in_3d_a_swimmer_goes_round_a_wall_of_full_height() {
    let sets = [
        "world.size=[40,30,10]",
        "places.goal.at=[10,0,3]",
        "populations.walker.spawn.at=[-10,0,-3]",
        "populations.friend.spawn.at=[10,0,0]",
        "populations.walker.radius=0.5",
    ];
    let walker = start(&recipe(TWO_GAPS, &sets), 1).until(40.0).agents("walker")[0];
    assert!(walker.position.distance(Vec3::new(10.0, 0.0, 3.0)) < 1.05, "{walker:?}");
}

const SIDE: usize = 7;
/// The width of a maze's cells, in metres.
const CELL: f32 = 2.0;

/// A scenario with a walker in each cell of a random maze, and whether each can reach the goal, by flood fill.
fn maze(seed: u64) -> (String, Vec<bool>, Vec2) {
    let mut random = Random::keyed(seed, 0, 0, 0);
    let turn =
        Vec2::from_angle(if seed.is_multiple_of(2) { 0.0 } else { random.between(0.0, 6.0) });
    let point = |x: f32, y: f32| turn.rotate((Vec2::new(x, y) - SIDE as f32 / 2.0) * CELL);
    let centre = |cell: usize| point((cell % SIDE) as f32 + 0.5, (cell / SIDE) as f32 + 0.5);
    let side = SIDE as f32;
    let rim = [point(0.0, 0.0), point(side, 0.0), point(side, side), point(0.0, side)];
    let mut text = format!(
        "format = 2\nworld.size = [24, 24]\nfences.rim = {{ closed = true, points = {:?} }}\n",
        rim.map(<[f32; 2]>::from)
    );
    let mut doors = Vec::new();
    for cell in 0..SIDE * SIDE {
        let (x, y) = ((cell % SIDE) as f32, (cell / SIDE) as f32);
        let east = (x + 1.0 < side).then_some((cell + 1, point(x + 1.0, y)));
        let north = (y + 1.0 < side).then_some((cell + SIDE, point(x, y + 1.0)));
        for (next, from) in east.into_iter().chain(north) {
            let (to, name) = (point(x + 1.0, y + 1.0), format!("w{cell}-{next}"));
            let along = (to - from) / CELL;
            let strip = [
                from - along.perp() * 0.1,
                to - along.perp() * 0.1,
                to + along.perp() * 0.1,
                from + along.perp() * 0.1,
            ];
            match (random.unit() * 10.0) as u8 {
                0 => writeln!(text, "fences.{name}.points = [{from}, {to}]"),
                // A slit that is too narrow to pass.
                1 => writeln!(text, "fences.{name}.points = [{from}, {}]", to - along * 0.45),
                2 => writeln!(text, "obstacles.{name}.points = {:?}", strip.map(<[f32; 2]>::from)),
                3 => writeln!(
                    text,
                    "obstacles.{name} = {{ at = {}, size = [2, 0.2], angle = {} }}",
                    from.midpoint(to),
                    along.to_angle().to_degrees()
                ),
                _ => {
                    doors.push([cell, next]);
                    Ok(())
                }
            }
            .unwrap();
        }
    }
    // A post on every corner keeps a slit narrow.
    for (x, y) in (1..SIDE).flat_map(|x| (1..SIDE).map(move |y| (x, y))) {
        writeln!(
            text,
            "obstacles.p{x}-{y} = {{ at = {}, radius = 0.05 }}",
            point(x as f32, y as f32)
        )
        .unwrap();
    }
    let goal = (random.unit() * (SIDE * SIDE) as f32) as usize;
    let mut reachable = vec![false; SIDE * SIDE];
    reachable[goal] = true;
    for [a, b] in doors.iter().cycle().take(doors.len() * SIDE * SIDE) {
        let either = reachable[*a] || reachable[*b];
        (reachable[*a], reachable[*b]) = (either, either);
    }
    let rows: Vec<_> = (0..SIDE * SIDE)
        .map(centre)
        .map(|at| format!("{{ x = {}, y = {} }}", at.x, at.y))
        .collect();
    writeln!(text, "places.goal = {{ at = {0}, radius = 0.5 }}\npopulations.friend = {{ count = 1, spawn.at = {0} }}", centre(goal)).unwrap();
    writeln!(text, "[populations.walker]\nsolid = false\nspawn.table = [{}]", rows.join(", "))
        .unwrap();
    (text + "actions.walk = { speed = 1.5, cues.go = 1 }\n", reachable, centre(goal))
}

#[test]
fn in_a_random_maze_every_goal_that_can_be_reached_is_reached() {
    let steerings = ["reynolds", "unicycle", "{model='orca',neighbour_limit=0}"];
    for seed in 0..36 {
        let (scenario, reachable, goal) = maze(seed);
        let steering = format!("populations.walker.steering={}", steerings[seed as usize % 3]);
        let target = if seed % 4 < 2 { "goal" } else { "friend" };
        let cue = format!(
            "populations.walker.sensors.go={{model='arrive',target='{target}',sight=false}}"
        );
        let mut run = start(&recipe(&scenario, &[&steering, &cue]), 1);
        let mut reached = vec![false; reachable.len()];
        comes_to(&mut run, 120.0, |run| {
            for (walker, reached) in spots(run, "walker").iter().zip(&mut reached) {
                *reached |= walker.distance(goal) < 0.7;
            }
            reached == reachable
        });
        let wrong = spots(&run, "walker")
            .into_iter()
            .enumerate()
            .filter(|(cell, _)| reached[*cell] != reachable[*cell]);
        assert_eq!(wrong.collect::<Vec<_>>(), [], "seed {seed}, {steering}");
        if target == "goal" {
            assert_eq!(
                run.plan().unreachable_goals().is_empty(),
                !reachable.contains(&false),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_small_body_takes_a_gap_that_a_large_one_of_its_population_cannot() {
    let both = "populations.walker.spawn={table=[{x=-10,y=0,radius=0.2},{x=-15,y=-10,radius=3}]}";
    assert!(crossing(&[both]).unwrap().abs() < 0.35);
}

#[test]
fn a_goal_deep_inside_an_obstacle_is_reported_and_one_that_it_just_covers_is_not() {
    let reports = |radius: f32| {
        let rock = format!("obstacles.rock={{at=[10,0],radius={radius}}}");
        let run = start(&recipe(TWO_GAPS, &[&rock, "populations.friend=false"]), 1);
        run.plan().unreachable_goals().len()
    };
    assert_eq!([reports(1.0), reports(3.0)], [0, 1]);
}

#[test]
fn routes_are_found_among_solids_that_overlap_and_share_corners() {
    for seed in 0..60 {
        let mut random = Random::keyed(seed, 0, 0, 0);
        // Round figures make sides coincide. A lane is left free round the edge.
        let mut point = || {
            Vec2::new(random.unit(), random.unit()).map(|unit| (unit * 9.0).floor() * 30.0 - 120.0)
        };
        let mut text =
            "format = 2\nworld.size = [400, 400]\nplaces.goal.at = [190, 5]\n".to_owned();
        for name in 0..3 {
            let points = [(); 6].map(|()| point().to_array());
            writeln!(text, "fences.f{name}.points = {points:?}").unwrap();
            writeln!(text, "obstacles.r{name} = {{ at = {}, radius = 15 }}", point()).unwrap();
            writeln!(
                text,
                "obstacles.b{name} = {{ at = {}, size = [60, 30], angle = 180 }}",
                point()
            )
            .unwrap();
        }
        text += "[populations.walker]\ncount = 1\nspawn.at = [-190, 5]\nsensors.go = { model = 'arrive', target = 'goal' }";
        assert_eq!(
            start(&recipe(&text, &[]), 1).plan().unreachable_goals(),
            [""; 0],
            "seed {seed}"
        );
    }
}
