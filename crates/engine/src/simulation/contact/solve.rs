//! Working out the pushes that part some bodies, and keep them out of solids.

use crate::simulation::Address;
use crate::simulation::motion::slide;
use glam::Vec3;
use limbic_core::{Random, Space, Surface};
use smallvec::SmallVec;

/// The most passes over the pairs in one tick. A push travels about one body in each.
const MOST_PASSES: usize = 48;
/// An overlap of less than this share of the touching distance is left, so that bodies at rest stay at rest.
const SLACK: f32 = 0.002;
/// Two that meet head-on, to within this share of the touching distance, both keep right. Nothing else would ever
/// tip them past each other.
const HEAD_ON: f32 = 0.02;

pub(super) struct Body {
    pub(super) address: Address,
    pub(super) id: u32,
    pub(super) position: Vec3,
    pub(super) radius: f32,
    /// One over its mass, or 0 if it cannot be pushed.
    pub(super) lightness: f32,
    /// The step that it has just taken.
    pub(super) step: Vec3,
    /// The furthest that it can be pushed in one tick.
    pub(super) limit: f32,
    pub(super) push: Vec3,
    /// The solids within that limit, measured from its skin.
    pub(super) walls: SmallVec<[Surface; 2]>,
}

impl Body {
    /// Its step, less the part that the push undid. Being pushed gives it no speed, so nothing bounces.
    pub(super) fn step_taken(&self) -> Vec3 {
        let way = self.push.normalize_or_zero();
        self.step + way * (-self.step.dot(way)).clamp(0.0, self.push.length())
    }
}

pub(super) struct Pair {
    bodies: [usize; 2],
    /// From the first to the second, before any push.
    offset: Vec3,
    /// The distance at which they touch.
    touching: f32,
    /// The share of an overlap by which the first gives way.
    share: f32,
}

impl Pair {
    /// None if neither can be pushed.
    pub(super) fn new(numbers: [usize; 2], bodies: &[Body], space: &Space) -> Option<Self> {
        let [first, second] = numbers.map(|number| &bodies[number]);
        let lightness = first.lightness + second.lightness;
        let mut offset = space.offset(first.position, second.position);
        if offset.length_squared() < 1e-12 {
            offset = Random::keyed(0, first.id, second.id.into(), 0).bearing() * 1e-4;
        }
        let touching = first.radius + second.radius;
        let closing = first.step - second.step;
        let left = closing.truncate().perp().extend(0.0).normalize_or_zero();
        let is_meeting = first.step.dot(second.step) <= 0.0 && closing.dot(offset) > 0.0;
        if is_meeting && offset.dot(left).abs() < HEAD_ON * touching {
            offset += left * (2.0 * HEAD_ON * touching);
        }
        (lightness > 0.0).then(|| Self {
            bodies: numbers,
            offset,
            touching,
            share: first.lightness / lightness,
        })
    }

    /// Moves the second body by `change` from the first, each by its share.
    fn part(&self, bodies: &mut [Body], change: Vec3) {
        bodies[self.bodies[0]].push -= change * self.share;
        bodies[self.bodies[1]].push += change * (1.0 - self.share);
    }
}

/// Sets each body's push.
pub(super) fn solve(bodies: &mut [Body], pairs: &[Pair]) {
    // Two whose steps took them past each other's centres go back to their own sides.
    for pair in pairs {
        let before = pair.offset - (bodies[pair.bodies[1]].step - bodies[pair.bodies[0]].step);
        if before.dot(pair.offset) < 0.0 && pair.offset.length() < pair.touching {
            let back = before.normalize_or_zero();
            pair.part(bodies, back * (0.5 * pair.touching - pair.offset.dot(back)));
        }
    }
    for _ in 0..MOST_PASSES {
        let mut overlaps = false;
        for pair in pairs {
            let offset = pair.offset + bodies[pair.bodies[1]].push - bodies[pair.bodies[0]].push;
            let least = pair.touching * (1.0 - SLACK);
            let squared = offset.length_squared();
            if squared < least * least {
                let apart = if squared > 1e-20 {
                    offset * (pair.touching / squared.sqrt())
                } else {
                    Vec3::X * pair.touching
                };
                pair.part(bodies, apart - offset);
                overlaps = true;
            }
        }
        for body in bodies.iter_mut() {
            body.push = body.push.clamp_length_max(body.limit);
            if !body.walls.is_empty() {
                body.push = slide(body.push, &body.walls, 0.0);
            }
        }
        if !overlaps {
            break;
        }
    }
}
