//! The same input gives the same bits.

use crate::harness::{Desk, Outcome, Probe, catalog, recipe, start};
use limbic_engine::Checkpoint;
use serde_json::Value;

/// Enough sheep for many batches and for regrouping, with wolves that kill, clouds, and every kind of event.
const STAMPEDE: &str = "sheep --set populations.sheep.count=2300 --set populations.sheep.spawn={} \
    --set populations.sheep.sensors.flock.radius=4 --set populations.wolf.count=30 --set populations.wolf.spawn={} \
    --set populations.wolf.rules.kill={model='capture',prey='sheep',reach=1} \
    --set events.veer={at=1,set.environments.weather.wind=[-2,1]} --set events.more={at=5,add='sheep',count=300}";

fn essence(report: &Value) -> (&Value, &Value) {
    (&report["hash"], &report["populations"])
}

#[test]
fn one_result_on_any_number_of_threads_and_with_either_kind_of_plugin() {
    let desk = Desk::new();
    let [one, two, seven, linked] = ["--threads 1", "--threads 2", "--threads 7", "--built-in"]
        .map(|flags| desk.json(&format!("run {STAMPEDE} --steps 70 --every 10 {flags}")));
    assert!((2000..2600).contains(&one["populations"]["sheep"]["count"].as_u64().unwrap()));
    [&two, &seven, &linked].into_iter().for_each(|other| assert_eq!(essence(other), essence(&one)));

    let origins = |report: &Value| {
        report["models"]
            .as_array()
            .unwrap()
            .iter()
            .map(|model| model["origin"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(origins(&one).iter().all(|origin| std::path::Path::new(origin).is_file()));
    assert!(origins(&linked).iter().all(|origin| origin == "built-in"));
}

#[test]
fn a_resumed_run_ends_with_the_state_and_the_measures_of_an_unbroken_one() {
    let desk = Desk::new();
    let unbroken = desk.json(&format!("run {STAMPEDE} --steps 70 --every 10"));
    desk.json(&format!("run {STAMPEDE} --steps 23 --every 10 --save run.limbic"));
    desk.json("run --resume run.limbic --steps 50 --save run.limbic --built-in");
    assert_eq!(
        essence(&desk.json("run --resume run.limbic --steps 70 --threads 3")),
        essence(&unbroken)
    );
}

#[test]
fn clouds_in_the_air_survive_a_save() {
    let mut unbroken = start(&recipe("sheep", &[]), 1);
    assert!(unbroken.until(36.2).values("sheep", "air.alarm").iter().any(|odour| *odour > 0.0));
    let mut resumed = Checkpoint::of(&unbroken).resume(catalog()).unwrap();
    assert_eq!(resumed.until(50.0).hash(), unbroken.until(50.0).hash());
}

#[test]
fn measuring_and_recording_change_nothing_and_the_seed_changes_everything() {
    let desk = Desk::new();
    let hash = |flags: &str| desk.json(&format!("run sheep --steps 400 {flags}"))["hash"].take();
    assert_eq!(hash("--no-measures"), hash("--out tracks --record air.alarm,fear"));
    assert_ne!(hash("--seed 1"), hash("--seed 2"));
}

#[test]
fn swapping_the_mind_keeps_spawn_points_and_personalities() {
    let birth = |sets| {
        let run = start(&recipe("sheep", sets), 7);
        (run.agents("sheep"), run.values("sheep", "timidity"), run.values("sheep", "hunger"))
    };
    let swapped = [
        "populations.sheep.selector=markov",
        "populations.sheep.affect=pad",
        "populations.sheep.sensors.drift=wander",
    ];
    let (agents, timidity, hunger) = birth(&[]);
    assert!(timidity[0] != timidity[1] && timidity[0] - 0.8 != hunger[0] - 0.3);
    assert_eq!((agents, timidity, hunger), birth(&swapped));
}

#[test]
fn the_widest_vectors_and_the_plainest_give_one_result() {
    let desk = Desk::new();
    let small = "stampede --set populations.sheep.count=2500 --set world.size=[160,160] --set populations.wolf.count=8";
    for scenario in [small, "boids", "shoal", "meadow --variant ambushed", "market"] {
        let run = format!("run {scenario} --steps 40 --no-measures --json");
        let plain = Outcome::of(desk.command(&run).env("LIMBIC_PLAIN_VECTORS", "1")).succeeded();
        let [plain, wide] = [plain, desk.run(&run).succeeded()]
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
        assert_eq!(plain["hash"], wide["hash"], "{scenario}");
    }
}

#[test]
fn a_profile_names_every_model_and_changes_nothing() {
    let desk = Desk::new();
    let [plain, profiled] =
        ["", "--profile"].map(|flag| desk.json(&format!("run sheep --steps 50 {flag}")));
    assert_eq!(essence(&plain), essence(&profiled));
    let parts = profiled["profile"].as_array().unwrap();
    for model in profiled["models"].as_array().unwrap() {
        assert!(parts.iter().any(|part| part["part"] == model["name"]), "{model}");
    }
    assert!(
        (parts.iter().map(|part| part["share"].as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-6
    );
    assert!(
        desk.run("run sheep --steps 5 --profile")
            .succeeded()
            .contains("populations.sheep.selector")
    );
}
