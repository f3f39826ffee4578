//! One agent: sensing, the nearest affect, personalities and actions.

use super::{affects, angelfish};
use crate::harness::{Probe, mean, recipe, start};

const FLIPPED: [&str; 3] = [
    "populations.fish.affect.affects.scared=[0.1, -0.6, 0.3, 0.1]",
    "populations.fish.affect.affects.hungry=[-0.6, 0, 0, 0]",
    "populations.fish.affect.affects.territorial=[0.9, 0.3, 1, 0.3]",
];

#[test]
fn table_1_as_printed_with_three_signs_flipped_and_as_tuned() {
    let cases = [
        ([1.0, 1.0, -1.0, 1.0], "territorial", "curious"),
        ([-1.0, 1.0, -1.0, 1.0], "scared", "hungry"),
        ([0.0, -1.0, -1.0, 1.0], "territorial", "scared"),
        ([0.0, -1.0, -1.0, -1.0], "exposed", "exposed"),
        ([0.5, 0.5, 1.0, 0.0], "scared", "territorial"),
    ];
    for ([h, f, a, s], printed, flipped) in cases {
        let state = format!("populations.fish.traits={{ h = {h}, f = {f}, a = {a}, s = {s} }}");
        let felt = |variant, sets| {
            let mut run = start(&recipe(&angelfish(variant), sets).set(&state), 1);
            affects(run.until(0.1), "fish")[0].to_owned()
        };
        assert_eq!(felt("as-printed", &[]), printed, "{state}");
        assert_eq!(felt("as-printed", &FLIPPED), flipped, "{state}");
        assert_eq!(felt("tuned", &[]), flipped, "{state}");
    }
}

/// Frightened for the first second, and not after.
const STARTLED: &str = r#"format = 1
    world = { size = [20, 20], dt = 0.1 }
    [populations.fish]
    count = 1
    traits.threat = { of = "time", step = 0.99, range = [1, 0] }
    affect.model = "asm"
    affect.dimensions.fear = { sense = "threat", rest = 1, gain = -6 }
    affect.affects = { normal = [0.5], scared = [-0.5] }
    selector = { model = "affect-switch", actions = { normal = "swim", scared = "flee" } }
    actions = { swim = {}, flee = {} }
"#;

#[test]
fn a_dimension_stops_at_its_limit_and_decays_by_its_half_life_at_any_step() {
    for dt in ["world.dt=0.1", "world.dt=0.025"] {
        let mut run =
            start(&recipe(STARTLED, &[dt, "populations.fish.affect.dimensions.fear.decay=2"]), 1);
        let fear = [1.0, 3.0, 5.0].map(|time| run.until(time).values("fish", "asm.fear")[0]);
        assert!(fear.iter().zip([-1.0, 0.0, 0.5]).all(|(a, b)| (a - b).abs() < 1e-3), "{fear:?}");
    }
}

#[test]
fn actions_switch_at_once_or_fade_by_a_half_life_and_a_reflex_never_fades_in() {
    let fleeing = |sets: &[&str], times: [f64; 3]| {
        let mut run = start(&recipe(STARTLED, sets), 1);
        times.map(|time| {
            let [flee, swim] = ["flee.activation", "swim.activation"]
                .map(|signal| run.until(time).values("fish", signal)[0]);
            assert!((flee + swim - 1.0).abs() < 1e-6);
            (flee * 1000.0).round() / 1000.0
        })
    };
    let fade = "populations.fish.selector.fade=2";
    assert_eq!(fleeing(&[], [0.1, 1.0, 1.1]), [1.0, 1.0, 0.0]);
    assert_eq!(fleeing(&[fade], [0.1, 3.0, 5.0]), [1.0, 0.5, 0.25]);
    assert_eq!(fleeing(&[fade, "world.dt=0.05"], [0.1, 3.0, 5.0]), [1.0, 0.5, 0.25]);
    let reflex = "populations.fish.selector.reflexes=normal";
    assert_eq!(fleeing(&[fade, reflex], [0.1, 1.0, 1.1]), [1.0, 1.0, 0.0]);
}

#[test]
fn commitment_stops_dithering_at_a_boundary_and_a_real_fright_still_interrupts() {
    // Fear wavers 0.06 either side of the boundary, and then a predator comes.
    let wavering = "populations.fish.traits.threat={ of = 'time', points = \
        [[0, 0.157], [1, 0.177], [2, 0.157], [3, 0.177], [4, 0.157], [4.9, 0.157], [5, 1]] }";
    let story = |commitment: &str| {
        let mut run = start(&recipe(STARTLED, &[wavering, commitment]), 1);
        [0.1, 1.1, 2.1, 3.1, 4.1, 5.1].map(|time| run.until(time).doing("fish", "flee"))
    };
    assert_eq!(story("populations.fish.affect.commitment=0"), [0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
    assert_eq!(story("populations.fish.affect.commitment=0.2"), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}

/// The boundary is the mean of two even draws from ±0.2, so it lies above 0.1 for one agent in eight.
#[test]
fn jitter_gives_each_agent_a_lasting_personality_that_other_changes_leave_alone() {
    let crowd = [
        "populations.fish.count=4000",
        "populations.fish.traits.threat=0.15",
        "populations.fish.affect.jitter=0.2",
    ];
    let mut run = start(&recipe(STARTLED, &crowd), 1);
    let first = run.until(0.1).values("fish", "flee.activation");
    assert!((mean(first.iter().copied()) - 0.125).abs() < 0.02);
    assert_eq!(run.until(1.0).values("fish", "flee.activation"), first);
    let changed = recipe(STARTLED, &crowd)
        .set("populations.fish.selector.fade=1")
        .set("populations.fish.affect.affects.exposed=[-1]");
    assert_eq!(start(&changed, 1).until(0.1).values("fish", "flee.activation"), first);
}

#[test]
fn sheep_graze_flee_and_calm_down_with_either_model_or_both_by_name_alone() {
    for (affect, selector) in
        [("asm", "tyrrell"), ("amygdala", "affect-switch"), ("asm", "affect-switch")]
    {
        let minds = recipe("sheep", &[])
            .set(format!("populations.sheep.affect={affect}"))
            .set(format!("populations.sheep.selector={selector}"));
        let mut run = start(&minds, 11);
        assert_eq!(run.until(15.0).doing("sheep", "graze"), 1.0, "{affect} and {selector}");
        let fleeing = (16..80).map(|time| run.until(time.into()).doing("sheep", "flee"));
        assert!(fleeing.fold(0.0, f32::max) > 0.5, "{affect} and {selector}");
        assert!(run.until(120.0).doing("sheep", "graze") > 0.9, "{affect} and {selector}");
    }
}

#[test]
fn without_an_affect_model_the_strongest_motive_is_taken() {
    let sets = [
        "populations.fish.affect=false",
        "populations.fish.selector=affect-switch",
        "populations.fish.actions={ swim.motive = 0.5, flee.motive = 'threat' }",
    ];
    let mut run = start(&recipe(STARTLED, &sets), 1);
    assert_eq!([0.5, 1.5].map(|time| run.until(time).doing("fish", "flee")), [1.0, 0.0]);
}
