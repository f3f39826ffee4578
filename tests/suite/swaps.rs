//! Any mind in any creature: one line swaps a model, and the creature still makes sense.

mod jobs;

use crate::harness::{Probe, catalog, mean, recipe, refusal, start};
use limbic_core::Vec3;
use limbic_core::host::Role;
use limbic_engine::{AgentState, Simulation};

/// Every model of a role, but for the control that feels nothing.
fn models(role: Role) -> Vec<&'static str> {
    let entries = catalog().entries().iter().filter(|entry| entry.info.role == role);
    entries.map(|entry| entry.info.name.as_str()).filter(|name| *name != "neutral").collect()
}

fn swapped(scenario: &str, population: &str, keys: &[(&str, &str)], seed: u64) -> Simulation {
    let set = |(key, value): &(&str, &str)| match key.contains("environments") {
        true => format!("{key}={value}"),
        false => format!("populations.{population}.{key}={value}"),
    };
    let sets: Vec<_> = keys.iter().map(set).collect();
    start(&recipe(scenario, &sets.iter().map(String::as_str).collect::<Vec<_>>()), seed)
}

/// A field in which the test holds the wolf where it wants it.
struct Field {
    run: Simulation,
    flock: Vec<AgentState>,
}

const FAR: Vec3 = Vec3::new(-58.0, -58.0, 0.0);
const NEAR: Vec3 = Vec3::new(-5.0, 0.0, 0.0);

impl Field {
    fn new(keys: &[(&str, &str)]) -> Self {
        let keys = [keys, &[("spawn.radius", "5")]].concat();
        let run = swapped("sheep", "sheep", &keys, 3);
        Self { flock: run.agents("sheep"), run }
    }

    fn hold_wolf(&mut self, at: Vec3, seconds: f64) {
        let end = self.run.time() + seconds;
        while self.run.time() < end - 1e-6 {
            assert!(self.run.place(20, at, Vec3::ZERO));
            self.run.step().unwrap();
        }
    }

    fn distance(&self) -> f32 {
        mean(self.run.agents("sheep").iter().map(|sheep| sheep.position.distance(NEAR)))
    }

    /// Puts the flock back where it began with the wolf at its edge, and gives the metres that the mean
    /// sheep has put between them 5 s later.
    fn flight(&mut self) -> f32 {
        for sheep in &self.flock {
            self.run.place(sheep.id, sheep.position, Vec3::ZERO);
        }
        let before = self.distance();
        self.hold_wolf(NEAR, 5.0);
        self.distance() - before
    }

    /// The mean flight in four alarms. One comes every 30 s.
    fn mean_flight(mut self) -> f32 {
        mean((0..4).map(|_| {
            let flight = self.flight();
            self.hold_wolf(NEAR, 10.0);
            self.hold_wolf(FAR, 15.0);
            flight
        }))
    }
}

fn every_selector_grazes_and_flees_by(affect: &str) {
    for selector in models(Role::Selector) {
        let pair = [("affect", affect), ("selector", selector)];
        let mut safe = Field::new(&pair);
        let grazing = mean((0..10).map(|_| {
            safe.hold_wolf(FAR, 2.0);
            safe.run.doing("sheep", "graze")
        }));
        assert!(grazing > 0.9, "{pair:?} grazes {grazing} of the time");

        let flight = Field::new(&pair).mean_flight();
        let held = format!("['{affect}', 'neutral']");
        let numb = Field::new(&[("affect", &held), pair[1]]).mean_flight();
        println!("{affect:9}{selector:15} flight {flight:5.1} m, held at neutral {numb:5.1} m");
        assert!(
            flight > 4.0 && numb < flight / 3.0,
            "{pair:?}: {flight} m, and {numb} m at neutral"
        );
    }
}

#[test]
fn every_selector_grazes_and_flees_by_the_amygdala() {
    every_selector_grazes_and_flees_by("amygdala");
}

#[test]
fn every_selector_grazes_and_flees_by_affective_states() {
    every_selector_grazes_and_flees_by("asm");
}

#[test]
fn every_selector_grazes_and_flees_by_drives() {
    every_selector_grazes_and_flees_by("drives");
}

#[test]
fn every_selector_grazes_and_flees_by_mood() {
    every_selector_grazes_and_flees_by("pad");
}

#[test]
fn every_mind_and_body_takes_fright_and_smells_it_in_every_air() {
    assert_eq!(models(Role::Affect), ["amygdala", "asm", "drives", "pad"]);
    for affect in models(Role::Affect) {
        for selector in models(Role::Selector) {
            for steering in models(Role::Steering) {
                for air in ["boltzmann", "scent-grid", "scent-particles"] {
                    let keys = [
                        ("affect", affect),
                        ("selector", selector),
                        ("steering", steering),
                        ("environments.air", air),
                        // All give the alarm at once, so the discount could hide what the air carries.
                        ("sensors.alarm.discount_own", "false"),
                    ];
                    let mut field = Field::new(&keys);
                    let flight = field.flight();
                    assert!(flight > 1.0, "{keys:?}: {flight} m");
                    assert!(mean(field.run.values("sheep", "alarm")) > 0.1, "{keys:?}");
                }
            }
        }
    }
}

#[test]
fn a_lone_misspelt_affect_is_refused_even_where_others_may_be_lacking() {
    let slip = recipe("reef", &["populations.clownfish.selector.actions.scarde=hide"]);
    assert!(refusal(&slip).contains("did you mean `scared`?"));
}

#[test]
fn the_four_tuned_minds_graze_flee_the_wolf_and_settle() {
    for variant in ["tyrrell", "bsa", "asm", "pad"] {
        let mut run = start(&recipe("sheep", &[]).variant(Some(variant)), 1);
        assert_eq!(run.until(15.0).doing("sheep", "graze"), 1.0, "{variant}");
        assert!(
            (30..70).any(|second| run.until(second.into()).doing("sheep", "flee") > 0.5),
            "{variant}"
        );
        let story = run.until(70.0).portrait(3);
        assert!(run.until(120.0).doing("sheep", "graze") > 0.9, "{variant}");
        insta::assert_snapshot!(variant, format!("{story}{}hash {}", run.portrait(3), run.hash()));
    }
}

#[test]
fn a_flock_of_four_minds_keeps_together_and_takes_fright_together() {
    let (mut run, minds) =
        (start(&recipe("mixed-flock", &[]), 1), ["tyrrell", "bsa", "asm", "pad"]);
    let frightened = |run: &Simulation, mind| mean(run.values(mind, "fear")) > 0.5;
    assert!((10..60).any(|second| {
        run.until(second.into());
        minds.iter().all(|mind| frightened(&run, mind))
    }));
    run.until(120.0);
    minds.iter().for_each(|mind| assert_eq!(run.values(mind, "neighbours"), [19.0; 5], "{mind}"));
}
