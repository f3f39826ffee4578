//! One model in one place: configuring it, and binding its ports to columns.
//!
//! A model may read what a later one writes, so binding takes two passes. First every model
//! [claims](Draft::claim) its outputs, and then each is [wired](Draft::wire) to its inputs.

use super::{Holder, Signals, own_models};
use crate::Catalog;
use indexmap::IndexMap;
use limbic_abi::{Handle, Plugin};
use limbic_core::Problem;
use limbic_core::host::{
    Context, Declaration, Distribution, Request, Role, Slot, Watch, body, params,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// A model that is ready to be called.
pub(crate) struct Stage {
    /// The model's name. The engine's own stages have none.
    pub(crate) model: Option<String>,
    /// Its table's path in the scenario.
    pub(crate) path: Vec<String>,
    pub(crate) handle: Handle,
    /// The columns to pass, in order.
    pub(crate) sources: Vec<Source>,
    /// What to put in each of the thread's working columns before the call.
    pub(crate) supplies: Vec<Supply>,
    /// The columns to check after the call, and the largest magnitude that each may hold.
    pub(crate) checks: Vec<(usize, f32)>,
    /// What its columns hold at birth, and the purpose that keys each draw.
    pub(crate) births: Vec<(usize, Distribution, u64)>,
    /// The populations that it looks at, and the published column of each signal that it reads of them.
    pub(crate) watches: Vec<(Watch, Vec<u32>)>,
    /// A rule's deed column. Its partner column is the next.
    pub(crate) deed: Option<usize>,
    pub(crate) shelves: usize,
}

impl Stage {
    /// How messages refer to it.
    pub(crate) fn title(&self) -> String {
        title(self.model.as_deref(), &self.path)
    }
}

fn title(model: Option<&str>, path: &[String]) -> String {
    match model {
        Some(model) => format!("`{model}` ({})", path.join(".")),
        None => path.join("."),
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
    Signal(Holder),
}

/// The keys of a model's table that are the engine's rather than the model's.
#[derive(Deserialize, JsonSchema)]
struct Envelope {
    /// The name of the model; `limbic list` shows them all.
    model: String,
    #[serde(default)]
    inputs: Map<String, Value>,
    #[serde(default)]
    outputs: IndexMap<String, String>,
}

/// A model that has been configured but not yet bound.
pub(super) struct Draft {
    stage: Stage,
    role: Option<Role>,
    declaration: Declaration,
    /// What the paths in the declaration are relative to.
    base: Vec<String>,
    /// The first column of each slot that has claimed any.
    claimed: Vec<Option<usize>>,
}

impl Draft {
    /// Configures the model whose table is at `key` within `owner`.
    pub(super) fn of_model(
        catalog: &Catalog,
        role: Role,
        written: &Value,
        owner: &[&str],
        key: &[&str],
        context: &Context,
    ) -> Result<Self, Problem> {
        let path: Vec<String> = owner.iter().chain(key).map(ToString::to_string).collect();
        let configure = || {
            let (envelope, params) = open_envelope(written)?;
            let entry =
                catalog.find(role, &envelope.model).map_err(|problem| problem.at("model"))?;
            let context = Context {
                name: key[key.len() - 1].to_owned(),
                key: key.join("."),
                ..context.clone()
            };
            let (handle, mut declaration) = entry.plugin.configure(
                &envelope.model,
                &Request { params, inputs: envelope.inputs, context },
            )?;
            rename(&mut declaration, &envelope.outputs)?;
            Ok(Self::new(
                Some((envelope.model, role)),
                handle,
                declaration,
                path.clone(),
                path.clone(),
            ))
        };
        configure().map_err(|problem: Problem| problem.under(&path))
    }

    /// Configures one of the engine's own models. The curves in `params` know their whole paths.
    pub(super) fn of_own(
        model: &str,
        params: impl Serialize,
        path: &[&str],
        context: &Context,
    ) -> Result<Self, Problem> {
        let request =
            Request { params: json!(params), inputs: Map::new(), context: context.clone() };
        let (handle, declaration) = Plugin::linked(&own_models::PLUGIN)
            .map_err(Problem::new)?
            .configure(model, &request)?;
        Ok(Self::new(
            None,
            handle,
            declaration,
            path.iter().map(ToString::to_string).collect(),
            Vec::new(),
        ))
    }

    fn new(
        model: Option<(String, Role)>,
        handle: Handle,
        declaration: Declaration,
        path: Vec<String>,
        base: Vec<String>,
    ) -> Self {
        let (model, role) = model.unzip();
        let stage = Stage {
            model,
            path,
            handle,
            sources: Vec::new(),
            supplies: Vec::new(),
            checks: Vec::new(),
            births: Vec::new(),
            watches: declaration.watches.iter().map(|watch| (watch.clone(), Vec::new())).collect(),
            deed: None,
            shelves: declaration.shelves,
        };
        Self { stage, role, claimed: vec![None; declaration.slots.len()], declaration, base }
    }

    /// Hides the outputs that all affect models share, since a later one in the stack owns them.
    pub(super) fn yield_shared_outputs(&mut self) {
        for slot in &mut self.declaration.slots {
            if matches!(slot, Slot::Write { shared: true, .. }) {
                *slot = Slot::Scratch;
            }
        }
    }

    /// The names of an affect model's affects.
    pub(super) fn affects(&self) -> Vec<String> {
        let labels = self.declaration.slots.iter().flat_map(|slot| match slot {
            Slot::Write { labels, shared: true, .. } => labels.as_slice(),
            _ => &[],
        });
        labels.cloned().collect()
    }

    /// How many values `situation` takes, if this is the model that writes it.
    pub(super) fn situations(&self) -> Option<usize> {
        self.declaration.slots.iter().find_map(|slot| match slot {
            Slot::Write { listing, .. } if listing.port.name == "situation" => {
                Some((*listing.port.range.end() as usize).saturating_add(1))
            }
            _ => None,
        })
    }

    pub(super) fn breeds(&self) -> bool {
        self.declaration.breeds
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        self.declaration
            .slots
            .iter()
            .any(|slot| matches!(slot, Slot::Read { signal, .. } if signal == name))
    }

    /// Gives columns to everything that the model writes or remembers.
    pub(super) fn claim(&mut self, signals: &mut Signals) -> Result<(), Problem> {
        let title = self.stage.title();
        for (slot, claimed) in self.declaration.slots.iter().zip(&mut self.claimed) {
            *claimed = match slot {
                Slot::Write { listing, labels, .. } => {
                    let first = signals.add_output(listing, labels, &title);
                    let first = first.map_err(|problem| problem.under(&self.stage.path))?;
                    let largest = labels.len().checked_sub(1).map_or(f32::MAX, |last| last as f32);
                    self.stage
                        .checks
                        .extend((first..signals.columns().len()).map(|column| (column, largest)));
                    if !listing.vector && listing.port.default != 0.0 {
                        let value = listing.port.default;
                        self.stage.births.push((
                            first,
                            Distribution::Uniform { low: value, high: value },
                            0,
                        ));
                    }
                    Some(first)
                }
                Slot::Draw { distribution, purpose } => {
                    let column = signals.add_private(&title);
                    self.stage.births.push((column, *distribution, *purpose));
                    Some(column)
                }
                Slot::Keep => Some(signals.add_private(&title)),
                Slot::Deed => {
                    self.stage.deed = Some([(); 2].map(|()| signals.add_private(&title))[0]);
                    self.stage.deed
                }
                Slot::Read { .. } | Slot::Cue(_) | Slot::Scratch => None,
            };
        }
        Ok(())
    }

    pub(super) fn claim_fields(
        &self,
        environment: usize,
        signals: &mut Signals,
    ) -> Result<(), Problem> {
        for (field, name) in self.field_names().enumerate() {
            let added = signals.add_unstored(
                name,
                Holder::Field { environment, field },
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
    pub(super) fn wire(mut self, signals: &Signals, context: &Context) -> Result<Stage, Problem> {
        self.wire_body(signals, context)?;
        let slots = std::mem::take(&mut self.declaration.slots);
        for (slot, claimed) in slots.iter().zip(std::mem::take(&mut self.claimed)) {
            match (slot, claimed) {
                (Slot::Deed, Some(first)) => {
                    self.stage.sources.extend([first, first + 1].map(Source::Table))
                }
                (_, Some(first)) => self.pass(Holder::Column(first), slot.width() == 3, signals),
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
        let written = match self.role {
            Some(Role::Selector) => {
                signals.body.activation(0)..signals.body.activation(context.actions.len())
            }
            Some(Role::Steering) => signals.body.velocity()..signals.body.speed(),
            _ => 0..0,
        };
        // Nothing moves this fast, and the square of anything faster would not be finite.
        self.stage.checks.extend(written.map(|column| (column, 1e15)));
        Ok(())
    }

    fn read(&mut self, name: &str, vector: bool, signals: &Signals) -> Result<(), Problem> {
        let holder = match signals.find(name, vector)?.holder {
            Holder::Field { .. } if signals.is_world() => {
                return Err(Problem::new(format!(
                    "`{name}` varies from place to place, and an environment is at none"
                ))
                .help("only an agent's models can read a field"));
            }
            Holder::World(column) if signals.is_world() => Holder::Column(column),
            holder => holder,
        };
        self.pass(holder, vector, signals);
        Ok(())
    }

    fn pass(&mut self, first: Holder, vector: bool, signals: &Signals) {
        for axis in 0..if vector { 3 } else { 1 } {
            let source = match first {
                _ if axis >= signals.body.dimensions => self.working(Supply::Constant(0.0)),
                Holder::Column(column) => Source::Table(column + axis),
                Holder::World(column) => self.working(Supply::Signal(Holder::World(column + axis))),
                holder => self.working(Supply::Signal(holder)),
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

    fn writes(&self, signal: &str) -> bool {
        let whole = signal.rsplit_once('.').map(|(vector, _)| vector);
        self.declaration.slots.iter().any(|slot| {
            matches!(slot, Slot::Write { listing, .. }
                if listing.port.name == signal || (listing.vector && Some(listing.port.name.as_str()) == whole))
        })
    }

    /// The first signal that it reads from `writer`, and the path that names it.
    fn reads_from(&self, writer: &Self) -> Option<(&str, &[String])> {
        self.declaration.slots.iter().find_map(|slot| match slot {
            Slot::Read { signal, path, .. } if writer.writes(signal) => {
                Some((signal.as_str(), path.as_slice()))
            }
            _ => None,
        })
    }
}

/// Orders stages so that each runs after those that it reads from, and otherwise as written.
pub(super) fn in_order_of_need(drafts: Vec<Draft>) -> Result<Vec<Draft>, Problem> {
    let link = |reader: usize, writer: usize| drafts[reader].reads_from(&drafts[writer]);
    let order = limbic_core::in_order_of_need(drafts.len(), |reader, writer| {
        link(reader, writer).is_some()
    });
    let order = order.map_err(|cycle| {
        let links: Vec<_> = cycle.windows(2).filter_map(|pair| link(pair[0], pair[1])).collect();
        let signals = links.last().into_iter().chain(&links).map(|(signal, _)| *signal);
        Problem::cycle(signals).under(links[0].1).under(&drafts[cycle[0]].base)
    })?;
    let mut drafts: Vec<_> = drafts.into_iter().map(Some).collect();
    Ok(order.into_iter().filter_map(|index| drafts[index].take()).collect())
}

/// Splits a model's name or table into the engine's keys and the model's parameters.
fn open_envelope(written: &Value) -> Result<(Envelope, Value), Problem> {
    let (ours, params): (Map<_, _>, Map<_, _>) = match written {
        Value::String(_) => (Map::from_iter([("model".to_owned(), written.clone())]), Map::new()),
        Value::Object(table) => table
            .clone()
            .into_iter()
            .partition(|(key, _)| matches!(key.as_str(), "model" | "inputs" | "outputs")),
        _ => {
            return Err(Problem::new(
                "expected a model's name, or a table with `model` and its parameters",
            )
            .help("`limbic list` shows the models"));
        }
    };
    Ok((params::read(&ours.into())?, params.into()))
}

fn rename(
    declaration: &mut Declaration,
    outputs: &IndexMap<String, String>,
) -> Result<(), Problem> {
    let mut names: Vec<&mut String> = (declaration.slots.iter_mut())
        .filter_map(|slot| {
            if let Slot::Write { listing, shared: false, .. } = slot {
                Some(&mut listing.port.name)
            } else {
                None
            }
        })
        .collect();
    if let Some(old) = outputs.keys().find(|old| !names.iter().any(|name| *name == *old)) {
        return Err(Problem::unknown("output", old, &names).under(&["outputs", old]).in_key());
    }
    for name in &mut names {
        if let Some(new) = outputs.get(name.as_str()) {
            new.clone_into(name);
        }
    }
    Ok(())
}
