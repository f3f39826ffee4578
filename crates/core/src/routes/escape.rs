//! The way to run from a danger, when straight away leads into a solid or a corner.

use super::ground::Ground;
use super::mesh::Mesh;
use crate::math;
use crate::scenery::plane;
use glam::Vec2;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_PI_8;

/// The most corners that a cornered creature considers.
const MOST_CONSIDERED: usize = 200;
/// Running right over the danger is as bad as running this many times its distance.
const DREAD: f32 = 8.0;

/// A creature that wants to be `safe` metres from a danger.
pub(super) struct Escape<'a> {
    pub(super) ground: &'a Ground,
    pub(super) from: Vec2,
    pub(super) radius: f32,
    pub(super) danger: Vec2,
    pub(super) safe: f32,
}

impl Escape<'_> {
    /// Whether a straight run along this unit vector leads to safety.
    pub(super) fn can_run(&self, way: Vec2) -> bool {
        let away = self.from - self.danger;
        let gained = away.dot(way);
        let length =
            (gained * gained + self.safe * self.safe - away.length_squared()).max(0.0).sqrt()
                - gained;
        let end = self.from + way * length;
        let space = &self.ground.space;
        (space.wraps || space.contains(end.extend(0.0)))
            && self.ground.can_walk(self.from, end, self.radius)
    }

    /// The straight run to safety that turns least from `away`, and by no more than a right angle. The side that
    /// the creature is already heading for comes first, so that it does not dither.
    pub(super) fn swerve(&self, away: Vec2, heading: Vec2) -> Option<Vec2> {
        let side = FRAC_PI_8.copysign(away.perp_dot(heading));
        let turns = [1.0, 2.0, -1.0, 3.0, -2.0, 4.0, -3.0, -4.0];
        let ways =
            turns.into_iter().map(|turn| math::turned(away.extend(0.0), turn * side).truncate());
        ways.into_iter().find(|way| self.can_run(*way))
    }

    /// The first leg of the best route to safety, or else to wherever is furthest from the danger and is no corner.
    /// It fades on the last metre.
    pub(super) fn break_out(&self, mesh: &Mesh, heading: Vec2) -> Option<Vec2> {
        let is_open = |point| self.ground.can_walk(self.from, point, self.radius);
        let mut runs = Vec::new();
        let mut pending = BinaryHeap::new();
        for corner in mesh.corners_near(self.from, is_open) {
            let point = mesh.points[corner as usize];
            let run = self.straight_to(corner, point, heading);
            pending.push(Reverse((run.cost().to_bits(), runs.len())));
            runs.push(run);
        }
        let mut done = FxHashSet::default();
        let mut best: Option<(f32, Run)> = None;
        while let Some(Reverse((_, index))) = pending.pop().filter(|_| done.len() < MOST_CONSIDERED)
        {
            let run = runs[index];
            if !done.insert(run.end) {
                continue;
            }
            let point = mesh.points[run.end as usize];
            let reached = point.distance(self.danger);
            let score = reached - 0.05 * run.cost();
            let is_better = reached >= self.safe || best.is_none_or(|(most, _)| score > most);
            if is_better && !self.ground.is_cornered(point, 2.0 * self.radius + 1.0) {
                best = Some((score, run));
                if reached >= self.safe {
                    break;
                }
            }
            for &end in mesh.links[run.end as usize].iter().filter(|end| !done.contains(end)) {
                let to = mesh.points[end as usize];
                let dread = run.dread.max(self.dread(point, to));
                let bent = Run { end, length: run.length + point.distance(to), dread, ..run };
                let straight = self.straight_to(end, to, heading);
                let is_straight = run.bend == run.end && straight.dread <= dread && is_open(to);
                let next = if is_straight { straight } else { bent };
                pending.push(Reverse((next.cost().to_bits(), runs.len())));
                runs.push(next);
            }
        }
        let (_, run) = best?;
        let leg = mesh.points[run.bend as usize] - self.from;
        Some(if run.bend == run.end { leg.clamp_length_max(1.0) } else { leg.normalize_or_zero() })
    }

    fn straight_to(&self, corner: u32, point: Vec2, heading: Vec2) -> Run {
        // Turning round counts as two metres, so that the creature keeps to its choice.
        let turning = (1.0 - heading.dot((point - self.from).normalize_or_zero())).max(0.0);
        let length = self.from.distance(point) + turning;
        Run { bend: corner, end: corner, length, dread: self.dread(self.from, point) }
    }

    /// What it costs, in metres of running, to pass nearer to the danger than the creature is now.
    fn dread(&self, from: Vec2, to: Vec2) -> f32 {
        let distance = self.from.distance(self.danger).max(0.1);
        let nearness = (1.0 - plane::away_from(from, to, self.danger).length() / distance).max(0.0);
        DREAD * distance * nearness * nearness
    }
}

/// A way from the creature to a corner of the mesh.
#[derive(Clone, Copy)]
struct Run {
    /// The corner at the end of its first leg.
    bend: u32,
    end: u32,
    length: f32,
    /// That of its worst leg.
    dread: f32,
}

impl Run {
    fn cost(self) -> f32 {
        self.length + self.dread
    }
}
