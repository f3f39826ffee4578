//! A program that drives a run from outside, on a scene that Limbic does not ship.

mod bodies;
mod events;
mod models;
mod plans;
mod saves;
mod scenery;
mod signals;

use crate::harness::{recipe, start};
use limbic_runtime::{ControlError, Simulation, Vec3};
use std::fmt::Debug;

/// One hen walks east to a trough at 1 m/s, and flees a fox that stands far off. Her id is 0, and the fox's is 1.
const YARD: &str = r#"
format = 1
world.size = [60, 40]
places.trough = { at = [10, 0], radius = 1 }
obstacles.rock = { at = [0, 15], radius = 2 }

[populations.hens]
count = 1
spawn = { at = [0, 0], heading = 0 }
traits.boldness = 0.25
affect = "amygdala"
selector = "utility"
steering = { model = "reynolds", response = 0 }
rules.hunger = { model = "stock", rate = 0.01, start = 0.5 }

[populations.hens.sensors]
threat = { model = "proximity", target = "fox", radius = 8 }
escape = { model = "flee", target = "fox", radius = 8 }
food = { model = "seek", target = "trough" }

[populations.hens.actions]
feed = { motive = 0.3, speed = 1, cues = { food = 1 } }
flee = { motive = "fear", speed = 3, cues = { escape = 1 } }

[populations.fox]
count = 1
spawn.at = [-28, -18]
"#;

const HEN: u32 = 0;
const FOX: u32 = 1;

fn yard(sets: &[&str]) -> Simulation {
    start(&recipe(YARD, sets), 1)
}

fn at(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn position(run: &Simulation, id: u32) -> Vec3 {
    run.agent(id).unwrap().position
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.distance(expected) <= within, "{found} is not within {within} of {expected}");
}

/// Checks that a change is refused in these words, and that the run is as it was.
#[track_caller]
fn assert_refused<T: Debug>(
    run: &Simulation,
    expected: &str,
    change: impl FnOnce(&mut Simulation) -> Result<T, ControlError>,
) {
    let mut changed = run.clone();
    let message = change(&mut changed).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
    let save = |run| limbic_runtime::Checkpoint::of(run).to_bytes();
    assert!(save(&changed) == save(run), "the run was changed, though it said: {message}");
}
