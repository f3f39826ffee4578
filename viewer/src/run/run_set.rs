//! The panes' runs, on one seed and one clock. The clock counts the ticks of the first.

use super::pane_run::PaneRun;
use super::{FrameQuery, PaneFrame, RunFrame};
use glam::Vec3;
use limbic_engine::{Catalog, Plan, RunError, Simulation};
use serde_json::Value;
use std::sync::Arc;

/// The keys of a scenario that bear on a run.
pub(crate) const RUN_KEYS: [&str; 7] =
    ["world", "environments", "places", "obstacles", "fences", "populations", "events"];

/// What a pane is to run.
#[derive(Clone)]
pub(crate) struct PanePlan {
    /// Which pane. It stays the same as others come and go.
    pub(crate) pane: u32,
    /// The pane whose past a new one shares.
    pub(crate) parent: Option<u32>,
    pub(crate) plan: Arc<Plan>,
    /// What the plan was built from.
    pub(crate) catalog: Arc<Catalog>,
}

/// The first creature to take different actions in two panes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Divergence {
    pub(crate) id: u32,
    pub(crate) population: String,
    /// Each pane's index, and the action there.
    pub(crate) choices: [(usize, String); 2],
}

#[derive(Clone)]
pub(crate) struct RunSet {
    runs: Vec<(u32, PaneRun)>,
    /// The most bytes that may be kept for rewinding.
    budget: usize,
    query: FrameQuery,
    /// A creature that the user is holding, and where.
    held: Option<(u32, Vec3)>,
}

impl RunSet {
    pub(crate) fn new(pane_plans: &[PanePlan], seed: u64, budget: usize) -> Result<Self, RunError> {
        let mut run_set =
            Self { runs: Vec::new(), budget, query: FrameQuery::default(), held: None };
        run_set.restart(pane_plans, seed)?;
        Ok(run_set)
    }

    /// Starts every run afresh, forgetting all that was done to them.
    pub(crate) fn restart(&mut self, pane_plans: &[PanePlan], seed: u64) -> Result<(), RunError> {
        let runs =
            pane_plans.iter().map(|pane_plan| Ok((pane_plan.pane, PaneRun::new(pane_plan, seed)?)));
        self.set_runs(runs.collect::<Result<_, _>>()?);
        Ok(())
    }

    /// Carries each run on under its new plan, from where it is. One whose world or founders have
    /// changed starts again. Unless `rebuilt`, a plan that reads the same as the old one changes nothing.
    pub(crate) fn switch_plans(
        &mut self,
        pane_plans: &[PanePlan],
        rebuilt: bool,
    ) -> Result<(), RunError> {
        let seed = self.runs[0].1.now.seed();
        let find = |pane: u32| self.runs.iter().find(|(known, _)| *known == pane);
        let runs = pane_plans.iter().map(|pane_plan @ PanePlan { pane, parent, plan, .. }| {
            let old = find(*pane).or_else(|| find((*parent)?)).map(|(_, run)| run);
            let run = match old {
                Some(old) if !rebuilt && reads_alike(old.latest(), plan) => old.clone(),
                Some(old) if old.now.tick() > 0 && starts_alike(old.now.plan(), plan) => {
                    let mut run = old.clone();
                    run.switch_plan(pane_plan)?;
                    run
                }
                _ => PaneRun::new(pane_plan, seed)?,
            };
            Ok((*pane, run))
        });
        self.set_runs(runs.collect::<Result<_, _>>()?);
        Ok(())
    }

    fn set_runs(&mut self, runs: Vec<(u32, PaneRun)>) {
        let share = self.budget / runs.len();
        self.runs = runs;
        for (_, run) in &mut self.runs {
            run.fit_budget(share);
            run.select(self.query.selected);
        }
    }

    pub(crate) fn set_query(&mut self, query: FrameQuery) {
        self.runs.iter_mut().for_each(|(_, run)| run.select(query.selected));
        self.query = query;
    }

    /// Puts a creature somewhere in every pane and keeps it there, or lets it go.
    pub(crate) fn hold(&mut self, held: Option<(u32, Vec3)>) {
        self.held = held;
        self.runs.iter_mut().for_each(|(_, run)| keep_in_place(run, held));
    }

    #[cfg(test)]
    pub(crate) fn hashes(&self) -> Vec<String> {
        self.runs.iter().map(|(_, run)| run.now.hash()).collect()
    }

    pub(crate) fn dt(&self) -> f64 {
        self.runs[0].1.now.plan().dt()
    }

    /// The tick of the longest scenario's last step.
    pub(crate) fn end(&self) -> u64 {
        let ends = self.runs.iter().map(|(_, run)| self.to_shared_tick(run, run.latest().steps()));
        ends.max().unwrap_or(0)
    }

    /// The tick that every run which can go on has reached.
    pub(crate) fn tick(&self) -> u64 {
        let ticks =
            || self.runs.iter().map(|(_, run)| (run, self.to_shared_tick(run, run.now.tick())));
        let going = ticks().filter(|(run, _)| !has_stopped(run)).map(|(_, tick)| tick).min();
        going.or_else(|| ticks().map(|(_, tick)| tick).max()).unwrap_or(0)
    }

    fn to_shared_tick(&self, run: &PaneRun, tick: u64) -> u64 {
        (tick as f64 * run.now.plan().dt() / self.dt()).round() as u64
    }

    /// Does a little of the work of getting to `goal`, and says whether it is done.
    pub(crate) fn step_toward(&mut self, goal: u64) -> bool {
        let (time, held) = (goal as f64 * self.dt(), self.held);
        let arrivals = self.runs.iter_mut().map(|(_, run)| {
            let before = run.now.tick();
            let arrived = run.step_toward((time / run.now.plan().dt()).round() as u64);
            if run.now.tick() > before && run.now.tick() == run.frontier {
                keep_in_place(run, held);
            }
            arrived
        });
        arrivals.filter(|arrived| !arrived).count() == 0
    }

    pub(crate) fn reach(&mut self, goal: u64) {
        while !self.step_toward(goal) {}
    }

    pub(crate) fn frame(&mut self) -> RunFrame {
        let frontiers = self.runs.iter().map(|(_, run)| self.to_shared_tick(run, run.frontier));
        RunFrame {
            tick: self.tick(),
            dt: self.dt(),
            frontier: frontiers.max().unwrap_or(0),
            end: self.end(),
            seed: self.runs[0].1.now.seed(),
            memory: [self.runs.iter().map(|(_, run)| run.memory()).sum(), self.budget],
            panes: (self.runs.iter_mut())
                .map(|(pane, run)| PaneFrame::of(*pane, run, &self.query))
                .collect(),
            query: self.query.clone(),
        }
    }

    /// The creature of lowest id that is now taking different actions in two of these panes.
    pub(crate) fn divergence(&self, panes: &[usize]) -> Option<Divergence> {
        let mut simulations =
            panes.iter().filter_map(|pane| Some((*pane, &self.runs.get(*pane)?.1.now)));
        let (first, own) =
            simulations.next().map(|(pane, simulation)| (pane, decisions(simulation)))?;
        let divergences = simulations.filter_map(|(second, simulation)| {
            let others = decisions(simulation);
            own.iter().find_map(|(id, population, action)| {
                let (_, _, other) = others[others.binary_search_by_key(id, |one| one.0).ok()?];
                (other != *action).then(|| Divergence {
                    id: *id,
                    population: (*population).to_owned(),
                    choices: [(first, (*action).to_owned()), (second, other.to_owned())],
                })
            })
        });
        divergences.min_by_key(|divergence| divergence.id)
    }
}

pub(super) fn has_stopped(run: &PaneRun) -> bool {
    run.stop.as_ref().is_some_and(|(last, _)| *last == run.now.tick())
}

fn keep_in_place(run: &mut PaneRun, held: Option<(u32, Vec3)>) {
    if let Some((id, position)) = held.filter(|_| !has_stopped(run)) {
        // If its latest plan cannot take over from here, the creature stays where it is.
        let _ = run.place(id, position);
    }
}

/// Each agent's id, population and action, in order of id.
fn decisions(simulation: &Simulation) -> Vec<(u32, &str, &str)> {
    let mut all = Vec::new();
    for members in simulation.populations() {
        let population = members.population();
        let action = |index: usize| population.actions().get(index).map_or("", String::as_str);
        all.extend(members.agents().map(|one| (one.id, population.name(), action(one.action))));
    }
    all.sort_unstable_by_key(|decision| decision.0);
    all
}

fn reads_alike(old: &Plan, new: &Plan) -> bool {
    RUN_KEYS.iter().all(|key| old.scenario()[key] == new.scenario()[key])
}

/// Whether two plans agree on all that is settled before the first tick.
fn starts_alike(old: &Plan, new: &Plan) -> bool {
    fn founders(plan: &Plan) -> impl Iterator<Item = (&String, [&Value; 3])> {
        let populations = plan.scenario()["populations"].as_object().into_iter().flatten();
        populations.map(|(name, keys)| (name, ["count", "spawn", "radius"].map(|key| &keys[key])))
    }
    old.space() == new.space() && old.dt() == new.dt() && founders(old).eq(founders(new))
}
