//! Finding a column on the bench for everything that a model asks for.

use limbic_core::host::{Context, Declaration, Distribution, Role, Slot};
use limbic_core::{Port, Vec3};
use std::ops::RangeInclusive;

/// The columns that every row starts with. Motives and activations follow in pairs.
pub(super) const POSITION: usize = 0;
pub(super) const VELOCITY: usize = 3;
pub(super) const HEADING: usize = 6;

/// One number that the bench keeps for each agent.
#[derive(Clone, Debug)]
pub struct Signal {
    /// Its name. A model's memory has none.
    pub name: String,
    /// The values that its port allows. One that has no port is taken to run from 0 to 1.
    pub range: RangeInclusive<f32>,
    /// Whether it is the model's to write.
    pub written: bool,
    /// Whether it is a component of a vector.
    pub vector: bool,
    /// What it holds at birth.
    pub(super) birth: InitialValue,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct InitialValue {
    pub(super) distribution: Distribution,
    /// Keys the draw.
    pub(super) purpose: u64,
}

/// What goes in one of the columns of a call.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Signal(usize),
    Constant(f32),
    Scratch,
}

#[derive(Default)]
pub(super) struct Wiring {
    pub(super) signals: Vec<Signal>,
    pub(super) sources: Vec<Source>,
    /// A rule's outcome column. Its partner column is the next.
    pub(super) outcome: Option<usize>,
    /// For each crowd, the column of each signal that the model reads of it.
    pub(super) publics: Vec<Vec<usize>>,
    /// The column of each odour, and of each field.
    pub(super) odours: Vec<usize>,
    pub(super) fields: Vec<usize>,
    pub(super) affects: Vec<String>,
    flat: bool,
}

impl Wiring {
    pub(super) fn new(role: Role, declaration: &Declaration, context: &Context) -> Self {
        let flat = context.space.dimensions() == 2;
        let mut wiring = Self { flat, affects: context.affects.clone(), ..Self::default() };
        wiring.pass_body(role, context);
        for slot in &declaration.slots {
            wiring.pass_slot(slot, declaration);
        }
        for watch in &declaration.watches {
            let ports = watch
                .signals
                .iter()
                .map(|seen| Port::new(&seen.signal, "").or(seen.default.unwrap_or(0.0)));
            let columns = ports.map(|port| wiring.signal(&port, false)).collect();
            wiring.publics.push(columns);
        }
        let odours = context.odours.iter().map(|odour| Port::new(format!("emits.{odour}"), ""));
        wiring.odours = odours.map(|port| wiring.signal(&port, false)).collect();
        wiring.fields = declaration.fields.iter().map(|port| wiring.signal(port, true)).collect();
        wiring
    }

    fn pass_body(&mut self, role: Role, context: &Context) {
        let steers = role == Role::Steering;
        let selects = role == Role::Selector;
        self.pass(&Port::new("position", ""), true, false);
        self.pass(&Port::new("velocity", ""), true, steers);
        self.pass(&Port::new("heading", ""), true, steers);
        self.signals[HEADING].birth = exactly(1.0);
        let last = context.actions.len().saturating_sub(1) as f32;
        self.pass(&Port::new("action", "").range(0.0..=last), false, selects);
        for (index, action) in context.actions.iter().enumerate() {
            let port = |part| Port::new(format!("{}.{part}", action.name), "");
            self.pass(&port("motive"), false, false);
            self.pass(&port("activation").or(f32::from(index == 0)), false, selects);
        }
    }

    fn pass_slot(&mut self, slot: &Slot, declaration: &Declaration) {
        match slot {
            Slot::Read { signal, vector, default, .. } => {
                let mut ports = declaration.inputs.iter().map(|listing| &listing.port);
                let port = ports.find(|port| port.name == *signal).cloned();
                let port = port.unwrap_or_else(|| Port::new(signal, "").or(default.unwrap_or(0.0)));
                self.pass(&port, *vector, false);
            }
            Slot::Cue(cue) => self.pass(&Port::new(cue, ""), true, false),
            Slot::Write { listing, labels, shared } => {
                let port = listing.port.clone();
                let last = labels.len().checked_sub(1);
                let range = last.map_or(port.range.clone(), |last| 0.0..=last as f32);
                self.pass(&port.range(range), listing.vector, true);
                if *shared && !labels.is_empty() {
                    self.affects.clone_from(labels);
                }
            }
            Slot::Draw { distribution, purpose } => {
                self.pass_private(InitialValue { distribution: *distribution, purpose: *purpose })
            }
            Slot::Keep => self.pass_private(exactly(0.0)),
            Slot::Outcome => {
                self.outcome = Some(self.signals.len());
                self.pass_private(exactly(0.0));
                self.pass_private(exactly(0.0));
            }
            Slot::Constant(value) => self.sources.push(Source::Constant(*value)),
            Slot::Scratch => self.sources.push(Source::Scratch),
        }
    }

    fn pass(&mut self, port: &Port, vector: bool, written: bool) {
        if !vector {
            let column = self.signal(port, written);
            return self.sources.push(Source::Signal(column));
        }
        for axis in ["x", "y", "z"] {
            let component = Port::new(format!("{}.{axis}", port.name), "").unbounded();
            let column = self.signal(&component, written);
            self.signals[column].vector = true;
            let absent = self.flat && axis == "z";
            self.sources.push(if absent { Source::Constant(0.0) } else { Source::Signal(column) });
        }
    }

    fn pass_private(&mut self, birth: InitialValue) {
        self.sources.push(Source::Signal(self.signals.len()));
        let range = f32::MIN..=f32::MAX;
        self.signals.push(Signal {
            name: String::new(),
            range,
            written: true,
            vector: false,
            birth,
        });
    }

    /// The column of a port's signal. What its writer says of it prevails.
    fn signal(&mut self, port: &Port, written: bool) -> usize {
        let signal = Signal {
            name: port.name.clone(),
            range: port.range.clone(),
            written,
            vector: false,
            birth: exactly(port.default),
        };
        match self.signals.iter().position(|known| known.name == port.name) {
            Some(column) if written => self.signals[column] = signal,
            Some(_) => {}
            None => self.signals.push(signal),
        }
        self.signals.iter().position(|known| known.name == port.name).unwrap_or_default()
    }
}

fn exactly(value: f32) -> InitialValue {
    InitialValue { distribution: Distribution::Uniform { low: value, high: value }, purpose: 0 }
}

/// The vector whose components start at column `first`.
pub(super) fn vector(values: &[f32], first: usize) -> Vec3 {
    Vec3::from_slice(&values[first..])
}
