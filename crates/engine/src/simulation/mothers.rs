//! Giving newborns their mothers, and putting them beside them.

use super::{RunError, Simulation};
use crate::plan::BodyColumns;
use crate::table::Chunk;
use limbic_core::Random;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The signal `mother` is one more than her id, and single precision counts no further than this.
const LAST_MOTHER: u32 = (1 << 24) - 1;
/// How many sides of its mother a newborn tries.
const TRIES: usize = 16;

impl Simulation {
    /// The ids of the mothers of this many newcomers. Each goes to whoever has the fewest young, and then to the
    /// oldest. There are none if no mother is alive.
    pub(super) fn choose_mothers(&self, population: usize, count: usize) -> Vec<u32> {
        let Some(mothers) = &self.compiled().populations[population].mothers else {
            return Vec::new();
        };
        let mut young: BTreeMap<u32, u32> =
            self.state.tables[mothers.population].ids().map(|id| (id, 0)).collect();
        for mother in self.state.tables[population].values(mothers.column) {
            if let Some(count) = young.get_mut(&(mother as u32).wrapping_sub(1)) {
                *count += 1;
            }
        }
        let mut turns: BinaryHeap<_> =
            young.into_iter().map(|(id, young)| Reverse((young, id))).collect();
        let next = |_| {
            let Reverse((young, id)) = turns.pop()?;
            turns.push(Reverse((young + 1, id)));
            Some(id)
        };
        (0..count).map_while(next).collect()
    }

    /// If the population has the key `mother`, bonds each row to its mother and moves it to her side.
    pub(super) fn put_beside_mothers(
        &self,
        index: usize,
        chunk: &mut Chunk,
        mothers: &[u32],
    ) -> Result<(), RunError> {
        let population = &self.compiled().populations[index];
        let Some(column) = population.mothers.as_ref().map(|mothers| mothers.column) else {
            return Ok(());
        };
        let (space, solids) = (self.in_force.space(), self.solids_for(population));
        for (row, mother) in (0..chunk.ids.len()).zip(mothers) {
            if *mother > LAST_MOTHER {
                let cause = format!(
                    "`{}` cannot have a mother whose id is above {LAST_MOTHER}; use fewer creatures or a shorter run",
                    population.name()
                );
                return Err(RunError::new(self.tick() + 1, cause));
            }
            let Some(address) = self.find(*mother) else { continue };
            let (hers, her_row) = self.state.tables[address.population].locate(address.row);
            let at = hers.vector(BodyColumns::POSITION, space.dimensions(), her_row);
            let her_radius = hers.columns
                [self.compiled().populations[address.population].radius.column][her_row];
            let radius = chunk.columns[population.radius.column][row];
            let mut random = Random::keyed(self.seed, chunk.ids[row], 0, Random::purpose("mother"));
            let mut sides = (0..TRIES).map(|_| random.bearing() * (her_radius + radius + 0.05));
            let side = sides.find(|side| {
                let mut is_free = !solids.blocks(at, *side);
                solids.surfaces(space.confine(at + *side), radius, |_| is_free = false);
                is_free
            });
            let position = space.confine(at + side.unwrap_or_default());
            chunk.set_vector(BodyColumns::POSITION, space.dimensions(), row, position);
            chunk.columns[column][row] = (mother + 1) as f32;
        }
        Ok(())
    }
}
