//! Boxes whose edges run along the world's axes.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    /// It is inside out, so the first point that it includes replaces both corners.
    pub(crate) const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    #[inline]
    pub(crate) fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub(crate) fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    #[inline]
    pub(crate) fn including(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with both of its corners moved.
    pub(crate) fn map(self, move_corner: impl Fn(Vec3) -> Vec3) -> Self {
        Self { min: move_corner(self.min), max: move_corner(self.max) }
    }
}
