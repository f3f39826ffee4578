//! Explanations as data. A model describes one agent's step in a few kinds of panel, and the viewer and
//! the terminal can then draw any model.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One part of a model's account of an agent's step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// What it shows, in a few words.
    pub title: String,
    /// What to draw.
    pub view: View,
    /// The label of the bar, mark, node, curve or row that won, if one did.
    pub chosen: Option<String>,
}

impl Panel {
    /// A panel in which nothing is singled out.
    pub fn new(title: impl Into<String>, view: View) -> Self {
        Self { title: title.into(), view, chosen: None }
    }

    /// A panel of bars.
    pub fn bars(title: impl Into<String>, bars: impl IntoIterator<Item = Bar>) -> Self {
        Self::new(title, View::Bars(bars.into_iter().collect()))
    }

    /// A panel of curves.
    pub fn curves(title: impl Into<String>, traces: impl IntoIterator<Item = Trace>) -> Self {
        Self::new(title, View::Curves(traces.into_iter().collect()))
    }

    /// Singles out the part with this label.
    #[must_use]
    pub fn chosen(self, label: impl Into<String>) -> Self {
        Self { chosen: Some(label.into()), ..self }
    }
}

/// The kinds of panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// Named numbers.
    Bars(Vec<Bar>),
    /// Points in a space of any number of dimensions.
    Space {
        /// Each dimension's name and its two ends.
        axes: Vec<(String, [f32; 2])>,
        /// The points.
        marks: Vec<Mark>,
    },
    /// Nodes in levels, with links that lead from higher levels to lower ones.
    Graph {
        /// The nodes.
        nodes: Vec<GraphNode>,
        /// Where each link starts and ends, as indices into `nodes`, and its weight.
        links: Vec<(usize, usize, f32)>,
    },
    /// Curves, and where the agent is on each.
    Curves(Vec<Trace>),
    /// A table of numbers.
    Matrix {
        /// The name of each column.
        columns: Vec<String>,
        /// Each row's name, and its number for each column.
        rows: Vec<(String, Vec<f32>)>,
    },
    /// Named velocities in metres per second, to draw on the agent itself.
    Arrows(Vec<(String, Vec3)>),
}

impl View {
    /// Points in the space of pleasure, arousal and dominance.
    pub fn pad(marks: impl IntoIterator<Item = Mark>) -> Self {
        let axes = ["pleasure", "arousal", "dominance"].map(|axis| (axis.to_owned(), [-1.0, 1.0]));
        Self::Space { axes: axes.into(), marks: marks.into_iter().collect() }
    }
}

/// A named number on a scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Its name.
    pub label: String,
    /// The number, which may lie off the scale.
    pub value: f32,
    /// The two ends of the scale.
    pub range: [f32; 2],
}

impl Bar {
    /// A bar from 0 to 1.
    pub fn new(label: impl Into<String>, value: f32) -> Self {
        Self { label: label.into(), value, range: [0.0, 1.0] }
    }

    /// Gives it another scale.
    #[must_use]
    pub fn range(self, low: f32, high: f32) -> Self {
        Self { range: [low, high], ..self }
    }
}

/// A point in a space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Its name.
    pub label: String,
    /// A coordinate for each axis.
    pub at: Vec<f32>,
    /// Whether it is a state of the agent's, rather than a landmark.
    pub moving: bool,
    /// The keys that lead from the model's table to a list of its coordinates, so that a user can drag
    /// it. Empty if there is no such list.
    pub key: Vec<String>,
}

impl Mark {
    /// A state of the agent's.
    pub fn state(label: impl Into<String>, at: impl IntoIterator<Item = f32>) -> Self {
        Self { label: label.into(), at: at.into_iter().collect(), moving: true, key: Vec::new() }
    }

    /// A landmark, whose coordinates are the parameter at `key`, unless that is empty.
    pub fn landmark(
        label: impl Into<String>,
        at: impl IntoIterator<Item = f32>,
        key: &[&str],
    ) -> Self {
        let key = key.iter().map(ToString::to_string).collect();
        Self { moving: false, key, ..Self::state(label, at) }
    }
}

/// A node of a graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    /// Its name.
    pub label: String,
    /// Its level, from 0 at the top.
    pub level: usize,
    /// How active it is, usually from 0 to 1.
    pub value: f32,
}

/// A curve as it stands for one agent. [`Plotted::trace`](crate::Plotted::trace) makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// What the curve gives.
    pub label: String,
    /// What is along its x axis.
    pub input: String,
    /// The line, from left to right.
    pub points: Vec<[f32; 2]>,
    /// Where the agent is on it.
    pub now: [f32; 2],
    /// The keys that lead from the model's table to the curve, if its own `linear`, `sigmoid`, `step` or
    /// `points` is over the x axis, so that a user can drag it. Otherwise empty.
    pub key: Vec<String>,
    /// The curve as a scenario would write it.
    pub written: Value,
}
