//! Events that wait for a condition.

use crate::harness::{Probe, catalog, recipe, refusal, start};
use limbic_engine::Checkpoint;

/// Four walkers at 1 m/s, who enter the east field after 2, 4, 6 and 8 seconds.
const MARCH: &str = r#"
    format = 2
    world.size = [100, 20]
    places.field = { at = [25, 0], size = [50, 20] }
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
    ];
    let refuse = |keys| refusal(&recipe(MARCH, &[&format!("events.loose={{{keys}}}")]));
    insta::assert_snapshot!(conditions.map(refuse).join("\n\n"));
}
