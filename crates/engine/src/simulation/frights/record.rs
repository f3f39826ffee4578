//! What is known of one fright.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One creature's fright, and its place in a cascade. A cascade is a fright that was not caught from another
/// creature, with all that were caught from it, directly or in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fright {
    /// How it began.
    pub onset: Arc<Onset>,
    /// The fright that it was caught from, if it was.
    pub caught_from: Option<Arc<Onset>>,
    /// The first fright of its cascade, which may be this one.
    pub first: Arc<Onset>,
    /// How many times fright was passed on between that one and this.
    pub depth: u32,
    /// The time at which the creature calmed down or was found to have died, if it has.
    pub ended: Option<f64>,
}

/// The moment at which a creature took fright.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Onset {
    /// The creature's id.
    pub id: u32,
    /// The name of its population.
    pub population: Arc<str>,
    /// The step, counting from 1.
    pub step: u64,
    /// The time at the end of that step, in seconds.
    pub time: f64,
    /// Where the creature was.
    pub position: Vec3,
    /// What it perceived that raised its fear, the strongest first. There is none if the fear had another source.
    pub causes: Vec<Cause>,
}

/// One sense's part in a fright.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// The name of the sensor's table, or `affect` if the affect model looks for itself.
    pub sense: Arc<str>,
    /// There is none for a field that is no odour, or for a signal that was set from outside.
    pub channel: Option<Channel>,
    /// What the sense picked up, if that could be found.
    pub source: Option<Source>,
    /// The odour, if the channel is scent.
    pub odour: Option<Arc<str>>,
    /// How many more creatures added to it. For a scent, these are the ones that added a quarter as much or more.
    pub others: usize,
    /// Whether the creature would have been frightened by then without the other senses.
    pub is_enough: bool,
    /// Whether the source was frightened when its state was read.
    pub(super) showed_fright: bool,
}

/// The way by which a cause reached a creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// It saw a creature or a place, or sensed one directly in another way.
    Sight,
    /// It smelt an odour.
    Scent,
    /// It noticed the state of a frightened creature, or of one of its own kind.
    Neighbour,
}

/// What a sense picked up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Source {
    /// A creature.
    Creature {
        /// Its id.
        id: u32,
        /// The name of its population.
        population: Arc<str>,
        /// Where it was when it was seen, or when it gave off the scent.
        position: Vec3,
    },
    /// The place of this name.
    Place(String),
}

impl Onset {
    /// The creature that did most to cause it, if one did.
    pub fn source(&self) -> Option<u32> {
        match self.causes.first()?.source {
            Some(Source::Creature { id, .. }) => Some(id),
            _ => None,
        }
    }

    /// The channel of its main cause.
    pub fn channel(&self) -> Option<Channel> {
        self.causes.first()?.channel
    }
}

impl Cause {
    /// Whether two causes name the same creature, the same place, or both nothing.
    pub(super) fn has_source_of(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Some(Source::Creature { id, .. }), Some(Source::Creature { id: other, .. })) => {
                id == other
            }
            (own, other) => own == other,
        }
    }
}

impl Channel {
    /// Its name in `events.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sight => "sight",
            Self::Scent => "scent",
            Self::Neighbour => "neighbour",
        }
    }
}
