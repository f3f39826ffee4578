//! The shipped scenarios. `limbic compare` judges their claims over many replicates; these are quick checks
//! of the same things, on seeds that were not used for tuning.

use super::affects;
use crate::harness::{Desk, Probe, mean, recipe, start};
use limbic_engine::Simulation;
use std::collections::BTreeSet;

fn variant(scenario: &str, name: &str, seed: u64) -> Simulation {
    start(&recipe(scenario, &[]).variant(Some(name)), seed)
}

/// Steps on to `end`, and gives what `look` finds after each step.
fn during<T>(run: &mut Simulation, end: f64, mut look: impl FnMut(&Simulation) -> T) -> Vec<T> {
    let steps = ((end - run.time()) / run.plan().dt()).round() as usize;
    let step = |_| {
        run.step().unwrap();
        look(run)
    };
    (0..steps).map(step).collect()
}

fn panicking(run: &Simulation, population: &str) -> Vec<bool> {
    affects(run, population).iter().map(|affect| ["scared", "exposed"].contains(affect)).collect()
}

fn only<T>(values: Vec<T>, chosen: &[bool]) -> impl Iterator<Item = T> {
    values.into_iter().zip(chosen).filter_map(|(value, chosen)| chosen.then_some(value))
}

#[test]
fn in_the_tuned_reef_every_affect_occurs_and_each_species_escapes_in_its_own_way() {
    let mut run = variant("reef", "tuned", 1);
    let (mut felt, mut homeward, mut away) = (BTreeSet::new(), Vec::new(), Vec::new());
    during(&mut run, 240.0, |run| {
        for species in ["angelfish", "blue-tang", "clownfish"] {
            felt.extend(run.agents(species).iter().map(|fish| (species, fish.affect)));
        }
        let shark = run.agents("shark")[0].position;
        let tang = only(run.agents("blue-tang"), &panicking(run, "blue-tang")).collect::<Vec<_>>();
        away.extend(tang.iter().map(|fish| fish.velocity.dot((fish.position - shark).normalize())));
        let anemones = run.places().iter().filter(|place| place.name.ends_with("anemone"));
        for fish in only(run.agents("clownfish"), &panicking(run, "clownfish")) {
            let ways: Vec<_> = anemones.clone().map(|place| place.at - fish.position).collect();
            if ways.iter().all(|way| way.length() > 0.8) {
                let closing = ways.iter().map(|way| fish.velocity.dot(way.normalize()));
                homeward.extend(closing.reduce(f32::max));
            }
        }
    });
    assert_eq!(felt.len(), 7 + 7 + 6);
    assert!(mean(homeward) > 0.5 && mean(away) > 0.5);
}

#[test]
fn tang_school_more_tightly_than_as_many_angelfish() {
    let report = Desk::new().json("run reef --variant equal-numbers --steps 600");
    let gap = |species| report["populations"][species]["nearest_neighbour"].as_f64().unwrap();
    assert!(gap("blue-tang") < gap("angelfish"));
}

#[test]
fn an_angry_angelfish_keeps_tang_out_of_its_territory_and_a_placid_one_does_not() {
    let inside = |name| {
        mean((1..=3).flat_map(|seed| {
            let mut run = variant("reef", name, seed);
            during(run.until(15.0), 90.0, |run| mean(run.values("blue-tang", "trespass")))
        }))
    };
    assert!(inside("intrusion") < 0.5 * inside("intrusion-placid"));
}

#[test]
fn panic_reaches_fish_that_never_sensed_the_shark_only_by_intimidation_and_ends_only_by_fading() {
    // How many panicked without ever sensing the shark, and how many still panic at the end.
    let attack = |sets: &[&str], seed| {
        let mut run = start(&recipe("reef", sets).variant(Some("one-attack")), seed);
        let (mut sensed, mut panicked) = ([false; 40], [false; 40]);
        during(&mut run, 35.0, |run| {
            let now =
                run.values("blue-tang", "threat").into_iter().zip(panicking(run, "blue-tang"));
            for (fish, (threat, panics)) in now.enumerate() {
                sensed[fish] |= threat > 0.0;
                panicked[fish] |= panics;
            }
        });
        assert!(panicked.contains(&true));
        let hearsay = (0..40).filter(|fish| panicked[*fish] && !sensed[*fish]).count();
        (hearsay, panicking(&run, "blue-tang").iter().filter(|panics| **panics).count())
    };
    for seed in 1..=3 {
        assert!(matches!(attack(&[], seed), (1.., 0)), "seed {seed}");
        assert_eq!(attack(&["populations.blue-tang.affect.intimidation=false"], seed), (0, 0));
        let unfading = attack(&["populations.blue-tang.affect.intimidation.fading=false"], seed);
        assert!(unfading.1 > 20, "seed {seed}");
    }
}

#[test]
fn fish_use_the_depth_but_turn_and_climb_no_faster_than_their_rates() {
    let mut run = variant("reef", "one-attack", 1);
    let frames = during(&mut run, 40.0, |run| run.agents("blue-tang"));
    let moves = frames.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let turn = moves.map(|(a, b)| a.heading.truncate().angle_to(b.heading.truncate()).abs());
    let sharpest = turn.fold(0.0, f32::max).to_degrees();
    assert!((29.9..30.1).contains(&sharpest), "{sharpest}° in a tick");
    // Sliding over a rock can lift a fish faster than it swims up, so look in open water.
    let open_water = frames.iter().flatten().filter(|fish| fish.position.z > -2.0);
    let steepest = open_water.map(|fish| fish.velocity.z.abs()).fold(0.0, f32::max);
    assert!((0.79..0.801).contains(&steepest), "{steepest} m/s");
}

#[test]
fn a_rambler_goes_out_and_comes_home_again_and_again() {
    for name in ["at-once", "cross-fade"] {
        let mut run = variant("homesick", name, 1);
        let distances = during(&mut run, 240.0, |run| run.agents("rambler")[0].position.length());
        let far_or_home = distances.iter().filter(|metres| !(2.0..10.0).contains(*metres));
        let mut journeys: Vec<_> = far_or_home.map(|metres| *metres > 2.0).collect();
        journeys.dedup();
        assert!(journeys.len() >= 7, "{name}: {journeys:?}");
    }
}

#[test]
fn jittered_parents_decide_differently_and_clones_alike() {
    let inside =
        |name| mean(variant("burning-building", name, 1).until(30.0).values("parents", "inside"));
    assert!((0.2..0.8).contains(&inside("personalities")));
    assert_eq!(inside("clones"), 1.0);
}

#[test]
fn a_shoal_has_one_hash_on_any_number_of_threads_and_across_a_save() {
    let desk = Desk::new();
    let whole = desk.json("run shoal --no-measures --steps 40 --threads 1");
    desk.run("run shoal --no-measures --steps 15 --threads 2 --save half").succeeded();
    assert_eq!(desk.json("run --resume half --steps 40 --threads 7")["hash"], whole["hash"]);
}

#[test]
fn the_course_of_the_reef() {
    let mut run = start(&recipe("reef", &[]), 1);
    let story = [5.0, 30.0, 42.0, 70.0].map(|seconds| run.until(seconds).portrait(3)).concat();
    insta::assert_snapshot!(format!("{story}hash {}", run.hash()));
}
