//! Which of the creatures or places that one sense has picked up has done most to a creature's fear.
//!
//! A fright can come long after its cause, when something else is in view. So whatever the sense reports is credited
//! with how far the creature's feeling then moves away from that of the twin which lacks the sense.

use super::Cause;
use serde::{Deserialize, Serialize};

/// The source is looked for again when the sense's signals change by a factor of `JUMP`, or after `STALE` seconds if
/// they are adding to the fear.
const STALE: f32 = 0.5;
const JUMP: f32 = 2.0;
/// Beyond this many sources, the one with least credit is forgotten.
const MOST_SOURCES: usize = 8;

/// How a creature differs from its twin in one tick.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// In the sense's signals.
    pub(super) sensed: f32,
    /// In its feeling.
    pub(super) felt: f32,
    /// Whether the creature is the more afraid.
    pub(super) is_more_afraid: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Leads {
    /// Each source with its credit. The one that was found last comes last.
    sources: Vec<(Cause, f32)>,
    /// What the sense reported when that was found, and for how many seconds it has been taken on trust.
    sensed_then: f32,
    age: f32,
    /// The two parts of the last tick's gap.
    sensed: f32,
    felt: f32,
}

impl Leads {
    /// Takes in one tick, and calls `find` if the source may have changed. Where fear `lags`, the feeling in this
    /// tick comes from the last tick's source.
    pub(super) fn follow(&mut self, gap: Gap, dt: f32, lags: bool, find: impl FnOnce() -> Cause) {
        if lags {
            self.credit(gap.felt, self.sensed);
        }
        self.age += dt;
        let has_jumped =
            gap.sensed > JUMP * self.sensed_then || JUMP * gap.sensed < self.sensed_then;
        let is_stale = gap.is_more_afraid && self.age >= STALE;
        let has_changed = has_jumped || self.sensed == 0.0 || (lags && gap.sensed != self.sensed);
        if gap.sensed > 0.0 && (has_changed || is_stale) {
            self.found(find());
            self.sensed_then = gap.sensed;
            self.age = 0.0;
        }
        if !lags {
            self.credit(gap.felt, gap.sensed);
        }
        self.sensed = gap.sensed;
    }

    /// The source with most credit, or the latest of equals.
    pub(super) fn best(&self) -> Option<&Cause> {
        self.sources.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cause, _)| cause)
    }

    pub(super) fn footprint(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.sources[..])
    }

    /// What has faded from the feeling is taken from every source alike.
    fn credit(&mut self, felt: f32, sensed: f32) {
        let earlier = std::mem::replace(&mut self.felt, felt);
        if felt < earlier {
            self.sources.iter_mut().for_each(|(_, credit)| *credit *= felt / earlier);
        } else if let Some((_, credit)) = self.sources.last_mut() {
            *credit += (felt - earlier) * sensed;
        }
    }

    fn found(&mut self, cause: Cause) {
        let known = self.sources.iter().position(|(known, _)| known.has_source_of(&cause));
        let credit = known.map_or(0.0, |index| self.sources.remove(index).1);
        if self.sources.len() == MOST_SOURCES {
            let credits = self.sources.iter().map(|(_, credit)| credit.to_bits()).enumerate();
            self.sources
                .remove(credits.min_by_key(|(_, credit)| *credit).map_or(0, |(index, _)| index));
        }
        self.sources.push((cause, credit));
    }
}
