//! Where a ray enters a shape.

use super::form::into_frame;
use super::{Form, plane};
use glam::{Vec2, Vec3};

impl Form {
    /// The share of `offset` after which a ray enters it, if that is from 0 to 1. The ray starts at `from`, which
    /// is measured from its centre. Leaving a shape is not entering it.
    #[inline]
    pub(crate) fn entry(&self, from: Vec3, offset: Vec3) -> Option<f32> {
        let (start, along) = (from.truncate(), offset.truncate());
        let share = match *self {
            Self::Round { radius, .. } => ball(from, offset, radius),
            Self::Block { size, axis, .. } => {
                block(into_frame(axis, from), into_frame(axis, offset), size * 0.5)
            }
            Self::Fence { from: one, to: other } => {
                let (half, radius) = ((other - one) * 0.5, self.rounding());
                let out = -half.perp().normalize_or_zero() * radius;
                let post = |at: Vec2| ball((start - at).extend(0.0), along.extend(0.0), radius);
                let faces = [[out - half, out + half], [half - out, -half - out]];
                let shares = faces.map(|face| side(face, start, along));
                least(shares.into_iter().chain([post(half), post(-half)]))
            }
            Self::Polygon(ref polygon) => {
                least(plane::sides(&polygon.corners).map(|face| side(face, start, along)))
            }
        };
        share.filter(|share| *share <= 1.0)
    }
}

fn least(shares: impl Iterator<Item = Option<f32>>) -> Option<f32> {
    shares.flatten().reduce(f32::min)
}

#[inline]
fn ball(from: Vec3, offset: Vec3, radius: f32) -> Option<f32> {
    let squared = offset.length_squared();
    let closest = -from.dot(offset) / squared;
    // Measuring the miss directly keeps its digits when the ball is far away.
    let depth = radius * radius - (from + offset * closest).length_squared();
    let share = closest - (depth / squared).sqrt();
    (share >= 0.0).then_some(share)
}

#[inline]
fn block(from: Vec3, offset: Vec3, half: Vec3) -> Option<f32> {
    let (mut enters, mut leaves) = (f32::NEG_INFINITY, f32::INFINITY);
    for axis in 0..3 {
        if offset[axis] == 0.0 {
            if from[axis].abs() > half[axis] {
                return None;
            }
            continue;
        }
        let face = half[axis].copysign(offset[axis]);
        enters = enters.max((-face - from[axis]) / offset[axis]);
        leaves = leaves.min((face - from[axis]) / offset[axis]);
    }
    (enters >= 0.0 && enters <= leaves).then_some(enters)
}

/// For a side that has the inside on its left.
#[inline]
fn side([a, b]: [Vec2; 2], from: Vec2, offset: Vec2) -> Option<f32> {
    let approach = (b - a).perp_dot(offset);
    let height = (b - a).perp_dot(a - from);
    // Each corner is judged alike by both of its sides, so no ray slips between them.
    let is_between = offset.perp_dot(a - from) >= 0.0 && offset.perp_dot(b - from) <= 0.0;
    (approach > 0.0 && height >= 0.0 && is_between).then(|| height / approach)
}
