//! One kind of creature: its signals, and the models that make its mind, in the order they run.

use super::draft::{Draft, in_order_of_need};
use super::own_models::{CURVES, CurvesParams, EPISODES, EpisodesParams};
use super::spawn::drawn;
use super::{MOST_PARTS, PublicView, Replay, Signal, Signals, Spawn, Stage, at_most};
use crate::scenario::spec;
use crate::{Catalog, Look};
use limbic_core::host::{Context, Distribution, Role};
use limbic_core::{Action, Curve, Episodes, Motor, Pad, Problem, Random, Solids};
use serde_json::Value;
use std::sync::Arc;

const MOST_SITUATIONS: usize = 4096;

/// One kind of creature.
pub struct Population {
    name: String,
    look: Look,
    travels: Vec<bool>,
    affect_table: Value,
    pub(crate) count: u32,
    pub(crate) spawn: Spawn,
    pub(crate) births: Option<Births>,
    pub(crate) replayed: Option<Replayed>,
    pub(crate) signals: Signals,
    pub(crate) radius: Radius,
    pub(crate) affect_column: Option<usize>,
    /// The stages before the agent moves, from its first sensor to its steering.
    pub(crate) mind: Vec<Stage>,
    /// The stages after it moves.
    pub(crate) rules: Vec<Stage>,
    /// For each of the scenario's odours, the column of what this population emits.
    pub(crate) emits: Vec<Option<usize>>,
    /// What others see of it, if any model looks.
    pub(crate) public_view: Option<PublicView>,
}

/// How a population breeds.
pub(crate) struct Births {
    /// The most that it may grow to.
    pub(crate) cap: usize,
    /// Where its children appear.
    pub(crate) spawn: Spawn,
}

/// The tracks that a population follows.
pub(crate) struct Replayed {
    pub(crate) replay: Arc<Replay>,
    /// The column that holds the number of each agent's segment.
    pub(crate) column: usize,
}

/// The size of a population's bodies.
pub(crate) struct Radius {
    distribution: Distribution,
    pub(crate) column: usize,
}

impl Radius {
    pub(crate) fn draw(&self, seed: u64, id: u32) -> f32 {
        self.distribution.draw(&mut Random::keyed(seed, id, 0, Random::purpose("radius"))).max(0.0)
    }
}

impl Population {
    /// Its name in the scenario.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it is drawn.
    pub fn look(&self) -> &Look {
        &self.look
    }

    /// The tracks that it follows, if it does not steer for itself.
    pub fn replay(&self) -> Option<&Replay> {
        self.replayed.as_ref().map(|replayed| &*replayed.replay)
    }

    /// The names of its actions.
    pub fn actions(&self) -> &[String] {
        self.signals.get("action").map_or(&[], Signal::labels)
    }

    /// Whether the action with this index tries to go anywhere, which takes at least one cue.
    pub fn travels(&self, action: usize) -> bool {
        self.travels.get(action) == Some(&true)
    }

    /// The names of its affects. There are none without an affect model.
    pub fn affects(&self) -> &[String] {
        self.signals.get("affect").map_or(&[], Signal::labels)
    }

    /// What the scenario wrote for its affect model: a name, a table, a list of them, or null.
    pub fn affect_table(&self) -> &Value {
        &self.affect_table
    }

    /// Every number that can be read for one of its agents.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.signals.numbers()
    }

    /// The one of those that has this name.
    pub fn signal(&self, name: &str) -> Option<&Signal> {
        self.signals.find(name, false).ok()
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.mind.iter().chain(&self.rules)
    }

    /// The stage that writes a column. The body's have none, apart from those of the selector's choice.
    pub(crate) fn writer(&self, column: usize) -> Option<&Stage> {
        let body = self.signals.body;
        if (body.action()..body.activation(self.actions().len())).contains(&column) {
            return self.mind.iter().find(|stage| stage.role == Some(Role::Selector));
        }
        self.stages().find(|stage| stage.columns.contains(&column))
    }

    /// Whether the first agents have anywhere to appear.
    pub(crate) fn check_room(&self) -> Result<(), Problem> {
        let path = ["populations", self.name(), "spawn"];
        self.spawn.check_room().map_err(|problem| problem.under(&path))
    }

    /// Whether children have, if it breeds.
    pub(super) fn check_room_for_births(&self) -> Result<(), Problem> {
        let Some(births) = &self.births else { return Ok(()) };
        let path = ["populations", self.name(), "births", "spawn"];
        births.spawn.check_room().map_err(|problem| problem.under(&path))
    }

    pub(super) fn new(
        name: &str,
        written: &spec::Population,
        replay: Option<Arc<Replay>>,
        catalog: &Catalog,
        context: &Context,
        world: &Signals,
        solid_index: &Solids,
    ) -> Result<Self, Problem> {
        let path = ["populations", name];
        let here = |problem: Problem| problem.under(&path);
        check_parts(written).map_err(here)?;
        let count = count(written).map_err(here)?;
        let (actions, action_curves) = actions(written);
        let context = Context { population: Some(name.to_owned()), actions, ..context.clone() };
        let (mut mind, mut rules) = drafts(written, action_curves, catalog, &path, &context)?;

        if written.births.is_none() && rules.iter().any(Draft::breeds) {
            let problem = Problem::new(
                "this population has a rule that makes children, and no limit to its growth",
            );
            return Err(here(problem.help("add `births = { cap = N }`").in_key()));
        }

        let names: Vec<String> = written.actions.keys().cloned().collect();
        let mut signals = Signals::of_population(world, &names).map_err(here)?;
        let radius = Radius {
            distribution: drawn(&written.radius).map_err(|problem| here(problem.at("radius")))?,
            column: signals.add_private("the body"),
        };
        // The digest keeps a saved run from going on with other tracks.
        let replayed = replay.map(|replay| {
            let column = signals.add_private(&format!("the tracks {:016x}", replay.digest()));
            Replayed { replay, column }
        });
        mind.iter_mut().chain(&mut rules).try_for_each(|draft| draft.claim(&mut signals))?;
        for (action, written) in &written.actions {
            for cue in written.cues.keys() {
                signals.find(cue, true).map_err(|problem| {
                    here(problem.under(&["actions", action, "cues", cue]).in_key())
                })?;
            }
        }
        let wire = |drafts: Vec<Draft>| {
            drafts.into_iter().map(|draft| draft.wire(&signals, &context)).collect::<Result<_, _>>()
        };
        let (mind, rules) = (wire(mind)?, wire(rules)?);
        let emitted = |odour: &String| signals.get(&format!("emits.{odour}"))?.column();
        let spawn = |spawn, key: &[&str]| {
            Spawn::new(spawn, &context.space, &context.places, solid_index)
                .map_err(|problem| here(problem.under(key)))
        };
        let births = written.births.as_ref().map(|births| {
            if births.cap < count {
                let problem =
                    Problem::new(format!("the population starts above this cap, at {count}"));
                return Err(here(
                    problem.help("raise the cap, or lower `count`").under(&["births", "cap"]),
                ));
            }
            let area = births.spawn.as_ref().unwrap_or(&written.spawn);
            Ok(Births { cap: births.cap as usize, spawn: spawn(area, &["births", "spawn"])? })
        });
        Ok(Self {
            name: name.to_owned(),
            look: written.look.clone(),
            travels: written.actions.values().map(|action| !action.cues.is_empty()).collect(),
            affect_table: written.affect.clone().unwrap_or_default(),
            count,
            replayed,
            spawn: spawn(&written.spawn, &["spawn"])?,
            births: births.transpose()?,
            radius,
            affect_column: signals.get("affect").and_then(Signal::column),
            mind,
            rules,
            emits: context.odours.iter().map(emitted).collect(),
            public_view: None,
            signals,
        })
    }
}

/// How many to spawn at the start. Tracks bring their own.
fn count(written: &spec::Population) -> Result<u32, Problem> {
    match (&written.replay, &written.births) {
        (Some(_), Some(_)) => Err(Problem::new("a population that replays tracks cannot breed")
            .help("remove `births`, and the rule that makes children")
            .at("births")
            .in_key()),
        (Some(_), None) => Ok(0),
        (None, _) => written.count.ok_or_else(|| {
            let help = "add `count = …`. How many there are at the start.";
            Problem::new("`count` is missing").help(help).in_key()
        }),
    }
}

fn check_parts(written: &spec::Population) -> Result<(), Problem> {
    let stacked = written.affect.as_ref().and_then(Value::as_array).map_or(0, Vec::len);
    let counts = [
        ("traits", written.traits.len()),
        ("sensors", written.sensors.len()),
        ("affect", stacked),
        ("actions", written.actions.len()),
        ("emits", written.emits.len()),
        ("rules", written.rules.len()),
    ];
    for (key, count) in counts {
        at_most(count, MOST_PARTS, "entries here").map_err(|problem| problem.at(key))?;
    }
    let (message, help) = match written.actions.len() {
        0 if written.selector.is_some() => (
            "the selector has no actions to choose from",
            "add a table such as [populations.NAME.actions.graze]",
        ),
        2.. if written.selector.is_none() => (
            "nothing chooses among this population's actions",
            "add `selector = \"…\"`; `limbic list` shows the selectors",
        ),
        _ if written.steering.is_none()
            && written.actions.values().any(|action| !action.cues.is_empty()) =>
        {
            (
                "nothing follows the cues of this population's actions",
                "add `steering = \"…\"`; `limbic list` shows the steering models",
            )
        }
        _ => return Ok(()),
    };
    Err(Problem::new(message).help(help).in_key())
}

/// The actions as models see them, and the signals that the engine must write for them. A speed or a
/// weight that varies becomes a signal, so that it is the same under every steering model.
fn actions(written: &spec::Population) -> (Vec<Action>, Vec<(String, Curve)>) {
    let mut signals = Vec::new();
    let mut actions = Vec::new();
    for (name, action) in &written.actions {
        let motive = action.motive.as_ref().map_or(Curve::constant(0.0), |motive| motive.0.clone());
        signals.push((format!("{name}.motive"), motive));
        let mut settle = |signal: String, curve: &Curve| match curve.as_constant() {
            Some(value) => Curve::constant(value),
            None => {
                signals.push((signal.clone(), curve.clone()));
                Curve::signal(&signal)
            }
        };
        let mut seen = Action::new(name, settle(format!("{name}.speed"), &action.speed));
        let weight = |(cue, weight): (&String, _)| {
            (cue.clone(), settle(format!("{name}.cues.{cue}"), weight))
        };
        seen.cues = action.cues.iter().map(weight).collect();
        seen.motivated = action.motive.is_some();
        seen.pad = action.pad.map(|point| Pad(point.into()));
        seen.verb.clone_from(&action.verb);
        actions.push(seen);
    }
    (actions, signals)
}

/// Configures the stages that come before the move, and those that come after it.
fn drafts(
    written: &spec::Population,
    action_curves: Vec<(String, Curve)>,
    catalog: &Catalog,
    path: &[&str],
    context: &Context,
) -> Result<(Vec<Draft>, Vec<Draft>), Problem> {
    let model = |role, key: &[&str], written, context: &Context| {
        Draft::of_model(catalog, role, written, path, key, context)
    };
    let curves = |key: &[&str], signals| {
        Draft::of_own(CURVES, CurvesParams { signals }, &[path, key].concat(), context)
    };

    let traits = written
        .traits
        .iter()
        .map(|(name, curve)| curves(&["traits", name], vec![(name.clone(), curve.clone())]));
    let sensors = written
        .sensors
        .iter()
        .map(|(name, table)| model(Role::Sensor, &["sensors", name], table, context));
    let mut mind = in_order_of_need(traits.chain(sensors).collect::<Result<_, _>>()?)?;

    let sensed = mind.len();
    let context = &Context {
        situations: situations(&mind).map_err(|problem| problem.under(path))?,
        ..context.clone()
    };
    match &written.affect {
        Some(Value::Array(stack)) => {
            for (index, table) in stack.iter().enumerate() {
                let mut draft =
                    model(Role::Affect, &["affect", &index.to_string()], table, context)?;
                if index + 1 < stack.len() {
                    draft.yield_shared_outputs();
                }
                mind.push(draft);
            }
        }
        Some(table) => mind.push(model(Role::Affect, &["affect"], table, context)?),
        None => {}
    }
    let mut informed =
        Context { affects: mind.last().map(Draft::affects).unwrap_or_default(), ..context.clone() };
    if !action_curves.is_empty() {
        mind.push(curves(&["actions"], action_curves)?);
    }
    if let Some(table) = &written.selector {
        let selector = model(Role::Selector, &["selector"], table, &informed)?;
        informed.motor = Motor::SIGNALS.iter().any(|channel| selector.writes(channel));
        mind.push(selector);
    }
    if let Some(table) = written.steering.as_ref().filter(|_| written.replay.is_none()) {
        mind.push(model(Role::Steering, &["steering"], table, &informed)?);
    }

    let rules = written
        .rules
        .iter()
        .map(|(name, table)| model(Role::Rule, &["rules", name], table, &informed));
    let mut rules: Vec<_> = rules.collect::<Result<_, _>>()?;
    if !written.emits.is_empty() {
        let emissions =
            written.emits.iter().map(|(odour, share)| (format!("emits.{odour}"), share.0.clone()));
        rules.push(curves(&["emits"], emissions.collect())?);
    }
    if mind.iter().chain(&rules).any(|draft| draft.reads(Episodes::SIGNALS[0])) {
        let params = EpisodesParams { longest: written.episode.clone() };
        mind.insert(
            sensed,
            Draft::of_own(EPISODES, params, &[path, &["episode"]].concat(), context)?,
        );
    }
    Ok((mind, rules))
}

fn situations(sensors: &[Draft]) -> Result<usize, Problem> {
    match sensors.iter().find_map(Draft::situations) {
        None => Ok(1),
        Some(count @ ..=MOST_SITUATIONS) => Ok(count),
        Some(_) => Err(Problem::new(format!(
            "the signal `situation` must count from 0 to less than {MOST_SITUATIONS}"
        ))
        .help("write it with a sensor that states its range, or give this signal another name")
        .in_key()),
    }
}
