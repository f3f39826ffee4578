//! Measures, records and compares Limbic runs.
//!
//! An [`Experiment`] is a scenario's variants × swept values × replicates. Conducting it gives [`Results`],
//! and a [`ComparisonFolder`] keeps its runs, tables, figures and report.

pub mod advice;
mod claims;
mod experiment;
mod figures;
mod measures;
mod report;
mod results;
mod run_folder;
mod stats;
pub mod text;
mod tracks;

pub use experiment::{
    ComparisonError, ComparisonFolder, DesignError, Experiment, Options, Progress, Sweep,
};
pub use measures::{Measures, Meter, Sample};
pub use results::Results;
pub use run_folder::{FolderError, ModelOrigin, RunFolder, RunReport};
pub use tracks::{Recording, TracksError, TracksWriter};
