//! Streaming a run to `tracks.csv`.

use crate::text;
use limbic_core::Problem;
use limbic_engine::{Members, Plan, RunError, Simulation};
use limbic_tracks::RUN_COLUMNS as COLUMNS;
use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Rows wait in memory until there are this many bytes of them.
const BUFFER: usize = 1 << 16;

/// The signals to write after the usual columns.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    signals: Vec<String>,
}

impl Recording {
    /// Checks that some population has each of the signals. The others get empty cells.
    pub fn new(plan: &Plan, names: &[String]) -> Result<Self, Problem> {
        let known = || {
            plan.populations()
                .iter()
                .flat_map(|population| population.signals())
                .map(|signal| signal.name())
        };
        let mut signals = Vec::new();
        for name in names {
            if !known().any(|signal| signal == name) {
                return Err(Problem::unknown(
                    "signal",
                    name,
                    known().collect::<indexmap::IndexSet<_>>(),
                ));
            }
            if COLUMNS[..10].contains(&name.as_str()) {
                return Err(Problem::new(format!("tracks already have a column called `{name}`"))
                    .help("rename the signal"));
            }
            if !COLUMNS.contains(&name.as_str()) && !signals.contains(name) {
                signals.push(name.clone());
            }
        }
        Ok(Self { signals })
    }

    /// Their names.
    pub fn signals(&self) -> &[String] {
        &self.signals
    }
}

/// Tracks could not be written.
#[derive(Debug, thiserror::Error)]
pub enum TracksError {
    /// The file could not be written.
    #[error("cannot write {0}: {1}")]
    File(PathBuf, io::Error),
    /// An environment failed when asked for a field.
    #[error(transparent)]
    Field(#[from] RunError),
}

/// Writes one row for each living agent in each frame that it is given. The file only ever holds whole rows.
#[derive(Debug)]
pub(crate) struct TracksWriter {
    path: PathBuf,
    file: File,
    /// The length of the file up to its last whole row.
    whole: u64,
    rows: csv::Writer<Vec<u8>>,
    recording: Recording,
    number: String,
}

impl TracksWriter {
    /// Starts the file with its header.
    pub(crate) fn create(path: &Path, recording: Recording) -> Result<Self, TracksError> {
        let file = File::create(path).map_err(|error| TracksError::File(path.to_owned(), error))?;
        let mut writer = Self {
            path: path.to_owned(),
            file,
            whole: 0,
            rows: in_memory(),
            recording,
            number: String::new(),
        };
        let header = COLUMNS.into_iter().chain(writer.recording.signals.iter().map(String::as_str));
        writer
            .rows
            .write_record(header.map(|name| text::cell(name).into_owned()))
            .map_err(|error| writer.failed(error.into()))?;
        writer.flush()?;
        Ok(writer)
    }

    /// Adds the simulation's present moment.
    pub(crate) fn record(&mut self, simulation: &Simulation) -> Result<(), TracksError> {
        // Rounding takes the noise out of products such as 3 × 0.1.
        let time = (simulation.time() * 1e9).round() / 1e9;
        for members in simulation.populations() {
            let mut recorded = Vec::new();
            for name in &self.recording.signals {
                recorded.push(match members.population().signal(name) {
                    Some(signal) => Some((members.values(signal)?, signal.labels())),
                    None => None,
                });
            }
            self.write_rows(simulation.tick(), time, &members, &recorded)
                .map_err(|error| self.failed(error))?;
        }
        Ok(())
    }

    /// Writes out the rows that are waiting.
    pub(crate) fn flush(&mut self) -> Result<(), TracksError> {
        self.drain().map_err(|error| self.failed(error))
    }

    fn write_rows(
        &mut self,
        step: u64,
        time: f64,
        members: &Members<'_>,
        recorded: &[Option<(Vec<f32>, &[String])>],
    ) -> io::Result<()> {
        let population = members.population();
        let mut agents: Vec<_> = members.agents().enumerate().collect();
        agents.sort_unstable_by_key(|(_, agent)| agent.id);
        for (row, agent) in agents {
            self.number(step)?;
            self.number(time)?;
            self.name(Some(population.name()))?;
            self.number(agent.id)?;
            // Adding zero turns −0 into 0.
            for value in
                [agent.position, agent.velocity].iter().flat_map(|vector| vector.to_array())
            {
                self.number(value + 0.0)?;
            }
            self.name(population.actions().get(agent.action).map(String::as_str))?;
            self.name(population.affects().get(agent.affect).map(String::as_str))?;
            for signal in recorded {
                match signal {
                    Some((values, [])) if values[row] != 0.0 && values[row].abs() < 1e-5 => {
                        self.number(format_args!("{:e}", values[row]))?
                    }
                    Some((values, [])) => self.number(values[row] + 0.0)?,
                    Some((values, labels)) => {
                        self.name(labels.get(values[row] as usize).map(String::as_str))?
                    }
                    None => self.name(None)?,
                }
            }
            self.rows.write_record(None::<&[u8]>)?;
            if self.rows.get_ref().len() >= BUFFER {
                self.drain()?;
            }
        }
        Ok(())
    }

    fn number(&mut self, value: impl Display) -> io::Result<()> {
        self.number.clear();
        write!(self.number, "{value}").map_err(io::Error::other)?;
        Ok(self.rows.write_field(&self.number)?)
    }

    fn name(&mut self, name: Option<&str>) -> io::Result<()> {
        Ok(self.rows.write_field(text::cell(name.unwrap_or_default()).as_bytes())?)
    }

    fn drain(&mut self) -> io::Result<()> {
        let rows = std::mem::replace(&mut self.rows, in_memory())
            .into_inner()
            .map_err(|error| error.into_error())?;
        // If the disk fills part-way through, the torn row is cut off again.
        self.file.write_all(&rows).inspect_err(|_| drop(self.file.set_len(self.whole)))?;
        self.whole += rows.len() as u64;
        Ok(())
    }

    fn failed(&self, error: io::Error) -> TracksError {
        TracksError::File(self.path.clone(), error)
    }
}

fn in_memory() -> csv::Writer<Vec<u8>> {
    csv::Writer::from_writer(Vec::with_capacity(2 * BUFFER))
}
