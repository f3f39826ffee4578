//! Drawing in SVG. Only plain attributes are used, so that a figure opens alike in a browser and an editor.

use crate::markup::escape;
use std::fmt::Write;

pub(super) type Point = [f64; 2];

pub(super) const TEXT: &str = "#1a1a1a";
pub(super) const FAINT: &str = "#e6e6e6";
pub(super) const GREY: &str = "#767676";
/// The height of type, in pixels.
pub(super) const FONT_SIZE: f64 = 12.0;

/// The palette of Okabe and Ito, which stays distinct under every common form of colour blindness.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#f0e442"];
const DASHES: [&str; 5] = ["none", "6 3", "2 2.5", "8 3 2 3", "11 3"];
/// Polygons about the origin, of about the area of a unit circle. The first is the circle.
const SHAPES: [&[Point]; 7] = [
    &[],
    &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
    &[[0.0, -1.35], [1.2, 0.85], [-1.2, 0.85]],
    &[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]],
    &[[0.0, 1.35], [1.2, -0.85], [-1.2, -0.85]],
    &[[1.35, 0.0], [-0.85, 1.2], [-0.85, -1.2]],
    &[[-1.35, 0.0], [0.85, 1.2], [0.85, -1.2]],
];

/// How the nth series is drawn: a colour, with a dash and a shape for print in grey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SeriesStyle(pub(super) usize);

impl SeriesStyle {
    pub(super) const BLACK: Self = Self(6);

    pub(super) fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// For areas, which have no dash or shape: once the colours run out, they come again paler.
    pub(super) fn fill(self) -> String {
        format!(
            r#"fill="{}" fill-opacity="{}""#,
            self.colour(),
            [1.0, 0.45, 0.2][self.0 / COLOURS.len() % 3]
        )
    }

    pub(super) fn stroke(self) -> String {
        let dash = DASHES[self.0 % DASHES.len()];
        format!(r#"stroke="{}" stroke-width="1.6" stroke-dasharray="{dash}""#, self.colour())
    }
}

pub(super) fn stroke(colour: &str, width: f64) -> String {
    format!(r#"stroke="{colour}" stroke-width="{width}""#)
}

/// About how wide a line of type is.
pub(super) fn width_of(text: &str) -> f64 {
    let each = text.chars().map(|letter| match letter {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '(' | ')' | '-' => 0.33,
        'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 0.95,
        'A'..='Z' => 0.7,
        _ => 0.58,
    });
    each.sum::<f64>() * FONT_SIZE
}

/// `text`, cut short if it is wider than `room`.
pub(super) fn fitted(text: &str, room: f64) -> String {
    if width_of(text) <= room {
        return text.to_owned();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    format!(
        "{}…",
        starts.take_while(|start| width_of(start) + FONT_SIZE <= room).last().unwrap_or_default()
    )
}

/// A list of names in lines that fit `room`. It is broken only after a comma.
pub(super) fn in_lines(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in text.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if width_of(line) + width_of(part) <= room => line.push_str(part),
            _ => lines.push(part.to_owned()),
        }
    }
    lines.iter().map(|line| fitted(line.trim_end(), room)).collect()
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub(super) struct SvgCanvas {
    body: String,
}

impl SvgCanvas {
    /// Words whose middle is at the height of `at`.
    pub(super) fn text(&mut self, [x, y]: Point, anchor: Anchor, attributes: &str, words: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let y = y + 0.35 * FONT_SIZE;
        let words = escape(words);
        _ = writeln!(
            self.body,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {attributes}>{words}</text>"#
        );
    }

    pub(super) fn line(&mut self, points: impl IntoIterator<Item = Point>, attributes: &str) {
        _ = writeln!(self.body, r#"<path d="{}" fill="none" {attributes}/>"#, outline(points));
    }

    /// A filled polygon, with words that show when it is pointed at.
    pub(super) fn area(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        attributes: &str,
        tip: &str,
    ) {
        _ = writeln!(
            self.body,
            r#"<path d="{}z" {attributes}>{}</path>"#,
            outline(points),
            title(tip)
        );
    }

    pub(super) fn disc(&mut self, [x, y]: Point, radius: f64, attributes: &str, tip: &str) {
        _ = writeln!(
            self.body,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {attributes}>{}</circle>"#,
            title(tip)
        );
    }

    pub(super) fn marker(
        &mut self,
        at: Point,
        size: f64,
        style: SeriesStyle,
        attributes: &str,
        tip: &str,
    ) {
        let attributes = format!(r#"fill="{}" {attributes}"#, style.colour());
        match SHAPES[style.0 % SHAPES.len()] {
            [] => self.disc(at, size, &attributes, tip),
            corners => self.area(
                corners.iter().map(|[x, y]| [at[0] + x * size, at[1] + y * size]),
                &attributes,
                tip,
            ),
        }
    }

    pub(super) fn cross(&mut self, [x, y]: Point) {
        for slant in [-3.5, 3.5] {
            self.line([[x - 3.5, y - slant], [x + 3.5, y + slant]], &stroke(TEXT, 1.6));
        }
    }

    /// Draws nothing outside the box that has this corner and size.
    pub(super) fn clipped(
        &mut self,
        [x, y]: Point,
        [width, height]: Point,
        draw: impl FnOnce(&mut Self),
    ) {
        let place = format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#);
        _ = writeln!(self.body, r#"<svg {place} viewBox="{x:.1} {y:.1} {width:.1} {height:.1}">"#);
        draw(self);
        self.body.push_str("</svg>\n");
    }

    pub(super) fn finish(self, size: Point, description: &str) -> String {
        let [width, height] = size.map(f64::ceil);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{FONT_SIZE}\" fill=\"{TEXT}\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escape(description),
            self.body
        )
    }
}

pub(super) fn corners([left, top]: Point, [right, bottom]: Point) -> [Point; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

fn title(tip: &str) -> String {
    if tip.is_empty() { String::new() } else { format!("<title>{}</title>", escape(tip)) }
}

/// Path data in steps of whole tenths of a pixel, which is short, and does not drift.
fn outline(points: impl IntoIterator<Item = Point>) -> String {
    let mut tenths = points.into_iter().map(|point| point.map(|value| (value * 10.0).round()));
    let Some(mut last) = tenths.next() else { return String::new() };
    let mut data = format!("m{} {}", last[0] / 10.0, last[1] / 10.0);
    for point in tenths {
        if point != last {
            _ = write!(data, " {} {}", (point[0] - last[0]) / 10.0, (point[1] - last[1]) / 10.0);
        }
        last = point;
    }
    data
}
