//! The shapes that obstacles and places can have.

use super::{Polygon, Solid, Surface, plane};
use crate::Space;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The shape of an obstacle or a place. It has more kinds than a [`Solid`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// A disc in a flat world, a ball in 3D.
    Round {
        /// Its centre.
        at: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// An upright box.
    Block {
        /// Its centre.
        at: Vec3,
        /// Its width, depth and height.
        size: Vec3,
        /// The unit vector along its width.
        axis: Vec2,
    },
    /// One straight stretch of fence. In 3D it reaches from floor to ceiling.
    Fence {
        /// One end.
        from: Vec2,
        /// The other end.
        to: Vec2,
    },
    /// Any outline.
    Polygon(Polygon),
}

impl From<Solid> for Form {
    fn from(solid: Solid) -> Self {
        match solid {
            Solid::Round { at, radius } => Self::Round { at, radius },
            Solid::Block { at, size } => Self::Block { at, size, axis: Vec2::X },
            Solid::Fence { from, to } => Self::Fence { from, to },
        }
    }
}

/// A vector in the frame of a box whose width lies along `axis`.
#[inline]
pub(super) fn into_frame(axis: Vec2, vector: Vec3) -> Vec3 {
    let level = vector.truncate();
    Vec3::new(axis.dot(level), axis.perp_dot(level), vector.z)
}

impl Form {
    /// Its centre. That of a polygon is the middle of the rectangle that holds it.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        match self {
            Self::Round { at, .. } | Self::Block { at, .. } => *at,
            Self::Fence { from, to } => from.midpoint(*to).extend(0.0),
            Self::Polygon(polygon) => polygon.middle.extend(0.0),
        }
    }

    /// The part of it that is nearest to `point`.
    #[inline]
    pub fn surface(&self, space: &Space, point: Vec3) -> Surface {
        match *self {
            Self::Round { at, radius } => Solid::Round { at, radius }.surface(space, point),
            Self::Fence { from, to } => Solid::Fence { from, to }.surface(space, point),
            Self::Block { at, size, axis } if axis == Vec2::X => {
                Solid::Block { at, size }.surface(space, point)
            }
            Self::Block { at, size, axis } => {
                let within = into_frame(axis, space.offset(at, point));
                let unwrapped = Space { wraps: false, ..*space };
                let Surface { distance, normal } =
                    Solid::Block { at: Vec3::ZERO, size }.surface(&unwrapped, within);
                Surface { distance, normal: axis.rotate(normal.truncate()).extend(normal.z) }
            }
            Self::Polygon(ref polygon) => {
                polygon.surface(space.offset(self.centre(), point).truncate())
            }
        }
    }

    /// Whether a point is in it or on its edge. A disc with no radius is a landmark, and holds nothing.
    #[inline]
    pub fn contains(&self, space: &Space, point: Vec3) -> bool {
        match *self {
            Self::Round { at, radius } => {
                space.offset(point, at).length_squared() <= radius * radius && radius > 0.0
            }
            Self::Polygon(ref polygon) => {
                polygon.holds(space.offset(self.centre(), point).truncate())
            }
            _ => self.surface(space, point).distance <= 0.0,
        }
    }

    /// Its corners on the ground, anticlockwise. A fence has two, and a disc has none.
    pub fn corners(&self) -> Vec<Vec2> {
        let mut corners = Vec::new();
        match self {
            Self::Round { .. } => {}
            Self::Fence { from, to } => corners.extend([from, to]),
            _ => self.sides(|[from, _]| corners.push(self.centre().truncate() + from)),
        }
        corners
    }

    /// The same shape with its [centre](Self::centre) at `to`.
    #[doc(hidden)]
    #[must_use]
    pub fn centred_on(&self, to: Vec3) -> Self {
        let shift = (to - self.centre()).truncate();
        match self.clone() {
            Self::Round { radius, .. } => Self::Round { at: to, radius },
            Self::Block { size, axis, .. } => Self::Block { at: to, size, axis },
            Self::Fence { from, to } => Self::Fence { from: from + shift, to: to + shift },
            Self::Polygon(polygon) => Self::Polygon(Polygon { middle: to.truncate(), ..polygon }),
        }
    }

    /// The same as solids. A turned box or a polygon becomes a fence round its edge.
    #[doc(hidden)]
    pub fn likeness(&self) -> Vec<Solid> {
        match *self {
            Self::Round { at, radius } => vec![Solid::Round { at, radius }],
            Self::Fence { from, to } => vec![Solid::Fence { from, to }],
            Self::Block { at, size, axis } if axis == Vec2::X => vec![Solid::Block { at, size }],
            _ => {
                plane::sides(&self.corners()).map(|[from, to]| Solid::Fence { from, to }).collect()
            }
        }
    }

    /// A point inside it, and the radius about that point that holds all of its ground.
    #[doc(hidden)]
    pub fn disc(&self) -> (Vec3, f32) {
        let at = match self {
            Self::Round { at, radius } => return (*at, *radius),
            Self::Polygon(polygon) => polygon.inner_point().extend(0.0),
            _ => self.centre(),
        };
        let distances = self.corners().into_iter().map(|corner| corner.distance(at.truncate()));
        (at, distances.fold(0.0, f32::max))
    }

    /// Half the size of the rectangle of ground that holds it.
    #[doc(hidden)]
    #[inline]
    pub fn half_extent(&self) -> Vec2 {
        match self {
            Self::Round { radius, .. } => Vec2::splat(*radius),
            Self::Block { size, axis, .. } => {
                (axis.abs() * size.x + axis.perp().abs() * size.y) * 0.5
            }
            Self::Fence { from, to } => ((*to - *from).abs() + Solid::FENCE_THICKNESS) * 0.5,
            Self::Polygon(polygon) => polygon.half,
        }
    }

    /// Whether it reaches from floor to ceiling, as everything does in a flat world.
    pub(crate) fn is_full_height(&self, space: &Space) -> bool {
        match self {
            _ if space.dimensions() == 2 => true,
            Self::Round { .. } => false,
            Self::Block { at, size, .. } => size.z * 0.5 - at.z.abs() >= space.size.z * 0.5 - 0.01,
            Self::Fence { .. } | Self::Polygon(_) => true,
        }
    }

    /// Visits the sides of its ground plan, anticlockwise and measured from its centre. The plan is those sides
    /// thickened by the [rounding](Self::rounding), so a disc has one side of no length.
    #[inline]
    pub(crate) fn sides(&self, mut visit: impl FnMut([Vec2; 2])) {
        match self {
            Self::Round { .. } => visit([Vec2::ZERO; 2]),
            Self::Block { size, axis, .. } => {
                let (along, across) = (*axis * size.x * 0.5, axis.perp() * size.y * 0.5);
                let corners = [-along - across, along - across, along + across, across - along];
                plane::sides(&corners).for_each(visit);
            }
            Self::Fence { from, to } => visit([(*from - *to) * 0.5, (*to - *from) * 0.5]),
            Self::Polygon(polygon) => plane::sides(&polygon.corners).for_each(visit),
        }
    }

    #[inline]
    pub(crate) fn rounding(&self) -> f32 {
        match self {
            Self::Round { radius, .. } => *radius,
            Self::Fence { .. } => Solid::FENCE_THICKNESS / 2.0,
            Self::Block { .. } | Self::Polygon(_) => 0.0,
        }
    }

    /// The distance on the ground to a point that is measured from its centre. It is negative inside.
    #[inline]
    pub(crate) fn ground_distance(&self, point: Vec2) -> f32 {
        match self {
            Self::Round { radius, .. } => point.length() - radius,
            Self::Block { size, axis, .. } => {
                let beyond = (into_frame(*axis, point.extend(0.0)).abs() - *size * 0.5).truncate();
                beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Fence { from, to } => {
                let half = (*to - *from) * 0.5;
                plane::away_from(-half, half, point).length() - self.rounding()
            }
            Self::Polygon(polygon) => polygon.surface(point).distance,
        }
    }

    /// The least distance on the ground to a segment that starts outside it, measured from its centre.
    #[inline]
    pub(crate) fn ground_gap(&self, segment: [Vec2; 2]) -> f32 {
        if let Self::Round { radius, .. } = self {
            return plane::away_from(segment[0], segment[1], Vec2::ZERO).length() - radius;
        }
        let mut least = f32::INFINITY;
        self.sides(|side| least = least.min(plane::squared_gap(side, segment)));
        least.sqrt() - self.rounding()
    }
}
