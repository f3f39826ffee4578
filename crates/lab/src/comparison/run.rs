//! Running an experiment's runs side by side, in one process or in many.

use super::{ComparisonError, ComparisonFolder, Shard};
use crate::Results;
use crate::experiment::{Experiment, RunOutcome};
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// News of an experiment that is going on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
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

/// A run's cell and replicate, and what came of it.
type Finished = ((usize, usize), RunOutcome);

impl Experiment {
    /// Does every run that `folder` does not hold, on the current rayon pool, keeping each as it finishes.
    /// Raising `stop` ends it early. A run that fails is part of the results.
    pub fn run(
        &self,
        folder: Option<&ComparisonFolder>,
        stop: &AtomicBool,
        on_progress: impl Fn(Progress) + Sync,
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
        on_progress: impl Fn(Progress) + Sync,
    ) -> Result<Vec<String>, ComparisonError> {
        let outcomes = self.run_missing(shard, Some(folder), stop, on_progress)?.into_iter();
        let failure = |((cell, replicate), outcome): Finished| {
            Some(format!(
                "{}, seed {}: {}",
                self.cell_name(cell),
                self.seed(replicate),
                outcome.err()?
            ))
        };
        Ok(outcomes.filter_map(failure).collect())
    }

    /// The results of the runs that `folder` holds, failed ones included, if it holds them all.
    pub fn load_results(&self, folder: &ComparisonFolder) -> Result<Results<'_>, ComparisonError> {
        let held = self.run_order().filter_map(|run| Some((run, folder.load(run.0, run.1)?)));
        let held: Vec<_> = held.collect();
        match self.runs() - held.len() {
            0 => Ok(self.results(held)),
            missing => Err(ComparisonError::Incomplete { missing, runs: self.runs() }),
        }
    }

    /// The numbers of those shards, out of `count`, that have a run which `folder` lacks or which failed.
    pub fn unfinished(&self, folder: &ComparisonFolder, count: usize) -> BTreeSet<usize> {
        let lacking = self
            .run_order()
            .enumerate()
            .filter(|(_, run)| !matches!(folder.load(run.0, run.1), Some(Ok(_))));
        lacking.map(|(position, _)| Shard::owner(position, count.max(1))).collect()
    }

    /// Each run's cell and replicate, in the order of running. Taking the cells in turn keeps the pace
    /// even, and so the estimate of the time left.
    fn run_order(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let cells = self.cells.len();
        (0..self.runs()).map(move |position| (position % cells, position / cells))
    }

    fn results(&self, mut outcomes: Vec<Finished>) -> Results<'_> {
        outcomes.sort_by_key(|(run, _)| *run);
        Results::new(self, outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    fn run_missing(
        &self,
        shard: Shard,
        folder: Option<&ComparisonFolder>,
        stop: &AtomicBool,
        on_progress: impl Fn(Progress) + Sync,
    ) -> Result<Vec<Finished>, ComparisonError> {
        let kept = |(cell, replicate)| folder?.load(cell, replicate).filter(Result::is_ok);
        let own = self.run_order().enumerate().filter(|(position, _)| shard.has(*position));
        let runs: Vec<_> = own
            .map(|(_, run)| (run, kept(run).map_or_else(OnceLock::new, OnceLock::from)))
            .collect();
        let waiting: Vec<_> = runs.iter().filter(|(_, outcome)| outcome.get().is_none()).collect();
        on_progress(Progress::Begun { runs: runs.len(), kept: runs.len() - waiting.len() });

        // One queue, and one loop to a thread. With a task for each run, a thread that waited for its own
        // run's batches would start another run, and another, until memory ran out.
        let next = AtomicUsize::new(0);
        let work = |_: rayon::BroadcastContext<'_>| {
            while let Some(((cell, replicate), slot)) =
                waiting.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let Some(outcome) = self.run_one(*cell, *replicate, stop).transpose() else {
                    break;
                };
                let outcome = slot.get_or_init(|| outcome.map_err(|error| error.to_string()));
                let stored =
                    folder.map_or(Ok(()), |folder| folder.store(*cell, *replicate, outcome));
                stored.inspect_err(|_| next.store(waiting.len(), Ordering::Relaxed))?;
                on_progress(Progress::Ran);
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
