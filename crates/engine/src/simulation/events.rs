//! What happened to whom in a step.

use super::occupancy::Occupancy;
use super::{Address, Channel, Simulation};
use crate::plan::BodyColumns;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Something that happened to one creature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The step in which it happened, counting from 1. A change from outside belongs to the step after it.
    pub step: u64,
    /// The name of the creature's population.
    pub population: String,
    /// The creature's id.
    pub id: u32,
    /// Where the creature was.
    pub position: Vec3,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// It was born, spawned or brought on by its tracks. The scenario's first creatures have no such event.
    Born {
        /// The parent that proposed the meeting, if it has parents.
        mother: Option<u32>,
    },
    /// It died, was removed, or came to the end of its tracks.
    Died {
        /// Whoever killed it in a meeting.
        killer: Option<u32>,
    },
    /// It proposed a meeting, which was held. The partner has no event of its own.
    Met {
        /// The other creature.
        partner: u32,
    },
    /// It is in a place at the end of this step, and was not at the end of the last.
    Entered {
        /// The place's name.
        place: String,
    },
    /// It is alive, and no longer in a place that it had entered.
    Left {
        /// The place's name.
        place: String,
    },
    /// Its `fear` has reached its population's `fright` level. It is reported while frights are
    /// [traced](Simulation::trace_frights), and [`Simulation::fright`] tells more.
    Frightened {
        /// The creature that did most to cause it, if one did.
        source: Option<u32>,
        /// How the main cause reached it, if that was something that it perceived.
        channel: Option<Channel>,
    },
    /// It was frightened, and its `fear` has fallen below half of that level.
    Calmed,
}

#[derive(Clone)]
pub(super) struct EventLog {
    pub(super) is_on: bool,
    /// What has happened since the end of the last tick.
    pub(super) pending: Vec<Event>,
    pub(super) reported: Vec<Event>,
    pub(super) occupancy: Occupancy,
}

impl Default for EventLog {
    fn default() -> Self {
        Self {
            is_on: true,
            pending: Vec::new(),
            reported: Vec::new(),
            occupancy: Occupancy::default(),
        }
    }
}

impl EventLog {
    pub(super) fn footprint(&self) -> usize {
        // The names in an event are short.
        (self.pending.len() + self.reported.len()) * 2 * size_of::<Event>()
            + self.occupancy.footprint()
    }
}

impl Simulation {
    /// What happened in the last [`step`](Self::step), or in all the ticks of the last
    /// [`advance`](Self::advance), in order. It is the same on any number of threads.
    pub fn events(&self) -> &[Event] {
        &self.log.reported
    }

    /// Turns events off, or on again. It changes no result. They are on at first, and cost a look at each
    /// creature in each tick if the world has places.
    pub fn record_events(&mut self, on: bool) {
        if on != self.log.is_on {
            self.log = EventLog { is_on: on, ..EventLog::default() };
            self.restore_occupants(None);
        }
    }

    /// Notes that something has happened to an agent, unless events are off.
    pub(super) fn report(&mut self, agent: Address, kind: impl FnOnce() -> EventKind) {
        if self.log.is_on {
            let event = self.event(agent, kind());
            self.log.pending.push(event);
        }
    }

    pub(super) fn event(&self, agent: Address, kind: EventKind) -> Event {
        let (chunk, row) = self.state.tables[agent.population].locate(agent.row);
        Event {
            step: self.tick() + 1,
            population: self.in_force.populations()[agent.population].name().to_owned(),
            id: chunk.ids[row],
            position: chunk.vector(BodyColumns::POSITION, self.in_force.space().dimensions(), row),
            kind,
        }
    }

    /// Reports all that has happened up to the end of the tick that has just been run.
    pub(super) fn close_log(&mut self) {
        if !self.log.is_on {
            return;
        }
        self.report_crossings();
        let step = self.tick();
        let events = self.log.pending.drain(..).map(|event| Event { step, ..event });
        self.log.reported.extend(events);
    }
}
