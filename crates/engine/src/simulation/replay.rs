//! Populations that follow tracks: their entrances, their moves and their exits.

use super::{RunError, Simulation};
use crate::Plan;
use crate::plan::{BodyColumns, Population, TrackSegment};
use crate::table::Chunk;
use limbic_core::BATCH;
use limbic_core::host::Phase;
use std::ops::RangeInclusive;
use std::sync::Arc;

impl Simulation {
    /// Brings on the animals whose first ticks are among `entrances`, unless they have left by now.
    pub(super) fn add_replayed(
        &mut self,
        index: usize,
        entrances: RangeInclusive<u64>,
    ) -> Result<(), RunError> {
        let (plan, now) = (Arc::clone(&self.plan), self.state.tick);
        let population = &plan.worlds[self.compiled_index].populations[index];
        let Some((replay, column)) = &population.replay else { return Ok(()) };
        let present =
            replay.entering(entrances).filter(|(_, segment)| segment.ticks.contains(&now));
        for segments in present.collect::<Vec<_>>().chunks(BATCH) {
            let mut chunk = self.bodies(index, segments.len(), &population.spawn);
            for (row, (number, segment)) in segments.iter().enumerate() {
                chunk.columns[*column][row] = f32::from_bits(*number as u32);
                pose(&mut chunk, row, population, segment, &plan, now);
            }
            self.start_models(index, Phase::Start, &mut chunk)?;
            self.state.tables[index].append(chunk);
        }
        Ok(())
    }

    /// The exits and entrances of the tick that has just been reached.
    pub(super) fn update_replayed(&mut self) -> Result<(), RunError> {
        let now = self.state.tick;
        for index in 0..self.state.tables.len() {
            let Some((replay, column)) = &self.compiled().populations[index].replay else {
                continue;
            };
            let table = &self.state.tables[index];
            let is_over =
                |segment: f32| *replay.segments[segment.to_bits() as usize].ticks.end() < now;
            let over =
                table.ids().zip(table.values(*column)).filter(|(_, segment)| is_over(*segment));
            let mut gone: Vec<u32> = over.map(|(id, _)| id).collect();
            gone.sort_unstable();
            self.state.tables[index].remove(&gone);
            self.add_replayed(index, now..=now)?;
        }
        Ok(())
    }
}

/// Puts a batch where its tracks have it at `tick`. Solids do not stop it.
pub(super) fn follow(chunk: &mut Chunk, population: &Population, plan: &Plan, tick: u64) {
    let Some((replay, column)) = &population.replay else { return };
    for row in 0..chunk.ids.len() {
        let segment = &replay.segments[chunk.columns[*column][row].to_bits() as usize];
        pose(chunk, row, population, segment, plan, tick);
    }
}

fn pose(
    chunk: &mut Chunk,
    row: usize,
    population: &Population,
    segment: &TrackSegment,
    plan: &Plan,
    tick: u64,
) {
    let (body, space) = (population.signals.body, plan.space());
    let velocity = segment.step(tick, &space) / plan.dt() as f32;
    let heading = velocity.normalize_or(chunk.vector(body.heading(), body.dimensions, row));
    chunk.set_vector(BodyColumns::POSITION, body.dimensions, row, segment.position(tick, &space));
    chunk.set_vector(body.velocity(), body.dimensions, row, velocity);
    chunk.set_vector(body.heading(), body.dimensions, row, heading);
    chunk.columns[body.speed()][row] = velocity.length();
}
