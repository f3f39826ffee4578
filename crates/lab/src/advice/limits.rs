//! Dimensions that are pinned at a limit.

use limbic_engine::{Members, Population};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A value is at a limit when it is within this share of the range from it.
const MARGIN: f32 = 0.005;
/// A dimension is pinned when it is at a limit for this share of the time.
const PINNED: f64 = 0.98;

/// How often one dimension has been at each of its limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LimitCounter {
    signal: String,
    limits: [f32; 2],
    at_limits: [u64; 2],
    readings: u64,
}

impl LimitCounter {
    /// One for each bounded signal of an affect model that the scenario describes in a table of its own.
    pub(super) fn all(population: &Population) -> Vec<Self> {
        let models = match population.affect_table() {
            Value::Array(stack) => stack.as_slice(),
            one => std::slice::from_ref(one),
        };
        let counters = population.signals().filter_map(|signal| {
            let (model, name) = signal.name().split_once('.')?;
            let mut tables = models.iter().filter(|table| table["model"] == model);
            let described = tables.any(|table| describes(table, name));
            let limits = <[f32; 2]>::from(signal.range().into_inner());
            (described && limits.iter().all(|limit| limit.abs() < f32::MAX)).then(|| Self {
                signal: signal.name().to_owned(),
                limits,
                at_limits: [0; 2],
                readings: 0,
            })
        });
        counters.collect()
    }

    pub(super) fn read(&mut self, members: &Members<'_>) {
        let signal = members.population().signal(&self.signal);
        let Some((signal, Ok(values))) = signal.map(|signal| (signal, members.values(signal)))
        else {
            return;
        };
        // An event may have moved them.
        self.limits = signal.range().into_inner().into();
        let margin = (self.limits[1] - self.limits[0]) * MARGIN;
        for (count, limit) in self.at_limits.iter_mut().zip(self.limits) {
            *count += values.iter().filter(|value| (*value - limit).abs() <= margin).count() as u64;
        }
        self.readings += values.len() as u64;
    }

    /// Unless the run is `whole`, resting at zero is no fault: its cause may be yet to come.
    pub(super) fn advice(&self, whole: bool) -> Option<String> {
        let [low, high] = self.at_limits.map(|count| count as f64 / self.readings.max(1) as f64);
        let (end, limit, share) = if low > high {
            ("lower", self.limits[0], low)
        } else {
            ("upper", self.limits[1], high)
        };
        (share >= PINNED && (whole || limit != 0.0)).then(|| {
            format!(
                "`{}` was pinned at its {end} limit, {limit}, for {:.0}% of the run. That is a fault in \
                 sensing: if its sense never fires, check the sensor's target and radius; if it always \
                 does, lower the gain or quicken the decay.",
                self.signal,
                share * 100.0
            )
        })
    }
}

fn describes(table: &Value, name: &str) -> bool {
    let mut entries = table.as_object().into_iter().flatten();
    entries.any(|(key, inner)| (key == name && inner.is_object()) || describes(inner, name))
}
