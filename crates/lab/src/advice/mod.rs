//! Advice on a scenario that runs, but probably does not do what its author meant.
//!
//! It follows section VI-F of Headleand, Teahan and Ap Cenydd, "Action Selection Through Affective
//! States Modelling": a value held at an extreme is a fault in sensing, and wrong behaviour from sound
//! values is a fault in the affects. It serves any model, and speaks only of the dimensions and affects
//! that the scenario itself names, since those are the ones that its author can move.

mod history;
mod limits;

use history::{AgentHistory, Observation};
use limbic_core::Solids;
use limbic_engine::{Members, Plan, Population, Simulation};
use limits::LimitCounter;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// A run that is cut shorter than this many seconds has not had time to show anything.
const LEAST_SECONDS: f64 = 20.0;
/// About how many of a population's agents are followed one by one.
const FOLLOWED: u32 = 1024;

/// Watches a run, and then says what looks mistuned. It only reads, so it cannot change the run, and it
/// can be saved beside a checkpoint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Adviser {
    populations: Vec<PopulationHistory>,
}

/// What has been seen of one population.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct PopulationHistory {
    counters: Vec<LimitCounter>,
    reached: Vec<bool>,
    /// An agent is followed if its id has none of these bits.
    mask: u32,
    histories: BTreeMap<u32, AgentHistory>,
}

impl Adviser {
    /// For a run that is about to take its first step.
    pub(crate) fn new(plan: &Plan) -> Self {
        let seen = |population: &Population| PopulationHistory {
            counters: LimitCounter::all(population),
            reached: vec![false; population.affects().len()],
            mask: 0,
            histories: BTreeMap::new(),
        };
        Self { populations: plan.populations().iter().map(seen).collect() }
    }

    /// Looks at the run after a step. It should see every one.
    pub(crate) fn observe(&mut self, simulation: &Simulation) {
        let dt = simulation.plan().dt();
        // What changes slowly is looked at about once a second.
        let is_slow_tick = simulation.tick().is_multiple_of((1.0 / dt).max(1.0) as u64);
        let solids =
            is_slow_tick.then(|| Solids::new(simulation.plan().space(), simulation.solids(), 2.0));
        let observation = Observation { time: simulation.time(), dt, solids: solids.as_ref() };
        for (seen, members) in self.populations.iter_mut().zip(simulation.populations()) {
            seen.observe(&members, &observation);
            if is_slow_tick {
                for counter in seen.counters.iter_mut() {
                    counter.read(&members);
                }
            }
        }
    }

    /// Each thing that looks mistuned, with what to try, as a paragraph that names its population.
    pub(crate) fn advice(&self, simulation: &Simulation) -> Vec<String> {
        let whole = simulation.tick() >= simulation.plan().steps();
        if !whole && simulation.time() < LEAST_SECONDS {
            return Vec::new();
        }
        let mut paragraphs = Vec::new();
        for (seen, population) in self.populations.iter().zip(simulation.plan().populations()) {
            for advice in seen.advice(population, whole) {
                paragraphs.push(format!("{}: {advice}", population.name()));
            }
        }
        paragraphs
    }
}

impl PopulationHistory {
    fn observe(&mut self, members: &Members<'_>, observation: &Observation<'_>) {
        let population = members.population();
        if population.actions().is_empty() && population.affects().is_empty() {
            return;
        }
        if members.len() as u32 / (self.mask + 1) > FOLLOWED {
            self.mask = (members.len() as u32).div_ceil(FOLLOWED).next_power_of_two() - 1;
            self.histories.retain(|id, _| id & self.mask == 0);
        }
        for agent in members.agents() {
            if let Some(reached) = self.reached.get_mut(agent.affect) {
                *reached = true;
            }
            if agent.id & self.mask == 0 {
                let history = self
                    .histories
                    .entry(agent.id)
                    .or_insert_with(|| AgentHistory::new(observation.time));
                history.observe(&agent, population, observation);
            }
        }
    }

    /// A run that is not `whole` was stopped before the scenario's end.
    fn advice(&self, population: &Population, whole: bool) -> Vec<String> {
        if self.histories.is_empty() {
            return Vec::new();
        }
        let table = population.affect_table();
        let affects = population.affects();
        let written = |affect: usize| affects.len() > 1 && entry(table, &affects[affect]).is_some();
        let mut advice: Vec<_> =
            self.counters.iter().filter_map(|counter| counter.advice(whole)).collect();
        let unreached =
            (0..affects.len()).filter(|affect| !self.reached[*affect] && written(*affect));
        let unreached: Vec<_> = unreached.map(|affect| format!("`{}`", affects[affect])).collect();
        if !unreached.is_empty() {
            advice.push(format!(
                "no agent {} felt {}. Move an affect toward the origin, or toward the values that \
                 its dimensions do take, to make it likelier.",
                if whole { "ever" } else { "has yet" },
                listed(&unreached, "or")
            ));
        }
        advice.extend(history::advice(&self.histories, population, self.mask != 0, written));
        advice
    }
}

/// What a table, or any table within it, holds under `key`.
fn entry<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    match table {
        Value::Object(inner) => {
            inner.values().find_map(|inner| entry(inner, key)).or(inner.get(key))
        }
        Value::Array(stack) => stack.iter().find_map(|inner| entry(inner, key)),
        _ => None,
    }
}

fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}
