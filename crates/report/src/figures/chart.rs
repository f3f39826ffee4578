//! A grid of panels that share two axes and a legend.

use super::axis::{Axis, AxisRange, Scale};
use super::layer::PlotLayer;
use super::svg::{
    Anchor, FAINT, GREY, Point, SeriesStyle, SvgCanvas, TEXT, corners, fitted, in_lines, stroke,
    width_of,
};

/// The widest that a name beside an axis or in a legend may be, in pixels.
const LONGEST_NAME: f64 = 1000.0;
const LINE: f64 = 18.0;
const TITLE_LINE: f64 = 14.0;
const GAP: f64 = 22.0;

pub(super) struct Chart {
    /// The horizontal axis, then the vertical.
    pub(super) axes: [Axis; 2],
    /// The size of one panel in pixels.
    pub(super) size: Point,
    pub(super) panels: Vec<Subplot>,
    pub(super) legend: Vec<(String, LegendKey)>,
}

#[derive(Default)]
pub(super) struct Subplot {
    pub(super) title: String,
    pub(super) layers: Vec<PlotLayer>,
}

/// The sample beside a name in the legend.
#[derive(Clone, Copy)]
pub(super) enum LegendKey {
    Line(SeriesStyle),
    Trail(SeriesStyle),
    Marker(SeriesStyle),
    MarkedLine(SeriesStyle),
    Area(SeriesStyle),
    Cross,
}

impl Chart {
    pub(super) fn svg(&self, description: &str) -> String {
        let [width, height] = self.size;
        let layers = || self.panels.iter().flat_map(|panel| &panel.layers);
        let scale = |axis: usize, ticks: f64| {
            let values = layers().flat_map(PlotLayer::points).map(|point| point[axis]);
            Scale::new(&self.axes[axis].range, values, ticks)
        };
        let scales = [scale(0, width / 62.0), scale(1, height / 46.0)];
        let names = scales[1].ticks.iter().map(|(_, name)| width_of(name).min(LONGEST_NAME));
        let left =
            names.fold(0.0, f64::max) + if self.axes[1].title.is_empty() { 16.0 } else { 38.0 };
        let notes = layers().map(PlotLayer::overhang).fold(0.0, f64::max);
        let heading = match self.panels.iter().map(|panel| title_lines(panel, width).len()).max() {
            Some(lines @ 1..) => lines as f64 * TITLE_LINE + 8.0,
            _ => 0.0,
        };
        let columns = match self.panels.len() {
            4 => 2,
            panels => panels.clamp(1, 3),
        };
        let rows = self.panels.len().div_ceil(columns).max(1);
        let pitch = [width + notes + GAP + 8.0, heading + height + LINE + 10.0];
        let span = pitch[0] * columns as f64 - GAP - 8.0;
        let middle = left + (span - notes) / 2.0;
        let whole = (left + span + GAP).max(middle + width_of(&self.axes[0].title) / 2.0 + 8.0);
        let keys =
            self.legend.iter().map(|(name, _)| left + 40.0 + width_of(name).min(LONGEST_NAME));
        let whole = keys.fold(whole, f64::max);

        let mut canvas = SvgCanvas::default();
        let top = self.draw_legend(&mut canvas, left, whole) + 12.0;
        for (index, panel) in self.panels.iter().enumerate() {
            let column = index % columns;
            let row = index / columns;
            let corner = [left + column as f64 * pitch[0], top + row as f64 * pitch[1] + heading];
            self.draw_panel(&mut canvas, panel, corner, &scales, column == 0);
        }
        let bottom = top + rows as f64 * pitch[1];
        canvas.text(
            [middle, bottom + 6.0],
            Anchor::Middle,
            "",
            &fitted(&self.axes[0].title, 2.0 * middle),
        );
        let level = (top + heading + bottom - LINE - 10.0) / 2.0;
        let turned = format!(r#"transform="rotate(-90 14 {level:.1})""#);
        canvas.text(
            [14.0, level],
            Anchor::Middle,
            &turned,
            &fitted(&self.axes[1].title, 2.0 * level),
        );
        canvas.finish([whole, bottom + LINE + 2.0], description)
    }

    /// Gives the height that it took.
    fn draw_legend(&self, canvas: &mut SvgCanvas, left: f64, right: f64) -> f64 {
        if self.legend.is_empty() {
            return 0.0;
        }
        let mut x = left;
        let mut y = 14.0;
        for (name, key) in &self.legend {
            let name = fitted(name, LONGEST_NAME);
            let sample =
                if matches!(key, LegendKey::Marker(_) | LegendKey::Area(_) | LegendKey::Cross) {
                    12.0
                } else {
                    26.0
                };
            let width = sample + 6.0 + width_of(&name);
            if x > left && x + width > right {
                x = left;
                y += LINE;
            }
            let across = [[x, y], [x + sample, y]];
            match *key {
                LegendKey::Line(style) | LegendKey::MarkedLine(style) => {
                    canvas.line(across, &style.stroke())
                }
                LegendKey::Trail(style) => canvas.line(across, &stroke(style.colour(), 1.2)),
                LegendKey::Area(style) => {
                    canvas.area(corners([x, y - 6.0], [x + sample, y + 6.0]), &style.fill(), "")
                }
                LegendKey::Cross => canvas.cross([x + sample / 2.0, y]),
                LegendKey::Marker(_) => {}
            }
            if let LegendKey::Marker(style)
            | LegendKey::MarkedLine(style)
            | LegendKey::Trail(style) = *key
            {
                canvas.marker([x + sample / 2.0, y], 3.6, style, "", "");
            }
            canvas.text([x + sample + 6.0, y], Anchor::Start, "", &name);
            x += width + 16.0;
        }
        y + 6.0
    }

    fn draw_panel(
        &self,
        canvas: &mut SvgCanvas,
        panel: &Subplot,
        [left, top]: Point,
        scales: &[Scale; 2],
        first: bool,
    ) {
        let [width, height] = self.size;
        let right = left + width;
        let bottom = top + height;
        let place = |[x, y]: Point| {
            [left + scales[0].share(x) * width, bottom - scales[1].share(y) * height]
        };
        let edge = stroke(TEXT, 0.8);
        let grid = stroke(FAINT, 0.8);
        let in_rows = matches!(self.axes[1].range, AxisRange::Named(..));
        let is_map = self.axes.iter().all(|axis| matches!(axis.range, AxisRange::Exactly(_)));

        let room = width / scales[0].ticks.len() as f64;
        let mut free = f64::MIN;
        for (value, name) in &scales[0].ticks {
            let [x, _] = place([*value, 0.0]);
            if in_rows {
                canvas.line([[x, top], [x, bottom]], &grid);
            }
            canvas.line([[x, bottom], [x, bottom + 4.0]], &edge);
            let name = fitted(name, room.max(70.0));
            if x - width_of(&name) / 2.0 > free {
                canvas.text([x, bottom + 13.0], Anchor::Middle, "", &name);
                free = x + width_of(&name) / 2.0 + 3.0;
            }
        }
        for (value, name) in &scales[1].ticks {
            let [_, y] = place([0.0, *value]);
            if !in_rows && !is_map {
                canvas.line([[left, y], [right, y]], &grid);
            }
            canvas.line([[left - 4.0, y], [left, y]], &edge);
            if first {
                canvas.text([left - 7.0, y], Anchor::End, "", &fitted(name, LONGEST_NAME));
            }
        }
        let draw = |canvas: &mut SvgCanvas| {
            for layer in panel.layers.iter() {
                layer.draw(canvas, &place, [[left, top], [right, bottom]]);
            }
        };
        if is_map {
            canvas.clipped([left, top], self.size, draw);
            canvas.line([[left, top], [right, top], [right, bottom]], &edge);
        } else {
            draw(canvas);
        }
        if panel.layers.is_empty() {
            canvas.text(
                [left + width / 2.0, top + height / 2.0],
                Anchor::Middle,
                &format!(r#"fill="{GREY}""#),
                "no values",
            );
        }
        canvas.line([[left, top], [left, bottom], [right, bottom]], &edge);
        for (above, line) in title_lines(panel, width).iter().rev().enumerate() {
            let at = [left, top - 12.0 - above as f64 * TITLE_LINE];
            canvas.text(at, Anchor::Start, r#"font-weight="bold""#, line);
        }
    }
}

fn title_lines(panel: &Subplot, width: f64) -> Vec<String> {
    // Bold type is wider.
    in_lines(&panel.title, width + GAP / 2.0 - width / 16.0)
}
