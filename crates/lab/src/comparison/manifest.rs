//! `comparison.json`: all that a folder's runs depend on.

use crate::experiment::Experiment;
use indexmap::IndexMap;
use limbic_engine::Origin;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use xxhash_rust::xxh3::xxh3_128;

/// The version of the folder's layout, of this file, and of the files of runs.
pub(super) const FORMAT: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct ComparisonManifest {
    format: u64,
    pub limbic: String,
    pub again: String,
    replicates: usize,
    pub design: Design,
    /// Where each model came from. It may move, so long as its digest stays.
    pub origins: IndexMap<String, String>,
}

/// Runs can be shared only between comparisons that agree on all of this.
#[derive(Debug, Serialize, Deserialize)]
pub struct Design {
    /// A digest of the scenario's text, and of the tracks that it replays.
    pub(crate) scenario: String,
    set: Vec<String>,
    variants: Vec<String>,
    sweeps: Vec<(String, Vec<String>)>,
    seed: u64,
    steps: Option<u64>,
    measures: Vec<String>,
    /// A digest of the file that each model's code is in.
    pub models: IndexMap<String, String>,
    /// A digest of the program, since the engine and the measures are code too.
    pub program: String,
}

impl ComparisonManifest {
    pub(super) fn of(experiment: &Experiment) -> Result<Self, (PathBuf, io::Error)> {
        let program = env::current_exe().map_err(|error| ("this program".into(), error))?;
        let mut digests = IndexMap::<PathBuf, String>::new();
        let mut of_file = |file: &Path| {
            if !digests.contains_key(file) {
                let bytes = fs::read(file).map_err(|error| (file.to_owned(), error))?;
                digests.insert(file.to_owned(), digest(&bytes));
            }
            Ok::<_, (PathBuf, io::Error)>(digests[file].clone())
        };
        let mut models = IndexMap::new();
        let mut origins = IndexMap::new();
        for entry in experiment.cells.iter().flat_map(|cell| cell.plan.models()) {
            let file = if let Origin::Library(file) = &entry.origin { file } else { &program };
            models.insert(entry.info.name.clone(), of_file(file)?);
            origins.insert(entry.info.name.clone(), entry.origin.to_string());
        }
        let recipe = experiment.base.recipe();
        let populations = experiment.cells.iter().flat_map(|cell| cell.plan.populations());
        let replays = populations.filter_map(|population| population.replay());
        let replays = replays.flat_map(|replay| replay.digest().to_le_bytes());
        let scenario: Vec<u8> = recipe.text.bytes().chain(replays).collect();
        let sweeps = experiment.sweeps.iter().map(|sweep| {
            (sweep.key.clone(), sweep.levels.iter().map(|level| level.toml.clone()).collect())
        });
        Ok(Self {
            format: FORMAT,
            limbic: env!("CARGO_PKG_VERSION").to_owned(),
            again: experiment.repeat_command(),
            replicates: experiment.replicates,
            design: Design {
                scenario: digest(&scenario),
                set: recipe.sets.clone(),
                variants: experiment.variants.clone(),
                sweeps: sweeps.collect(),
                seed: experiment.seed(0),
                steps: experiment.options.steps,
                measures: experiment.columns.iter().map(|column| column.name()).collect(),
                models,
                program: of_file(&program)?,
            },
            origins,
        })
    }

    /// Why the runs of an `earlier` comparison cannot be part of this one, if they cannot.
    pub(super) fn objection(&self, earlier: &Self) -> Option<String> {
        let now = &self.design;
        let then = &earlier.design;
        let changed =
            now.models.iter().find(|(name, digest)| then.models.get(*name) != Some(digest));
        let model = changed.map(|(name, _)| name.as_str()).unwrap_or_default();
        let objections = [
            (now.scenario != then.scenario, "the scenario has changed".to_owned()),
            (now.set != then.set, "the values of --set were different".to_owned()),
            (
                now.variants != then.variants,
                format!("the variants were {}", then.variants.join(",")),
            ),
            (now.sweeps != then.sweeps, "the sweep was different".to_owned()),
            (now.seed != then.seed, format!("the first seed was {}", then.seed)),
            (now.steps != then.steps, "--steps was different".to_owned()),
            (now.measures != then.measures, "the signals or windows were different".to_owned()),
            (now.program != then.program, "Limbic itself has changed".to_owned()),
            (changed.is_some(), format!("the plugin with the model `{model}` has changed")),
            (
                self.replicates < earlier.replicates,
                format!("there were {} replicates", earlier.replicates),
            ),
        ];
        objections.into_iter().find_map(|(applies, objection)| applies.then_some(objection))
    }

    /// A number that stands for the design, and seeds the checksum of each run's file.
    pub(super) fn checksum_seed(&self) -> u64 {
        xxh3_128(serde_json::json!(self.design).to_string().as_bytes()) as u64
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}
