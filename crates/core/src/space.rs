//! The box that agents live in.

use crate::Problem;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The extent of the world, centred on the origin, in metres with z up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    /// Width, depth and height. A flat world has no height.
    pub size: Vec3,
    /// Whether opposite edges are joined. If not, they are walls.
    pub wraps: bool,
}

impl Space {
    /// 2 for a flat world, otherwise 3.
    #[inline]
    pub fn dimensions(&self) -> usize {
        if self.size.z > 0.0 { 3 } else { 2 }
    }

    /// The shortest way from one point of the world to another, across an edge if edges wrap.
    #[inline]
    pub fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        let direct = to - from;
        if !self.wraps {
            return direct;
        }
        let half = self.size * 0.5;
        direct - Vec3::select(direct.cmpgt(half), self.size, Vec3::ZERO)
            + Vec3::select(direct.cmplt(-half), self.size, Vec3::ZERO)
    }

    /// Whether a search of this `radius` can reach across a wrapping edge. If it cannot, its offsets
    /// need no wrapping. It errs toward yes.
    #[inline(always)]
    pub fn sees_seam(&self, point: Vec3, radius: f32) -> bool {
        let to_edge = self.size * 0.4999 - point.abs();
        self.wraps && (0..self.dimensions()).any(|axis| to_edge[axis] <= radius)
    }

    /// Whether the point is in the world or on its edge.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        point.abs().cmple(self.size * 0.5).all()
    }

    /// Whether one of the world's walls is nearer to `point` than `reach`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_wall_within(&self, point: Vec3, reach: f32) -> bool {
        let clear = self.size * 0.5 - point.abs();
        let by_wall =
            (clear.x < reach) | (clear.y < reach) | ((clear.z < reach) & (self.size.z > 0.0));
        by_wall & !self.wraps
    }

    /// Brings a point into the world: round the edges if they wrap, otherwise onto the nearest wall.
    #[inline]
    pub fn confine(&self, mut point: Vec3) -> Vec3 {
        if self.contains(point) {
            return point;
        }
        let half = self.size * 0.5;
        if self.wraps {
            for axis in 0..self.dimensions() {
                point[axis] -= self.size[axis] * libm::roundf(point[axis] / self.size[axis]);
            }
        }
        point.clamp(-half, half)
    }

    /// Reads coordinates as a displacement or a size, which has one number for each dimension.
    pub fn vector(&self, point: &Point) -> Result<Vec3, Problem> {
        match (point.0.as_slice(), self.dimensions()) {
            (&[x, y], 2) => Ok(Vec3::new(x, y, 0.0)),
            (&[x, y, z], 3) => Ok(Vec3::new(x, y, z)),
            (given, dimensions) => {
                Err(Problem::new(format!("{} numbers in a {dimensions}D world", given.len()))
                    .help(if dimensions == 2 { "write [x, y]" } else { "write [x, y, z]" }))
            }
        }
    }

    /// Reads coordinates as a position, which must lie in the world.
    pub fn locate(&self, point: &Point) -> Result<Vec3, Problem> {
        let position = self.vector(point)?;
        if self.contains(position) {
            return Ok(position);
        }
        let limits: Vec<_> = (0..self.dimensions())
            .map(|axis| {
                format!(
                    "{} from -{half} to {half}",
                    ["x", "y", "z"][axis],
                    half = self.size[axis] / 2.0
                )
            })
            .collect();
        Err(Problem::new("this point is outside the world")
            .help(format!("the world is centred on the origin: keep {}", limits.join(", "))))
    }
}

/// Coordinates in metres: [x, y], or [x, y, z] in a 3D world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point(#[schemars(length(min = 2, max = 3))] pub Vec<f32>);

#[cfg(test)]
mod tests {
    use super::*;

    const TORUS: Space = Space { size: Vec3::new(100.0, 40.0, 0.0), wraps: true };

    #[test]
    fn the_short_way_crosses_a_wrapping_edge() {
        let west = Vec3::new(-49.0, 0.0, 0.0);
        let east = Vec3::new(49.0, 3.0, 0.0);
        assert_eq!(TORUS.offset(west, east), Vec3::new(-2.0, 3.0, 0.0));
        assert_eq!(Space { wraps: false, ..TORUS }.offset(west, east), Vec3::new(98.0, 3.0, 0.0));
    }

    #[test]
    fn a_point_many_worlds_away_wraps_back() {
        assert_eq!(TORUS.confine(Vec3::new(351.0, -21.0, 0.0)), Vec3::new(-49.0, 19.0, 0.0));
    }
}
