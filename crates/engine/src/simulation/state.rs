//! All that changes in a run, and its digest.

use super::Simulation;
use super::clock::{Clock, DtChange};
use super::control::Control;
use super::events::Event;
use super::frights::Tracer;
use crate::plan::CompiledWorld;
use crate::plan::Past;
use crate::table::{Chunk, Table};
use crate::{Plan, ScenarioError};
use limbic_core::host::Buffers;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// All that decides how a run goes on. Models keep nothing of their own.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) clock: Clock,
    pub(crate) next_id: u32,
    /// The world's signals, as a table of one row.
    pub(crate) world: Chunk,
    pub(crate) stores: Vec<Buffers>,
    pub(crate) tables: Vec<Table>,
    pub(super) control: Control,
}

impl State {
    /// Nobody is spawned from outside past this id, and a population that breeds ends there.
    pub(super) const LAST_ID: u32 = u32::MAX / 2;

    /// No agents, no environments' stores, and a world whose signals are all zero.
    pub(crate) fn empty(compiled: &CompiledWorld) -> Self {
        let mut world = Chunk::new(compiled.signals.columns().len());
        world.ids.push(0);
        let populations = compiled.populations.iter();
        Self {
            clock: Clock::default(),
            next_id: 0,
            world,
            stores: Vec::new(),
            tables: populations.map(|one| Table::new(one.signals.columns().len())).collect(),
            control: Control::default(),
        }
    }

    pub(super) fn digest(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.clock.tick.to_le_bytes());
        hasher.update(&self.next_id.to_le_bytes());
        let mut absorb = |words: &[u32]| {
            hasher.update(&(words.len() as u64).to_le_bytes());
            hasher.update(bytemuck::cast_slice(words));
        };
        self.stores.iter().flat_map(Buffers::iter).for_each(&mut absorb);
        for chunk in self.tables.iter().flat_map(|table| &table.chunks).chain([&self.world]) {
            absorb(&chunk.ids);
            for column in 0..chunk.columns.len() {
                absorb(bytemuck::cast_slice(chunk.column(column)));
            }
        }
        // A run that nothing has changed from outside has the digest that the first release gave it.
        if self.clock.last_change.is_some() || self.control != Control::default() {
            let outside = (self.clock.last_change, &self.control);
            hasher.update(&postcard::to_stdvec(&outside).expect("plain data can be encoded"));
        }
        hasher.digest()
    }
}

/// What a save holds beyond its first format. The layout of this type and of all in it is part of format 2.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    /// The absolute folders in which the files of tracks and of individuals were found.
    pub(crate) replay_folders: Vec<String>,
    overruled: Vec<Vec<String>>,
    dt_change: Option<DtChange>,
    control: Control,
    /// The seconds that had gone by since the last tick.
    spare_time: f64,
    /// What has happened since the last tick, to be reported with the next.
    pending: Vec<Event>,
    /// Who was in which place after the last tick, unless that is where they are now.
    occupants: Option<Vec<(u32, String)>>,
    /// The tracer of frights, if they are being traced.
    tracer: Option<Box<Tracer>>,
}

impl Extras {
    /// Its bytes, unless it holds nothing and the save can do without it.
    pub(crate) fn to_bytes(&self) -> Option<Vec<u8>> {
        let encode =
            |extras: &Self| postcard::to_stdvec(extras).expect("plain data can be encoded");
        Some(encode(self)).filter(|bytes| *bytes != encode(&Self::default()))
    }
}

impl Simulation {
    pub(crate) fn extras(&self) -> Extras {
        let replays = self.in_force.populations().iter().filter_map(|one| match one.replay() {
            Some(replay) => replay.folder(),
            None => one.individuals()?.folder(),
        });
        Extras {
            replay_folders: replays.map(|folder| folder.display().to_string()).collect(),
            overruled: self.in_force.overruled.clone(),
            dt_change: self.state.clock.last_change,
            control: self.state.control.clone(),
            spare_time: self.pacing.spare_time,
            pending: self.log.pending.clone(),
            occupants: self.occupants_if_changed(),
            tracer: self.tracer.clone(),
        }
    }

    /// Takes up a saved state.
    pub(crate) fn restored(
        plan: &Arc<Plan>,
        seed: u64,
        mut state: State,
        extras: Extras,
    ) -> Result<Self, ScenarioError> {
        state.clock.last_change = extras.dt_change;
        state.control = extras.control;
        let past = Past { fired: &state.control.fired, plan: None };
        let in_force = plan.amended(extras.overruled, past)?;
        let mut simulation = Self::from_state(plan, &in_force, seed, state);
        simulation.pacing.spare_time = extras.spare_time;
        simulation.log.pending = extras.pending;
        simulation.tracer = extras.tracer;
        simulation.restore_occupants(extras.occupants);
        Ok(simulation)
    }
}
