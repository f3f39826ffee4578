//! `run --profile`: the time of the ticks, by model.

use limbic_lab::text;
use limbic_runtime::Simulation;
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
pub(crate) struct Profile(Vec<ProfileRow>);

#[derive(Serialize)]
struct ProfileRow {
    part: String,
    place: String,
    seconds: f64,
    share: f64,
    nanoseconds_per_agent_step: f64,
}

impl Profile {
    /// For a run whose ticks took `elapsed` by the clock.
    pub(crate) fn of(simulation: &Simulation, agent_steps: u64, elapsed: Duration) -> Self {
        let costs = simulation.costs();
        let timed: Duration = costs.iter().map(|cost| cost.time).sum();
        let total = timed.max(elapsed).as_secs_f64().max(1e-9);
        let row = |part, place, time: Duration| ProfileRow {
            part,
            place,
            seconds: time.as_secs_f64(),
            share: time.as_secs_f64() / total,
            nanoseconds_per_agent_step: time.as_nanos() as f64 / agent_steps.max(1) as f64,
        };
        let mut rows: Vec<_> =
            costs.into_iter().map(|cost| row(cost.part, cost.place, cost.time)).collect();
        // On several threads the parts add up to more than the clock, and what is left cannot be told.
        if let Some(rest) = elapsed.checked_sub(timed) {
            rows.push(row("(the rest)".to_owned(), String::new(), rest));
        }
        Self(rows)
    }

    pub(crate) fn table(&self) -> String {
        let header =
            ["model", "table", "seconds", "share", "ns per agent-step"].map(String::from).into();
        let rows = self.0.iter().map(|row| {
            vec![
                row.part.clone(),
                row.place.clone(),
                format!("{:.3}", row.seconds),
                format!("{:.1}%", row.share * 100.0),
                format!("{:.1}", row.nanoseconds_per_agent_step),
            ]
        });
        format!("\n\n{}", text::table(&[header].into_iter().chain(rows).collect::<Vec<_>>(), 2))
    }
}
