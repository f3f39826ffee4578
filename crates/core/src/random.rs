//! Random streams keyed by seed, agent, tick and purpose.

use glam::Vec3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::f32::consts::TAU;

/// A stream of random numbers that depends only on its key.
///
/// No stream is shared, so neither the order in which agents are updated nor what another model
/// draws can change it.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream of one agent at one tick, for one [purpose](Self::purpose).
    #[inline]
    pub fn keyed(seed: u64, id: u32, tick: u64, purpose: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(Self::key(Self::tick_key(seed, tick, purpose), id)))
    }

    /// The part of a key that all agents share.
    #[inline]
    pub(crate) fn tick_key(seed: u64, tick: u64, purpose: u64) -> u64 {
        mix(mix(mix(seed) ^ purpose) ^ tick)
    }

    #[inline]
    pub(crate) fn key(tick_key: u64, id: u32) -> u64 {
        mix(tick_key ^ u64::from(id))
    }

    /// Turns the name of a use of randomness into a key.
    pub fn purpose(name: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(name.as_bytes())
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number drawn evenly between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A draw from the standard normal distribution, by the Box–Muller transform.
    pub fn normal(&mut self) -> f32 {
        (-2.0 * libm::logf(1.0 - self.unit())).sqrt() * libm::cosf(TAU * self.unit())
    }

    /// A level unit vector that points anywhere.
    pub fn bearing(&mut self) -> Vec3 {
        crate::math::turned(Vec3::X, TAU * self.unit())
    }
}

/// One round of SplitMix64, a bijection that spreads each input bit over the whole word.
#[inline]
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_part_of_the_key_gives_another_stream() {
        let first =
            |key: u64| Random::keyed(key % 8, (key / 8 % 8) as u32, key / 64 % 8, key / 512).bits();
        assert_eq!((0..4096).map(first).collect::<BTreeSet<_>>().len(), 4096);
    }

    #[test]
    fn first_draws_of_neighbouring_agents_are_standard_normal() {
        let draws: Vec<f32> = (0..40_000).map(|id| Random::keyed(1, id, 0, 0).normal()).collect();
        let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f32>() / 40_000.0;
        assert!(moment(1).abs() < 0.02);
        assert!((moment(2) - 1.0).abs() < 0.03);
        assert!((moment(4) - 3.0).abs() < 0.2);
    }
}
