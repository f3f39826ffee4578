//! Limits on how fast a body turns and climbs.

use limbic_sdk::prelude::*;

/// Below this speed in metres per second, where an agent faces is more its own choice than its course.
pub(crate) const CREEP_SPEED: f32 = 0.2;
/// Below this level speed in metres per second, a rising body no longer tilts any further.
const HOVER_SPEED: f32 = 0.2;

pub(crate) struct MotionLimits {
    turn_rate: Input,
    climb_rate: Input,
    /// The cosine and sine of the most that it can turn in one tick.
    widest: [Register; 2],
}

impl MotionLimits {
    /// From its rates of turning and of climbing, either of which may have no limit.
    pub(crate) fn new(
        turn_rate: Option<&Curve>,
        climb_rate: Option<&Curve>,
        setup: &mut Setup<'_>,
    ) -> Self {
        let unlimited = Curve::constant(1e9);
        let turn_rate = setup.curve(turn_rate.unwrap_or(&unlimited));
        let climb_rate = setup.curve(climb_rate.unwrap_or(&unlimited));
        Self { turn_rate, climb_rate, widest: [setup.scratch(), setup.scratch()] }
    }

    pub(crate) fn prepare(&self, batch: &Batch<'_>) {
        let dt = batch.dt();
        let widest = |rate: f32| math::turned(Vec3::X, (rate * dt).min(180.0).to_radians());
        batch.fill(self.widest[0], batch.values(self.turn_rate).map(|rate| widest(rate).x));
        batch.fill(self.widest[1], batch.values(self.turn_rate).map(|rate| widest(rate).y));
    }

    #[inline]
    pub(crate) fn limit(&self, agent: Agent<'_>, wanted: Motion) -> Motion {
        let widest = Vec2::from_array(self.widest.map(|part| agent.get(part)));
        limited(wanted, agent.heading(), widest, agent.get(self.climb_rate))
    }
}

/// As much of the `wanted` motion as a body can make. It moves the way that it faces, and tilts by at
/// most 45°, so that it never spins about a vertical heading.
#[inline]
fn limited(wanted: Motion, heading: Vec3, widest: Vec2, climb_rate: f32) -> Motion {
    let from = heading.truncate().normalize_or(Vec2::X);
    let to = wanted.heading.truncate().normalize_or(from);
    let turn = Vec2::new(widest.x, widest.y.copysign(from.perp_dot(to)));
    let way = if from.dot(to) >= widest.x { to } else { turn.rotate(from) };
    let level = wanted.velocity.truncate().length();
    let rise = wanted.velocity.z.max(-climb_rate).min(climb_rate);
    Motion {
        velocity: (way * level).extend(rise),
        heading: (way * level.max(rise.abs()).max(HOVER_SPEED)).extend(rise).normalize(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toward(velocity: Vec3) -> Motion {
        let wanted = Motion { velocity, heading: velocity.normalize() };
        limited(wanted, Vec3::X, Vec2::new(0.8, 0.6), 0.5)
    }

    #[test]
    fn a_sharp_turn_is_cut_to_the_widest_on_its_own_side_and_a_gentle_one_is_whole() {
        assert!(toward(Vec3::Y * 5.0).velocity.abs_diff_eq(Vec3::new(4.0, 3.0, 0.0), 1e-5));
        assert!(toward(Vec3::Y * -5.0).velocity.abs_diff_eq(Vec3::new(4.0, -3.0, 0.0), 1e-5));
        assert!((toward(Vec3::NEG_X).heading.x - 0.8).abs() < 1e-6);
        let gentle = Vec3::new(4.0, 1.0, 0.3);
        assert!(toward(gentle).velocity.abs_diff_eq(gentle, 1e-5));
    }

    #[test]
    fn a_body_that_wants_to_go_straight_up_rises_at_its_rate_and_keeps_its_bearing() {
        let motion = toward(Vec3::Z * 3.0);
        assert_eq!(motion.velocity, Vec3::Z * 0.5);
        assert!(motion.heading.abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-6));
    }
}
