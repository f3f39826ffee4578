//! Running at the pace of a game's frames, and where to draw a creature between two ticks.

use super::{AgentState, ControlError, Simulation};
use crate::plan::TOLERANCE;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// The most ticks that one call may run. More than this is no frame, but a mistake of units.
const MOST_TICKS: f64 = 10_000.0;

#[derive(Clone, Default)]
pub(super) struct Pacing {
    /// The seconds that have gone by since the last tick.
    pub(super) spare_time: f64,
    /// Each agent as it was before the last tick, if `advance` ran that and nothing has put it elsewhere since.
    pub(super) previous: FxHashMap<u32, Pose>,
}

#[derive(Clone, Copy)]
pub(super) struct Pose {
    position: Vec3,
    heading: Vec3,
}

impl Pacing {
    pub(super) fn footprint(&self) -> usize {
        self.previous.capacity() * 2 * size_of::<Pose>()
    }
}

impl Simulation {
    /// Lets `seconds` go by, runs each whole tick that is then due, and says how many that was. The rest of the
    /// time is kept for the next call, so the result does not depend on how time is cut into frames.
    ///
    /// One call runs at most 10,000 ticks. A game should cap a frame's time, so that a stall is not made worse
    /// by catching up.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<u32, ControlError> {
        self.check_running()?;
        let (seconds, dt) = (seconds.into(), self.in_force.dt());
        if !(0.0..=MOST_TICKS * dt).contains(&seconds) {
            let most = (MOST_TICKS * dt) as f32;
            return Err(ControlError::invalid(
                format_args!("cannot advance by {seconds} s"),
                format_args!("give a frame's time in seconds, from 0 to {most}"),
            ));
        }
        let due = self.pacing.spare_time + seconds;
        let ticks = (due / dt + TOLERANCE) as u32;
        self.log.reported.clear();
        for tick in 1..=ticks {
            if tick == ticks {
                self.note_poses();
            }
            self.run_tick()?;
        }
        self.pacing.spare_time = due - f64::from(ticks) * dt;
        Ok(ticks)
    }

    /// A creature as it should be drawn after [`advance`](Self::advance): its position and heading are on the way
    /// from those before the last tick to those after it. The picture is therefore smooth, and one tick behind.
    pub fn interpolated(&self, id: u32) -> Result<AgentState, ControlError> {
        let mut agent = self.agent(id)?;
        if let Some(before) = self.pacing.previous.get(&id) {
            let space = self.in_force.space();
            let share = (self.pacing.spare_time / self.in_force.dt()).clamp(0.0, 1.0) as f32;
            let step = space.offset(before.position, agent.position);
            agent.position = space.confine(before.position + step * share);
            agent.heading = before.heading.lerp(agent.heading, share).normalize_or(agent.heading);
        }
        Ok(agent)
    }

    fn note_poses(&mut self) {
        let mut previous = std::mem::take(&mut self.pacing.previous);
        previous.clear();
        for AgentState { id, position, heading, .. } in
            self.populations().flat_map(|members| members.agents())
        {
            previous.insert(id, Pose { position, heading });
        }
        self.pacing.previous = previous;
    }
}
