//! Section 3.6: whether two agents who meet will cooperate.

use crate::octant::{OCTANTS, octant};
use limbic_sdk::prelude::*;

/// Equation 3.13: the use of an encounter in which `amount` could change hands.
fn utility(amount: f32) -> f32 {
    1.0 - 1.0 / (1.0 + amount)
}

/// Equations 3.11 and 3.12: the openness of the pair's mean mood, times the utility. The encounter is
/// cooperative if this is above zero.
pub(crate) fn interaction(moods: [Vec3; 2], amount: f32) -> f32 {
    OCTANTS[octant(moods[0].midpoint(moods[1]))].1 * utility(amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pairs_mood_sets_the_sign_and_the_goods_the_size() {
        let cross = Vec3::new(-0.6, 0.5, 0.5);
        let meek = Vec3::new(0.2, 0.1, -0.1);
        assert_eq!(interaction([meek, meek], 3.0), 0.25 * 0.75);
        assert_eq!(interaction([meek, cross], 3.0), -0.75);
        assert_eq!(interaction([Vec3::ONE, cross], 1.0), 0.5);
        assert_eq!(interaction([Vec3::ONE, Vec3::ONE], 0.0), 0.0);
    }
}
