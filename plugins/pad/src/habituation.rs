//! Turning a reward into a surprise, which has neither the reward's offset nor its scale.
//!
//! Affect models differ in both. Most also give a level, which is low whenever the creature is in trouble, so whatever
//! it does about the trouble would take the blame.

use limbic_sdk::prelude::*;

/// The size of a usual surprise, on the scale of values and of the temperature.
const USUAL_SIZE: f32 = 0.1;
/// How many usual surprises above the expected reward an agent sets its hopes. What it has not tried then looks better
/// than what it has, so it tries everything before it settles.
const OPTIMISM: f32 = 1.0;
/// The most usual surprises that one reward counts for, so that one shock does not undo a lifetime.
const LARGEST: f32 = 3.0;
/// The usual size of a surprise is taken over about this many episodes.
const REMEMBERED: f32 = 200.0;

/// What an agent has grown used to.
#[derive(Clone, Copy, Default)]
struct Habit {
    expected: f32,
    /// The mean square of its surprises.
    variance: f32,
    /// How many rewards it has had, up to [`REMEMBERED`].
    count: f32,
}

impl Habit {
    /// Takes in a reward, and gives how much better than it hoped that was.
    fn surprise(&mut self, reward: f32, adaptation: f32) -> f32 {
        if self.count == 0.0 {
            self.expected = reward;
        }
        let gap = reward - self.expected;
        self.count = (self.count + 1.0).min(REMEMBERED);
        self.expected += adaptation * gap;
        self.variance = math::flush(self.variance + (gap * gap - self.variance) / self.count);
        if self.variance == 0.0 {
            return 0.0;
        }
        USUAL_SIZE * ((gap / self.variance.sqrt()).clamp(-LARGEST, LARGEST) - OPTIMISM)
    }
}

/// Where each agent's habit is kept.
pub(crate) struct Habituation {
    expected: Register,
    variance: Register,
    count: Register,
    adaptation: Input,
}

impl Habituation {
    pub(crate) fn new(adaptation: &Curve, setup: &mut Setup<'_>) -> Self {
        Self {
            expected: setup.register(),
            variance: setup.register(),
            count: setup.register(),
            adaptation: setup.curve(adaptation),
        }
    }

    /// Gives the agent a reward, and returns how much better than it hoped that was.
    pub(crate) fn surprise(&self, agent: Agent<'_>, reward: f32) -> f32 {
        let mut habit = Habit {
            expected: agent.get(self.expected),
            variance: agent.get(self.variance),
            count: agent.get(self.count),
        };
        let surprise = habit.surprise(reward, agent.get(self.adaptation));
        agent.set(self.expected, habit.expected);
        agent.set(self.variance, habit.variance);
        agent.set(self.count, habit.count);
        surprise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surprises(rewards: [f32; 5]) -> [f32; 5] {
        let mut habit = Habit::default();
        rewards.map(|reward| habit.surprise(reward, 0.1))
    }

    #[test]
    fn a_surprise_has_neither_the_offset_nor_the_scale_of_the_reward() {
        let rewards = [0.4, 0.6, 0.5, 0.1, 0.9];
        let plain = surprises(rewards);
        // The second gap is 0.2, and the mean square of the first two is 0.02.
        assert!(
            plain[0] == 0.0
                && (plain[1] - 0.1 * (2_f32.sqrt() - 1.0)).abs() < 1e-6
                && plain[3] < 0.0
        );
        let moved = surprises(rewards.map(|reward| 0.01 * reward + 0.7));
        assert!(plain.iter().zip(moved).all(|(plain, moved)| (plain - moved).abs() < 1e-4));
        assert_eq!(surprises([0.3; 5]), [0.0; 5]);
    }
}
