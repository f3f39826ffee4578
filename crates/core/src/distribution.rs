//! How a number varies from one agent to the next.

use crate::Random;
use serde::{Deserialize, Serialize};

/// How a number varies from one agent to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Distribution {
    /// Evenly between two ends.
    Uniform {
        /// The lower end.
        low: f32,
        /// The upper end.
        high: f32,
    },
    /// In a bell curve.
    Normal {
        /// Its centre.
        mean: f32,
        /// Its standard deviation.
        sd: f32,
    },
}

impl Distribution {
    /// One draw.
    pub fn draw(&self, random: &mut Random) -> f32 {
        match *self {
            Self::Uniform { low, high } => random.between(low, high),
            Self::Normal { mean, sd } => mean + sd * random.normal(),
        }
    }
}
