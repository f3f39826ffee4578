//! Conditions that pick agents by their signals, such as `{ action = "flee", fear = { above = 0.5 } }`.

use limbic_core::Problem;
use limbic_core::host::params;
use limbic_engine::{Population, Signal};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub(super) signal: String,
    test: Test,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    OneOf(Vec<String>),
    Equals(f32),
    Within(ConditionLimits),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
struct ConditionLimits {
    above: Option<f32>,
    below: Option<f32>,
}

/// A condition on one population's signal.
#[derive(Clone, Debug)]
pub(super) enum Filter {
    /// Whether each label passes.
    Labels(Vec<bool>),
    Equals(f32),
    Within(f32, f32),
}

/// The values in `table`, each with the keys that lead to it, so that a dotted name means the same with
/// quotes or without. A table that holds one of the `final_keys` is a value.
pub(crate) fn leaves<'a>(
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
    pub(super) fn label(signal: &str, label: &str) -> Self {
        Self { signal: signal.to_owned(), test: Test::OneOf(vec![label.to_owned()]) }
    }

    pub(super) fn read_all(table: &Map<String, Value>) -> Result<Vec<Self>, Problem> {
        let read = |(path, value): (Vec<&str>, _)| {
            let test = Test::read(value).map_err(|problem| problem.under(&path))?;
            Ok(Self { signal: path.join("."), test })
        };
        leaves(table, &["above", "below"]).into_iter().map(read).collect()
    }

    /// The label, if the condition is only that the signal has it.
    pub(super) fn sole_label(&self) -> Option<&str> {
        match &self.test {
            Test::OneOf(labels) if labels.len() == 1 => Some(&labels[0]),
            _ => None,
        }
    }

    pub(super) fn bind(&self, population: &Population) -> Result<Filter, Problem> {
        let name = &self.signal;
        let labels = find(population, &self.signal)?.labels();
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
            (_, [first, ..]) => Err(Problem::new(format!("`{name}` is a label, not a number"))
                .help(format!("name one, as in `{name} = \"{first}\"`"))),
        }
    }
}

pub(super) fn find<'a>(population: &'a Population, name: &str) -> Result<&'a Signal, Problem> {
    population
        .signal(name)
        .ok_or_else(|| Problem::unknown("signal", name, population.signals().map(Signal::name)))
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
    pub(super) fn passes(&self, value: f32) -> bool {
        match self {
            Self::Labels(passes) => passes.get(value as usize) == Some(&true),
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
