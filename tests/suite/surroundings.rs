//! A world that creatures can see, cross and hunt in.

mod bodies;
mod moving;
mod routes;
mod scenes;
mod shapes;
mod sight;

use crate::harness::Probe;
use glam::Vec2;
use limbic_engine::Simulation;

/// Where a population's members stand, in order of id.
fn spots(run: &Simulation, population: &str) -> Vec<Vec2> {
    run.agents(population).iter().map(|agent| agent.position.truncate()).collect()
}

/// Runs until `is_done`, and says whether that came within this many seconds from the start.
fn comes_to(
    run: &mut Simulation,
    seconds: f64,
    mut is_done: impl FnMut(&Simulation) -> bool,
) -> bool {
    while !is_done(run) && run.time() < seconds {
        run.step().unwrap();
    }
    is_done(run)
}

/// Each steering model, as an override for the population `walker`.
const STEERINGS: [&str; 3] = [
    "populations.walker.steering=reynolds",
    "populations.walker.steering=orca",
    "populations.walker.steering=unicycle",
];
