//! Running an experiment's runs side by side, in one process or in many.

use super::folder::RunId;
use super::{ComparisonError, ComparisonFolder, Shard};
use crate::Results;
use crate::experiment::{Experiment, RunOutcome};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// News of an experiment that is going on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ComparisonProgress {
    /// It comes once, first.
    Begun {
        /// How many runs there are for this process.
        runs: usize,
        /// How many of those the folder already holds.
        kept: usize,
    },
    /// One more run has finished or failed.
    Ran,
}

/// What came of each run.
type Outcomes = BTreeMap<RunId, RunOutcome>;

impl Experiment {
    /// Does every run that `folder` does not hold, on the current rayon pool, keeping each as it finishes.
    /// Raising `stop` ends it early. A run that fails is part of the results.
    pub fn run(
        &self,
        folder: Option<&ComparisonFolder>,
        stop: &AtomicBool,
        on_progress: impl Fn(ComparisonProgress) + Sync,
    ) -> Result<Results<'_>, ComparisonError> {
        self.run_missing(Shard::WHOLE, folder, stop, on_progress)
            .map(|outcomes| self.results(outcomes))
    }

    /// The same for one shard's runs. It gives a line on each of those that failed.
    pub fn run_shard(
        &self,
        shard: Shard,
        folder: &ComparisonFolder,
        stop: &AtomicBool,
        on_progress: impl Fn(ComparisonProgress) + Sync,
    ) -> Result<Vec<String>, ComparisonError> {
        let mut failures = Vec::new();
        let outcomes = self.run_missing(shard, Some(folder), stop, on_progress)?;
        for id in self.run_order() {
            if let Some(Err(reason)) = outcomes.get(&id) {
                failures.push(format!(
                    "{}, seed {}: {reason}",
                    self.cell_name(id.cell),
                    self.seed(id.replicate)
                ));
            }
        }
        Ok(failures)
    }

    /// The results of the runs that `folder` holds, failed ones included, if it holds them all.
    pub fn load_results(&self, folder: &ComparisonFolder) -> Result<Results<'_>, ComparisonError> {
        let held: Outcomes =
            self.run_order().filter_map(|id| Some((id, folder.load(id)?))).collect();
        match self.runs() - held.len() {
            0 => Ok(self.results(held)),
            missing => Err(ComparisonError::Incomplete { missing, runs: self.runs() }),
        }
    }

    /// The numbers of those shards, out of `count`, that have a run which `folder` lacks or which failed.
    pub fn unfinished(&self, folder: &ComparisonFolder, count: usize) -> BTreeSet<usize> {
        let lacking =
            self.run_order().enumerate().filter(|(_, id)| !matches!(folder.load(*id), Some(Ok(_))));
        lacking.map(|(position, _)| Shard::owner(position, count.max(1))).collect()
    }

    /// Each run, in the order of running. Taking the cells in turn keeps the pace
    /// even, and so the estimate of the time left.
    fn run_order(&self) -> impl Iterator<Item = RunId> + use<> {
        let cells = self.cells.len();
        (0..self.runs())
            .map(move |position| RunId { cell: position % cells, replicate: position / cells })
    }

    fn results(&self, outcomes: Outcomes) -> Results<'_> {
        Results::new(self, outcomes.into_values().collect())
    }

    fn run_missing(
        &self,
        shard: Shard,
        folder: Option<&ComparisonFolder>,
        stop: &AtomicBool,
        on_progress: impl Fn(ComparisonProgress) + Sync,
    ) -> Result<Outcomes, ComparisonError> {
        let mut runs = Vec::new();
        for (position, id) in self.run_order().enumerate() {
            if shard.has(position) {
                let kept = folder.and_then(|folder| folder.load(id)).filter(Result::is_ok);
                runs.push((id, kept.map_or_else(OnceLock::new, OnceLock::from)));
            }
        }
        let waiting: Vec<_> = runs.iter().filter(|(_, outcome)| outcome.get().is_none()).collect();
        on_progress(ComparisonProgress::Begun {
            runs: runs.len(),
            kept: runs.len() - waiting.len(),
        });

        // One queue, and one loop to a thread. With a task for each run, a thread that waited for its own
        // run's batches would start another run, and another, until memory ran out.
        let next = AtomicUsize::new(0);
        let work = |_: rayon::BroadcastContext<'_>| {
            while let Some((id, slot)) = waiting.get(next.fetch_add(1, Ordering::Relaxed)) {
                let Some(outcome) = self.run_one(id.cell, id.replicate, stop).transpose() else {
                    break;
                };
                let outcome = slot.get_or_init(|| outcome.map_err(|error| error.to_string()));
                if let Some(folder) = folder
                    && let Err(error) = folder.store(*id, outcome)
                {
                    // Emptying the queue stops the other threads too.
                    next.store(waiting.len(), Ordering::Relaxed);
                    return Err(error);
                }
                on_progress(ComparisonProgress::Ran);
            }
            Ok(())
        };
        rayon::broadcast(work).into_iter().collect::<Result<(), ComparisonError>>()?;

        let done = runs.iter().filter(|(_, outcome)| matches!(outcome.get(), Some(Ok(_)))).count();
        let interrupted = ComparisonError::Interrupted { done, runs: runs.len() };
        let outcomes = runs.into_iter().map(|(run, outcome)| Some((run, outcome.into_inner()?)));
        outcomes.collect::<Option<_>>().ok_or(interrupted)
    }
}
