//! Learning from any reward, and starting with practice.

use crate::harness::{Desk, Probe, catalog, mean, recipe, refusal, start};
use limbic_engine::{Checkpoint, Simulation};

/// Of three levers, `b` pays. The pay is `offset` + `scale` when it is pulled, and `offset` otherwise.
const LEVERS: &str = r#"
format = 2
world = { size = [90, 90], steps = 300 }

[populations.rats]
count = 300
solid = false
episode = 0.5
traits = { offset = 0.4, scale = 0.2, reward = { sum = ["offset", { product = ["scale", "b.activation"] }] } }
actions = { a = {}, b = {}, c = {} }
selector = "markov"
"#;

fn rats(sets: &[&str]) -> Simulation {
    let sets: Vec<_> = sets.iter().map(|set| format!("populations.rats.{set}")).collect();
    start(&recipe(LEVERS, &sets.iter().map(String::as_str).collect::<Vec<_>>()), 1)
}

/// The share that pull `b`, from this second for five more.
fn pulling(run: &mut Simulation, from: u32) -> f32 {
    mean(
        (0..10).map(|half| {
            run.until(f64::from(from) + 0.1 + f64::from(half) / 2.0).doing("rats", "b")
        }),
    )
}

#[test]
fn the_learner_is_indifferent_to_the_offset_and_the_scale_of_reward() {
    let plain = pulling(&mut rats(&[]), 25);
    assert!(plain > 0.6, "{plain}");
    for sets in [
        ["traits.offset=0", "traits.scale=1"],
        ["traits.offset=0.9", "traits.scale=0.01"],
        ["traits.offset=0.1", "traits.scale=0.001"],
        ["selector.expectation=0", "traits.scale=0.2"],
    ] {
        let moved = pulling(&mut rats(&sets), 25);
        assert!((moved - plain).abs() < 0.02, "{sets:?}: {moved}, not {plain}");
    }
    let by_chance = |share: f32| (share - 1.0 / 3.0).abs() < 0.05;
    assert!(by_chance(pulling(&mut rats(&["traits.scale=0"]), 25)));
    assert!(by_chance(pulling(&mut rats(&["selector.rate=0"]), 25)));
    assert!(pulling(&mut rats(&["traits.scale=-0.2"]), 25) < 0.2);
    // Learning from the reward itself sticks with whatever it tries first, if all pay more than it expected.
    assert!(by_chance(pulling(&mut rats(&["selector.relative=false", "traits.offset=0.8"]), 25)));
}

#[test]
fn practice_gives_what_was_learned_and_changes_nothing_else() {
    let (mut novices, mut practised) = (rats(&[]), rats(&["practice=2"]));
    assert_eq!((novices.agents("rats"), 0), (practised.agents("rats"), practised.tick()));
    let mut resumed = Checkpoint::of(&practised).resume(catalog()).unwrap();
    let first_choice = |run: &mut Simulation| run.until(0.1).doing("rats", "b");
    assert!(first_choice(&mut novices) < 0.42 && first_choice(&mut practised) > 0.55);
    assert_eq!(resumed.until(3.0).hash(), practised.until(3.0).hash());
    assert!(refusal(&recipe(LEVERS, &["populations.rats.practice=1001"])).contains("1000"));
    let mindless = recipe(
        LEVERS,
        &["populations.rats={ practice = 1, selector = false, actions = false, traits = false }"],
    );
    assert!(refusal(&mindless).contains("only a selector can learn"));
}

#[test]
fn the_pad_sheep_flees_by_what_it_feels_and_has_learned() {
    let fleeing = |sets: &str| {
        let near =
            "--set experiment.measures.flight={share={action='flee'},where={threat={above=0.1}}}";
        let results =
            Desk::new().json(&format!("compare sheep --variants pad --replicates 4 {near} {sets}"));
        let mut rows = results["summary"].as_array().unwrap().iter();
        let row = rows.find(|row| row["population"] == "sheep" && row["measure"] == "flight");
        row.unwrap()["mean"].as_f64().unwrap()
    };
    let learned = fleeing("");
    let frozen =
        fleeing("--set populations.sheep.selector.rate=0 --set populations.sheep.practice=0");
    let numb = fleeing("--set populations.sheep.affect=neutral --set populations.sheep.practice=0");
    assert!(
        learned > 1.4 * frozen && frozen > 0.1 && numb == 0.0,
        "{learned}, {frozen} and {numb}"
    );
}
