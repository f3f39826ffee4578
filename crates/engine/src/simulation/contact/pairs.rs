//! Finding the solid bodies that touch, or nearly do.

use super::clusters::{self, Contact, Member};
use crate::plan::{BodyColumns, Population};
use crate::simulation::Address;
use crate::table::Table;
use crate::threads;
use glam::Vec3;
use limbic_core::host::{CellSort, Grid};
use limbic_core::{BATCH, Crowd, LANES, Space, math};
use std::ops::Range;

/// Bodies this many times their touching distance apart are a pair, since a push may bring them together.
const MARGIN: f32 = 1.3;
/// The most pairs that one body finds among those of about its own size. It has so many only in a heap.
const MOST_PAIRS: usize = 24;
/// How many bodies make one job for a thread.
const JOB: usize = 16 * BATCH;

/// Buffers that are reused from tick to tick. A copy of a run has no need of what is in them.
#[derive(Default)]
pub(in crate::simulation) struct Workspace {
    /// Every solid body, with its radius after its position. Its id is its place in the order of tables and rows.
    sort: CellSort,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Workspace {
    pub(super) fn find_pairs(
        &mut self,
        populations: &[Population],
        tables: &[Table],
        space: &Space,
    ) -> Vec<Contact> {
        let mut count = 0;
        // Each solid population, and the numbers of its bodies.
        let mut solid: Vec<(usize, Range<usize>)> = Vec::new();
        for (index, table) in
            tables.iter().enumerate().filter(|(index, _)| populations[*index].is_solid)
        {
            solid.push((index, count..count + table.len()));
            count += table.len();
        }
        let Some((commonest, _)) =
            solid.iter().max_by_key(|(_, numbers)| numbers.len()).filter(|_| count > 1)
        else {
            return Vec::new();
        };
        let dimensions = space.dimensions();
        let grid = grid(space, count, 2.0 * MARGIN * populations[*commonest].radius.bounds[1]);
        let cells = self.sort.begin(grid, count);
        for (index, numbers) in &solid {
            for (chunk, cells) in
                tables[*index].chunks.iter().zip(cells[numbers.clone()].chunks_mut(BATCH))
            {
                let axes = [0, 1, 2].map(|axis| chunk.column(BodyColumns::POSITION + axis));
                grid.cells_of(space, &axes[..dimensions], cells);
            }
        }
        self.sort.arrange(dimensions + 1);
        let (places, ids, columns) = self.sort.destinations();
        places.iter().zip(0..).for_each(|(place, number)| ids[*place as usize] = number);
        for (axis, sorted) in columns.enumerate() {
            for (index, numbers) in &solid {
                let column = if axis < dimensions {
                    BodyColumns::POSITION + axis
                } else {
                    populations[*index].radius.column
                };
                tables[*index].scatter(column, &places[numbers.clone()], sorted);
            }
        }

        let parts = self.sort.parts();
        let bodies = Bodies {
            crowd: parts.crowd(*space),
            radii: &parts.columns[dimensions * parts.ids.len()..],
            space,
        };
        let mut lists = vec![Vec::new(); count.div_ceil(JOB)];
        threads::for_each(lists.iter_mut().enumerate(), |(job, list)| {
            let own = job * JOB..count.min((job + 1) * JOB);
            math::with_simd(
                #[inline(always)]
                || {
                    if dimensions == 2 {
                        bodies.search::<2>(own, list)
                    } else {
                        bodies.search::<3>(own, list)
                    }
                },
            );
        });
        let member = |index: u32| {
            let number = parts.ids[index as usize] as usize;
            let (population, numbers) =
                &solid[solid.partition_point(|(_, numbers)| numbers.end <= number)];
            let address = Address { population: *population, row: number - numbers.start };
            let (chunk, row) = tables[*population].locate(address.row);
            Member { id: chunk.ids[row], address }
        };
        clusters::group(&lists.concat(), count, member)
    }
}

/// Cells for searches of `reach`. In a sparse world they are wider, which keeps the table small and unfolded.
fn grid(space: &Space, count: usize, reach: f32) -> Grid {
    let volume: f32 = space.size.to_array()[..space.dimensions()].iter().product();
    let width = math::libm::powf(2.0 * volume / count as f32, 1.0 / space.dimensions() as f32);
    Grid::new(space, width.clamp(reach, 8.0 * reach), 4 * count)
}

struct Bodies<'a> {
    crowd: Crowd<'a>,
    radii: &'a [f32],
    space: &'a Space,
}

impl Bodies<'_> {
    /// Lists the pairs that some of the bodies belong to, in `D` dimensions. Each pair is found by its larger body.
    #[inline(always)]
    fn search<const D: usize>(&self, own: Range<usize>, pairs: &mut Vec<[u32; 2]>) {
        let axes: [&[f32]; D] = std::array::from_fn(|axis| self.crowd.positions(axis));
        let position = |index: usize| {
            Vec3::new(axes[0][index], axes[1][index], if D == 3 { axes[D - 1][index] } else { 0.0 })
        };
        let periods = if self.space.wraps { self.space.size } else { Vec3::INFINITY };
        self.crowd.blocks(
            own.clone().map(|index| (position(index), 2.0 * MARGIN * self.radii[index])),
            #[inline(always)]
            |row, blocks| {
                let index = own.start + row;
                let (at, radius, before) = (position(index), self.radii[index], pairs.len());
                for &[first, used] in blocks {
                    let lanes = |column: &[f32]| -> [f32; LANES] {
                        column[first as usize..][..LANES].try_into().expect("columns are padded")
                    };
                    let mut squares = [0.0; LANES];
                    for axis in 0..D {
                        for (square, other) in squares.iter_mut().zip(lanes(axes[axis])) {
                            let direct = (other - at[axis]).abs();
                            let round = periods[axis] - direct;
                            let shortest = if round < direct { round } else { direct };
                            *square += shortest * shortest;
                        }
                    }
                    let radii = lanes(self.radii);
                    let mut touches = [0_u32; LANES];
                    for lane in 0..LANES {
                        let reach = (radius + radii[lane]) * MARGIN;
                        let is_lesser = (radii[lane] < radius)
                            | ((radii[lane] == radius) & (first + lane as u32 > index as u32));
                        let is_real = ((lane as u32) < used) & (radii[lane] > 0.0);
                        touches[lane] =
                            u32::from((squares[lane] < reach * reach) & is_lesser & is_real);
                    }
                    if touches.iter().fold(0, |any, touches| any | touches) == 0 {
                        continue;
                    }
                    let others = (first..).zip(touches).filter(|(_, touches)| *touches != 0);
                    pairs.extend(others.map(|(other, _)| [index as u32, other]));
                    let is_largest =
                        (0..LANES).all(|lane| touches[lane] == 0 || radii[lane] < 0.5 * radius);
                    if pairs.len() - before >= MOST_PAIRS && !is_largest {
                        return;
                    }
                }
            },
        );
    }
}
