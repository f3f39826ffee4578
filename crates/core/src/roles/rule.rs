//! Models of consequence.

use crate::{Agent, Model, Panel};
use bytemuck::Pod;

/// Changes stocks, ends lives, and settles whatever takes two agents. Rules run after agents move.
pub trait Rule: Model {
    /// What it remembers about each agent.
    type Memory: Pod;

    /// Prepares a newborn agent.
    fn start(&self, agent: Agent<'_>, memory: &mut Self::Memory) {
        let _ = (agent, memory);
    }

    /// Applies the rule to one agent.
    fn apply(&self, agent: Agent<'_>, memory: &mut Self::Memory) -> RuleOutcome;

    /// Shows how it came to what it has just done for this agent. It is called on a copy, straight after
    /// a step, and only when somebody asks.
    fn explain(&self, agent: Agent<'_>, memory: &Self::Memory) -> Vec<Panel> {
        let _ = (agent, memory);
        Vec::new()
    }

    /// Settles a meeting that this agent proposed and the host granted.
    fn meet(
        &self,
        agent: Agent<'_>,
        memory: &mut Self::Memory,
        partner: Partner<'_, Self::Memory>,
    ) -> MeetingOutcome {
        let _ = (agent, memory, partner);
        MeetingOutcome::Part
    }
}

/// The other side of a meeting.
#[derive(Debug)]
pub enum Partner<'a, Memory> {
    /// A member of the same population, as it is now, and the rule's memory of it. The rule can change
    /// both sides at once, so nothing that they exchange is lost.
    Kin(Agent<'a>, &'a mut Memory),
    /// The id of a member of another population.
    Stranger(u32),
}

/// What a rule asks of the host for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleOutcome {
    /// Nothing.
    None,
    /// Remove the agent at the end of the tick.
    Die,
    /// Let it meet the agent with this id. The host grants each agent at most one meeting a tick, in a
    /// random order.
    Propose(u32),
}

/// What comes of a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeetingOutcome {
    /// Both go on.
    Part,
    /// The partner is removed at the end of the tick.
    Kill,
    /// A child of the two joins the agent's population at the end of the tick. Models see its
    /// [parents](Agent::parents) as they start it.
    Conceive,
}
