//! Summing over an agent's neighbours, eight at a time.
//!
//! The arithmetic is written on arrays of a fixed width and compiled once for each kind of processor.
//! Each lane does the same operations in the same order whatever the registers are, so every kind gives
//! the same bits.

use limbic_sdk::prelude::*;
use std::array::from_fn;

type Lanes = [f32; LANES];

/// Who is looking, and how far.
pub(crate) struct Gaze {
    pub(crate) id: u32,
    pub(crate) position: Vec3,
    pub(crate) radius: f32,
    pub(crate) personal_space: f32,
}

/// Totals over everyone in sight.
pub(crate) struct Sums {
    pub(crate) count: f32,
    pub(crate) offset: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) repulsion: Vec3,
}

#[inline]
pub(crate) fn survey(processor: pulp::Arch, crowd: &Crowd<'_>, space: &Space, gaze: &Gaze) -> Sums {
    let to_edge = space.size * 0.4999 - gaze.position.abs();
    let by_seam = space.wraps && (0..space.dimensions()).any(|axis| to_edge[axis] <= gaze.radius);
    match (space.dimensions(), by_seam) {
        (2, false) => processor.dispatch(Survey::<2, false> { crowd, space, gaze }),
        (2, true) => processor.dispatch(Survey::<2, true> { crowd, space, gaze }),
        (_, false) => processor.dispatch(Survey::<3, false> { crowd, space, gaze }),
        (_, true) => processor.dispatch(Survey::<3, true> { crowd, space, gaze }),
    }
}

/// A survey in `D` dimensions. Offsets need wrapping only for an agent that can see a `SEAM`.
struct Survey<'a, const D: usize, const SEAM: bool> {
    crowd: &'a Crowd<'a>,
    space: &'a Space,
    gaze: &'a Gaze,
}

impl<const D: usize, const SEAM: bool> pulp::WithSimd for Survey<'_, D, SEAM> {
    type Output = Sums;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Sums {
        let Self { crowd, space, gaze } = self;
        let positions: [&[f32]; D] = from_fn(|axis| crowd.positions(axis));
        let velocities: [&[f32]; D] = from_fn(|axis| crowd.velocities(axis));
        let (sight, personal) = (gaze.radius * gaze.radius, gaze.personal_space);
        // Repulsion stops growing this close in, so that it stays finite.
        let core = personal * personal * 0.0025;
        let edge = 1.0 / personal;

        let mut count = [0.0; LANES];
        let [mut offsets, mut motions, mut pushes] = [[[0.0; LANES]; D]; 3];
        crowd.spans(
            gaze.position,
            gaze.radius,
            #[inline(always)]
            |span| {
                let mut first = span.start;
                while first < span.end {
                    let (ids, remaining) = (load(crowd.ids(), first), (span.end - first) as i32);
                    let places: [Lanes; D] = from_fn(|axis| load(positions[axis], first));
                    let speeds: [Lanes; D] = from_fn(|axis| load(velocities[axis], first));
                    for lane in 0..LANES {
                        let mut offset = [0.0; D];
                        let mut squared = 0.0;
                        for axis in 0..D {
                            offset[axis] = places[axis][lane] - gaze.position[axis];
                            if SEAM {
                                offset[axis] = wrapped(offset[axis], space.size[axis]);
                            }
                            squared += offset[axis] * offset[axis];
                        }
                        let seen = (squared <= sight)
                            & ((lane as i32) < remaining)
                            & (ids[lane] != gaze.id);
                        let weight = if seen { 1.0 } else { 0.0 };
                        let push = personal / (if squared > core { squared } else { core }) - edge;
                        let push = if push > 0.0 { push } else { 0.0 } * weight;
                        count[lane] += weight;
                        for axis in 0..D {
                            offsets[axis][lane] += offset[axis] * weight;
                            motions[axis][lane] += speeds[axis][lane] * weight;
                            pushes[axis][lane] -= offset[axis] * push;
                        }
                    }
                    first += LANES;
                }
            },
        );
        Sums {
            count: total(count),
            offset: totals(offsets),
            velocity: totals(motions),
            repulsion: totals(pushes),
        }
    }
}

#[inline(always)]
fn load<T: Copy>(column: &[T], first: usize) -> [T; LANES] {
    let values = &column[first..first + LANES];
    from_fn(|lane| values[lane])
}

#[inline(always)]
fn wrapped(offset: f32, size: f32) -> f32 {
    offset - (if offset > size * 0.5 { size } else { 0.0 })
        + (if offset < size * -0.5 { size } else { 0.0 })
}

#[inline(always)]
fn total(lanes: Lanes) -> f32 {
    let halves: [f32; 4] = from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

#[inline(always)]
fn totals<const D: usize>(axes: [Lanes; D]) -> Vec3 {
    Vec3::new(total(axes[0]), total(axes[1]), if D == 3 { total(axes[D - 1]) } else { 0.0 })
}
