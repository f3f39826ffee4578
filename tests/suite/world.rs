//! Solids, spawning, distributions, events and stacked affect models.

use crate::harness::{Probe, mean, recipe, start};
use limbic_core::Vec3;

/// Fast, blind creatures in a triangular pen with a rock and a box in it.
const PEN: &str = r#"
format = 1
world.size = [60, 60]
fences.pen = { points = [[-20, -10], [25, -10], [-20, 10]], closed = true }
obstacles = { rock = { at = [-10, -3], radius = 3 }, box = { at = [2, -6], size = [4, 3] } }

[populations.goats]
count = 200
radius = 0
spawn = { at = [-12, -3], radius = 6 }
sensors.drift = { model = "wander", turning = 90 }
actions.run = { speed = [1, 80], cues.drift = 1 }
steering = { model = "reynolds", response = 0 }
"#;

#[test]
fn nobody_spawns_in_a_solid_or_passes_through_one_at_any_speed() {
    let mut run = start(&recipe(PEN, &[]), 1);
    let mut furthest = f32::MIN;
    for _ in 0..500 {
        for Vec3 { x, y, .. } in run.agents("goats").iter().map(|goat| goat.position) {
            assert!(
                x > -20.0 && y > -10.0 && (x + 20.0) / 45.0 + (y + 10.0) / 20.0 < 1.0,
                "out of the pen at {x}, {y}"
            );
            assert!(
                (x + 10.0).hypot(y + 3.0) > 2.999
                    && ((x - 2.0).abs() > 1.999 || (y + 6.0).abs() > 1.499),
                "in a solid at {x}, {y}"
            );
            furthest = furthest.max(x);
        }
        run.step().unwrap();
    }
    assert!(furthest > 24.0, "the sharp corner was never tried");
}

#[test]
fn a_3d_flock_fills_its_tank_and_stays_in_it() {
    let sets = [
        "world={ size = [40, 30, 10], edges = 'walls' }",
        "populations.boids.count=200",
        "obstacles.ball={ at = [0, 0, 0], radius = 4 }",
    ];
    let mut run = start(&recipe("boids", &sets), 1);
    for second in 0..20 {
        let boids = run.until(second.into()).agents("boids");
        assert!(
            boids.iter().all(|boid| boid
                .position
                .abs()
                .cmple(Vec3::new(19.751, 14.751, 4.751))
                .all()
                && boid.position.length() > 4.249)
        );
        assert!(boids.iter().all(|boid| boid.heading.is_normalized()));
    }
    assert!(mean(run.agents("boids").iter().map(|boid| boid.velocity.z.abs())) > 0.05);
}

#[test]
fn per_agent_numbers_follow_their_distributions() {
    let scenario = r#"
        format = 1
        world.size = [100, 100]
        [populations.folk]
        count = 10000
        spawn = { at = [10, 0], size = [20, 4], speed = [1, 3] }
        traits = { double = { sum = { height = 2 } }, height = { normal = { mean = 1.7, sd = 0.1 } }, luck = [2, 4] }
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    let moments = |values: Vec<f32>, expected_mean: f32, expected_sd: f32| {
        let centre = mean(values.iter().copied());
        let sd = mean(values.iter().map(|value| (value - centre).powi(2))).sqrt();
        assert!(
            (centre - expected_mean).abs() < expected_sd / 25.0
                && (sd / expected_sd - 1.0).abs() < 0.03,
            "{centre} ± {sd}"
        );
    };
    let root_12 = 12_f32.sqrt();
    moments(run.values("folk", "position.x"), 10.0, 20.0 / root_12);
    moments(run.values("folk", "speed"), 2.0, 2.0 / root_12);
    moments(run.values("folk", "double"), 3.4, 0.2);
    moments(run.values("folk", "luck"), 3.0, 2.0 / root_12);
    assert_eq!(run.values("folk", "luck"), run.until(1.0).values("folk", "luck"));
}

#[test]
fn events_happen_on_their_tick_and_ids_are_never_reused() {
    let scenario = r#"
        format = 1
        world.size = [50, 50]
        environments.weather = "weather"
        populations.sheep = { count = 2, traits.breeze = "wind.x" }
        [events]
        later = { at = 0.6, add = "sheep", count = 3 }
        sale = { at = 0.3, remove = "sheep" }
        gale = { at = 0.7, set.environments.weather.wind = [9, 0] }
        noon = { at = 0.8, set.environments.weather.altitude = 100 }
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    let ids = [0.3, 0.4, 0.6, 0.7].map(|seconds| {
        run.until(seconds).agents("sheep").iter().map(|sheep| sheep.id).collect::<Vec<_>>()
    });
    assert_eq!(ids, [vec![0, 1], vec![], vec![], vec![2, 3, 4]]);
    assert_eq!(
        [0.7, 0.8, 1.0].map(|seconds| run.until(seconds).values("sheep", "breeze")[0]),
        [0.0, 9.0, 9.0]
    );
}

#[test]
fn ports_can_be_rebound_and_outputs_renamed() {
    let scenario = r#"
        format = 1
        world.size = [50, 50]
        [populations.sheep]
        count = 1
        traits.noise = 3
        sensors.flock = { model = "flocking", outputs.company = "fellowship" }
        affect = { model = "amygdala", inputs.threat = { of = "noise", linear = [0, 10] }, emotions.fear = { input = "threat", rise = 0 } }
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    assert!((run.until(0.1).values("sheep", "fear")[0] - 0.3).abs() < 1e-6);
    assert_eq!(run.values("sheep", "fellowship"), [0.0]);
}

#[test]
fn the_weather_keeps_the_clock_and_the_calendar() {
    let scenario = r#"
        format = 1
        world = { size = [50, 50], dt = 1 }
        environments.weather = { model = "weather", day = 365, hour = 15, day_length = 24, months = [10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10] }
        populations.sheep.count = 1
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    // Signals are those of the start of the last tick.
    for (seconds, expected) in [(1.0, [365.0, 15.0, 14.0]), (13.0, [1.0, 3.0, 6.0])] {
        let got = ["day", "hour", "temperature"]
            .map(|signal| run.until(seconds).values("sheep", signal)[0]);
        assert!(
            got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-3),
            "{got:?}"
        );
    }
}

#[test]
fn in_a_stack_of_affect_models_the_last_owns_the_shared_signals_and_can_read_the_first() {
    let scenario = r#"
        format = 1
        world.size = [50, 50]
        [populations.sheep]
        count = 1
        traits.threat = 0.9
        affect = ["asm", { model = "amygdala", emotions.fear = { input = { of = "asm.fear", linear = [1, -1], range = [0, 0.1] }, rise = 0 } }]
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    let [below, above, shared] = ["asm.fear", "amygdala.fear", "fear"]
        .map(|signal| run.until(5.0).values("sheep", signal)[0]);
    assert!(below < 0.0 && (above - (1.0 - below) / 20.0).abs() < 1e-6 && shared == above);
    assert_eq!(run.plan().populations()[0].affects()[..2], ["calm", "afraid"]);
}

#[test]
fn those_spawned_on_the_floor_are_spread_out_and_rise_only_until_clear_of_it() {
    let scenario = "format = 1\nworld.size = [20, 20, 10]\npopulations.crabs = { count = 30, spawn = { at = [0, 0, -5], size = [18, 18, 0] } }";
    let crabs = start(&recipe(scenario, &[]), 1).until(3.0).agents("crabs");
    assert!(
        crabs
            .iter()
            .all(|crab| (crab.position.z + 4.75).abs() < 1e-4 && crab.velocity == Vec3::ZERO)
    );
    assert!(crabs.windows(2).all(|pair| pair[0].position != pair[1].position));
}

#[test]
fn a_population_that_is_to_be_restocked_has_not_died_out() {
    let sets = [
        "events.sale={ at = 1, remove = 'traders' }",
        "events.fair={ at = 2, add = 'traders', count = 5 }",
    ];
    assert_eq!(start(&recipe("market", &sets), 1).until(1.5).ending(), None);
    assert!(start(&recipe("market", &sets[..1]), 1).until(1.5).ending().is_some());
}
