//! The models that a plugin's crate offers, and how each role is run.

use super::runner::{Layout, Runner, environment, per_agent, whole_batch};
use super::shield::{Shielded, shield};
use super::{Declaration, ModelInfo, Phase, Request, Role, Slot, body, outcome, params};
use crate::{
    ActionSelector, AffectModel, Agent, BatchModel, Environment, Feelings, MeetingOutcome, Model,
    Output, Partner, Problem, Rule, RuleOutcome, Sensor, Steering,
};
use serde_json::Value;

/// The help that marks a problem as the plugin's fault. The host, which knows the plugin, rewrites it.
pub(super) const PLUGINS_FAULT: &str = "this is a fault in the plugin: tell its author";

/// A model that is ready to run, and what it needs.
pub(super) type Built = (Box<dyn Runner>, Declaration);

/// A model that a plugin offers.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    name: &'static str,
    role: Role,
    schema: fn() -> Value,
    configure: fn(&Request) -> Result<Built, Problem>,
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
        Self::of::<M>(name, Role::Environment, environment::<M>)
    }

    /// Offers a sensor that steps a whole batch.
    pub const fn batch_sensor<M: BatchModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Sensor, |request| whole_batch::<M>(Role::Sensor, request))
    }

    /// Offers an affect model that steps a whole batch.
    pub const fn batch_affect<M: BatchModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Affect, |request| whole_batch::<M>(Role::Affect, request))
    }

    /// Offers a selector that steps a whole batch.
    pub const fn batch_selector<M: BatchModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Selector, |request| whole_batch::<M>(Role::Selector, request))
    }

    /// Offers a steering model that steps a whole batch.
    pub const fn batch_steering<M: BatchModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Steering, |request| whole_batch::<M>(Role::Steering, request))
    }

    /// Offers a rule that steps a whole batch.
    pub const fn batch_rule<M: BatchModel>(name: &'static str) -> Self {
        Self::of::<M>(name, Role::Rule, |request| whole_batch::<M>(Role::Rule, request))
    }

    const fn of<M: Model>(
        name: &'static str,
        role: Role,
        configure: fn(&Request) -> Result<Built, Problem>,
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

    /// Builds the named one of `offers` for one place in a scenario.
    pub fn configure(
        offers: &[Self],
        name: &str,
        request: &Request,
    ) -> Result<(Shielded, Declaration), Problem> {
        let unknown = || Problem::unknown("model", name, offers.iter().map(Self::name));
        let offer = offers.iter().find(|offer| offer.name == name).ok_or_else(unknown)?;
        build_shielded(name, || (offer.configure)(request))
    }
}

/// Builds a model, and turns a panic of its constructor into a problem.
pub(super) fn build_shielded(
    name: &str,
    build: impl FnOnce() -> Result<Built, Problem>,
) -> Result<(Shielded, Declaration), Problem> {
    match shield(build) {
        Ok(built) => built.map(|(runner, declaration)| (Shielded::new(runner), declaration)),
        Err(panic) => Err(Problem::new(format!("`{name}` {panic}")).help(PLUGINS_FAULT)),
    }
}
