//! `limbic compare`

use super::{catch_interrupts, progress, use_threads};
use crate::args::{ScenarioArgs, window};
use crate::failure::{Failure, print, tell};
use crate::slurm::{Submission, submit};
use clap::{Args, value_parser};
use limbic_lab::{
    ComparisonError, ComparisonFolder, ComparisonProgress, Experiment, Options, Results,
    Robustness, Shard, StoredComparison, Sweep, Trials, text,
};
use limbic_report::publish_comparison;
use limbic_runtime::Catalog;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

#[derive(Args)]
#[command(mut_arg("variant", |variant| variant.hide(true)))]
pub(crate) struct CompareArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// The variants to compare, or models to swap in. `base` is the scenario with none [default: the scenario's]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    variants: Vec<String>,
    /// The variant that the others are set against [default: the scenario's, or the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// How many times to run each combination [default: the scenario's, or 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    replicates: Option<u32>,
    /// Try each of these values for a key, in place of the scenario's own sweeps. Repeat it for a grid
    #[arg(long, value_name = "KEY=V1,V2,…")]
    sweep: Vec<Sweep>,
    /// The seed of the first replicate. The others count up from it [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The length of each run [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    steps: Option<u64>,
    /// Also measure the mean and standard deviation of these signals
    #[arg(long, value_name = "SIGNAL,…", value_delimiter = ',')]
    signals: Vec<String>,
    /// Also take every measure between these times, in seconds. It can be repeated
    #[arg(long, value_name = "FROM-TO", value_parser = window)]
    window: Vec<[f64; 2]>,
    /// Judge only the claims of these names or kinds, and run and measure only what they need
    #[arg(long, value_name = "NAME_OR_KIND,…", value_delimiter = ',')]
    claims: Vec<String>,
    /// Then move each of the scenario's numbers by ±25%, and say which changes break a claim
    #[arg(long, conflicts_with = "way")]
    robust: bool,
    /// Move only this many of each claim's numbers, drawn at random [default: all]
    #[arg(long, value_name = "N", requires = "robust", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// How many threads to use. It never changes the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write report.html, figures and CSV files to this folder, or go on with the comparison in it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Discard the results of a different comparison in that folder
    #[arg(long, requires = "out", conflicts_with_all = ["shard", "merge"])]
    force: bool,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Beyond one machine")]
pub(crate) struct ClusterArgs {
    /// Do only the Ith of N shares of the runs, counting from 1. The last to finish makes the report
    #[arg(long, value_name = "I/N", requires = "out", group = "way")]
    shard: Option<Shard>,
    /// Run nothing, and make the report from the runs that are in the folder
    #[arg(long, requires = "out", group = "way")]
    merge: bool,
    /// Submit the missing runs to Slurm as a job array, and a job that then makes the report
    #[arg(long, requires = "out", group = "way")]
    slurm: bool,
    /// The most tasks in that array [default: 100]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = value_parser!(u32).range(1..=100_000))]
    tasks: Option<u32>,
    /// Options for sbatch, such as --time=30 --partition=short
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
}

/// The most failed runs that are named on the terminal. The report has them all.
const MOST_FAILURES: usize = 10;
const GOES_ON: &str = "the same command goes on from the runs that were kept";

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
        claims: args.claims.clone(),
    };
    let ClusterArgs { shard, merge, slurm, .. } = args.cluster;
    if merge && let Some(path) = &args.out {
        let stored =
            StoredComparison::open(path, &recipe, catalog, options).map_err(Failure::input)?;
        return report_stored(args, &stored);
    }
    let experiment = Experiment::new(&recipe, catalog, options).map_err(Failure::input)?;
    if args.robust {
        Trials::check(&experiment)
            .map_err(|problem| Failure::input(format!("--robust: {problem}")))?;
    }
    let mut folder = None;
    if let Some(path) = &args.out {
        if let Some(shard) = shard {
            let shared = ComparisonFolder::share(path, &experiment).map_err(Failure::input)?;
            return do_shard(args, &experiment, shard, &shared);
        }
        let opened =
            ComparisonFolder::open(path, &experiment, args.force).map_err(Failure::input)?;
        if slurm && !experiment.unfinished(&opened, 1).is_empty() {
            let submission = Submission {
                out: path,
                tasks: args.cluster.tasks,
                options: &args.cluster.sbatch,
                has_threads: args.threads.is_some(),
            };
            return submit(&submission, &experiment, opened);
        }
        folder = Some(opened);
    }
    let remedy = if folder.is_some() { GOES_ON } else { "with --out DIR, finished runs are kept" };
    let stop = catch_interrupts()?;
    let results = with_progress(&experiment.size(), "runs", remedy, |on_progress| {
        experiment.run(folder.as_ref(), stop, on_progress)
    })?;
    let robustness = args.robust.then(|| try_changes(args, &results, catalog, stop)).transpose()?;
    present(args, &args.scenario.argument(), &results, robustness.as_ref(), folder.as_ref())
}

/// `--robust`
fn try_changes(
    args: &CompareArgs,
    results: &Results<'_>,
    catalog: &Catalog,
    stop: &AtomicBool,
) -> Result<Robustness, Failure> {
    let trials = Trials::new(results, args.sample.map(|sample| sample as usize), catalog);
    let what = format!(
        "the claims again, with each of {} lowered and raised",
        text::counted(trials.numbers(), "number")
    );
    let remedy = "--sample N and --claims NAME make --robust shorter";
    with_progress(&what, "changes", remedy, |on_progress| trials.run(catalog, stop, on_progress))
}

/// `--merge`
fn report_stored(args: &CompareArgs, stored: &StoredComparison) -> Result<(), Failure> {
    let mut scenario = args.scenario.argument();
    if let Some(file) = stored.other_scenario() {
        tell(format_args!(
            "note: the runs were made from {}, which differs from {scenario} as it is now",
            file.display()
        ));
        scenario = file.display().to_string();
    }
    let results = stored.results().map_err(|error| {
        let remedy = if stored.can_add_runs() {
            "start the comparison again, and it does only those"
        } else {
            "start the comparison again in another folder"
        };
        Failure::running(format!("{error}; {remedy}"))
    })?;
    if stored.would_lose_rows(&results) {
        tell(
            "note: the folder's tables and report are left as they are, since they may have runs that are now missing; move runs.csv away to write new ones",
        );
        return present(args, &scenario, &results, None, None);
    }
    present(args, &scenario, &results, None, Some(stored.folder()))
}

type OnProgress<'a> = &'a (dyn Fn(ComparisonProgress) + Sync);

/// Does some runs behind a progress bar, until they are done or the user interrupts.
fn with_progress<T>(
    what: &str,
    unit: &'static str,
    remedy: &str,
    run: impl FnOnce(OnProgress<'_>) -> Result<T, ComparisonError>,
) -> Result<T, Failure> {
    let bar = progress(0, unit);
    let done = run(&|on_progress| {
        let ComparisonProgress::Begun { runs, kept } = on_progress else { return bar.inc(1) };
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
    done.map_err(|error| Failure::running(format!("{error}; {remedy}")))
}

fn do_shard(
    args: &CompareArgs,
    experiment: &Experiment,
    shard: Shard,
    folder: &ComparisonFolder,
) -> Result<(), Failure> {
    let what = format!("shard {shard} of {}", experiment.size());
    let stop = catch_interrupts()?;
    let failures = with_progress(&what, "runs", GOES_ON, |on_progress| {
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
            present(args, &args.scenario.argument(), &results, None, Some(folder))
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

/// Prints the results, and writes them to the folder. `scenario` is for the commands that repeat failed runs.
fn present(
    args: &CompareArgs,
    scenario: &str,
    results: &Results<'_>,
    robustness: Option<&Robustness>,
    folder: Option<&ComparisonFolder>,
) -> Result<(), Failure> {
    // Neither the table nor the files are lost because the other fails.
    let printed = if args.json {
        let mut json = results.json();
        robustness.inspect(|robustness| robustness.add_to(&mut json));
        print(&format!("{json:#}"))
    } else {
        print(&(results.table() + &robustness.map(Robustness::table).unwrap_or_default()))
    };
    match folder
        .map(|folder| publish_comparison(results, robustness, folder))
        .transpose()
        .map_err(Failure::running)?
    {
        Some(report) => tell(format_args!("\nThe report is {}", report.display())),
        None if args.json || args.out.is_some() => {}
        None => tell("\nAdd --out DIR for the report, the figures and the CSV files."),
    }
    let failures = results.failures(scenario);
    if failures.is_empty() {
        return printed;
    }
    tell_failures(&failures);
    let runs = text::counted(results.experiment.runs(), "run");
    Err(Failure::running(format!(
        "{} of {runs} failed, and the results leave them out",
        failures.len()
    )))
}
