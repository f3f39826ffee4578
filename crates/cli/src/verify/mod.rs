//! Examining a model on the SDK's host, for the faults that would spoil a result.

mod conditions;

use conditions::{Conditions, Inputs};
use limbic_core::Problem;
use limbic_core::host::{Fault, ModelInfo, Role, body};
use limbic_runtime::{Plugin, PluginLoader, PluginSearch};
use limbic_sdk::private::{ModelHost, Schedule, State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::atomic::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Check {
    Panics,
    Finite,
    Range,
    Threads,
    Order,
    Resume,
    Empty,
    Extreme,
}

impl Check {
    pub(crate) const ALL: [Self; 8] = [
        Self::Panics,
        Self::Finite,
        Self::Range,
        Self::Threads,
        Self::Order,
        Self::Resume,
        Self::Empty,
        Self::Extreme,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Panics => "panics",
            Self::Finite => "finite output",
            Self::Range => "output in range",
            Self::Threads => "threads",
            Self::Order => "batch order",
            Self::Resume => "save and resume",
            Self::Empty => "empty input",
            Self::Extreme => "extreme input",
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::Panics => "Refuse bad parameters with a `Problem`, and let no step panic.",
            Self::Finite => {
                "Look for a division by zero, or the root or logarithm of a negative number."
            }
            Self::Range => "Clamp it, or declare the port's true range.",
            Self::Threads => {
                "Keep nothing in statics or thread locals, and draw from `agent.random()`."
            }
            Self::Order => {
                "An agent must not depend on its row, on others in its batch, or on stale scratch."
            }
            Self::Resume => "Keep all that changes in `Memory`, in registers or in buffers.",
            Self::Empty => "Allow for no neighbours, one action, and signals and vectors of zero.",
            Self::Extreme => "Allow for both ends of each range, or narrow the range.",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Findings {
    /// Each check that could be made, and the first fault that it found.
    pub(crate) checks: Vec<(Check, Option<String>)>,
    pub(crate) cost: Option<Cost>,
}

/// What one agent costs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// The time inside the model, in the median tick.
    pub(crate) nanoseconds: f64,
    /// Its signals and memory, or its share of an environment's store.
    pub(crate) bytes: usize,
}

/// Why a run did not reach its end.
enum Stop {
    /// The model would not have these conditions, as is its right.
    Refused(Problem),
    Faulty(Check, String),
}

impl From<Fault> for Stop {
    fn from(Fault { message, .. }: Fault) -> Self {
        let check = if message.starts_with("panicked") { Check::Panics } else { Check::Finite };
        Self::Faulty(check, format!("it {message}"))
    }
}

/// Makes every check of one model, with these parameters and also with none. It is an error if the model
/// refuses them.
pub(crate) fn examine(file: &Path, info: &ModelInfo, params: &Value) -> Result<Findings, String> {
    // Each copy of a library has statics of its own, as it would in another process.
    let loader = PluginLoader::new(PluginSearch::default());
    let load = || loader.open(file).map(|(plugin, _)| plugin).map_err(|error| error.to_string());
    let plugin = load()?;
    let mut tables = vec![params.clone(), json!({})];
    tables.dedup();
    let mut usual = Vec::new();
    let mut cost = None;
    for table in &tables {
        let mut refusal = None;
        for conditions in Conditions::ordinary(table) {
            match run(&load()?, info, &conditions, Schedule::InOrder) {
                Ok((host, times)) => {
                    cost = cost.or(Some(Cost::of(&host, info.role, times)));
                    usual.push((conditions, host));
                }
                Err(Stop::Refused(problem)) => refusal = refusal.or(Some(problem)),
                Err(Stop::Faulty(check, fault)) => {
                    return Ok(Findings { checks: vec![(check, Some(fault))], cost: None });
                }
            }
        }
        // The parameters that were asked for come first, and must suit one kind of world at least.
        if let Some(problem) = refusal.filter(|_| usual.is_empty()) {
            let name = &info.name;
            let file = file.display();
            return Err(format!(
                "`{name}` in {file} refuses its parameters: {problem}; give it others with --model and --set, or in an example in its doc comment"
            ));
        }
    }

    let mut checks = vec![(Check::Panics, None), (Check::Finite, None), (Check::Range, None)];
    for check in [Check::Threads, Check::Order, Check::Resume] {
        let mut fault = None;
        for (conditions, expected) in &usual {
            let again = match check {
                Check::Threads => {
                    run(&load()?, info, conditions, Schedule::Threaded).map(|(host, _)| host)
                }
                Check::Order => {
                    run(&load()?, info, conditions, Schedule::Shuffled).map(|(host, _)| host)
                }
                _ => resumed([&load()?, &load()?], info, conditions),
            };
            fault = fault.or_else(|| {
                again.map_or_else(Stop::fault, |host| difference(expected, &host.state))
            });
        }
        checks.push((check, fault));
    }
    let trial = |conditions: Conditions| {
        let fault = run(&plugin, info, &conditions, Schedule::InOrder).err()?.fault()?;
        Some(format!("with {}, {fault}", conditions.about))
    };
    checks.push((Check::Empty, tables.iter().flat_map(Conditions::empty).find_map(trial)));
    let mut extreme = tables
        .iter()
        .flat_map(Conditions::extreme)
        .chain(Conditions::at_limits(params, &info.schema));
    checks.push((Check::Extreme, extreme.find_map(trial)));
    Ok(Findings { checks, cost })
}

impl Stop {
    fn fault(self) -> Option<String> {
        match self {
            Self::Refused(_) => None,
            Self::Faulty(_, fault) => Some(fault),
        }
    }
}

impl Cost {
    fn of(host: &ModelHost, role: Role, mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let own = host.signals().iter().skip(body::width(host.context().actions.len()));
        let stored =
            own.filter(|signal| signal.written && !(signal.vector && signal.name.ends_with(".z")));
        let words = match role {
            Role::Environment => {
                host.state.buffers.iter().map(<[u32]>::len).sum::<usize>() / agent_count(host)
            }
            _ => stored.count(),
        };
        Self { nanoseconds: times[times.len() / 2], bytes: 4 * words }
    }
}

fn agent_count(host: &ModelHost) -> usize {
    host.state.populations.last().map_or(0, Vec::len).max(1)
}

fn configure(
    plugin: &Plugin,
    info: &ModelInfo,
    conditions: &Conditions,
) -> Result<ModelHost, Stop> {
    ModelHost::new(plugin, &info.name, conditions.request(info), 1).map_err(|problem| {
        if plugin.is_at_fault(&problem) {
            Stop::Faulty(Check::Panics, problem.message)
        } else {
            Stop::Refused(problem)
        }
    })
}

fn begin(plugin: &Plugin, info: &ModelInfo, conditions: &Conditions) -> Result<ModelHost, Stop> {
    let mut host = configure(plugin, info, conditions)?;
    conditions.populate(&mut host);
    host.start()?;
    inspect(&host)?;
    Ok(host)
}

/// A whole run, and the nanoseconds that each tick took for one agent.
fn run(
    plugin: &Plugin,
    info: &ModelInfo,
    conditions: &Conditions,
    schedule: Schedule,
) -> Result<(ModelHost, Vec<f64>), Stop> {
    let mut host = begin(plugin, info, conditions)?;
    let times = (0..conditions.ticks)
        .map(|_| tick(&mut host, conditions, schedule))
        .collect::<Result<_, _>>()?;
    Ok((host, times))
}

/// A run whose second half has nothing of the first but its state.
fn resumed(
    [first, second]: [&Plugin; 2],
    info: &ModelInfo,
    conditions: &Conditions,
) -> Result<ModelHost, Stop> {
    let mut host = begin(first, info, conditions)?;
    for done in 0..conditions.ticks {
        if done == conditions.ticks / 2 {
            let state = std::mem::take(&mut host.state);
            host = configure(second, info, conditions)?;
            host.state = state;
        }
        tick(&mut host, conditions, Schedule::InOrder)?;
    }
    Ok(host)
}

/// One tick, with a birth and an explanation now and then. It gives the time of the step for one agent.
fn tick(host: &mut ModelHost, conditions: &Conditions, schedule: Schedule) -> Result<f64, Stop> {
    conditions.feed(host);
    if host.state.tick % 4 == 3
        && let Some(own) = host.state.populations.last()
        && let (Some(one), Some(other)) = (own.first().cloned(), own.last().cloned())
    {
        host.explain(&one)?;
        if conditions.inputs != Inputs::Zero {
            host.breed([one, other])?;
        }
    }
    let agents = agent_count(host);
    host.nanoseconds.store(0, Ordering::Relaxed);
    host.step(schedule)?;
    inspect(host)?;
    Ok(host.nanoseconds.load(Ordering::Relaxed) as f64 / agents as f64)
}

/// Checks all that the model has written.
fn inspect(host: &ModelHost) -> Result<(), Stop> {
    let outputs = host
        .signals()
        .iter()
        .enumerate()
        .filter(|(_, signal)| signal.written && !signal.name.is_empty());
    for (column, signal) in outputs {
        let name = &signal.name;
        let (low, high) = signal.range.clone().into_inner();
        // A sum of shares may round to a little over its end.
        let slack = |end: f32| 1e-5 * end.abs().max(1.0);
        for value in
            host.state.populations.last().into_iter().flatten().map(|row| row.values[column])
        {
            if !value.is_finite() {
                return Err(Stop::Faulty(Check::Finite, format!("it wrote {value} to `{name}`")));
            }
            if value < low - slack(low) || value > high + slack(high) {
                let allowed =
                    limbic_core::host::params::allowed(low.into(), high.into()).unwrap_or_default();
                return Err(Stop::Faulty(
                    Check::Range,
                    format!("it wrote {value} to `{name}`, which runs {allowed}"),
                ));
            }
        }
    }
    Ok(())
}

/// The first bit in which a state is not that of the plain run.
fn difference(expected: &ModelHost, found: &State) -> Option<String> {
    let rows = |state: &State| state.populations.concat();
    let ours = rows(&expected.state);
    let theirs = rows(found);
    if !ours.iter().map(|row| row.id).eq(theirs.iter().map(|row| row.id)) {
        return Some("other agents are alive than in the plain run".to_owned());
    }
    for (ours, theirs) in ours.iter().zip(&theirs) {
        let mut pairs = ours.values.iter().zip(&theirs.values).zip(expected.signals());
        if let Some(((plain, value), signal)) =
            pairs.find(|((one, other), _)| one.to_bits() != other.to_bits())
        {
            return Some(match signal.name.as_str() {
                "" => format!("agent {} remembers something else than in the plain run", ours.id),
                name => format!(
                    "agent {} has {value} for `{name}`, and {plain} in the plain run",
                    ours.id
                ),
            });
        }
    }
    let alike = expected.state.buffers.iter().eq(found.buffers.iter());
    (!alike).then(|| "the buffers differ from those of the plain run".to_owned())
}
