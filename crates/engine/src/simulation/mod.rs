//! A run in progress.

mod birth;
mod call;
mod explain;
mod intervene;
mod meetings;
mod members;
mod motion;
mod profile;
mod publish;
mod replay;

pub use explain::{Explanation, Section};
pub use members::{AgentState, Members};
pub use profile::Cost;

use crate::plan::{BodyColumns, CompiledWorld, Effect, Population};
use crate::table::{Chunk, Table};
use crate::{Plan, Signal, threads};
use call::TickContext;
use glam::Vec3;
use limbic_core::host::{Buffers, CellSort, Phase};
use limbic_core::{BATCH, Emission, Place, Solid};
use profile::Profile;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// A model failed while running. The simulation cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run stopped in tick {tick}: {model}, working on {agent}, {failure}")]
pub struct RunError {
    /// The tick that could not be finished, counting from 1. Zero is the birth of the first agents.
    pub tick: u64,
    model: String,
    agent: String,
    failure: String,
}

/// All that changes in a run. Models keep nothing of their own.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) tick: u64,
    pub(crate) next_id: u32,
    pub(crate) world: Chunk,
    pub(crate) stores: Vec<Buffers>,
    pub(crate) tables: Vec<Table>,
}

/// A run in progress. A clone goes on independently from the same moment.
#[derive(Clone)]
pub struct Simulation {
    plan: Arc<Plan>,
    seed: u64,
    pub(crate) state: State,
    compiled_index: usize,
    next_event: usize,
    failure: Option<RunError>,
    /// Each population as it was at the end of the last tick, if any model looks at it.
    crowds: Vec<CellSort>,
    emissions: Vec<Vec<Emission>>,
    profile: Profile,
}

impl Simulation {
    /// Spawns the scenario's agents.
    pub fn new(plan: &Arc<Plan>, seed: u64) -> Result<Self, RunError> {
        let compiled = &plan.worlds[0];
        let mut world = Chunk::new(compiled.world.columns().len());
        world.ids.push(0);
        compiled
            .environments
            .iter()
            .for_each(|stage| call::initialise(&stage.births, &mut world, seed));
        let state = State {
            tick: 0,
            next_id: 0,
            world,
            stores: compiled
                .environments
                .iter()
                .map(|stage| vec![Vec::new(); stage.buffers].into_iter().collect())
                .collect(),
            tables: compiled
                .populations
                .iter()
                .map(|population| Table::new(population.signals.columns().len()))
                .collect(),
        };
        let mut simulation = Self::from_state(plan, seed, state);
        for (index, population) in compiled.populations.iter().enumerate() {
            simulation
                .spawn(index, population.count as usize, &population.spawn)
                .and_then(|()| simulation.add_replayed(index, 0..=0))
                .map_err(|error| RunError { tick: 0, ..error })?;
        }
        Ok(simulation)
    }

    pub(crate) fn from_state(plan: &Arc<Plan>, seed: u64, state: State) -> Self {
        let past = &plan.events[..plan.events.partition_point(|event| event.tick < state.tick)];
        let mut worlds = past.iter().filter_map(|event| {
            if let Effect::Set(index) = event.effect { Some(index) } else { None }
        });
        Self {
            plan: Arc::clone(plan),
            seed,
            compiled_index: worlds.next_back().unwrap_or(0),
            next_event: past.len(),
            failure: None,
            profile: Profile::default(),
            crowds: vec![CellSort::default(); state.tables.len()],
            emissions: vec![Vec::new(); plan.worlds[0].odours.len()],
            state,
        }
    }

    /// Runs one tick. After a failure, the state is part-way through a tick and every call fails alike.
    pub fn step(&mut self) -> Result<(), RunError> {
        self.unless_failed(Self::begin_tick)?;
        self.unless_failed(Self::finish_tick)
    }

    /// Why there is no point in going on, if a population that breeds has died out or outgrown its cap.
    /// The state is whole either way, and it is for the caller to stop.
    pub fn ending(&self) -> Option<String> {
        let restocked = |name: &str| {
            self.plan.events[self.next_event..].iter().any(|event| {
                matches!(event.effect, Effect::Add { population, .. } if self.plan.populations()[population].name() == name)
            })
        };
        let populations = self.compiled().populations.iter().zip(&self.state.tables);
        let mut breeding = populations.filter_map(|(population, table)| {
            Some((population, population.nursery.as_ref()?.0, table.len()))
        });
        breeding.find_map(|(population, cap, count)| {
            let (name, step) = (population.name(), self.state.tick);
            match count {
                0 if population.count > 0 && !restocked(name) => Some(format!("`{name}` died out at step {step}")),
                _ if count > cap => Some(format!("`{name}` outgrew its cap of {cap} at step {step}; raise `births.cap` to let it grow")),
                _ if self.state.next_id > u32::MAX / 2 => Some(format!("`{name}` has used up its ids at step {step}")),
                _ => None,
            }
        })
    }

    /// What it is running.
    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// The seed that keys all of its randomness.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.state.tick as f64 * self.plan.dt()
    }

    /// The living members of each population, in the scenario's order.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = Members<'_>> {
        (0..self.state.tables.len()).map(|index| Members::new(self, index))
    }

    /// The living members of the population of this name.
    pub fn population(&self, name: &str) -> Option<Members<'_>> {
        self.populations().find(|members| members.population().name() == name)
    }

    /// The named places, as events have left them.
    pub fn places(&self) -> &[Place] {
        &self.compiled().places
    }

    /// The obstacles and fences, as events have left them.
    pub fn solids(&self) -> &[Solid] {
        &self.compiled().solids
    }

    /// The value of one of the [world's signals](Plan::signals) at each of `points`.
    pub fn sample(&self, signal: &Signal, points: &[Vec3]) -> Result<Vec<f32>, RunError> {
        let mut values = vec![0.0; points.len()];
        for (points, values) in points.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            self.context().supply(signal.storage, || points.into(), values)?;
        }
        Ok(values)
    }

    /// A digest of the whole state, as 16 hexadecimal digits. Equal runs have equal digests on any
    /// number of threads.
    pub fn hash(&self) -> String {
        let State { tick, next_id, world, stores, tables } = &self.state;
        let mut hasher = Xxh3::new();
        hasher.update(&tick.to_le_bytes());
        hasher.update(&next_id.to_le_bytes());
        let mut absorb = |words: &[u32]| {
            hasher.update(&(words.len() as u64).to_le_bytes());
            hasher.update(bytemuck::cast_slice(words));
        };
        stores.iter().flat_map(Buffers::iter).for_each(&mut absorb);
        for chunk in tables.iter().flat_map(|table| &table.chunks).chain([world]) {
            absorb(&chunk.ids);
            (0..chunk.columns.len())
                .for_each(|column| absorb(bytemuck::cast_slice(chunk.column(column))));
        }
        format!("{:016x}", hasher.digest())
    }

    fn compiled(&self) -> &CompiledWorld {
        &self.plan.worlds[self.compiled_index]
    }

    fn context(&self) -> TickContext<'_> {
        TickContext {
            seed: self.seed,
            tick: self.state.tick,
            compiled: self.compiled(),
            world: Some(&self.state.world),
            stores: &self.state.stores,
            crowds: &self.crowds,
            profile: &self.profile,
        }
    }

    fn unless_failed(
        &mut self,
        work: fn(&mut Self) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        if self.failure.is_none() {
            self.failure = work(self).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// All that comes before the agents' turn.
    fn begin_tick(&mut self) -> Result<(), RunError> {
        let plan = Arc::clone(&self.plan);
        self.state.world.columns[BodyColumns::TIME][0] = self.time() as f32;
        while let Some(event) =
            plan.events.get(self.next_event).filter(|event| event.tick <= self.state.tick)
        {
            self.next_event += 1;
            match &event.effect {
                Effect::Add { population, count, spawn } => {
                    self.spawn(*population, *count as usize, spawn)?
                }
                Effect::Remove { population } => self.state.tables[*population].chunks.clear(),
                Effect::Set(index) => self.compiled_index = *index,
            }
        }
        let compiled = &plan.worlds[self.compiled_index];
        self.publish(compiled);
        self.advance_environments(compiled)
    }

    fn finish_tick(&mut self) -> Result<(), RunError> {
        let plan = Arc::clone(&self.plan);
        let compiled = &plan.worlds[self.compiled_index];
        // The tables are lent out for the tick, so that the rest of the state can be shared among threads.
        let mut tables = std::mem::take(&mut self.state.tables);
        let context = self.context();
        let lived = (compiled.populations.iter().zip(&mut tables))
            .try_for_each(|(population, table)| {
                threads::try_for_each(&mut table.chunks, |chunk| {
                    step_chunk(&context, &plan, population, chunk)
                })
            })
            .and_then(|()| {
                context.profile.time("(meetings and deaths)", &["populations"], || {
                    meetings::settle(&context, &mut tables)
                })
            });
        self.state.tables = tables;
        let outcomes = lived?;
        for (index, population) in compiled.populations.iter().enumerate() {
            let Some((_, nursery)) = &population.nursery else { continue };
            let parents =
                outcomes.conceptions.iter().filter(|(population, _)| *population == index);
            self.breed(index, &parents.map(|(_, parents)| *parents).collect::<Vec<_>>(), nursery)?;
        }
        if !outcomes.dead.is_empty() {
            self.state.tables.iter_mut().for_each(|table| table.remove(&outcomes.dead));
        }
        self.state.tick += 1;
        self.update_replayed()
    }

    /// Copies what agents can see of each other, so that the order of updates never matters.
    fn publish(&mut self, compiled: &CompiledWorld) {
        let (space, tick) = (self.plan.space(), self.state.tick);
        let tables = self.state.tables.iter_mut().zip(&mut self.crowds);
        for (population, (table, crowd)) in compiled.populations.iter().zip(tables) {
            let Some(public_view) = &population.public_view else { continue };
            self.profile.time("(sort by cell)", &["populations", population.name()], || {
                publish::sort(public_view, &space, tick, table, crowd);
            });
        }
    }

    fn advance_environments(&mut self, compiled: &CompiledWorld) -> Result<(), RunError> {
        let State { tick, world, stores, tables, .. } = &mut self.state;
        for (odour, emissions) in self.emissions.iter_mut().enumerate() {
            emissions.clear();
            for (population, table) in compiled.populations.iter().zip(&*tables) {
                let Some(column) = population.emits[odour] else { continue };
                for chunk in &table.chunks {
                    let emitting = chunk
                        .column(column)
                        .iter()
                        .enumerate()
                        .filter(|(_, intensity)| **intensity > 0.0);
                    let position = |row| {
                        chunk.vector(BodyColumns::POSITION, population.signals.body.dimensions, row)
                    };
                    emissions.extend(emitting.map(|(row, intensity)| Emission {
                        at: position(row),
                        intensity: *intensity,
                    }));
                }
            }
        }
        let context = TickContext {
            seed: self.seed,
            tick: *tick,
            compiled,
            world: None,
            stores: &[],
            crowds: &self.crowds,
            profile: &self.profile,
        };
        let mut environments = compiled.environments.iter().zip(stores);
        environments
            .try_for_each(|(stage, store)| context.advance(stage, world, &self.emissions, store))
    }
}

/// One tick in the life of a batch of agents.
fn step_chunk(
    context: &TickContext<'_>,
    plan: &Plan,
    population: &Population,
    chunk: &mut Chunk,
) -> Result<(), RunError> {
    population
        .mind
        .iter()
        .try_for_each(|stage| context.run(stage, Phase::Step, population, chunk))?;
    let place = ["populations", population.name()];
    context.profile.time("(move)", &place, || advance(context, plan, population, chunk));
    population.rules.iter().try_for_each(|stage| context.run(stage, Phase::Step, population, chunk))
}

/// Moves a batch, by its tracks or by its own velocities.
fn advance(context: &TickContext<'_>, plan: &Plan, population: &Population, chunk: &mut Chunk) {
    if population.replay.is_some() {
        return replay::follow(chunk, population, plan, context.tick + 1);
    }
    motion::advance(
        chunk,
        population,
        &plan.space(),
        &context.compiled.solid_index,
        plan.dt() as f32,
    );
}
