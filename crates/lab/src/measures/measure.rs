//! What can be measured, and what it is called.

use super::EventMeasure;
use super::condition::{self, Condition, all};
use limbic_core::Problem;
use limbic_engine::Population;
use std::fmt;
use std::ops::RangeInclusive;

/// A way to get one number from a population over a stretch of time.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Standard(Standard),
    /// A statistic of a signal, over the agents and frames that meet every condition.
    Signal {
        statistic: Statistic,
        signal: String,
        among: Vec<Condition>,
    },
    /// Of the agents and frames that meet `among`, the share that also meet `of`.
    Share {
        of: Vec<Condition>,
        among: Vec<Condition>,
    },
    /// A measure of what happens to the agents that meet `among`.
    Event {
        what: EventMeasure,
        among: Vec<Condition>,
    },
}

/// The measures that every comparison takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    Count,
    Polarisation,
    NearestNeighbour,
    Spread,
    Speed,
    Complexity,
    ComplexityCentred,
    Rotation,
    Groups,
    LargestGroup,
    Switching,
    AffectSwitching,
    Births,
    Deaths,
}

/// A measure or a statistic, with its name in tables and its title on an axis.
struct Named<T> {
    what: T,
    name: &'static str,
    title: &'static str,
}

/// In the order of the enum.
const STANDARD: [Named<Standard>; 14] = [
    Named { what: Standard::Count, name: "count", title: "Number alive" },
    Named { what: Standard::Polarisation, name: "polarisation", title: "Polarisation (0 to 1)" },
    Named {
        what: Standard::NearestNeighbour,
        name: "nearest_neighbour",
        title: "Nearest neighbour (m)",
    },
    Named { what: Standard::Spread, name: "spread", title: "Spread (m)" },
    Named { what: Standard::Speed, name: "speed", title: "Speed (m/s)" },
    Named { what: Standard::Complexity, name: "complexity", title: "Complexity Ω" },
    Named {
        what: Standard::ComplexityCentred,
        name: "complexity_centred",
        title: "Complexity Ω, centred",
    },
    Named { what: Standard::Rotation, name: "rotation", title: "Rotation (0 to 1)" },
    Named { what: Standard::Groups, name: "groups", title: "Separate groups" },
    Named {
        what: Standard::LargestGroup,
        name: "largest_group",
        title: "Share in the largest group",
    },
    Named {
        what: Standard::Switching,
        name: "switching",
        title: "Changes of action (per agent-minute)",
    },
    Named {
        what: Standard::AffectSwitching,
        name: "affect_switching",
        title: "Changes of affect (per agent-minute)",
    },
    Named { what: Standard::Births, name: "births", title: "Births" },
    Named { what: Standard::Deaths, name: "deaths", title: "Deaths" },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Mean,
    Sd,
    Min,
    Max,
    Total,
    Last,
}

/// Those that can be asked of a signal.
const STATISTICS: [Named<Statistic>; 4] = [
    Named { what: Statistic::Mean, name: "mean", title: "Mean" },
    Named { what: Statistic::Sd, name: "sd", title: "Standard deviation of" },
    Named { what: Statistic::Min, name: "min", title: "Least" },
    Named { what: Statistic::Max, name: "max", title: "Greatest" },
];

impl Measure {
    pub(crate) fn standard() -> impl Iterator<Item = Self> {
        STANDARD.iter().map(|named| Self::Standard(named.what))
    }

    pub(crate) fn of_signal(statistic: Statistic, signal: &str) -> Self {
        Self::Signal { statistic, signal: signal.to_owned(), among: Vec::new() }
    }

    /// The share of time for which `signal` has this label.
    pub(crate) fn budget(signal: &str, label: &str) -> Self {
        Self::Share { of: vec![Condition::label(signal, label)], among: Vec::new() }
    }

    /// The measure that a name such as `speed`, `action.flee` or `fear.mean` spells out.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let standard = STANDARD.iter().find(|named| named.name == name);
        let budget = || {
            let (signal, label) = name.split_once('.')?;
            ["action", "affect"].contains(&signal).then(|| Self::budget(signal, label))
        };
        let of_signal = || {
            let (signal, ending) = name.rsplit_once('.')?;
            let named = STATISTICS.iter().find(|named| named.name == ending)?;
            Some(Self::of_signal(named.what, signal))
        };
        let of_events = || EventMeasure::named(name).ok().map(Self::from);
        standard
            .map(|named| Self::Standard(named.what))
            .or_else(budget)
            .or_else(of_signal)
            .or_else(of_events)
    }

    /// Why this population cannot be measured so, if it cannot.
    pub(crate) fn check(&self, population: &Population) -> Result<(), Problem> {
        let (of, among): (&[Condition], &[Condition]) = match self {
            Self::Standard(Standard::AffectSwitching) if population.affects().is_empty() => {
                return Err(Problem::new("there are no affects to switch between")
                    .help("give the population an affect model"));
            }
            Self::Standard(_) => return Ok(()),
            Self::Signal { signal, among, .. } => {
                if let [first, ..] = condition::find(population, signal)?.labels() {
                    return Err(Problem::new(format!("`{signal}` is a label, not a number"))
                        .help(format!("measure {{ share = {{ {signal} = \"{first}\" }} }}")));
                }
                (&[], among)
            }
            Self::Share { of, among } => (of, among),
            Self::Event { what, among } => {
                what.check(population)?;
                (what.conditions(), among)
            }
        };
        for condition in of.iter().chain(among) {
            super::condition::bind(condition, population)?;
        }
        Ok(())
    }

    /// What it measures, if that is events.
    pub fn as_event(&self) -> Option<&EventMeasure> {
        let Self::Event { what, .. } = self else { return None };
        Some(what)
    }

    /// If it is part of a time budget, the signal and the label.
    pub fn as_budget(&self) -> Option<(&str, &str)> {
        let Self::Share { of, among } = self else { return None };
        let ([only], []) = (&of[..], &among[..]) else { return None };
        let [label] = only.labels() else { return None };
        Some((&only.signal, label))
    }

    /// Whether it has a value at each moment, as opposed to one for a whole stretch of time.
    pub(crate) fn has_series(&self) -> bool {
        !matches!(self, Self::Standard(Standard::Complexity | Standard::ComplexityCentred))
    }

    /// The least and the most that it can be for this population.
    pub fn limits(&self, population: &Population) -> [f64; 2] {
        match self {
            Self::Share { .. }
            | Self::Standard(
                Standard::Polarisation | Standard::Rotation | Standard::LargestGroup,
            ) => [0.0, 1.0],
            Self::Event { what, .. } if what.is_share() => [0.0, 1.0],
            Self::Standard(_)
            | Self::Event { .. }
            | Self::Signal { statistic: Statistic::Sd, .. } => [0.0, f64::MAX],
            Self::Signal { signal, .. } => {
                let range =
                    population.signal(signal).map_or(f32::MIN..=f32::MAX, |signal| signal.range());
                [*range.start(), *range.end()].map(f64::from)
            }
        }
    }

    /// How its frames are reduced to one number.
    pub(super) fn statistic(&self) -> Statistic {
        match self {
            Self::Signal { statistic, .. } => *statistic,
            Self::Standard(Standard::Count) => Statistic::Last,
            Self::Standard(Standard::Births | Standard::Deaths) => Statistic::Total,
            _ => Statistic::Mean,
        }
    }

    /// The label of its axis.
    pub fn title(&self) -> String {
        let (what, among) = match self {
            Self::Standard(standard) => return STANDARD[*standard as usize].title.to_owned(),
            Self::Signal { statistic, signal, among } => {
                let unit = if signal == "speed" { " (m/s)" } else { "" };
                (format!("{} {signal}{unit}", STATISTICS[*statistic as usize].title), among)
            }
            Self::Share { of, among } => (format!("Share of time with {}", all(of)), among),
            Self::Event { what, among } => (what.title(), among),
        };
        if among.is_empty() { what } else { format!("{what} where {}", all(among)) }
    }
}

impl From<EventMeasure> for Measure {
    fn from(what: EventMeasure) -> Self {
        Self::Event { what, among: Vec::new() }
    }
}

/// Its name as a column.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((signal, label)) = self.as_budget() {
            return write!(f, "{signal}.{label}");
        }
        let among = match self {
            Self::Standard(standard) => return f.write_str(STANDARD[*standard as usize].name),
            Self::Signal { statistic, signal, among } => {
                write!(f, "{signal}.{}", STATISTICS[*statistic as usize].name)?;
                among
            }
            Self::Share { of, among } => {
                write!(f, "share({})", all(of))?;
                among
            }
            Self::Event { what, among } => {
                write!(f, "{what}")?;
                among
            }
        };
        if among.is_empty() { Ok(()) } else { write!(f, "[{}]", all(among)) }
    }
}

/// A stretch of a run: after `from` seconds, up to and including `to`.
#[derive(Clone, Debug)]
pub struct Window {
    pub(crate) name: String,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

impl Window {
    pub(crate) fn new(name: Option<&str>, [from, to]: [f64; 2]) -> Result<Self, Problem> {
        if !(0.0 <= from && from <= to && 0.0 < to && to.is_finite()) {
            return Err(Problem::new(format!("{from} to {to} is not a stretch of a run"))
                .help("give two times in seconds, from 0 up, the earlier first"));
        }
        Ok(Self { name: name.map_or_else(|| format!("{from}-{to}s"), str::to_owned), from, to })
    }

    /// Such as "chase, 20–45 s".
    pub fn title(&self) -> String {
        let Self { name, from, to } = self;
        let times = if from == to { format!("at {to} s") } else { format!("{from}–{to} s") };
        if *name == format!("{from}-{to}s") { times } else { format!("{name}, {times}") }
    }

    /// The ticks in it. A window shorter than a tick is the last tick before its end.
    pub(crate) fn ticks(&self, dt: f64) -> RangeInclusive<u64> {
        let before = (self.from / dt + 1e-6) as u64;
        let last = (self.to / dt + 1e-6) as u64;
        before.saturating_add(1).min(last).max(1)..=last
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.to) == (other.from, other.to)
    }
}

/// One measure over one stretch of time: a column of `runs.csv`.
#[derive(Clone, Debug)]
pub struct MeasureColumn {
    /// The measure's name, without the window's.
    pub stem: String,
    pub measure: Measure,
    pub window: Option<Window>,
}

impl MeasureColumn {
    pub fn name(&self) -> String {
        match &self.window {
            Some(window) => format!("{}@{}", self.stem, window.name),
            None => self.stem.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_name_spells_out_its_measure() {
        let others = ["action.flee", "affect.fear", "mind.fear.sd"].map(Measure::named);
        for measure in Measure::standard().chain(others.map(Option::unwrap)) {
            assert_eq!(Measure::named(&measure.to_string()), Some(measure));
        }
        let table = json!({ "mean": "speed", "where": { "mind": { "fear": { "below": 0 } }, "action": ["a", "b"] } });
        assert_eq!(
            Measure::read(&table).unwrap().to_string(),
            "speed.mean[mind.fear<0 & action=a|b]"
        );
    }

    #[test]
    fn windows_that_meet_share_no_tick() {
        let ticks = |times| Window::new(None, times).unwrap().ticks(0.1);
        assert_eq!([[0.0, 0.3], [0.3, 0.7], [0.7, 0.7]].map(ticks), [1..=3, 4..=7, 7..=7]);
    }
}
