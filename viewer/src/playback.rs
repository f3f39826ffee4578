//! Running a simulation against the clock, and remembering where its creatures have been.

use glam::Vec3;
use limbic_engine::{RunError, Simulation};
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

/// How long a frame may spend on ticks. Past it the simulation falls behind, and the window stays alive.
const BUDGET: Duration = Duration::from_millis(25);
/// How many seconds of each creature's path are shown.
const TRAIL: f64 = 3.0;
/// Trails of more creatures than this would hide them.
const MOST_TRAILS: usize = 500;

pub(crate) struct Playback {
    simulation: Simulation,
    pub(crate) paused: bool,
    /// Simulated seconds to each real one.
    pace: f32,
    /// The share of a tick by which the simulation is ahead of what is shown. Showing the moments
    /// between ticks is what makes motion smooth.
    lead: f32,
    trails: BTreeMap<u32, VecDeque<Vec3>>,
}

impl Playback {
    pub(crate) fn new(simulation: Simulation) -> Self {
        Self { simulation, paused: false, pace: 1.0, lead: 0.0, trails: BTreeMap::new() }
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub(crate) fn pace(&self) -> f32 {
        self.pace
    }

    /// How many seconds before the simulation's present the picture is.
    pub(crate) fn lag(&self) -> f32 {
        self.lead * self.simulation.plan().dt() as f32
    }

    /// Where a creature was at the end of each recent tick before the last, oldest first.
    pub(crate) fn trail(&self, id: u32) -> impl Iterator<Item = Vec3> {
        self.trails.get(&id).into_iter().flatten().copied()
    }

    pub(crate) fn hasten(&mut self, factor: f32) {
        self.pace = (self.pace * factor).clamp(0.125, 256.0);
    }

    /// Lets `seconds` of real time pass. It pauses by itself at the scenario's last step.
    pub(crate) fn advance(&mut self, seconds: f32) -> Result<(), RunError> {
        let started = Instant::now();
        if !self.paused {
            self.lead -= seconds.min(0.25) * self.pace / self.simulation.plan().dt() as f32;
        }
        while self.lead < 0.0 && !self.paused && started.elapsed() < BUDGET {
            self.step()?;
            self.lead += 1.0;
            self.paused = self.simulation.tick() == self.simulation.plan().steps();
        }
        self.lead = self.lead.max(0.0);
        Ok(())
    }

    pub(crate) fn single_step(&mut self) -> Result<(), RunError> {
        (self.paused, self.lead) = (true, 0.0);
        self.step()
    }

    pub(crate) fn seek(&mut self, tick: u64) -> Result<(), RunError> {
        (self.simulation.tick()..tick).try_for_each(|_| self.step())
    }

    pub(crate) fn restart(&mut self) -> Result<(), RunError> {
        *self = Self {
            pace: self.pace,
            ..Self::new(Simulation::new(self.simulation.plan(), self.simulation.seed())?)
        };
        Ok(())
    }

    fn step(&mut self) -> Result<(), RunError> {
        let length = (TRAIL / self.simulation.plan().dt()).clamp(1.0, 100.0) as usize;
        let mut earlier = std::mem::take(&mut self.trails);
        if self.simulation.populations().map(|members| members.len()).sum::<usize>() <= MOST_TRAILS
        {
            for agent in self.simulation.populations().flat_map(|members| members.agents()) {
                let mut trail = earlier.remove(&agent.id).unwrap_or_default();
                trail.drain(..(trail.len() + 1).saturating_sub(length));
                trail.push_back(agent.position);
                self.trails.insert(agent.id, trail);
            }
        }
        self.simulation.step()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use limbic_engine::{Catalog, Plan, Recipe};
    use std::sync::Arc;

    fn drifters() -> Simulation {
        let text = "format = 1\nworld = { size = [50, 50], steps = 40 }\npopulations.motes = { count = 5, spawn.speed = 1 }";
        Simulation::new(
            &Arc::new(Plan::new(&Recipe::new("drift.toml", text), &Catalog::default()).unwrap()),
            1,
        )
        .unwrap()
    }

    #[test]
    fn playing_stops_at_the_last_step_with_the_state_of_a_plain_run() {
        let (mut playback, mut plain) = (Playback::new(drifters()), drifters());
        playback.single_step().unwrap();
        playback.restart().unwrap();
        playback.hasten(8.0);
        while !playback.paused {
            playback.advance(0.016).unwrap();
        }
        (0..40).for_each(|_| plain.step().unwrap());
        assert_eq!(playback.simulation().hash(), plain.hash());
        assert_eq!(playback.trail(0).count(), 30);
    }
}
