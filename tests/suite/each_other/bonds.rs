//! Mothers and their young.

use crate::harness::{Probe, recipe, refusal, start};
use glam::Vec3;
use limbic_engine::Simulation;

const FLOCK: &str = r#"
    format = 2
    world.size = [100, 100]
    [populations.ewes]
    count = 6
    radius = 0.4
    sensors = { roam = "wander", lamb = { model = "bond", young = "lambs", range = 5 } }
    actions.graze = { speed = 0.5, cues = { roam = 1, lamb = 3 } }
    steering = "reynolds"
    [populations.lambs]
    count = 9
    mother = "ewes"
    sensors.ewe = { model = "bond", mother = "ewes", range = 1 }
    actions.follow = { speed = 1.5, cues.ewe = 1 }
    steering = "reynolds"
"#;

/// How far each lamb is from its own mother.
fn gaps(run: &Simulation) -> Vec<f32> {
    let mothers = run
        .values("lambs", "mother")
        .into_iter()
        .map(|mother| run.agent(mother as u32 - 1).unwrap());
    run.agents("lambs")
        .iter()
        .zip(mothers)
        .map(|(lamb, ewe)| lamb.position.distance(ewe.position))
        .collect()
}

#[test]
fn a_lamb_is_born_beside_its_own_mother_and_follows_her() {
    let mut run = start(&recipe(FLOCK, &["events.spring={at=30,add='lambs',count=3}"]), 1);
    assert!(gaps(&run).iter().all(|gap| *gap < 1.0), "{:?}", gaps(&run));
    assert_eq!(run.until(0.1).values("ewes", "lamb.count"), [2.0, 2.0, 2.0, 1.0, 1.0, 1.0]);
    assert!(gaps(run.until(30.1))[9..].iter().all(|gap| *gap < 1.0));
    assert!(gaps(run.until(90.0)).iter().all(|gap| *gap < 2.5), "{:?}", gaps(&run));
    assert_eq!(run.values("ewes", "lamb.count"), [2.0; 6]);
}

#[test]
fn a_ewe_returns_round_a_wall_for_her_lamb() {
    let gap = |pull: &str| {
        let sets = [
            "populations.ewes.count=1",
            "populations.lambs.count=1",
            "populations.ewes.spawn.at=[-10,0]",
            "populations.lambs.actions.follow.speed=0",
            "obstacles.wall={at=[0,0],size=[1,12]}",
            pull,
        ];
        let mut run = start(&recipe(FLOCK, &sets), 1);
        assert!(run.place(1, Vec3::X * 20.0, Vec3::ZERO));
        gaps(run.until(100.0))[0]
    };
    assert!(gap("populations.ewes.actions.graze.cues.lamb=3") < 7.0);
    assert!(gap("populations.ewes.actions.graze.cues.lamb=0") > 10.0);
}

#[test]
fn a_bond_ends_at_either_death() {
    let mut run = start(&recipe(FLOCK, &["populations.lambs.count=6"]), 1);
    run.until(10.0).remove(0).unwrap();
    run.remove(7).unwrap();
    run.until(20.0);
    for part in ["count", "distance", "x", "y"] {
        assert_eq!(run.signal(6, &format!("ewe.{part}")).unwrap(), 0.0, "the orphan's {part}");
        assert_eq!(
            run.signal(1, &format!("lamb.{part}")).unwrap(),
            0.0,
            "the bereaved ewe's {part}"
        );
    }
    assert_eq!(run.signals(&[8, 9, 10, 11], "ewe.count").unwrap(), [1.0; 4]);
}

#[test]
fn a_bond_that_names_other_mothers_than_its_population_does_is_refused() {
    let message = refusal(&recipe(FLOCK, &["populations.lambs.sensors.ewe.mother=lambs"]));
    assert!(message.contains("the mothers of `lambs` are `ewes`"), "{message}");
    let message = refusal(&recipe(FLOCK, &["populations.lambs.mother=false"]));
    assert!(message.contains("add `mother = \"ewes\"` to populations.lambs"), "{message}");
}
