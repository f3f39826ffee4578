//! Running an experiment's runs side by side.

use super::{ComparisonError, ComparisonFolder, Experiment, Record};
use crate::Results;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// News of an experiment that is going on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The folder already holds this many runs. It comes once, first.
    Kept(usize),
    /// One more run has finished or failed.
    Ran,
}

impl Experiment {
    /// Does every run that `folder` does not hold, on the current rayon pool, keeping each as it finishes.
    /// Raising `stop` ends it early. A run that fails is part of the results.
    pub fn conduct(
        &self,
        folder: Option<&ComparisonFolder>,
        stop: &AtomicBool,
        tell: impl Fn(Progress) + Sync,
    ) -> Result<Results<'_>, ComparisonError> {
        let place = |run: usize| (run / self.replicates, run % self.replicates);
        let kept = |run| {
            let (cell, replicate) = place(run);
            folder?.load(cell, replicate).map(|record| OnceLock::from(Ok(record)))
        };
        let outcomes: Vec<OnceLock<Result<Record, String>>> =
            (0..self.runs()).map(|run| kept(run).unwrap_or_default()).collect();
        let mut waiting: Vec<_> =
            (0..self.runs()).filter(|run| outcomes[*run].get().is_none()).collect();
        // Taking the cells in turn keeps the pace even, and so the estimate of the time left.
        waiting.sort_by_key(|run| place(*run).1);
        tell(Progress::Kept(self.runs() - waiting.len()));

        // One queue, and one loop to a thread. With a task for each run, a thread that waited for its own
        // run's batches would start another run, and another, until memory ran out.
        let next = AtomicUsize::new(0);
        let work = |_: rayon::BroadcastContext<'_>| {
            while let Some(run) = waiting.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (cell, replicate) = place(*run);
                let Some(outcome) = self.trial(cell, replicate, stop).transpose() else { break };
                if let (Ok(record), Some(folder)) = (&outcome, folder) {
                    let stored = folder.store(cell, replicate, record);
                    stored.inspect_err(|_| next.store(waiting.len(), Ordering::Relaxed))?;
                }
                outcomes[*run].get_or_init(|| outcome.map_err(|error| error.to_string()));
                tell(Progress::Ran);
            }
            Ok(())
        };
        rayon::broadcast(work).into_iter().collect::<Result<(), ComparisonError>>()?;

        let done = outcomes.iter().filter(|outcome| matches!(outcome.get(), Some(Ok(_)))).count();
        let outcomes: Option<Vec<_>> = outcomes.into_iter().map(OnceLock::into_inner).collect();
        let interrupted = ComparisonError::Interrupted { done, runs: self.runs() };
        outcomes.map(|outcomes| Results::new(self, outcomes)).ok_or(interrupted)
    }
}
