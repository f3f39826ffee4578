//! Spawning, removing and moving creatures, owning their bodies, and running at a game's pace.

use super::*;
use crate::harness::Probe;
use limbic_runtime::Body;

#[test]
fn a_spawned_creature_has_a_new_id_and_a_working_mind_and_a_removed_one_is_gone() {
    let mut run = yard(&[]);
    let chick = run.spawn("hens", Body::at(at(10.0, -8.0))).unwrap();
    assert_eq!((chick, run.signal(chick, "hunger").unwrap()), (2, 0.5));
    run.remove(HEN).unwrap();
    assert_eq!(run.spawn("fox", Body::at(at(-20.0, 0.0))).unwrap(), 3);
    run.until(3.0);
    assert_near(position(&run, chick), at(10.0, -5.0), 0.01);
    assert_eq!(run.agent(HEN), Err(ControlError::NotAlive(HEN)));
}

#[test]
fn ids_find_their_creatures_while_a_large_population_is_reordered_and_thinned() {
    let mut run = start(&recipe("boids", &["populations.boids.count=3000"]), 1);
    for round in 0..4 {
        for id in (round..3000).step_by(7) {
            run.remove(id).unwrap();
        }
        run.until(f64::from(round + 1) * 20.0 * run.plan().dt());
        let agents = run.agents("boids");
        let ids: Vec<_> = agents.iter().map(|agent| agent.id).collect();
        let listed: Vec<_> = agents.iter().map(|agent| agent.position).collect();
        assert!(!ids.is_sorted() && run.positions(&ids).unwrap() == listed);
    }
}

#[test]
fn writing_back_what_was_read_changes_nothing() {
    let mut run = start(&recipe("boids", &[]), 1);
    let agents = run.until(2.0).agents("boids");
    let ids: Vec<_> = agents.iter().map(|agent| agent.id).collect();
    let bodies: Vec<_> = (agents.iter())
        .map(|one| Body { position: one.position, velocity: one.velocity, heading: one.heading })
        .collect();
    let mut written = run.clone();
    written.set_bodies(&ids, &bodies).unwrap();
    assert_eq!(written.until(4.0).hash(), run.until(4.0).hash());
}

#[test]
fn a_bad_id_or_number_is_refused_and_none_of_the_batch_is_written() {
    let run = yard(&["populations.fox.births.cap=1"]);
    let good = at(1.0, 1.0);
    assert_refused(&run, "the id 9", |run| run.set_positions(&[HEN, 9], &[good, good]));
    assert_refused(&run, "2 ids and 1 values", |run| run.set_positions(&[HEN, FOX], &[good]));
    for (bad, expected) in [
        (Vec3::NAN, "creature 1: the position [NaN, NaN, NaN] is not finite"),
        (at(f32::INFINITY, 0.0), "is not finite"),
        (at(31.0, 0.0), "outside the world"),
        (Vec3::Z, "the world is flat"),
    ] {
        assert_refused(&run, expected, |run| run.set_positions(&[HEN, FOX], &[good, bad]));
        assert_refused(&run, expected, |run| {
            run.set_bodies(&[HEN, FOX], &[good, bad].map(Body::at))
        });
    }
    assert_refused(&run, "too large", |run| run.set_body(HEN, Body::moving(good, at(1e30, 0.0))));
    assert_refused(&run, "not finite", |run| run.spawn("hens", Body::at(Vec3::NAN)));
    assert_refused(&run, "did you mean `hens`?", |run| run.spawn("hen", Body::at(good)));
    assert_refused(&run, "its cap of 1", |run| run.spawn("fox", Body::at(good)));
    assert_refused(&run, "the id 9", |run| run.remove(9));
    for seconds in [f64::NAN, -0.1, 1e9] {
        assert_refused(&run, "from 0 to 1000", |run| run.advance(seconds));
    }
}

#[test]
fn a_position_past_a_wrapping_edge_comes_round() {
    let mut run = yard(&["world.edges=wrap"]);
    run.set_positions(&[HEN], &[at(31.0, 0.0)]).unwrap();
    assert_eq!(position(&run, HEN), at(-29.0, 0.0));
}

#[test]
fn an_owned_body_stays_put_and_wants_what_no_solid_or_report_has_altered() {
    let mut run = yard(&["obstacles.rock.at=[2.25, 0]"]);
    run.own_bodies("hens", true).unwrap();
    run.until(1.0);
    assert_eq!(position(&run, HEN), Vec3::ZERO);
    // The game's physics has pushed her north of the trough.
    run.set_body(HEN, Body::moving(at(10.0, 6.0), at(0.0, 4.0))).unwrap();
    assert_near(run.wanted(HEN).unwrap().velocity, at(1.0, 0.0), 1e-4);
    assert_eq!(run.agent(HEN).unwrap().heading, Vec3::Y);

    run.step().unwrap();
    let wanted = run.wanted(HEN).unwrap();
    assert_near(wanted.velocity, at(0.0, -1.0), 1e-4);
    assert_near(wanted.heading, at(0.0, -1.0), 1e-4);
    assert_eq!(position(&run, HEN), at(10.0, 6.0));

    run.own_bodies("hens", false).unwrap();
    assert_near(position(run.until(2.1), HEN), at(10.0, 5.0), 1e-3);
}

#[test]
fn frames_of_any_length_give_the_run_that_steps_do() {
    let stepped = yard(&[]).until(6.0).hash();
    for rate in [7, 10, 60, 144] {
        let mut run = yard(&[]);
        let ticks: u32 = (0..6 * rate).map(|_| run.advance(1.0 / f64::from(rate)).unwrap()).sum();
        assert_eq!((ticks, run.hash()), (60, stepped.clone()), "{rate} frames a second");
    }
}

#[test]
fn between_ticks_a_creature_is_drawn_one_tick_behind_and_the_short_way_round_an_edge() {
    let mut run = yard(&[]);
    for frame in 1..=90 {
        run.advance(1.0 / 60.0).unwrap();
        let expected = (frame as f32 / 60.0 - 0.1).max(0.0);
        assert_near(run.interpolated(HEN).unwrap().position, at(expected, 0.0), 1e-4);
    }
    run.set_positions(&[HEN], &[at(5.0, 5.0)]).unwrap();
    assert_eq!(run.interpolated(HEN).unwrap().position, at(5.0, 5.0));

    let mut run = yard(&[
        "world.edges=wrap",
        "places.trough.at=[-25, 0]",
        "populations.hens.spawn.at=[29.95, 0]",
    ]);
    run.advance(0.175).unwrap();
    assert_near(run.interpolated(HEN).unwrap().position, at(-29.975, 0.0), 1e-3);
}
