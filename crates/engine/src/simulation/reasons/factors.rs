//! The signals that a choice can depend on, and the values to try in their place.

use super::SignalValue;
use super::look_ahead::{LookAhead, Setting, is_derived};
use crate::plan::{Stage, Storage};
use crate::{RunError, Signal};
use limbic_core::host::Role;

/// Only this many signals are tried, those that the selector and the motives read first.
const MOST_FACTORS: usize = 64;
/// The signals that run from 0 to 1 whatever writes them.
const SHARED: [&str; 5] = ["threat", "alarm", "hunger", "company", "fear"];
/// What a signal of no stated range is tried at, besides some multiples of its own value.
const LADDER: [f32; 8] = [2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, -1.0];

/// A signal that a mind reads and that is not just worked out from others.
pub(super) struct Factor<'a> {
    pub(super) signal: &'a Signal,
    now: f32,
    /// Whether the selector or a motive reads it. Any other acts through the feeling.
    pub(super) is_direct: bool,
    /// Whether it is a trait that reads nothing, and so stays as it is for life.
    is_fixed: bool,
    /// Whether an affect model writes it.
    is_feeling: bool,
}

impl<'a> Factor<'a> {
    pub(super) fn all(look_ahead: &LookAhead<'a>) -> Result<Vec<Self>, RunError> {
        let population = look_ahead.population;
        let chooses =
            |stage: &Stage| stage.role == Some(Role::Selector) || stage.is_among("actions");
        let feels = |stage: &Stage| stage.role == Some(Role::Affect);
        let mut factors = Vec::new();
        let mut visited = Vec::new();
        for is_direct in [true, false] {
            let readers = population.mind.iter();
            let readers = readers.filter(|one| if is_direct { chooses(one) } else { feels(one) });
            let mut pending: Vec<Storage> = readers.flat_map(|one| one.numbers.clone()).collect();
            pending.reverse();
            while let Some(storage) = pending.pop() {
                if visited.contains(&storage) {
                    continue;
                }
                visited.push(storage);
                let Some(signal) = population.signals.stored_at(storage) else { continue };
                let writer = signal.column().and_then(|column| population.writer(column));
                match writer {
                    Some(writer) if is_derived(writer) => {
                        pending.extend(writer.numbers.iter().rev())
                    }
                    Some(writer) if chooses(writer) || writer.role == Some(Role::Steering) => {}
                    Some(writer) if feels(writer) && !is_direct => {}
                    _ => factors.push(Self {
                        signal,
                        now: look_ahead.value_of(signal)?,
                        is_direct,
                        is_feeling: writer.is_some_and(feels),
                        is_fixed: writer
                            .is_some_and(|one| one.model.is_none() && one.reads.is_empty()),
                    }),
                }
            }
        }
        factors.truncate(MOST_FACTORS);
        Ok(factors)
    }

    /// Whether it is neither a part of the feeling nor of the creature's character.
    pub(super) fn is_circumstance(&self) -> bool {
        !(self.is_feeling || self.is_fixed || self.is_label())
    }

    pub(super) fn is_label(&self) -> bool {
        !self.signal.labels().is_empty()
    }

    /// The ways to go without it: zero for a number, and every other name for a label.
    pub(super) fn removals(&'a self) -> Vec<Setting<'a>> {
        if self.is_label() { self.levels() } else { self.settings([0.0]) }
    }

    /// Values from all over its range.
    pub(super) fn levels(&'a self) -> Vec<Setting<'a>> {
        if self.is_label() {
            return self.settings((0..self.signal.labels().len()).map(|label| label as f32));
        }
        let tenths = |[low, high]: [f32; 2]| {
            (0..=10_u8).map(move |step| (low * 10.0 + (high - low) * f32::from(step)) / 10.0)
        };
        match self.bounds() {
            Some(bounds) => self.settings(tenths(bounds)),
            None => {
                let multiples = [0.5, 2.0].map(|times| rounded(self.now * times));
                let ladder = LADDER.into_iter().filter(|value| *value > 0.0 || self.now < 0.0);
                self.settings(tenths([0.0, 1.0]).chain(ladder).chain(multiples))
            }
        }
    }

    /// Its least and its greatest, or every other name of a label.
    pub(super) fn extremes(&'a self) -> Vec<Setting<'a>> {
        if self.is_label() {
            return self.levels();
        }
        self.settings(self.bounds().unwrap_or([0.0, rounded(2.0 * self.now).max(1.0)]))
    }

    /// Its range, unless that is too wide to be one that it really covers.
    fn bounds(&self) -> Option<[f32; 2]> {
        let (low, high) = self.signal.range().into_inner();
        let is_shared = SHARED.contains(&self.signal.name()) && (0.0..=1.0).contains(&self.now);
        if high - low <= 100.0 { Some([low, high]) } else { is_shared.then_some([0.0, 1.0]) }
    }

    /// Those of some values that it could have, and does not.
    fn settings(&'a self, values: impl IntoIterator<Item = f32>) -> Vec<Setting<'a>> {
        let is_other = |value: &f32| *value != self.now && self.signal.range().contains(value);
        values.into_iter().filter(is_other).map(|value| Setting { factor: self, value }).collect()
    }
}

impl Setting<'_> {
    pub(super) fn value(&self) -> SignalValue {
        let Factor { signal, now, .. } = self.factor;
        SignalValue { signal: signal.name().to_owned(), now: *now, tried: self.value }
    }

    /// How large a change it is, as a share of the signal's range. A change of character counts as larger than
    /// any change of circumstance.
    pub(super) fn size(&self) -> f32 {
        let Self { factor, value } = self;
        let range = match factor.bounds() {
            Some([low, high]) => high - low,
            None => factor.now.abs().max(value.abs()).max(1.0),
        };
        let size = if factor.is_label() { 0.5 } else { (value - factor.now).abs() / range };
        size + f32::from(factor.is_fixed)
    }
}

/// To two significant figures, so that the value which is tried is the one that is shown.
fn rounded(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
