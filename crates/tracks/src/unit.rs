//! Units of length and time, as headings spell them.

use std::fmt;
use std::str::FromStr;

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Its place in `LENGTHS`.
    index: usize,
}

/// Each with its size in metres, and its spellings. A pixel has no known size.
const LENGTHS: [(Option<f64>, &[&str]); 7] = [
    (Some(1.0), &["m", "metre", "meter"]),
    (Some(1e-2), &["cm", "centimetre", "centimeter"]),
    (Some(1e-3), &["mm", "millimetre", "millimeter"]),
    (Some(1e-6), &["um", "µm", "μm", "micron", "micrometre", "micrometer"]),
    (Some(1e3), &["km", "kilometre", "kilometer"]),
    (Some(0.3048), &["ft", "foot", "feet"]),
    (None, &["px", "pixel", "pix"]),
];

const TIMES: [(f64, &[&str]); 5] = [
    (1.0, &["s", "sec", "second"]),
    (1e-3, &["ms", "msec", "millisecond"]),
    (1e-6, &["us", "µs", "μs", "microsecond"]),
    (60.0, &["min", "minute"]),
    (3600.0, &["h", "hr", "hour"]),
];

/// Whether `word` is one of the spellings, or the plural of a long one.
fn spells(spellings: &[&str], word: &str) -> bool {
    let singular = word.strip_suffix('s').filter(|singular| singular.len() > 2);
    spellings.contains(&word) || singular.is_some_and(|singular| spellings.contains(&singular))
}

/// The length in seconds of the unit that a word in lower case names.
pub(crate) fn seconds(word: &str) -> Option<f64> {
    TIMES.iter().find(|(_, spellings)| spells(spellings, word)).map(|(size, _)| *size)
}

impl Unit {
    pub(crate) const METRE: Self = Self { index: 0 };

    /// The unit that a word in lower case names.
    pub(crate) fn named(word: &str) -> Option<Self> {
        LENGTHS
            .iter()
            .position(|(_, spellings)| spells(spellings, word))
            .map(|index| Self { index })
    }

    pub(crate) fn metres(self) -> Option<f64> {
        let (metres, _) = LENGTHS[self.index];
        metres
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, spellings) = LENGTHS[self.index];
        f.write_str(spellings[0])
    }
}

impl FromStr for Unit {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::named(&word.to_lowercase()).ok_or_else(|| {
            let known = LENGTHS.map(|(_, spellings)| spellings[0]).join(", ");
            format!("`{word}` is not a unit of length; choose from {known}")
        })
    }
}
