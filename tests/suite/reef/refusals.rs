//! Faulty tables are refused at load, with the line.

use crate::harness::{recipe, refusal, start};

const SOUND: &str = r#"format = 1
world.size = [20, 20]

[populations.fish]
count = 3
actions = { swim = {}, flee = {} }

[populations.fish.affect]
model = "asm"
dimensions.hunger = { sense = "hunger" }
dimensions.fear = { sense = "threat", rest = 1, gain = -2 }
affects = { normal = [0, 0.5], scared = [0, -0.5] }
pad.scared = [-1, 1, -1]
intimidation = { vision = 3, authority = [0.2, 0.8], by = ["fish"] }

[populations.fish.selector]
model = "affect-switch"
actions = { normal = "swim", scared = "flee" }
reflexes = ["scared"]
"#;

#[test]
fn faulty_tables() {
    start(&recipe(SOUND, &[]), 1);
    let affects = "affects = { normal = [0, 0.5], scared = [0, -0.5] }";
    let dimensions = &SOUND[SOUND.find("dimensions").unwrap()..SOUND.find("affects").unwrap()];
    let model = &SOUND[SOUND.find("[populations.fish.affect]").unwrap()..];
    let model = &model[..model.find("[populations.fish.selector]").unwrap()];
    let changes = [
        ("too few coordinates", "[0, -0.5]", "[-0.5]"),
        ("too many coordinates", "[0, -0.5]", "[0, -0.5, 0]"),
        ("a point outside the limits", "[0, -0.5]", "[0, -1.5]"),
        ("a range that leaves the limits", "[0, -0.5]", "[0, [-1.5, 0]]"),
        ("a rest outside the limits", "rest = 1", "rest = 1, limits = [-1, 0.6]"),
        ("limits the wrong way round", "rest = 1", "limits = [1, -1]"),
        ("a dimension with no sense", "sense = \"hunger\"", "gain = 2"),
        ("an unknown sense", "\"threat\"", "\"shark\""),
        ("a dimension with a reserved name", "dimensions.hunger", "dimensions.held"),
        ("no affects", affects, "affects = {}"),
        ("affects left out", affects, ""),
        ("no dimensions", dimensions, "dimensions = {}\n"),
        ("a PAD point for an unknown affect", "pad.scared", "pad.sacred"),
        ("an authority out of range", "[0.2, 0.8]", "-7"),
        ("an unknown population", "[\"fish\"]", "[\"fsh\"]"),
        ("an unknown affect", "scared = \"flee\"", "afraid = \"flee\""),
        ("an unknown action", "scared = \"flee\"", "scared = \"fle\""),
        ("an unknown reflex", "[\"scared\"]", "[\"scarred\"]"),
        ("an empty table of actions", "{ normal = \"swim\", scared = \"flee\" }", "{}"),
        ("no affect model", model, ""),
    ];
    let messages = changes.map(|(title, old, new)| {
        assert!(SOUND.contains(old), "{title}");
        format!("# {title}\n{}\n\n", refusal(&recipe(&SOUND.replacen(old, new, 1), &[])))
    });
    insta::assert_snapshot!(messages.concat());
}
