//! How a signal is spread over agents.

use super::axis::{Axis, AxisRange, Scale};
use super::chart::{Chart, Subplot};
use super::layer::PlotLayer;
use super::{CellGroup, GroupCell};
use limbic_lab::Results;
use limbic_lab::text::Digits;

/// About how many bars there are.
const BARS: f64 = 20.0;

/// A panel for each cell of the group, with the agents of all its replicates.
pub(super) fn chart(
    results: &Results<'_>,
    group: &CellGroup,
    request: usize,
    title: &str,
) -> Option<Chart> {
    let values = |entry: &GroupCell| {
        let figure_data =
            results.records(entry.cell).flatten().map(move |record| &record.figure_data[request]);
        figure_data.flat_map(|data| &data.values).map(|value| f64::from(*value))
    };
    let all = || group.entries.iter().flat_map(values);
    all().next()?;
    let edges: Vec<f64> =
        Scale::new(&AxisRange::Data, all(), BARS).ticks.into_iter().map(|(edge, _)| edge).collect();
    // Whole numbers get a bar each, with the number at its middle.
    let is_counting = edges[1] - edges[0] <= 1.0 && all().all(|value| value.fract() == 0.0);
    let edges = match super::axis::extent(all()) {
        [least, most] if is_counting => {
            (0..=(most - least) as usize + 1).map(|bar| least + bar as f64 - 0.5).collect()
        }
        _ => edges,
    };
    let panel = |entry: &GroupCell| {
        let mut counts = vec![0_usize; edges.len() - 1];
        let inner = &edges[1..counts.len()];
        for value in values(entry) {
            counts[inner.partition_point(|edge| *edge <= value)] += 1;
        }
        let total: usize = counts.iter().sum();
        let bars =
            edges.windows(2).zip(&counts).filter(|(_, count)| **count > 0).map(|(ends, count)| {
                let share = 100.0 * *count as f64 / total as f64;
                let gap = 0.05 * (ends[1] - ends[0]);
                let tip =
                    format!("{}% ({count} of {total})", Digits::significant(3, share).show(share));
                PlotLayer::Bar([[ends[0] + gap, 0.0], [ends[1] - gap, share]], entry.style, tip)
            });
        Subplot { title: entry.name.clone(), layers: bars.collect() }
    };
    Some(Chart {
        axes: [
            Axis::new(title, AxisRange::Exactly([edges[0], edges[edges.len() - 1]])),
            Axis::new("Share of agents (%)", AxisRange::FromZero),
        ],
        size: [270.0, 170.0],
        panels: group.entries.iter().map(panel).collect(),
        legend: Vec::new(),
    })
}
