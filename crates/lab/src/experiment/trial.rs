//! One run of an experiment.

use super::{Experiment, Sketch};
use crate::measures::{Gauge, Readings};
use limbic_engine::{RunError, Simulation};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering};

/// Figures of single agents show the first replicate, or one of these others if that failed.
const SKETCHED: usize = 3;

/// All that is kept of a finished run. Its layout is part of the folder's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// For each of the experiment's populations, if this variant has it.
    pub(crate) populations: Vec<Option<Readings>>,
    /// For each of the experiment's requests, in the first few replicates.
    pub(crate) sketches: Vec<Sketch>,
}

impl Experiment {
    /// How many replicates keep sketches.
    pub(crate) fn sketched(&self) -> usize {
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
        let mut sketches =
            vec![Sketch::default(); if replicate < SKETCHED { self.requests.len() } else { 0 }];
        while simulation.tick() < schedule.steps {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            simulation.step()?;
            for (gauge, members) in gauges.iter_mut().zip(simulation.populations()) {
                gauge.observe(&members, simulation.tick())?;
            }
            for (sketch, request) in sketches.iter_mut().zip(&self.requests) {
                sketch.observe(
                    request,
                    &self.populations[request.population],
                    &simulation,
                    schedule.steps,
                )?;
            }
        }
        let mut populations = vec![None; self.populations.len()];
        for (gauge, kind) in gauges.into_iter().zip(plan.populations()) {
            if let Ok(index) = self.population(kind.name()) {
                populations[index] = Some(gauge.finish());
            }
        }
        Ok(Some(Record { populations, sketches }))
    }
}
