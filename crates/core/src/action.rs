//! An action as models see it.

use crate::{Curve, Pad};
use serde::{Deserialize, Serialize};

/// Something that a population can do, as the scenario describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// Its name.
    pub name: String,
    /// Whether the scenario gives it a motive. Without one, its motive is 0.
    pub motivated: bool,
    /// The steering cues that it follows, each with a weight.
    pub cues: Vec<(String, Curve)>,
    /// Its speed in metres per second.
    pub speed: Curve,
    /// The feeling that it suits, if the scenario says.
    pub pad: Option<Pad>,
    /// What it does besides moving, for sensors and rules to act on.
    pub verb: Option<String>,
}

impl Action {
    /// An action of this speed, and with nothing else to it.
    pub fn new(name: impl Into<String>, speed: Curve) -> Self {
        Self { name: name.into(), motivated: false, cues: Vec::new(), speed, pad: None, verb: None }
    }
}
