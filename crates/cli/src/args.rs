//! The command line.

use crate::commands::view;
use crate::commands::{AnalyzeArgs, ExportArgs, PluginCommand};
use crate::failure::{Failure, tell};
use clap::{Args, Parser, Subcommand, value_parser};
use limbic_engine::{Catalog, Plan, Recipe};
use limbic_lab::{Shard, Sweep};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// A workbench for the minds of virtual creatures.
#[derive(Parser)]
#[command(
    name = "limbic",
    version,
    after_help = "With no command, it opens a gallery. With no display, start with `limbic run sheep`."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) plugins: PluginArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Simulate a scenario and print its measures
    Run(RunArgs),
    /// Watch a scenario in a window
    View(ViewArgs),
    /// Run a scenario's variants many times, and report how they differ
    Compare(CompareArgs),
    /// Show why one creature did what it did in one step
    Explain(ExplainArgs),
    /// Check a scenario, its variants and its claims without running them
    Check(ScenarioArgs),
    /// Measure the tracks of real animals, or those of a run
    Analyze(AnalyzeArgs),
    /// Turn a recorded run into an animation (.glb) or a table (.parquet, or .txt in the Jülich format)
    Export(ExportArgs),
    /// List the shipped scenarios and the loaded models
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a model's parameters, ports and an example
    Describe {
        /// The model's name, as `limbic list` gives it
        model: String,
    },
    /// Start, verify or install a plugin
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Print a JSON Schema of scenarios, with every loaded model, for an editor to complete from
    Schema,
    /// Print a script that lets a shell complete this program's commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Plugins")]
pub(crate) struct PluginArgs {
    /// Load a plugin, or all those in a folder. Plugins are native code and run with your rights
    #[arg(long, global = true, value_name = "FILE_OR_FOLDER")]
    pub(crate) plugin: Vec<PathBuf>,
    /// Use the standard plugins that are linked into the program, not the libraries beside it
    #[arg(long, global = true)]
    pub(crate) built_in: bool,
}

#[derive(Args)]
pub(crate) struct ScenarioArgs {
    /// A TOML file, or the name of a shipped scenario
    #[arg(required = true)]
    scenario: Option<PathBuf>,
    /// Lay one of the scenario's variants over it
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Override a key. The value is TOML, and a bare word is a string
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl ScenarioArgs {
    pub(crate) fn recipe(&self) -> Result<Recipe, Failure> {
        let recipe = limbic_runtime::find_scenario(self.scenario.clone().unwrap_or_default())
            .map_err(Failure::input)?;
        Ok(self.set.iter().fold(recipe.variant(self.variant.as_deref()), Recipe::set))
    }

    /// The scenario as it was named.
    pub(crate) fn argument(&self) -> String {
        self.scenario.clone().unwrap_or_default().display().to_string()
    }

    pub(crate) fn plan(&self, catalog: &Catalog) -> Result<Arc<Plan>, Failure> {
        let plan = Plan::new(&self.recipe()?, catalog).map_err(Failure::input)?;
        plan.check_room().map_err(Failure::input)?;
        let length = (plan.steps() as f64 * plan.dt()) as f32;
        for event in plan.late_events() {
            tell(format_args!(
                "note: the event `{event}` comes after the scenario's {length} s; its `at` is in seconds, not steps"
            ));
        }
        for replay in plan.populations().iter().filter_map(|population| population.replay()) {
            let file = replay.file().unwrap_or("".as_ref()).display();
            replay.notes().iter().for_each(|note| tell(format_args!("note: {file}: {note}")));
        }
        Ok(Arc::new(plan))
    }
}

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.required(false).required_unless_present("resume")))]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) scenario: ScenarioArgs,
    /// The seed of all randomness [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The step to stop at, counted from the start of the run [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub(crate) steps: Option<u64>,
    /// How many threads to use. It never changes the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Write tracks.csv to this folder, with all that is needed to run it again
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Write over the results that are already in that folder
    #[arg(long, requires = "out")]
    pub(crate) force: bool,
    /// Add these signals to the tracks
    #[arg(long, value_name = "SIGNAL,…", value_delimiter = ',', requires = "out")]
    pub(crate) record: Vec<String>,
    /// Record and measure every Nth step [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(crate) every: Option<u64>,
    /// Skip the measures, which take longer than the ticks of a simple scenario
    #[arg(long)]
    pub(crate) no_measures: bool,
    /// Show the time that each model takes
    #[arg(long)]
    pub(crate) profile: bool,
    /// Save the whole run when it ends or is interrupted
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Go on with a saved run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "variant", "set", "seed"])]
    pub(crate) resume: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ViewArgs {
    #[command(flatten)]
    pub(crate) scenario: ScenarioArgs,
    /// The seed of all randomness [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Show up to four side by side: variants, `base` for none, or models to swap in
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    pub(crate) compare: Vec<String>,
    /// The step to open at, paused
    #[arg(long, value_name = "STEP", default_value_t = 0, value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub(crate) at: u64,
    /// Save a picture of that step and close
    #[arg(long, value_name = "FILE.png")]
    pub(crate) screenshot: Option<PathBuf>,
    /// Save a GIF or an MP4 from that step on, and close. An MP4 needs ffmpeg
    #[arg(long, value_name = "FILE", conflicts_with = "screenshot")]
    pub(crate) video: Option<PathBuf>,
    /// The step at which the video ends [default: the scenario's last, or after a minute of video]
    #[arg(long, value_name = "N", requires = "video", value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub(crate) steps: Option<u64>,
    /// The size of the window, picture or video, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = view::size)]
    pub(crate) size: [u32; 2],
    /// Simulated seconds to a real one
    #[arg(long, value_name = "N", default_value = "1", value_parser = view::speed)]
    pub(crate) speed: f32,
    /// Inspect the creature with this id
    #[arg(long, value_name = "ID")]
    pub(crate) agent: Option<u32>,
    /// Colour creatures by `affect`, any other signal, or `none` [default: action]
    #[arg(long, value_name = "SIGNAL", alias = "color")]
    pub(crate) colour: Option<String>,
    /// See a flat world in 3D
    #[arg(long = "3d")]
    pub(crate) orbit: bool,
    /// Show the panes alone
    #[arg(long)]
    pub(crate) bare: bool,
    /// The most memory to keep for rewinding, in megabytes
    #[arg(long, value_name = "MB", default_value_t = limbic_viewer::SessionOptions::MEMORY)]
    pub(crate) memory: u32,
    /// Print the milliseconds that each of this many frames takes to compose, with no window
    #[arg(long, value_name = "N", hide = true)]
    pub(crate) time_frames: Option<u32>,
}

#[derive(Args)]
pub(crate) struct ExplainArgs {
    #[command(flatten)]
    pub(crate) scenario: ScenarioArgs,
    /// The creature's id, as in tracks.csv
    #[arg(long, value_name = "ID")]
    pub(crate) agent: u32,
    /// The step to explain. The first is 1
    #[arg(long, value_name = "STEP", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub(crate) at: u64,
    /// The seed of all randomness [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print JSON, with every point of every curve
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
#[command(mut_arg("variant", |variant| variant.hide(true)))]
pub(crate) struct CompareArgs {
    #[command(flatten)]
    pub(crate) scenario: ScenarioArgs,
    /// The variants to compare. `base` is the scenario with none [default: the scenario's]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    pub(crate) variants: Vec<String>,
    /// The variant that the others are set against [default: the scenario's, or the first]
    #[arg(long, value_name = "NAME")]
    pub(crate) baseline: Option<String>,
    /// How many times to run each combination [default: the scenario's, or 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    pub(crate) replicates: Option<u32>,
    /// Try each of these values for a key, in place of the scenario's own sweeps. Repeat it for a grid
    #[arg(long, value_name = "KEY=V1,V2,…")]
    pub(crate) sweep: Vec<Sweep>,
    /// The seed of the first replicate. The others count up from it [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The length of each run [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub(crate) steps: Option<u64>,
    /// Also measure the mean and standard deviation of these signals
    #[arg(long, value_name = "SIGNAL,…", value_delimiter = ',')]
    pub(crate) signals: Vec<String>,
    /// Also take every measure between these times, in seconds. It can be repeated
    #[arg(long, value_name = "FROM-TO", value_parser = window)]
    pub(crate) window: Vec<[f64; 2]>,
    /// How many threads to use. It never changes the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Write report.html, figures and CSV files to this folder, or go on with the comparison in it
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Discard the results of a different comparison in that folder
    #[arg(long, requires = "out", conflicts_with_all = ["shard", "merge"])]
    pub(crate) force: bool,
    #[command(flatten)]
    pub(crate) cluster: ClusterArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Beyond one machine")]
pub(crate) struct ClusterArgs {
    /// Do only the Ith of N shares of the runs, counting from 1. The last to finish makes the report
    #[arg(long, value_name = "I/N", requires = "out", group = "way")]
    pub(crate) shard: Option<Shard>,
    /// Run nothing, and make the report from the runs that are in the folder
    #[arg(long, requires = "out", group = "way")]
    pub(crate) merge: bool,
    /// Submit the missing runs to Slurm as a job array, and a job that then makes the report
    #[arg(long, requires = "out", group = "way")]
    pub(crate) slurm: bool,
    /// The most tasks in that array [default: 100]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = value_parser!(u32).range(1..=100_000))]
    pub(crate) tasks: Option<u32>,
    /// Options for sbatch, such as --time=30 --partition=short
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    pub(crate) sbatch: Vec<OsString>,
}

pub(crate) fn window(text: &str) -> Result<[f64; 2], &'static str> {
    let times = text.split_once('-').map(|(from, to)| [from, to].map(|time| time.trim().parse()));
    match times {
        Some([Ok(from), Ok(to)]) => Ok([from, to]),
        _ => Err("give two times in seconds, such as 20-30"),
    }
}
