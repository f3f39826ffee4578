//! One cloud of pheromone: a dome on the ground that drifts with the wind and grows.

use limbic_sdk::prelude::*;
use std::f32::consts::PI;

/// The standard atmosphere's temperature at sea level, in kelvin.
const STANDARD: f32 = 288.15;
/// The molar mass of air, in grams.
const AIR: f32 = 28.964;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct Cloud {
    pub(crate) centre: Vec2,
    /// The paper's N, in kilograms.
    pub(crate) amount: f32,
    /// Seconds since its release.
    pub(crate) age: f32,
    /// The size of the squares within which its peers have been merged into it.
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
pub(crate) fn thinning(molar_mass: f32, height: f32, kelvin: f32) -> f32 {
    const GAS_CONSTANT: f32 = 8.314_463;
    const GRAVITY: f32 = 9.806_65;
    libm::expf(-molar_mass / 1000.0 * GRAVITY * height / (GAS_CONSTANT * kelvin))
}

/// How much wider a cloud is than in the standard atmosphere. By the gas law its volume goes as T/p,
/// and the pressure falls with altitude by the same Boltzmann distribution.
pub(crate) fn swelling(kelvin: f32, altitude: f32) -> f32 {
    libm::cbrtf(kelvin / STANDARD / thinning(AIR, altitude, kelvin))
}

/// Joins clouds of one age whose centres share a square of this `size`, at their centre of mass.
pub(crate) fn merge(peers: &mut [Cloud], size: f32, merged: &mut Vec<Cloud>) {
    let square = |cloud: &Cloud| (cloud.centre / size).floor().as_ivec2().to_array();
    peers.sort_by_cached_key(square);
    for group in peers.chunk_by(|a, b| square(a) == square(b)) {
        let first = group[0];
        let amount: f32 = group.iter().map(|cloud| cloud.amount).sum();
        let shift: Vec2 =
            group.iter().map(|cloud| (cloud.centre - first.centre) * (cloud.amount / amount)).sum();
        merged.push(Cloud { centre: first.centre + shift, amount, merged: size, ..first });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_values_for_androstenone() {
        let at = |height| thinning(272.4, height, 288.15);
        assert!((at(1000.0) - 0.32792).abs() < 1e-5);
        assert!((at(2.0) - 0.99777).abs() < 1e-5);
        assert!((at(896.86) - (-1.0_f32).exp()).abs() < 1e-5);
    }

    #[test]
    fn a_cloud_holds_what_was_released() {
        let (cloud, radius) = (Cloud { amount: 3.0, ..Cloud::zeroed() }, 4.0);
        let shells = (0..4000).map(|shell| (shell as f32 + 0.5) * 0.001);
        let held: f32 = shells
            .map(|r| cloud.peak(radius) * profile(r * r / 16.0) * 2.0 * PI * r * r * 0.001)
            .sum();
        assert!((held - 3.0).abs() < 1e-3, "{held}");
    }

    #[test]
    fn volume_grows_with_temperature_and_altitude() {
        assert_eq!(swelling(288.15, 0.0), 1.0);
        assert!((swelling(576.3, 0.0).powi(3) - 2.0).abs() < 1e-5);
        // An isothermal atmosphere at 15 °C has a scale height of 8,435 m.
        assert!((swelling(288.15, 8435.0).powi(3) - 1.0_f32.exp()).abs() < 1e-3);
    }
}
