//! Conditions that pick agents by their signals, such as `{ action = "flee", fear = { above = 0.5 } }`.

use super::params;
use crate::Problem;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::fmt;

/// A test of one signal.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The signal's name.
    pub signal: String,
    test: Test,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    OneOf(Vec<String>),
    Equals(f32),
    Within(ConditionLimits),
    /// From the first value, up to but not including the second.
    FromUpTo(Option<f32>, Option<f32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
struct ConditionLimits {
    above: Option<f32>,
    below: Option<f32>,
}

/// A condition on a signal whose labels are known.
#[derive(Clone, Debug)]
pub enum Filter {
    /// Whether each label passes.
    Labels(Vec<bool>),
    /// The one value that passes.
    Equals(f32),
    /// The values between these two pass.
    Within(f32, f32),
}

/// The values in `table`, each with the keys that lead to it, so that a dotted name means the same with
/// quotes or without. A table that holds one of the `final_keys` is a value.
pub fn leaves<'a>(
    table: &'a Map<String, Value>,
    final_keys: &[&str],
) -> Vec<(Vec<&'a str>, &'a Value)> {
    let mut found = Vec::new();
    for (key, value) in table {
        let leads_on = |inner: &&Map<_, _>| {
            !inner.is_empty() && !final_keys.iter().any(|key| inner.contains_key(*key))
        };
        match value.as_object().filter(leads_on) {
            Some(inner) => found.extend(
                leaves(inner, final_keys)
                    .into_iter()
                    .map(|(path, value)| ([&[key.as_str()], &path[..]].concat(), value)),
            ),
            None => found.push((vec![key.as_str()], value)),
        }
    }
    found
}

impl Condition {
    /// That a signal has this label.
    pub fn label(signal: &str, label: &str) -> Self {
        Self { signal: signal.to_owned(), test: Test::OneOf(vec![label.to_owned()]) }
    }

    /// That a number is at least `from` and less than `up_to`.
    pub fn from_up_to(signal: &str, from: Option<f32>, up_to: Option<f32>) -> Self {
        Self { signal: signal.to_owned(), test: Test::FromUpTo(from, up_to) }
    }

    /// One condition for each signal of a table.
    pub fn read_all(table: &Map<String, Value>) -> Result<Vec<Self>, Problem> {
        let read = |(path, value): (Vec<&str>, _)| {
            let test = Test::read(value).map_err(|problem| problem.under(&path))?;
            Ok(Self { signal: path.join("."), test })
        };
        leaves(table, &["above", "below"]).into_iter().map(read).collect()
    }

    /// The labels that pass. A condition on a number has none.
    pub fn labels(&self) -> &[String] {
        match &self.test {
            Test::OneOf(labels) => labels,
            _ => &[],
        }
    }

    /// The test of a signal that has these labels, which for a number are none.
    pub fn bind(&self, labels: &[String]) -> Result<Filter, Problem> {
        let name = &self.signal;
        match (&self.test, labels) {
            (Test::OneOf(_), []) => Err(Problem::new(format!("`{name}` is a number, not a label"))
                .help(format!("write `{name} = {{ above = … }}` or `{{ below = … }}`"))),
            (Test::OneOf(wanted), _) => match wanted.iter().find(|label| !labels.contains(label)) {
                Some(stray) => Err(Problem::unknown(name, stray, labels)),
                None => {
                    Ok(Filter::Labels(labels.iter().map(|label| wanted.contains(label)).collect()))
                }
            },
            (Test::Equals(value), []) => Ok(Filter::Equals(*value)),
            (Test::Within(ConditionLimits { above, below }), []) => Ok(Filter::Within(
                above.unwrap_or(f32::NEG_INFINITY),
                below.unwrap_or(f32::INFINITY),
            )),
            (Test::FromUpTo(from, up_to), []) => Ok(Filter::Within(
                from.map_or(f32::NEG_INFINITY, f32::next_down),
                up_to.unwrap_or(f32::INFINITY),
            )),
            (_, [first, ..]) => Err(Problem::new(format!("`{name}` is a label, not a number"))
                .help(format!("name one, as in `{name} = \"{first}\"`"))),
        }
    }
}

impl Test {
    fn read(spec: &Value) -> Result<Self, Problem> {
        match spec {
            Value::String(label) => Ok(Self::OneOf(vec![label.clone()])),
            Value::Array(labels) if !labels.is_empty() => params::read(spec).map(Self::OneOf),
            Value::Number(_) => params::read(spec).map(Self::Equals),
            Value::Object(limits) if !limits.is_empty() => match params::read(spec)? {
                ConditionLimits { above: Some(above), below: Some(below) } if above >= below => {
                    Err(Problem::new(format!("nothing is both above {above} and below {below}"))
                        .help("make `above` the smaller"))
                }
                limits => Ok(Self::Within(limits)),
            },
            _ => Err(Problem::new("this is not a condition")
                .help("give a label, a list of labels, a number, or { above = …, below = … }")),
        }
    }
}

impl Filter {
    /// Whether a value of the signal meets the condition.
    #[inline]
    pub fn passes(&self, value: f32) -> bool {
        match self {
            Self::Labels(passes) => value >= 0.0 && passes.get(value as usize) == Some(&true),
            Self::Equals(wanted) => value == *wanted,
            Self::Within(above, below) => *above < value && value < *below,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = &self.signal;
        match &self.test {
            Test::OneOf(labels) => write!(f, "{signal}={}", labels.join("|")),
            Test::Equals(value) => write!(f, "{signal}={value}"),
            Test::FromUpTo(Some(from), Some(up_to)) => write!(f, "{from}<={signal}<{up_to}"),
            Test::FromUpTo(Some(from), None) => write!(f, "{signal}>={from}"),
            Test::FromUpTo(None, up_to) => write!(f, "{signal}<{}", up_to.unwrap_or(f32::INFINITY)),
            Test::Within(ConditionLimits { above: Some(above), below: Some(below) }) => {
                write!(f, "{above}<{signal}<{below}")
            }
            Test::Within(ConditionLimits { above: Some(above), .. }) => {
                write!(f, "{signal}>{above}")
            }
            Test::Within(ConditionLimits { below, .. }) => {
                write!(f, "{signal}<{}", below.unwrap_or(f32::INFINITY))
            }
        }
    }
}
