//! Binding a model's ports to columns.
//!
//! A model may read what a later one writes, so binding takes two passes. First every model
//! [claims](Draft::claim) its outputs, and then each is [wired](Draft::wire) to its inputs.

use super::Draft;
use crate::plan::stage::{Check, InitialValue};
use crate::plan::{Signals, Source, Stage, Storage, Supply};
use limbic_core::Problem;
use limbic_core::host::{Context, Distribution, Role, Slot, body};

impl Draft {
    /// Gives columns to everything that the model writes or remembers.
    pub(in crate::plan) fn claim(&mut self, signals: &mut Signals) -> Result<(), Problem> {
        let (title, first) = (self.stage.title(), signals.columns().len());
        for (slot, claimed) in self.declaration.slots.iter().zip(&mut self.claimed) {
            *claimed = match slot {
                Slot::Write { listing, labels, .. } => {
                    let first = signals.add_output(listing, labels, &title);
                    let first = first.map_err(|problem| problem.under(&self.stage.path))?;
                    let largest = labels.len().checked_sub(1).map_or(f32::MAX, |last| last as f32);
                    self.stage.checks.extend(
                        (first..signals.columns().len()).map(|column| Check { column, largest }),
                    );
                    if !listing.vector && listing.port.default != 0.0 {
                        let value = listing.port.default;
                        let distribution = Distribution::Uniform { low: value, high: value };
                        let initial = InitialValue { column: first, distribution, purpose: 0 };
                        self.stage.initial.push(initial);
                    }
                    Some(first)
                }
                Slot::Draw { distribution, purpose } => {
                    let column = signals.add_private(&title);
                    self.stage.initial.push(InitialValue {
                        column,
                        distribution: *distribution,
                        purpose: *purpose,
                    });
                    Some(column)
                }
                Slot::Keep => Some(signals.add_private(&title)),
                Slot::Outcome => {
                    self.stage.outcome = Some(signals.add_private(&title));
                    // The partner.
                    signals.add_private(&title);
                    self.stage.outcome
                }
                Slot::Read { .. } | Slot::Cue(_) | Slot::Constant(_) | Slot::Scratch => None,
            };
        }
        self.stage.columns = first..signals.columns().len();
        Ok(())
    }

    pub(in crate::plan) fn claim_fields(
        &self,
        environment: usize,
        signals: &mut Signals,
    ) -> Result<(), Problem> {
        for (field, name) in self.field_names().enumerate() {
            let added = signals.add_unstored(
                name,
                Storage::Field { environment, field },
                &self.stage.title(),
            );
            added.map_err(|problem| problem.under(&self.stage.path))?;
        }
        Ok(())
    }

    fn field_names(&self) -> impl Iterator<Item = String> {
        let environment = self.stage.path.last().cloned().unwrap_or_default();
        self.declaration.fields.iter().map(move |port| format!("{environment}.{}", port.name))
    }

    /// Finds a column for everything that the model reads.
    pub(in crate::plan) fn wire(
        mut self,
        signals: &Signals,
        context: &Context,
    ) -> Result<Stage, Problem> {
        self.wire_body(signals, context)?;
        self.stage.reads.clear();
        self.stage.numbers.clear();
        let slots = std::mem::take(&mut self.declaration.slots);
        for (slot, claimed) in slots.iter().zip(std::mem::take(&mut self.claimed)) {
            match (slot, claimed) {
                (Slot::Outcome, Some(first)) => {
                    self.stage.sources.extend([first, first + 1].map(Source::Table))
                }
                (_, Some(first)) => self.pass(Storage::Column(first), slot.width() == 3, signals),
                (Slot::Read { signal, vector, default: Some(default), .. }, _)
                    if signals.get(signal).is_none() =>
                {
                    let source = self.working(Supply::Constant(*default));
                    self.stage
                        .sources
                        .extend(std::iter::repeat_n(source, if *vector { 3 } else { 1 }));
                }
                (Slot::Read { signal, vector, path, in_key, .. }, _) => {
                    let found = self.read(signal, *vector, signals);
                    found.map_err(|problem| {
                        Problem { in_key: *in_key, ..problem }.under(path).under(&self.base)
                    })?;
                }
                (Slot::Cue(cue), _) => {
                    self.read(cue, true, signals).map_err(|problem| problem.under(&self.base))?
                }
                (Slot::Constant(value), _) => {
                    let source = self.working(Supply::Constant(*value));
                    self.stage.sources.push(source);
                }
                _ => {
                    let source = self.working(Supply::Nothing);
                    self.stage.sources.push(source);
                }
            }
        }
        Ok(self.stage)
    }

    fn wire_body(&mut self, signals: &Signals, context: &Context) -> Result<(), Problem> {
        if signals.is_world() {
            let zero = self.working(Supply::Constant(0.0));
            self.stage.sources = vec![zero; body::width(0)];
            return Ok(());
        }
        for name in ["position", "velocity", "heading"] {
            self.read(name, true, signals)?;
        }
        self.read("action", false, signals)?;
        for action in &context.actions {
            self.read(&format!("{}.motive", action.name), false, signals)?;
            self.read(&format!("{}.activation", action.name), false, signals)?;
        }
        let written = match self.stage.role {
            Some(Role::Selector) => {
                signals.body.activation(0)..signals.body.activation(context.actions.len())
            }
            Some(Role::Steering) => signals.body.velocity()..signals.body.speed(),
            _ => 0..0,
        };
        // Nothing moves this fast, and the square of anything faster would not be finite.
        self.stage.checks.extend(written.map(|column| Check { column, largest: 1e15 }));
        if self.stage.role == Some(Role::Selector) {
            let largest = context.actions.len().saturating_sub(1) as f32;
            self.stage.checks.push(Check { column: signals.body.action(), largest });
        }
        Ok(())
    }

    fn read(&mut self, name: &str, vector: bool, signals: &Signals) -> Result<(), Problem> {
        let storage = match signals.find(name, vector)?.storage {
            Storage::Field { .. } if signals.is_world() => {
                return Err(Problem::new(format!(
                    "`{name}` varies from place to place, and an environment is at none"
                ))
                .help("only an agent's models can read a field"));
            }
            Storage::World(column) if signals.is_world() => Storage::Column(column),
            storage => storage,
        };
        self.stage.reads.push(storage);
        self.stage.numbers.extend((!vector).then_some(storage));
        self.pass(storage, vector, signals);
        Ok(())
    }

    fn pass(&mut self, first: Storage, vector: bool, signals: &Signals) {
        for axis in 0..if vector { 3 } else { 1 } {
            let source = match first {
                _ if axis >= signals.body.dimensions => self.working(Supply::Constant(0.0)),
                Storage::Column(column) => Source::Table(column + axis),
                Storage::World(column) => {
                    self.working(Supply::Signal(Storage::World(column + axis)))
                }
                storage => self.working(Supply::Signal(storage)),
            };
            self.stage.sources.push(source);
        }
    }

    /// A working column that holds `supply`. Read-only ones are shared.
    fn working(&mut self, supply: Supply) -> Source {
        let supplies = &mut self.stage.supplies;
        let existing =
            supplies.iter().position(|other| *other == supply && supply != Supply::Nothing);
        Source::Working(existing.unwrap_or_else(|| {
            supplies.push(supply);
            supplies.len() - 1
        }))
    }
}
