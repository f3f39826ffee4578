//! What `limbic run` says about a scenario that looks mistuned.

use crate::harness::Desk;

/// The mole's sensor never fires, so its fear is pinned and it is never scared. It heads for a place
/// behind a wall. The two waverers' feelings follow their own actions, a tick late.
const MISTUNED: &str = r#"format = 1
world = { size = [40, 40], steps = 700 }
places = { larder = { at = [10, 0] }, hawk = { at = [-19, 19] } }
obstacles.wall = { at = [5, 0], size = [1, 10] }

[populations.mole]
count = 1
spawn = { at = [0, 0], heading = 0 }
sensors.threat = { model = "proximity", target = "hawk", radius = 2 }
sensors.food = { model = "seek", target = "larder" }
affect = { model = "asm", dimensions.fear = { sense = "threat", rest = 1, gain = -2 }, affects = { normal = [0], scared = [-0.5], exposed = [-1] } }
actions.dig.cues.food = 1
steering = "reynolds"

[populations.waverers]
count = 2
affect = { model = "asm", dimensions.urge = { sense = "go.activation", rest = 0.5, gain = -1 }, affects = { go = [1], stop = [-1] } }
selector = "affect-switch"
actions = { go = {}, stop = {} }
"#;

#[test]
fn each_kind_of_fault_is_named_on_standard_error_and_a_save_loses_none() {
    let desk = Desk::new();
    let whole = desk.write("mistuned.toml", MISTUNED).run("run mistuned.toml --json");
    desk.run("run mistuned.toml --steps 105 --save part").succeeded();
    assert_eq!(desk.run("run --resume part --steps 700").stderr, whole.stderr);
    insta::assert_snapshot!(whole.stderr);
    assert!(!whole.succeeded().contains("advice"));
}

#[test]
fn the_lesson_in_dithering_draws_the_advice_that_it_promises() {
    let said = Desk::new().run("run homesick --variant dithering").stderr;
    assert!(said.contains("dithered") && said.contains("commitment"), "{said}");
}

#[test]
fn sound_scenarios_and_mere_glimpses_draw_none() {
    let desk = Desk::new();
    desk.write("mistuned.toml", MISTUNED);
    let runs = ["sheep", "sheep --steps 300", "reef", "homesick", "burning-building"];
    for scenario in runs.into_iter().chain(["mistuned.toml --steps 50"]) {
        let outcome = desk.run(&format!("run {scenario} --every 100"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{scenario}");
    }
}
