//! The course of a run in numbers: each population's measures, and the mean of each of its signals.

use limbic_lab::{Meter, Sample};
use limbic_runtime::{Members, Simulation};
use std::collections::BTreeMap;

/// The measures that are taken of every population.
pub(crate) const MEASURES: [&str; 5] =
    ["spread", "nearest_neighbour", "polarisation", "speed", "count"];
/// Past this many rows, every other one is dropped.
const MAX_ROWS: usize = 1500;
/// A run is measured once for each so many agent-steps, so that measuring never outweighs it.
const AGENTS_PER_READING: usize = 12_500;

/// Something that can be plotted: one of the [`MEASURES`], or the mean of a signal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Metric {
    pub(crate) population: String,
    pub(crate) name: String,
}

#[derive(Clone, Default)]
pub(super) struct Series {
    every: u64,
    ticks: Vec<u64>,
    /// By population and name. A column is NaN where it has no value, and may stop short.
    columns: BTreeMap<String, BTreeMap<String, Vec<f32>>>,
}

impl Series {
    /// Adds a row, if one is due and this tick has not been seen before.
    pub(super) fn record(&mut self, simulation: &Simulation) {
        let agents: usize = simulation.populations().map(|members| members.len()).sum();
        self.every = self.every.max(((agents / AGENTS_PER_READING) as u64).next_power_of_two());
        let tick = simulation.tick();
        if !tick.is_multiple_of(self.every) || self.ticks.last().is_some_and(|last| *last >= tick) {
            return;
        }
        let row = self.ticks.len();
        self.ticks.push(tick);
        for members in simulation.populations() {
            let columns = self.columns.entry(members.population().name().to_owned()).or_default();
            for (name, value) in readings(simulation, &members) {
                let column = match columns.get_mut(name) {
                    Some(column) => column,
                    None => columns.entry(name.to_owned()).or_default(),
                };
                column.resize(row, f32::NAN);
                column.push(value);
            }
        }
        if self.ticks.len() > MAX_ROWS {
            self.every *= 2;
            let every = self.every;
            self.retain(|tick| tick.is_multiple_of(every));
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        for column in self.columns.values_mut().flat_map(BTreeMap::values_mut) {
            let mut ticks = self.ticks.iter();
            column.retain(|_| ticks.next().is_some_and(|tick| keep(*tick)));
        }
        self.ticks.retain(|tick| keep(*tick));
    }

    /// Seconds and values.
    pub(super) fn points(&self, metric: &Metric, dt: f64) -> Vec<[f32; 2]> {
        let column = self.columns.get(&metric.population).and_then(|all| all.get(&metric.name));
        let rows = self.ticks.iter().zip(column.into_iter().flatten());
        rows.map(|(tick, value)| [(*tick as f64 * dt) as f32, *value]).collect()
    }

    /// The most of a field that any creature had stood in by this tick.
    pub(super) fn peak(&self, field: &str, tick: u64) -> f32 {
        let rows = self.ticks.partition_point(|recorded| *recorded <= tick);
        let columns = self.columns.values().filter_map(|all| all.get(field));
        columns.flat_map(|column| column.iter().take(rows)).copied().fold(0.0, f32::max)
    }
}

/// A field is read for its highest value, which sets the scale that it is drawn on.
fn readings<'a>(simulation: &Simulation, members: &Members<'a>) -> Vec<(&'a str, f32)> {
    let mut meter = Meter::new(simulation.plan().space());
    meter.observe(&Sample::of(members));
    let taken = meter.measures();
    let count = Some(taken.count as f64);
    let measures = [taken.spread, taken.nearest_neighbour, taken.polarisation, taken.speed, count];
    let measures = measures.map(|value| value.map_or(f32::NAN, |value| value as f32));
    let mut all = Vec::new();
    for signal in members.population().signals().filter(|signal| signal.labels().is_empty()) {
        let Ok(values) = members.values(signal) else { continue };
        let reading = if signal.is_field() {
            values.iter().copied().fold(0.0, f32::max)
        } else {
            values.iter().sum::<f32>() / values.len() as f32
        };
        all.push((signal.name(), reading));
    }
    all.extend(MEASURES.into_iter().zip(measures));
    all
}
