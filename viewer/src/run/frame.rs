//! All that is needed to draw one moment, copied out of the runs so that drawing never waits for them.

use super::Metric;
use super::pane_run::{ExplanationResult, PaneRun};
use super::run_set::has_stopped;
use glam::Vec3;
use limbic_core::{Place, Solid};
use limbic_engine::{AgentState, Members, Plan, Simulation};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// What is being looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FrameQuery {
    /// The signal that creatures are coloured by.
    pub(crate) colour_signal: Option<String>,
    pub(crate) selected: Option<u32>,
    /// Opposite corners of the ground over which fields are wanted.
    pub(crate) window: [Vec3; 2],
    pub(crate) metrics: Vec<Metric>,
}

pub(crate) struct RunFrame {
    pub(crate) tick: u64,
    pub(crate) dt: f64,
    /// The furthest tick that has been run.
    pub(crate) frontier: u64,
    /// The scenario's last tick.
    pub(crate) end: u64,
    pub(crate) seed: u64,
    /// The bytes kept for rewinding, and the most that may be.
    pub(crate) memory: [usize; 2],
    pub(crate) panes: Vec<PaneFrame>,
    pub(crate) query: FrameQuery,
}

/// One pane's part of a frame.
pub(crate) struct PaneFrame {
    pub(crate) id: u32,
    pub(crate) plan: Arc<Plan>,
    pub(crate) time: f64,
    /// One for each of the plan's populations.
    pub(crate) populations: Vec<PopulationFrame>,
    pub(crate) trails: BTreeMap<u32, VecDeque<Vec3>>,
    pub(crate) places: Vec<Place>,
    pub(crate) solids: Vec<Solid>,
    pub(crate) fields: Vec<FieldGrid>,
    pub(crate) hour: Option<f32>,
    pub(crate) temperature: Option<f32>,
    pub(crate) wind: Option<Vec3>,
    /// Seconds and values for each of the query's metrics.
    pub(crate) plots: Vec<Vec<[f32; 2]>>,
    /// The seconds at which the user changed the run.
    pub(crate) interventions: Vec<f64>,
    pub(crate) selection: Option<SelectedCreature>,
    /// Why it has stopped here, if it has.
    pub(crate) stop: Option<String>,
    /// Whether that is a model's failure, and not the run's own end.
    pub(crate) has_failed: bool,
}

pub(crate) struct PopulationFrame {
    pub(crate) creatures: Vec<Creature>,
    /// One for each creature, or none in a population too large for them to show.
    pub(crate) animations: Vec<AnimationState>,
    /// Opposite corners of the box that holds them all.
    pub(crate) bounds: [Vec3; 2],
    /// If the query's signal is a label, each name and how many creatures have it.
    pub(crate) tally: Vec<(String, usize)>,
    /// If it is a number, the range to colour over.
    pub(crate) range: Option<[f32; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Creature {
    pub(crate) id: u32,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) heading: Vec3,
    /// Its value of the query's signal, or NaN.
    pub(crate) colour_value: f32,
}

/// What shows in how a creature carries itself. All of it comes from the shared signals.
#[derive(Clone, Copy, Default)]
pub(crate) struct AnimationState {
    pub(crate) pleasure: f32,
    pub(crate) arousal: f32,
    pub(crate) eating: f32,
    /// Whom it is meeting, and whether they are cooperating.
    pub(crate) encounter: Option<(u32, bool)>,
}

/// A field, sampled over the query's window.
pub(crate) struct FieldGrid {
    pub(crate) name: String,
    pub(crate) corners: [Vec3; 2],
    /// Rows of [`Self::SIDE`] values, from the south-west corner.
    pub(crate) values: Vec<f32>,
    /// The most of it that a creature has stood in so far.
    pub(crate) peak: f32,
}

/// The selected creature.
pub(crate) struct SelectedCreature {
    pub(crate) population: usize,
    pub(crate) agent: AgentState,
    pub(crate) explanation: Option<ExplanationResult>,
    /// Its last few hundred ticks, oldest first.
    pub(crate) history: Vec<HistoryEntry>,
}

/// One tick in the life of the selected creature.
#[derive(Clone)]
pub(crate) struct HistoryEntry {
    pub(crate) time: f32,
    pub(crate) action: String,
    pub(crate) affect: String,
    /// Its values of [`Self::SIGNALS`], or NaN for those that it lacks.
    pub(crate) levels: [f32; 4],
}

impl RunFrame {
    pub(crate) fn time(&self) -> f64 {
        self.tick as f64 * self.dt
    }

    /// The population that the scenario is about: the largest at the start.
    pub(crate) fn main_population(&self) -> &str {
        main_population(&self.panes[0].plan)
    }
}

pub(crate) fn main_population(plan: &Plan) -> &str {
    let count = |name: &&str| plan.scenario()["populations"][name]["count"].as_u64();
    let names = plan.populations().iter().map(|population| population.name());
    names.rev().max_by_key(count).unwrap_or_default()
}

impl PaneFrame {
    pub(super) fn of(id: u32, run: &mut PaneRun, query: &FrameQuery) -> Self {
        let selection = query.selected.and_then(|id| find(&run.now, id));
        let explanation = selection.and_then(|_| run.explain());
        let (simulation, plan) = (&run.now, run.now.plan());
        let read = |name: &str| {
            let signal = plan.signals().find(|signal| signal.name() == name)?;
            simulation.sample(signal, &[Vec3::ZERO]).ok()?.pop()
        };

        Self {
            id,
            plan: Arc::clone(plan),
            time: simulation.time(),
            populations: simulation
                .populations()
                .map(|members| PopulationFrame::of(&members, query))
                .collect(),
            trails: run.trails.clone(),
            places: simulation.places().to_vec(),
            solids: simulation.solids().to_vec(),
            fields: FieldGrid::all(run, query),
            hour: read("hour"),
            temperature: read("temperature"),
            wind: read("wind.x").zip(read("wind.y")).map(|(x, y)| Vec3::new(x, y, 0.0)),
            plots: query
                .metrics
                .iter()
                .map(|metric| run.series.points(metric, plan.dt()))
                .collect(),
            interventions: run.interventions.keys().map(|tick| *tick as f64 * plan.dt()).collect(),
            selection: selection.map(|(population, _, agent)| SelectedCreature {
                population,
                agent,
                explanation,
                history: run.history.iter().cloned().collect(),
            }),
            stop: run.stop.clone().filter(|_| has_stopped(run)).map(|(_, reason)| reason),
            has_failed: has_stopped(run) && run.now.ending().is_none(),
        }
    }
}

/// An agent's population, its row there, and its state.
fn find(simulation: &Simulation, id: u32) -> Option<(usize, usize, AgentState)> {
    simulation.populations().enumerate().find_map(|(population, members)| {
        let (row, agent) = members.agents().enumerate().find(|(_, agent)| agent.id == id)?;
        Some((population, row, agent))
    })
}

/// Each member's value of a signal, or none if there is no such signal.
fn column(members: &Members<'_>, name: &str) -> Vec<f32> {
    let signal = members.population().signal(name);
    signal.and_then(|signal| members.values(signal).ok()).unwrap_or_default()
}

impl PopulationFrame {
    const MAX_ANIMATED: usize = 20_000;

    fn of(members: &Members<'_>, query: &FrameQuery) -> Self {
        let signal =
            query.colour_signal.as_ref().and_then(|name| members.population().signal(name));
        // A population with one action has nothing to tell by it.
        let signal = signal.filter(|signal| match signal.labels() {
            [] => signal.name() != "action",
            labels => labels.len() > 1,
        });
        let colour_values = signal.map(|signal| column(members, signal.name())).unwrap_or_default();
        let mut creatures = Vec::with_capacity(members.len());
        let mut bounds = [Vec3::MAX, Vec3::MIN];
        for (row, AgentState { id, position, velocity, heading, .. }) in
            members.agents().enumerate()
        {
            let colour_value = colour_values.get(row).copied().unwrap_or(f32::NAN);
            creatures.push(Creature { id, position, velocity, heading, colour_value });
            bounds = [bounds[0].min(position), bounds[1].max(position)];
        }
        let labels = signal.map_or(&[][..], |signal| signal.labels());
        let mut tally: Vec<_> = labels.iter().map(|label| (label.clone(), 0)).collect();
        for colour_value in &colour_values {
            tally.get_mut(*colour_value as usize).into_iter().for_each(|(_, count)| *count += 1);
        }
        let range = signal.filter(|_| labels.is_empty()).map(|signal| {
            let (low, high) = signal.range().into_inner();
            let reached = |pick: fn(f32, f32) -> f32| colour_values.iter().copied().fold(0.0, pick);
            if high - low <= 24.0 { [low, high] } else { [reached(f32::min), reached(f32::max)] }
        });
        let animations = if members.len() > Self::MAX_ANIMATED {
            Vec::new()
        } else {
            AnimationState::all(members)
        };
        Self { creatures, animations, bounds, tally, range }
    }
}

impl AnimationState {
    fn all(members: &Members<'_>) -> Vec<Self> {
        let columns = ["pleasure", "arousal", "eating", "encounter", "partner", "cooperation"]
            .map(|name| column(members, name));
        let animation = |row: usize| {
            let [pleasure, arousal, eating, meeting, partner, cooperation] =
                columns.each_ref().map(|column| column.get(row).copied().unwrap_or(0.0));
            let encounter =
                (meeting > 0.5 && partner >= 1.0).then(|| (partner as u32 - 1, cooperation > 0.5));
            Self { pleasure, arousal, eating, encounter }
        };
        (0..members.len()).map(animation).collect()
    }
}

impl FieldGrid {
    pub(crate) const SIDE: usize = 97;

    pub(crate) const GRASS: &str = "grass";

    /// Grass, whatever creatures give off, and any other field that they are coloured by.
    fn all(run: &PaneRun, query: &FrameQuery) -> Vec<Self> {
        let (simulation, half) = (&run.now, run.now.plan().space().size * 0.5);
        let corners = query.window.map(|corner| corner.clamp(-half, half).with_z(-half.z));
        let point = |index: usize| Self::point(corners, index);
        let tables = simulation.plan().scenario()["populations"].as_object();
        let emitted = |odour: &str| {
            tables.is_some_and(|all| all.values().any(|one| one["emits"].get(odour).is_some()))
        };
        let wanted = simulation.plan().signals().filter(|signal| {
            let own = signal.name().rsplit('.').next().unwrap_or_default();
            signal.is_field()
                && (own == Self::GRASS
                    || emitted(own)
                    || query.colour_signal.as_deref() == Some(signal.name()))
        });
        let fields = wanted.filter(|_| corners[0] != corners[1]).filter_map(|field| {
            let points: Vec<Vec3> = (0..Self::SIDE * Self::SIDE).map(point).collect();
            Some(Self {
                name: field.name().to_owned(),
                corners,
                values: simulation.sample(field, &points).ok()?,
                peak: run.series.peak(field.name(), simulation.tick()),
            })
        });
        fields.collect()
    }

    /// Where the value at this index was taken.
    #[inline]
    pub(crate) fn point([least, most]: [Vec3; 2], index: usize) -> Vec3 {
        let steps = Vec3::new((index % Self::SIDE) as f32, (index / Self::SIDE) as f32, 0.0);
        least + (most - least) * steps / (Self::SIDE - 1) as f32
    }

    /// The sample nearest to a point, unless that is outside the grid.
    pub(crate) fn at(&self, point: Vec3) -> Option<f32> {
        let share = ((point - self.corners[0]) / (self.corners[1] - self.corners[0])).truncate();
        let cell = (share * (Self::SIDE - 1) as f32 + 0.5).as_uvec2();
        let inside = share.min_element() >= 0.0 && share.max_element() <= 1.0;
        inside.then(|| self.values[cell.y as usize * Self::SIDE + cell.x as usize])
    }
}

impl HistoryEntry {
    pub(crate) const SIGNALS: [&str; 4] = ["fear", "pleasure", "arousal", "dominance"];

    pub(super) fn of(simulation: &Simulation, id: u32) -> Option<Self> {
        let (population, row, agent) = find(simulation, id)?;
        let members = simulation.populations().nth(population)?;
        let name = |names: &[String], index: usize| names.get(index).cloned().unwrap_or_default();
        Some(Self {
            time: simulation.time() as f32,
            action: name(members.population().actions(), agent.action),
            affect: name(members.population().affects(), agent.affect),
            levels: Self::SIGNALS
                .map(|signal| column(&members, signal).get(row).copied().unwrap_or(f32::NAN)),
        })
    }
}
