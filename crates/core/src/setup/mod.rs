//! Configuring a model: it learns about the scenario and asks for what it needs.

mod crowds;
mod scenery;

use crate::curve::{Chance, Leaf, LocatedCurve, Shape, Term};
use crate::host::{Context, Declaration, Listing, OwnScent, Slot, body};
use crate::{
    Action, ActionId, Buffer, Curve, Feelings, Field, Formula, Input, Odour, Output, Plotted, Port,
    Problem, Random, Register, Space, VectorInput, VectorOutput, Verb, math,
};
use bytemuck::Pod;
use serde_json::{Map, Value};
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;

/// A model's one chance to look at the scenario and ask for signals, neighbours and memory.
#[derive(Debug)]
pub struct Setup<'a> {
    context: &'a Context,
    bindings: &'a Map<String, Value>,
    declaration: Declaration,
    /// Atomic, since asking for the solids takes no `&mut`.
    reads_solids: AtomicBool,
    next_column: usize,
    /// Ports and signals that already have a column, which later curves share.
    named: Vec<(String, Input)>,
    /// Curves to evaluate before each call, in order.
    formulas: Vec<(Formula, Output)>,
    /// The first fault in the scenario's `inputs`. It is not the model's to handle.
    fault: Option<Problem>,
    pub(crate) feelings: Option<Feelings>,
}

impl<'a> Setup<'a> {
    pub(crate) fn new(context: &'a Context, bindings: &'a Map<String, Value>) -> Self {
        Self {
            context,
            bindings,
            declaration: Declaration::default(),
            reads_solids: AtomicBool::new(false),
            next_column: body::width(context.actions.len()),
            named: Vec::new(),
            formulas: Vec::new(),
            fault: None,
            feelings: None,
        }
    }

    pub(crate) fn finish(mut self) -> Result<(Declaration, Vec<(Formula, Output)>), Problem> {
        self.declaration.reads_solids = self.reads_solids.into_inner();
        // Water stops walkers, and is a place.
        self.declaration.reads_places |=
            self.declaration.reads_solids && self.context.surroundings.has_water;
        let ports = || self.declaration.inputs.iter().map(|listing| &listing.port.name);
        if let Some(name) = self.bindings.keys().find(|name| !ports().any(|port| port == *name)) {
            return Err(Problem::unknown("port", name, ports()).under(&["inputs", name]).in_key());
        }
        match self.fault {
            Some(fault) => Err(fault),
            None => Ok((self.declaration, self.formulas)),
        }
    }

    /// The name of the model's table, such as `threat` in `sensors.threat`. Sensors and rules name
    /// their outputs after it.
    pub fn name(&self) -> &'a str {
        &self.context.name
    }

    /// The world's extent.
    pub fn space(&self) -> Space {
        self.context.space
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f32 {
        self.context.dt as f32
    }

    /// The scenario's format. A model can use it to choose a default that would change what an older file means.
    pub fn format(&self) -> u32 {
        self.context.surroundings.format
    }

    /// The population's actions, in the order of their ids.
    pub fn actions(&self) -> &'a [Action] {
        &self.context.actions
    }

    /// The action of this name.
    pub fn action(&self, name: &str) -> Result<ActionId, Problem> {
        self.find("action", name, self.actions().iter().map(|action| &action.name))
            .map(ActionId::new)
    }

    /// What each value of the signal `affect` is called. Only selectors, steering and rules are told,
    /// and only if the population has an affect model.
    pub fn affects(&self) -> &'a [String] {
        &self.context.affects
    }

    /// How many values the signal `situation` takes: 1 if no sensor writes it. Sensors are not told.
    pub fn situations(&self) -> usize {
        self.context.situations
    }

    /// The value of `affect` that has this name.
    pub fn affect(&self, name: &str) -> Result<usize, Problem> {
        self.find("affect", name, self.affects())
    }

    /// The actions that carry this verb. At least one must.
    pub fn verb(&self, verb: &str) -> Result<Verb, Problem> {
        let carriers = self
            .actions()
            .iter()
            .enumerate()
            .filter(|(_, action)| action.verb.as_deref() == Some(verb));
        let carriers: Vec<_> = carriers.map(|(index, _)| ActionId::new(index)).collect();
        if carriers.is_empty() && !self.context.describing {
            return Err(Problem::new(format!("no action has the verb `{verb}`"))
                .help(format!("add `verb = \"{verb}\"` to the action that should use this")));
        }
        Ok(Verb(carriers))
    }

    /// For a selector that is about to go by motives alone: refuses a choice in which no action has one.
    pub fn require_motives(&self) -> Result<(), Problem> {
        if self.actions().len() < 2 || self.actions().iter().any(|action| action.motivated) {
            return Ok(());
        }
        Err(Problem::new("this selector chooses by the actions' motives, and none of them has one")
            .help("give the actions a `motive`, such as `motive = \"fear\"`, or give the selector its own nodes"))
    }

    /// A column with the motive for `action`.
    pub fn motive(&self, action: ActionId) -> Input {
        body::motive(action).into()
    }

    /// A column with the activation of `action`.
    pub fn activation(&self, action: ActionId) -> Input {
        body::activation(action).into()
    }

    /// A column with the radius of each agent's own body.
    pub fn radius(&mut self) -> Input {
        Input(self.read(body::RADIUS, false, Some(body::USUAL_RADIUS), Vec::new()))
    }

    /// Declares an input. It reads the signal of its own name, unless the scenario's `inputs` binds it
    /// to something else, and holds its default where there is no such signal.
    pub fn input(&mut self, port: Port) -> Input {
        let bound = self.bindings.get(&port.name).map(|written| {
            let path = vec!["inputs".to_owned(), port.name.clone()];
            Curve::located(LocatedCurve {
                written: written.clone(),
                path,
                range: port.range.clone(),
            })
        });
        let input = match bound.and_then(|curve| self.unless_faulty(curve)) {
            Some(curve) => self.curve(&curve),
            None => Input(self.read(&port.name, false, Some(port.default), Vec::new())),
        };
        self.named.insert(0, (port.name.clone(), input));
        self.declaration.inputs.push(Listing { port, vector: false });
        input
    }

    /// Declares a vector input, which is zero where there is no such signal.
    pub fn vector_input(&mut self, port: Port) -> VectorInput {
        let path = vec!["inputs".to_owned(), port.name.clone()];
        let bound = self.bindings.get(&port.name).map(|written| {
            written.as_str().ok_or_else(|| {
                crate::value_checks::mismatch("the name of a vector", written).under(&path)
            })
        });
        let first = match bound.and_then(|signal| self.unless_faulty(signal)) {
            Some(signal) => self.read(signal, true, None, path),
            None => self.read(&port.name, true, Some(0.0), Vec::new()),
        };
        self.declaration.inputs.push(Listing { port, vector: true });
        VectorInput(first)
    }

    /// The steering cue that actions know by this name.
    pub fn cue(&mut self, name: &str) -> VectorInput {
        VectorInput(self.slot(Slot::Cue(name.to_owned())))
    }

    /// Declares an output. No other model of the population may write a signal of the same name.
    pub fn output(&mut self, port: Port) -> Output {
        self.write(port, Vec::new(), false)
    }

    /// Declares an output whose value is an index into `labels`.
    pub fn label_output(&mut self, port: Port, labels: Vec<String>) -> Output {
        self.write(port, labels, false)
    }

    /// Declares a vector output, such as a steering cue.
    pub fn vector_output(&mut self, port: Port) -> VectorOutput {
        let listing = Listing { port, vector: true };
        VectorOutput(self.slot(Slot::Write { listing, labels: Vec::new(), shared: false }))
    }

    /// A private column that lasts from tick to tick, and is zero at birth. It is for memory whose
    /// size depends on the scenario.
    pub fn register(&mut self) -> Register {
        Output(self.slot(Slot::Keep))
    }

    /// A private column to work in. What it holds at the start of a call is unspecified.
    pub fn scratch(&mut self) -> Register {
        Output(self.slot(Slot::Scratch))
    }

    /// Three such columns.
    pub(crate) fn vector_scratch(&mut self) -> VectorOutput {
        let first = self.slot(Slot::Scratch);
        self.slot(Slot::Scratch);
        self.slot(Slot::Scratch);
        VectorOutput(first)
    }

    /// An input that holds the value of `curve` at the start of each call.
    pub fn curve(&mut self, curve: &Curve) -> Input {
        let formula = self.formula(curve);
        self.evaluated(formula)
    }

    /// An input that holds the [share of a gap that closes](math::smoothing_factor) in a tick, for a curve that
    /// gives a half-life.
    pub fn smoothing_factor(&mut self, half_life: &Curve) -> Input {
        let term = match self.formula(half_life).0 {
            Term::Constant(half_life) => {
                Term::Constant(math::smoothing_factor(half_life, self.dt()))
            }
            term => Term::Shaped(Shape::SmoothingFactor(self.dt()), term.into()),
        };
        self.evaluated(Formula(term))
    }

    /// The first release's name for [`smoothing_factor`](Self::smoothing_factor).
    pub fn closing(&mut self, half_life: &Curve) -> Input {
        self.smoothing_factor(half_life)
    }

    /// Like [`curve`](Self::curve), for one that the model will also show in its explanation.
    pub fn plotted(&mut self, curve: &Curve) -> Plotted {
        let formula = self.formula(curve);
        Plotted { curve: curve.clone(), value: self.evaluated(formula.clone()), formula }
    }

    fn evaluated(&mut self, formula: Formula) -> Input {
        match formula.0 {
            Term::Leaf(input) => return input,
            Term::Constant(value) => return Input(self.slot(Slot::Constant(value))),
            _ => {}
        }
        let column = self.scratch();
        self.formulas.push((formula, column));
        column.into()
    }

    /// Binds `curve` for the model to evaluate when it chooses. A name in it means the model's own port
    /// if one has been declared, and otherwise a signal that must exist.
    pub fn formula(&mut self, curve: &Curve) -> Formula {
        let term = self.bind(&curve.term, &curve.path);
        let (low, high) = curve.range.clone().into_inner();
        let settled = matches!(term, Term::Constant(_)) || (low == f32::MIN && high == f32::MAX);
        Formula(if settled { term } else { Term::Shaped(Shape::Clamp { low, high }, term.into()) })
    }

    /// For a rule: says that its meetings can [conceive](crate::MeetingOutcome::Conceive). The population must then
    /// have `births`.
    pub fn breeds(&mut self) {
        self.declaration.breeds = true;
    }

    pub(crate) fn has_said_it_breeds(&self) -> bool {
        self.declaration.breeds
    }

    /// For an environment: everything that the scenario's populations emit, by name.
    pub fn odours(&self) -> impl Iterator<Item = (&'a str, Odour)> + use<'a> {
        self.context.odours.iter().enumerate().map(|(index, name)| (name.as_str(), Odour(index)))
    }

    /// For an environment: declares a quantity that varies over the world. Agents read it where they
    /// stand, as the signal `<environment>.<port>`.
    pub fn field(&mut self, port: Port) -> Field {
        self.declaration.fields.push(port);
        Field(self.declaration.fields.len() - 1)
    }

    /// For an environment: says how much of a field can be an agent's own `odour`, so that a nose can discount it.
    /// Each term is a gain and a half-life in seconds. At any age, their sum must be at least the most that one
    /// second of emission then adds to the field anywhere.
    pub fn bound_own_scent(&mut self, field: Field, odour: Odour, terms: Vec<[f32; 2]>) {
        let field = self.declaration.fields[field.0].name.clone();
        let odour = self.context.odours[odour.0].clone();
        self.declaration.own_scents.push(OwnScent { field, odour, terms });
    }

    /// For a nose: if the population adds to the field that this signal names, how strongly each agent did so in the
    /// last tick, and the environment's [bound](Self::bound_own_scent) on what comes of that.
    pub fn own_scent(&mut self, signal: &str) -> Option<(Input, &'a [[f32; 2]])> {
        let own = self.context.surroundings.own_scents.iter().find(|own| own.field == signal)?;
        Some((self.unlisted_input(&format!("emits.{}", own.odour)), &own.terms))
    }

    /// For an environment: a list to keep from tick to tick, of things made of 32-bit numbers.
    pub fn buffer<T: Pod>(&mut self) -> Buffer<T> {
        const { assert!(align_of::<T>() == 4, "a buffer holds things made of 32-bit numbers") };
        self.declaration.buffers += 1;
        Buffer(self.declaration.buffers - 1, PhantomData)
    }

    /// The first release's name for [`buffer`](Self::buffer).
    pub fn shelf<T: Pod>(&mut self) -> Buffer<T> {
        self.buffer()
    }

    pub(crate) fn write(&mut self, port: Port, labels: Vec<String>, shared: bool) -> Output {
        let name = port.name.clone();
        let output = Output(self.slot(Slot::Write {
            listing: Listing { port, vector: false },
            labels,
            shared,
        }));
        self.named.push((name, output.into()));
        output
    }

    pub(crate) fn has_motor(&self) -> bool {
        self.context.motor
    }

    /// A signal of the host's own, which a scenario has no reason to rebind.
    pub(crate) fn unlisted_input(&mut self, signal: &str) -> Input {
        Input(self.read(signal, false, Some(0.0), Vec::new()))
    }

    pub(crate) fn slot(&mut self, slot: Slot) -> usize {
        let first = self.next_column;
        self.next_column += slot.width();
        self.declaration.slots.push(slot);
        first
    }

    fn read(
        &mut self,
        signal: &str,
        vector: bool,
        default: Option<f32>,
        path: Vec<String>,
    ) -> usize {
        self.slot(Slot::Read { signal: signal.to_owned(), vector, default, path, in_key: false })
    }

    fn bind(&mut self, term: &Term<Leaf>, base: &[String]) -> Term<Input> {
        match term {
            Term::Constant(value) => Term::Constant(*value),
            Term::Fold(fold, terms) => {
                Term::Fold(*fold, terms.iter().map(|term| self.bind(term, base)).collect())
            }
            Term::Shaped(shape, term) => Term::Shaped(shape.clone(), self.bind(term, base).into()),
            Term::Chance(Chance { path, .. }, rate) => {
                let rate = self.bind(rate, base);
                // The column keeps two such curves apart when neither has a path.
                self.scratch();
                Term::Chance(
                    Chance { path: Vec::new(), purpose: self.purpose(base, path) },
                    rate.into(),
                )
            }
            Term::Leaf(Leaf::Draw { distribution, path }) => {
                let purpose = self.purpose(base, path);
                Term::Leaf(Input(self.slot(Slot::Draw { distribution: *distribution, purpose })))
            }
            Term::Leaf(Leaf::Signal { name, path, in_key, default }) => {
                if let Some((_, input)) = self.named.iter().find(|(known, _)| known == name) {
                    return Term::Leaf(*input);
                }
                let path = [base, path].concat();
                let slot = Slot::Read {
                    signal: name.clone(),
                    vector: false,
                    default: *default,
                    path,
                    in_key: *in_key,
                };
                let input = Input(self.slot(slot));
                // A stand-in holds for this curve alone.
                if default.is_none() {
                    self.named.push((name.clone(), input));
                }
                Term::Leaf(input)
            }
        }
    }

    /// The key of the random stream of the part of a curve at `path`.
    fn purpose(&self, base: &[String], path: &[String]) -> u64 {
        // Curves built in code have no path, so their column tells them apart.
        let place = if base.is_empty() { self.next_column.to_string() } else { base.join(".") };
        Random::purpose(&format!("{}.{place}.{}", self.context.key, path.join(".")))
    }

    fn unless_faulty<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.fault.get_or_insert(problem)).ok()
    }

    fn find<'n>(
        &self,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'n String, IntoIter: Clone>,
    ) -> Result<usize, Problem> {
        let known = known.into_iter();
        let found = known.clone().position(|known| known == name);
        found
            .or(self.context.describing.then_some(0))
            .ok_or_else(|| Problem::unknown(kind, name, known))
    }
}
