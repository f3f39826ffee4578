//! A model in its place, with every column found: what a tick calls.

use super::Storage;
use limbic_core::Plugin;
use limbic_core::host::{Distribution, Instance, Role, Watch};
use std::ops::Range;

/// A model that is ready to be called.
pub(crate) struct Stage {
    /// The model's name. The engine's own stages have none.
    pub(crate) model: Option<String>,
    pub(crate) role: Option<Role>,
    /// Its table's path in the scenario.
    pub(crate) path: Vec<String>,
    pub(crate) plugin: Plugin,
    pub(crate) instance: Box<dyn Instance>,
    /// The columns that it writes or keeps.
    pub(crate) columns: Range<usize>,
    /// The columns to pass, in order.
    pub(crate) sources: Vec<Source>,
    /// What to put in each of the thread's working columns before the call.
    pub(crate) supplies: Vec<Supply>,
    /// The columns to check after the call, and the largest magnitude that each may hold.
    pub(crate) checks: Vec<(usize, f32)>,
    pub(crate) births: Vec<Birth>,
    /// The populations that it looks at, and the published column of each signal that it reads of them.
    pub(crate) watches: Vec<(Watch, Vec<u32>)>,
    /// A rule's outcome column. Its partner column is the next.
    pub(crate) outcome: Option<usize>,
    pub(crate) buffers: usize,
}

/// A column, what it holds at birth, and the purpose that keys the draw. An output's default has none.
pub(crate) type Birth = (usize, Distribution, u64);

impl Stage {
    /// The numbers that are drawn for each agent and then never change.
    pub(crate) fn draws(&self) -> impl Iterator<Item = &Birth> {
        self.births.iter().filter(|(.., purpose)| *purpose != 0)
    }

    /// How messages refer to it.
    pub(crate) fn title(&self) -> String {
        match &self.model {
            Some(model) => format!("`{model}` ({})", self.path.join(".")),
            None => self.path.join("."),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Table(usize),
    Working(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Supply {
    Nothing,
    Constant(f32),
    Signal(Storage),
}
