//! Things that an agent can look for: places, and members of populations.

use crate::{Agent, CrowdId, Input, Place};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A name, or a list of names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Names {
    /// One name.
    One(String),
    /// Several names.
    Several(#[schemars(length(min = 1))] Vec<String>),
}

impl Names {
    /// The names, in order.
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

/// Some places and populations, and how far away an agent can sense them.
#[derive(Clone, Debug)]
pub struct Target {
    pub(crate) places: Vec<Place>,
    pub(crate) crowds: Vec<CrowdId>,
    pub(crate) radius: Input,
}

/// What an agent senses of a place or of another agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The shortest way to its centre.
    pub offset: Vec3,
    /// The distance to an agent, or to the edge of a place. Zero inside the place.
    pub distance: f32,
    /// Its velocity. Zero for a place.
    pub velocity: Vec3,
    /// Its id, if it is an agent.
    pub id: Option<u32>,
}

impl Target {
    /// The places among it.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// How far the agent can sense it.
    #[inline]
    pub fn radius(&self, agent: Agent<'_>) -> f32 {
        agent.get(self.radius)
    }

    /// The nearest part of the target that the agent can sense, never the agent itself.
    #[inline]
    pub fn nearest(&self, agent: Agent<'_>) -> Option<Sighting> {
        self.nearest_where(agent, |_| true)
    }

    /// The same, among those whose offset from the agent `visible` allows.
    #[inline]
    pub fn nearest_where(
        &self,
        agent: Agent<'_>,
        visible: impl Fn(Vec3) -> bool,
    ) -> Option<Sighting> {
        let (position, radius) = (agent.position(), self.radius(agent));
        let mut best: Option<Sighting> = None;
        let mut consider = |next: Sighting| {
            if best.is_none_or(|best| next.distance < best.distance) {
                best = Some(next);
            }
        };
        for place in &self.places {
            let offset = agent.space().offset(position, place.at);
            let distance = (offset.length() - place.radius).max(0.0);
            if distance == 0.0 || (distance <= radius && visible(offset)) {
                consider(Sighting { offset, distance, velocity: Vec3::ZERO, id: None });
            }
        }
        for crowd in self.crowds.iter().map(|crowd| agent.crowd(*crowd)) {
            let found = crowd
                .nearest(position, radius, |other| other.id != agent.id() && visible(other.offset));
            if let Some(other) = found {
                consider(Sighting {
                    offset: other.offset,
                    distance: other.offset.length(),
                    velocity: crowd.velocity(&other),
                    id: Some(other.id),
                });
            }
        }
        best
    }
}
