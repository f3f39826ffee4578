//! Finding the few fixed things near a point, among many.

use crate::{Solid, Space};
use glam::{UVec2, Vec2, Vec3};

/// A coarse grid over the ground. Each cell lists whatever comes near it, in the order given.
#[derive(Clone, Debug)]
pub struct GroundIndex<T> {
    size: Vec2,
    cells: UVec2,
    lists: Vec<Vec<T>>,
}

impl<T: Copy> GroundIndex<T> {
    /// Indexes items by their shapes, for questions that look up to `reach` metres away.
    pub fn new(space: Space, items: impl ExactSizeIterator<Item = (T, Solid)>, reach: f32) -> Self {
        let size = space.size.truncate();
        let across = (items.len().isqrt() as u32 * 2).clamp(1, 64);
        let cells = (size / reach.max(1e-3)).as_uvec2().clamp(UVec2::ONE, UVec2::splat(across));
        let cell = size / cells.as_vec2();
        let margin = reach + cell.length();
        let mut lists = vec![Vec::new(); cells.element_product() as usize];
        for (item, shape) in items {
            let shape = shape.footprint();
            let (centre, half) = shape.ground_box();
            let crossed = |axis: usize| {
                let centre = (centre[axis] + size[axis] * 0.5) / cell[axis];
                crossed(centre, (half[axis] + margin) / cell[axis], cells[axis])
            };
            for row in crossed(1) {
                for column in crossed(0) {
                    let corner = UVec2::new(column, row).as_vec2() * cell;
                    let middle = (corner + (cell - size) * 0.5).extend(0.0);
                    if shape.surface(&space, middle).distance <= margin {
                        lists[(row * cells.x + column) as usize].push(item);
                    }
                }
            }
        }
        Self { size, cells, lists }
    }

    /// All that may be within reach of `point`.
    #[inline]
    pub fn near(&self, point: Vec3) -> &[T] {
        let share = point.truncate() / self.size + 0.5;
        let cell = (share * self.cells.as_vec2()).as_uvec2().min(self.cells - 1);
        &self.lists[(cell.y * self.cells.x + cell.x) as usize]
    }
}

/// The cells along one axis that an interval may touch, each once. It goes round the edge, in case that wraps.
fn crossed(centre: f32, half: f32, count: u32) -> impl Iterator<Item = u32> {
    let half = half.min(count as f32);
    let first = (centre - half) as i64 - 1;
    let length = (2.0 * half) as i64 + 3;
    (first..first + length.min(count.into())).map(move |cell| cell.rem_euclid(count.into()) as u32)
}
