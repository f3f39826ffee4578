//! Ticks and seconds, which go on unbroken when the length of a tick changes.

use crate::Plan;
use crate::plan::{TOLERANCE, TimedEvent, ticks_before};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    /// How many ticks have been run, of whatever length.
    pub(crate) tick: u64,
    /// When the length of a tick last changed, if it ever has.
    pub(super) last_change: Option<DtChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DtChange {
    tick: u64,
    time: f64,
    /// Every event up to this time had happened by then.
    events_until: f64,
}

impl Clock {
    pub(super) fn time(&self, dt: f64) -> f64 {
        let (tick, time) = self.origin();
        time + (self.tick - tick) as f64 * dt
    }

    /// How many ticks of `dt` come nearest to the time so far. A model takes the time to be its tick times
    /// `dt`, and that is frozen into every plugin, so this is the tick that models are told.
    pub(super) fn model_tick(&self, dt: f64) -> u64 {
        let (tick, time) = self.origin();
        (time / dt).round() as u64 + (self.tick - tick)
    }

    /// Whether an event happens before the next tick at the latest.
    pub(super) fn is_due(&self, event: &TimedEvent, dt: f64) -> bool {
        self.tick_of(event, dt) <= self.tick
    }

    /// The plan's events that have happened.
    pub(super) fn past<'a>(&self, plan: &'a Plan) -> &'a [TimedEvent] {
        let has_happened = |event: &TimedEvent| {
            self.tick_of(event, plan.dt()) < self.tick
                || self.last_change.is_some_and(|change| event.at <= change.events_until)
        };
        &plan.events[..plan.events.partition_point(has_happened)]
    }

    /// The same moment, after which ticks are no longer `old_dt` long.
    pub(super) fn leaving(self, old_dt: f64) -> Self {
        if self.tick == self.origin().0 {
            return self;
        }
        let time = self.time(old_dt);
        let events_until = time - old_dt * (1.0 - TOLERANCE);
        Self { last_change: Some(DtChange { tick: self.tick, time, events_until }), ..self }
    }

    fn tick_of(&self, event: &TimedEvent, dt: f64) -> u64 {
        let (tick, time) = self.origin();
        tick.saturating_add(ticks_before(event.at - time, dt))
    }

    /// The tick and the time since which ticks have had their present length.
    fn origin(&self) -> (u64, f64) {
        self.last_change.map_or((0, 0.0), |change| (change.tick, change.time))
    }
}
