//! A fault in a scenario, tied to the key that holds it.

use serde::{Deserialize, Serialize};
use std::fmt;

const SUGGESTION: &str = "did you mean";

/// What is wrong with a scenario, where, and what to do about it.
///
/// The path is relative to the table that was being read. The engine turns it into a file, a line
/// and a caret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// The keys, and array indices, that lead to the fault.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether the fault is the last key itself rather than its value.
    pub in_key: bool,
}

impl Problem {
    /// A problem with the table being read, as a whole.
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into(), help: None, in_key: false }
    }

    /// A `name` that is not among the `known` names of its `kind`, with the likeliest correction.
    pub fn unknown<S: AsRef<str>>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let help = match closest(name, &known) {
            Some(near) => format!("{SUGGESTION} `{near}`?"),
            None if known.is_empty() => format!("there is no {kind} to choose from here"),
            None => format!("choose from {}", listed(&known)),
        };
        Self::new(format!("unknown {kind} `{name}`")).help(help)
    }

    /// Whether it is an [unknown](Self::unknown) name that is close to a known one.
    pub fn is_slip(&self) -> bool {
        self.help.as_ref().is_some_and(|help| help.starts_with(SUGGESTION))
    }

    /// Signals that each need the next, where the last is the first again.
    pub fn cycle<'a>(signals: impl IntoIterator<Item = &'a str>) -> Self {
        let trail: Vec<_> = signals.into_iter().map(|signal| format!("`{signal}`")).collect();
        Self::new(format!("a cycle: {}", trail.join(" needs "))).help(
            "none of these can be worked out first, so take one of them out of another's inputs",
        )
    }

    /// Places the problem under `key`. Call it once per level, from the inside out.
    #[must_use]
    pub fn at(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// Places the problem under a whole path, given from the outside in.
    #[must_use]
    pub fn under<S: AsRef<str>>(mut self, path: &[S]) -> Self {
        self.path.splice(0..0, path.iter().map(|key| key.as_ref().to_owned()));
        self
    }

    /// Points at the last key of the path instead of its value.
    #[must_use]
    pub fn in_key(mut self) -> Self {
        self.in_key = true;
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.join("."))?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Problem {}

/// The known name that `name` is most likely a slip for.
fn closest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let most_edits =
        |candidate: &str| name.chars().count().max(candidate.chars().count()).max(3) / 3;
    known
        .iter()
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), *candidate))
        .filter(|(distance, candidate)| *distance <= most_edits(candidate))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Names in backquotes, cut short when there are too many to read.
pub(crate) fn listed(names: &[&str]) -> String {
    const MOST: usize = 30;
    let shown: Vec<_> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    match names.len().saturating_sub(MOST) {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_its_correction_and_anything_else_the_list() {
        let known = ["radius", "count"];
        let help = |name| Problem::unknown("key", name, known).help.unwrap();
        assert_eq!(help("raduis"), "did you mean `radius`?");
        assert_eq!(help("COUNT"), "did you mean `count`?");
        assert_eq!(help("colour"), "choose from `radius`, `count`");
    }

    #[test]
    fn paths_grow_from_the_inside_out() {
        let problem = Problem::new("wrong").at(2).at("points").under(&["fences", "pen"]);
        assert_eq!(problem.to_string(), "fences.pen.points.2: wrong");
    }
}
