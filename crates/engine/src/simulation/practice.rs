//! Earlier runs of the scenario, from which a population's selector starts with experience.

use super::call::{self, TickContext};
use super::{RunError, Simulation};
use limbic_core::Random;
use limbic_core::host::{Phase, Role};
use std::sync::Arc;

impl Simulation {
    /// Takes the founders through their rounds of practice. Each round is a whole run with a seed of its own.
    pub(super) fn practise(&mut self) -> Result<(), RunError> {
        let plan = Arc::clone(&self.plan);
        let rounds = plan.populations().iter().map(|population| population.practice).max();
        for round in 0..rounds.unwrap_or(0) {
            let seed = Random::keyed(self.seed, round, 0, Random::purpose("practice")).bits();
            let failed = |error: RunError| {
                RunError::new(0, format!("in round {} of `practice`, {error}", round + 1))
            };
            let mut earlier = Self::without_practice(&plan, seed).map_err(failed)?;
            earlier.record_events(false);
            earlier.take_lessons(self, |practice| practice > 0)?;
            while earlier.tick() < plan.steps() && earlier.ending().is_none() {
                earlier.step().map_err(failed)?;
            }
            self.take_lessons(&earlier, |practice| practice > round)?;
        }
        Ok(())
    }

    /// Gives each agent what its selector remembers in `other`, if it is alive there and its population's `practice`
    /// passes the test. The selector then starts as at a birth, so that it can drop what it was in the middle of.
    fn take_lessons(&mut self, other: &Self, takes: impl Fn(u32) -> bool) -> Result<(), RunError> {
        let plan = Arc::clone(&self.plan);
        for (index, population) in plan.populations().iter().enumerate() {
            let selector = population.stages().find(|stage| stage.role == Some(Role::Selector));
            let Some(selector) = selector.filter(|_| takes(population.practice)) else { continue };
            let taught = &other.state.tables[index];
            let mut chunks = std::mem::take(&mut self.state.tables[index].chunks);
            for chunk in &mut chunks {
                for row in 0..chunk.ids.len() {
                    let Some(found) = taught.row_of(chunk.ids[row]) else { continue };
                    let (source, source_row) = taught.locate(found);
                    for column in selector.columns.clone() {
                        chunk.columns[column][row] = source.columns[column][source_row];
                    }
                }
                call::initialise(selector.draws(), chunk, self.seed);
                let context = TickContext { crowds: &[], ..self.context() };
                context.run(selector, Phase::Start, population, chunk)?;
            }
            self.state.tables[index].chunks = chunks;
        }
        Ok(())
    }
}
