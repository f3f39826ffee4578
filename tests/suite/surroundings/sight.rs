//! What hides one creature from another.

use super::spots;
use crate::harness::{Probe, recipe, start};
use glam::{Vec2, Vec3};
use limbic_core::{Random, Solid};
use limbic_sdk::Bench;
use std::fmt::Write;

/// A hen and a fox, 10 m apart.
const PAIR: &str = r#"
    format = 2
    world.size = [40, 40]
    populations.fox = { count = 1, spawn.at = [5, 0] }
    populations.hen = { count = 1, spawn.at = [-5, 0], sensors.eye = { model = "proximity", target = "fox", radius = 20 } }
"#;
const BARN: &str = "obstacles.barn={at=[0,0],size=[2,4]}";

fn sees(sets: &[&str]) -> bool {
    start(&recipe(PAIR, sets), 1).until(0.1).values("hen", "eye")[0] > 0.0
}

#[test]
fn each_format_has_its_defaults_and_each_key_overrides_them() {
    let fence = "fences.rail.points=[[0,-5],[0,5]]";
    assert!(!sees(&[BARN]) && sees(&[BARN, "obstacles.barn.opaque=false"]));
    assert!(sees(&[BARN, "format=1"]) && !sees(&[BARN, "format=1", "obstacles.barn.opaque=true"]));
    assert!(sees(&[fence]) && !sees(&[fence, "fences.rail.opaque=true"]));
    assert!(sees(&[BARN, "populations.hen.sensors.eye.sight=false"]));
    assert!(sees(&["places.pond={at=[0,0],radius=3,water=true}"]));
}

#[test]
fn cover_hides_those_in_it_from_those_outside() {
    let wood = |at: &str, radius| format!("places.wood={{at={at},radius={radius},cover=true}}");
    assert!(!sees(&[&wood("[5,0]", 2)]));
    assert!(sees(&[&wood("[-5,0]", 2)]), "it can be seen out of");
    assert!(sees(&[&wood("[0,0]", 8)]), "two who share it see each other");
    assert!(sees(&[&wood("[0,0]", 2)]), "it hides only what is in it");
}

#[test]
fn a_body_hides_another_only_if_it_is_opaque() {
    let cow = "populations.cow={count=1,radius=1,spawn.at=[0,0.8]}";
    assert!(sees(&[cow]) && !sees(&[cow, "populations.cow.opaque=true"]));
    assert!(sees(&[cow, "populations.cow.opaque=true", "populations.cow.radius=0.7"]));
    assert!(sees(&["populations.fox.opaque=true", "populations.hen.opaque=true"]));
}

#[test]
fn an_obstacle_hides_a_creature_from_every_sensor_in_2d_and_3d() {
    let sensors = [
        ("{model='proximity',target='fox',radius=20}", "eye"),
        ("{model='neighbours',of='fox',radius=20}", "eye"),
        ("{model='flocking',with='fox',radius=20}", "neighbours"),
        ("{model='seek',target='fox'}", "eye.x"),
        ("{model='arrive',target='fox'}", "eye.x"),
        ("{model='pursue',target='fox'}", "eye.x"),
        ("{model='flee',target='fox'}", "eye.x"),
        ("{model='evade',target='fox'}", "eye.x"),
        ("{model='choose',target='fox',score.distance=-1}", "eye.x"),
    ];
    let deep = |barn| {
        [
            "world.size=[40,40,20]",
            "populations.fox.spawn.at=[5,0,0]",
            "populations.hen.spawn.at=[-5,0,0]",
            barn,
        ]
    };
    for (sensor, signal) in sensors {
        let sensor = format!("populations.hen.sensors.eye={sensor}");
        let senses = |sets: &[&str]| {
            let sets = [&["populations.hen.sensors.eye=false", &sensor], sets].concat();
            start(&recipe(PAIR, &sets), 1).until(0.1).values("hen", signal)[0] != 0.0
        };
        assert!(senses(&[]) && !senses(&[BARN]), "{sensor}");
        assert!(!senses(&deep("obstacles.rock={at=[0,0,0.5],radius=1}")), "{sensor}");
        assert!(
            senses(&deep("obstacles.rock={at=[0,0,-2],size=[2,9,3]}")),
            "{sensor} sees over a low rock"
        );
    }
}

/// Whether two segments cross.
fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let side = |from: Vec2, to: Vec2, point: Vec2| {
        (to - from).as_dvec2().perp_dot((point - from).as_dvec2())
    };
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

#[test]
fn the_neighbours_in_sight_and_the_nearest_of_them_are_those_that_brute_force_finds() {
    for (seed, count) in (0..12).zip([3, 20, 60].into_iter().cycle()) {
        let mut random = Random::keyed(seed, 0, 0, 0);
        let mut text = "format = 2\nworld.size = [50, 50]\n".to_owned();
        let mut sides = Vec::new();
        for index in 0..count {
            let centre = Vec2::new(random.between(-20.0, 20.0), random.between(-20.0, 20.0));
            let corner = |turn: usize| {
                centre + Vec2::from_angle(turn as f32 * 1.25) * random.between(0.3, 2.5)
            };
            let corners: [Vec2; 5] = std::array::from_fn(corner);
            writeln!(text, "obstacles.o{index}.points = {:?}", corners.map(<[f32; 2]>::from))
                .unwrap();
            sides.extend((0..5).map(|side| [corners[side], corners[(side + 1) % 5]]));
        }
        text += r#"
            [populations.birds]
            count = 300
            solid = false
            sensors.flock = { model = "flocking", radius = 9 }
            sensors.seen = { model = "neighbours", radius = 9 }
            sensors.fifth = { model = "neighbours", radius = 9, nearest = 5, greatest = "distance" }
        "#;
        let mut run = start(&recipe(&text, &[]), seed);
        let birds = spots(&run, "birds");
        let [flock, seen, fifth] =
            ["neighbours", "seen", "fifth"].map(|signal| run.until(0.1).values("birds", signal));
        for (index, bird) in birds.iter().enumerate() {
            let is_seen = |other: &&Vec2| {
                *other != bird
                    && other.distance(*bird) <= 9.0
                    && !sides.iter().any(|side| cross(*side, [*bird, **other]))
            };
            let mut distances: Vec<f32> =
                birds.iter().filter(is_seen).map(|other| other.distance(*bird)).collect();
            distances.sort_by(f32::total_cmp);
            assert_eq!(
                [flock[index], seen[index]],
                [distances.len() as f32; 2],
                "seed {seed}, bird {index}"
            );
            let expected = distances.iter().take(5).next_back().unwrap_or(&9.0);
            assert!((fifth[index] - expected).abs() < 1e-4, "seed {seed}, bird {index}");
        }
    }
}

#[test]
fn an_obstacle_on_the_bench_hides_and_a_fence_does_not() {
    let sensed = |solid| {
        let bench =
            Bench::new(&limbic_senses::PLUGIN, "proximity").set("target", "foxes").set("radius", 8);
        bench.population("foxes", [Vec3::X * 4.0]).obstacle(solid).start().step().get("proximity")
    };
    assert_eq!(sensed(Solid::Round { at: Vec3::X * 2.0, radius: 1.0 }), 0.0);
    assert_eq!(sensed(Solid::Fence { from: Vec2::new(2.0, -1.0), to: Vec2::new(2.0, 1.0) }), 0.5);
}

#[test]
fn a_pursuer_follows_its_prey_into_cover() {
    let scenario = r#"
        format = 2
        world.size = [40, 20]
        places.reeds = { at = [8, 0], radius = 4, cover = true }
        [populations.duck]
        count = 1
        spawn.at = [0, 0]
        sensors.go = { model = "follow-path", points = [[8, 0], [9, 3]], reach = 0.5 }
        actions.hide.cues.go = 1
        steering = "reynolds"
        [populations.dog]
        count = 1
        spawn.at = [-15, 0]
        sensors.go = { model = "pursue", target = "duck" }
        actions.hunt.cues.go = 1
        steering = "reynolds"
        rules.kill = { model = "capture", prey = "duck", reach = 1 }
    "#;
    for speed in [0.5, 2.0, 4.0] {
        let set = format!("populations.duck.actions.hide.speed={speed}");
        assert!(
            start(&recipe(scenario, &[&set]), 1).until(60.0).agents("duck").is_empty(),
            "{speed}"
        );
    }
}
