//! A recorded run, in the formats of other tools.
//!
//! This crate is a part of the `limbic` program, and may change in any release.

#![doc(hidden)]

mod gltf;
mod julich;
mod parquet;
mod resample;

use limbic_core::Problem;
use limbic_lab::RecordedRun;
use resample::ResampledTracks;
use std::path::{Path, PathBuf};

/// What a run can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// An animation in binary glTF.
    Glb,
    /// A table with the columns of the tracks.
    Parquet,
    /// The text format of the Jülich archive of pedestrian experiments.
    Julich,
}

impl ExportFormat {
    /// The format that a file's ending stands for.
    pub fn of(file: &Path) -> Result<Self, Problem> {
        match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "glb" => Ok(Self::Glb),
            "parquet" => Ok(Self::Parquet),
            "txt" => Ok(Self::Julich),
            _ => Err(Problem::new(format!("cannot tell a format from the name {}", file.display()))
                .help("end it in .glb for an animation, .parquet for a table, or .txt for the Jülich format")),
        }
    }
}

/// What to take from a run, and how.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// Frames a second. The default is 30 for an animation, and the recorded rate for a table.
    pub fps: Option<f64>,
    /// The populations to take, or none for all.
    pub populations: Vec<String>,
    /// The first and the last time to take, in seconds.
    pub window: Option<[f64; 2]>,
    /// Whether creatures go on past a wrapping edge, instead of coming in at the other.
    pub unwrap: bool,
    /// Files to take shapes from, each for one population or for all the rest.
    pub meshes: Vec<(Option<String>, PathBuf)>,
}

/// A file that is ready to be written.
#[derive(Debug)]
pub struct ExportedFile {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// What it holds, in words.
    pub summary: String,
}

impl Export {
    /// Makes the file in memory. The run must have been read with its other columns.
    pub fn render(&self, run: RecordedRun, format: ExportFormat) -> Result<ExportedFile, Problem> {
        if format != ExportFormat::Glb && !self.meshes.is_empty() {
            return Err(Problem::new("only an animation has meshes").help("export to a .glb file"));
        }
        let resampled = ResampledTracks::new(
            run,
            self,
            self.fps.or((format == ExportFormat::Glb).then_some(30.0)),
        )?;
        let bytes = match format {
            ExportFormat::Glb => gltf::write(&resampled, &self.meshes)?,
            ExportFormat::Parquet => parquet::write(&resampled)
                .map_err(|error| Problem::new(format!("cannot encode the table: {error}")))?,
            ExportFormat::Julich => julich::write(&resampled),
        };
        Ok(ExportedFile { bytes, summary: resampled.summary() })
    }
}
