//! Finding an agent or a signal in a simulation.

use limbic_runtime::{AgentState, Members, Simulation};

#[derive(Clone, Copy)]
pub(super) struct FoundAgent {
    pub(super) population: usize,
    /// Its row in that population.
    pub(super) row: usize,
    pub(super) agent: AgentState,
}

pub(super) fn find(simulation: &Simulation, id: u32) -> Option<FoundAgent> {
    for (population, members) in simulation.populations().enumerate() {
        for (row, agent) in members.agents().enumerate() {
            if agent.id == id {
                return Some(FoundAgent { population, row, agent });
            }
        }
    }
    None
}

/// Each member's value of a signal, or none if there is no such signal.
pub(super) fn column(members: &Members<'_>, name: &str) -> Vec<f32> {
    let signal = members.population().signal(name);
    signal.and_then(|signal| members.values(signal).ok()).unwrap_or_default()
}
