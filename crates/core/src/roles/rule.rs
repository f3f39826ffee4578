//! Models of consequence.

use crate::{Agent, Model};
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
    fn apply(&self, agent: Agent<'_>, memory: &mut Self::Memory) -> Deed;

    /// Settles a meeting that this agent proposed and the host granted, and says what becomes of the
    /// partner.
    fn meet(&self, agent: Agent<'_>, memory: &mut Self::Memory, partner: u32) -> Fate {
        let _ = (agent, memory, partner);
        Fate::Lives
    }
}

/// What a rule asks of the host for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Nothing.
    None,
    /// Remove the agent at the end of the tick.
    Die,
    /// Let it meet the agent with this id. The host grants each agent at most one meeting a tick, in a
    /// random order.
    Propose(u32),
}

/// What becomes of the partner in a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It goes on.
    Lives,
    /// It is removed at the end of the tick.
    Dies,
}
