//! Trying one model by itself, in a test.

mod call;
pub(crate) mod model_host;
pub(crate) mod wiring;

use crate::private::Header;
use limbic_core::host::{Fault, Request};
use limbic_core::{Action, Barrier, Curve, Panel, Place, Plugin, Solid, Vec3};
use model_host::{ModelHost, Row, Schedule};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A place to try one model in a test, with no scenario and no other model.
///
/// The model is called in batches, as Limbic calls it. Its world is flat, walled and 100 m
/// square, with ticks of 0.1 s. Whatever it reads holds its default, or 0, until the test [feeds](Trial::feed)
/// it. Every method panics if the model refuses its parameters or goes wrong.
///
/// ```
/// use limbic_sdk::{Bench, prelude::*};
///
/// #[parameters]
/// struct Greedy {}
///
/// impl ActionSelector for Greedy {
///     type Memory = ();
///
///     fn select(&self, agent: Agent<'_>, (): &mut ()) -> Intent {
///         Intent::only(agent.strongest_motive())
///     }
/// }
///
/// export! { selector "greedy" => Greedy }
///
/// fn main() {
///     let mut trial = Bench::new(&PLUGIN, "greedy").actions(["graze", "flee"]).start();
///     assert_eq!(trial.feed("flee.motive", 0.6).step().action(), "flee");
/// }
/// ```
#[must_use]
pub struct Bench {
    plugin: Plugin,
    model: String,
    request: Request,
    seed: u64,
    /// Where the members of each population stand. The model's own comes last.
    positions: Vec<Vec<Vec3>>,
}

impl Bench {
    /// A bench for one of the models of `plugin`, which is the `PLUGIN` that [`export!`](crate::export) defines.
    /// The model's table has its name, and its population, `agents`, has one member at the origin.
    #[track_caller]
    pub fn new(plugin: &'static Header, model: &str) -> Self {
        let request =
            Request { params: json!({}), inputs: Map::new(), context: model_host::context(model) };
        let plugin = Plugin::linked(plugin).expect("the plugin lists its models");
        Self {
            plugin,
            model: model.to_owned(),
            request,
            seed: 1,
            positions: vec![vec![Vec3::ZERO]],
        }
    }

    /// Sets a parameter. A dotted key reaches into tables.
    pub fn set(mut self, key: &str, value: impl Serialize) -> Self {
        let place =
            key.split('.').fold(&mut self.request.params, |table: &mut Value, key| &mut table[key]);
        *place = json!(value);
        self
    }

    /// Adds actions. Each has the motive `NAME.motive`, its own name for a verb, and a speed of 1 m/s along
    /// the cue `NAME.cue`.
    pub fn actions<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        for name in names {
            let mut action = Action::new(name, Curve::constant(1.0));
            action.cues.push((format!("{name}.cue"), Curve::constant(1.0)));
            action.motivated = true;
            action.verb = Some(name.to_owned());
            self.request.context.actions.push(action);
        }
        self
    }

    /// Names the values of the signal `affect`.
    pub fn affects<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.request.context.affects = names.into_iter().map(str::to_owned).collect();
        self
    }

    /// Puts the model's own agents at these points. Their ids count from 0.
    pub fn agents(mut self, positions: impl IntoIterator<Item = Vec3>) -> Self {
        self.positions.pop();
        self.positions.push(positions.into_iter().collect());
        self
    }

    /// Adds another population, whose members stand still at these points.
    pub fn population(mut self, name: &str, positions: impl IntoIterator<Item = Vec3>) -> Self {
        self.request.context.populations.insert(0, name.to_owned());
        self.positions.insert(0, positions.into_iter().collect());
        self
    }

    /// Adds a named place.
    pub fn place(mut self, name: &str, at: Vec3, radius: f32) -> Self {
        self.request.context.places.push(Place { name: name.to_owned(), at, radius });
        self
    }

    /// Adds an obstacle, which blocks sight, or a fence, which does not. An agent that is steered into one stops.
    pub fn obstacle(mut self, solid: Solid) -> Self {
        let barrier = Barrier::new(solid.into(), !matches!(solid, Solid::Fence { .. }));
        self.request.context.solids.push(solid);
        self.request.context.surroundings.barriers.get_or_insert_default().push(barrier);
        self
    }

    /// Adds an odour, which agents give off as strongly as the signal `emits.NAME` says.
    pub fn odour(mut self, name: &str) -> Self {
        self.request.context.odours.push(name.to_owned());
        self
    }

    /// Gives the world another size, which is flat if it has no height, and perhaps joins its edges.
    pub fn world(mut self, size: Vec3, wraps: bool) -> Self {
        self.request.context.space = limbic_core::Space { size, wraps };
        self
    }

    /// Sets the length of a tick, in seconds.
    pub fn dt(mut self, seconds: f64) -> Self {
        self.request.context.dt = seconds;
        self
    }

    /// Sets the seed of all randomness.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Configures the model, and starts its agents.
    #[track_caller]
    pub fn start(self) -> Trial {
        let mut host = match ModelHost::new(&self.plugin, &self.model, self.request, self.seed) {
            Ok(host) => host,
            Err(problem) => panic!("`{}` cannot be configured: {problem}", self.model),
        };
        for (population, positions) in self.positions.iter().enumerate().rev() {
            host.add(population, positions.iter().copied());
        }
        or_panic(host.start());
        Trial { host, subject: 0 }
    }
}

/// A model running on a [`Bench`]. It is fed and read for one agent at a time, at first the one with id 0.
pub struct Trial {
    host: ModelHost,
    subject: u32,
}

impl Trial {
    /// Turns to the agent with this id.
    pub fn agent(&mut self, id: u32) -> &mut Self {
        self.subject = id;
        self
    }

    /// Holds a signal at this value until it is fed again.
    #[track_caller]
    pub fn feed(&mut self, signal: &str, value: f32) -> &mut Self {
        let column = self.column(signal);
        let subject = self.row().id;
        let rows = self.host.state.populations.iter_mut().flatten();
        let rows = rows.filter(|row| row.id == subject).chain([&mut self.host.state.world]);
        for row in rows {
            row.values[column] = value;
        }
        self
    }

    /// The same for a vector, such as a cue, `position` or `velocity`.
    #[track_caller]
    pub fn feed_vector(&mut self, signal: &str, value: Vec3) -> &mut Self {
        self.feed(&format!("{signal}.x"), value.x).feed(&format!("{signal}.y"), value.y);
        self.feed(&format!("{signal}.z"), value.z)
    }

    /// Runs one tick. Agents move if the model steers them, and a rule's meetings, deaths and births happen.
    #[track_caller]
    pub fn step(&mut self) -> &mut Self {
        or_panic(self.host.step(Schedule::InOrder));
        self
    }

    /// Runs for this many seconds.
    #[track_caller]
    pub fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / self.host.context().dt).round() as u64 {
            self.step();
        }
        self
    }

    /// The value of a signal. An environment's field is read where the agent stood in the last tick.
    #[track_caller]
    pub fn get(&self, signal: &str) -> f32 {
        self.row().values[self.column(signal)]
    }

    /// The same for a vector.
    #[track_caller]
    pub fn vector(&self, signal: &str) -> Vec3 {
        let x = self.get(&format!("{signal}.x"));
        let y = self.get(&format!("{signal}.y"));
        let z = self.get(&format!("{signal}.z"));
        Vec3::new(x, y, z)
    }

    /// The name of the chosen action.
    #[track_caller]
    pub fn action(&self) -> &str {
        &self.host.context().actions[self.get("action") as usize].name
    }

    /// The name of the affect.
    #[track_caller]
    pub fn affect(&self) -> &str {
        &self.host.affects()[self.get("affect") as usize]
    }

    /// The ids of the living, in every population. The model's own come first.
    pub fn living(&self) -> Vec<u32> {
        self.host.state.populations.iter().rev().flatten().map(|row| row.id).collect()
    }

    /// The panels that the inspector would show for the next tick. Asking changes nothing.
    #[track_caller]
    pub fn explain(&self) -> Vec<Panel> {
        or_panic(self.host.explain(self.row()))
    }

    #[track_caller]
    fn row(&self) -> &Row {
        let row = self.host.state.populations.iter().flatten().find(|row| row.id == self.subject);
        row.expect("the agent is alive")
    }

    #[track_caller]
    fn column(&self, signal: &str) -> usize {
        match self.host.find(signal) {
            Ok(column) => column,
            Err(problem) => panic!("{problem}"),
        }
    }
}

#[track_caller]
fn or_panic<T>(outcome: Result<T, Fault>) -> T {
    match outcome {
        Ok(value) => value,
        Err(fault) => panic!("the model {}", fault.message),
    }
}
