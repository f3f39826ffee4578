//! Moving agents by their velocities, without letting them into solids or through walls.

use crate::plan::{Body, Population};
use crate::table::Chunk;
use glam::Vec3;
use limbic_core::{Solids, Space, Surface};
use smallvec::SmallVec;

/// How fast an agent is eased out of a solid that it overlaps, in metres per second.
const EASING: f32 = 1.0;

pub(super) fn advance(
    chunk: &mut Chunk,
    population: &Population,
    space: &Space,
    barriers: &Solids,
    dt: f32,
) {
    let body = population.signals.body;
    let mut near = SmallVec::<[Surface; 8]>::new();
    for row in 0..chunk.ids.len() {
        let position = chunk.vector(Body::POSITION, body.dimensions, row);
        let velocity = chunk.vector(body.velocity(), body.dimensions, row);
        let radius = chunk.columns[population.radius.1][row];
        let (mut step, mut speed) = (velocity * dt, velocity.length());
        near.clear();
        barriers.surfaces(position, (speed + EASING) * dt + radius, |surface| {
            near.push(Surface { distance: surface.distance - radius, ..surface });
        });
        if !near.is_empty() {
            // Being eased out of a solid moves the agent, but is no velocity of its own.
            let allowed = slide(step, &near, 0.0);
            if allowed != step {
                speed = allowed.length() / dt;
                chunk.set_vector(body.velocity(), body.dimensions, row, allowed / dt);
            }
            let overlapping = near.iter().any(|surface| surface.distance < 0.0);
            step = if overlapping { slide(step, &near, EASING * dt) } else { allowed };
        }
        chunk.set_vector(Body::POSITION, body.dimensions, row, space.confine(position + step));
        chunk.columns[body.speed()][row] = speed;
    }
}

/// The part of `step` that crosses none of the surfaces.
///
/// Every solid is convex, so it lies wholly behind the plane that touches its nearest point. Staying in
/// front of that plane therefore rules out tunnelling, however long the step.
fn slide(mut step: Vec3, surfaces: &[Surface], easing: f32) -> Vec3 {
    for surface in surfaces.iter().chain(surfaces) {
        let excess = -step.dot(surface.normal) - surface.distance.max(-easing);
        step += surface.normal * excess.max(0.0);
    }
    // In a sharp corner, sliding off one surface leads into the other. Stopping short satisfies both.
    for surface in surfaces {
        let (approach, gap) = (-step.dot(surface.normal), surface.distance.max(0.0));
        if approach > gap + 1e-4 {
            step *= gap / approach;
        }
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanting_step_slides_along_a_wall() {
        let wall = Surface { distance: 0.5, normal: Vec3::NEG_X };
        assert_eq!(slide(Vec3::new(2.0, 3.0, 0.0), &[wall], 0.1), Vec3::new(0.5, 3.0, 0.0));
        assert_eq!(slide(Vec3::new(-2.0, 3.0, 0.0), &[wall], 0.1), Vec3::new(-2.0, 3.0, 0.0));
    }

    #[test]
    fn a_sharp_corner_holds() {
        let sides = [1.0, -1.0]
            .map(|side| Surface { distance: 0.1, normal: Vec3::new(-0.1, side, 0.0).normalize() });
        let step = slide(Vec3::new(50.0, 0.0, 0.0), &sides, 0.1);
        assert!(sides.iter().all(|side| -step.dot(side.normal) <= 0.1002), "{step}");
    }
}
