//! The frame of reference of a plot.

use egui::{Painter, Pos2, Rect, Stroke, vec2};

/// Places the numbers of a plot in a rectangle, with y upward.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub(super) rect: Rect,
    pub(super) x: [f32; 2],
    pub(super) y: [f32; 2],
}

impl Axes {
    pub(super) fn size(&self) -> [f32; 2] {
        let span = |[low, high]: [f32; 2]| if high == low { 1.0 } else { high - low };
        [span(self.x), span(self.y)]
    }

    pub(super) fn place(&self, [x, y]: [f32; 2]) -> Pos2 {
        let [width, height] = self.size();
        self.rect.lerp_inside(vec2((x - self.x[0]) / width, 1.0 - (y - self.y[0]) / height))
    }

    pub(super) fn read(&self, point: Pos2) -> [f32; 2] {
        let share = (point - self.rect.min) / self.rect.size();
        let [width, height] = self.size();
        [self.x[0] + share.x * width, self.y[0] + (1.0 - share.y) * height]
    }

    /// A line through points, with gaps where they are not numbers.
    pub(super) fn line(&self, painter: &Painter, points: &[[f32; 2]], line: Stroke) {
        for run in points.split(|[x, y]| !(x + y).is_finite()) {
            let mut places: Vec<Pos2> = run.iter().map(|point| self.place(*point)).collect();
            places.dedup_by(|next, last| next.distance_sq(*last) < 1.0);
            painter.line(places, line);
        }
    }
}

/// The least and the most of some numbers, leaving out any that are not finite.
pub(super) fn extent(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
}
