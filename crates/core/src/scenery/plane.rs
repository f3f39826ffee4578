//! Points and segments on the ground.

use glam::Vec2;

/// How far along the segment from `a` to `b` it comes nearest to `point`, from 0 to 1.
#[inline]
pub(crate) fn nearest_share(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    let along = b - a;
    ((point - a).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The way to `point` from the nearest part of a segment.
#[inline]
pub(crate) fn away_from(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    point - a - (b - a) * nearest_share(a, b, point)
}

/// Whether each segment has an end on either side of the other.
#[inline]
pub(crate) fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let is_left = |from: Vec2, to: Vec2, point: Vec2| (to - from).perp_dot(point - from) > 0.0;
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b) && boxes_meet
}

/// The square of the least distance between two segments.
#[inline]
pub(crate) fn squared_gap([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> f32 {
    if cross([a, b], [c, d]) {
        return 0.0;
    }
    let ends = [away_from(a, b, c), away_from(a, b, d), away_from(c, d, a), away_from(c, d, b)];
    ends.map(Vec2::length_squared).into_iter().fold(f32::INFINITY, f32::min)
}

/// The sides of a closed outline, in order.
#[inline]
pub(crate) fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + Clone {
    let next = corners.iter().cycle().skip(1);
    corners.iter().zip(next).map(|(from, to)| [*from, *to])
}
