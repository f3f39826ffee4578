//! Carrying a run on under another plan.

use super::birth;
use super::call::{self, TickContext};
use super::{Address, EventKind, RunError, Simulation, State};
use crate::plan::{BodyColumns, Past, Population, Signals, Stage};
use crate::table::{Chunk, Table};
use crate::{Plan, Replay};
use limbic_core::host::{Buffers, Phase};
use std::sync::Arc;

impl Simulation {
    /// This run as it stands, to be carried on under another plan.
    ///
    /// Agents keep their ids and bodies. A model keeps what it remembers if it is in the same place and
    /// keeps the same signals and amount of memory, and any other starts as at birth. A changed `count`
    /// adds agents, or removes the youngest. Time goes on unbroken under another `dt`. Whatever the new plan
    /// changes wins over earlier events and changes from outside, and the rest of those still stand.
    /// A flat world cannot become 3D, so that starts a new run.
    pub fn under(&self, plan: &Arc<Plan>) -> Result<Self, RunError> {
        if plan.space().dimensions() != self.in_force.space().dimensions() {
            let mut fresh = Self::new(plan, self.seed)?;
            fresh.record_events(self.log.is_on);
            fresh.trace_frights(self.tracer.is_some());
            return Ok(fresh);
        }
        let mut clock = self.state.clock;
        if plan.dt() != self.in_force.dt() {
            clock = clock.leaving(self.in_force.dt());
        }
        let fired = Past { fired: &self.state.control.fired, plan: None };
        let timed = plan.amended(Vec::new(), fired).map_err(|error| self.stopped(error))?;
        let past: Vec<&str> = clock.past(&timed).iter().map(|event| event.name.as_str()).collect();
        let given_plan = plan;
        let overruled = plan.overrules(&self.in_force, &past);
        let plan = &plan.amended(overruled, fired).map_err(|error| self.stopped(error))?;

        let state = State {
            clock,
            next_id: self.state.next_id,
            control: self.state.control.clone(),
            ..State::empty(&plan.worlds[0])
        };
        let mut next = Self::from_state(given_plan, plan, self.seed, state);
        next.log = self.log.clone();
        next.tracer =
            self.tracer.as_ref().map(|tracer| Box::new(tracer.under_another_plan(self.time())));
        next.pacing = self.pacing.clone();
        next.state.control.carry_over(self, plan, next.compiled_index);
        next.show_scenery_to_models()?;
        next.carry_environments(self);
        for index in 0..plan.populations().len() {
            next.carry_population(index, self)?;
        }
        for (index, was) in self.compiled().populations.iter().enumerate() {
            if !plan.populations().iter().any(|population| is_same(population, was)) {
                next.report_loss(index, self);
            }
        }
        next.write_held_signals();
        Ok(next)
    }

    fn stopped(&self, cause: impl std::fmt::Display) -> RunError {
        RunError::new(self.tick() + 1, cause)
    }

    fn carry_environments(&mut self, old: &Self) {
        let (before, after) = (old.compiled(), &self.in_force.worlds[self.compiled_index]);
        let State { world, stores, .. } = &mut self.state;
        world.columns[BodyColumns::TIME] = old.state.world.columns[BodyColumns::TIME];
        for stage in &after.environments {
            let kept =
                predecessor(stage, &after.signals, before.environments.iter(), &before.signals);
            carry(stage, world, kept.map(|(_, stage)| stage), &old.state.world, self.seed);
            stores.push(match kept {
                Some((index, _)) => old.state.stores[index].clone(),
                None => Buffers::empty(stage.buffers),
            });
        }
    }

    fn carry_population(&mut self, index: usize, old: &Self) -> Result<(), RunError> {
        let plan = Arc::clone(&self.in_force);
        let population = &plan.worlds[self.compiled_index].populations[index];
        let mut before = old.compiled().populations.iter().zip(&old.state.tables);
        let mut old_count = 0;
        if let Some((was, table)) = before.find(|(was, _)| is_same(population, was)) {
            let chunks = table.chunks.iter().map(|chunk| self.inherit(population, was, chunk));
            let chunks = chunks.collect::<Result<_, _>>()?;
            self.state.tables[index] = Table::of_chunks(self.state.tables[index].width, chunks);
            old_count = was.count;
        } else {
            self.add_replayed(index, 0..=self.model_tick())?;
        }
        if population.count < old_count {
            let mut ids: Vec<u32> = self.state.tables[index].ids().collect();
            ids.sort_unstable();
            let kept = ids.len().saturating_sub((old_count - population.count) as usize);
            self.remove_from(index, &ids[kept..], |_| None);
        } else if population.count > old_count {
            population
                .check_room(self.solids_for(population))
                .map_err(|problem| self.stopped(plan.error(problem)))?;
            self.spawn_in(index, (population.count - old_count) as usize, &population.spawn)?;
        }
        Ok(())
    }

    /// Sees to the members of one of `old`'s populations, which this run does not have.
    fn report_loss(&mut self, population: usize, old: &Self) {
        for (row, id) in old.state.tables[population].ids().enumerate() {
            self.state.control.forget(id);
            if self.log.is_on {
                let died = EventKind::Died { killer: None };
                self.log.pending.push(old.event(Address { population, row }, died));
            }
        }
    }

    /// The agents of `old`, as members of `population`.
    fn inherit(
        &self,
        population: &Population,
        was: &Population,
        old: &Chunk,
    ) -> Result<Chunk, RunError> {
        let body = population.signals.body;
        let mut chunk = Chunk::new(population.signals.columns().len());
        chunk.ids.clone_from(&old.ids);
        // Any model may remember an action by its number.
        let alike = population.actions() == was.actions();
        let kept = if alike { body.activation(was.actions().len()) } else { body.action() };
        chunk.columns[..kept].copy_from_slice(&old.columns[..kept]);
        if !alike && !population.actions().is_empty() {
            chunk.column_mut(body.activation(0)).fill(1.0);
        }
        for (row, id) in old.ids.iter().enumerate() {
            let position = chunk.vector(BodyColumns::POSITION, body.dimensions, row);
            let position = self.in_force.space().confine(position);
            chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, position);
            chunk.columns[population.radius.column][row] = population.radius.draw(self.seed, *id);
        }
        carry_inborn(population, &mut chunk, was, old);
        if let (Some(replayed), Some(earlier)) = (&population.replayed, &was.replayed) {
            chunk.columns[replayed.column] = old.columns[earlier.column];
        }

        let mut fresh = Vec::new();
        for stage in population.stages() {
            let kept = predecessor(stage, &population.signals, was.stages(), &was.signals);
            let kept = kept.filter(|_| alike).map(|(_, stage)| stage);
            carry(stage, &mut chunk, kept, old, self.seed);
            if kept.is_none() {
                fresh.push(stage);
            }
        }
        let context = TickContext { crowds: &[], ..self.context() };
        for stage in fresh {
            context.run(stage, Phase::Start, population, &mut chunk)?;
        }
        Ok(chunk)
    }
}

/// Keeps what agents were given at birth: their mothers, and their rows of a table of individuals.
fn carry_inborn(population: &Population, chunk: &mut Chunk, was: &Population, old: &Chunk) {
    if let (Some(mothers), Some(earlier)) = (&population.mothers, &was.mothers) {
        chunk.columns[mothers.column] = old.columns[earlier.column];
    }
    let Some(individuals) = &population.individuals else { return };
    birth::give_traits(population, chunk, |_, id| id as usize);
    if !individuals.radii.is_empty() {
        chunk.columns[population.radius.column] = old.columns[was.radius.column];
    }
    for (name, column) in individuals.traits.keys().zip(&population.given_columns) {
        let earlier =
            was.individuals.as_ref().and_then(|earlier| earlier.traits.get_index_of(name));
        if let Some(earlier) = earlier {
            chunk.columns[*column] = old.columns[was.given_columns[earlier]];
        }
    }
}

/// Whether the members of one population can go on as those of another.
fn is_same(one: &Population, other: &Population) -> bool {
    one.name() == other.name()
        && one.replay().map(Replay::digest) == other.replay().map(Replay::digest)
}

/// The old stage whose state `stage` can take over, and its index.
fn predecessor<'a>(
    stage: &Stage,
    signals: &Signals,
    old: impl Iterator<Item = &'a Stage>,
    old_signals: &Signals,
) -> Option<(usize, &'a Stage)> {
    let drawn = |stage: &Stage| -> Vec<usize> {
        stage.draws().map(|drawn| drawn.column - stage.columns.start).collect()
    };
    old.enumerate().find(|(_, old)| {
        old.model == stage.model
            && old.path == stage.path
            && old.buffers == stage.buffers
            && old_signals.columns()[old.columns.clone()]
                == signals.columns()[stage.columns.clone()]
            && drawn(old) == drawn(stage)
    })
}

/// Fills a stage's columns from its predecessor's, or as at birth. Numbers are drawn again either way:
/// an unchanged distribution gives what it gave before.
fn carry(stage: &Stage, chunk: &mut Chunk, predecessor: Option<&Stage>, old: &Chunk, seed: u64) {
    let Some(predecessor) = predecessor else {
        return call::initialise(&stage.initial, chunk, seed);
    };
    chunk.columns[stage.columns.clone()].copy_from_slice(&old.columns[predecessor.columns.clone()]);
    call::initialise(stage.draws(), chunk, seed);
}
