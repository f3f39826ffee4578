//! The measures that follow creatures from tick to tick: frights, bouts, time in places and survival.

use super::condition::{Condition, all};
use limbic_core::Problem;
use limbic_engine::Population;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum EventMeasure {
    Frights,
    FrightLength,
    FrightDelay,
    FalseAlarms,
    PassedOn,
    CascadeSize,
    CascadeDepth,
    WaveSpeed,
    Survival,
    /// How often a creature begins to meet these conditions.
    Bouts(Vec<Condition>),
    /// For how long it then goes on meeting them.
    BoutLength(Vec<Condition>),
    /// The share of time in the place of this name.
    TimeIn(String),
}

/// Those that need no more than a name, each with that name and its title on an axis.
const NAMED: [(EventMeasure, &str, &str); 9] = [
    (EventMeasure::Frights, "frights", "Frights (per agent-minute)"),
    (EventMeasure::FrightLength, "fright_length", "Length of a fright (s)"),
    (EventMeasure::FrightDelay, "fright_delay", "Delay after the first fright (s)"),
    (EventMeasure::FalseAlarms, "false_alarms", "Share of frights that are false alarms"),
    (EventMeasure::PassedOn, "passed_on", "Share of first frights that are passed on"),
    (EventMeasure::CascadeSize, "cascade_size", "Frights in a cascade"),
    (EventMeasure::CascadeDepth, "cascade_depth", "Depth of a cascade"),
    (EventMeasure::WaveSpeed, "wave_speed", "Speed of a wave of fright (m/s)"),
    (EventMeasure::Survival, "survival", "Share surviving"),
];

impl EventMeasure {
    /// Each of those that need no more than a name.
    pub(crate) fn standard() -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(measure, ..)| measure)
    }

    pub(super) fn named(name: &str) -> Result<Self, Problem> {
        let found = NAMED.into_iter().find(|(_, known, _)| *known == name);
        let names = NAMED.map(|(_, name, _)| name);
        found
            .map(|(measure, ..)| measure)
            .ok_or_else(|| Problem::unknown("measure of events", name, names))
    }

    /// Whether frights must be traced for it.
    pub(crate) fn is_of_frights(&self) -> bool {
        !matches!(self, Self::Survival | Self::Bouts(_) | Self::BoutLength(_) | Self::TimeIn(_))
    }

    /// The conditions of a bout.
    pub(super) fn conditions(&self) -> &[Condition] {
        match self {
            Self::Bouts(of) | Self::BoutLength(of) => of,
            _ => &[],
        }
    }

    pub(super) fn check(&self, population: &Population) -> Result<(), Problem> {
        if self.is_of_frights() && population.fright_level().is_none() {
            return Err(Problem::new(format!("`{self}` needs the signal `fear`"))
                .help("give the population an affect model"));
        }
        Ok(())
    }

    pub(super) fn is_share(&self) -> bool {
        matches!(self, Self::FalseAlarms | Self::PassedOn | Self::Survival | Self::TimeIn(_))
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Bouts(of) => format!("Bouts of {} (per agent-minute)", all(of)),
            Self::BoutLength(of) => format!("Length of a bout of {} (s)", all(of)),
            Self::TimeIn(place) => format!("Share of time in {place}"),
            _ => self.name_and_title().1.to_owned(),
        }
    }

    fn name_and_title(&self) -> (&'static str, &'static str) {
        let found = NAMED.into_iter().find(|(measure, ..)| measure == self);
        found.map_or(("", ""), |(_, name, title)| (name, title))
    }
}

/// Its name as a column.
impl fmt::Display for EventMeasure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bouts(of) => write!(f, "bouts({})", all(of)),
            Self::BoutLength(of) => write!(f, "bout_length({})", all(of)),
            Self::TimeIn(place) => write!(f, "time_in({place})"),
            _ => f.write_str(self.name_and_title().0),
        }
    }
}
