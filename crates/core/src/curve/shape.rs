//! The arithmetic inside a curve, a column at a time.

use crate::BATCH;
use crate::math::{exp2, sigmoid, smoothing_factor, with_simd};

/// A function of one number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// 0 at `zero`, 1 at `one`, straight between them and level beyond.
    Linear {
        zero: f32,
        one: f32,
    },
    Sigmoid {
        mid: f32,
        slope: f32,
    },
    /// 1 from the threshold up, otherwise 0.
    Step(f32),
    /// Straight lines through points in order of x, and level beyond the ends.
    Points(Vec<[f32; 2]>),
    Affine {
        scale: f32,
        offset: f32,
    },
    Clamp {
        low: f32,
        high: f32,
    },
    /// From a half-life to the share of a gap that closes in this many seconds.
    SmoothingFactor(f32),
    Exp,
}

impl Shape {
    /// Bends up to a batch of values.
    pub(crate) fn apply(&self, values: &mut [f32]) {
        with_simd(
            #[inline(always)]
            || self.bend(values),
        );
    }

    #[inline(always)]
    fn bend(&self, values: &mut [f32]) {
        #[inline(always)]
        fn map(values: &mut [f32], function: impl Fn(f32) -> f32) {
            for value in values {
                *value = function(*value);
            }
        }
        match *self {
            Self::Linear { zero, one } => {
                map(values, |x| ((x - zero) / (one - zero)).clamp(0.0, 1.0))
            }
            Self::Sigmoid { mid, slope } => map(
                values,
                #[inline(always)]
                |x| sigmoid((x - mid) * slope),
            ),
            Self::Step(threshold) => map(values, |x| if x >= threshold { 1.0 } else { 0.0 }),
            Self::Points(ref points) => interpolate(points, values),
            Self::SmoothingFactor(dt) => map(
                values,
                #[inline(always)]
                |x| smoothing_factor(x, dt),
            ),
            Self::Exp => map(values, |x| exp2(x * std::f32::consts::LOG2_E)),
            Self::Affine { scale, offset } => map(values, |x| x * scale + offset),
            Self::Clamp { low, high } => map(values, |x| x.clamp(low, high)),
        }
    }
}

/// Each stretch in turn takes the values that have reached it, which needs no search and so is vectorised.
#[inline(always)]
fn interpolate(points: &[[f32; 2]], values: &mut [f32]) {
    let mut inputs = [0.0; BATCH];
    inputs[..values.len()].copy_from_slice(values);
    values.fill(points[0][1]);
    for stretch in points.windows(2) {
        let [x0, y0] = stretch[0];
        let [x1, y1] = stretch[1];
        for (value, x) in values.iter_mut().zip(&inputs) {
            let y = y0 + (y1 - y0) * ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
            *value = if *x >= x0 { y } else { *value };
        }
    }
}

/// A way to combine several numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fold {
    Sum,
    Product,
    Max,
    Min,
    /// The first over the second, or 0 where the second is 0.
    Divide,
}

impl Fold {
    pub(crate) fn apply(self, totals: &mut [f32], next: &[f32]) {
        with_simd(
            #[inline(always)]
            || self.combine(totals, next),
        );
    }

    #[inline(always)]
    fn combine(self, totals: &mut [f32], next: &[f32]) {
        let pairs = totals.iter_mut().zip(next);
        match self {
            Self::Sum => pairs.for_each(|(total, next)| *total += next),
            Self::Product => pairs.for_each(|(total, next)| *total *= next),
            Self::Divide => pairs.for_each(|(total, next)| {
                *total = if *next == 0.0 { 0.0 } else { (*total / next).clamp(-1e30, 1e30) }
            }),
            // Not `f32::max`, which may return either zero when given +0 and −0.
            Self::Max => {
                pairs.for_each(|(total, next)| *total = if *next > *total { *next } else { *total })
            }
            Self::Min => {
                pairs.for_each(|(total, next)| *total = if *next < *total { *next } else { *total })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(shape: Shape, mut values: [f32; 4]) -> [f32; 4] {
        shape.apply(&mut values);
        values
    }

    #[test]
    fn a_ramp_can_fall() {
        let falling = Shape::Linear { zero: 10.0, one: 2.0 };
        assert_eq!(through(falling, [0.0, 4.0, 10.0, 20.0]), [1.0, 0.75, 0.0, 0.0]);
    }

    #[test]
    fn points_are_joined_by_lines_and_level_beyond_the_ends() {
        let peak = Shape::Points(vec![[0.0, 1.0], [1.0, 3.0], [3.0, 2.0]]);
        assert_eq!(through(peak, [-1.0, 0.5, 2.0, 9.0]), [1.0, 2.0, 2.5, 2.0]);
    }

    #[test]
    fn a_step_includes_its_threshold() {
        assert_eq!(through(Shape::Step(0.5), [0.0, 0.49, 0.5, 1.0]), [0.0, 0.0, 1.0, 1.0]);
    }
}
