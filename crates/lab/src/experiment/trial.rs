//! One run of an experiment.

use super::{Drawing, Experiment, Request, Sketch};
use crate::measures::{Gauge, Readings};
use limbic_engine::{RunError, Simulation};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering};

/// Figures of single agents show the first replicate, or one of these others if that failed.
const SKETCHED: usize = 3;

/// All that is kept of a finished run. Its layout is part of the folder's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// For each of the experiment's populations, if this variant has it.
    pub(crate) populations: Vec<Option<Readings>>,
    /// For each of the experiment's requests. Most are empty after the first few replicates.
    pub sketches: Vec<Sketch>,
    /// Why it could not go on to its last step, if it could not.
    pub(crate) ending: Option<String>,
}

impl Experiment {
    /// How many replicates keep sketches.
    pub fn sketched(&self) -> usize {
        self.replicates.min(SKETCHED)
    }

    /// The record of one run, or none if `stop` is raised before it ends.
    pub(super) fn trial(
        &self,
        cell: usize,
        replicate: usize,
        stop: &AtomicBool,
    ) -> Result<Option<Record>, RunError> {
        let (plan, schedule) = (&self.cells[cell].plan, self.cells[cell].schedule);
        let mut simulation = Simulation::new(plan, self.seed(replicate))?;
        let mut gauges: Vec<_> = (simulation.populations())
            .map(|members| Gauge::new(&members, &self.columns, schedule, plan.space(), self.link))
            .collect();
        let mut sketches = vec![Sketch::default(); self.requests.len()];
        let mut ending = None;
        while simulation.tick() < schedule.steps && ending.is_none() {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            simulation.step()?;
            ending = simulation.ending().filter(|_| simulation.tick() < schedule.steps);
            for (gauge, members) in gauges.iter_mut().zip(simulation.populations()) {
                gauge.observe(&members, simulation.tick())?;
            }
            let is_last = simulation.tick() == schedule.steps || ending.is_some();
            for (sketch, Request { drawing, population, .. }) in
                sketches.iter_mut().zip(&self.requests)
            {
                if replicate < SKETCHED || matches!(drawing, Drawing::Histogram(_)) {
                    sketch.observe(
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
        for (gauge, kind) in gauges.into_iter().zip(plan.populations()) {
            if let Ok(index) = self.population(kind.name()) {
                populations[index] = Some(gauge.finish());
            }
        }
        Ok(Some(Record { populations, sketches, ending }))
    }
}
