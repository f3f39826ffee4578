//! The viewer's error type.

use limbic_runtime::RunError;

/// Why the viewer did not do what it was asked to.
#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    /// No window could be opened.
    #[error(
        "cannot open a window: {0}. `limbic run` and `limbic compare` need no display, and `xvfb-run limbic view …` can take a screenshot without one"
    )]
    NoDisplay(&'static str),
    /// Something that was asked for is wrong.
    #[error("{0}")]
    Input(String),
    /// A model failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A picture or a video could not be finished.
    #[error("{0}")]
    Capture(String),
}
