//! Models of every role behind one interface, which is all that the plugin boundary has to carry.

use super::runner::{Layout, Ready, per_agent};
use super::{CrowdParts, Declaration, ModelInfo, Request, Role, Slot, body, outcome, params};
use crate::{
    ActionSelector, AffectModel, Agent, BATCH, Emission, Environment, Feelings, MeetingOutcome,
    Model, Output, Panel, Partner, Problem, Rule, RuleOutcome, Sensor, Steering,
};
use glam::Vec3;
use serde_json::Value;
use std::cell::Cell;

/// One signal for a whole batch. Rows past the end of the batch hold nothing of meaning.
pub type Column = [Cell<f32>; BATCH];

/// Why a model is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The agents have just been born.
    Start,
    /// It is the model's turn in the tick.
    Step,
    /// Some of a rule's proposals have been granted. Each proposer is followed by its partner.
    Meet,
    /// The agents have just been born of parents. Each child is followed by its two.
    Birth,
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

/// A configured model. An environment answers the last two methods, and any other model the first two.
pub trait Instance: Send + Sync {
    /// Updates a batch of agents.
    fn run(&self, phase: Phase, call: Call<'_>, row: &RowTracker) {
        let _ = (phase, call, row);
    }

    /// Takes a batch of one agent through a step, and says how it went.
    fn explain(&self, call: Call<'_>, row: &RowTracker) -> Vec<Panel> {
        let _ = (call, row);
        Vec::new()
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
            per_agent(request, M::start, M::explain, |_, _| {
                |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| model.sense(agent, memory)
            })
        })
    }

    /// Offers an affect model.
    pub const fn affect<M: AffectModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Affect, |request| {
            per_agent(request, M::start, M::explain, |model, setup| {
                let feelings = Feelings::new(setup, model.labels());
                move |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| {
                    feelings.set(agent, model.appraise(agent, memory));
                }
            })
        })
    }

    /// Offers a selector.
    pub const fn selector<M: ActionSelector>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Selector, |request| {
            per_agent(request, M::start, M::explain, |_, _| {
                |model: &M, _, agent: Agent<'_>, memory: &mut M::Memory| {
                    let intent = model.select(agent, memory);
                    let known = |action: crate::ActionId| {
                        assert!(
                            action.index() < agent.batch.constants.actions,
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
            per_agent(request, M::start, M::explain, |_, _| {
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
            per_agent(request, M::start, M::explain, |_, setup| {
                let (first, breeds) = (setup.slot(Slot::Outcome), setup.has_said_it_breeds());
                let (code, partner) = (Output(first), Output(first + 1));
                move |model: &M, layout: Layout, agent: Agent<'_>, memory: &mut M::Memory| {
                    let meet = |memory, partner: Partner<'_, _>| match model
                        .meet(agent, memory, partner)
                    {
                        MeetingOutcome::Part => outcome::NONE,
                        MeetingOutcome::Kill => outcome::KILL,
                        MeetingOutcome::Conceive if breeds => outcome::CONCEIVE,
                        MeetingOutcome::Conceive => {
                            panic!("a rule that conceives must call `Setup::breeds`")
                        }
                    };
                    let outcome = match (agent.batch.phase, agent.get(code)) {
                        (Phase::Meet, outcome::MET_KIN) => {
                            let kin = Agent { row: agent.row + 1, ..agent };
                            layout.with(kin, |theirs| meet(memory, Partner::Kin(kin, theirs)))
                        }
                        (Phase::Meet, _) => {
                            meet(memory, Partner::Stranger(agent.get(partner).to_bits()))
                        }
                        _ => match model.apply(agent, memory) {
                            RuleOutcome::None => outcome::NONE,
                            RuleOutcome::Die => outcome::DIE,
                            RuleOutcome::Propose(id) => {
                                agent.set(partner, f32::from_bits(id));
                                outcome::PROPOSE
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
