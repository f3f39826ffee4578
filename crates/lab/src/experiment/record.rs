//! One run of an experiment.

use super::{Experiment, FigureData, FigureKind, FigureRequest};
use crate::measures::{Collector, Readings};
use limbic_engine::{RunError, Simulation};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering};

/// Figures of single agents show the first replicate, or one of these others if that failed.
const DRAWN_REPLICATES: usize = 3;

/// All that is kept of a finished run. Its layout is part of the folder's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRecord {
    /// For each of the experiment's populations, if this variant has it.
    pub(crate) populations: Vec<Option<Readings>>,
    /// For each of the experiment's requests. Most are empty after the first few replicates.
    pub figure_data: Vec<FigureData>,
    /// Why it could not go on to its last step, if it could not.
    pub(crate) ending: Option<String>,
}

/// A run's record, or why it failed.
pub(crate) type RunOutcome = Result<RunRecord, String>;

impl Experiment {
    /// How many replicates keep data for figures of single agents.
    pub fn drawn_replicates(&self) -> usize {
        self.replicates.min(DRAWN_REPLICATES)
    }

    /// The record of one run, or none if `stop` is raised before it ends.
    pub(crate) fn run_one(
        &self,
        cell: usize,
        replicate: usize,
        stop: &AtomicBool,
    ) -> Result<Option<RunRecord>, RunError> {
        let plan = &self.cells[cell].plan;
        let schedule = self.cells[cell].schedule;
        let mut simulation = Simulation::new(plan, self.seed(replicate))?;
        let collector =
            |members| Collector::new(&members, &self.columns, schedule, plan.space(), self.link);
        let mut collectors: Vec<_> =
            simulation.populations().map(collector).collect::<Result<_, _>>()?;
        let needs_frights = collectors.iter().any(Collector::needs_frights);
        simulation.record_events(replicate < DRAWN_REPLICATES || needs_frights);
        simulation.trace_frights(needs_frights);
        let mut figure_data = vec![FigureData::default(); self.requests.len()];
        let mut ending = None;
        while simulation.tick() < schedule.steps && ending.is_none() {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            simulation.step()?;
            ending = simulation.ending().filter(|_| simulation.tick() < schedule.steps);
            for (collector, members) in collectors.iter_mut().zip(simulation.populations()) {
                collector.observe(&simulation, &members)?;
            }
            let is_last = simulation.tick() == schedule.steps || ending.is_some();
            for (data, FigureRequest { drawing, population, .. }) in
                figure_data.iter_mut().zip(&self.requests)
            {
                if replicate < DRAWN_REPLICATES || matches!(drawing, FigureKind::Histogram(_)) {
                    data.observe(
                        drawing,
                        &self.populations[*population],
                        &simulation,
                        schedule.steps,
                        is_last,
                    )?;
                }
            }
        }
        let mut populations = vec![None; self.populations.len()];
        for (collector, kind) in collectors.into_iter().zip(plan.populations()) {
            if let Ok(index) = self.population(kind.name()) {
                populations[index] = Some(collector.finish());
            }
        }
        Ok(Some(RunRecord { populations, figure_data, ending }))
    }
}
