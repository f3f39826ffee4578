//! Agents that dither, or are stuck.

use super::cases::{Cases, Period, cases};
use glam::Vec3;
use limbic_core::Solids;
use limbic_engine::{AgentState, Population};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An agent dithers once it has gone back on this many choices in a row, each within `HASTY` seconds.
const REVERSALS: u32 = 6;
const HASTY: f64 = 1.5;
/// It is wedged once it has faced a solid or been drawn into one for this many seconds, without moving `HEADWAY` metres.
const WEDGED: f64 = 15.0;
const HEADWAY: f32 = 0.3;
/// For a creature shorter than this many metres, all these distances shrink with it.
const SMALL: f32 = 0.25;
/// An agent whose cues are all weaker than this is where it wants to be.
const WEAK: f32 = 0.05;
const STRONG: f32 = 0.9;
/// A strong cue draws it into a solid that is within this many metres.
pub(super) const AHEAD: f32 = 4.0;
/// It is stuck in an affect if it ends having felt that alone for this many seconds, and half its life.
const STUCK: f64 = 60.0;

pub(super) struct Observation<'a> {
    pub(super) time: f64,
    pub(super) dt: f64,
    /// Given only when it is time to look for wedged agents.
    pub(super) solids: Option<&'a Solids>,
}

/// The recent past of one agent, and the first sign of each fault in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AgentHistory {
    first_seen: f64,
    last_seen: f64,
    choice: Option<Period<usize>>,
    previous_choice: Option<usize>,
    reversals: u32,
    affect: Option<Period<usize>>,
    pressing: Option<Period<Vec3>>,
    dithered: Option<Period<[usize; 2]>>,
    wedged: Option<Period<Vec3>>,
}

/// An agent chooses among its actions, or among its affects if it has only those.
fn chooses_actions(population: &Population) -> bool {
    population.actions().len() > 1
}

impl AgentHistory {
    pub(super) fn new(time: f64) -> Self {
        Self {
            first_seen: time,
            last_seen: time,
            choice: None,
            previous_choice: None,
            reversals: 0,
            affect: None,
            pressing: None,
            dithered: None,
            wedged: None,
        }
    }

    pub(super) fn observe(
        &mut self,
        agent: &AgentState,
        cues: impl Iterator<Item = Vec3>,
        population: &Population,
        observation: &Observation<'_>,
    ) {
        self.last_seen = observation.time;
        self.choose(
            if chooses_actions(population) { agent.action } else { agent.affect },
            observation,
        );
        if self.affect.is_none_or(|affect| affect.what != agent.affect) {
            self.affect = Some(Period { what: agent.affect, since: observation.time });
        }
        // One that gets away without changing its mind was only waiting its turn.
        self.wedged.take_if(|wedged| {
            wedged.what.distance(agent.position) > AHEAD
                && self.choice.is_some_and(|choice| choice.since <= wedged.since)
        });
        if let Some(solids) = observation.solids.filter(|_| !population.actions().is_empty()) {
            let cues: Vec<Vec3> = cues.filter(|cue| cue.length() > WEAK).collect();
            let strong = || cues.iter().filter(|cue| cue.length() > STRONG);
            let length = population.look().length.unwrap_or(1.0);
            let scale = (length / SMALL).min(1.0);
            let mut blocked =
                strong().any(|cue| solids.blocks(agent.position, cue.normalize() * AHEAD * scale));
            let reach = length.max(0.5) * scale;
            solids.surfaces(agent.position, reach, |surface| {
                // Beside a solid, it may be another body that stops the way.
                blocked |= surface.normal.dot(agent.heading) < -0.5
                    || (surface.distance < 0.5 * reach && strong().next().is_some());
            });
            let blocked_at = (blocked && !cues.is_empty()).then_some(agent.position);
            self.press(blocked_at, observation.time, HEADWAY * scale);
        }
    }

    fn choose(&mut self, choice: usize, Observation { time, dt, .. }: &Observation<'_>) {
        let now = Period { what: choice, since: *time };
        let last = *self.choice.get_or_insert(now);
        if last.what == choice {
            return;
        }
        let hasty = time - last.since < HASTY.max(1.5 * dt);
        let back = self.previous_choice.replace(last.what) == Some(choice);
        self.reversals = if hasty { self.reversals + u32::from(back) } else { 0 };
        self.choice = Some(now);
        if self.reversals >= REVERSALS {
            let what = [last.what.min(choice), last.what.max(choice)];
            self.dithered.get_or_insert(Period { what, since: *time });
        }
    }

    fn press(&mut self, blocked_at: Option<Vec3>, time: f64, headway: f32) {
        self.pressing = blocked_at.map(|at| {
            let still = self.pressing.filter(|period| period.what.distance(at) < headway);
            still.unwrap_or(Period { what: at, since: time })
        });
        self.wedged = self.wedged.or(self.pressing.filter(|period| time - period.since >= WEDGED));
    }

    fn stuck_affect(&self) -> Option<Period<usize>> {
        let least = STUCK.max((self.last_seen - self.first_seen) / 2.0);
        self.affect.filter(|affect| self.last_seen - affect.since >= least)
    }
}

/// One paragraph for each fault that any of the agents has. `tunable` says which affects to speak of.
pub(super) fn advice(
    histories: &BTreeMap<u32, AgentHistory>,
    population: &Population,
    sample: &str,
    tunable: impl Fn(usize) -> bool,
) -> Vec<String> {
    let choices =
        if chooses_actions(population) { population.actions() } else { population.affects() };
    let mut paragraphs = Vec::new();
    if let Some(Cases { who, first, found }) = cases(histories, |history| history.dithered) {
        let one = &choices[found.what[0]];
        let other = &choices[found.what[1]];
        paragraphs.push(format!(
            "{who}{sample} dithered ({first}between `{one}` and `{other}`, at {:.1} s). \
             Raise the `commitment` of the model that chooses, or slow the decay of what it follows.",
found.since));
    }
    if let Some(Cases { who, first, found }) = cases(histories, |history| history.wedged) {
        paragraphs.push(format!(
            "{who}{sample} got stuck against a solid or a wall ({first}at x = {:.1}, y = {:.1}, \
             from {:.0} s). Clear a way that is wide enough, let its cues find routes, or give more weight to one that avoids solids.",
            found.what.x, found.what.y, found.since
        ));
    }
    let stuck =
        |history: &AgentHistory| history.stuck_affect().filter(|affect| tunable(affect.what));
    if let Some(Cases { who, first, found }) = cases(histories, stuck) {
        paragraphs.push(format!(
            "{who}{sample} ended stuck in one affect ({first}`{}`, from {:.0} s on). \
             Check that its action relieves the cause, and that neighbours cannot hold each other in it.",
population.affects()[found.what], found.since));
    }
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dithers(period: f64, choices: usize) -> bool {
        let mut history = AgentHistory::new(0.0);
        for step in 0..40 {
            history.choose(
                step % choices,
                &Observation { time: step as f64 * period, dt: 0.1, solids: None },
            );
        }
        history.dithered.is_some()
    }

    #[test]
    fn dithering_is_going_back_quickly_and_not_a_slow_alternation_or_a_round_of_chores() {
        assert_eq!([dithers(0.3, 2), dithers(3.0, 2), dithers(0.3, 3)], [true, false, false]);
    }

    #[test]
    fn an_agent_that_slides_along_a_wall_is_not_wedged() {
        let wedged = |pace: f32| {
            let mut history = AgentHistory::new(0.0);
            for t in 0..30u8 {
                history.press(Some(Vec3::X * pace * f32::from(t)), t.into(), HEADWAY);
            }
            history.wedged.is_some()
        };
        assert_eq!([wedged(0.0), wedged(0.05)], [true, false]);
    }
}
