//! The behaviour tree and ORCA.

use crate::harness::{Probe, recipe, refusal, start};
use limbic_core::Vec3;
use limbic_engine::Simulation;
use std::fmt::Write;

/// Walkers on a circle of 12 m, each heading for the point opposite.
fn circle(count: usize, steering: &str) -> Simulation {
    let mut scenario = "format = 1\nworld.size = [40, 40]\n".to_owned();
    let everyone: Vec<_> = (0..count).map(|index| format!("w{index}")).collect();
    for (index, name) in everyone.iter().enumerate() {
        let (y, x) = (std::f32::consts::TAU * index as f32 / count as f32).sin_cos();
        writeln!(
            scenario,
            "[populations.{name}]\ncount = 1\nspawn.at = [{}, {}]",
            12.0 * x,
            12.0 * y
        )
        .unwrap();
        writeln!(
            scenario,
            "sensors.goal = {{ model = 'follow-path', points = [[{}, {}]], reach = 1 }}",
            -12.0 * x,
            -12.0 * y
        )
        .unwrap();
        writeln!(
            scenario,
            "actions.cross = {{ speed = 1.3, cues.goal = 1 }}\nsteering = {}",
            steering.replace("EVERYONE", &format!("{everyone:?}"))
        )
        .unwrap();
    }
    start(&recipe(&scenario, &[]), 1)
}

fn places(run: &Simulation) -> Vec<Vec3> {
    run.populations().flat_map(|members| members.agents()).map(|agent| agent.position).collect()
}

/// The least distance between any two walkers, given that all arrive within a minute and a half.
fn closest_pass(mut run: Simulation) -> f32 {
    let (starts, mut closest) = (places(&run), f32::MAX);
    while run.time() < 90.0 {
        run.step().unwrap();
        let places = places(&run);
        let gaps = places
            .iter()
            .enumerate()
            .flat_map(|(index, one)| places[..index].iter().map(|other| one.distance(*other)));
        closest = gaps.fold(closest, f32::min);
    }
    assert!(
        starts.iter().zip(places(&run)).all(|(start, end)| end.distance(-*start) < 0.2),
        "some never arrived"
    );
    closest
}

#[test]
fn orca_agents_cross_a_circle_without_overlapping() {
    for count in [2, 7, 24] {
        let closest = closest_pass(circle(
            count,
            "{ model = 'orca', personal_space = 0.3, neighbour_limit = 30, among = EVERYONE }",
        ));
        assert!(closest > 0.5999, "{count} walkers came within {closest} m");
    }
    assert!(
        closest_pass(circle(2, "{ model = 'orca', personal_space = 2.5, among = EVERYONE }"))
            > 4.999
    );
    assert!(closest_pass(circle(2, "'reynolds'")) < 0.2);
}

#[test]
fn orca_keeps_its_personal_space_from_a_fence_and_slides_to_the_gap() {
    let scenario = r#"
        format = 1
        world.size = [40, 40]
        fences.wall.points = [[0, -20], [0, 3]]
        places.goal.at = [10, 8]
        [populations.walker]
        count = 1
        radius = 0
        spawn.at = [-3, -8]
        sensors.goal = { model = "arrive", target = "goal" }
        actions.go.cues.goal = 1
        steering = { model = "orca", personal_space = 0.5 }
    "#;
    let mut run = start(&recipe(scenario, &[]), 1);
    for _ in 0..500 {
        run.step().unwrap();
        let Vec3 { x, y, .. } = places(&run)[0];
        assert!(x.hypot((y - 3.0).max(0.0)) > 0.549, "at {x}, {y}");
    }
    assert!(places(&run)[0].distance(Vec3::new(10.0, 8.0, 0.0)) < 0.1);
}

const CHORES: &str = r#"
format = 1
world = { size = [9, 9], dt = 1 }

[populations.robot]
count = 1
traits.early = { of = "time", step = 1, range = [1, 0] }
traits.fire = 0
actions = { idle = {}, wash = {}, dry = {}, run = {} }

[populations.robot.selector]
model = "behaviour-tree"
nodes.root.fallback = ["escape", "dishes", "idle"]
nodes.escape = { action = "run", while = "fire" }
nodes.dishes.sequence = ["dirty", "washing", "drying"]
nodes.dirty.condition = 1
nodes.washing = { action = "wash", seconds = 3 }
nodes.drying = { action = "dry", seconds = 2 }
"#;

/// The first letter of the action in each of 14 ticks.
fn timeline(sets: &[&str]) -> String {
    let sets: Vec<_> = sets.iter().map(|set| format!("populations.robot.{set}")).collect();
    let mut run = start(&recipe(CHORES, &sets.iter().map(String::as_str).collect::<Vec<_>>()), 1);
    (1..=14)
        .map(|second| ['i', 'w', 'd', 'r'][run.until(second.into()).agents("robot")[0].action])
        .collect()
}

#[test]
fn a_sequence_goes_on_from_its_running_child_and_a_cooldown_holds_it_off() {
    assert_eq!(timeline(&[]), "wwwddwwwddwwwd");
    assert_eq!(timeline(&["selector.nodes.dirty.condition=early"]), "wwwddiiiiiiiii");
    assert_eq!(timeline(&["selector.nodes.dishes.cooldown=4"]), "wwwddiiiiwwwdd");
    assert_eq!(
        timeline(&[
            "selector.nodes.washing.until={ of = 'time', step = 1 }",
            "selector.nodes.dishes.cooldown=99"
        ]),
        "wddiiiiiiiiiii"
    );
}

#[test]
fn an_earlier_branch_interrupts_and_the_interrupted_one_starts_afresh() {
    assert_eq!(
        timeline(&["traits.fire={ of = 'time', points = [[3, 0], [4, 1], [5, 1], [6, 0]] }"]),
        "wwwdrrwwwddwww"
    );
}

#[test]
fn a_tree_with_a_loop_a_stray_or_an_unknown_child_is_refused() {
    let cases = [
        (
            "dirty={ condition = false, sequence = ['root'] }",
            "a cycle: `root` needs `dishes` needs `dirty` needs `root`",
        ),
        ("spare.action=idle", "`spare` is not below the root"),
        ("root.fallback=['escape', 'dihses']", "did you mean `dishes`?"),
        ("dirty.action=idle", "exactly one of"),
    ];
    for (set, expected) in cases {
        let message =
            refusal(&recipe(CHORES, &[&format!("populations.robot.selector.nodes.{set}")]));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_crowd_at_a_door_does_not_stay_jammed() {
    // On these seeds an arch of students forms across the doorway.
    for seed in [1005, 1009, 1030] {
        let mut run = start(&recipe("classroom", &[]).variant(Some("urgent")), seed);
        assert_eq!(run.until(75.0).values("students", "inside"), [1.0; 24], "seed {seed}");
    }
}
