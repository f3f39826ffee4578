//! Populations that follow tracks: their entrances, their moves and their exits.

use super::{Body, RunError, Simulation};
use crate::plan::{Population, TrackSegment};
use crate::table::Chunk;
use glam::Vec3;
use limbic_core::host::Phase;
use limbic_core::{BATCH, Space};
use std::ops::RangeInclusive;
use std::sync::Arc;

impl Simulation {
    /// Adds the animals whose first ticks are among `entrances`, unless they have left by now.
    pub(super) fn add_replayed(
        &mut self,
        index: usize,
        entrances: RangeInclusive<u64>,
    ) -> Result<(), RunError> {
        let (plan, now) = (Arc::clone(&self.in_force), self.model_tick());
        let population = &plan.worlds[self.compiled_index].populations[index];
        let Some(replayed) = &population.replayed else { return Ok(()) };
        let entering = replayed.replay.entering(entrances);
        let present: Vec<_> =
            entering.filter(|(_, segment)| segment.ticks.contains(&now)).collect();
        for segments in present.chunks(BATCH) {
            let mut chunk = self.newcomers(
                index,
                segments.len(),
                &population.spawn,
                &self.compiled().obstacles.index,
            );
            for (row, (number, segment)) in segments.iter().enumerate() {
                chunk.columns[replayed.column][row] = f32::from_bits(*number as u32);
                let body = body(segment, &plan.space(), plan.dt(), now);
                body.write(population.signals.body, &mut chunk, row);
            }
            self.start_models(index, Phase::Start, &mut chunk)?;
            self.admit(index, chunk, |_| None);
        }
        Ok(())
    }

    /// The exits and entrances of the tick that has just been reached.
    pub(super) fn update_replayed(&mut self) -> Result<(), RunError> {
        let now = self.model_tick();
        for index in 0..self.state.tables.len() {
            let Some(replayed) = &self.compiled().populations[index].replayed else { continue };
            let table = &self.state.tables[index];
            let mut gone = Vec::new();
            for (id, number) in table.ids().zip(table.values(replayed.column)) {
                if *replayed.replay.segments[number.to_bits() as usize].ticks.end() < now {
                    gone.push(id);
                }
            }
            gone.sort_unstable();
            self.remove_from(index, &gone, |_| None);
            self.add_replayed(index, now..=now)?;
        }
        Ok(())
    }
}

/// Puts a batch where its tracks have it at `tick`. Solids do not stop it.
pub(super) fn follow(
    chunk: &mut Chunk,
    population: &Population,
    space: &Space,
    dt: f64,
    tick: u64,
) {
    let Some(replayed) = &population.replayed else { return };
    for row in 0..chunk.ids.len() {
        let number = chunk.columns[replayed.column][row].to_bits() as usize;
        let body = body(&replayed.replay.segments[number], space, dt, tick);
        body.write(population.signals.body, chunk, row);
    }
}

fn body(segment: &TrackSegment, space: &Space, dt: f64, tick: u64) -> Body {
    let velocity = segment.step(tick, space) / dt as f32;
    Body { position: segment.position(tick, space), velocity, heading: Vec3::ZERO }
}
