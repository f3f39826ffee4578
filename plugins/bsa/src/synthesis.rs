//! Section 2.1: on each motor channel, responses are weighted by their utilities and blended.

use limbic_sdk::prelude::*;

/// The proposals so far, for one agent in one tick.
#[derive(Default)]
pub(crate) struct Synthesis {
    /// Σu·r and Σu on the translate channel.
    weighted_speed: f32,
    utility: f32,
    /// The sum of the directions, each as long as its utility. Averaging angles instead would make
    /// nothing of two that point backward.
    direction: Vec3,
}

impl Synthesis {
    pub(crate) fn translate(&mut self, speed: f32, utility: f32) {
        self.weighted_speed += utility * speed;
        self.utility += utility;
    }

    pub(crate) fn rotate(&mut self, direction: Vec3) {
        self.direction += direction;
    }

    /// The emergent response of an agent that faces along the level vector `ahead`: its forward speed,
    /// its turn to the left in degrees, and its rate of climb.
    pub(crate) fn response(&self, ahead: Vec3) -> [f32; 3] {
        let speed = if self.utility > 0.0 { self.weighted_speed / self.utility } else { 0.0 };
        let way = self.direction.normalize_or(ahead);
        [speed * way.truncate().length(), bearing(ahead, way), speed * way.z]
    }
}

/// How far to the left of `ahead` a direction lies, in degrees.
pub(crate) fn bearing(ahead: Vec3, direction: Vec3) -> f32 {
    let ahead = ahead.truncate();
    let level = direction.truncate();
    if level == Vec2::ZERO {
        return 0.0;
    }
    libm::atan2f(ahead.perp_dot(level), ahead.dot(level)).to_degrees().clamp(-180.0, 180.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(proposals: [(f32, f32); 2]) -> f32 {
        let mut synthesis = Synthesis::default();
        for (degrees, utility) in proposals {
            synthesis.rotate(math::turned(Vec3::X, degrees.to_radians()) * utility);
        }
        synthesis.response(Vec3::X)[1]
    }

    #[test]
    fn translation_is_the_mean_weighted_by_utility() {
        let mut synthesis = Synthesis::default();
        for (speed, utility) in [(1.0, 0.2), (0.0, 0.8), (0.5, 0.5)] {
            synthesis.translate(speed, utility);
        }
        assert!((synthesis.response(Vec3::X)[0] - 0.3).abs() < 1e-6);
    }

    #[test]
    fn directions_add_as_vectors() {
        assert!((turn([(0.0, 0.2), (90.0, 0.8)]) - 75.964).abs() < 1e-3);
        assert!((turn([(170.0, 0.5), (-170.0, 0.5)]).abs() - 180.0).abs() < 1e-3);
    }

    #[test]
    fn no_utility_means_stand_still() {
        let mut synthesis = Synthesis::default();
        synthesis.translate(2.0, 0.0);
        assert_eq!(synthesis.response(Vec3::Y), [0.0; 3]);
    }

    #[test]
    fn a_slope_shares_the_speed_between_forward_and_climb() {
        let mut synthesis = Synthesis::default();
        synthesis.translate(5.0, 1.0);
        synthesis.rotate(Vec3::new(4.0, 0.0, 3.0));
        assert!(
            Vec3::from(synthesis.response(Vec3::X)).abs_diff_eq(Vec3::new(4.0, 0.0, 3.0), 1e-5)
        );
    }
}
