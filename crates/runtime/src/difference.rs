//! Where two runs first decide differently.

use crate::Timeline;
use limbic_engine::{AgentState, ControlError, Simulation};

/// A creature that takes different actions in two runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The tick that the first run has reached.
    pub tick: u64,
    /// The creature's id.
    pub id: u32,
    /// The name of its population.
    pub population: String,
    /// The name of its action in each run.
    pub actions: [String; 2],
}

impl Difference {
    /// The creature of lowest id that is alive in both runs as they stand, and takes different actions.
    pub fn between(one: &Simulation, other: &Simulation) -> Option<Self> {
        let agents = one.populations().flat_map(|members| members.agents());
        let pairs = agents.filter_map(|agent| Some((agent, other.agent(agent.id).ok()?)));
        let differing = pairs.filter(|(own, theirs)| action(one, own) != action(other, theirs));
        let (own, theirs) = differing.min_by_key(|(own, _)| own.id)?;
        Some(Self {
            tick: one.tick(),
            id: own.id,
            population: one.plan().populations()[own.population].name().to_owned(),
            actions: [action(one, &own).to_owned(), action(other, &theirs).to_owned()],
        })
    }

    /// Takes two timelines through the same ticks from their start, and stops at the first difference, or else at
    /// the tick `until`.
    pub fn first(
        one: &mut Timeline,
        other: &mut Timeline,
        until: u64,
    ) -> Result<Option<Self>, ControlError> {
        for tick in one.copy_before(0).max(other.copy_before(0))..=until {
            one.seek(tick)?;
            other.seek(tick)?;
            if let Some(difference) = Self::between(one.now(), other.now()) {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }
}

fn action<'a>(run: &'a Simulation, agent: &AgentState) -> &'a str {
    let actions = run.plan().populations()[agent.population].actions();
    actions.get(agent.action).map_or("", String::as_str)
}
