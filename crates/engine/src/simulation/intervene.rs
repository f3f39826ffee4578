//! Changing a run from outside: moving an agent, or carrying on under another plan.

use super::call::{self, TickContext};
use super::{RunError, Simulation, State};
use crate::plan::{BodyColumns, Population, Signals, Stage};
use crate::table::{Chunk, Table};
use crate::{Plan, Replay};
use glam::Vec3;
use limbic_core::Random;
use limbic_core::host::Phase;
use std::sync::Arc;

impl Simulation {
    /// Puts an agent at `position`, or at the nearest point of the world, and gives it a `velocity`, along
    /// which it then faces. It is false, and nothing changes, if no living agent has this id or if a
    /// number is not finite.
    pub fn place(&mut self, id: u32, position: Vec3, velocity: Vec3) -> bool {
        let finite = position.is_finite() && velocity.length_squared().is_finite();
        let Some((index, row)) = self.find(id).filter(|_| finite) else { return false };
        let (space, body) = (self.plan.space(), self.compiled().populations[index].signals.body);
        let (chunk, row) = self.state.tables[index].locate(row);
        let velocity = if body.dimensions == 2 { velocity.with_z(0.0) } else { velocity };
        let heading = velocity.normalize_or(chunk.vector(body.heading(), body.dimensions, row));
        chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, space.confine(position));
        chunk.set_vector(body.velocity(), body.dimensions, row, velocity);
        chunk.set_vector(body.heading(), body.dimensions, row, heading);
        chunk.columns[body.speed()][row] = velocity.length();
        true
    }

    /// This run as it stands, to be carried on under another plan.
    ///
    /// Agents keep their ids and bodies. A model keeps what it remembers if it is in the same place and
    /// keeps the same signals and amount of memory, and any other starts as at birth. A changed `count`
    /// adds agents, or removes the youngest. A flat world cannot become 3D, so that starts a new run.
    pub fn under(&self, plan: &Arc<Plan>) -> Result<Self, RunError> {
        if plan.space().dimensions() != self.plan.space().dimensions() {
            return Self::new(plan, self.seed);
        }
        let empty = State {
            tables: vec![Table::new(0); plan.populations().len()],
            stores: Vec::new(),
            world: Chunk::new(0),
            ..self.state
        };
        let mut next = Self::from_state(plan, self.seed, empty);
        let (old, new) = (self.compiled(), &plan.worlds[next.compiled_index]);

        let mut world = Chunk::new(new.world.columns().len());
        world.ids.push(0);
        world.columns[BodyColumns::TIME] = self.state.world.columns[BodyColumns::TIME];
        for stage in &new.environments {
            let kept = predecessor(stage, &new.world, old.environments.iter(), &old.world);
            carry(stage, &mut world, kept.map(|(_, stage)| stage), &self.state.world, self.seed);
            let fresh = || vec![Vec::new(); stage.buffers].into_iter().collect();
            next.state
                .stores
                .push(kept.map_or_else(fresh, |(at, _)| self.state.stores[at].clone()));
        }
        next.state.world = world;

        for (index, population) in new.populations.iter().enumerate() {
            next.state.tables[index] = Table::new(population.signals.columns().len());
            let mut before = old.populations.iter().zip(&self.state.tables);
            let mut count = 0;
            let part = |one: &Population| (one.name().to_owned(), one.replay().map(Replay::digest));
            if let Some((was, table)) = before.find(|(was, _)| part(was) == part(population)) {
                let chunks = table.chunks.iter().map(|chunk| next.inherit(population, was, chunk));
                next.state.tables[index].chunks = chunks.collect::<Result<_, _>>()?;
                count = was.count;
            } else {
                next.add_replayed(index, 0..=self.state.tick)?;
            }
            if population.count < count {
                let mut ids: Vec<u32> = next.state.tables[index].ids().collect();
                ids.sort_unstable();
                let kept = ids.len().saturating_sub((count - population.count) as usize);
                next.state.tables[index].remove(&ids[kept..]);
            }
            next.spawn(index, population.count.saturating_sub(count) as usize, &population.spawn)?;
        }
        Ok(next)
    }

    /// The agents of `old`, as members of `population`.
    fn inherit(
        &self,
        population: &Population,
        was: &Population,
        old: &Chunk,
    ) -> Result<Chunk, RunError> {
        let (body, (radii, radius)) = (population.signals.body, population.radius);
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
            let position = self.plan.space().confine(position);
            chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, position);
            let mut random = Random::keyed(self.seed, *id, 0, Random::purpose("radius"));
            chunk.columns[radius][row] = radii.draw(&mut random).max(0.0);
        }

        if let (Some((_, takes)), Some((_, old_takes))) = (&population.replay, &was.replay) {
            chunk.columns[*takes] = old.columns[*old_takes];
        }

        let mut fresh = Vec::new();
        for stage in population.stages() {
            let kept = predecessor(stage, &population.signals, was.stages(), &was.signals);
            let kept = kept.filter(|_| alike).map(|(_, stage)| stage);
            carry(stage, &mut chunk, kept, old, self.seed);
            fresh.extend(kept.is_none().then_some(stage));
        }
        let context = TickContext { crowds: &[], ..self.context() };
        for stage in fresh {
            context.run(stage, Phase::Start, population, &mut chunk)?;
        }
        Ok(chunk)
    }
}

/// The old stage whose state `stage` can take over, and its index.
fn predecessor<'a>(
    stage: &Stage,
    signals: &Signals,
    old: impl Iterator<Item = &'a Stage>,
    old_signals: &Signals,
) -> Option<(usize, &'a Stage)> {
    let drawn = |stage: &Stage| -> Vec<usize> {
        stage.draws().map(|(column, ..)| column - stage.columns.start).collect()
    };
    old.enumerate().find(|(_, old)| {
        (&old.model, &old.path, old.buffers) == (&stage.model, &stage.path, stage.buffers)
            && old_signals.columns()[old.columns.clone()]
                == signals.columns()[stage.columns.clone()]
            && drawn(old) == drawn(stage)
    })
}

/// Fills a stage's columns from its predecessor's, or as at birth. Numbers are drawn again either way:
/// an unchanged distribution gives what it gave before.
fn carry(stage: &Stage, chunk: &mut Chunk, predecessor: Option<&Stage>, old: &Chunk, seed: u64) {
    let Some(predecessor) = predecessor else {
        return call::initialise(&stage.births, chunk, seed);
    };
    chunk.columns[stage.columns.clone()].copy_from_slice(&old.columns[predecessor.columns.clone()]);
    call::initialise(stage.draws(), chunk, seed);
}
