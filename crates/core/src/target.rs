//! Things that an agent can look for: places, and members of populations.

use crate::routes::Spot;
use crate::{Agent, BATCH, Batch, CrowdId, Input, Place, Sight, math};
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
    /// The true shape of each place.
    pub(crate) spots: Vec<Spot>,
    pub(crate) crowds: Vec<CrowdId>,
    pub(crate) contact: f32,
    pub(crate) radius: Input,
    pub(crate) sight: Sight,
    pub(crate) knows_places: bool,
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
    /// The same, but an agent knows where the places are without seeing them.
    #[must_use]
    pub fn knowing_places(self) -> Self {
        Self { knows_places: true, ..self }
    }

    /// The same, but nothing hides any of it.
    #[must_use]
    pub fn without_sight(self) -> Self {
        Self { sight: self.sight.unhindered(), ..self }
    }

    /// The places among it, in the order named. One that a game has removed has a radius below 0, and any
    /// that a game has added under one of these names come last.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The greatest [contact distance](crate::Setup::contact_distance) of the populations among it.
    pub fn contact_distance(&self) -> f32 {
        self.contact
    }

    /// Whether anything in the world can hide a creature that is part of it.
    pub fn can_hide(&self) -> bool {
        !self.crowds.is_empty() && !self.sight.is_open()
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

    /// Visits each agent of a batch that senses any of the target, with its [`nearest`](Self::nearest).
    ///
    /// A large population is kept in order of place, so a batch is close together. If few of the target
    /// are near it, as with predators, trying each against all rows is far quicker than a search for each.
    pub fn sightings(&self, batch: &Batch<'_>, mut visit: impl FnMut(Agent<'_>, Sighting)) {
        const FEW: usize = 64;
        let alone =
            self.crowds.first().filter(|_| self.crowds.len() == 1 && self.places.is_empty());
        let sparse = alone.map(|crowd| batch.crowd(*crowd)).and_then(|crowd| {
            let (centre, reach) = self.sensed_box(batch);
            Some((crowd, crowd.few_within(centre, reach, FEW)?))
        });
        let Some((crowd, few)) = sparse else {
            for agent in batch.agents() {
                if let Some(sighting) = self.nearest(agent) {
                    visit(agent, sighting);
                }
            }
            return;
        };
        let mut nearest = Nearest { squared: [f32::INFINITY; BATCH], index: [0; BATCH] };
        for index in few {
            nearest.consider(batch, crowd.vector(0, index), crowd.ids()[index], index as u32);
        }
        let radii = batch.column(self.radius);
        for agent in batch.those(|row| nearest.squared[row] <= radii.get(row) * radii.get(row)) {
            let index = nearest.index[usize::from(agent.row)] as usize;
            let offset = agent.space().offset(agent.position(), crowd.vector(0, index));
            if !self.sight.sees(agent, offset) {
                if let Some(sighting) = self.nearest(agent) {
                    visit(agent, sighting);
                }
                continue;
            }
            let velocity = crowd.vector(agent.space().dimensions(), index);
            visit(
                agent,
                Sighting {
                    offset,
                    distance: math::length(offset),
                    velocity,
                    id: Some(crowd.ids()[index]),
                },
            );
        }
    }

    /// The centre and half the size of a box that holds all that a batch can sense.
    fn sensed_box(&self, batch: &Batch<'_>) -> (Vec3, Vec3) {
        let ends = [0, 1, 2].map(|axis| extremes(batch, Batch::POSITION.axis(axis)));
        let low = Vec3::from_array(ends.map(|[least, _]| least));
        let high = Vec3::from_array(ends.map(|[_, most]| most));
        // The margin covers rounding.
        let reach = extremes(batch, self.radius)[1] + batch.space().size.max_element() * 1e-5;
        (low.midpoint(high), (high - low) * 0.5 + reach)
    }

    /// Like [`nearest`](Self::nearest), among those whose offset from the agent `visible` allows.
    #[inline]
    pub fn nearest_where(
        &self,
        agent: Agent<'_>,
        visible: impl Fn(Vec3) -> bool,
    ) -> Option<Sighting> {
        let position = agent.position();
        let radius = self.radius(agent);
        let mut best: Option<Sighting> = None;
        let mut consider = |next: Sighting| {
            if best.is_none_or(|best| next.distance < best.distance) {
                best = Some(next);
            }
        };
        for (place, spot) in self.places.iter().zip(&self.spots) {
            let offset = agent.space().offset(position, place.at);
            let (distance, toward) = spot.approach(agent.space(), position);
            let is_seen = || {
                let lines = [toward * (distance - 1e-3), offset];
                self.knows_places || lines.iter().any(|line| self.sight.has_line(agent, *line))
            };
            if distance == 0.0 || (distance <= radius && visible(offset) && is_seen()) {
                consider(Sighting { offset, distance, velocity: Vec3::ZERO, id: None });
            }
        }
        for crowd in self.crowds.iter().map(|crowd| agent.crowd(*crowd)) {
            let found = crowd.nearest(position, radius, |other| {
                other.id != agent.id()
                    && visible(other.offset)
                    && self.sight.sees(agent, other.offset)
            });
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

/// The least and the most of a column. They are compared as integers, which the compiler vectorises.
fn extremes(batch: &Batch<'_>, input: Input) -> [f32; 2] {
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let ends = math::with_simd(
        #[inline(always)]
        || {
            let mut ends = [i32::MAX, i32::MIN];
            for value in batch.values(input) {
                let value = ordered(value.to_bits() as i32);
                ends = [ends[0].min(value), ends[1].max(value)];
            }
            ends
        },
    );
    ends.map(|end| f32::from_bits(ordered(end) as u32))
}

/// For each row of a batch, the nearest member of a crowd so far.
struct Nearest {
    squared: [f32; BATCH],
    index: [u32; BATCH],
}

impl Nearest {
    fn consider(&mut self, batch: &Batch<'_>, at: Vec3, id: u32, index: u32) {
        let space = batch.space();
        math::with_simd(
            #[inline(always)]
            || {
                let mut squares = [0.0; BATCH];
                for axis in 0..space.dimensions() {
                    let period = if space.wraps { space.size[axis] } else { f32::INFINITY };
                    let at = at[axis];
                    for (square, own) in
                        squares.iter_mut().zip(batch.values(Batch::POSITION.axis(axis)))
                    {
                        let direct = (at - own).abs();
                        let round = period - (at - own).abs();
                        let shortest = if round < direct { round } else { direct };
                        *square += shortest * shortest;
                    }
                }
                // Squares are in the same order as their bits, and integers need no branch.
                let rows = self
                    .squared
                    .iter_mut()
                    .zip(&mut self.index)
                    .zip(squares.iter().zip(batch.call.ids));
                for ((least, nearest), (square, own)) in rows {
                    let square = square.to_bits() | u32::from(*own == id).wrapping_neg();
                    let nearer = u32::from(square < least.to_bits()).wrapping_neg();
                    *nearest = nearest.wrapping_add(index.wrapping_sub(*nearest) & nearer);
                    *least = f32::from_bits(square.min(least.to_bits()));
                }
            },
        );
    }
}
