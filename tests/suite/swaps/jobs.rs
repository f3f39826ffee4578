//! Each shipped scenario's job, under other minds. `cargo xtask validate --only swaps` tries every pair.

use super::models;
use crate::harness::{Desk, catalog, recipe};
use limbic_core::host::Role;
use limbic_engine::Plan;
use serde_json::Value;
use std::collections::BTreeSet;

/// Each shipped scenario as it is written.
fn shipped() -> Vec<(&'static str, Value)> {
    let scenario = |name| (name, recipe(name, &[]).scenario().unwrap());
    limbic_runtime::shipped_names().map(scenario).collect()
}

/// The populations that a scenario's jobs are about.
fn workers(scenario: &Value) -> BTreeSet<&str> {
    let claims = scenario["claims"].as_object().into_iter().flat_map(|claims| claims.values());
    let jobs = claims.filter(|claim| claim["kind"] == "job");
    jobs.map(|job| job["population"].as_str().unwrap()).collect()
}

/// The names of the jobs that are not done.
fn failed_jobs(scenario: &str, sets: &[String]) -> Vec<String> {
    let sets: String = sets.iter().map(|set| format!(" --set populations.{set}")).collect();
    let results =
        Desk::new().json(&format!("compare {scenario} --claims job --replicates 1{sets}"));
    let failed =
        results["claims"].as_array().unwrap().iter().filter(|job| job["verdict"] != "held");
    failed.map(|job| job["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_pair_loads_in_every_creature_that_has_a_mind() {
    for (name, scenario) in shipped() {
        for (population, written) in scenario["populations"].as_object().unwrap() {
            if written["affect"].is_null() && written["selector"].is_null() {
                continue;
            }
            assert!(
                written["affect"].is_null() || !workers(&scenario).is_empty(),
                "{name} has no job"
            );
            // With no override, the model stays as the scenario has tuned it.
            let sets = |role: Role| {
                let set = |model| vec![format!("populations.{population}.{role}={model}")];
                models(role).into_iter().map(set).chain([Vec::new()]).collect::<Vec<_>>()
            };
            for affect in sets(Role::Affect) {
                for selector in sets(Role::Selector) {
                    let sets: Vec<_> = affect.iter().chain(&selector).map(String::as_str).collect();
                    if let Err(error) = Plan::new(&recipe(name, &sets), catalog()) {
                        panic!("{name} with {sets:?}: {error}");
                    }
                }
            }
        }
    }
}

/// Gives every scenario this affect model. The selectors take turns, so that every pair comes up in some scenario.
fn every_job_is_done_under(affect: &str) {
    let selectors = models(Role::Selector);
    let offset = models(Role::Affect).iter().position(|name| *name == affect).unwrap();
    let mut with_jobs = shipped();
    with_jobs.retain(|(_, scenario)| !workers(scenario).is_empty());
    assert!(with_jobs.len() >= selectors.len());
    for (turn, (name, scenario)) in with_jobs.iter().enumerate() {
        let mut sets = Vec::new();
        for population in workers(scenario) {
            sets.push(format!("{population}.affect={affect}"));
            // The market keeps its own learner, which is the hardest thing for another affect model to teach.
            if *name != "market" {
                sets.push(format!(
                    "{population}.selector={}",
                    selectors[(turn + offset) % selectors.len()]
                ));
            }
        }
        assert_eq!(failed_jobs(name, &sets), [""; 0], "{name} with {sets:?}");
    }
}

#[test]
fn every_job_is_done_under_the_amygdala() {
    every_job_is_done_under("amygdala");
}

#[test]
fn every_job_is_done_under_affective_states() {
    every_job_is_done_under("asm");
}

#[test]
fn every_job_is_done_under_drives() {
    every_job_is_done_under("drives");
}

#[test]
fn every_job_is_done_under_mood() {
    every_job_is_done_under("pad");
}

#[test]
fn the_jobs_are_not_done_without_what_does_them() {
    let fails = |scenario, sets: &[&str]| {
        failed_jobs(scenario, &sets.iter().map(ToString::to_string).collect::<Vec<_>>())
    };
    assert_eq!(
        fails("meadow", &["sheep.affect=neutral", "sheep.selector=utility"]),
        ["sheep-flee"]
    );
    assert_eq!(
        fails("meadow", &["sheep.selector=affect-switch", "sheep.selector.need=0"]),
        ["sheep-drink"]
    );
    assert_eq!(fails("evacuation", &["people.affect=neutral"]), ["people-leave"]);
    assert!(
        fails("market", &["traders.affect=amygdala", "traders.selector.relative=false"])
            .contains(&"market-lasts".to_owned())
    );
}
