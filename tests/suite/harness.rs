//! Ways to run Limbic from a test: as the real program with its libraries, or in this process.

use limbic_engine::{AgentState, Catalog, Plan, Recipe, Simulation};
use serde_json::Value;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};
use tempfile::TempDir;

/// `cargo test` does not put the plugin libraries beside the program, so we ask for a build. Asking
/// for the tests too keeps the features of dependencies as they are, so that nothing is compiled twice.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--workspace", "--lib", "--bins", "--tests", "--message-format=json"])
        .args((!cfg!(debug_assertions)).then_some("--release"));
    let built =
        build.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()).output().unwrap();
    assert!(built.status.success(), "the workspace does not build");
    let messages =
        serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let mut programs = messages.filter(|message| {
        message["target"]["name"] == "limbic" && message["profile"]["test"] == false
    });
    programs.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
});

static CATALOG: LazyLock<Catalog> = LazyLock::new(limbic::built_in);

/// The library of one of the workspace's plugins, such as `faulty`.
pub(crate) fn library(name: &str) -> PathBuf {
    PROGRAM.with_file_name(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"))
}

/// An empty folder in which to run the program, with no display and none of the user's own plugins.
pub(crate) struct Desk(TempDir);

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, with the words of `arguments`.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env("HOME", self.0.path());
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "LIMBIC_PLUGIN_PATH", "XDG_DATA_HOME"] {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// What a command that must succeed prints with `--json`.
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).succeeded()).unwrap()
    }
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    /// Its standard output, given that it succeeded.
    #[track_caller]
    pub(crate) fn succeeded(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Its standard error, given that it ended with this status.
    #[track_caller]
    pub(crate) fn failed(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// A shipped scenario by name, or else a scenario's text, with overrides.
pub(crate) fn recipe(scenario: &str, sets: &[&str]) -> Recipe {
    let recipe = limbic::shipped(scenario).unwrap_or_else(|| Recipe::new("test.toml", scenario));
    sets.iter().copied().fold(recipe, Recipe::set)
}

pub(crate) fn catalog() -> &'static Catalog {
    &CATALOG
}

/// A run in this process, with the built-in plugins.
#[track_caller]
pub(crate) fn start(recipe: &Recipe, seed: u64) -> Simulation {
    let plan = Plan::new(recipe, catalog()).unwrap_or_else(|error| panic!("{error}"));
    Simulation::new(&Arc::new(plan), seed).unwrap()
}

/// The message with which a scenario is refused.
#[track_caller]
pub(crate) fn refusal(recipe: &Recipe) -> String {
    let checked = Plan::new(recipe, catalog()).and_then(|plan| plan.check_room());
    checked.expect_err("the scenario should be refused").to_string()
}

/// Short ways to drive a run and look at it.
pub(crate) trait Probe {
    /// Runs on until this many seconds from the start.
    fn until(&mut self, seconds: f64) -> &mut Self;
    fn agents(&self, population: &str) -> Vec<AgentState>;
    fn values(&self, population: &str, signal: &str) -> Vec<f32>;
    /// The share of a population whose chosen action has this name.
    fn doing(&self, population: &str, action: &str) -> f32;
    /// The first few agents of each population, as text for a snapshot.
    fn portrait(&self, each: usize) -> String;
}

impl Probe for Simulation {
    fn until(&mut self, seconds: f64) -> &mut Self {
        while self.time() < seconds - 1e-6 {
            self.step().unwrap();
        }
        self
    }

    fn agents(&self, population: &str) -> Vec<AgentState> {
        self.population(population).unwrap().agents().collect()
    }

    fn values(&self, population: &str, signal: &str) -> Vec<f32> {
        let members = self.population(population).unwrap();
        members.values(members.population().signal(signal).unwrap()).unwrap()
    }

    fn doing(&self, population: &str, action: &str) -> f32 {
        let members = self.population(population).unwrap();
        let index = members.population().actions().iter().position(|name| name == action).unwrap();
        members.agents().filter(|agent| agent.action == index).count() as f32 / members.len() as f32
    }

    fn portrait(&self, each: usize) -> String {
        let mut text = format!("t = {:.1} s\n", self.time());
        for members in self.populations() {
            let population = members.population();
            for agent in members.agents().take(each) {
                let action = population.actions().get(agent.action).map_or("", String::as_str);
                let affect = population.affects().get(agent.affect).map_or("", String::as_str);
                let place = &agent.position.to_array()[..self.plan().space().dimensions()];
                let (name, speed) = (population.name(), agent.velocity.length());
                writeln!(
                    text,
                    "  {name:10} {:>3}  {action:12} {affect:12} {speed:4.1} m/s at {place:6.1?}",
                    agent.id
                )
                .unwrap();
            }
        }
        text
    }
}

pub(crate) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f32>() / values.len() as f32
}
