//! The signals of one table, and which model writes each.

use indexmap::IndexMap;
use limbic_core::Problem;
use limbic_core::host::{Listing, body};
use std::ops::RangeInclusive;

/// A number that can be read for each agent, or for the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    name: String,
    labels: Vec<String>,
    range: RangeInclusive<f32>,
    writer: String,
    pub(crate) storage: Storage,
    pub(crate) vector: bool,
}

impl Signal {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// If its values stand for names, as those of `action` and `affect` do, the names.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The values that its writer says it takes.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.range.clone()
    }

    /// Whether it is a field, which varies over the world.
    pub fn is_field(&self) -> bool {
        matches!(self.storage, Storage::Field { .. })
    }

    /// Its column in the population's table, if it has one.
    pub(crate) fn column(&self) -> Option<usize> {
        match self.storage {
            Storage::Column(column) => Some(column),
            _ => None,
        }
    }
}

/// Where a signal's value is kept. A vector's other components follow its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    /// In a column of the population's table.
    Column(usize),
    /// In a column of the world's one row.
    World(usize),
    /// In an environment, which is asked for it at the agent's position.
    Field { environment: usize, field: usize },
    /// Nowhere: it is the z of a flat world.
    Zero,
}

/// The columns that every table starts with. In a flat world a vector takes two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyColumns {
    pub(crate) dimensions: usize,
}

impl BodyColumns {
    pub(crate) const POSITION: usize = 0;
    /// The column of the world's row that holds the time.
    pub(crate) const TIME: usize = 0;

    pub(crate) fn velocity(self) -> usize {
        self.dimensions
    }

    pub(crate) fn heading(self) -> usize {
        2 * self.dimensions
    }

    pub(crate) fn speed(self) -> usize {
        3 * self.dimensions
    }

    pub(crate) fn action(self) -> usize {
        3 * self.dimensions + 1
    }

    pub(crate) fn activation(self, action: usize) -> usize {
        3 * self.dimensions + 2 + action
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Signals {
    pub(crate) body: BodyColumns,
    of_world: bool,
    by_name: IndexMap<String, Signal>,
    /// The body's radius. It can be read by name but is not listed, so that results keep their columns.
    radius: Option<Signal>,
    /// A description of each column, private ones included.
    columns: Vec<String>,
}

const ENGINE: &str = "the engine";

impl Signals {
    pub(super) fn of_world(dimensions: usize) -> Self {
        let mut world = Self {
            body: BodyColumns { dimensions },
            of_world: true,
            by_name: IndexMap::new(),
            radius: None,
            columns: Vec::new(),
        };
        world.add("time", false, &[], ENGINE).expect("a new table has no other writer");
        world
    }

    /// A population's built-in signals, in the order that [`BodyColumns`] expects, over those of the world.
    pub(super) fn of_population(world: &Self, actions: &[String]) -> Result<Self, Problem> {
        let mut signals = Self { of_world: false, columns: Vec::new(), ..world.clone() };
        for name in ["position", "velocity", "heading"] {
            signals.add(name, true, &[], ENGINE)?;
        }
        signals.add("speed", false, &[], ENGINE)?;
        signals.add("action", false, actions, "the selector")?;
        for action in actions {
            signals.add(&format!("{action}.activation"), false, &[], "the selector")?;
        }
        Ok(signals)
    }

    /// Gives a signal its columns, and returns the first.
    fn add(
        &mut self,
        name: &str,
        vector: bool,
        labels: &[String],
        writer: &str,
    ) -> Result<usize, Problem> {
        let first = self.columns.len();
        let storage = if self.of_world { Storage::World } else { Storage::Column };
        self.name(Signal {
            name: name.to_owned(),
            labels: labels.to_vec(),
            range: f32::MIN..=f32::MAX,
            writer: writer.to_owned(),
            storage: storage(first),
            vector,
        })?;
        if !vector {
            let among =
                if labels.is_empty() { String::new() } else { format!(" ({})", labels.join(", ")) };
            self.columns.push(format!("`{name}`{among}"));
            return Ok(first);
        }
        for (axis, letter) in ["x", "y", "z"].iter().enumerate() {
            let component = format!("{name}.{letter}");
            if axis < self.body.dimensions {
                self.add(&component, false, &[], writer)?;
            } else {
                self.add_unstored(component, Storage::Zero, writer)?;
            }
        }
        Ok(first)
    }

    /// Gives a model's output its columns, and returns the first.
    pub(super) fn add_output(
        &mut self,
        listing: &Listing,
        labels: &[String],
        writer: &str,
    ) -> Result<usize, Problem> {
        let first = self.add(&listing.port.name, listing.vector, labels, writer)?;
        self.by_name[&listing.port.name].range = listing.port.range.clone();
        Ok(first)
    }

    /// Names a signal that has no column.
    pub(super) fn add_unstored(
        &mut self,
        name: String,
        storage: Storage,
        writer: &str,
    ) -> Result<(), Problem> {
        self.name(Signal {
            name,
            labels: Vec::new(),
            range: f32::MIN..=f32::MAX,
            writer: writer.to_owned(),
            storage,
            vector: false,
        })
    }

    /// A column that has no name.
    pub(super) fn add_private(&mut self, owner: &str) -> usize {
        self.columns.push(format!("memory for {owner}"));
        self.columns.len() - 1
    }

    /// The column of the body's radius.
    pub(super) fn add_radius(&mut self) -> usize {
        let column = self.add_private("the body");
        self.radius = Some(Signal {
            name: body::RADIUS.to_owned(),
            labels: Vec::new(),
            range: 0.0..=f32::MAX,
            writer: ENGINE.to_owned(),
            storage: Storage::Column(column),
            vector: false,
        });
        column
    }

    /// A number that is given to each agent at birth, and stays.
    pub(super) fn add_inborn(&mut self, name: &str, writer: &str) -> Result<usize, Problem> {
        self.add(name, false, &[], writer)
    }

    fn name(&mut self, signal: Signal) -> Result<(), Problem> {
        if let Some(first) = self.by_name.get(&signal.name) {
            let Signal { name, writer, .. } = &signal;
            return Err(Problem::new(format!("the signal `{name}` is written by both {} and {writer}", first.writer))
                .help("a signal has one writer: rename this table, or rename the signal with `outputs.OLD = \"NEW\"`")
                .in_key());
        }
        self.by_name.insert(signal.name.clone(), signal);
        Ok(())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Signal> {
        self.by_name.get(name).or(self.radius.as_ref().filter(|radius| radius.name == name))
    }

    /// The number or the vector of this name, or why there is none.
    pub(crate) fn find(&self, name: &str, vector: bool) -> Result<&Signal, Problem> {
        let alike = self
            .by_name
            .values()
            .filter(|signal| signal.vector == vector)
            .map(|signal| &signal.name);
        let unknown = || Problem::unknown(if vector { "cue" } else { "signal" }, name, alike);
        match self.get(name) {
            Some(signal) if signal.vector == vector => Ok(signal),
            Some(_) if vector => Err(Problem {
                message: format!("`{name}` is a number, not a direction"),
                ..unknown()
            }),
            Some(_) => Err(Problem::new(format!("`{name}` is a vector, not a number"))
                .help(format!("use one of its components, such as `{name}.x`"))),
            None => Err(unknown()),
        }
    }

    /// The number that is kept there.
    pub(crate) fn stored_at(&self, storage: Storage) -> Option<&Signal> {
        self.numbers().find(|signal| signal.storage == storage)
    }

    /// Every signal that is a single number.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Signal> {
        self.by_name.values().filter(|signal| !signal.vector)
    }

    pub(crate) fn columns(&self) -> &[String] {
        &self.columns
    }

    pub(super) fn is_world(&self) -> bool {
        self.of_world
    }
}
