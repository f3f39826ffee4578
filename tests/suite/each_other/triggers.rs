//! Events that wait for a condition.

use crate::harness::{Probe, catalog, recipe, refusal, start};
use limbic_engine::Checkpoint;

/// Four walkers at 1 m/s, who enter the east field after 2, 4, 6 and 8 seconds.
const MARCH: &str = r#"
    format = 2
    world.size = [100, 20]
    places.field = { at = [25, 0], size = [50, 20] }
    places.post.at = [0, 5]
    populations.dogs = { count = 0, spawn.at = [-40, 0] }
    populations.walkers.spawn = { heading = 0, speed = 1, table = [{ x = -1.95, y = 0 }, { x = -3.95, y = 0 }, { x = -5.95, y = 0 }, { x = -7.95, y = 0 }] }
    events.loose = { add = "dogs", count = 1 }
"#;

#[test]
fn an_event_happens_once_in_the_tick_after_its_condition_comes_true() {
    let cases = [
        ("when={population='walkers',inside='field'}", 21),
        ("when={population='walkers',inside='field',at_least=3}", 61),
        ("when={population='walkers',inside='field',share=0.5}", 41),
        ("when={population='walkers',where.position.x.below=0,at_most=0}", 81),
        ("when={population='walkers',inside='field'},at=5", 51),
    ];
    for (keys, tick) in cases {
        let mut run = start(&recipe(MARCH, &[&format!("events.loose={{{keys}}}")]), 1);
        while run.agents("dogs").is_empty() && run.tick() < 200 {
            run.step().unwrap();
        }
        assert_eq!(run.tick(), tick, "{keys}");
        let mut resumed = Checkpoint::of(&run).resume(catalog()).unwrap();
        assert_eq!(resumed.until(12.0).agents("dogs").len(), 1, "{keys}");
        assert_eq!(resumed.hash(), run.until(12.0).hash());
    }
}

#[test]
fn a_condition_that_makes_no_sense_is_refused() {
    let conditions = [
        "count=1",
        "when.inside='field'",
        "when={population='walkers',inside='feild'}",
        "when={population='walkers',at_least=3,at_most=2}",
        "when={population='walkers',where.fear.above=0}",
        "when={population='walkers',inside='post'}",
        "at=1,remove='field'",
    ];
    let refuse = |keys| refusal(&recipe(MARCH, &[&format!("events.loose={{{keys}}}")]));
    insta::assert_snapshot!(conditions.map(refuse).join("\n\n"));
}

#[test]
fn an_event_that_could_come_before_what_it_changes_is_refused_at_load() {
    let build = "events.build={at=10,set.obstacles.rock={at=[5,5],radius=1}}";
    let grow = "events.grow={when.population='walkers',set.obstacles.rock.radius=2}";
    let message = refusal(&recipe(MARCH, &["events.loose.at=1", build, grow]));
    assert!(message.contains("if the event `grow` happens as early as it can"), "{message}");
    let mut run =
        start(&recipe(MARCH, &["events.loose.at=1", build, grow, "events.grow.at=10"]), 1);
    assert_eq!(run.until(11.0).barriers().len(), 1);
}

#[test]
fn events_that_fire_between_timed_ones_leave_the_world_as_a_resumed_run_has_it() {
    let rock = |name: &str, moment: &str, y: i32| {
        format!("events.{name}={{{moment},set.obstacles.{name}={{at=[20,{y}],radius=1}}}}")
    };
    let sets = [
        "events.loose.at=1".to_owned(),
        rock("a", "at=1", -8),
        rock("b", "when={population='walkers',inside='field',at_least=3}", -5),
        rock("c", "when={population='walkers',inside='field'}", 5),
        rock("d", "at=5", 8),
    ];
    let mut run = start(&recipe(MARCH, &sets.each_ref().map(String::as_str)), 1);
    for (seconds, rocks) in [(0.5, 0), (1.5, 1), (3.0, 2), (5.5, 3), (7.0, 4)] {
        assert_eq!(run.until(seconds).barriers().len(), rocks, "at {seconds} s");
        let resumed = Checkpoint::of(&run).resume(catalog()).unwrap();
        assert_eq!(resumed.barriers(), run.barriers());
    }
}
