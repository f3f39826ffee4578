//! Bringing agents into the world, from nothing or from parents.

use super::call::{self, TickContext};
use super::{RunError, Simulation};
use crate::plan::{BodyColumns, Spawn};
use crate::table::Chunk;
use limbic_core::host::Phase;
use limbic_core::{BATCH, Random};

impl Simulation {
    pub(super) fn spawn(
        &mut self,
        population: usize,
        count: usize,
        spawn: &Spawn,
    ) -> Result<(), RunError> {
        for first in (0..count).step_by(BATCH) {
            let mut chunk = self.bodies(population, BATCH.min(count - first), spawn);
            self.start_models(population, Phase::Start, &mut chunk)?;
            self.state.tables[population].append(chunk);
        }
        Ok(())
    }

    /// Adds a child for each pair of rows. Models see each child in a batch with copies of its parents.
    pub(super) fn breed(
        &mut self,
        population: usize,
        parents: &[[usize; 2]],
        nursery: &Spawn,
    ) -> Result<(), RunError> {
        for parents in parents.chunks(BATCH / 3) {
            let mut children = self.bodies(population, parents.len(), nursery);
            let table = &self.state.tables[population];
            let mut families = Chunk::new(table.width);
            table.copy_out(
                &parents.iter().flat_map(|[one, other]| [*one, *one, *other]).collect::<Vec<_>>(),
                &mut families,
            );
            (0..parents.len()).for_each(|child| families.copy_row(3 * child, &children, child));
            self.start_models(population, Phase::Birth, &mut families)?;
            (0..parents.len()).for_each(|child| children.copy_row(child, &families, 3 * child));
            self.state.tables[population].append(children);
        }
        Ok(())
    }

    /// A batch of new agents, placed and with their numbers drawn, that no model has seen yet.
    pub(super) fn bodies(&mut self, index: usize, count: usize, spawn: &Spawn) -> Chunk {
        let mut chunk = Chunk::new(self.state.tables[index].width);
        chunk.ids.extend((self.state.next_id..).take(count));
        self.state.next_id += count as u32;

        let compiled = self.compiled();
        let population = &compiled.populations[index];
        let (body, (radii, radius_column)) = (population.signals.body, population.radius);
        let [for_place, for_size] = ["spawn", "radius"].map(Random::purpose);
        for row in 0..count {
            let random = |purpose| Random::keyed(self.seed, chunk.ids[row], 0, purpose);
            let radius = radii.draw(&mut random(for_size)).max(0.0);
            let (position, heading, speed) = spawn.draw(
                &self.plan.space(),
                &compiled.solid_index,
                radius,
                &mut random(for_place),
            );
            chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, position);
            chunk.set_vector(body.velocity(), body.dimensions, row, heading * speed);
            chunk.set_vector(body.heading(), body.dimensions, row, heading);
            chunk.columns[body.speed()][row] = speed;
            chunk.columns[radius_column][row] = radius;
        }
        if !population.actions().is_empty() {
            chunk.column_mut(body.activation(0)).fill(1.0);
        }
        population
            .stages()
            .for_each(|stage| call::initialise(&stage.births, &mut chunk, self.seed));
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
}
