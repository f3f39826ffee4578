//! `limbic compare`

use super::{catch_interrupts, progress, use_threads};
use crate::args::{ClusterArgs, CompareArgs};
use crate::failure::{Failure, print, tell};
use limbic_engine::Catalog;
use limbic_lab::{
    ComparisonError, ComparisonFolder, Experiment, Options, Progress, Results, Shard, text,
};
use limbic_report::publish_comparison;
use std::sync::atomic::AtomicBool;

/// The most failed runs that are named on the terminal. The report has them all.
const MOST_FAILURES: usize = 10;

pub(crate) fn compare(args: &CompareArgs, catalog: &Catalog) -> Result<(), Failure> {
    use_threads(args.threads)?;
    let recipe = args.scenario.recipe()?;
    let options = Options {
        variants: recipe.variant.iter().chain(&args.variants).cloned().collect(),
        baseline: args.baseline.clone(),
        replicates: args.replicates,
        sweeps: args.sweep.clone(),
        seed: args.seed,
        steps: args.steps,
        signals: args.signals.clone(),
        windows: args.window.clone(),
    };
    let experiment = Experiment::new(&recipe, catalog, options).map_err(Failure::input)?;
    let ClusterArgs { shard, merge, slurm, .. } = args.cluster;
    let folder = args.out.as_ref().map(|path| match shard {
        Some(_) => ComparisonFolder::share(path, &experiment),
        None => ComparisonFolder::open(path, &experiment, args.force),
    });
    let (results, folder) = match (folder.transpose().map_err(Failure::input)?, shard) {
        (Some(folder), Some(shard)) => return do_shard(args, &experiment, shard, &folder),
        (Some(folder), _) if merge => {
            let incomplete = |error| {
                Failure::running(format!(
                    "{error}; start the comparison again, and it does only those"
                ))
            };
            (experiment.load_results(&folder).map_err(incomplete)?, Some(folder))
        }
        (Some(folder), _) if slurm && !experiment.unfinished(&folder, 1).is_empty() => {
            return crate::slurm::submit(args, &experiment, folder);
        }
        (folder, _) => {
            let run = |stop, on_progress: OnProgress<'_>| {
                experiment.run(folder.as_ref(), stop, on_progress)
            };
            (with_progress(&experiment.size(), folder.is_some(), run)?, folder)
        }
    };
    present(args, &experiment, &results, folder.as_ref())
}

type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// Does some runs behind a progress bar, until they are done or the user interrupts.
fn with_progress<T>(
    what: &str,
    keeps: bool,
    run: impl FnOnce(&'static AtomicBool, OnProgress<'_>) -> Result<T, ComparisonError>,
) -> Result<T, Failure> {
    let bar = progress(0, "runs");
    let done = run(catch_interrupts()?, &|on_progress| {
        let Progress::Begun { runs, kept } = on_progress else { return bar.inc(1) };
        match kept {
            0 => tell(format_args!("Running {what}.")),
            _ => {
                tell(format_args!("Keeping {kept} of {} from before.", text::counted(runs, "run")))
            }
        }
        bar.set_length(runs as u64);
        bar.set_position(kept as u64);
        bar.reset_eta();
    });
    bar.finish_and_clear();
    done.map_err(|error| match keeps {
        true => format!("{error}; the same command goes on from the runs that were kept"),
        false => format!("{error}; with --out DIR, finished runs are kept"),
    })
    .map_err(Failure::running)
}

fn do_shard(
    args: &CompareArgs,
    experiment: &Experiment,
    shard: Shard,
    folder: &ComparisonFolder,
) -> Result<(), Failure> {
    let what = format!("shard {shard} of {}", experiment.size());
    let failures = with_progress(&what, true, |stop, on_progress| {
        experiment.run_shard(shard, folder, stop, on_progress)
    })?;
    if !failures.is_empty() {
        tell_failures(&failures);
        let failed = text::counted(failures.len(), "run");
        return Err(Failure::running(format!(
            "{failed} of this shard failed; --merge reports on the rest"
        )));
    }
    // Another shard may yet mend a failure that the folder holds, so the report waits until none has failed.
    match experiment.load_results(folder) {
        Ok(results) if results.failures("").is_empty() => {
            present(args, experiment, &results, Some(folder))
        }
        _ => {
            tell(format_args!("Shard {shard} is done. The report waits for the others."));
            Ok(())
        }
    }
}

fn tell_failures(failures: &[String]) {
    failures.iter().take(MOST_FAILURES).for_each(|failure| tell(format_args!("failed: {failure}")));
}

fn present(
    args: &CompareArgs,
    experiment: &Experiment,
    results: &Results<'_>,
    folder: Option<&ComparisonFolder>,
) -> Result<(), Failure> {
    // Neither the table nor the files are lost because the other fails.
    let printed = print(&if args.json { format!("{:#}", results.json()) } else { results.table() });
    match folder
        .map(|folder| publish_comparison(results, folder))
        .transpose()
        .map_err(Failure::running)?
    {
        Some(report) => tell(format_args!("\nThe report is {}", report.display())),
        None if args.json => {}
        None => tell("\nAdd --out DIR for the report, the figures and the CSV files."),
    }
    let failures = results.failures(&args.scenario.argument());
    if failures.is_empty() {
        return printed;
    }
    tell_failures(&failures);
    let runs = text::counted(experiment.runs(), "run");
    Err(Failure::running(format!(
        "{} of {runs} failed, and the results leave them out",
        failures.len()
    )))
}
