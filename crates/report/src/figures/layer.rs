//! The things that a panel can show, in the units of its axes.

use super::svg::{Anchor, GREY, Point, SeriesStyle, SvgCanvas, corners, stroke, width_of};
use glam::DVec2;

pub(super) const SCENERY: &str = "#cfcfcf";

pub(super) enum PlotLayer {
    /// A series.
    Line(Vec<Point>, SeriesStyle),
    /// The way that one agent went, drawn so many pixels wide.
    Trail(Vec<Point>, SeriesStyle, f64),
    /// An arrow from the first point to the second.
    Arrow([Point; 2], SeriesStyle),
    /// The outline of an interval about a series.
    Band(Vec<Point>, SeriesStyle),
    /// An interval about one value.
    Whisker([Point; 2], SeriesStyle),
    /// A value, with words that show when it is pointed at.
    Marker(Point, SeriesStyle, String),
    /// One agent.
    Dot(Point, SeriesStyle),
    /// One replicate, behind the marker of the mean.
    ReplicateDot(Point, SeriesStyle),
    /// A box between two corners, with words that show when it is pointed at.
    Bar([Point; 2], SeriesStyle, String),
    /// A line across the panel where this axis is zero.
    Zero(usize),
    /// Words to the right of the panel, at this height.
    Note(f64, String),
    /// Round scenery, by its centre, radius and colour.
    Disc(Point, f64, &'static str),
    /// Other scenery, by its corners and colour.
    Outline(Vec<Point>, &'static str),
    Fence([Point; 2]),
    /// The name of a place.
    Name(Point, String),
    /// Where a creature died.
    Cross(Point),
}

impl PlotLayer {
    /// The points that the axes must span. NaN stands for any value.
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        let points: &[Point] = match self {
            Self::Line(points, _) | Self::Trail(points, ..) | Self::Band(points, _) => points,
            Self::Whisker(ends, _) | Self::Arrow(ends, _) | Self::Bar(ends, ..) => ends,
            Self::Marker(at, ..)
            | Self::Dot(at, _)
            | Self::ReplicateDot(at, _)
            | Self::Name(at, _)
            | Self::Cross(at) => std::slice::from_ref(at),
            Self::Zero(0) => &[[0.0, f64::NAN]],
            Self::Zero(_) => &[[f64::NAN, 0.0]],
            Self::Note(..) | Self::Disc(..) | Self::Outline(..) | Self::Fence(_) => &[],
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
        canvas: &mut SvgCanvas,
        place: &impl Fn(Point) -> Point,
        [start, end]: [Point; 2],
    ) {
        let placed = self.points().map(place);
        let fill = |colour: &str| format!(r#"fill="{colour}""#);
        match self {
            // A series of one point has no length to show.
            Self::Line(points, style) if points.len() == 1 => {
                canvas.marker(place(points[0]), 1.6, *style, "", "")
            }
            Self::Line(_, style) => canvas.line(placed, &style.stroke()),
            Self::Trail(_, style, width) => {
                canvas.line(placed, &(stroke(style.colour(), *width) + r#" stroke-opacity="0.7""#))
            }
            Self::Arrow(ends, style) => {
                let [from, to] = ends.map(|end| DVec2::from(place(end)));
                let along = (to - from).normalize_or_zero();
                // It stops short of the marker at its end.
                let tip = to - along * from.distance(to).min(3.0);
                let barb = |side: f64| (tip - along * 6.0 + along.perp() * side).to_array();
                canvas.line([from.into(), tip.into()], &stroke(style.colour(), 1.1));
                canvas.area([barb(2.4), tip.into(), barb(-2.4)], &fill(style.colour()), "");
            }
            Self::Band(_, style) => canvas.area(
                placed,
                &format!(r#"fill="{}" fill-opacity="0.16""#, style.colour()),
                "",
            ),
            Self::Whisker(ends, style) => {
                let attributes = stroke(style.colour(), 1.3);
                let [from, to] = ends.map(place);
                let [dx, dy] = if ends[0][0] == ends[1][0] { [2.5, 0.0] } else { [0.0, 4.0] };
                canvas.line([from, to], &attributes);
                for [x, y] in [from, to] {
                    canvas.line([[x - dx, y - dy], [x + dx, y + dy]], &attributes);
                }
            }
            Self::Marker(at, style, tip) => {
                canvas.marker(place(*at), 3.8, *style, &stroke("#fff", 0.6), tip)
            }
            Self::Dot(at, style) => {
                canvas.marker(place(*at), 2.3, *style, r#"fill-opacity="0.8""#, "")
            }
            Self::ReplicateDot(at, style) => {
                canvas.disc(
                    place(*at),
                    1.7,
                    &format!(r#"fill="{}" fill-opacity="0.3""#, style.colour()),
                    "",
                );
            }
            Self::Bar([from, to], style, tip) => {
                canvas.area(corners(place(*from), place(*to)), &style.fill(), tip)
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
            Self::Disc([x, y], radius, colour) => {
                let centre = place([*x, *y]);
                canvas.disc(centre, place([x + radius, *y])[0] - centre[0], &fill(colour), "");
            }
            Self::Outline(corners, colour) => {
                canvas.area(corners.iter().copied().map(place), &fill(colour), "")
            }
            Self::Fence(ends) => canvas.line(ends.map(place), &stroke(SCENERY, 2.0)),
            Self::Name(at, name) => {
                let [x, y] = place(*at);
                let half = width_of(name) / 2.0;
                let inside = [x.min(end[0] - half).max(start[0] + half), y];
                let halo = stroke("#fff", 2.5) + r#" paint-order="stroke" font-size="10""#;
                canvas.text(inside, Anchor::Middle, &halo, name);
            }
            Self::Cross(at) => canvas.cross(place(*at)),
        }
    }
}
