//! One run, which can be moved to any tick.
//!
//! A run is fixed by its first plan, its seed and what the user did to it. So the past need not be
//! kept: a copy every so often is enough, and the ticks after it are run again.

use super::intervention::Intervention;
use super::series::Series;
use super::{HistoryEntry, PanePlan};
use glam::Vec3;
use limbic_engine::{Explanation, Plan, RunError, Simulation};
use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::sync::Arc;

/// How many seconds of each creature's path are shown.
const TRAIL: f64 = 4.0;
/// How many ticks of the selected creature's past are shown.
const HISTORY_TICKS: u64 = 200;
/// With more creatures than this, trails would hide them, and going back for a past would be slow.
const FEW: usize = 1200;
/// How many of the latest plans are kept ready, and about how many bytes a plan takes.
const RECENT: usize = 12;
const PLAN_BYTES: usize = 2 << 20;

/// Why a creature did what it did, or how a model failed to say.
pub(crate) type ExplanationResult = Result<Arc<Explanation>, RunError>;

#[derive(Clone)]
pub(super) struct PaneRun {
    origin: Arc<Plan>,
    /// What it is running by its frontier.
    latest: PanePlan,
    recent: VecDeque<Arc<Plan>>,
    /// The run just before its last intervention, if that was a change of plan.
    before_switch: Option<Arc<Simulation>>,
    /// What was done on arriving at each tick.
    pub(super) interventions: BTreeMap<u64, Vec<Intervention>>,
    pub(super) now: Simulation,
    copies: BTreeMap<u64, Arc<Simulation>>,
    stride: u64,
    /// The most bytes that the copies may take.
    budget: usize,
    /// The furthest tick that has been reached.
    pub(super) frontier: u64,
    /// The tick past which it cannot go, and why.
    pub(super) stop: Option<(u64, String)>,
    pub(super) series: Series,
    /// Where each creature was before each recent tick, oldest first.
    pub(super) trails: BTreeMap<u32, VecDeque<Vec3>>,
    selected: Option<u32>,
    pub(super) history: VecDeque<HistoryEntry>,
    explanation: Option<ExplanationResult>,
    /// Whether the last ticks must be run again even if it is at the right one.
    stale: bool,
}

impl PaneRun {
    pub(super) fn new(pane_plan: &PanePlan, seed: u64) -> Result<Self, RunError> {
        let now = Simulation::new(&pane_plan.plan, seed)?;
        let mut series = Series::default();
        series.record(&now);
        Ok(Self {
            origin: Arc::clone(&pane_plan.plan),
            latest: pane_plan.clone(),
            recent: VecDeque::new(),
            before_switch: None,
            interventions: BTreeMap::new(),
            now,
            copies: BTreeMap::new(),
            stride: 16,
            budget: 0,
            frontier: 0,
            stop: None,
            series,
            trails: BTreeMap::new(),
            selected: None,
            history: VecDeque::new(),
            explanation: None,
            stale: false,
        })
    }

    /// The plan that it has by its frontier.
    pub(super) fn latest(&self) -> &Arc<Plan> {
        &self.latest.plan
    }

    pub(super) fn memory(&self) -> usize {
        let mut plans: Vec<_> = self.copies.values().map(|copy| Arc::as_ptr(copy.plan())).collect();
        plans.dedup();
        let copies: usize = self.copies.values().map(|copy| copy.footprint()).sum();
        copies + plans.len().saturating_sub(1) * PLAN_BYTES
    }

    /// Keeps its copies within `budget` bytes, by spacing them further apart.
    pub(super) fn fit_budget(&mut self, budget: usize) {
        self.budget = budget;
        while self.memory() > budget {
            self.stride *= 2;
            let stride = self.stride;
            self.copies.retain(|tick, _| tick.is_multiple_of(stride));
        }
    }

    pub(super) fn select(&mut self, id: Option<u32>) {
        if self.selected != id {
            (self.selected, self.explanation) = (id, None);
            self.history.clear();
            self.stale |= id.is_some() && self.is_small();
        }
    }

    /// Does one piece of the work of getting to `goal`, unless it is there. Says whether it now is.
    pub(super) fn step_toward(&mut self, goal: u64) -> bool {
        let goal = self.stop.as_ref().map_or(goal, |(last, _)| goal.min(*last));
        let lead_in = match (self.is_small(), self.selected) {
            (false, _) => 0,
            (true, None) => self.trail_length() as u64,
            (true, Some(_)) => HISTORY_TICKS,
        };
        let copy = self.copies.range(..=goal.saturating_sub(lead_in)).next_back();
        let tick = self.now.tick();
        let outcome = if self.stale || tick > goal || copy.is_some_and(|(at, _)| *at > tick) {
            self.restore(copy.map(|(_, copy)| Simulation::clone(copy)))
        } else if tick < goal {
            self.step(tick + 1 == goal)
        } else {
            return true;
        };
        if let Err(error) = outcome {
            // A failed tick is left half done, so go back and stop short of it.
            self.stop = Some((tick, error.to_string()));
            self.stale = self.now.tick() > 0 || tick < goal;
        }
        !self.stale && self.now.tick() == goal
    }

    /// Carries the run on under another plan. One change straight after another replaces it, so that
    /// trying a mind and going back, while paused, loses nothing that the old one remembered.
    pub(super) fn switch_plan(&mut self, pane_plan: &PanePlan) -> Result<(), RunError> {
        let replaced = self.before_switch.clone().filter(|before| before.tick() == self.now.tick());
        let before = replaced.clone().unwrap_or_else(|| Arc::new(self.now.clone()));
        self.now = before.under(&pane_plan.plan)?;
        self.record(Intervention::plan(&pane_plan.plan, &pane_plan.catalog), replaced.is_some());
        self.recent.truncate(RECENT);
        self.recent.push_front(Arc::clone(&pane_plan.plan));
        (self.latest, self.before_switch) = (pane_plan.clone(), Some(before));
        Ok(())
    }

    /// Puts a creature somewhere.
    pub(super) fn place(&mut self, id: u32, position: Vec3) -> Result<(), RunError> {
        // The future is about to be forgotten, but the edits that were made in it still stand.
        let mut later = self
            .interventions
            .range(self.now.tick() + 1..)
            .flat_map(|(_, interventions)| interventions);
        if later.any(|intervention| matches!(intervention, Intervention::Plan { .. })) {
            self.switch_plan(&self.latest.clone())?;
        }
        self.now.place(id, position, Vec3::ZERO);
        // Dragging a creature while paused would otherwise leave an intervention for every frame.
        let last =
            self.interventions.get(&self.now.tick()).and_then(|interventions| interventions.last());
        let again = matches!(last, Some(Intervention::Place { id: last, .. }) if *last == id);
        self.record(Intervention::Place { id, position }, again);
        self.before_switch = None;
        Ok(())
    }

    /// Notes what has just been done, and forgets whatever had come after this tick.
    fn record(&mut self, intervention: Intervention, replacing_the_last: bool) {
        let tick = self.now.tick();
        self.interventions.split_off(&(tick + 1));
        self.copies.split_off(&tick);
        self.series.retain(|recorded| recorded <= tick);
        (self.frontier, self.stop, self.explanation) = (tick, None, None);
        let interventions = self.interventions.entry(tick).or_default();
        interventions.truncate(interventions.len().saturating_sub(usize::from(replacing_the_last)));
        interventions.push(intervention);
    }

    /// Why the selected creature did what it did in the last tick. Where that was not watched, or the
    /// run has been changed since, it is why it will do what it does in the next.
    pub(super) fn explain(&mut self) -> Option<ExplanationResult> {
        if self.explanation.is_none() {
            let id = self.selected?;
            self.explanation = step_explaining(&mut self.now.clone(), id).ok()?;
        }
        self.explanation.clone()
    }

    fn is_small(&self) -> bool {
        self.now.populations().map(|members| members.len()).sum::<usize>() <= FEW
    }

    fn trail_length(&self) -> usize {
        (TRAIL / self.origin.dt()).clamp(1.0, 60.0) as usize
    }

    fn restore(&mut self, copy: Option<Simulation>) -> Result<(), Box<dyn Error>> {
        self.trails.clear();
        self.history.clear();
        (self.explanation, self.stale) = (None, false);
        match copy {
            Some(copy) => self.now = copy,
            None => {
                self.now = Simulation::new(&self.origin, self.now.seed())?;
                self.replay_interventions()?;
            }
        }
        Ok(())
    }

    fn replay_interventions(&mut self) -> Result<(), Box<dyn Error>> {
        let mut interventions = self.interventions.get(&self.now.tick()).into_iter().flatten();
        interventions.try_for_each(|intervention| intervention.apply(&mut self.now))
    }

    fn step(&mut self, explaining: bool) -> Result<(), Box<dyn Error>> {
        self.extend_trails();
        self.explanation = match self.selected.filter(|_| explaining) {
            Some(id) => step_explaining(&mut self.now, id)?,
            None => self.now.step().map(|()| None)?,
        };
        self.series.record(&self.now);
        self.replay_interventions()?;
        let tick = self.now.tick();
        self.frontier = self.frontier.max(tick);
        if let Some(ending) = self.now.ending() {
            self.stop = Some((tick, ending));
        }
        self.history.extend(self.selected.and_then(|id| HistoryEntry::of(&self.now, id)));
        self.history.drain(..self.history.len().saturating_sub(HISTORY_TICKS as usize));
        if tick.is_multiple_of(self.stride) && !self.copies.contains_key(&tick) {
            self.copies.insert(tick, Arc::new(self.now.clone()));
            self.fit_budget(self.budget);
        }
        Ok(())
    }

    fn extend_trails(&mut self) {
        let mut earlier = std::mem::take(&mut self.trails);
        if !self.is_small() {
            return;
        }
        let length = self.trail_length();
        for agent in self.now.populations().flat_map(|members| members.agents()) {
            let mut trail = earlier.remove(&agent.id).unwrap_or_default();
            trail.drain(..(trail.len() + 1).saturating_sub(length));
            trail.push_back(agent.position);
            self.trails.insert(agent.id, trail);
        }
    }
}

/// Runs a tick and explains one creature's part. A model that fails only to explain does not stop the run.
fn step_explaining(
    simulation: &mut Simulation,
    id: u32,
) -> Result<Option<ExplanationResult>, RunError> {
    let before = simulation.tick();
    match simulation.step_explaining(id) {
        Err(error) if simulation.tick() == before => Err(error),
        outcome => Ok(outcome.transpose().map(|explanation| explanation.map(Arc::new))),
    }
}
