//! What it costs to drive a run from outside. `cargo xtask bench` runs this on one thread.

use limbic_runtime::{Body, Plan, Simulation, Vec3, shipped, standard_models};
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Twice as many as lie between two reorderings of a population, which make the look-up by id start again.
const STEPS: usize = 64;

fn main() -> Outcome {
    println!("| Work | Milliseconds, 100,000 boids | Share of a step | Milliseconds, a million |");
    println!("|---|---|---|---|");
    let (usual, large) = (measure(100_000)?, measure(1_000_000)?);
    for ((name, time), (_, large)) in usual.iter().zip(&large) {
        println!("| {name} | {time:.2} | {:.2} | {large:.1} |", time / usual[0].1);
    }
    if usual[1].1 >= usual[0].1 {
        return Err("writing positions and reading them back costs more than a step".into());
    }

    println!(
        "\n| Rocks | Milliseconds to move one and show it to `avoid` | To compile the scenario |"
    );
    println!("|---|---|---|");
    for rocks in [400, 4000] {
        let (moving, compiling) = move_a_rock(rocks)?;
        println!("| {rocks} | {moving:.2} | {compiling:.1} |");
    }
    Ok(())
}

fn boids(count: u32, sets: &[String]) -> Outcome<Simulation> {
    let side = (count as f32 * 10.0).sqrt();
    let recipe = shipped("boids").ok_or("there is no `boids`")?;
    let recipe = recipe.set(format!("world.size=[{side}, {side}]"));
    let recipe = recipe.set(format!("populations.boids.count={count}"));
    let recipe = sets.iter().fold(recipe, |recipe, set| recipe.set(set));
    Ok(Simulation::new(&Plan::new(&recipe, &standard_models())?.into(), 1)?)
}

fn milliseconds(work: impl FnOnce() -> Outcome) -> Outcome<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

/// The mean time of each piece of work. They take turns, so that a slow spell of the machine falls on all alike.
fn measure(count: u32) -> Outcome<Vec<(&'static str, f64)>> {
    let mut run = boids(count, &["populations.boids.traits.mood=0".to_owned()])?;
    let mut with_places = boids(count, &places())?;
    let ids: Vec<u32> = (0..count).collect();
    let mut totals = vec![
        ("A step", 0.0),
        ("`set_positions`, then `positions`", 0.0),
        ("`set_bodies`, then `agent` for each", 0.0),
        ("`place` for each", 0.0),
        ("`set_signals`, then `signals`", 0.0),
        ("`spawn` and `remove` a hundredth as many", 0.0),
        ("A step with 100 places and their events", 0.0),
    ];
    for _ in 0..STEPS {
        totals[0].1 += milliseconds(|| Ok(run.step()?))?;
        totals[6].1 += milliseconds(|| Ok(with_places.step()?))?;
        // Listing them needs no look-up by id, so the first piece of work pays for making that.
        let mut bodies = vec![Body::default(); ids.len()];
        for agent in run.populations().flat_map(|members| members.agents()) {
            bodies[agent.id as usize] = Body::moving(agent.position, agent.velocity);
        }
        let positions: Vec<_> = bodies.iter().map(|body| body.position).collect();

        totals[1].1 += milliseconds(|| {
            run.set_positions(&ids, &positions)?;
            black_box(run.positions(&ids)?);
            Ok(())
        })?;
        totals[2].1 += milliseconds(|| {
            run.set_bodies(&ids, &bodies)?;
            for id in &ids {
                black_box(run.agent(*id)?);
            }
            Ok(())
        })?;
        totals[3].1 += milliseconds(|| {
            for (id, body) in ids.iter().zip(&bodies) {
                run.place(*id, body.position, body.velocity);
            }
            Ok(())
        })?;
        let moods = vec![0.5; ids.len()];
        totals[4].1 += milliseconds(|| {
            run.set_signals(&ids, "mood", &moods)?;
            black_box(run.signals(&ids, "mood")?);
            Ok(())
        })?;
        // Otherwise holding them would slow the step that the rest is set against.
        run.release_signals(&ids, "mood")?;
        totals[5].1 += milliseconds(|| {
            for _ in 0..count / 100 {
                let id = run.spawn("boids", Body::at(Vec3::ZERO))?;
                run.remove(id)?;
            }
            Ok(())
        })?;
    }
    Ok(totals.into_iter().map(|(name, total)| (name, total / STEPS as f64)).collect())
}

fn places() -> Vec<String> {
    let at = |index: i32| [index % 10, index / 10].map(|cell| cell * 90 - 405);
    (0..100)
        .map(|index| format!("places.p{index}={{ at = {:?}, radius = 10 }}", at(index)))
        .collect()
}

/// One boid lives among the rocks, so that its step is next to nothing.
fn move_a_rock(rocks: i32) -> Outcome<(f64, f64)> {
    let at = |index: i32| [index * 37 % 991 - 495, index * 61 % 983 - 491];
    let rocks: Vec<_> = (0..rocks)
        .map(|index| format!("r{index} = {{ at = {:?}, radius = 2 }}", at(index)))
        .collect();
    let sets = [
        format!("obstacles={{ {} }}", rocks.join(", ")),
        "populations.boids.count=1".to_owned(),
        "populations.boids.sensors.clear=avoid".to_owned(),
    ];
    let mut run = boids(100_000, &sets)?;
    let catalog = standard_models();
    let compiling = milliseconds(|| Ok(Plan::new(run.plan().recipe(), &catalog).map(drop)?))?;
    let moving = milliseconds(|| {
        for step in 0..STEPS {
            run.move_obstacle("r0", Vec3::X * step as f32)?;
            run.step()?;
        }
        Ok(())
    })?;
    Ok((moving / STEPS as f64, compiling))
}
