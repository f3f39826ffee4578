//! Figure 3A: counting each agent's neighbours by affect, eight neighbours at a time.
//!
//! Each lane does the same operations in the same order on every processor, so all give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use limbic_sdk::prelude::*;
use std::array::from_fn;

/// A population whose members sway the agent, and what it sees of them.
pub(crate) struct Roll {
    pub(crate) crowd: CrowdId,
    pub(crate) affect: Public,
    pub(crate) authority: Public,
}

/// Who is looking, and how far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gaze {
    pub(crate) id: u32,
    pub(crate) position: Vec3,
    pub(crate) vision: f32,
}

/// For each gaze, how many neighbours are in each of a run of affects, and the sum of their authority.
pub(crate) struct Census {
    pub(crate) counts: [[f32; BATCH]; Self::AFFECTS],
    pub(crate) authority: [f32; BATCH],
}

/// A lane counts in four bits for each affect, so it must be emptied after this many neighbours.
const LANE_CAPACITY: usize = 15;

impl Census {
    /// How many affects one census covers.
    pub(crate) const AFFECTS: usize = 8;

    /// Counts the neighbours whose affect is among those from `first` on.
    pub(crate) fn take(
        processor: Level,
        batch: &Batch<'_>,
        roll: &Roll,
        gazes: &[Gaze],
        first: usize,
    ) -> Self {
        let mut census = Self { counts: [[0.0; BATCH]; Self::AFFECTS], authority: [0.0; BATCH] };
        let (crowd, space) = (batch.crowd(roll.crowd), *batch.space());
        if crowd.is_empty() {
            return census;
        }
        let view = View {
            ids: crowd.ids(),
            // A flat world reads x again for z, and never uses it.
            positions: from_fn(|axis| crowd.positions(axis % space.dimensions())),
            affects: crowd.values(roll.affect),
            authority: crowd.values(roll.authority),
            first: first as i32,
            space,
        };
        match space.dimensions() {
            2 => dispatch!(processor, simd => census.fill::<_, 2>(simd, &crowd, &view, gazes)),
            _ => dispatch!(processor, simd => census.fill::<_, 3>(simd, &crowd, &view, gazes)),
        }
        census
    }

    #[inline(always)]
    fn fill<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        crowd: &Crowd<'_>,
        view: &View<'_>,
        gazes: &[Gaze],
    ) {
        for (gaze, row) in gazes.iter().zip(0..BATCH) {
            let to_edge = view.space.size * 0.4999 - gaze.position.abs();
            let seam = view.space.wraps && (0..D).any(|axis| to_edge[axis] <= gaze.vision);
            let (mut tallies, mut room) = (u32x8::splat(simd, 0), LANE_CAPACITY);
            let mut authority = f32x8::splat(simd, 0.0);
            crowd.spans(
                gaze.position,
                gaze.vision,
                #[inline(always)]
                |span| {
                    let mut start = span.start;
                    while start < span.end {
                        let (votes, weights) =
                            view.look::<S, D>(simd, gaze, start, span.end - start, seam);
                        (tallies, authority) = (tallies + votes, authority + weights);
                        (start, room) = (start + LANES, room - 1);
                        if room == 0 {
                            self.enter(row, tallies);
                            (tallies, room) = (u32x8::splat(simd, 0), LANE_CAPACITY);
                        }
                    }
                },
            );
            self.enter(row, tallies);
            self.authority[row] = authority.reduce_sum();
        }
    }

    /// Adds up the lanes' tallies. Alternate affects are spread over whole bytes first, so that eight
    /// lanes cannot overflow them.
    #[inline(always)]
    fn enter<S: Simd>(&mut self, row: usize, tallies: u32x8<S>) {
        let even = (tallies & 0x0f0f_0f0f).reduce_sum().to_le_bytes();
        let odd = ((tallies >> 4) & 0x0f0f_0f0f).reduce_sum().to_le_bytes();
        for pair in 0..Self::AFFECTS / 2 {
            self.counts[2 * pair][row] += f32::from(even[pair]);
            self.counts[2 * pair + 1][row] += f32::from(odd[pair]);
        }
    }
}

/// The columns of a crowd.
struct View<'a> {
    ids: &'a [u32],
    positions: [&'a [f32]; 3],
    affects: &'a [f32],
    authority: &'a [f32],
    first: i32,
    space: Space,
}

impl View<'_> {
    /// For each of the `left` members from `start` on, up to eight, that the gaze counts: a 1 in the
    /// four bits of its affect, and its authority. Offsets need wrapping only near a `seam` of the world.
    #[inline(always)]
    fn look<S: Simd, const D: usize>(
        &self,
        simd: S,
        gaze: &Gaze,
        start: usize,
        left: usize,
        seam: bool,
    ) -> (u32x8<S>, f32x8<S>) {
        let (block, zero) = (start..start + LANES, f32x8::splat(simd, 0.0));
        let mut squared = zero;
        for axis in 0..D {
            let mut along = (f32x8::from_slice(simd, &self.positions[axis][block.clone()])
                - gaze.position[axis])
                .abs();
            if seam {
                along = along.min(f32x8::splat(simd, self.space.size[axis]) - along);
            }
            squared += along * along;
        }
        let affect: i32x8<S> = f32x8::from_slice(simd, &self.affects[block.clone()]).to_int();
        let affect: u32x8<S> = (affect - self.first).bitcast();
        let counted = squared.simd_le(gaze.vision * gaze.vision)
            & i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(left as i32)
            & u32x8::from_slice(simd, &self.ids[block.clone()]).simd_ne(gaze.id)
            & (affect >> 3).simd_eq(0);
        let vote = u32x8::splat(simd, 1) << ((affect & 7) << 2);
        (
            counted.select(vote, u32x8::splat(simd, 0)),
            counted.select(f32x8::from_slice(simd, &self.authority[block]), zero),
        )
    }
}
