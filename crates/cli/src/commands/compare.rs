//! `limbic compare`

use super::{catch_interrupts, progress, use_threads};
use crate::args::CompareArgs;
use crate::failure::{Failure, print, tell};
use limbic_engine::Catalog;
use limbic_lab::{ComparisonError, ComparisonFolder, Experiment, Options, Progress, text};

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
    let folder =
        args.out.as_ref().map(|path| ComparisonFolder::open(path, &experiment, args.force));
    let folder = folder.transpose().map_err(Failure::input)?;

    let bar = progress(experiment.runs() as u64, "runs");
    let results = experiment.conduct(folder.as_ref(), catch_interrupts()?, |news| match news {
        Progress::Kept(0) => tell(format_args!("Running {}.", experiment.size())),
        Progress::Kept(kept) => {
            tell(format_args!(
                "Keeping {kept} of {} from before.",
                text::counted(experiment.runs(), "run")
            ));
            bar.set_position(kept as u64);
            bar.reset_eta();
        }
        Progress::Ran => bar.inc(1),
    });
    bar.finish_and_clear();
    let results = results.map_err(|error| match (&error, &folder) {
        (ComparisonError::Interrupted { .. }, None) => {
            Failure::running(format!("{error}; with --out DIR, finished runs are kept"))
        }
        _ => Failure::running(format!(
            "{error}; the same command goes on from the runs that were kept"
        )),
    })?;

    // Neither the table nor the files are lost because the other fails.
    let printed = print(&if args.json { format!("{:#}", results.json()) } else { results.table() });
    match folder.map(|folder| folder.publish(&results)).transpose().map_err(Failure::running)? {
        Some(report) => tell(format_args!("\nThe report is {}", report.display())),
        None if args.json => {}
        None => tell("\nAdd --out DIR for the report, the figures and the CSV files."),
    }
    let failures = results.failures(&args.scenario.argument());
    if failures.is_empty() {
        return printed;
    }
    failures.iter().take(MOST_FAILURES).for_each(|failure| tell(format_args!("failed: {failure}")));
    let runs = text::counted(experiment.runs(), "run");
    Err(Failure::running(format!(
        "{} of {runs} failed, and the results leave them out",
        failures.len()
    )))
}
