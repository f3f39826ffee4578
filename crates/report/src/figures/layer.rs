//! The things that a panel can show, in the units of its axes.

use super::svg::{Anchor, Canvas, GREY, Ink, Point, corners, stroke, width_of};

const SCENERY: &str = "#cfcfcf";

pub(super) enum Layer {
    /// A series.
    Line(Vec<Point>, Ink),
    /// The way that one agent went, drawn so many pixels wide.
    Trail(Vec<Point>, Ink, f64),
    /// The outline of an interval about a series.
    Band(Vec<Point>, Ink),
    /// An interval about one value.
    Whisker([Point; 2], Ink),
    /// A value, with words that show when it is pointed at.
    Marker(Point, Ink, String),
    /// One agent.
    Dot(Point, Ink),
    /// One replicate, behind the marker of the mean.
    Speck(Point, Ink),
    /// A box between two corners, with words that show when it is pointed at.
    Bar([Point; 2], Ink, String),
    /// A line across the panel where this axis is zero.
    Zero(usize),
    /// Words to the right of the panel, at this height.
    Note(f64, String),
    /// A round obstacle, by its centre and radius.
    Boulder(Point, f64),
    Block([Point; 2]),
    Fence([Point; 2]),
}

impl Layer {
    /// The points that the axes must span. NaN stands for any value.
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        let points: &[Point] = match self {
            Self::Line(points, _) | Self::Trail(points, ..) | Self::Band(points, _) => points,
            Self::Whisker(ends, _) | Self::Bar(ends, ..) => ends,
            Self::Marker(at, ..) | Self::Dot(at, _) | Self::Speck(at, _) => {
                std::slice::from_ref(at)
            }
            Self::Zero(0) => &[[0.0, f64::NAN]],
            Self::Zero(_) => &[[f64::NAN, 0.0]],
            Self::Note(..) | Self::Boulder(..) | Self::Block(_) | Self::Fence(_) => &[],
        };
        points.iter().copied()
    }

    /// How far it reaches to the right of the panel, in pixels.
    pub(super) fn overhang(&self) -> f64 {
        if let Self::Note(_, words) = self { width_of(words) + 10.0 } else { 0.0 }
    }

    /// `place` takes a point to its pixel, in a panel with these two corners.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        place: &impl Fn(Point) -> Point,
        [start, end]: [Point; 2],
    ) {
        let placed = self.points().map(place);
        let scenery = format!(r#"fill="{SCENERY}""#);
        match self {
            // A series of one point has no length to show.
            Self::Line(points, ink) if points.len() == 1 => {
                canvas.marker(place(points[0]), 1.6, *ink, "", "")
            }
            Self::Line(_, ink) => canvas.line(placed, &ink.stroke()),
            Self::Trail(_, ink, width) => {
                canvas.line(placed, &(stroke(ink.colour(), *width) + r#" stroke-opacity="0.7""#))
            }
            Self::Band(_, ink) => {
                canvas.area(placed, &format!(r#"fill="{}" fill-opacity="0.16""#, ink.colour()), "")
            }
            Self::Whisker(ends, ink) => {
                let (style, [from, to]) = (stroke(ink.colour(), 1.3), ends.map(place));
                let [dx, dy] = if ends[0][0] == ends[1][0] { [2.5, 0.0] } else { [0.0, 4.0] };
                canvas.line([from, to], &style);
                for [x, y] in [from, to] {
                    canvas.line([[x - dx, y - dy], [x + dx, y + dy]], &style);
                }
            }
            Self::Marker(at, ink, tip) => {
                canvas.marker(place(*at), 3.8, *ink, &stroke("#fff", 0.6), tip)
            }
            Self::Dot(at, ink) => canvas.marker(place(*at), 2.3, *ink, r#"fill-opacity="0.8""#, ""),
            Self::Speck(at, ink) => {
                canvas.disc(
                    place(*at),
                    1.7,
                    &format!(r#"fill="{}" fill-opacity="0.3""#, ink.colour()),
                    "",
                );
            }
            Self::Bar([from, to], ink, tip) => {
                canvas.area(corners(place(*from), place(*to)), &ink.fill(), tip)
            }
            Self::Zero(axis) => {
                let [x, y] = place([0.0; 2]);
                let across = if *axis == 0 {
                    [[x, start[1]], [x, end[1]]]
                } else {
                    [[start[0], y], [end[0], y]]
                };
                canvas.line(across, &stroke(GREY, 1.0));
            }
            Self::Note(y, words) => {
                canvas.text([end[0] + 10.0, place([0.0, *y])[1]], Anchor::Start, "", words)
            }
            Self::Boulder([x, y], radius) => {
                let centre = place([*x, *y]);
                canvas.disc(centre, place([x + radius, *y])[0] - centre[0], &scenery, "");
            }
            Self::Block([from, to]) => canvas.area(corners(place(*from), place(*to)), &scenery, ""),
            Self::Fence(ends) => canvas.line(ends.map(place), &stroke(SCENERY, 2.0)),
        }
    }
}
