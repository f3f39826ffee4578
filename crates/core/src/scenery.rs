//! The fixed things in a world: named places, and solids that nobody can pass through.

use crate::Space;
use crate::host::GroundIndex;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A named disc or ball that agents can sense and head for.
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

    /// The same solid seen from above, so that height cannot hide it from a flat index.
    pub(crate) fn footprint(&self) -> Self {
        match *self {
            Self::Round { at, radius } => Self::Round { at: at.with_z(0.0), radius },
            Self::Block { at, size } => Self::Block { at: at.with_z(0.0), size },
            fence @ Self::Fence { .. } => fence,
        }
    }

    /// The centre and half the size of the rectangle of ground that it covers.
    pub(crate) fn ground_box(&self) -> (Vec2, Vec2) {
        match *self {
            Self::Round { at, radius } => (at.truncate(), Vec2::splat(radius)),
            Self::Block { at, size } => (at.truncate(), size.truncate() * 0.5),
            Self::Fence { from, to } => {
                (from.midpoint(to), ((to - from).abs() + Self::FENCE_THICKNESS) * 0.5)
            }
        }
    }
}

/// A world's solids, indexed so that an agent meets only those near it.
#[derive(Clone, Debug)]
pub struct Solids {
    space: Space,
    all: Vec<Solid>,
    reach: f32,
    index: GroundIndex<Solid>,
}

impl Solids {
    /// Indexes `solids` for questions that look up to `reach` metres away.
    pub fn new(space: Space, solids: &[Solid], reach: f32) -> Self {
        let index = GroundIndex::new(space, solids.iter().map(|solid| (*solid, *solid)), reach);
        Self { space, all: solids.to_vec(), reach, index }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// A quick test, for a loop over rows. If it is false, [`surfaces`](Self::surfaces) would visit nothing.
    #[inline(always)]
    pub fn may_be_near(&self, point: Vec3, reach: f32) -> bool {
        let clear = self.space.size * 0.5 - point.abs();
        let by_wall =
            (clear.x < reach) | (clear.y < reach) | ((clear.z < reach) & (self.space.size.z > 0.0));
        !self.all.is_empty() | (by_wall & !self.space.wraps)
    }

    /// Visits the nearest part of each solid, and each wall of the world, within `reach` of `point`.
    #[inline]
    pub fn surfaces(&self, point: Vec3, reach: f32, mut visit: impl FnMut(Surface)) {
        for solid in self.around(point, reach) {
            let surface = solid.surface(&self.space, point);
            if surface.distance < reach {
                visit(surface);
            }
        }
        if self.space.wraps {
            return;
        }
        for axis in 0..self.space.dimensions() {
            for side in [1.0, -1.0] {
                let distance = self.space.size[axis] * 0.5 + side * point[axis];
                if distance < reach {
                    visit(Surface { distance, normal: Vec3::AXES[axis] * side });
                }
            }
        }
    }

    #[inline]
    fn around(&self, point: Vec3, reach: f32) -> &[Solid] {
        if reach > self.reach || self.all.is_empty() {
            return &self.all;
        }
        self.index.near(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    const FIELD: Space = Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: false };

    #[test]
    fn distances_to_each_kind_of_solid() {
        let point = Vec3::new(4.0, 5.0, 0.0);
        let distance = |solid: Solid| solid.surface(&FIELD, point).distance;
        assert_eq!(distance(Solid::Round { at: Vec3::new(1.0, 1.0, 0.0), radius: 2.0 }), 3.0);
        assert_eq!(distance(Solid::Block { at: Vec3::ZERO, size: Vec3::new(2.0, 2.0, 0.0) }), 5.0);
        assert_eq!(
            distance(Solid::Block { at: Vec3::ZERO, size: Vec3::new(20.0, 14.0, 0.0) }),
            -2.0
        );
        assert_eq!(distance(Solid::Fence { from: Vec2::ZERO, to: Vec2::new(10.0, 0.0) }), 4.95);
    }

    #[test]
    fn the_index_finds_what_a_full_scan_finds() {
        let mut random = Random::keyed(1, 0, 0, 0);
        let mut anywhere =
            || Vec3::new(random.between(-50.0, 50.0), random.between(-50.0, 50.0), 0.0);
        let space = Space { wraps: true, ..FIELD };
        let mut solids = Vec::new();
        for _ in 0..100 {
            let at = anywhere();
            let other = anywhere();
            solids.push(Solid::Round { at: anywhere(), radius: 1.5 });
            solids.push(Solid::Block { at: anywhere(), size: other.abs() * 0.4 });
            solids.push(Solid::Fence { from: at.truncate(), to: other.truncate() });
        }
        let index = Solids::new(space, &solids, 4.0);
        for point in std::iter::repeat_with(anywhere).take(500) {
            let mut found = Vec::new();
            index.surfaces(point, 4.0, |surface| found.push(surface));
            let scanned = solids.iter().map(|solid| solid.surface(&space, point));
            assert_eq!(found, scanned.filter(|surface| surface.distance < 4.0).collect::<Vec<_>>());
        }
    }
}
