//! Carrying a run on under another plan, and sharing keys between populations.

use super::*;
use crate::harness::{Desk, Probe, catalog, refusal};
use limbic_runtime::{Checkpoint, Plan, Solid};
use std::sync::Arc;

fn under(run: &Simulation, sets: &[&str]) -> Simulation {
    run.under(&Arc::new(Plan::new(&recipe("sheep", sets), catalog()).unwrap())).unwrap()
}

#[test]
fn under_the_same_plan_a_run_goes_on_exactly_as_it_would_have() {
    let mut run = start(&recipe("sheep", &[]), 1);
    let mut carried = under(run.until(38.0), &[]);
    assert_eq!(carried.until(45.0).hash(), run.until(45.0).hash());
}

#[test]
fn another_selector_takes_over_the_same_bodies_and_feelings() {
    let mut run = start(&recipe("sheep", &[]), 1);
    let mut forked = under(run.until(40.0), &["populations.sheep.selector=bsa"]);
    assert_eq!(forked.agents("sheep"), run.agents("sheep"));
    assert_eq!(forked.values("sheep", "fear"), run.values("sheep", "fear"));
    assert!(forked.until(41.0).values("sheep", "motor.forward").iter().any(|speed| *speed > 1.0));
}

#[test]
fn a_new_count_adds_agents_or_takes_the_youngest_away() {
    let run = start(&recipe("sheep", &[]), 1);
    let ids = |count: &str| {
        let mut ids: Vec<_> =
            under(&run, &[count]).agents("sheep").iter().map(|sheep| sheep.id).collect();
        ids.sort_unstable();
        ids
    };
    assert_eq!(ids("populations.sheep.count=3"), [0, 1, 2]);
    assert_eq!(ids("populations.sheep.count=22")[19..], [19, 21, 22]);
}

#[test]
fn an_agent_is_placed_within_the_world_and_only_at_a_real_place() {
    let mut run = start(&recipe("sheep", &[]), 1);
    assert!(run.place(20, Vec3::new(500.0, 2.0, 9.0), Vec3::Y * 3.0));
    let wolf = run.agents("wolf")[0];
    assert_eq!((wolf.position, wolf.heading), (Vec3::new(60.0, 2.0, 0.0), Vec3::Y));
    let hash = run.hash();
    assert!(!run.place(21, Vec3::ZERO, Vec3::ZERO) && !run.place(20, Vec3::NAN, Vec3::ZERO));
    assert_eq!(run.hash(), hash);
}

/// The same run with more overrides.
fn changed(run: &Simulation, sets: &[&str]) -> Simulation {
    let recipe = sets.iter().fold(run.plan().recipe().clone(), |recipe, set| recipe.set(*set));
    run.under(&Plan::new(&recipe, catalog()).unwrap().into()).unwrap()
}

fn reloaded(run: &Simulation) -> Simulation {
    Checkpoint::of(run).resume(catalog()).unwrap()
}

#[test]
fn under_another_dt_time_goes_on_and_each_event_fires_once() {
    let events =
        [1.0, 1.95, 2.0, 2.3, 4.0].map(|at| format!("events.'{at}'={{ at = {at}, add = 'fox' }}"));
    let mut sets: Vec<_> = events.iter().map(String::as_str).collect();
    sets.push("populations.hens.traits.clock=time");
    for dt in [0.01, 0.03, 0.25, 0.7] {
        let mut run = changed(yard(&sets).until(2.0), &[&format!("world.dt={dt}")]);
        assert_eq!((run.tick(), run.time(), run.agents("fox").len()), (20, 2.0, 2));
        let mut resumed = reloaded(&run);
        run.step().unwrap();
        assert_eq!(
            (run.time(), run.signal(HEN, "clock"), run.agents("fox").len()),
            (2.0 + dt, Ok(2.0), 4)
        );

        let mut back = changed(run.until(3.0), &["world.dt=0.1"]);
        assert_eq!(resumed.until(3.0).hash(), run.hash());
        assert_eq!(back.until(6.0).agents("fox").len(), 6, "{dt}");
        assert_near(position(&back, HEN), at(back.time() as f32, 0.0), 1e-3);
    }
}

#[test]
fn under_another_dt_the_models_clock_goes_on_too() {
    let sky = "environments.sky={ model = 'weather', hour = 6, day_length = 240 }";
    let hour = |run: &mut Simulation| run.until(40.0).signal(HEN, "hour").unwrap();
    let mut run = yard(&[sky]);
    let mut coarse = changed(run.until(30.0), &["world.dt=0.5"]);
    assert!((hour(&mut coarse) - 10.0).abs() < 0.06 && (hour(&mut run) - 10.0).abs() < 0.06);
}

#[test]
fn a_new_plan_wins_over_what_an_event_has_set_and_goes_on_winning() {
    let rock = |x| [Solid::Round { at: at(x, 9.0), radius: 4.0 }];
    let mut run = yard(&[
        "events.slide={ at = 1, set = { obstacles.rock = { at = [-9, 9], radius = 4 }, populations.hens.traits.boldness = 2 } }",
        "events.later={ at = 5, set.obstacles.rock.at = [20, 9] }",
    ]);
    assert_eq!(changed(run.until(2.0), &[]).solids(), rock(-9.0));
    let moved = changed(&run, &["obstacles.rock.at=[9, 9]"]);
    assert_eq!(moved.solids(), rock(9.0));

    let mut tuned = reloaded(&changed(&moved, &["populations.hens.traits.boldness=3"]));
    assert_eq!(
        (tuned.until(3.0).signal(HEN, "boldness"), tuned.solids()),
        (Ok(3.0), &rock(9.0)[..])
    );
    assert_eq!(
        (tuned.until(6.0).signal(HEN, "boldness"), tuned.solids()),
        (Ok(3.0), &rock(20.0)[..])
    );
}

#[test]
fn a_new_plan_can_remove_what_an_event_has_moved_and_a_run_started_from_it_has_the_whole_event() {
    let mut run =
        yard(&["events.slide={ at = 1, set.obstacles.rock = { at = [-9, 9], radius = 1 } }"]);
    let removed = changed(run.until(2.0), &["obstacles.rock=false"]);
    assert!(removed.solids().is_empty() && reloaded(&removed).solids().is_empty());
    let mut restarted = Simulation::new(removed.plan(), 1).unwrap();
    assert_eq!(restarted.until(2.0).solids(), run.solids());

    // The game's move comes between the event and a plan that agrees with the event.
    let slid = run.solids().to_vec();
    run.move_obstacle("rock", at(5.0, 5.0)).unwrap();
    assert_eq!(changed(&run, &["obstacles.rock.at=[-9, 9]"]).solids(), slid);
}

#[test]
fn a_new_plan_wins_over_an_edit_of_the_same_thing_and_leaves_the_rest_of_what_was_changed() {
    let mut run = yard(&[]);
    run.move_obstacle("rock", at(-9.0, -9.0)).unwrap();
    run.move_place("trough", at(0.0, -12.0)).unwrap();
    run.hold_signals(&[HEN], "hunger", &[0.0]).unwrap();
    let mut next = changed(&run, &["obstacles.rock.at=[9, 9]", "places.trough.radius=2"]);
    assert_eq!(next.solids(), [Solid::Round { at: at(9.0, 9.0), radius: 2.0 }]);
    assert_near(position(next.until(2.0), HEN), at(0.0, -2.0), 1e-3);
    assert_eq!(next.signal(HEN, "hunger"), Ok(0.0));
}

#[test]
fn an_obstacle_can_cover_a_spawn_area_unless_somebody_is_to_spawn_there() {
    const COVER: &str = "obstacles.rock.at=[0, 0]";
    let mut covered = changed(yard(&[]).until(4.0), &[COVER]);
    assert_eq!(covered.solids(), [Solid::Round { at: Vec3::ZERO, radius: 2.0 }]);
    assert_eq!(reloaded(&covered).until(5.0).hash(), covered.until(5.0).hash());
    let slide = "events.slide={ at = 4, set.obstacles.rock.at = [0, 0] }";
    assert_eq!(yard(&[slide]).until(5.0).solids(), covered.solids());

    let no_room = |message: String| assert!(message.contains("no room to spawn"), "{message}");
    no_room(Simulation::new(covered.plan(), 1).err().unwrap().to_string());
    let more = Plan::new(&recipe(YARD, &[COVER, "populations.hens.count=2"]), catalog()).unwrap();
    no_room(covered.under(&more.into()).err().unwrap().to_string());
    no_room(refusal(&recipe(YARD, &[slide, "events.more={ at = 5, add = 'hens' }"])));
    let desk = Desk::new();
    desk.write("yard.toml", YARD);
    for command in ["check", "run", "compare"] {
        no_room(desk.run(&format!("{command} yard.toml --set obstacles.rock.at=[0,0]")).failed(2));
    }
}

const TWINS: &str = r#"
format = 1
world.size = [10, 10]
populations.one = { count = 2, traits = { size = 3, pace = { of = "absent", or = 7 } } }
populations.other = { like = "one", traits.size = 4 }
"#;

#[test]
fn a_population_takes_the_keys_of_the_one_that_it_is_like_unless_it_has_its_own() {
    let run = start(&recipe(TWINS, &[]), 1);
    assert_eq!([run.values("other", "size"), run.values("other", "pace")], [[4.0; 2], [7.0; 2]]);
    assert!(
        refusal(&recipe(TWINS, &["populations.one.like=other"]))
            .contains("unknown earlier population")
    );
}

#[test]
fn a_stand_in_gives_way_to_a_signal_that_exists() {
    assert_eq!(
        start(&recipe(TWINS, &["populations.one.traits.absent=1"]), 1).values("one", "pace"),
        [1.0; 2]
    );
}
