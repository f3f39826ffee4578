//! Streaming a run to `tracks.csv`.

use crate::row_writer::RowWriter;
use limbic_core::Problem;
use limbic_engine::{Members, Plan, RunError, Simulation};
use limbic_tracks::RUN_COLUMNS as COLUMNS;
use std::io;
use std::path::{Path, PathBuf};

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
    rows: RowWriter,
    recording: Recording,
}

impl TracksWriter {
    /// Starts the file with its header.
    pub(crate) fn create(path: &Path, recording: Recording) -> Result<Self, TracksError> {
        let header = COLUMNS.into_iter().chain(recording.signals.iter().map(String::as_str));
        let rows = RowWriter::create(path, header)
            .map_err(|error| TracksError::File(path.to_owned(), error))?;
        Ok(Self { path: path.to_owned(), rows, recording })
    }

    pub(crate) fn signals(&self) -> &[String] {
        self.recording.signals()
    }

    /// Adds the simulation's present moment.
    pub(crate) fn record(&mut self, simulation: &Simulation) -> Result<(), TracksError> {
        for members in simulation.populations() {
            let mut recorded = Vec::new();
            for name in &self.recording.signals {
                recorded.push(match members.population().signal(name) {
                    Some(signal) => Some((members.values(signal)?, signal.labels())),
                    None => None,
                });
            }
            self.write_rows(simulation.tick(), simulation.time(), &members, &recorded)
                .map_err(|error| self.failed(error))?;
        }
        Ok(())
    }

    /// Writes out the rows that are waiting.
    pub(crate) fn flush(&mut self) -> Result<(), TracksError> {
        self.rows.flush().map_err(|error| self.failed(error))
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
            self.rows.begin_row(step, time, population.name(), agent.id)?;
            self.rows.vector(agent.position)?;
            self.rows.vector(agent.velocity)?;
            self.rows.name(population.actions().get(agent.action).map(String::as_str))?;
            self.rows.name(population.affects().get(agent.affect).map(String::as_str))?;
            for signal in recorded {
                match signal {
                    Some((values, [])) if values[row] != 0.0 && values[row].abs() < 1e-5 => {
                        self.rows.number(format_args!("{:e}", values[row]))?
                    }
                    Some((values, [])) => self.rows.number(values[row] + 0.0)?,
                    Some((values, labels)) => {
                        self.rows.name(labels.get(values[row] as usize).map(String::as_str))?
                    }
                    None => self.rows.name(None)?,
                }
            }
            self.rows.end_row()?;
        }
        Ok(())
    }

    fn failed(&self, error: io::Error) -> TracksError {
        TracksError::File(self.path.clone(), error)
    }
}
