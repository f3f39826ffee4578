//! Shows a Limbic simulation in a window. Watching never changes a run.
//!
//! Everything that touches macroquad stays in this crate and on the calling thread, which must be the
//! program's main one.

mod camera;
mod canvas;
mod creatures;
mod landscape;
mod panel;
mod playback;
mod window;

use limbic_engine::{RunError, Simulation};
use playback::Playback;

/// Why the viewer closed before it was asked to.
#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    /// No window could be opened.
    #[error(
        "cannot open a window: {0}. `limbic run` and `limbic compare` need no display, and `xvfb-run limbic view …` can take a screenshot without one"
    )]
    NoDisplay(String),
    /// A model failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The picture could not be made.
    #[error("cannot make the picture: {0}")]
    Picture(String),
}

/// Plays a simulation from the tick `from`, until the user closes the window.
pub fn watch(simulation: Simulation, from: u64) -> Result<(), ViewError> {
    window::open(Playback::new(simulation), from, false).map(drop)
}

/// A PNG of the window as it is at the tick `at`.
pub fn photograph(simulation: Simulation, at: u64) -> Result<Vec<u8>, ViewError> {
    window::open(Playback::new(simulation), at, true)?
        .ok_or_else(|| ViewError::Picture("the window was closed first".to_owned()))
}
