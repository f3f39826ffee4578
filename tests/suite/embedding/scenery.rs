//! Adding, moving and removing obstacles and places while a run goes on.

use super::*;
use crate::harness::{Probe, catalog};
use limbic_runtime::{Batch, NoParameters, Place, Plan, Role, Solid, Vec2};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const AVOIDS: [&str; 2] = [
    "populations.hens.sensors.clear={ model = 'avoid', distance = 3 }",
    "populations.hens.actions.feed.cues.clear=1",
];

fn place(name: &str, at: Vec3) -> Place {
    Place { name: name.to_owned(), at, radius: 1.0 }
}

#[test]
fn edited_scenery_gives_the_run_that_a_scenario_written_that_way_gives() {
    let mut edited = yard(&AVOIDS);
    edited.move_obstacle("rock", at(5.0, 0.5)).unwrap();
    edited.add_obstacle("shed", Solid::Block { at: at(8.0, -4.0), size: at(2.0, 2.0) }).unwrap();
    edited.move_place("trough", at(14.0, -1.0)).unwrap();
    let sets = [
        "obstacles.rock.at=[5, 0.5]",
        "obstacles.shed={ at = [8, -4], size = [2, 2] }",
        "places.trough.at=[14, -1]",
    ];
    let mut written = yard(&[&AVOIDS[..], &sets].concat());
    assert_eq!((edited.solids(), edited.places()), (written.solids(), written.places()));
    assert_eq!(edited.until(12.0).agents("hens"), written.until(12.0).agents("hens"));
    assert!(position(&edited, HEN).y < -0.5, "she never swerved");
}

#[test]
fn a_fence_holds_a_creature_until_it_is_moved_or_removed() {
    let mut run = yard(&["fences.gate.points=[[3, -2], [3, 2]]"]);
    assert!(position(run.until(6.0), HEN).x < 3.0);
    run.move_obstacle("gate", at(5.0, 1.0)).unwrap();
    let moved = Solid::Fence { from: Vec2::new(5.0, -1.0), to: Vec2::new(5.0, 3.0) };
    assert_eq!(run.obstacle("gate"), Some(vec![moved]));
    assert!((4.0..5.0).contains(&position(run.until(12.0), HEN).x));
    run.remove_obstacle("gate").unwrap();
    assert!(position(run.until(15.0), HEN).x > 7.0 && run.solids().len() == 1);
}

#[test]
fn a_removed_place_is_not_sensed_and_an_added_one_is_sensed_under_the_name_that_it_is_given() {
    let mut run = yard(&[]);
    run.remove_place("trough").unwrap();
    run.add_place(place("statue", at(3.0, 3.0)), None).unwrap();
    assert_eq!(position(run.until(2.0), HEN), Vec3::ZERO);

    run.add_place(place("crumbs", at(0.0, -9.0)), Some("trough")).unwrap();
    assert_near(position(run.until(4.0), HEN), at(0.0, -2.0), 1e-3);
    run.add_place(place("trough", at(0.0, 3.0)), None).unwrap();
    assert_near(position(run.until(5.0), HEN), at(0.0, -1.0), 1e-3);
    let names: Vec<_> = run.places().iter().map(|place| &place.name).collect();
    assert_eq!(names, ["trough", "statue", "crumbs"]);
}

#[test]
fn a_home_follows_its_place_and_stays_where_that_was_removed() {
    let mut run = yard(&["populations.hens.sensors.food={ model = 'home', places = 'trough' }"]);
    run.step().unwrap();
    run.move_place("trough", at(-4.0, 3.0)).unwrap();
    run.step().unwrap();
    run.remove_place("trough").unwrap();
    assert_near(position(run.until(30.0), HEN), at(-4.0, 3.0), 0.05);
}

#[test]
fn only_the_models_that_read_what_changed_are_configured_again_and_once_for_many_changes() {
    let mut catalog = catalog().clone();
    let counts: Arc<[AtomicUsize; 2]> = Arc::default();
    for (index, name) in ["blind", "wary"].into_iter().enumerate() {
        let counts = Arc::clone(&counts);
        let registered = catalog.register(name, Role::Sensor, move |_: NoParameters, setup| {
            counts[index].fetch_add(1, Ordering::Relaxed);
            let _ = (name == "wary").then(|| setup.solids(1.0));
            Ok(|_: &Batch<'_>| {})
        });
        registered.unwrap();
    }
    let recipe = recipe(YARD, &["populations.fox.sensors={ a = 'blind', b = 'wary' }"]);
    let mut run = Simulation::new(&Plan::new(&recipe, &catalog).unwrap().into(), 1).unwrap();
    let counts = || counts.each_ref().map(|count| count.load(Ordering::Relaxed));
    (0..50).for_each(|x| run.move_obstacle("rock", at(x as f32 / 5.0, 9.0)).unwrap());
    run.until(1.0);
    assert_eq!(counts(), [1, 2]);
    run.move_place("trough", Vec3::ZERO).unwrap();
    run.until(2.0);
    assert_eq!(counts(), [1, 2]);
}

#[test]
fn an_event_wins_over_an_earlier_edit_of_the_same_thing_and_leaves_the_others() {
    let mut run = yard(&["events.back={ at = 1, set.obstacles.rock.at = [0, 15] }"]);
    run.move_obstacle("rock", at(-9.0, -9.0)).unwrap();
    run.move_place("trough", at(0.0, -12.0)).unwrap();
    run.until(3.0);
    assert_eq!(run.solids(), [Solid::Round { at: at(0.0, 15.0), radius: 2.0 }]);
    assert_near(position(&run, HEN), at(0.0, -3.0), 1e-3);
    run.move_obstacle("rock", at(9.0, 9.0)).unwrap();
    assert_eq!(run.until(4.0).solids(), [Solid::Round { at: at(9.0, 9.0), radius: 2.0 }]);
}

#[test]
fn an_event_that_sets_no_position_leaves_a_thing_where_it_was_moved_or_leaves_it_removed() {
    let swell =
        "events.swell={ at = 1, set = { obstacles.rock.radius = 3, places.trough.radius = 5 } }";
    let mut run = yard(&[swell]);
    run.move_obstacle("rock", at(-9.0, -9.0)).unwrap();
    run.remove_place("trough").unwrap();
    assert_eq!(run.until(2.0).solids(), [Solid::Round { at: at(-9.0, -9.0), radius: 3.0 }]);
    assert_eq!((run.places(), position(&run, HEN)), (&[][..], Vec3::ZERO));
}

#[test]
fn creatures_spawn_where_their_place_has_been_moved_and_clear_of_added_obstacles() {
    let mut run = yard(&["events.more={ at = 1, add = 'fox', count = 50, spawn.at = 'trough' }"]);
    let coop = at(-20.0, 10.0);
    run.move_place("trough", coop).unwrap();
    run.add_obstacle("post", Solid::Round { at: coop, radius: 0.5 }).unwrap();
    let foxes = run.until(1.1).agents("fox");
    assert_eq!(
        foxes.iter().filter(|fox| (0.74..=1.0).contains(&fox.position.distance(coop))).count(),
        50
    );
}

#[test]
fn bad_scenery_is_refused() {
    let run = yard(&[]);
    let round = |at, radius| Solid::Round { at, radius };
    assert_refused(&run, "already an obstacle", |run| {
        run.add_obstacle("rock", round(Vec3::ZERO, 1.0))
    });
    for (solid, expected) in [
        (round(Vec3::ZERO, f32::NAN), "`new`: its radius cannot be NaN"),
        (round(at(99.0, 0.0), 1.0), "outside the world"),
        (Solid::Block { at: Vec3::ZERO, size: at(1.0, -1.0) }, "cannot be -1"),
        (Solid::Fence { from: Vec2::ZERO, to: Vec2::NAN }, "not finite"),
    ] {
        assert_refused(&run, expected, |run| run.add_obstacle("new", solid));
    }
    assert_refused(&run, "did you mean `rock`?", |run| run.move_obstacle("rocks", Vec3::ZERO));
    assert_refused(&run, "not finite", |run| run.move_obstacle("rock", Vec3::NAN));
    assert_refused(&run, "unknown obstacle", |run| run.remove_obstacle("trough"));
    assert_refused(&run, "cannot be a name", |run| run.add_place(place("", Vec3::ZERO), None));
    assert_refused(&run, "already a place", |run| run.add_place(place("trough", Vec3::ZERO), None));
    assert_refused(&run, "already a population", |run| {
        run.add_place(place("fox", Vec3::ZERO), None)
    });
    assert_refused(&run, "unknown place", |run| {
        run.add_place(place("a", Vec3::ZERO), Some("pond"))
    });
    assert_refused(&run, "outside the world", |run| run.move_place("trough", at(0.0, 21.0)));
    assert_refused(&run, "unknown place", |run| run.remove_place("rock"));
}
