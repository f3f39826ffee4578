//! Chance in curves and in the hunt.

use crate::harness::{Probe, mean, recipe, start};

fn crowd(traits: &str, dt: f64) -> limbic_engine::Simulation {
    let text = format!(
        "format = 1\nworld = {{ size = [99, 99], dt = {dt} }}\npopulations.all = {{ count = 10000, traits = {{ {traits} }} }}"
    );
    start(&recipe(&text, &[]), 1)
}

#[test]
fn a_chance_is_per_second_whatever_the_tick() {
    for dt in [0.05, 0.25, 1.0] {
        let mut run = crowd("a = { chance = 0.5 }, b = { chance = 0.5 }", dt);
        let mut spared = vec![[1.0; 2]; 10_000];
        while run.time() < 2.0 - 1e-6 {
            run.step().unwrap();
            for ((spared, a), b) in
                spared.iter_mut().zip(run.values("all", "a")).zip(run.values("all", "b"))
            {
                *spared = [spared[0] * (1.0 - a), spared[1] * (1.0 - a) * (1.0 - b)];
            }
        }
        // At a rate of 0.5, nothing happens in two seconds to e⁻¹ of them, and neither of two things to e⁻².
        let [one, both] = [0, 1].map(|index| mean(spared.iter().map(|spared| spared[index])));
        assert!(
            (one - 0.368).abs() < 0.015 && (both - 0.135).abs() < 0.015,
            "dt {dt}: {one}, {both}"
        );
    }
}

#[test]
fn a_lognormal_has_the_mean_and_spread_that_are_stated() {
    let mut values =
        crowd("size = { lognormal = { mean = 4, sd = 3 } }", 0.1).until(0.1).values("all", "size");
    values.sort_by(f32::total_cmp);
    let middle = mean(values.iter().copied());
    let sd = mean(values.iter().map(|value| (value - middle).powi(2))).sqrt();
    // The median is the mean over √(1 + (sd / mean)²).
    assert!(
        (middle - 4.0).abs() < 0.1
            && (sd - 3.0).abs() < 0.2
            && (values[5000] - 3.2).abs() < 0.1
            && values[0] > 0.0
    );
}

#[test]
fn division_by_zero_gives_zero() {
    let mut run = crowd(
        "six = 6, none = 0, a = { divide = ['six', 4] }, b = { divide = ['six', 'none'] }",
        0.1,
    );
    assert_eq!(["a", "b"].map(|signal| run.until(0.1).values("all", signal)[0]), [1.5, 0.0]);
}

#[test]
fn a_capture_fails_as_often_as_stated_and_takes_several_kinds_of_prey() {
    let scenario = r#"
        format = 1
        world.size = [2, 2]
        populations.hens.count = 150
        populations.ducks.count = 150
        populations.fox = { count = 1, rules.kill = { model = "capture", prey = ["hens", "ducks"], reach = 5, success = 0.25, recovery = 0.5 } }
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    let [kills, misses] =
        ["kill.count", "kill.misses"].map(|signal| run.until(300.0).values("fox", signal)[0]);
    assert!((kills / (kills + misses) - 0.25).abs() < 0.05, "{kills} and {misses}");
    assert!(
        (kills * 0.1 + misses * 0.5 - 300.0).abs() < 1.0,
        "a kill takes a tick, and a miss its recovery"
    );
    let left = ["hens", "ducks"].map(|prey| run.agents(prey).len());
    assert!(
        left[0] < 100 && left[1] < 100 && left[0] + left[1] + kills as usize == 300,
        "{left:?}"
    );
}
