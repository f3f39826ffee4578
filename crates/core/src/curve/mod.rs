//! The one kind of function that scenarios write: a number, a random draw, a signal, or a shaped
//! combination of them.

mod formula;
mod parse;
mod plotted;
mod shape;

pub use formula::Formula;
pub(crate) use parse::{LATER_SOURCES, SHAPES, SOURCES};
pub use plotted::Plotted;
pub(crate) use shape::{Fold, Shape};

use crate::{Distribution, Problem};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// A per-agent number as the scenario gives it.
///
/// Use it as the type of a parameter, and [`Setup::curve`](crate::Setup::curve) turns it into an
/// input. A `#[schemars(range(…))]` on the parameter refuses constants outside the range at load, and
/// holds whatever depends on signals within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    written: Value,
    pub(crate) term: Term<Leaf>,
    pub(crate) path: Vec<String>,
    pub(crate) range: RangeInclusive<f32>,
}

/// A curve's tree, with leaves that are names before they are bound, and columns afterwards.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term<L> {
    Constant(f32),
    Leaf(L),
    Fold(Fold, Vec<Term<L>>),
    Shaped(Shape, Box<Term<L>>),
    /// 1 in the ticks in which something happens that has this rate per second, and otherwise 0.
    Chance(Chance, Box<Term<L>>),
}

/// What keys the draws of a chance: its place in the curve before it is bound, and a purpose afterwards.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chance {
    pub(crate) path: Vec<String>,
    pub(crate) purpose: u64,
}

/// A signal or a draw, and the keys that lead to it from the top of its curve.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leaf {
    Signal { name: String, path: Vec<String>, in_key: bool, default: Option<f32> },
    Draw { distribution: Distribution, path: Vec<String> },
}

/// A curve with its path in the scenario and the range that it must keep to. The parameter reader wraps each curve in one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LocatedCurve {
    #[serde(rename = "placed_curve")]
    pub(crate) written: Value,
    pub(crate) path: Vec<String>,
    pub(crate) range: RangeInclusive<f32>,
}

impl LocatedCurve {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        value.get("placed_curve").and_then(|_| Self::deserialize(value).ok())
    }
}

impl Curve {
    /// The `format` that marks a curve in a JSON Schema.
    pub const FORMAT: &str = "curve";

    /// The same number for every agent.
    pub fn constant(value: f32) -> Self {
        Self::written(json!(value))
    }

    /// A number drawn evenly for each agent at birth.
    pub fn uniform(low: f32, high: f32) -> Self {
        Self::written(json!([low, high]))
    }

    /// The value of a signal.
    pub fn signal(name: &str) -> Self {
        Self::written(json!(name))
    }

    /// A weighted sum of signals.
    pub fn sum(weights: &[(&str, f32)]) -> Self {
        let weights = weights.iter().map(|(name, weight)| (*name, *weight));
        Self::written(json!({ "sum": Value::from_iter(weights) }))
    }

    /// This curve through straight lines between `points`, which are in order of x.
    #[must_use]
    pub fn points(self, points: &[[f32; 2]]) -> Self {
        self.with("points", json!(points))
    }

    /// This curve through a sigmoid that passes ½ at `mid`.
    #[must_use]
    pub fn sigmoid(self, mid: f32, slope: f32) -> Self {
        self.with("sigmoid", json!({ "mid": mid, "slope": slope }))
    }

    /// This curve through a ramp that is 0 at `zero` and 1 at `one`, and level beyond them.
    #[must_use]
    pub fn linear(self, zero: f32, one: f32) -> Self {
        self.with("linear", json!([zero, one]))
    }

    /// This curve stretched so that 0 becomes `low` and 1 becomes `high`.
    #[must_use]
    pub fn range(self, low: f32, high: f32) -> Self {
        self.with("range", json!([low, high]))
    }

    /// Its value, if it is a plain number.
    pub fn as_constant(&self) -> Option<f32> {
        match self.term {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The name of its signal, if it is that and nothing more.
    pub fn as_signal(&self) -> Option<&str> {
        match &self.term {
            Term::Leaf(Leaf::Signal { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// The distribution that it is drawn from, if it depends on nothing else. A plain number is a range
    /// of no width.
    pub fn as_distribution(&self) -> Option<Distribution> {
        match self.term {
            Term::Constant(value) => Some(Distribution::Uniform { low: value, high: value }),
            Term::Leaf(Leaf::Draw { distribution, .. }) => Some(distribution),
            _ => None,
        }
    }

    /// If it is drawn from a lognormal and depends on nothing else, the distribution of its logarithm.
    #[doc(hidden)]
    pub fn as_lognormal(&self) -> Option<Distribution> {
        let Term::Shaped(Shape::Exp, inner) = &self.term else { return None };
        let Term::Leaf(Leaf::Draw { distribution, .. }) = **inner else { return None };
        Some(distribution)
    }

    /// About the most that it can be, if that is plain from how it is written.
    pub fn largest(&self) -> Option<f32> {
        match &self.term {
            Term::Shaped(Shape::Points(points), _) => {
                points.iter().map(|point| point[1]).reduce(f32::max)
            }
            Term::Shaped(Shape::Affine { scale, offset }, _) => Some(offset + scale.max(0.0)),
            _ => self.as_distribution().map(|distribution| match distribution {
                Distribution::Uniform { high, .. } => high,
                Distribution::Normal { mean, sd } => mean + 2.0 * sd,
            }),
        }
    }

    /// The signals that it reads.
    pub fn signals(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let mut pending = vec![&self.term];
        while let Some(term) = pending.pop() {
            match term {
                Term::Leaf(Leaf::Signal { name, .. }) => names.push(name.as_str()),
                Term::Fold(_, terms) => pending.extend(terms.iter().rev()),
                Term::Shaped(_, term) | Term::Chance(_, term) => pending.push(term),
                Term::Constant(_) | Term::Leaf(Leaf::Draw { .. }) => {}
            }
        }
        names
    }

    pub(crate) fn located(located: LocatedCurve) -> Result<Self, Problem> {
        let LocatedCurve { written, path, range } = located;
        let term = parse::term(&written, &range).map_err(|problem| problem.under(&path))?;
        Ok(Self { written, term, path, range })
    }

    fn unlocated(written: Value) -> Result<Self, Problem> {
        Self::located(LocatedCurve { written, path: Vec::new(), range: f32::MIN..=f32::MAX })
    }

    /// Curves built in code go through the same reader, so `describe` can print them as TOML.
    fn written(written: Value) -> Self {
        Self::unlocated(written)
            .unwrap_or_else(|problem| panic!("a curve built in code is invalid: {problem}"))
    }

    fn with(self, key: &str, value: Value) -> Self {
        if let Value::Object(table) = &self.written
            && !table.contains_key("range")
            && (key == "range" || table.len() == 1)
        {
            let mut table = table.clone();
            table.insert(key.to_owned(), value);
            return Self::written(table.into());
        }
        Self::written(json!({ "of": self.written, key: value }))
    }
}

impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.path.is_empty() {
            return self.written.serialize(serializer);
        }
        LocatedCurve {
            written: self.written.clone(),
            path: self.path.clone(),
            range: self.range.clone(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Curve {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let curve = LocatedCurve::of(&value).map_or_else(|| Self::unlocated(value), Self::located);
        curve.map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Curve {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Curve".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string", "array", "object"], "format": Self::FORMAT })
    }
}
