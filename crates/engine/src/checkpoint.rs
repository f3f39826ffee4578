//! Saving a run and taking it up again.
//!
//! The file is [`MAGIC`], the format as four bytes, a checksum of the rest as eight, and then
//! [`Checkpoint`] in postcard's encoding. Numbers are little-endian.

use crate::simulation::State;
use crate::table::Table;
use crate::{Catalog, Plan, Recipe, ScenarioError, Simulation, files};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 12] = b"LIMBIC SAVE\n";
const FORMAT: u32 = 1;

/// A saved run could not be written, read or taken up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file could not be read or written.
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    /// The file is something else.
    #[error(
        "{0} is not a saved run; name a file that `limbic run --save` wrote, or a new one to save to"
    )]
    Foreign(PathBuf),
    /// The file is from a later Limbic.
    #[error("{0} is in format {1}, and this Limbic reads format {FORMAT}; install a newer Limbic")]
    Newer(PathBuf, u32),
    /// The file is not as it was written.
    #[error("{0} is cut short or damaged; use another copy of it")]
    Damaged(PathBuf),
    /// Its scenario does not load with these plugins.
    #[error(
        "{0}\n\nThis is the saved run's own scenario. If it was run with `--plugin`, give the same again."
    )]
    Scenario(ScenarioError),
    /// A plugin keeps other state than it did.
    #[error(
        "the saved run does not fit the loaded plugins, starting at {0}; resume with the plugins that saved it, and any tracks that it replayed"
    )]
    Changed(String),
}

/// A whole run at one moment: its scenario, its seed, and every agent's and environment's state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    recipe: Recipe,
    seed: u64,
    tick: u64,
    next_id: u32,
    layout: Vec<String>,
    /// Each population's ids, and its columns end to end. The world's row comes last.
    tables: Vec<(Vec<u32>, Vec<f32>)>,
    stores: Vec<Vec<Vec<u32>>>,
    /// Whatever the caller wants kept with the run, such as its measures so far.
    pub attachment: Vec<u8>,
}

impl Checkpoint {
    /// Captures a run.
    pub fn of(simulation: &Simulation) -> Self {
        let State { tick, next_id, world, stores, tables } = &simulation.state;
        let world = Table { width: world.columns.len(), chunks: vec![world.clone()] };
        let flatten = |table: &Table| {
            (
                table.ids().collect(),
                (0..table.width).flat_map(|column| table.values(column)).collect(),
            )
        };
        Self {
            recipe: simulation.plan().recipe().clone(),
            seed: simulation.seed(),
            tick: *tick,
            next_id: *next_id,
            layout: simulation.plan().worlds[0].layout(),
            tables: tables.iter().chain([&world]).map(flatten).collect(),
            stores: stores
                .iter()
                .map(|store| store.iter().map(<[u32]>::to_vec).collect())
                .collect(),
            attachment: Vec::new(),
        }
    }

    /// Takes the run up again. It goes on exactly as it would have without the break.
    pub fn resume(&self, catalog: &Catalog) -> Result<Simulation, CheckpointError> {
        let plan = Arc::new(Plan::new(&self.recipe, catalog).map_err(CheckpointError::Scenario)?);
        let compiled = &plan.worlds[0];
        if let Some(part) = compiled.first_difference(&self.layout) {
            return Err(CheckpointError::Changed(part));
        }
        let signals = compiled
            .populations
            .iter()
            .map(|population| &population.signals)
            .chain([&compiled.world]);
        let tables = signals.zip(&self.tables).map(|(signals, (ids, values))| {
            let width = signals.columns().len();
            (values.len() == width * ids.len()).then(|| Table::from_columns(width, ids, values))
        });
        let mut tables: Vec<Table> = tables.collect::<Option<_>>().unwrap_or_default();
        let world = tables.pop().and_then(|mut world| world.chunks.pop());
        let whole = tables.len() == compiled.populations.len()
            && self.stores.len() == compiled.environments.len();
        let world = world
            .filter(|_| whole)
            .ok_or_else(|| CheckpointError::Changed("the size of its tables".to_owned()))?;
        let stores = self.stores.iter().map(|store| store.iter().cloned().collect()).collect();
        let state = State { tick: self.tick, next_id: self.next_id, world, stores, tables };
        Ok(Simulation::from_state(&plan, self.seed, state))
    }

    /// Checks that saving to `path` can work and would replace nothing but an earlier save. Call it
    /// before a long run.
    pub fn check_destination(path: &Path) -> Result<(), CheckpointError> {
        let failed = |error| CheckpointError::File(path.to_owned(), error);
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                return Err(CheckpointError::Foreign(path.to_owned()));
            }
            Ok(existing) if existing.len() > 0 => drop(open(path)?),
            _ => {}
        }
        files::check_writable(path).map_err(failed)
    }

    /// Saves to `path`, wholly or not at all.
    pub fn write(&self, path: &Path) -> Result<(), CheckpointError> {
        let failed = |error| CheckpointError::File(path.to_owned(), error);
        let body = postcard::to_stdvec(self).map_err(|error| failed(io::Error::other(error)))?;
        let bytes =
            [MAGIC, &FORMAT.to_le_bytes()[..], &xxh3_64(&body).to_le_bytes(), &body].concat();
        files::write_atomically(path, &bytes).map_err(failed)
    }

    /// Reads a saved run.
    pub fn read(path: &Path) -> Result<Self, CheckpointError> {
        let mut bytes = Vec::new();
        open(path)?
            .read_to_end(&mut bytes)
            .map_err(|error| CheckpointError::File(path.to_owned(), error))?;
        let damaged = || CheckpointError::Damaged(path.to_owned());
        let (format, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
        if u32::from_le_bytes(*format) > FORMAT {
            return Err(CheckpointError::Newer(path.to_owned(), u32::from_le_bytes(*format)));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(damaged());
        }
        postcard::from_bytes(body).map_err(|_| damaged())
    }
}

/// Opens a saved run, and reads past its magic.
fn open(path: &Path) -> Result<File, CheckpointError> {
    let mut file =
        File::open(path).map_err(|error| CheckpointError::File(path.to_owned(), error))?;
    let mut magic = [0; MAGIC.len()];
    match file.read_exact(&mut magic) {
        Ok(()) if magic == *MAGIC => Ok(file),
        _ => Err(CheckpointError::Foreign(path.to_owned())),
    }
}
