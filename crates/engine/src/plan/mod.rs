//! A scenario in which every name has been resolved and every value checked, so that a tick handles
//! no text and meets no bad input.

mod draft;
mod events;
mod own_models;
mod population;
mod public_view;
mod replay;
mod scenery;
mod signals;
mod spawn;
mod stage;

pub(crate) use events::{Effect, TimedEvent};
pub use population::Population;
pub(crate) use public_view::{PublicView, Published};
pub use replay::Replay;
pub(crate) use replay::TrackSegment;
pub use signals::Signal;
pub(crate) use signals::{BodyColumns, Signals, Storage};
pub(crate) use spawn::Spawn;
pub(crate) use stage::{Birth, Source, Stage, Supply};

use crate::scenario::{Document, spec};
use crate::{Catalog, Entry, Recipe, ScenarioError};
use draft::Draft;
use limbic_core::host::{Context, Declaration, Request, Role, params};
use limbic_core::{Place, Problem, Solid, Solids, Space};
use serde_json::Value;
use std::path::Path;

/// The most populations, and the most models or actions that one population can have.
const MOST_PARTS: usize = 256;
/// The most memory that agents may take, in bytes.
const MOST_BYTES: u64 = 16 << 30;

/// A checked scenario. Any number of [simulations](crate::Simulation) can share one.
pub struct Plan {
    recipe: Recipe,
    document: Document,
    scenario: Value,
    claims: serde_json::Map<String, Value>,
    experiment: serde_json::Map<String, Value>,
    description: String,
    seed: u64,
    steps: u64,
    dt: f64,
    space: Space,
    models: Vec<Entry>,
    /// The scenario as written, and then as each event that sets something leaves it.
    pub(crate) worlds: Vec<CompiledWorld>,
    /// In order of time.
    pub(crate) events: Vec<TimedEvent>,
}

/// The scenery and the configured models, between one change of parameters and the next.
pub(crate) struct CompiledWorld {
    pub(crate) places: Vec<Place>,
    pub(crate) solids: Vec<Solid>,
    pub(crate) solid_index: Solids,
    pub(crate) environments: Vec<Stage>,
    pub(crate) world: Signals,
    pub(crate) odours: Vec<String>,
    pub(crate) populations: Vec<Population>,
}

impl Plan {
    /// Checks a scenario and configures its models.
    pub fn new(recipe: &Recipe, catalog: &Catalog) -> Result<Self, ScenarioError> {
        let document = Document::new(recipe)?;
        let (scenario, compiled) = read(&document, catalog)?;
        let space = scenery::space(&scenario.world);
        let mut worlds = vec![compiled];
        let events = events::compile(&scenario, &document, catalog, &mut worlds)?;
        check_size(&worlds[0], &events).map_err(|problem| document.error(problem))?;
        let stages = || worlds.iter().flat_map(|compiled| compiled.stages());
        let used = |entry: &&Entry| {
            stages().flat_map(|stage| &stage.model).any(|name| entry.answers_to(name))
        };
        Ok(Self {
            recipe: recipe.clone(),
            claims: scenario.claims,
            experiment: scenario.experiment,
            scenario: document.value().map_err(|problem| document.error(problem))?,
            document,
            description: scenario.description,
            seed: scenario.seed,
            steps: scenario.world.steps,
            dt: scenario.world.dt,
            space,
            models: catalog.entries().iter().filter(used).cloned().collect(),
            worlds,
            events,
        })
    }

    /// What it was built from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The scenario as written, with its variant and overrides laid over it.
    pub fn scenario(&self) -> &Value {
        &self.scenario
    }

    /// The JSON Schema of a scenario. Each model's table has [a schema of its own](Entry::info).
    pub fn schema() -> Value {
        params::schema::<spec::Scenario>()
    }

    /// The scenario's line about itself.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The scenario's `claims` table, unread. Judging claims is no business of the engine's.
    pub fn claims(&self) -> &serde_json::Map<String, Value> {
        &self.claims
    }

    /// The scenario's `experiment` table, likewise unread.
    pub fn experiment(&self) -> &serde_json::Map<String, Value> {
        &self.experiment
    }

    /// Shows a problem in the scenario's text. Its path starts at the top of the file.
    pub fn error(&self, problem: Problem) -> ScenarioError {
        self.document.error(problem)
    }

    /// The seed to use when none is given.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks a run takes unless told otherwise.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// The world's extent.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The names of the events that are timed for after the scenario's last step.
    pub fn late_events(&self) -> Vec<&str> {
        let mut late: Vec<_> = self
            .events
            .iter()
            .filter(|event| event.tick >= self.steps)
            .map(|event| event.name.as_str())
            .collect();
        late.dedup();
        late
    }

    /// The models that it uses.
    pub fn models(&self) -> &[Entry] {
        &self.models
    }

    /// Its populations, in the order written.
    pub fn populations(&self) -> &[Population] {
        &self.worlds[0].populations
    }

    /// The signals that belong to the world rather than to an agent, fields among them.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.worlds[0].world.numbers()
    }
}

fn read(
    document: &Document,
    catalog: &Catalog,
) -> Result<(spec::Scenario, CompiledWorld), ScenarioError> {
    let compile = || {
        let scenario = params::read(&document.value()?)?;
        let compiled = CompiledWorld::new(&scenario, catalog, &document.folder)?;
        Ok((scenario, compiled))
    };
    compile().map_err(|problem| document.error(problem))
}

impl CompiledWorld {
    fn new(scenario: &spec::Scenario, catalog: &Catalog, folder: &Path) -> Result<Self, Problem> {
        at_most(scenario.populations.len(), MOST_PARTS, "populations")
            .map_err(|problem| problem.at("populations"))?;
        at_most(scenario.environments.len(), MOST_PARTS, "environments")
            .map_err(|problem| problem.at("environments"))?;
        if scenario.populations.is_empty() {
            return Err(Problem::new("there are no populations")
                .help("add one, such as [populations.sheep]")
                .at("populations"));
        }
        let space = scenery::space(&scenario.world);
        let mut odours: Vec<String> =
            scenario.populations.values().flat_map(|kind| kind.emits.keys().cloned()).collect();
        odours.sort();
        odours.dedup();
        let context = Context {
            name: String::new(),
            key: String::new(),
            population: None,
            space,
            dt: scenario.world.dt,
            actions: Vec::new(),
            affects: Vec::new(),
            situations: 1,
            motor: false,
            populations: scenario.populations.keys().cloned().collect(),
            places: scenery::places(scenario, &space)?,
            solids: scenery::solids(scenario, &space)?,
            odours,
            describing: false,
        };
        // Most steps are shorter than this. A longer one falls back on trying every solid.
        let solid_index = Solids::new(space, &context.solids, 3.0);

        let draft = |(name, written): (&String, _)| {
            Draft::of_model(
                catalog,
                Role::Environment,
                written,
                &[],
                &["environments", name],
                &context,
            )
        };
        let mut drafts = draft::in_order_of_need(
            scenario.environments.iter().map(draft).collect::<Result<_, _>>()?,
        )?;
        let mut world = Signals::of_world(space.dimensions());
        for (index, draft) in drafts.iter_mut().enumerate() {
            draft.claim(&mut world)?;
            draft.claim_fields(index, &mut world)?;
        }
        let mut environments: Vec<_> = drafts
            .into_iter()
            .map(|draft| draft.wire(&world, &context))
            .collect::<Result<_, _>>()?;

        let population = |(name, written): (&String, &spec::Population)| {
            let replay = (written.replay.as_ref())
                .map(|replay| Replay::new(replay, name, &scenario.world, &space, folder))
                .transpose()
                .map_err(|problem| problem.under(&["populations", name, "replay"]))?;
            Population::new(name, written, replay, catalog, &context, &world, &solid_index)
        };
        let mut populations: Vec<_> =
            scenario.populations.iter().map(population).collect::<Result<_, _>>()?;
        public_view::plan(&mut populations, &mut environments)?;
        Ok(Self {
            places: context.places,
            solids: context.solids,
            solid_index,
            environments,
            world,
            odours: context.odours,
            populations,
        })
    }

    fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.environments.iter().chain(self.populations.iter().flat_map(Population::stages))
    }

    /// What the state is made of. State can pass between two worlds only if they agree on this.
    ///
    /// Saves hold these descriptions and compare them, so their wording is part of the checkpoint format.
    /// That includes the word "shelves", [`Stage::title`] and [`Signals::columns`].
    pub(crate) fn layout(&self) -> Vec<String> {
        let stores = self
            .environments
            .iter()
            .map(|stage| format!("{} with {} shelves", stage.title(), stage.buffers));
        let tables = self.populations.iter().flat_map(|population| {
            population
                .signals
                .columns()
                .iter()
                .map(|column| format!("{column} of `{}`", population.name()))
        });
        stores.chain(self.world.columns().iter().cloned()).chain(tables).collect()
    }

    /// The first part of the state on which this compiled and another layout disagree.
    pub(crate) fn first_difference(&self, other: &[String]) -> Option<String> {
        let own = self.layout();
        let longer = if own.len() < other.len() { other } else { &own };
        (0..longer.len())
            .find(|index| own.get(*index) != other.get(*index))
            .map(|index| longer[index].clone())
    }
}

fn at_most(count: usize, most: usize, things: &str) -> Result<(), Problem> {
    if count <= most {
        return Ok(());
    }
    Err(Problem::new(format!("there are {count} {things}"))
        .help(format!("the limit is {most}"))
        .in_key())
}

fn check_size(compiled: &CompiledWorld, events: &[TimedEvent]) -> Result<(), Problem> {
    let (mut agents, mut bytes) = (0, 0);
    for (index, population) in compiled.populations.iter().enumerate() {
        let added = events.iter().map(|event| match event.effect {
            Effect::Add { population, count, .. } if population == index => u64::from(count),
            _ => 0,
        });
        let count = (u64::from(population.count) + added.sum::<u64>())
            .max(population.nursery.as_ref().map_or(0, |(cap, _)| *cap as u64));
        agents += count;
        bytes += count * 4 * population.signals.columns().len() as u64;
        let excess = if agents > u64::from(spec::MOST_AGENTS) {
            Problem::new(format!("this brings the run to {agents} agents"))
                .help(format!("the limit is {}", spec::MOST_AGENTS))
        } else if bytes > MOST_BYTES {
            Problem::new(format!("the agents would take {} GiB", bytes >> 30)).help(format!(
                "the limit is {} GiB: use fewer agents or smaller minds",
                MOST_BYTES >> 30
            ))
        } else {
            continue;
        };
        return Err(excess.under(&["populations", population.name(), "count"]));
    }
    Ok(())
}

impl Entry {
    /// What the model asks for when its table is called `name` and holds `params`, in a flat world
    /// where any population, place or action that they mention exists.
    pub fn declaration(&self, name: &str, params: Value) -> Result<Declaration, Problem> {
        let context = Context {
            name: name.to_owned(),
            key: name.to_owned(),
            population: None,
            space: Space { size: glam::Vec3::new(1000.0, 1000.0, 0.0), wraps: false },
            dt: 0.1,
            actions: Vec::new(),
            affects: Vec::new(),
            situations: 1,
            motor: false,
            populations: Vec::new(),
            places: Vec::new(),
            solids: Vec::new(),
            odours: vec!["<odour>".to_owned()],
            describing: true,
        };
        let request = Request { params, inputs: serde_json::Map::new(), context };
        self.plugin.configure(&self.own_name, &request).map(|(_, declaration)| declaration)
    }
}
