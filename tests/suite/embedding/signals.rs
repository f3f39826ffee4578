//! Reading, setting and holding signals, and stimuli.

use super::*;
use crate::harness::Probe;
use limbic_runtime::{Body, Stimulus};

fn signal(run: &Simulation, name: &str) -> f32 {
    run.signal(HEN, name).unwrap()
}

#[test]
fn a_stock_goes_on_from_the_value_that_was_set() {
    let mut run = yard(&[]);
    let chick = run.spawn("hens", Body::at(Vec3::ZERO)).unwrap();
    run.set_signals(&[chick, HEN], "hunger", &[0.9, 0.1]).unwrap();
    let hunger = run.until(2.0).signals(&[HEN, chick], "hunger").unwrap();
    assert!((hunger[0] - 0.12).abs() < 1e-5 && (hunger[1] - 0.92).abs() < 1e-5, "{hunger:?}");
}

#[test]
fn the_mind_sees_a_sense_that_was_set_for_one_tick_and_one_that_is_held_until_it_is_released() {
    let mut run = yard(&[]);
    run.set_signal(HEN, "threat", 1.0).unwrap();
    run.step().unwrap();
    assert!(signal(&run, "threat") == 1.0 && signal(&run, "fear") > 0.0);
    run.step().unwrap();
    assert_eq!(signal(&run, "threat"), 0.0);

    run.hold_signals(&[HEN], "threat", &[1.0]).unwrap();
    assert_eq!(run.until(5.0).doing("hens", "flee"), 1.0);
    let explained = run.step_explaining(HEN).unwrap().unwrap();
    assert!(explained.senses.iter().any(|sense| sense.label == "threat" && sense.value == 1.0));
    run.release_signals(&[HEN], "threat").unwrap();
    assert_eq!(run.until(60.0).doing("hens", "feed"), 1.0);
}

#[test]
fn a_trait_keeps_the_value_that_was_set_until_it_is_released() {
    let mut run = yard(&[]);
    run.set_signal(HEN, "boldness", 7.0).unwrap();
    assert_eq!(signal(run.until(1.0), "boldness"), 7.0);
    run.release_signals(&[HEN], "boldness").unwrap();
    assert_eq!(signal(run.until(1.1), "boldness"), 0.25);
}

#[test]
fn a_held_action_is_taken_whatever_the_selector_chooses() {
    let mut run = yard(&["populations.hens.actions.rest={ motive = 0, speed = 0 }"]);
    run.hold_signals(&[HEN], "action", &[2.0]).unwrap();
    assert_eq!((run.until(2.0).doing("hens", "rest"), position(&run, HEN)), (1.0, Vec3::ZERO));
}

#[test]
fn the_worlds_signals_are_read_by_id_too() {
    let mut run = yard(&["environments.sky={ model = 'weather', wind = [3, 0], gusts = 0 }"]);
    assert_eq!(run.until(1.0).signals(&[FOX, HEN], "wind.x").unwrap(), [3.0, 3.0]);
    assert_refused(&run, "not kept for each member", |run| run.set_signal(HEN, "wind.x", 1.0));
}

#[test]
fn a_bad_signal_or_value_is_refused_and_none_of_the_batch_is_written() {
    let mut run = yard(&[]);
    let chick = run.spawn("hens", Body::at(Vec3::ZERO)).unwrap();
    for (name, value, expected) in [
        ("hunger", f32::NAN, "creature 2: `hunger` cannot be NaN; give a number from 0 to 1"),
        ("hunger", 1.5, "from 0 to 1"),
        ("boldness", f32::INFINITY, "cannot be inf"),
        ("flee.motive", 2.0, "from 0 to 1"),
        ("action", 2.0, "from 0 to 1"),
        ("action", 0.5, "the index of one of its labels"),
        ("hungre", 0.0, "did you mean `hunger`?"),
        ("position.x", 0.0, "use `set_body`"),
        ("escape", 0.0, "`escape.x`"),
    ] {
        assert_refused(&run, expected, |run| run.set_signals(&[HEN, chick], name, &[1.0, value]));
        assert_refused(&run, expected, |run| run.hold_signals(&[HEN, chick], name, &[1.0, value]));
    }
    assert_refused(&run, "in `fox`", |run| run.set_signals(&[HEN, FOX], "hunger", &[0.0, 0.0]));
    assert_refused(&run, "the id 7", |run| run.set_signals(&[HEN, 7], "hunger", &[0.0, 0.0]));
    assert_refused(&run, "the id 7", |run| run.signal(7, "hunger"));
}

#[test]
fn a_gunshot_fades_with_distance_lasts_its_time_and_drives_away_only_those_that_hear_it() {
    let mut run = yard(&[]);
    let far = run.spawn("hens", Body::at(at(-20.0, 0.0))).unwrap();
    let mut undisturbed = run.clone();
    let gunshot = Stimulus::signal("threat", at(0.0, -2.0), 10.0).away("escape").lasting(1.0);
    run.stimulate(gunshot).unwrap();
    run.step().unwrap();
    assert_eq!(run.signals(&[HEN, far], "threat").unwrap(), [0.8, 0.0]);
    assert!(signal(run.until(1.0), "threat") > 0.0);
    assert_eq!(signal(run.until(1.1), "threat"), 0.0);

    run.until(2.0);
    undisturbed.until(2.0);
    assert!(position(&run, HEN).y > 3.0 && position(&undisturbed, HEN).y == 0.0);
    assert_eq!(run.agent(far), undisturbed.agent(far));
}

#[test]
fn an_odour_from_outside_is_carried_as_a_creatures_is() {
    let sets = ["environments.air=boltzmann", "populations.fox.emits.musk=0"];
    let mut outside = yard(&sets);
    outside
        .stimulate(Stimulus::odour("musk", at(-28.0, -18.0)).strength(0.5).lasting(9.0))
        .unwrap();
    let mut own = yard(&[sets[0], "populations.fox.emits.musk=0.5"]);
    let [outside, own] =
        [outside.until(3.0), own.until(3.0)].map(|run| run.signal(FOX, "air.musk").unwrap());
    assert!(own > 0.0 && (outside / own - 1.0).abs() < 0.05, "{outside} against {own}");
    assert_eq!(yard(&sets).until(3.0).signal(FOX, "air.musk"), Ok(0.0));
}

#[test]
fn a_stimulus_that_could_do_nothing_is_refused() {
    let mut run = yard(&[]);
    let shot = || Stimulus::signal("threat", Vec3::ZERO, 5.0);
    for (stimulus, expected) in [
        (Stimulus::signal("noise", Vec3::ZERO, 5.0), "`traits.noise = 0`"),
        (Stimulus::signal("action", Vec3::ZERO, 5.0), "is a label"),
        (Stimulus::signal("threat", Vec3::NAN, 5.0), "not finite"),
        (Stimulus::signal("threat", Vec3::ZERO, 0.0), "its radius cannot be 0"),
        (Stimulus::odour("musk", Vec3::ZERO), "unknown odour"),
        (shot().strength(2.0), "from 0 to 1"),
        (shot().lasting(f64::NAN), "cannot be NaN"),
        (shot().away("hunger"), "has the cue `hunger`"),
    ] {
        assert_refused(&run, expected, |run| run.stimulate(stimulus));
    }
    (0..1000).for_each(|_| run.stimulate(shot()).unwrap());
    assert_refused(&run, "the limit", |run| run.stimulate(shot()));
}
