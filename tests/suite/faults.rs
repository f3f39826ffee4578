//! Faults that users of other simulators have met, each with the right result.

use crate::harness::{Probe, mean, recipe, start};
use limbic_core::Vec3;

const PAIR: &str = r#"
format = 1
world = { size = [100, 100], edges = "wrap" }
events.second = { at = 0, add = "birds", spawn.at = [49, 0] }

[populations.birds]
count = 1
spawn.at = [-49, 0]
sensors.flock = { model = "flocking", personal_space = 0.1 }
actions.fly.cues.cohesion = 1
steering = "reynolds"
"#;

#[test]
fn cohesion_pulls_across_a_wrapping_edge() {
    let mut run = start(&recipe(PAIR, &[]), 1);
    let pair = run.until(3.0).agents("birds");
    assert!(pair[0].velocity.x < 0.0 && pair[1].velocity.x > 0.0);
    assert!(run.plan().space().offset(pair[0].position, pair[1].position).length() < 1.5);

    let mut walled = start(&recipe(PAIR, &["world.edges=walls"]), 1);
    assert_eq!(walled.until(3.0).values("birds", "neighbours"), [0.0, 0.0]);
}

#[test]
fn neighbours_are_the_brute_force_answer_wherever_the_flock_is() {
    for (size, centre) in [
        ("[100, 100]", "[0, 0]"),
        ("[100, 100]", "[50, -47.3]"),
        ("[90000, 90000]", "[45000, 3]"),
        ("[60, 60, 30]", "[29, 0, 15]"),
    ] {
        let sets = [
            format!("world.size={size}"),
            format!("populations.boids.spawn={{ at = {centre}, radius = 20 }}"),
            "populations.boids.count=300".to_owned(),
        ];
        let mut run = start(&recipe("boids", &sets.each_ref().map(String::as_str)), 1);
        for _ in 0..20 {
            let (before, space) = (run.agents("boids"), run.plan().space());
            let around = |point| {
                before
                    .iter()
                    .filter(|other| space.offset(point, other.position).length_squared() <= 100.0)
                    .count()
            };
            run.step().unwrap();
            assert_eq!(
                run.values("boids", "neighbours"),
                before.iter().map(|boid| around(boid.position) as f32 - 1.0).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn nothing_to_go_by_gives_finite_values_and_keeps_the_heading() {
    let scenario = r#"
        format = 1
        world.size = [20, 20]
        places.here.at = [0, 0]
        populations.nobody.count = 0
        [populations.twins]
        count = 2
        spawn = { at = "here", heading = 90 }
        actions.stay.cues = { cohesion = 1, alignment = 1, separation = 1, seek = 1, arrive = 1, pursue = 1, flee = 1, path = 1 }
        steering = "reynolds"
        [populations.twins.sensors]
        flock = "flocking"
        near = { model = "proximity", target = "twins", radius = 0 }
        seek = { model = "seek", target = "here" }
        arrive = { model = "arrive", target = "here" }
        pursue = { model = "pursue", target = "twins" }
        flee = { model = "flee", target = "nobody" }
        path = { model = "follow-path", points = [[0, 0]] }
    "#;
    for count in ["populations.twins.count=1", "populations.twins.count=2"] {
        for twin in start(&recipe(scenario, &[count]), 1).until(1.0).agents("twins") {
            assert_eq!((twin.position, twin.velocity), (Vec3::ZERO, Vec3::ZERO));
            assert!(twin.heading.abs_diff_eq(Vec3::Y, 1e-5));
        }
    }
}

const AMBUSH: &str = r#"
format = 1
world.size = [100, 100]
populations.lamb = { count = 1, spawn.at = [0, 0] }

[populations.wolves]
count = 2
spawn = { at = [0, 0], radius = 0.5 }
rules.kill = { model = "capture", prey = "lamb", reach = 1 }
rules.age = { model = "stock", rate = 1 }
"#;

#[test]
fn two_wolves_at_one_lamb_make_one_meal_and_neither_is_favoured() {
    let first_wins = |seed| {
        let mut run = start(&recipe(AMBUSH, &[]), seed);
        let meals = run.until(0.3).values("wolves", "kill.count");
        assert!(run.agents("lamb").is_empty() && meals[0] + meals[1] == 1.0);
        meals[0]
    };
    assert!((0.3..0.7).contains(&mean((0..60).map(first_wins))));
}

#[test]
fn every_survivor_steps_once_while_others_are_removed() {
    let sets = [
        "populations.lamb={ count = 600, rules.age = { model = 'stock', rate = 1 }, rules.life = { model = 'stock', start = [0, 1], rate = -1, fatal = 'empty' } }",
        "populations.wolves.count=40",
    ];
    let mut run = start(&recipe(AMBUSH, &sets), 1);
    let ages = run.until(0.4).values("lamb", "age");
    assert!((200..400).contains(&ages.len()), "{}", ages.len());
    assert!(ages.iter().chain(&run.values("wolves", "age")).all(|age| (age - 0.4).abs() < 1e-6));
}

/// Fear flickers round the motive for grazing, as the wind gusts. A wolf comes at 60 s.
const HOVERING: &str = r#"
format = 1
world.size = [20, 20]
environments.weather = { model = "weather", gusts = 1 }
populations.wolf = { count = 0, spawn.at = [1, 0] }
events.wolf = { at = 60, add = "wolf" }

[populations.sheep]
count = 1
spawn.at = [0, 0]
sensors.threat = { model = "proximity", target = "wolf", radius = 10 }
affect = { model = "amygdala", emotions.fear = { input.sum = [0.5, "threat", { of = "wind.x", linear = [-0.2, 0.2], range = [-0.04, 0.04] }], rise = 0, fall = 0 } }
actions = { graze.motive = 0.5, flee.motive = "fear" }
selector = "tyrrell"
"#;

#[test]
fn commitment_stops_dithering_and_a_wolf_still_interrupts() {
    let switches = |commitment: f32| {
        let sets = [format!("populations.sheep.selector.commitment={commitment}")];
        let mut run = start(&recipe(HOVERING, &[&sets[0]]), 1);
        let choices: Vec<_> =
            (1..=600).map(|tick| run.until(f64::from(tick) * 0.1).doing("sheep", "flee")).collect();
        assert_eq!(run.until(60.1).doing("sheep", "flee"), 1.0);
        choices.windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    assert!(switches(0.0) > 10);
    assert_eq!(switches(0.1), 0);
}

#[test]
fn fear_outlasts_its_cause_by_the_same_half_life_at_any_step() {
    for dt in ["world.dt=0.2", "world.dt=0.1", "world.dt=0.05"] {
        let sets = [
            dt,
            "populations.sheep.affect=amygdala",
            "events.wolf.at=0",
            "events.gone={ at = 10, remove = 'wolf' }",
        ];
        let mut run = start(&recipe(HOVERING, &sets), 1);
        let fears = [10.0, 14.0, 18.0].map(|seconds| run.until(seconds).values("sheep", "fear")[0]);
        assert!(
            fears
                .iter()
                .zip([1.0, 0.5, 0.25])
                .all(|(fear, expected)| (fear - expected).abs() < 1e-3),
            "{dt}: {fears:?}"
        );
    }
}

#[test]
fn wandering_spreads_as_a_persistent_random_walk_at_any_step() {
    let scenario = r#"
        format = 1
        world.size = [200, 200]
        [populations.motes]
        count = 2000
        spawn.at = [0, 0]
        sensors.drift = { model = "wander", turning = 57.29578 }
        actions.roam.cues.drift = 1
        steering = { model = "reynolds", response = 0, factors.speed = 1 }
    "#;
    // At unit speed, with a direction that diffuses at D = ½ rad²/s: ⟨r²⟩ = 2(Dt − 1 + e^(−Dt))/D² = 72 at 20 s.
    for dt in ["world.dt=0.2", "world.dt=0.1", "world.dt=0.05"] {
        let squared = mean(
            start(&recipe(scenario, &[dt]), 1)
                .until(20.0)
                .agents("motes")
                .iter()
                .map(|mote| mote.position.length_squared()),
        );
        assert!((squared / 72.0 - 1.0).abs() < 0.08, "{dt}: {squared}");
    }
}
