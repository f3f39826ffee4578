//! Measures and records Limbic runs.

pub mod advice;
mod measures;
mod run_folder;
pub mod text;
mod tracks;

pub use measures::{Measures, Meter, Sample};
pub use run_folder::{FolderError, ModelOrigin, RunFolder, RunReport};
pub use tracks::{Recording, TracksError, TracksWriter};
