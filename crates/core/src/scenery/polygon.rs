//! An outline of straight sides, which may be concave.

use super::{Surface, plane};
use crate::Problem;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// An outline whose sides do not cross. In 3D it reaches from floor to ceiling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    /// The middle of the rectangle that holds it.
    pub(super) middle: Vec2,
    /// Half the size of that rectangle.
    pub(super) half: Vec2,
    /// Anticlockwise, and measured from the middle.
    pub(super) corners: Vec<Vec2>,
}

impl Polygon {
    /// The most corners that one can have.
    const MOST_CORNERS: usize = 1000;

    /// The outline through these corners, in either direction. The last may repeat the first.
    pub fn new(corners: &[Vec2]) -> Result<Self, Problem> {
        if corners.len() > Self::MOST_CORNERS {
            return Err(Problem::new(format!("this outline has {} corners", corners.len()))
                .help(format!("the limit is {}", Self::MOST_CORNERS)));
        }
        let mut corners = corners.to_vec();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let sides: Vec<_> = plane::sides(&corners).collect();
        for (index, side) in sides.iter().enumerate() {
            // The sides next to it share a corner with it.
            let mut others = sides[..sides.len() - usize::from(index == 0)].iter().skip(index + 2);
            if let Some(other) = others.find(|other| plane::squared_gap(*side, **other) == 0.0) {
                return Err(Problem::new(format!(
                    "the side from {} to {} meets the side from {} to {}",
                    side[0], side[1], other[0], other[1]
                ))
                .help("list the corners in order round the outline"));
            }
        }
        let mut polygon = Self::unchecked(&corners);
        let twice_area: f32 = plane::sides(&polygon.corners).map(|[a, b]| a.perp_dot(b)).sum();
        if twice_area.abs() < 1e-6 {
            return Err(Problem::new("this outline encloses nothing")
                .help("give three or more corners that are not in one line, or use a fence"));
        }
        if twice_area < 0.0 {
            polygon.corners.reverse();
        }
        Ok(polygon)
    }

    /// From corners that are known to run anticlockwise.
    pub(crate) fn unchecked(corners: &[Vec2]) -> Self {
        let low = corners.iter().copied().fold(Vec2::MAX, Vec2::min);
        let high = corners.iter().copied().fold(Vec2::MIN, Vec2::max);
        let middle = low.midpoint(high);
        let corners = corners.iter().map(|corner| *corner - middle).collect();
        Self { middle, half: (high - low) * 0.5, corners }
    }

    /// Its corners, anticlockwise.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.corners.iter().map(|corner| self.middle + *corner)
    }

    /// Where a line from west to east through `y` crosses the sides. Both are measured from the middle.
    fn crossings(&self, y: f32) -> impl Iterator<Item = f32> {
        let crossed = plane::sides(&self.corners).filter(move |[a, b]| (a.y > y) != (b.y > y));
        crossed.map(move |[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
    }

    /// Whether it holds a point that is measured from its middle.
    pub(super) fn holds(&self, point: Vec2) -> bool {
        point.abs().cmple(self.half).all()
            && self.crossings(point.y).filter(|x| *x > point.x).count() % 2 == 1
    }

    /// A point well inside it, which the middle of a concave outline may not be.
    pub(super) fn inner_point(&self) -> Vec2 {
        let mut best = (f32::INFINITY, Vec2::ZERO);
        for row in [0.0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75] {
            let y = row * self.half.y;
            let mut crossings: Vec<f32> = self.crossings(y).collect();
            crossings.sort_by(f32::total_cmp);
            for span in crossings.chunks_exact(2) {
                let point = Vec2::new(span[0].midpoint(span[1]), y);
                let distance = self.surface(point).distance;
                if distance < best.0 {
                    best = (distance, point);
                }
            }
        }
        self.middle + best.1
    }

    /// Its nearest part to a point that is measured from its middle.
    pub(super) fn surface(&self, point: Vec2) -> Surface {
        let (mut least, mut away, mut along) = (f32::INFINITY, Vec2::ZERO, Vec2::X);
        for [a, b] in plane::sides(&self.corners) {
            let next = plane::away_from(a, b, point);
            if next.length_squared() < least {
                (least, away, along) = (next.length_squared(), next, b - a);
            }
        }
        let sign = if self.holds(point) { -1.0 } else { 1.0 };
        // Rounding decides the direction of a very short way, so the side's own normal is used.
        let outward = if least > 1e-8 { away * sign } else { -along.perp() };
        Surface { distance: least.sqrt() * sign, normal: outward.normalize_or(Vec2::X).extend(0.0) }
    }

    /// Visits surfaces that between them have the whole outline behind them. A concave outline needs several.
    pub(super) fn surfaces(&self, point: Vec2, mut visit: impl FnMut(Surface)) {
        let nearest = self.surface(point);
        visit(nearest);
        if nearest.distance < 0.0 {
            return;
        }
        let normal = nearest.normal.truncate();
        let is_behind = |corner: Vec2| (point - corner).dot(normal) > nearest.distance - 1e-4;
        for [a, b] in plane::sides(&self.corners) {
            let faces_point = (b - a).perp_dot(point - a) < 0.0;
            if faces_point && !(is_behind(a) && is_behind(b)) {
                let away = plane::away_from(a, b, point);
                let normal = away.normalize_or(normal).extend(0.0);
                visit(Surface { distance: away.length(), normal });
            }
        }
    }
}
