//! Firing the events whose conditions have come true.

use super::{RunError, Simulation};
use crate::plan::{Past, Trigger, ticks_before};
use glam::Vec3;
use std::sync::Arc;

impl Simulation {
    /// Gives each event whose condition holds the present time, so that it is due.
    pub(super) fn fire_triggers(&mut self) -> Result<(), RunError> {
        let plan = Arc::clone(&self.in_force);
        let past = plan.events[..self.next_event].last();
        let now = past.map_or(0.0, |event| event.at).max(self.time());
        let before = self.state.control.fired.len();
        for trigger in &plan.triggers {
            if ticks_before(trigger.from - self.time(), plan.dt()) == 0 && self.holds(trigger)? {
                self.state.control.fired.push((trigger.event.clone(), now));
            }
        }
        if self.state.control.fired.len() > before {
            let past = Past { fired: &self.state.control.fired, plan: Some(&plan) };
            let amended = self.plan.amended(plan.overruled.clone(), past);
            self.in_force = amended.map_err(|error| RunError::new(self.tick() + 1, error))?;
        }
        Ok(())
    }

    fn holds(&self, trigger: &Trigger) -> Result<bool, RunError> {
        let members = trigger.population.and_then(|index| self.populations().nth(index));
        let mut counts = vec![true; members.map_or(1, |members| members.len())];
        for (signal, filter) in &trigger.tests {
            let values = match members {
                Some(members) => members.values(signal)?,
                None => self.sample(signal, &[Vec3::ZERO])?,
            };
            counts
                .iter_mut()
                .zip(values)
                .for_each(|(counts, value)| *counts &= filter.passes(value));
        }
        if let (Some(members), Some(place)) = (members, &trigger.inside) {
            let (area, space) = (self.live_places().area(place), self.in_force.space());
            for (counts, agent) in counts.iter_mut().zip(members.agents()) {
                *counts &= area.is_some_and(|area| area.form.contains(&space, agent.position));
            }
        }
        Ok(trigger.fires(counts.iter().filter(|counts| **counts).count(), counts.len()))
    }
}
