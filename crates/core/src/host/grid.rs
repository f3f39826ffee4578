//! The cells by which a population is sorted.
//!
//! Cells are numbered along x first, so the cells that a search crosses in one row hold one run of
//! agents. They are narrow along x, where extra cells cost a search nothing and trim that run.
//!
//! A world with more cells than its agents warrant is folded onto a smaller table, as if cut into
//! tiles and stacked. Memory then follows the number of agents rather than the size of the world,
//! while a dense flock in a vast world still gets small cells. Agents from other tiles fail the
//! distance check like any other that is too far away.

use crate::Space;
use crate::math::with_simd;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::ops::Range;

/// How a world is cut into cells, and those cells folded onto a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Grid {
    /// Cells across the world, along each axis. A multiple of `table`, so that wrapping and folding agree.
    world: [i32; 3],
    /// Cells across the table.
    table: [i32; 3],
    /// Cells per metre.
    scale: [f32; 3],
    /// The search radius that the cells were sized for.
    reach: f32,
}

impl Grid {
    /// A grid of at most `budget` cells that suits searches of about `radius`.
    pub fn new(space: &Space, radius: f32, budget: usize) -> Self {
        const CELLS_PER_RADIUS: [f32; 3] = [4.0, 1.0, 1.0];
        let reach = radius.clamp(space.size.max_element() / 262_144.0, space.size.length());
        // A search of that radius must fit in three cells, margin and all.
        let width = reach + 2.0 * margin(space);
        let mut table = [0, 1, 2]
            .map(|axis| ((space.size[axis] * CELLS_PER_RADIUS[axis] / width) as i32).max(1));
        let mut folds = [1; 3];
        while table.iter().map(|cells| *cells as f64).product::<f64>() > budget.max(1) as f64 {
            let extent = |axis: &usize| (table[*axis] - 1) as f32 / CELLS_PER_RADIUS[*axis];
            let longest = (0..3).max_by(|a, b| extent(a).total_cmp(&extent(b))).unwrap_or(0);
            table[longest] = (table[longest] + 1) / 2;
            folds[longest] *= 2;
        }
        let world = [0, 1, 2].map(|axis| table[axis] * folds[axis]);
        let scale = [0, 1, 2].map(|axis| {
            if space.size[axis] > 0.0 { world[axis] as f32 / space.size[axis] } else { 0.0 }
        });
        Self { world, table, scale, reach }
    }

    /// How many cells the table has.
    pub fn cells(&self) -> usize {
        self.table.iter().map(|cells| *cells as usize).product()
    }

    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.reach
    }

    /// Writes the table's cell for each of some points of the world, which come as a column for each axis.
    pub fn cells_of(&self, space: &Space, axes: &[&[f32]], cells: &mut [u32]) {
        cells.fill(0);
        for (axis, coordinates) in axes.iter().enumerate().rev() {
            let half = space.size[axis] * 0.5;
            let scale = self.scale[axis];
            let world = self.world[axis];
            let table = self.table[axis] as u32;
            let pairs = cells.iter_mut().zip(*coordinates);
            let along = |coordinate: &f32| whole_part((coordinate + half) * scale, world);
            if world as u32 == table {
                with_simd(
                    #[inline(always)]
                    || {
                        pairs.for_each(|(cell, coordinate)| {
                            *cell = *cell * table + along(coordinate)
                        })
                    },
                );
            } else {
                pairs.for_each(|(cell, coordinate)| {
                    *cell = *cell * table + along(coordinate) % table
                });
            }
        }
    }

    /// Visits runs of the table's cells that cover a box, which reaches `radius` from `point` along
    /// each axis. No cell is in two runs.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        space: &Space,
        point: Vec3,
        radius: Vec3,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let [columns, rows, layers] = self.table;
        let (column, width) = self.crossed(space, 0, point.x, radius.x);
        let (first_row, depth) = self.crossed(space, 1, point.y, radius.y);
        let (mut layer, height) =
            if layers > 1 { self.crossed(space, 2, point.z, radius.z) } else { (0, 1) };
        let overrun = column + width - columns;
        for _ in 0..height {
            let mut row = first_row;
            for _ in 0..depth {
                let start = (layer * rows + row) * columns;
                // One call site, so that a large kernel is inlined once.
                let mut run = start + column..start + (column + width).min(columns);
                loop {
                    visit(run.start as usize..run.end as usize);
                    if overrun <= 0 || run.start == start {
                        break;
                    }
                    run = start..start + overrun;
                }
                row = if row + 1 == rows { 0 } else { row + 1 };
            }
            layer = if layer + 1 == layers { 0 } else { layer + 1 };
        }
    }

    /// The common case in 3D, made quick: a ball no wider than a cell meets three rows in each of three
    /// layers. This gives the first cell and the end of a run in each, trimmed to the chord that the ball
    /// has there, which spares a third of the candidates. It is `None` in any other case.
    #[inline(always)]
    pub(crate) fn nine_runs(
        &self,
        space: &Space,
        point: Vec3,
        radius: f32,
    ) -> Option<[[u32; 9]; 2]> {
        let [columns, rows, layers] = self.table;
        if rows < 3 || layers < 3 {
            return None;
        }
        let radius = radius + margin(space);
        let exact = [0, 1, 2].map(|axis| (point[axis] + space.size[axis] * 0.5) * self.scale[axis]);
        let reach = self.scale.map(|scale| radius * scale);
        let unbroken = (!space.wraps && self.world[0] == columns)
            || (exact[0] >= reach[0] && exact[0] + reach[0] < columns as f32);
        if !(unbroken && reach[1] <= 1.0 && reach[2] <= 1.0 && space.contains(point)) {
            return None;
        }
        let (row, row_gaps) = self.three_cells(1, exact[1]);
        let (layer, layer_gaps) = self.three_cells(2, exact[2]);
        let mut runs = [[0; 9]; 2];
        for run in 0..9 {
            let squared = radius * radius - row_gaps[run % 3] - layer_gaps[run / 3];
            let half = if squared > 0.0 { squared } else { 0.0 }.sqrt() * self.scale[0];
            let start = ((layer[run / 3] * rows + row[run % 3]) * columns) as u32;
            let first = start + whole_part(exact[0] - half, columns);
            let end = start + whole_part(exact[0] + half, columns) + 1;
            runs[0][run] = first;
            runs[1][run] = if squared > 0.0 { end } else { first };
        }
        Some(runs)
    }

    /// The same for a flat world, with no branch, so that a loop over many balls is vectorised. It gives
    /// the first cell and the end of a run in each of three rows, and whether those are valid.
    #[inline(always)]
    pub(crate) fn three_runs(
        &self,
        space: &Space,
        x: f32,
        y: f32,
        radius: f32,
    ) -> ([[u32; 3]; 2], bool) {
        let [columns, rows, _] = self.table;
        let radius = radius + margin(space);
        let exact =
            [(x + space.size.x * 0.5) * self.scale[0], (y + space.size.y * 0.5) * self.scale[1]];
        let reach = radius * self.scale[0];
        let row = whole_part(exact[1], self.world[1]);
        let unbroken = (!space.wraps & (self.world[0] == columns))
            | ((exact[0] >= reach) & (exact[0] + reach < columns as f32));
        let inside = (exact[1] >= 0.0) & (exact[1] <= self.world[1] as f32) & (row < rows as u32);
        let valid = unbroken & inside & (rows >= 3) & (radius * self.scale[1] <= 1.0);

        let last = rows as u32 - 1;
        let within = exact[1] - row as i32 as f32;
        let neighbours =
            [if row == 0 { last } else { row - 1 }, row, if row == last { 0 } else { row + 1 }];
        let width = 1.0 / self.scale[1];
        let gaps = [within * width, 0.0, (1.0 - within) * width];
        let mut runs = [[0; 3]; 2];
        for run in 0..3 {
            let squared = radius * radius - gaps[run] * gaps[run];
            let half = if squared > 0.0 { squared } else { 0.0 }.sqrt() * self.scale[0];
            let start = neighbours[run].wrapping_mul(columns as u32);
            runs[0][run] = start.wrapping_add(whole_part(exact[0] - half, columns));
            runs[1][run] = start.wrapping_add(whole_part(exact[0] + half, columns) + 1);
        }
        (runs, valid)
    }

    /// Along one axis, the cell at `exact` with the one on either side, and the squared distance to each.
    #[inline(always)]
    fn three_cells(&self, axis: usize, exact: f32) -> ([i32; 3], [f32; 3]) {
        let cell = (exact as i32).min(self.world[axis] - 1);
        let middle = self.folded(axis, cell);
        let last = self.table[axis] - 1;
        let before = if middle == 0 { last } else { middle - 1 };
        let after = if middle == last { 0 } else { middle + 1 };
        let within = exact - cell as f32;
        let width = 1.0 / self.scale[axis];
        let below = within * width;
        let above = (1.0 - within) * width;
        ([before, middle, after], [below * below, 0.0, above * above])
    }

    /// The first of the table's cells that an interval crosses along one axis, and how many it crosses.
    #[inline(always)]
    fn crossed(&self, space: &Space, axis: usize, centre: f32, radius: f32) -> (i32, i32) {
        let size = space.size[axis];
        // The margin covers rounding, here and in the distance check that follows.
        let radius = radius.min(size) + size * 1e-6;
        let cell = |coordinate: f32| {
            let exact = (coordinate + size * 0.5) * self.scale[axis];
            exact as i32 - i32::from(exact < 0.0)
        };
        let mut first = cell(centre - radius);
        let mut last = cell(centre + radius);
        if !space.wraps {
            first = first.clamp(0, self.world[axis] - 1);
            last = last.clamp(0, self.world[axis] - 1);
        }
        (self.folded(axis, first), (last - first + 1).min(self.table[axis]))
    }

    #[inline(always)]
    fn folded(&self, axis: usize, cell: i32) -> i32 {
        if (cell as u32) < self.table[axis] as u32 {
            cell
        } else {
            cell.rem_euclid(self.table[axis])
        }
    }
}

/// What is added to a search's radius to cover rounding, here and in the distance check that follows.
#[inline(always)]
fn margin(space: &Space) -> f32 {
    space.size.max_element() * 2e-6
}

/// `exact` rounded down into `0..count`; a whole number may go one lower. Unlike a cast, it is vectorised.
#[inline(always)]
fn whole_part(exact: f32, count: i32) -> u32 {
    /// Adding 2²³ rounds a number to a whole one, and leaves that in the low bits.
    const ROUNDER: f32 = 8_388_608.0;
    let centred = exact - 0.5;
    let last = (count - 1) as f32;
    let centred = if centred > 0.0 { centred } else { 0.0 };
    (if centred < last { centred } else { last } + ROUNDER).to_bits() - ROUNDER.to_bits()
}
