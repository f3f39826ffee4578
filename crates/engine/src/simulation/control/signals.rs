//! Reading and setting creatures' signals by id.

use super::{ById, check_lengths, check_range};
use crate::plan::{BodyColumns, CompiledWorld, Population, Signal};
use crate::simulation::{Address, ControlError, Simulation};
use crate::table::Chunk;
use serde::{Deserialize, Serialize};

/// The largest value for a signal that states no range. It is the limit on a scenario's numbers too.
const LARGEST: f32 = 1e15;

/// The values that stand in for one signal of one population, whatever its model writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Overridden {
    pub(super) population: String,
    pub(super) signal: String,
    pub(super) values: ById<StandIn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StandIn {
    pub(super) value: f32,
    /// Whether it stands until it is released, and not just through the next tick.
    is_held: bool,
}

impl Overridden {
    /// Whether the signal means under one plan what it did under another.
    pub(super) fn fits(&self, old: &CompiledWorld, new: &CompiledWorld) -> bool {
        let signal = |world: &CompiledWorld| {
            let signal = world.population(&self.population)?.signal(&self.signal)?;
            signal.column().map(|_| (signal.labels().to_vec(), signal.range()))
        };
        signal(new).is_some() && signal(new) == signal(old)
    }
}

/// A signal that can be set, in one population.
#[derive(Clone, Copy)]
pub(super) struct Settable {
    pub(super) column: usize,
    body: BodyColumns,
    actions: usize,
    low: f32,
    high: f32,
    is_label: bool,
}

impl Settable {
    pub(super) fn new(population: &Population, name: &str) -> Result<Self, ControlError> {
        let signal = find_signal(population, name)?;
        let body = population.signals.body;
        let Some(column) = signal.column() else {
            let fault = format!("`{name}` is not kept for each member of `{}`", population.name());
            return Err(ControlError::invalid(
                fault,
                "set a signal that one of its own models or traits writes",
            ));
        };
        if column < body.action() {
            return Err(ControlError::invalid(
                format!("`{name}` is part of the body"),
                "use `set_body`",
            ));
        }
        let actions = population.actions().len();
        let is_label = !signal.labels().is_empty() || column == body.action();
        // What the scenario's own curves write states no range, and has that of its key.
        let is_among = |key| population.writer(column).is_some_and(|stage| stage.is_among(key));
        let (low, high) = if is_label {
            (0.0, signal.labels().len().saturating_sub(1) as f32)
        } else if is_among("actions") && name.ends_with(".speed") {
            (0.0, 1000.0)
        } else if column < body.activation(actions)
            || is_among("emits")
            || (is_among("actions") && name.ends_with(".motive"))
        {
            (0.0, 1.0)
        } else {
            (signal.range().start().max(-LARGEST), signal.range().end().min(LARGEST))
        };
        Ok(Self { column, body, actions, low, high, is_label })
    }

    pub(super) fn check(&self, name: &str, value: f32) -> Result<(), ControlError> {
        if !(self.low..=self.high).contains(&value) {
            return check_range(&format!("`{name}`"), value, self.low, self.high);
        }
        if self.is_label && value.fract() != 0.0 {
            let remedy = "give the index of one of its labels";
            return Err(ControlError::invalid(format!("`{name}` cannot be {value}"), remedy));
        }
        Ok(())
    }

    pub(super) fn is_label(&self) -> bool {
        self.is_label
    }

    pub(super) fn write(&self, chunk: &mut Chunk, row: usize, value: f32) {
        chunk.columns[self.column][row] = value;
        // Steering follows the activations, so an action that was only named would not be taken.
        if self.column == self.body.action() {
            for action in 0..self.actions {
                chunk.columns[self.body.activation(action)][row] =
                    f32::from(action as f32 == value);
            }
        }
    }
}

fn find_signal<'a>(population: &'a Population, name: &str) -> Result<&'a Signal, ControlError> {
    population.signals.find(name, false).map_err(|problem| {
        ControlError::invalid(problem.message, problem.help.unwrap_or_default())
            .about(format_args!("in `{}`", population.name()))
    })
}

/// Works something out once for each population that has any of `agents`.
fn for_populations<'a, T>(
    world: &'a CompiledWorld,
    agents: &[Address],
    make: impl Fn(&'a Population) -> Result<T, ControlError>,
) -> Result<Vec<Option<T>>, ControlError> {
    let mut made: Vec<_> = world.populations.iter().map(|_| None).collect();
    for agent in agents {
        if made[agent.population].is_none() {
            made[agent.population] = Some(make(&world.populations[agent.population])?);
        }
    }
    Ok(made)
}

impl Simulation {
    /// A creature's value of one of its [population's signals](Population::signals). A label, such as `action`,
    /// reads as an index into its [names](Signal::labels).
    pub fn signal(&self, id: u32, name: &str) -> Result<f32, ControlError> {
        Ok(self.signals(&[id], name)?[0])
    }

    /// The same for many creatures, in the order of `ids`.
    pub fn signals(&self, ids: &[u32], name: &str) -> Result<Vec<f32>, ControlError> {
        let agents = self.addresses(ids)?;
        let signals = for_populations(self.compiled(), &agents, |one| find_signal(one, name))?;
        // A name that is the world's in one population is the world's in all.
        if let Some(shared) = signals.iter().flatten().find(|signal| signal.column().is_none()) {
            return Ok(self.sample(shared, &self.positions(ids)?)?);
        }
        let value = |agent: &Address| {
            let (chunk, row) = self.state.tables[agent.population].locate(agent.row);
            let column = signals[agent.population].and_then(Signal::column);
            column.map_or(0.0, |column| chunk.columns[column][row])
        };
        Ok(agents.iter().map(value).collect())
    }

    /// Gives one of a creature's signals a value, which its mind sees in the next tick.
    ///
    /// After that, the signal's model takes over again: a stock such as hunger goes on from the new value, and a
    /// sensor says what it senses. A trait has no model, so it keeps the value until it is
    /// [released](Self::release_signals), as does a signal that is being held.
    pub fn set_signal(&mut self, id: u32, name: &str, value: f32) -> Result<(), ControlError> {
        self.set_signals(&[id], name, &[value])
    }

    /// The same for many creatures, each with its own value.
    pub fn set_signals(
        &mut self,
        ids: &[u32],
        name: &str,
        values: &[f32],
    ) -> Result<(), ControlError> {
        self.override_signals(ids, name, values, false)
    }

    /// Sets a signal of some creatures and keeps it there, whatever its model writes, until it is
    /// [released](Self::release_signals). Holding `action` makes a creature take that action.
    pub fn hold_signals(
        &mut self,
        ids: &[u32],
        name: &str,
        values: &[f32],
    ) -> Result<(), ControlError> {
        self.override_signals(ids, name, values, true)
    }

    /// Gives a signal of some creatures back to its model, or a trait back to the scenario, from the next tick.
    pub fn release_signals(&mut self, ids: &[u32], name: &str) -> Result<(), ControlError> {
        self.check_running()?;
        let agents = self.addresses(ids)?;
        for_populations(self.compiled(), &agents, |one| Settable::new(one, name))?;
        let overridden = &mut self.state.control.overridden;
        for signal in overridden.iter_mut().filter(|signal| signal.signal == name) {
            for id in ids {
                signal.values.swap_remove(id);
            }
        }
        overridden.retain(|signal| !signal.values.is_empty());
        Ok(())
    }

    fn override_signals(
        &mut self,
        ids: &[u32],
        name: &str,
        values: &[f32],
        hold: bool,
    ) -> Result<(), ControlError> {
        self.check_running()?;
        check_lengths(ids.len(), values.len())?;
        let agents = self.addresses(ids)?;
        let compiled = &self.in_force.worlds[self.compiled_index];
        let settables = for_populations(compiled, &agents, |one| Settable::new(one, name))?;
        let each = || agents.iter().zip(ids.iter().zip(values));
        for (agent, (id, value)) in each() {
            let checked = settables[agent.population].map_or(Ok(()), |one| one.check(name, *value));
            checked.map_err(|error| error.about(format_args!("creature {id}")))?;
        }

        let overridden = &mut self.state.control.overridden;
        for (index, population) in compiled.populations.iter().enumerate() {
            let Some(settable) = settables[index] else { continue };
            let writer = population.writer(settable.column);
            let hold = hold || writer.is_some_and(|stage| stage.is_among("traits"));
            // The mind reads what a rule wrote in the tick before, so nothing comes between it and the new value.
            let is_rewritten_first = !writer.is_some_and(|stage| stage.is_among("rules"));
            let stand_ins = stand_ins(overridden, population.name(), name);
            for (agent, (id, &value)) in each().filter(|(agent, _)| agent.population == index) {
                let (chunk, row) = self.state.tables[index].locate_mut(agent.row);
                settable.write(chunk, row, value);
                let is_held = hold || stand_ins.get(id).is_some_and(|old| old.is_held);
                if is_held || is_rewritten_first {
                    stand_ins.insert(*id, StandIn { value, is_held });
                }
            }
        }
        overridden.retain(|signal| !signal.values.is_empty());
        Ok(())
    }

    pub(super) fn expire_set_signals(&mut self) {
        let overridden = &mut self.state.control.overridden;
        for signal in overridden.iter_mut() {
            signal.values.retain(|_, stand_in| stand_in.is_held);
        }
        overridden.retain(|signal| !signal.values.is_empty());
    }

    /// Puts back the values that a meeting, or a model that has started afresh, may have written over.
    pub(in crate::simulation) fn write_held_signals(&mut self) {
        let populations = &self.in_force.worlds[self.compiled_index].populations;
        for (population, table) in populations.iter().zip(&mut self.state.tables) {
            for (settable, values) in self.state.control.stand_ins(population) {
                for (id, stand_in) in values {
                    let Some(row) = table.row_of(*id) else { continue };
                    let (chunk, row) = table.locate_mut(row);
                    settable.write(chunk, row, stand_in.value);
                }
            }
        }
    }
}

fn stand_ins<'a>(
    all: &'a mut Vec<Overridden>,
    population: &str,
    signal: &str,
) -> &'a mut ById<StandIn> {
    let known = all.iter().position(|one| one.population == population && one.signal == signal);
    let index = known.unwrap_or(all.len());
    if known.is_none() {
        let (population, signal) = (population.to_owned(), signal.to_owned());
        all.push(Overridden { population, signal, values: ById::default() });
    }
    &mut all[index].values
}
