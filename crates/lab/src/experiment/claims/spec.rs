//! The keys of a claim. The doc comments here appear in error messages.

use super::Relation;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ClaimSpec {
    /// The claim in words.
    pub(super) says: String,
    /// "published" for a paper's finding, "ours", "built-in" for a check that a design input took effect, "calibrated" if
    /// numbers were chosen to make it hold, or "job" for what any mind must do in every run.
    pub(super) kind: ClaimKind,
    #[serde(default)]
    pub(super) published: String,
    #[serde(default)]
    pub(super) reason: String,
    /// A variant in which the mechanism behind the claim is switched off.
    pub(super) control: Option<String>,
    #[serde(flatten)]
    pub(super) subject: QuantitySpec,
    below: Option<Bound>,
    above: Option<Bound>,
    at_most: Option<Bound>,
    at_least: Option<Bound>,
    pub(super) between: Option<[f64; 2]>,
}

/// Whose claim it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimKind {
    Published,
    Ours,
    BuiltIn,
    Calibrated,
    Job,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct QuantitySpec {
    pub(super) measure: Option<Value>,
    pub(super) population: Option<String>,
    pub(super) variant: Option<VariantNames>,
    #[serde(default)]
    pub(super) at: Map<String, Value>,
    pub(super) window: Option<WindowSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum VariantNames {
    One(String),
    Several(#[schemars(length(min = 1))] Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum WindowSpec {
    Times([f64; 2]),
    Name(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Bound {
    Number(f64),
    Quantity(Box<ScaledQuantitySpec>),
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ScaledQuantitySpec {
    #[serde(flatten)]
    pub(super) subject: QuantitySpec,
    pub(super) times: Option<f64>,
    pub(super) plus: Option<f64>,
}

impl ClaimSpec {
    /// The same claim, made of another variant.
    pub(super) fn of_variant(mut self, variant: &str) -> Self {
        self.subject.variant = Some(VariantNames::One(variant.to_owned()));
        self
    }

    pub(super) fn bounds(&self) -> impl Iterator<Item = (&'static str, Relation, &Bound)> {
        let all = [
            ("above", Relation::Above, &self.above),
            ("at_least", Relation::AtLeast, &self.at_least),
            ("below", Relation::Below, &self.below),
            ("at_most", Relation::AtMost, &self.at_most),
        ];
        all.into_iter().filter_map(|(key, relation, bound)| Some((key, relation, bound.as_ref()?)))
    }
}

impl ClaimKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Ours => "ours",
            Self::BuiltIn => "built in",
            Self::Calibrated => "calibrated",
            Self::Job => "job",
        }
    }
}

impl VariantNames {
    pub(super) fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}
