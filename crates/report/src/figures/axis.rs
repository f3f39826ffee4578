//! Axes: what they span, and where their ticks go.

use limbic_lab::text::Digits;

pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: AxisRange,
}

impl Axis {
    pub(super) fn new(title: impl Into<String>, range: AxisRange) -> Self {
        Self { title: title.into(), range }
    }
}

/// What an axis is to show.
#[derive(Clone, Debug)]
pub(super) enum AxisRange {
    /// Whatever is drawn, out to round numbers.
    Data,
    /// The same, and zero.
    FromZero,
    Exactly([f64; 2]),
    /// These named places, and a margin beyond the outermost.
    Named(Vec<(f64, String)>, f64),
}

impl AxisRange {
    /// Names at 0, −1, −2 …, so that the first is at the top.
    pub(super) fn rows(names: impl IntoIterator<Item = String>) -> Self {
        Self::Named(
            names.into_iter().enumerate().map(|(row, name)| (-(row as f64), name)).collect(),
            0.6,
        )
    }
}

#[derive(Clone, Debug)]
pub(super) struct Scale {
    pub(super) ends: [f64; 2],
    pub(super) ticks: Vec<(f64, String)>,
}

/// The least and the greatest, or 0 and 1 if there are none.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let each = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    each.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]).unwrap_or([0.0, 1.0])
}

impl Scale {
    /// A scale for `values`, with room for about `ticks` ticks.
    pub(super) fn new(span: &AxisRange, values: impl Iterator<Item = f64>, ticks: f64) -> Self {
        let [low, high] = match span {
            AxisRange::Named(places, margin) => {
                let [low, high] = extent(places.iter().map(|(place, _)| *place));
                return Self { ends: [low - margin, high + margin], ticks: places.clone() };
            }
            AxisRange::Exactly(ends) => *ends,
            AxisRange::Data => extent(values),
            AxisRange::FromZero => extent(values.chain([0.0])),
        };
        let size = low.abs().max(high.abs());
        let [low, high] = if high - low > 1e-6 * size {
            [low, high]
        } else if size == 0.0 {
            [-1.0, 1.0]
        } else {
            [low - 0.1 * size, high + 0.1 * size]
        };
        let step = round_step((high - low) / ticks);
        let first = low / step;
        let last = high / step;
        let (ends, [first, last]) = match span {
            AxisRange::Exactly(_) => ([low, high], [(first - 1e-6).ceil(), (last + 1e-6).floor()]),
            _ => {
                let whole = [(first + 1e-6).floor(), (last - 1e-6).ceil()];
                (whole.map(|tick| tick * step), whole)
            }
        };
        let digits = Digits::significant(1, step * 1.001);
        let ticks = (first as i64..=last as i64).map(|tick| tick as f64 * step);
        Self { ends, ticks: ticks.map(|tick| (tick, digits.show(tick))).collect() }
    }

    /// How far along the axis a value is, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        (value - self.ends[0]) / (self.ends[1] - self.ends[0])
    }
}

/// 1, 2 or 5 times a power of ten, near `rough`.
fn round_step(rough: f64) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    power
        * match rough / power {
            ..1.3 => 1.0,
            ..2.8 => 2.0,
            ..6.5 => 5.0,
            _ => 10.0,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(span: &AxisRange, values: &[f64]) -> String {
        let scale = Scale::new(span, values.iter().copied(), 5.0);
        assert!(values.iter().all(|value| (-1e-6..=1.0 + 1e-6).contains(&scale.share(*value))));
        scale.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_hold_the_data_even_if_it_has_no_extent() {
        assert_eq!(ticks(&AxisRange::FromZero, &[1.9, 13.2]), "0 2 4 6 8 10 12 14");
        assert_eq!(ticks(&AxisRange::Data, &[-0.13, 0.3]), "−0.2 −0.1 0.0 0.1 0.2 0.3");
        assert_eq!(ticks(&AxisRange::Exactly([-45.0, 45.0]), &[]), "−40 −20 0 20 40");
        assert_eq!(ticks(&AxisRange::Data, &[20.0]), "18 19 20 21 22");
        assert_eq!(ticks(&AxisRange::Data, &[0.0]), "−1.0 −0.5 0.0 0.5 1.0");
    }
}
