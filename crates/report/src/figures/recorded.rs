//! The figures of a file of tracks.

use super::SvgFigure;
use super::agents::{from_above, trails};
use super::axis::{Axis, AxisRange};
use super::chart::{Chart, LegendKey, Subplot};
use super::layer::PlotLayer;
use super::profiles::{MOST_SINGULAR_VALUES, spectrum_axes};
use super::svg::{Point, SeriesStyle};
use limbic_lab::Analysis;
use limbic_lab::measures::TrackMeasures;

/// The most animals of a population that are drawn, and the most points in a line.
const MOST_TRAILS: usize = 60;
const MOST_POINTS: usize = 600;

pub(crate) fn trajectories(analysis: &Analysis<'_>) -> Option<SvgFigure> {
    let tracks = analysis.tracks;
    let mut drawn = vec![0; tracks.populations.len()];
    let mut layers = Vec::new();
    for (animal, path) in tracks.animals.iter().zip(tracks.paths()) {
        drawn[animal.population] += 1;
        if drawn[animal.population] > MOST_TRAILS {
            continue;
        }
        let Some(last @ (_, last_fix)) = path.last() else { continue };
        let some = path.iter().step_by(path.len().div_ceil(MOST_POINTS)).chain([last]);
        let points: Vec<Point> = some.map(|(_, fix)| fix.position.truncate().to_array()).collect();
        let style = SeriesStyle(animal.population);
        layers.extend(trails(&points, &analysis.track_space.space, style));
        layers.push(PlotLayer::Dot(last_fix.position.truncate().to_array(), style));
    }
    layers.sort_by_key(|layer| matches!(layer, PlotLayer::Dot(..)));
    if layers.is_empty() {
        return None;
    }
    let legend = tracks.populations.iter().enumerate();
    let legend =
        legend.map(|(index, name)| (name.clone(), LegendKey::Trail(SeriesStyle(index)))).collect();
    let chart = from_above(vec![Subplot { layers, ..Subplot::default() }], legend, analysis.unit());
    let caption = format!(
        "Trajectories from above, of up to {MOST_TRAILS} of each population. A marker is where one ended."
    );
    Some(SvgFigure::new("trajectories".to_owned(), caption, &chart))
}

/// The measure with this index in a population's series, unless it is undefined or never changes.
pub(crate) fn over_time(
    name: &str,
    measured: &TrackMeasures,
    measure: usize,
    title: &str,
) -> Option<SvgFigure> {
    let defined =
        measured.series.iter().filter_map(|(time, values)| Some([*time, values[measure]?]));
    let points: Vec<Point> = defined.collect();
    points.windows(2).find(|pair| (pair[0][1] - pair[1][1]).abs() > 1e-9)?;
    let each = points.len().div_ceil(MOST_POINTS);
    let mean = |some: &[Point]| {
        [0, 1].map(|axis| some.iter().map(|point| point[axis]).sum::<f64>() / some.len() as f64)
    };
    let layers = vec![PlotLayer::Line(points.chunks(each).map(mean).collect(), SeriesStyle(0))];
    let chart = Chart {
        axes: [Axis::new("Time (s)", AxisRange::Data), Axis::new(title, AxisRange::Data)],
        size: [380.0, 190.0],
        panels: vec![Subplot { layers, ..Subplot::default() }],
        legend: Vec::new(),
    };
    let thinning = if each > 1 { format!(", {each} frames to a point") } else { String::new() };
    Some(SvgFigure::new(format!("{name} {title}"), format!("{title} over time{thinning}."), &chart))
}

pub(crate) fn singular_values(name: &str, measured: &TrackMeasures) -> Option<SvgFigure> {
    let values = &measured.singular_values;
    let total = Some(values.iter().sum::<f64>()).filter(|total| *total > 0.0)?;
    let ranks = values.len().min(MOST_SINGULAR_VALUES);
    let bar = |(value, rank): (&f64, u32)| {
        let x = f64::from(rank);
        let share = value / total;
        PlotLayer::Bar([[x - 0.4, 0.0], [x + 0.4, share]], SeriesStyle(0), format!("{share:.3}"))
    };
    let layers = values[..ranks].iter().zip(1..).map(bar).collect();
    let chart = Chart {
        axes: spectrum_axes(ranks),
        size: [380.0, 190.0],
        panels: vec![Subplot { layers, ..Subplot::default() }],
        legend: Vec::new(),
    };
    let caption = format!(
        "The largest {ranks} of the {} singular values behind the complexity. The flatter the bars, the higher it is.",
        values.len()
    );
    Some(SvgFigure::new(format!("{name} singular values"), caption, &chart))
}
