//! Things that happen at set times. All are checked at load, as the scenario will stand by then.

use super::{CompiledWorld, Spawn, at_most, read, scenery};
use crate::scenario::{Document, spec};
use crate::{Catalog, ScenarioError};
use limbic_core::Problem;
use serde_json::{Map, Value};

const MOST_EVENTS: usize = 1000;

pub(crate) struct TimedEvent {
    pub(crate) name: String,
    /// It happens before this tick is run.
    pub(crate) tick: u64,
    pub(crate) effect: Effect,
}

pub(crate) enum Effect {
    Add {
        population: usize,
        count: u32,
        spawn: Spawn,
    },
    Remove {
        population: usize,
    },
    /// Go over to the compiled with this index.
    Set(usize),
}

/// Lists the events in order of time, and adds to `worlds` one for each event that sets something.
pub(super) fn compile(
    scenario: &spec::Scenario,
    document: &Document,
    catalog: &Catalog,
    worlds: &mut Vec<CompiledWorld>,
) -> Result<Vec<TimedEvent>, ScenarioError> {
    at_most(scenario.events.len(), MOST_EVENTS, "events")
        .map_err(|problem| document.error(problem.at("events")))?;
    let mut written: Vec<_> = scenario.events.iter().collect();
    written.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
    let mut current = document.clone();
    let mut events = Vec::new();
    for (name, event) in written {
        let refuse = |problem: Problem| document.error(problem.under(&["events", name]));
        check_keys(event).map_err(refuse)?;
        // The allowance keeps 0.3 s at tick 3 of 0.1 s, where the quotient is a hair above 3.
        let tick = (event.at / scenario.world.dt - 1e-6).ceil() as u64;
        if event.set.is_some() {
            current =
                current.overlaid(&["events", name, "set"], format!("after the event `{name}`"));
            let (_, compiled) = read(&current, catalog)?;
            check_layout(&worlds[0], &compiled)
                .map_err(|problem| refuse(problem.at("set").in_key()))?;
            events.push(TimedEvent { name: name.clone(), tick, effect: Effect::Set(worlds.len()) });
            worlds.push(compiled);
        }
        let find = |population: &String, key: &str| {
            let unknown = || {
                refuse(
                    Problem::unknown("population", population, scenario.populations.keys()).at(key),
                )
            };
            scenario.populations.get_index_of(population).ok_or_else(unknown)
        };
        if let Some(population) = &event.remove {
            events.push(TimedEvent {
                name: name.clone(),
                tick,
                effect: Effect::Remove { population: find(population, "remove")? },
            });
        }
        if let Some(population) = &event.add {
            let (population, compiled) = (find(population, "add")?, &worlds[worlds.len() - 1]);
            if compiled.populations[population].replay.is_some() {
                let problem = Problem::new("this population replays tracks, so none can be added");
                return Err(refuse(problem.help("add them to the tracks instead").at("add")));
            }
            let spawn = match &event.spawn {
                Some(spawn) => Spawn::new(
                    spawn,
                    &scenery::space(&scenario.world),
                    &compiled.places,
                    &compiled.solid_index,
                )
                .map_err(|problem| refuse(problem.at("spawn")))?,
                None => compiled.populations[population].spawn.clone(),
            };
            events.push(TimedEvent {
                name: name.clone(),
                tick,
                effect: Effect::Add { population, count: event.count.unwrap_or(1), spawn },
            });
        }
    }
    Ok(events)
}

fn check_keys(event: &spec::Event) -> Result<(), Problem> {
    if event.add.is_none() {
        let stray = [("count", event.count.is_some()), ("spawn", event.spawn.is_some())];
        if let Some((key, _)) = stray.iter().find(|(_, given)| *given) {
            let problem = Problem::new(format!("`{key}` goes with `add`"));
            return Err(problem
                .help("write `add = \"POPULATION\"` too, or remove this key")
                .at(key)
                .in_key());
        }
        if event.remove.is_none() && event.set.is_none() {
            return Err(Problem::new("this event does nothing")
                .help("give it `add`, `remove` or `set`")
                .in_key());
        }
    }
    event
        .set
        .as_ref()
        .map_or(Ok(()), |set| check_set(set).map_err(|problem| problem.at("set").in_key()))
}

/// Refuses changes that could have no effect once the run has begun.
fn check_set(set: &Map<String, Value>) -> Result<(), Problem> {
    const OPEN: [&str; 5] = ["environments", "places", "obstacles", "fences", "populations"];
    if let Some(key) = set.keys().find(|key| !OPEN.contains(&key.as_str())) {
        let problem = Problem::new(format!("an event cannot set `{key}`"));
        return Err(problem.help(format!("it can set keys under {}", OPEN.join(", "))).at(key));
    }
    let mut populations = set.get("populations").and_then(Value::as_object).into_iter().flatten();
    match populations.find(|(_, changes)| changes.get("count").is_some()) {
        Some((name, _)) => Err(Problem::new("`count` is the number at the start")
            .help(format!("write `add = \"{name}\"` or `remove = \"{name}\"` in the event"))
            .under(&["populations", name, "count"])),
        None => Ok(()),
    }
}

fn check_layout(before: &CompiledWorld, after: &CompiledWorld) -> Result<(), Problem> {
    let Some(part) = after.first_difference(&before.layout()) else { return Ok(()) };
    Err(Problem::new(format!("this event would change what the run keeps, starting at {part}"))
        .help("an event cannot change models, signals or actions, or turn a number into a range or a curve; use a variant, or let the value follow a trait and set that"))
}
