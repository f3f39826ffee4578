//! The fixed things in a world: named places, and solids that nobody can pass through.

mod form;
pub(crate) mod plane;
mod polygon;
mod ray;
mod solids;
#[cfg(test)]
mod tests;

pub use form::Form;
pub use polygon::Polygon;
pub use solids::{Hit, Solids};

use crate::Space;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A named part of the world that agents can sense and head for. If it is not round, this is a disc that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Its name in the scenario.
    pub name: String,
    /// Its centre.
    pub at: Vec3,
    /// Its radius in metres.
    pub radius: f32,
}

/// A convex body that blocks movement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solid {
    /// A disc in a flat world, a ball in 3D.
    Round {
        /// Its centre.
        at: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A box whose faces lie along the axes.
    Block {
        /// Its centre.
        at: Vec3,
        /// Its width, depth and height.
        size: Vec3,
    },
    /// One straight stretch of fence. In 3D it reaches from floor to ceiling.
    Fence {
        /// One end.
        from: Vec2,
        /// The other end.
        to: Vec2,
    },
}

/// The nearest part of a solid or a wall, as seen from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// How far away it is. Negative inside a solid.
    pub distance: f32,
    /// The unit vector that leads straight away from it.
    pub normal: Vec3,
}

impl Solid {
    /// The thickness of a fence in metres. With none, rounding could put an agent on the wrong side.
    pub const FENCE_THICKNESS: f32 = 0.1;

    /// The part of this solid that is nearest to `point`.
    #[inline]
    pub fn surface(&self, space: &Space, point: Vec3) -> Surface {
        let round = |away: Vec3, radius: f32| Surface {
            distance: away.length() - radius,
            normal: away.normalize_or(Vec3::X),
        };
        match *self {
            Self::Round { at, radius } => round(space.offset(at, point), radius),
            Self::Block { at, size } => {
                let from_centre = space.offset(at, point);
                let beyond = from_centre.abs() - size * 0.5;
                if beyond.max_element() > 0.0 {
                    return round(beyond.max(Vec3::ZERO) * from_centre.signum(), 0.0);
                }
                let face = (1..space.dimensions())
                    .fold(0, |face, axis| if beyond[axis] > beyond[face] { axis } else { face });
                Surface { distance: beyond[face], normal: Vec3::AXES[face] * from_centre.signum() }
            }
            Self::Fence { from, to } => {
                let from_centre = space.offset(from.midpoint(to).extend(point.z), point);
                let half = ((to - from) * 0.5).extend(0.0);
                let along = from_centre.dot(half) / half.length_squared().max(f32::MIN_POSITIVE);
                round(from_centre - half * along.clamp(-1.0, 1.0), Self::FENCE_THICKNESS / 2.0)
            }
        }
    }
}

/// Something that blocks movement: an obstacle, a stretch of fence, or water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Barrier {
    /// Its shape.
    pub form: Form,
    /// Whether it hides what is behind it.
    pub opaque: bool,
    /// Whether it is water, which stops only walkers, and which they can reach across.
    pub water: bool,
}

impl Barrier {
    /// An obstacle or a stretch of fence.
    pub fn new(form: Form, opaque: bool) -> Self {
        Self { form, opaque, water: false }
    }
}

/// The true shape of a [`Place`], and what it is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Area {
    /// Its shape.
    pub form: Form,
    /// Whether it hides the creatures in it from those outside.
    pub cover: bool,
    /// Whether walkers keep out of it.
    pub water: bool,
}

impl Area {
    /// Open, dry ground of this shape.
    pub fn new(form: Form) -> Self {
        Self { form, cover: false, water: false }
    }

    /// What keeps walkers out of it, if it is water.
    pub fn barrier(&self) -> Option<Barrier> {
        self.water.then(|| Barrier { form: self.form.clone(), opaque: false, water: true })
    }
}

impl From<&Place> for Area {
    fn from(place: &Place) -> Self {
        Self::new(Form::Round { at: place.at, radius: place.radius })
    }
}
