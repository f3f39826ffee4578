//! A change to a run as a value, which can be kept, sent or made again.

use super::{Body, Stimulus};
use crate::simulation::{ControlError, Simulation};
use glam::Vec3;
use limbic_core::{Place, Solid};
use serde::{Deserialize, Serialize};

/// One change to a run. Each stands for the method of [`Simulation`] that has its name, and has that method's
/// arguments. The same changes at the same ticks give the same run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each field is an argument of the method that its variant links to"
)]
pub enum Change {
    /// [`Simulation::spawn`]
    Spawn { population: String, body: Body },
    /// [`Simulation::remove`]
    Remove { id: u32 },
    /// [`Simulation::set_bodies`]
    SetBodies { ids: Vec<u32>, bodies: Vec<Body> },
    /// [`Simulation::set_positions`]
    SetPositions { ids: Vec<u32>, positions: Vec<Vec3> },
    /// [`Simulation::own_bodies`]
    OwnBodies { population: String, owned: bool },
    /// [`Simulation::set_signals`]
    SetSignals { ids: Vec<u32>, name: String, values: Vec<f32> },
    /// [`Simulation::hold_signals`]
    HoldSignals { ids: Vec<u32>, name: String, values: Vec<f32> },
    /// [`Simulation::release_signals`]
    ReleaseSignals { ids: Vec<u32>, name: String },
    /// [`Simulation::stimulate`]
    Stimulate(Stimulus),
    /// [`Simulation::add_obstacle`]
    AddObstacle { name: String, solid: Solid },
    /// [`Simulation::move_obstacle`]
    MoveObstacle { name: String, to: Vec3 },
    /// [`Simulation::remove_obstacle`]
    RemoveObstacle { name: String },
    /// [`Simulation::add_place`]
    AddPlace { place: Place, sensed_as: Option<String> },
    /// [`Simulation::move_place`]
    MovePlace { name: String, to: Vec3 },
    /// [`Simulation::remove_place`]
    RemovePlace { name: String },
}

impl Simulation {
    /// Makes a change. If it spawns a creature, it gives the new id.
    pub fn apply(&mut self, change: &Change) -> Result<Option<u32>, ControlError> {
        match change {
            Change::Spawn { population, body } => return self.spawn(population, *body).map(Some),
            Change::Remove { id } => self.remove(*id),
            Change::SetBodies { ids, bodies } => self.set_bodies(ids, bodies),
            Change::SetPositions { ids, positions } => self.set_positions(ids, positions),
            Change::OwnBodies { population, owned } => self.own_bodies(population, *owned),
            Change::SetSignals { ids, name, values } => self.set_signals(ids, name, values),
            Change::HoldSignals { ids, name, values } => self.hold_signals(ids, name, values),
            Change::ReleaseSignals { ids, name } => self.release_signals(ids, name),
            Change::Stimulate(stimulus) => self.stimulate(stimulus.clone()),
            Change::AddObstacle { name, solid } => self.add_obstacle(name, *solid),
            Change::MoveObstacle { name, to } => self.move_obstacle(name, *to),
            Change::RemoveObstacle { name } => self.remove_obstacle(name),
            Change::AddPlace { place, sensed_as } => {
                self.add_place(place.clone(), sensed_as.as_deref())
            }
            Change::MovePlace { name, to } => self.move_place(name, *to),
            Change::RemovePlace { name } => self.remove_place(name),
        }?;
        Ok(None)
    }
}
