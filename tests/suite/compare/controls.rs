//! Controls, jobs, and judging only some claims.

use super::{rows, walkers};
use crate::harness::recipe;

/// `fast` is faster because of its walking speed. `restless` has that speed too, and `stayer` does not.
const CLAIMS: &str = r#"
[variants.restless]
populations.walkers = { actions.walk.speed = 2, sensors.noise.turning = 5 }
[variants.stayer]
populations.walkers.actions.walk.speed = 0.5

[claims.true-cause]
says = "Fast is faster"
kind = "published"
measure = "speed"
variant = "fast"
control = "stayer"
above = { variant = "slow", times = 1.5 }

[claims.false-cause]
says = "Turning makes it so"
kind = "ours"
measure = "speed"
variant = "fast"
control = "restless"
above = { variant = "slow" }

[claims.patient]
says = "They are patient"
kind = "job"
measure = "patience.mean"
variant = "slow"
above = 0.42
"#;

#[test]
fn a_control_shows_whether_the_effect_comes_from_its_mechanism() {
    let desk = walkers(CLAIMS);
    let printed = desk.run("compare walkers.toml --replicates 4 --out o").succeeded();
    for text in [printed.replace("\n           ", " "), desk.read("o/report.html")] {
        assert!(text.contains("the effect is gone") && text.contains("against 1.5 × "), "{text}");
        assert_eq!(text.matches("survives, so it does not come from that mechanism").count(), 1);
    }
    let controls = rows(&desk, "o/controls.csv");
    let effects: Vec<_> = controls.iter().map(|row| [&row["control"], &row["effect"]]).collect();
    assert_eq!(effects, [["stayer", "is gone"], ["restless", "survives"]]);

    let claim = desk.json("compare walkers.toml --variants slow,fast")["claims"][0].take();
    assert_eq!([&claim["verdict"], &claim["control"]["effect"]], ["held", "was not tested"]);
    let effect = |flags| {
        desk.json(&format!("compare walkers.toml {flags}"))["claims"][0]["control"]["effect"].take()
    };
    assert_eq!(effect("--replicates 1"), "was not tested");
    assert_eq!(effect("--set populations.walkers.actions.walk.speed=1"), "does not show either");
}

#[test]
fn check_shows_where_a_control_is_wrong() {
    for (old, new, expected) in [
        ("control = \"stayer\"", "control = 'stayr'", "did you mean `stayer`?"),
        ("control = \"stayer\"", "control = 'fast'", "itself about `fast`"),
        ("control = \"stayer\"", "control = 'slow'", "against itself"),
        ("variant = \"fast\"", "", "can have no control"),
        (
            "[variants.restless]",
            "[experiment]\nvariants = ['slow', 'fast']\n[variants.restless]",
            "is not run",
        ),
    ] {
        let message = walkers(&CLAIMS.replacen(old, new, 1)).run("check walkers.toml").failed(2);
        assert!(message.contains(expected) && message.contains("true-cause.control"), "{message}");
    }
}

#[test]
fn a_job_must_be_done_in_every_run_and_not_just_on_average() {
    let desk = walkers(CLAIMS);
    let results = desk.json("compare walkers.toml --claims job --replicates 40 --out o");
    let runs = rows(&desk, "o/runs.csv");
    let short = runs.iter().filter(|run| super::number(run, "patience.mean") <= 0.42).count();
    let job = &results["claims"][0];
    assert!(short > 1 && job["cases"][0]["ci_low"].as_f64() > Some(0.42));
    assert_eq!(job["verdict"], "not held");
    assert!(job["evidence"].as_str().unwrap().ends_with(&format!("it fails in {short} runs")));
}

#[test]
fn choosing_claims_runs_only_what_they_need_and_gives_the_same_evidence() {
    let desk = walkers(CLAIMS);
    let all = desk.json("compare walkers.toml --replicates 3");
    let one = desk.json("compare walkers.toml --replicates 3 --claims published --out o");
    assert_eq!((&all["runs"], &one["runs"]), (&12.into(), &9.into()));
    assert_eq!(one["claims"].as_array().unwrap()[..], all["claims"].as_array().unwrap()[..1]);
    assert_eq!(desk.json("compare walkers.toml --out o --merge"), one);
    assert!(
        desk.run("compare walkers.toml --claims patent")
            .failed(2)
            .contains("did you mean `patient`?")
    );
}

#[test]
fn every_published_claim_that_is_shipped_has_a_control() {
    let mut published = 0;
    for name in limbic_runtime::shipped_names() {
        let scenario = recipe(name, &[]).scenario().unwrap();
        let claims = scenario["claims"].as_object().into_iter().flatten();
        for (claim, keys) in claims.filter(|(_, keys)| keys["kind"] == "published") {
            assert!(keys["control"].is_string(), "{name}: {claim}");
            published += 1;
        }
    }
    assert!(published > 10);
}
