//! The figures of a comparison, as SVG.

mod agents;
mod axis;
mod chart;
mod estimates;
mod histogram;
mod layer;
mod profiles;
pub(crate) mod recorded;
mod svg;

pub(crate) use agents::{requested, trajectories};
pub(crate) use estimates::{differences, means};
pub(crate) use profiles::{budget, singular_values, time_series};

use chart::Chart;
use limbic_lab::Experiment;
use svg::Ink;

/// The most panels in a figure, and the most lines in a panel. The tables have the rest.
const MOST_PANELS: usize = 24;

pub(crate) struct Figure {
    /// What its file is to be called, in any letters.
    pub(crate) name: String,
    pub(crate) caption: String,
    pub(crate) svg: String,
}

impl Figure {
    fn new(name: String, caption: String, chart: &Chart) -> Self {
        Self { name, svg: chart.svg(&caption), caption }
    }
}

/// The cells that a figure sets side by side: the variants at one point, or with one variant, the swept values.
pub(crate) struct Lineup {
    /// The point in words, if the experiment has others.
    pub(crate) point: String,
    entries: Vec<Entry>,
}

struct Entry {
    cell: usize,
    name: String,
    ink: Ink,
}

impl Lineup {
    /// Every lineup of an experiment, of which there is at least one.
    pub(crate) fn all(experiment: &Experiment) -> Vec<Self> {
        let lineup = |point, entries: Vec<(usize, String)>| {
            let entries = entries.into_iter().take(MOST_PANELS).enumerate();
            Self {
                point,
                entries: entries
                    .map(|(index, (cell, name))| Entry { cell, name, ink: Ink(index) })
                    .collect(),
            }
        };
        let points = 0..experiment.points.len();
        if experiment.variants.len() == 1 && points.len() > 1 {
            return vec![lineup(
                String::new(),
                points.map(|point| (point, experiment.point_name(point))).collect(),
            )];
        }
        let at = |point| {
            let variants = experiment.variants.iter().enumerate();
            let entries = variants.map(|(variant, name)| {
                (experiment.cell(variant, point), experiment.label(name).to_owned())
            });
            lineup(experiment.point_name(point), entries.collect())
        };
        points.map(at).collect()
    }

    /// Such as " at count = 20", for a caption.
    fn at(&self) -> String {
        if self.point.is_empty() { String::new() } else { format!(" at {}", self.point) }
    }
}
