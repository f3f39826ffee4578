//! Walking the neighbours of many agents, a vector at a time.

use crate::{Crowd, LANES};
use glam::Vec3;
use smallvec::SmallVec;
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
        let mut blocks = Blocks { list: SmallVec::from_buf([[0; 2]; 1024]), len: 0 };
        for first in (0..).step_by(GROUP) {
            let (mut ends, mut count) = ([0; GROUP + 1], 0);
            blocks.len = 0;
            for (end, (centre, radius)) in ends[1..].iter_mut().zip(&mut balls) {
                match self.grid.nine_runs(&self.space, centre, radius) {
                    Some(runs) => blocks.push_nine(&runs, self.starts),
                    None => self.spans(
                        centre,
                        radius,
                        #[inline(always)]
                        |span| blocks.push(span),
                    ),
                }
                (*end, count) = (blocks.len, count + 1);
            }
            for (index, ends) in (first..first + count).zip(ends.windows(2)) {
                visit(index, &blocks.list[ends[0]..ends[1]]);
            }
            if count < GROUP {
                return;
            }
        }
    }
}

/// The blocks of agents' spans, in a list. A loop over each span would end at an unpredictable
/// moment several times for each agent, and a loop over the list does so once.
struct Blocks {
    list: SmallVec<[Block; 1024]>,
    len: usize,
}

impl Blocks {
    /// Blocks are written this many at a time, whether or not the span needs them all.
    const BURST: usize = 4;

    #[inline(always)]
    fn push(&mut self, span: Range<usize>) {
        let (mut first, mut left) = (span.start as u32, span.len() as u32);
        loop {
            if self.len > self.list.len() - Self::BURST {
                self.grow();
            }
            for (block, skipped) in
                self.list[self.len..][..Self::BURST].iter_mut().zip((0..).step_by(LANES))
            {
                *block = [first + skipped, left.wrapping_sub(skipped)];
            }
            let covered = left.min((Self::BURST * LANES) as u32);
            self.len += (covered as usize).div_ceil(LANES);
            (first, left) = (first + covered, left - covered);
            if left == 0 {
                return;
            }
        }
    }

    /// The same for nine runs of cells, with one check of room for them all.
    #[inline(always)]
    fn push_nine(&mut self, [firsts, ends]: &[[u32; 9]; 2], starts: &[u32]) {
        if self.len > self.list.len() - 9 * Self::BURST {
            self.grow();
        }
        let span = |run: usize| starts[firsts[run] as usize]..starts[ends[run] as usize];
        let room = &mut self.list[self.len..][..9 * Self::BURST];
        let (mut used, mut longest) = (0, 0);
        for Range { start, end } in (0..9).map(span) {
            for (block, skipped) in room[used..][..Self::BURST].iter_mut().zip((0..).step_by(LANES))
            {
                *block = [start + skipped, (end - start).wrapping_sub(skipped)];
            }
            used += ((end - start) as usize).div_ceil(LANES).min(Self::BURST);
            longest = longest.max((end - start) as usize);
        }
        if longest <= Self::BURST * LANES {
            self.len += used;
        } else {
            (0..9).map(span).for_each(|span| self.push(span.start as usize..span.end as usize));
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.list.resize(2 * self.list.len(), [0; 2]);
    }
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
                size: if seed % 5 == 0 { size.with_z(0.0) } else { size },
                wraps: seed % 2 == 0,
            };
            let (cell, spread) = (random.between(1.0, 4.0), random.between(0.1, 0.6));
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
            let (crowd, mut visited) = (sort.parts().crowd(space), 0);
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
