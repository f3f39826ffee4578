//! One cloud of pheromone: a dome on the ground that drifts with the wind and grows.

use limbic_sdk::prelude::*;
use std::f32::consts::PI;

/// The standard atmosphere's temperature at sea level, in kelvin.
const STANDARD_KELVIN: f32 = 288.15;
/// The molar mass of air, in grams.
const AIR_MOLAR_MASS: f32 = 28.964;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct Cloud {
    pub(crate) centre: Vec2,
    /// The paper's N, in kilograms.
    pub(crate) amount: f32,
}

/// A run of clouds that were released in one interval.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct Cohort {
    pub(crate) count: u32,
    /// Seconds since their release.
    pub(crate) age: f32,
    /// The size of the squares within which they have been merged.
    pub(crate) merged: f32,
}

impl Cloud {
    /// The concentration on the ground at its centre: the paper's n₀ = N/V.
    ///
    /// A real cloud has no hard edge, so ours thins as (1 − r²/R²)². V is the volume that holds all of
    /// it at the concentration of the centre, 16πR³/105.
    pub(crate) fn peak(&self, radius: f32) -> f32 {
        self.amount / (16.0 * PI / 105.0 * radius * radius * radius)
    }
}

/// The share of the peak at a squared distance from the centre, in units of the squared radius.
#[inline(always)]
pub(crate) fn profile(squared: f32) -> f32 {
    let inside = if squared < 1.0 { 1.0 - squared } else { 0.0 };
    inside * inside
}

/// The Boltzmann distribution, n(y)/n₀ = exp(−mgy/kT), for a gas of `molar_mass` grams.
pub(crate) fn boltzmann_factor(molar_mass: f32, height: f32, kelvin: f32) -> f32 {
    const GAS_CONSTANT: f32 = 8.314_463;
    const GRAVITY: f32 = 9.806_65;
    libm::expf(-molar_mass / 1000.0 * GRAVITY * height / (GAS_CONSTANT * kelvin))
}

/// How much wider a cloud is than in the standard atmosphere. By the gas law its volume goes as T/p,
/// and the pressure falls with altitude by the same Boltzmann distribution.
pub(crate) fn expansion_factor(kelvin: f32, altitude: f32) -> f32 {
    libm::cbrtf(kelvin / STANDARD_KELVIN / boltzmann_factor(AIR_MOLAR_MASS, altitude, kelvin))
}

/// Joins the clouds whose centres share a square of this `size`, at their centre of mass. Those that are
/// left come first, and it gives their number.
pub(crate) fn merge(peers: &mut [Cloud], size: f32) -> usize {
    // Adding 1.5·2²³ rounds to a whole number.
    let square =
        |cloud: &Cloud| (cloud.centre * (1.0 / size) + 12_582_912.0).to_array().map(f32::to_bits);
    // An open-addressed table of one more than each survivor's index.
    let mut table = vec![0_u32; peers.len() * 3 / 2 + 1];
    let mut kept = 0;
    for index in 0..peers.len() {
        let cloud = peers[index];
        let key = square(&peers[index]);
        let mut slot = ((u64::from(hash_square(key)) * table.len() as u64) >> 32) as usize;
        while table[slot] != 0 && square(&peers[table[slot] as usize - 1]) != key {
            slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
        }
        if table[slot] == 0 {
            peers[kept] = cloud;
            table[slot] = kept as u32 + 1;
            kept += 1;
        } else {
            let survivor = &mut peers[table[slot] as usize - 1];
            survivor.amount += cloud.amount;
            survivor.centre += (cloud.centre - survivor.centre) * (cloud.amount / survivor.amount);
        }
    }
    kept
}

/// A hash of the coordinates of a square.
#[inline(always)]
pub(crate) fn hash_square([x, y]: [u32; 2]) -> u32 {
    let mixed = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77);
    (mixed ^ (mixed >> 15)).wrapping_mul(0xc2b2_ae3d)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_values_for_androstenone() {
        let at = |height| boltzmann_factor(272.4, height, 288.15);
        assert!((at(1000.0) - 0.32792).abs() < 1e-5);
        assert!((at(2.0) - 0.99777).abs() < 1e-5);
        assert!((at(896.86) - (-1.0_f32).exp()).abs() < 1e-5);
    }

    #[test]
    fn a_cloud_holds_what_was_released() {
        let cloud = Cloud { centre: Vec2::ZERO, amount: 3.0 };
        let radius = 4.0;
        let shells = (0..4000).map(|shell| (shell as f32 + 0.5) * 0.001);
        let held: f32 = shells
            .map(|r| cloud.peak(radius) * profile(r * r / 16.0) * 2.0 * PI * r * r * 0.001)
            .sum();
        assert!((held - 3.0).abs() < 1e-3, "{held}");
    }

    #[test]
    fn volume_grows_with_temperature_and_altitude() {
        assert_eq!(expansion_factor(288.15, 0.0), 1.0);
        assert!((expansion_factor(576.3, 0.0).powi(3) - 2.0).abs() < 1e-5);
        // An isothermal atmosphere at 15 °C has a scale height of 8,435 m.
        assert!((expansion_factor(288.15, 8435.0).powi(3) - 1.0_f32.exp()).abs() < 1e-3);
    }
}
