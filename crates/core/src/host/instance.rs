//! Models of every role behind one interface, which is all that the plugin boundary has to carry.

use super::{CrowdParts, Declaration, ModelInfo, Request, Role, Slot, body, deed, params};
use crate::batch::Surroundings;
use crate::{
    ActionSelector, AffectModel, Agent, BATCH, Batch, Deed, Emission, Environment, Fate, Field,
    Formula, Model, Output, Port, Problem, Random, Rule, Sensor, Setup, Steering, Store, Stored,
    World,
};
use bytemuck::Pod;
use glam::Vec3;
use serde_json::Value;
use std::cell::Cell;
use std::marker::PhantomData;

/// One signal for a whole batch. Rows past the end of the batch hold nothing of meaning.
pub type Column = [Cell<f32>; BATCH];

/// Why a model is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The agents have just been born.
    Start,
    /// It is the model's turn in the tick.
    Step,
    /// Some of a rule's proposals have been granted.
    Meet,
}

/// A batch of agents, as the host hands it over.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The run's seed.
    pub seed: u64,
    /// How many ticks have gone before this one.
    pub tick: u64,
    /// The id of each agent.
    pub ids: &'a [u32],
    /// The [body], then the columns that the model declared.
    pub columns: &'a [&'a Column],
    /// The populations that the model asked to see.
    pub crowds: &'a [CrowdParts<'a>],
}

/// The row that a model is working on, so that a panic can name the agent.
pub type RowTracker = Cell<Option<u8>>;

/// A model's failure while running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The row that it was working on, if it was working on one.
    pub row: Option<u8>,
    /// What went wrong.
    pub message: String,
}

/// A configured model. An environment answers the last two methods, and any other model the first.
pub trait Instance: Send + Sync {
    /// Updates a batch of agents.
    fn run(&self, phase: Phase, call: Call<'_>, row: &RowTracker) {
        let _ = (phase, call, row);
    }

    /// Advances an environment. The call is a batch of one row that holds the world's signals.
    fn advance(&self, call: Call<'_>, emissions: &[&[Emission]], store: &mut [Vec<u32>]) {
        let _ = (call, emissions, store);
    }

    /// Samples one of an environment's fields.
    fn sample(&self, field: usize, store: &[&[u32]], points: &[Vec3], values: &mut [f32]) {
        let _ = (field, store, points, values);
    }
}

/// A model, ready to run, and what it needs.
pub type Configured = (Box<dyn Instance>, Declaration);

/// A model that a plugin offers.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    name: &'static str,
    role: Role,
    schema: fn() -> Value,
    configure: fn(&Request) -> Result<Configured, Problem>,
}

impl Offer {
    /// Offers a sensor.
    pub const fn sensor<M: Sensor>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Sensor, |request| {
            per_agent(request, M::start, |_, _| {
                |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| model.sense(agent, memory)
            })
        })
    }

    /// Offers an affect model.
    pub const fn affect<M: AffectModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Affect, |request| {
            per_agent(request, M::start, |model, setup| {
                let mut shared = |port, labels| setup.write(port, labels, true);
                let pad = [
                    ("pleasure", "How pleasant the feeling is"),
                    ("arousal", "How stirred the agent is"),
                    ("dominance", "How far it feels in control"),
                ]
                .map(|(name, help)| shared(Port::new(name, help).range(-1.0..=1.0), Vec::new()));
                let fear = shared(Port::new("fear", "How afraid it is"), Vec::new());
                let reward =
                    shared(Port::new("reward", "How good this moment is").or(0.5), Vec::new());
                let label = shared(
                    Port::new("affect", "The name of the feeling").unbounded(),
                    model.labels(),
                );
                move |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| {
                    let feeling = model.appraise(agent, memory);
                    (0..3).for_each(|axis| agent.set(pad[axis], feeling.pad.0[axis]));
                    agent.set(fear, feeling.fear);
                    agent.set(reward, feeling.reward);
                    agent.set(label, feeling.label as f32);
                }
            })
        })
    }

    /// Offers a selector.
    pub const fn selector<M: ActionSelector>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Selector, |request| {
            per_agent(request, M::start, |_, _| {
                |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| {
                    let intent = model.select(agent, memory);
                    let known = |action: crate::ActionId| {
                        assert!(
                            action.index() < agent.batch.surroundings.actions,
                            "there is no action {}",
                            action.index()
                        );
                        action
                    };
                    agent.set(body::ACTION, known(intent.chosen).index() as f32);
                    agent.actions().for_each(|action| agent.set(body::activation(action), 0.0));
                    for (action, share) in &intent.activations {
                        agent.set(
                            body::activation(known(*action)),
                            agent.activation(*action) + share,
                        );
                    }
                }
            })
        })
    }

    /// Offers a steering model.
    pub const fn steering<M: Steering>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Steering, |request| {
            per_agent(request, M::start, |_, _| {
                |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| {
                    let motion = model.steer(agent, memory);
                    agent.set_vector(body::VELOCITY, motion.velocity);
                    agent.set_vector(body::HEADING, motion.heading);
                }
            })
        })
    }

    /// Offers a rule.
    pub const fn rule<M: Rule>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Rule, |request| {
            per_agent(request, M::start, |_, setup| {
                let first = setup.slot(Slot::Deed);
                let (code, partner) = (Output(first), Output(first + 1));
                move |model: &M, phase, agent: Agent<'_>, memory: &mut M::Memory| {
                    let outcome = match phase {
                        Phase::Meet if agent.get(code) != deed::MATCHED => deed::NONE,
                        Phase::Meet => {
                            match model.meet(agent, memory, agent.get(partner).to_bits()) {
                                Fate::Lives => deed::NONE,
                                Fate::Dies => deed::KILL,
                            }
                        }
                        _ => match model.apply(agent, memory) {
                            Deed::None => deed::NONE,
                            Deed::Die => deed::DIE,
                            Deed::Propose(id) => {
                                agent.set(partner, f32::from_bits(id));
                                deed::PROPOSE
                            }
                        },
                    };
                    agent.set(code, outcome);
                }
            })
        })
    }

    /// Offers an environment.
    pub const fn environment<M: Environment>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Environment, |request| {
            let (ready, (), declaration) = Ready::<M>::new(request, |_, _| ())?;
            Ok((Box::new(ready), declaration))
        })
    }

    const fn of<M: Model>(
        name: &'static str,
        role: Role,
        configure: fn(&Request) -> Result<Configured, Problem>,
    ) -> Self {
        Self { name, role, schema: params::schema::<M::Params>, configure }
    }

    /// What scenarios call it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its name, role and parameters.
    pub fn info(&self) -> ModelInfo {
        ModelInfo { name: self.name.to_owned(), role: self.role, schema: (self.schema)() }
    }

    /// Builds the model for one place in a scenario.
    pub fn configure(&self, request: &Request) -> Result<Configured, Problem> {
        (self.configure)(request)
    }
}

/// A configured model, with the curves to evaluate before each call.
struct Ready<M> {
    model: M,
    formulas: Vec<(Formula, Output)>,
    surroundings: Surroundings,
}

impl<M: Model> Ready<M> {
    /// Configures the model, then lets its role ask for whatever every model of that role needs.
    fn new<R>(
        request: &Request,
        role: impl FnOnce(&M, &mut Setup<'_>) -> R,
    ) -> Result<(Self, R, Declaration), Problem> {
        let context = &request.context;
        let mut setup = Setup::new(context, &request.inputs);
        let model = M::configure(params::read(&request.params)?, &mut setup)?;
        let extra = role(&model, &mut setup);
        let (declaration, formulas) = setup.finish()?;
        let surroundings = Surroundings {
            space: context.space,
            dt: context.dt,
            actions: context.actions.len(),
            purpose: Random::purpose(&context.key),
        };
        Ok((Self { model, formulas, surroundings }, extra, declaration))
    }

    fn batch<'a>(&self, phase: Phase, call: Call<'a>) -> Batch<'a> {
        let purpose = self.surroundings.purpose.wrapping_add(phase as u64);
        let batch = Batch { call, surroundings: Surroundings { purpose, ..self.surroundings } };
        for (formula, column) in &self.formulas {
            batch.fill(*column, formula.evaluate(&batch));
        }
        if phase == Phase::Step {
            self.model.prepare(&batch);
        }
        batch
    }
}

impl<M: Environment> Instance for Ready<M> {
    fn advance(&self, call: Call<'_>, emissions: &[&[Emission]], store: &mut [Vec<u32>]) {
        let batch = self.batch(Phase::Step, call);
        self.model
            .advance(World { row: Agent { batch: &batch, row: 0 }, emissions }, &mut Store(store));
    }

    fn sample(&self, field: usize, store: &[&[u32]], points: &[Vec3], values: &mut [f32]) {
        values.fill(0.0);
        self.model.sample(Field(field), Stored(store), points, values);
    }
}

/// A model that visits agents one by one. Its memory is kept a word to a column, like any signal.
struct PerAgent<M, Memory, Visit> {
    ready: Ready<M>,
    start: fn(&M, Agent<'_>, &mut Memory),
    visit: Visit,
    first_word: usize,
    memory: PhantomData<fn() -> Memory>,
}

fn per_agent<M, Memory, Visit>(
    request: &Request,
    start: fn(&M, Agent<'_>, &mut Memory),
    role: impl FnOnce(&M, &mut Setup<'_>) -> Visit,
) -> Result<Configured, Problem>
where
    M: Model,
    Memory: Pod,
    Visit: Fn(&M, Phase, Agent<'_>, &mut Memory) + Send + Sync + 'static,
{
    let (ready, (visit, first_word), declaration) = Ready::new(request, |model, setup| {
        let words: Vec<_> =
            (0..size_of::<Memory>().div_ceil(4)).map(|_| setup.register().0).collect();
        (role(model, setup), words.first().copied().unwrap_or(0))
    })?;
    Ok((Box::new(PerAgent { ready, start, visit, first_word, memory: PhantomData }), declaration))
}

impl<M, Memory: Pod, Visit> PerAgent<M, Memory, Visit> {
    #[inline(always)]
    fn each(&self, batch: &Batch<'_>, row: &RowTracker, visit: impl Fn(Agent<'_>, &mut Memory)) {
        for agent in batch.agents() {
            row.set(Some(agent.row));
            let mut memory = Memory::zeroed();
            for (bytes, slot) in
                bytemuck::bytes_of_mut(&mut memory).chunks_mut(4).zip(self.first_word..)
            {
                bytes.copy_from_slice(&agent.cell(slot).get().to_le_bytes()[..bytes.len()]);
            }
            visit(agent, &mut memory);
            for (bytes, slot) in bytemuck::bytes_of(&memory).chunks(4).zip(self.first_word..) {
                let mut word = [0; 4];
                word[..bytes.len()].copy_from_slice(bytes);
                agent.cell(slot).set(f32::from_le_bytes(word));
            }
        }
    }
}

impl<M, Memory, Visit> Instance for PerAgent<M, Memory, Visit>
where
    M: Model,
    Memory: Pod,
    Visit: Fn(&M, Phase, Agent<'_>, &mut Memory) + Send + Sync,
{
    fn run(&self, phase: Phase, call: Call<'_>, row: &RowTracker) {
        let (model, batch) = (&self.ready.model, self.ready.batch(phase, call));
        match phase {
            Phase::Start => {
                self.each(&batch, row, |agent, memory| (self.start)(model, agent, memory))
            }
            _ => self.each(&batch, row, |agent, memory| (self.visit)(model, phase, agent, memory)),
        }
    }
}
