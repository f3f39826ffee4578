//! The scenes of "Do Virtual Sheep Smell Emotion?". Their claims are judged by `cargo xtask validate`.

use crate::harness::{Probe, recipe, start};
use limbic_engine::Simulation;

/// For each of a population, its actions in the order in which it first took them.
fn firsts(run: &mut Simulation, population: &str, seconds: f64) -> Vec<Vec<String>> {
    let mut firsts = vec![Vec::new(); run.agents(population).len()];
    while run.time() < seconds {
        run.step().unwrap();
        let members = run.population(population).unwrap();
        for (taken, agent) in firsts.iter_mut().zip(members.agents()) {
            let action = &members.population().actions()[agent.action];
            if !taken.contains(action) {
                taken.push(action.clone());
            }
        }
    }
    firsts
}

#[test]
fn a_slowly_rising_threat_takes_each_sheep_through_the_four_stages_in_order() {
    let sets = [
        "populations.sheep.traits.threat={ of = 'time', linear = [10, 110] }",
        "populations.sheep.emits.alarm=0",
        "populations.wolf.count=0",
    ];
    let mut run = start(&recipe("meadow", &sets).variant(Some("stalked")), 1);
    for course in firsts(&mut run, "sheep", 90.0) {
        assert_eq!(course, ["graze", "fidget", "look-up", "alert", "panic"]);
    }
}

#[test]
fn the_wind_brings_the_smell_of_a_wolf_before_it_can_be_seen() {
    let mut run = start(&recipe("meadow", &[]).variant(Some("stalked")), 1);
    let mut warned = [false; 20];
    for second in 1..60 {
        let senses = run
            .until(second.into())
            .values("sheep", "sight")
            .into_iter()
            .zip(run.values("sheep", "nose.wolf"));
        warned
            .iter_mut()
            .zip(senses)
            .for_each(|(warned, (sight, smell))| *warned |= sight == 0.0 && smell > 0.1);
    }
    assert!(warned.iter().filter(|warned| **warned).count() >= 15, "{warned:?}");
}

#[test]
fn the_course_of_a_day() {
    let mut run = start(&recipe("meadow", &[]), 1);
    let story = [7.0, 13.0, 18.0, 24.0]
        .map(|hour: f64| format!("{hour}:00, {}", run.until((hour - 4.0) * 60.0).portrait(4)));
    insta::assert_snapshot!(format!("{}hash {}", story.concat(), run.hash()));
}

#[test]
fn a_mother_comforts_her_daughter_and_a_stranger_withdraws() {
    let scene = |variant, population| {
        firsts(&mut start(&recipe("comfort", &[]).variant(Some(variant)), 1), population, 90.0)
            .remove(0)
    };
    assert_eq!(
        scene("mother", "mother"),
        ["potter", "approach", "hug", "lead", "fetch", "brew", "serve"]
    );
    assert_eq!(scene("mother", "daughter"), ["weep", "cling", "follow", "sit"]);
    assert_eq!(scene("stranger", "mother"), ["potter", "withdraw"]);
    assert_eq!(scene("odourless", "mother"), ["potter"]);
}

#[test]
fn the_course_of_the_comfort_scenario() {
    let mut run = start(&recipe("comfort", &[]), 1);
    let story = [4.0, 20.0, 42.0, 58.0, 90.0].map(|seconds| run.until(seconds).portrait(1));
    insta::assert_snapshot!(format!("{}hash {}", story.concat(), run.hash()));
}

#[test]
fn a_grazing_sheep_turns_more_sharply_on_good_grass() {
    let turning = |grass: &str| {
        let sets = [
            "populations.sheep.count=1",
            "populations.sheep.affect.jumpiness=0",
            "populations.sheep.rules.thirst.start=0",
            "populations.sheep.rules.hunger.rate=0",
            "environments.weather.hour=7",
            "environments.weather.wind=[0,0]",
            "environments.field=false",
            &format!("populations.sheep.traits={{ 'field.grass' = {grass}, 'field.bite' = 1 }}"),
        ];
        let mut run = start(&recipe("meadow", &sets), 1);
        let mut turned = 0.0;
        for _ in 0..500 {
            let before = run.agents("sheep")[0].heading;
            run.step().unwrap();
            let is_rotating = [2.0, 3.0].contains(&run.values("sheep", "forage.state")[0]);
            if is_rotating && run.doing("sheep", "graze") == 1.0 {
                turned += before.angle_between(run.agents("sheep")[0].heading);
            }
        }
        turned
    };
    let (bare, lush) = (turning("0"), turning("1"));
    assert!(lush > 2.0 * bare, "{lush} radians against {bare}");
}
