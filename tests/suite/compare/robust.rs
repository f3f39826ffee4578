//! `compare --robust`

use super::{rows, walkers};
use crate::harness::Desk;
use serde_json::Value;

/// A runner's top speed is 2 × 0.8 = 1.6 m/s. A quarter off either number leaves 1.2, which is under the claim's 1.4.
const RUNNERS: &str = "\u{feff}format = 2
world = { size = [400, 400], steps = 60 }
[populations.runners]
count = 6
spawn = { at = [5, 5], radius = 30 }
traits.vigour = 0.8
sensors.roam = 'wander'
actions.run = { speed = { product = [2, 'vigour'] }, cues.roam = 9 }
steering = 'reynolds'
rules.breath = { model = 'stock', start = 1, rate = 0 }
[variants.usual]
[variants.unused]
populations.runners.count = 40

[claims.quick]
says = 'They pass 1.4 m/s'
kind = 'ours'
measure = 'speed.max'
variant = 'usual'
above = 1.4

[claims.wrong]
says = 'They pass 9 m/s'
kind = 'ours'
measure = 'speed.max'
above = 9
";

fn changes<'a>(claim: &'a Value, verdict: &str) -> Vec<(&'a str, u64, f64)> {
    let all = claim["robustness"]["changes"].as_array().unwrap().iter();
    all.filter(|change| change["verdict"] == verdict)
        .map(|change| {
            (
                change["key"].as_str().unwrap(),
                change["line"].as_u64().unwrap(),
                change["value"].as_f64().unwrap(),
            )
        })
        .collect()
}

#[test]
fn it_names_the_numbers_that_break_a_claim_and_no_others() {
    let desk = Desk::new();
    desk.write("runners.toml", RUNNERS.replace('\n', "\r\n"));
    let results = desk.json("compare runners.toml --robust --out o");
    let [quick, wrong] = [&results["claims"][0], &results["claims"][1]];
    let breaking = [
        ("populations.runners.traits.vigour", 6, 0.6),
        ("populations.runners.actions.run.speed.product[0]", 8, 1.5),
    ];
    assert_eq!(changes(quick, "not held"), breaking);
    assert_eq!(changes(quick, "not run"), [("populations.runners.rules.breath.start", 10, 1.25)]);
    assert!(changes(quick, "held").contains(&("populations.runners.count", 4, 8.0)));
    let tally = ["numbers", "tried", "held"].map(|key| quick["robustness"][key].as_u64().unwrap());
    assert_eq!(tally, [8, 15, 13]);
    assert!(wrong["robustness"].is_null());

    assert_eq!(rows(&desk, "o/robustness.csv").len(), 16);
    for text in [desk.run("compare runners.toml --robust").succeeded(), desk.read("o/report.html")]
    {
        assert!(text.contains("holds after 13 of 15 changes to its 8 numbers"), "{text}");
        assert!(text.contains("= 0.6, in place of 0.8 (line 6)"));
    }
}

#[test]
fn a_sample_says_that_it_is_one_and_a_set_number_is_left_alone() {
    let desk = Desk::new();
    desk.write("runners.toml", RUNNERS);
    let flags = "--robust --sample 3 --set populations.runners.traits.vigour=1";
    let printed = desk.run(&format!("compare runners.toml {flags}")).succeeded();
    assert!(
        printed.contains("changes to 3 of its 7 numbers") && !printed.contains("\nrobust"),
        "{printed}"
    );
}

#[test]
fn it_is_refused_at_once_if_there_is_nothing_to_test() {
    assert!(walkers("").run("compare walkers.toml --robust").failed(2).contains("judges no claim"));
}
