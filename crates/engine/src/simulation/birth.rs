//! Bringing agents into the world, from nothing or from parents, and taking them out of it.

use super::call::{self, TickContext};
use super::{Address, EventKind, RunError, Simulation};
use crate::plan::{BodyColumns, Population, Spawn};
use crate::table::Chunk;
use limbic_core::host::Phase;
use limbic_core::{BATCH, Random, Solids};
use std::sync::Arc;

impl Simulation {
    /// Adds a population's first members, who are its listed individuals if it has any.
    pub(super) fn found(
        &mut self,
        population: usize,
        count: usize,
        area: &Spawn,
    ) -> Result<(), RunError> {
        self.add(population, count, area, true)
    }

    pub(super) fn spawn_in(
        &mut self,
        population: usize,
        count: usize,
        area: &Spawn,
    ) -> Result<(), RunError> {
        self.add(population, count, area, false)
    }

    fn add(
        &mut self,
        index: usize,
        count: usize,
        area: &Spawn,
        are_founders: bool,
    ) -> Result<(), RunError> {
        let plan = Arc::clone(&self.in_force);
        let population = &plan.worlds[self.compiled_index].populations[index];
        let bodies = if population.is_solid { count } else { 0 };
        let area = &area.holding(bodies, population.radius.bounds[1], &plan.space());
        let mothers = self.choose_mothers(index, count);
        for first in (0..count).step_by(BATCH) {
            let mut chunk =
                self.newcomers(index, BATCH.min(count - first), area, self.solids_for(population));
            let mothers = mothers.get(first..).unwrap_or_default();
            if are_founders {
                give_traits(population, &mut chunk, |row, _| first + row);
            }
            self.put_beside_mothers(index, &mut chunk, mothers)?;
            if are_founders {
                give_places(population, &mut chunk, first);
            }
            self.start_models(index, Phase::Start, &mut chunk)?;
            self.admit(index, chunk, |row| mothers.get(row).copied());
        }
        Ok(())
    }

    /// Adds a child for each pair of rows, the first of which is its mother's. Models see each child in a batch
    /// with copies of its parents.
    pub(super) fn breed(
        &mut self,
        population: usize,
        parents: &[[usize; 2]],
        area: &Spawn,
    ) -> Result<(), RunError> {
        for parents in parents.chunks(BATCH / 3) {
            let solids = self.solids_for(&self.compiled().populations[population]);
            let mut children = self.newcomers(population, parents.len(), area, solids);
            let table = &self.state.tables[population];
            let mothers = parents.iter().map(|[mother, _]| table.locate(*mother));
            let mothers: Vec<u32> = mothers.map(|(chunk, row)| chunk.ids[row]).collect();
            self.put_beside_mothers(population, &mut children, &mothers)?;
            // The first row of each three is about to be the child's.
            let rows = parents.iter().flat_map(|[mother, father]| [*mother, *mother, *father]);
            let mut families = Chunk::new(table.width);
            table.copy_out(&rows.collect::<Vec<_>>(), &mut families);
            for child in 0..parents.len() {
                families.copy_row(3 * child, &children, child);
            }
            self.start_models(population, Phase::Birth, &mut families)?;
            for child in 0..parents.len() {
                children.copy_row(child, &families, 3 * child);
            }
            self.admit(population, children, |child| Some(families.ids[3 * child + 1]));
        }
        Ok(())
    }

    /// A batch of agents with the next ids, placed and with their numbers drawn, that no model has seen yet.
    pub(super) fn newcomers(
        &self,
        index: usize,
        count: usize,
        area: &Spawn,
        solids: &Solids,
    ) -> Chunk {
        let centre = area.place.as_ref().and_then(|place| self.edited_centre(place));
        let moved = centre.map(|centre| area.centred_on(centre));
        let area = moved.as_ref().unwrap_or(area);
        let mut chunk = Chunk::new(self.state.tables[index].width);
        chunk.ids.extend((self.state.next_id..).take(count));

        let population = &self.compiled().populations[index];
        let body = population.signals.body;
        let space = self.in_force.space();
        let purpose = Random::purpose("spawn");
        for row in 0..count {
            chunk.columns[population.radius.column][row] =
                population.radius.draw(self.seed, chunk.ids[row]);
        }
        // Those who come later take the listed individuals' traits in turn.
        give_traits(population, &mut chunk, |_, id| id as usize);
        for row in 0..count {
            let id = chunk.ids[row];
            let radius = chunk.columns[population.radius.column][row];
            let mut random = Random::keyed(self.seed, id, 0, purpose);
            let (position, heading, speed) = area.draw(&space, solids, radius, &mut random);
            chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, position);
            chunk.set_vector(body.velocity(), body.dimensions, row, heading * speed);
            chunk.set_vector(body.heading(), body.dimensions, row, heading);
            chunk.columns[body.speed()][row] = speed;
        }
        if !population.actions().is_empty() {
            chunk.column_mut(body.activation(0)).fill(1.0);
        }
        for stage in population.stages() {
            call::initialise(&stage.initial, &mut chunk, self.seed);
        }
        chunk
    }

    /// Lets each model prepare the newborns.
    pub(super) fn start_models(
        &self,
        index: usize,
        phase: Phase,
        chunk: &mut Chunk,
    ) -> Result<(), RunError> {
        // Newborns see nobody: the sorted crowds are not part of the saved state.
        let context = TickContext { crowds: &[], ..self.context() };
        let population = &context.compiled.populations[index];
        population.stages().try_for_each(|stage| context.run(stage, phase, population, chunk))
    }

    /// Makes [newcomers](Self::newcomers) part of the run, given the mother of each row.
    pub(super) fn admit(
        &mut self,
        population: usize,
        newcomers: Chunk,
        mother: impl Fn(usize) -> Option<u32>,
    ) {
        let (first, count) = (self.state.tables[population].len(), newcomers.ids.len());
        self.state.next_id += count as u32;
        self.state.tables[population].append(newcomers);
        for child in 0..count {
            let address = Address { population, row: first + child };
            self.report(address, || EventKind::Born { mother: mother(child) });
        }
    }

    /// Removes those of a population whose ids are in the sorted list `gone`, given the killer of each.
    pub(super) fn remove_from(
        &mut self,
        population: usize,
        gone: &[u32],
        killer: impl Fn(u32) -> Option<u32>,
    ) {
        if gone.is_empty() {
            return;
        }
        let ids = self.state.tables[population].ids().enumerate();
        let leaving: Vec<_> = ids.filter(|(_, id)| gone.binary_search(id).is_ok()).collect();
        for (row, id) in &leaving {
            let address = Address { population, row: *row };
            self.report(address, || EventKind::Died { killer: killer(*id) });
        }
        // From the end, so that the agent that fills a gap is never one that has yet to go.
        for (row, id) in leaving.into_iter().rev() {
            self.state.tables[population].swap_remove(row);
            self.state.control.forget(id);
        }
    }
}

/// Gives each agent the radius and the traits of a listed individual, whose number comes from its row and its id.
pub(super) fn give_traits(
    population: &Population,
    chunk: &mut Chunk,
    number: impl Fn(usize, u32) -> usize,
) {
    let Some(individuals) = &population.individuals else { return };
    let radii = Some((&population.radius.column, &individuals.radii))
        .filter(|(_, radii)| !radii.is_empty());
    for (column, values) in
        population.given_columns.iter().zip(individuals.traits.values()).chain(radii)
    {
        for (row, id) in chunk.ids.iter().enumerate() {
            chunk.columns[*column][row] = values[number(row, *id) % values.len()];
        }
    }
}

/// Gives agents the positions, headings and speeds of the listed individuals from `first` on, where those are listed.
fn give_places(population: &Population, chunk: &mut Chunk, first: usize) {
    let Some(individuals) = &population.individuals else { return };
    let body = population.signals.body;
    for (row, number) in (0..chunk.ids.len()).zip(first..) {
        if let Some(position) = individuals.positions.get(number) {
            chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, *position);
        }
        let heading = individuals.headings.get(number).copied().flatten();
        let heading = heading.unwrap_or(chunk.vector(body.heading(), body.dimensions, row));
        let speed =
            individuals.speeds.get(number).copied().unwrap_or(chunk.columns[body.speed()][row]);
        chunk.set_vector(body.heading(), body.dimensions, row, heading);
        chunk.set_vector(body.velocity(), body.dimensions, row, heading * speed);
        chunk.columns[body.speed()][row] = speed;
    }
}
