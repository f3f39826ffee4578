//! Changing a run from outside, between its ticks.
//!
//! Every change is checked in full before any of it is made. Those that last are kept in [`Control`], by id and
//! by name, so they are saved and hashed with the run and outlive a change of plan.

mod bodies;
mod change;
mod live_scenery;
mod overrides;
mod scenery;
mod signals;
mod stimulus;

pub use bodies::Body;
pub use change::Change;
pub(super) use live_scenery::LiveScenery;
pub(super) use overrides::Overrides;
pub use stimulus::Stimulus;

use super::{Address, ControlError, Simulation};
use crate::Plan;
use crate::plan::Population;
use bodies::Wanted;
use glam::Vec3;
use indexmap::IndexMap;
use limbic_core::Space;
use rustc_hash::FxBuildHasher;
use scenery::SceneryEdits;
use serde::{Deserialize, Serialize};
use signals::Overridden;

/// A map by id, whose order depends only on what was done to it.
type ById<T> = IndexMap<u32, T, FxBuildHasher>;

/// The changes from outside that are still in force, and the events that conditions have fired.
/// Its layout is part of the checkpoint format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Control {
    /// The populations whose bodies the caller moves.
    owned: Vec<String>,
    /// What each of those bodies asked for in the last tick.
    wanted: ById<Wanted>,
    overridden: Vec<Overridden>,
    stimuli: Vec<Stimulus>,
    scenery: SceneryEdits,
    /// Each event whose condition has come true and the time at which it did, in order.
    pub(super) fired: Vec<(String, f64)>,
}

impl Control {
    pub(super) fn owns(&self, population: &Population) -> bool {
        self.owned.iter().any(|name| name == population.name())
    }

    /// Drops all that was kept for an agent that has died.
    pub(super) fn forget(&mut self, id: u32) {
        self.wanted.swap_remove(&id);
        for signal in &mut self.overridden {
            signal.values.swap_remove(&id);
        }
        self.overridden.retain(|signal| !signal.values.is_empty());
    }

    /// Drops whatever makes no sense under another plan, or is overruled by it.
    pub(super) fn carry_over(&mut self, from: &Simulation, plan: &Plan, compiled_index: usize) {
        let (old, new) = (from.compiled(), &plan.worlds[compiled_index]);
        let space = plan.space();
        self.owned.retain(|name| new.population(name).is_some_and(|one| one.replayed.is_none()));
        self.overridden.retain(|signal| signal.fits(old, new));
        self.stimuli.retain(|stimulus| space.contains(stimulus.at));
        self.scenery.carry_over(old, new, space);
        // The new plan may put a thing just where an event had put it.
        self.scenery.carry_over(&from.in_force.worlds[0], &plan.worlds[0], space);
    }

    pub(super) fn footprint(&self) -> usize {
        let values: usize = self.overridden.iter().map(|signal| signal.values.len()).sum();
        64 * (self.wanted.len() + values) + 256 * (self.stimuli.len() + self.scenery.len())
    }
}

impl Simulation {
    /// The end of a tick: notes what owned bodies want, and lets whatever was to last this long run out.
    pub(super) fn settle_control(&mut self) {
        self.note_wanted();
        self.expire_set_signals();
        self.write_held_signals();
        self.expire_stimuli();
    }

    pub(super) fn check_running(&self) -> Result<(), ControlError> {
        self.failure.clone().map_or(Ok(()), |failure| Err(failure.into()))
    }

    #[inline]
    fn address(&self, id: u32) -> Result<Address, ControlError> {
        self.find(id).ok_or(ControlError::NotAlive(id))
    }

    fn addresses(&self, ids: &[u32]) -> Result<Vec<Address>, ControlError> {
        let mut addresses = Vec::with_capacity(ids.len());
        for id in ids {
            addresses.push(self.address(*id)?);
        }
        Ok(addresses)
    }

    fn population_index(&self, name: &str) -> Result<usize, ControlError> {
        let names = || self.in_force.populations().iter().map(Population::name);
        let index = names().position(|known| known == name);
        index.ok_or_else(|| ControlError::unknown("population", name, names()))
    }
}

fn check_lengths(ids: usize, values: usize) -> Result<(), ControlError> {
    if ids == values {
        return Ok(());
    }
    let fault = format!("there are {ids} ids and {values} values");
    Err(ControlError::invalid(fault, "give one value for each id"))
}

/// A point of the world. One past an edge that wraps comes round from the other side.
#[inline]
fn checked_point(space: &Space, point: Vec3) -> Result<Vec3, ControlError> {
    if space.contains(point) {
        return Ok(point);
    }
    check_vector(space, "position", point, f32::MAX)?;
    if space.wraps {
        return Ok(space.confine(point));
    }
    let half = space.size * 0.5;
    Err(ControlError::invalid(
        format_args!("the position {point} is outside the world"),
        format_args!("the world is centred on the origin, so keep within ±{half}"),
    ))
}

#[inline]
fn check_vector(space: &Space, what: &str, vector: Vec3, largest: f32) -> Result<(), ControlError> {
    let is_flat = space.dimensions() == 2;
    if vector.abs().cmple(Vec3::splat(largest)).all() && !(is_flat && vector.z != 0.0) {
        return Ok(());
    }
    let fault = |fault: &str| format!("the {what} {vector} {fault}");
    Err(if !vector.is_finite() {
        ControlError::invalid(fault("is not finite"), "give ordinary numbers")
    } else if is_flat && vector.z != 0.0 {
        ControlError::invalid(
            fault("has a z, and the world is flat"),
            "the ground is x and y, and z is up",
        )
    } else {
        ControlError::invalid(
            fault("is too large"),
            format_args!("keep each part within ±{largest}"),
        )
    })
}

fn check_range(what: &str, value: f32, low: f32, high: f32) -> Result<(), ControlError> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let remedy = format!("give a number from {low} to {high}");
    Err(ControlError::invalid(format_args!("{what} cannot be {value}"), remedy))
}
