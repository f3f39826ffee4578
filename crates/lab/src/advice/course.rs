//! Agents that keep moving and get nowhere: round and round, or to and fro.

use super::cases::{Cases, Period, cases};
use glam::{Vec2, Vec3};
use limbic_engine::AgentState;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// Below this speed in metres per second, an agent has no course.
const MOVING: f32 = 0.2;
/// It orbits once it has turned this many times one way, without a stop or a change of action, and without getting
/// `ROOM` metres from where it began.
const LAPS: f32 = 4.0;
const ROOM: f32 = 12.0;
/// It shuttles once it has reversed this many times in one action, each within `HASTY` seconds of the last.
const REVERSALS: u32 = 10;
const HASTY: f64 = 2.5;

/// How one agent has been turning, and the first sign of each fault in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Course {
    action: usize,
    /// The last way that it moved.
    direction: Vec2,
    /// Where and when it began to turn one way, and how far it has turned since, in radians.
    turn_start: Option<Period<Vec3>>,
    turned: f32,
    reversals: u32,
    last_reversal: f64,
    orbited: Option<Period<Vec3>>,
    shuttled: Option<Period<Vec3>>,
}

impl Course {
    pub(super) fn observe(&mut self, agent: &AgentState, time: f64, dt: f64) {
        self.step(
            agent.action,
            Period { what: agent.position, since: time },
            agent.velocity.truncate(),
            dt,
        );
    }

    fn step(&mut self, action: usize, now: Period<Vec3>, velocity: Vec2, dt: f64) {
        if action != self.action {
            *self =
                Self { action, orbited: self.orbited, shuttled: self.shuttled, ..Self::default() };
        }
        if velocity.length() < MOVING {
            self.turn_start = None;
            return;
        }
        let last = std::mem::replace(&mut self.direction, velocity.normalize());
        if last.dot(self.direction) < -0.8 {
            let is_hasty = now.since - self.last_reversal < HASTY.max(2.5 * dt);
            self.reversals = if is_hasty { self.reversals + 1 } else { 1 };
            self.last_reversal = now.since;
            self.turn_start = None;
            self.shuttled = self.shuttled.or((self.reversals >= REVERSALS).then_some(now));
            return;
        }
        let turn = if last == Vec2::ZERO { 0.0 } else { last.angle_to(self.direction) };
        match self.turn_start {
            Some(start) if turn * self.turned >= 0.0 && start.what.distance(now.what) < ROOM => {
                self.turned += turn;
                self.orbited = self.orbited.or((self.turned.abs() >= LAPS * TAU).then_some(start));
            }
            _ => {
                self.turn_start = Some(now);
                self.turned = 0.0;
            }
        }
    }
}

/// One paragraph for each fault that any of the agents has. `sample` says how many were followed, if not all were.
pub(super) fn advice(courses: &BTreeMap<u32, Course>, sample: &str) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let Some(Cases { who, first, found }) = cases(courses, |course| course.orbited) {
        paragraphs.push(format!(
            "{who}{sample} orbited one spot ({first}near x = {:.1}, y = {:.1}, from {:.0} s). \
             If it should get there, raise its `turn_rate`, lower its speed, or head there with `arrive`.",
            found.what.x, found.what.y, found.since
        ));
    }
    if let Some(Cases { who, first, found }) = cases(courses, |course| course.shuttled) {
        paragraphs.push(format!(
            "{who}{sample} shuttled to and fro ({first}near x = {:.1}, y = {:.1}, at {:.0} s). \
             Head for a goal with `arrive` rather than `seek`, or weaken one of two cues that pull against each other.",
            found.what.x, found.what.y, found.since
        ));
    }
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether an agent orbits, and whether it shuttles, in a minute at the velocity given for each time.
    fn faults(velocity: impl Fn(f32) -> Vec2) -> [bool; 2] {
        let (mut course, mut at) = (Course::default(), Vec2::ZERO);
        for time in (0..600).map(|step| step as f32 * 0.1) {
            at += velocity(time) * 0.1;
            course.step(
                0,
                Period { what: at.extend(0.0), since: time.into() },
                velocity(time),
                0.1,
            );
        }
        [course.orbited.is_some(), course.shuttled.is_some()]
    }

    #[test]
    fn a_tight_circle_is_an_orbit_and_a_wide_one_or_a_weaving_line_is_not() {
        assert_eq!(faults(|time| Vec2::from_angle(time) * 2.0), [true, false]);
        assert_eq!(faults(|time| Vec2::from_angle(time) * 20.0), [false, false]);
        assert_eq!(faults(|time| Vec2::from_angle(time.sin())), [false, false]);
    }

    #[test]
    fn a_quick_swing_is_shuttling_and_a_sentry_s_beat_is_not() {
        assert_eq!(faults(|time| Vec2::X * (3.0 * time).sin()), [false, true]);
        assert_eq!(faults(|time| Vec2::X * (0.7 * time).sin()), [false, false]);
    }
}
