//! How a run, or a change to one, can fail.

use limbic_core::Problem;
use std::fmt::Display;

/// A model failed while running, or a run could not start. The simulation cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run stopped in tick {tick}: {cause}")]
pub struct RunError {
    /// The tick that could not be finished, counting from 1. Zero is the birth of the first agents.
    pub tick: u64,
    cause: String,
}

impl RunError {
    pub(super) fn new(tick: u64, cause: impl Display) -> Self {
        Self { tick, cause: cause.to_string().trim_start_matches("error: ").to_owned() }
    }

    pub(super) fn of_model(tick: u64, model: &str, subject: &str, failure: &str) -> Self {
        Self::new(tick, format_args!("{model}, working on {subject}, {failure}"))
    }

    pub(super) fn at_the_start(self) -> Self {
        Self { tick: 0, ..self }
    }
}

/// A change to a run, or a question about one, was refused. Unless it is a failure in a tick, nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ControlError {
    /// No living creature has this id.
    #[error("no living creature has the id {0}; forget an id once its `Died` event has come")]
    NotAlive(u32),
    /// A name is unknown or taken, or a number is not finite or is out of range.
    #[error("{0}")]
    Invalid(String),
    /// A model has failed.
    #[error(transparent)]
    Run(#[from] RunError),
}

impl ControlError {
    pub(super) fn invalid(fault: impl Display, remedy: impl Display) -> Self {
        Self::Invalid(format!("{fault}; {remedy}"))
    }

    pub(super) fn unknown<S: AsRef<str>>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let problem = Problem::unknown(kind, name, known);
        Self::invalid(problem.message, problem.help.unwrap_or_default())
    }

    /// Says what the refused value belongs to.
    pub(super) fn about(self, subject: impl Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{subject}: {message}")),
            other => other,
        }
    }
}
