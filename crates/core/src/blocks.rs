//! Walking the neighbours of many agents, a vector at a time.

use crate::{Crowd, LANES};
use glam::Vec3;
use std::ops::Range;

/// One vector's worth of a crowd: its first index, and how many from there are to be looked at. If that
/// is under [`LANES`], the other lanes must be masked.
pub type Block = [u32; 2];

/// Blocks are listed for this many agents before any is visited. Finding a span is a long chain of
/// dependent steps, and the processor can overlap the chains of several agents.
const GROUP: usize = 32;

impl Crowd<'_> {
    /// For a vector kernel: takes a centre and a radius for each of many agents, and visits each agent's
    /// number with blocks that hold everyone within its radius once. They hold others too.
    #[inline(always)]
    pub fn blocks(
        &self,
        mut balls: impl Iterator<Item = (Vec3, f32)>,
        mut visit: impl FnMut(usize, &[Block]),
    ) {
        let mut list = vec![[0; 2]; 512];
        let flat = self.space.dimensions() == 2;
        for first in (0..).step_by(GROUP) {
            let mut centres = [[0.0; GROUP]; 3];
            let mut radii = [0.0; GROUP];
            let mut count = 0;
            for (index, (centre, radius)) in (0..GROUP).zip(&mut balls) {
                for axis in 0..3 {
                    centres[axis][index] = centre[axis];
                }
                radii[index] = radius;
                count += 1;
            }
            let mut first_cells = [[0; GROUP]; 3];
            let mut end_cells = [[0; GROUP]; 3];
            let mut valid = [0_u32; GROUP];
            for index in 0..if flat { GROUP } else { 0 } {
                let ([firsts, ends], holds) = self.grid.three_runs(
                    &self.space,
                    centres[0][index],
                    centres[1][index],
                    radii[index],
                );
                for run in 0..3 {
                    first_cells[run][index] = firsts[run];
                    end_cells[run][index] = ends[run];
                }
                valid[index] = holds.into();
            }

            let mut ends = [0; GROUP + 1];
            for index in 0..count {
                let mut len = ends[index];
                if valid[index] != 0 {
                    for (firsts, ends) in first_cells.iter().zip(&end_cells) {
                        let span =
                            self.starts[firsts[index] as usize]..self.starts[ends[index] as usize];
                        len = list_span(span, &mut list, len);
                    }
                } else {
                    let centre = Vec3::new(centres[0][index], centres[1][index], centres[2][index]);
                    len = self.list_ball(centre, radii[index], &mut list, len);
                }
                ends[index + 1] = len;
            }
            for (index, ends) in (first..first + count).zip(ends.windows(2)) {
                visit(index, &list[ends[0]..ends[1]]);
            }
            if count < GROUP {
                return;
            }
        }
    }

    /// Lists the blocks of any ball from `len` on, and gives the new length.
    #[inline(always)]
    fn list_ball(&self, centre: Vec3, radius: f32, list: &mut Vec<Block>, mut len: usize) -> usize {
        match self.grid.nine_runs(&self.space, centre, radius) {
            Some([firsts, ends]) => {
                for (first, end) in firsts.into_iter().zip(ends) {
                    len = list_span(
                        self.starts[first as usize]..self.starts[end as usize],
                        list,
                        len,
                    );
                }
            }
            None => self.spans(centre, radius, |span| {
                len = list_span(span.start as u32..span.end as u32, list, len);
            }),
        }
        len
    }
}

/// Lists the blocks of a span from `len` on, and gives the new length.
///
/// A loop over each span would end at an unpredictable moment several times for each agent, and a loop
/// over the list does so once. For the same reason a burst of blocks is written whether or not the span
/// needs them all, and the next span writes over the rest.
#[inline(always)]
fn list_span(span: Range<u32>, list: &mut Vec<Block>, len: usize) -> usize {
    const BURST: usize = 8;
    let length = (span.end - span.start) as usize;
    let whole = length / LANES;
    if list.len() < len + whole + BURST {
        grow(list, len + whole + BURST);
    }
    let room = &mut list[len..][..whole + BURST];
    let mut written = 0;
    loop {
        // Adding to both halves of a block at once lets the compiler write several in one go.
        let first: u64 = bytemuck::cast([span.start + (written * LANES) as u32, LANES as u32]);
        let step = |index: usize| bytemuck::cast::<_, u64>([(index * LANES) as u32, 0]);
        let burst: [u64; BURST] = std::array::from_fn(|index| first + step(index));
        room[written..][..BURST].copy_from_slice(bytemuck::cast_slice(&burst));
        written += BURST;
        if written > whole {
            break;
        }
    }
    room[whole][1] = (length % LANES) as u32;
    len + length.div_ceil(LANES)
}

#[cold]
fn grow(list: &mut Vec<Block>, least: usize) {
    list.resize(2 * least, [0; 2]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::CellSort;
    use crate::{Random, Space};

    #[test]
    fn blocks_hold_everyone_in_range_exactly_once() {
        for seed in 0..120 {
            let mut random = Random::keyed(seed, 0, 0, 0);
            let size = Vec3::from_array([(); 3].map(|()| random.between(4.0, 30.0).round()));
            let space = Space {
                size: if seed % 5 < 2 { size.with_z(0.0) } else { size },
                wraps: seed % 2 == 0,
            };
            let cell = random.between(1.0, 4.0);
            let spread = random.between(0.1, 0.6);
            // A third lie on whole metres, and so on walls and at exactly the radius.
            let point = |index: u32| {
                let point = size
                    * Vec3::from_array([(); 3].map(|()| random.between(0.5 - 2.0 * spread, 0.6)));
                space.confine(if index.is_multiple_of(3) { point.round() } else { point })
            };
            let points: Vec<_> = (0..400).map(point).collect();
            let radius = |index: usize| [cell.floor(), cell, cell * 0.3, cell * 1.7][index % 4];
            let mut sort = CellSort::default();
            sort.sort_points(&space, cell, &points);
            let crowd = sort.parts().crowd(space);
            let mut visited = 0;
            crowd.blocks((0..400).map(|index| (points[index], radius(index))), |index, blocks| {
                let near = |id: &u32| {
                    space.offset(points[index], points[*id as usize]).length_squared()
                        <= radius(index).powi(2)
                };
                let held = blocks.iter().flat_map(|[first, left]| {
                    &crowd.ids()[*first as usize..][..LANES.min(*left as usize)]
                });
                let mut found: Vec<_> = held.copied().filter(near).collect();
                found.sort_unstable();
                assert_eq!(found, (0..400).filter(near).collect::<Vec<_>>(), "seed {seed}");
                visited += 1;
            });
            assert_eq!(visited, 400);
        }
    }
}
