//! What tracing frights costs. `cargo xtask bench` runs this on one thread and on two.

use limbic_runtime::{EventKind, Plan, Simulation, shipped, standard_models};
use std::error::Error;
use std::time::Instant;

/// The most that tracing may add to the time of a run.
const BUDGET: f64 = 0.2;

fn main() -> Result<(), Box<dyn Error>> {
    let recipe = shipped("stampede").ok_or("there is no `stampede`")?;
    let plain = Simulation::new(&Plan::new(&recipe, &standard_models())?.into(), 1)?;
    let mut runs = [plain.clone(), plain];
    runs[1].trace_frights(true);

    let mut seconds = [0.0; 2];
    let mut frights = 0;
    // They take turns, so that a slow spell of the machine falls on both alike.
    for _ in 0..runs[0].plan().steps() {
        for (run, seconds) in runs.iter_mut().zip(&mut seconds) {
            let started = Instant::now();
            run.step()?;
            *seconds += started.elapsed().as_secs_f64();
        }
        let events = runs[1].events().iter();
        frights += events.filter(|one| matches!(one.kind, EventKind::Frightened { .. })).count();
    }
    let [off, on] = seconds;
    let added = on / off - 1.0;
    println!("Tracing {frights} frights in `stampede` adds {:.1}% to {off:.2} s.", 100.0 * added);
    if runs[0].hash() != runs[1].hash() {
        return Err("tracing changed the run".into());
    }
    if added >= BUDGET {
        return Err(format!("the budget is {}%", 100.0 * BUDGET).into());
    }
    Ok(())
}
