//! Telling a creature's own scent from that of others.
//!
//! The air does not know whose scent is whose. So it gives a bound on what one second of emission can add at any
//! later time, as a sum of decays. A nose keeps that sum for its own emissions. The scent of others then lies between
//! all that it smells and that less the sum, and it takes the value in that range which is nearest to its last, fading.

use limbic_sdk::prelude::*;

/// How many decays make a bound. Each takes a register in every nose.
const TERMS: usize = 3;
/// How many ages a bound is fitted at.
const AGES: usize = 400;
/// The half-life, in seconds, of a scent of others that the agent's own could be hiding.
const FADING: f32 = 2.0;

/// Gains and half-lives whose sum is at least `peak` at each age up to `lifetime`. `peak` must never rise with age.
pub(crate) fn bound(lifetime: f32, peak: impl Fn(f32) -> f32) -> Vec<[f32; 2]> {
    let lifetime = lifetime.max(1e-3);
    // The ages are closer together early on, where the peak falls fastest.
    let age = |step: usize| lifetime * (step * step) as f32 / (AGES * AGES) as f32;
    let fit = |slowest: f32| {
        let mut terms: Vec<[f32; 2]> = Vec::new();
        let mut half_life = slowest;
        for term in 1..=TERMS {
            // Each decay covers the ages from its own half-life on, and the last covers all that is left.
            let from = if term == TERMS { 0.0 } else { half_life };
            let needed = |step: usize| {
                let later = age(step + 1);
                let covered: f32 = terms
                    .iter()
                    .map(|[gain, half_life]| gain * math::exp2(-later / half_life))
                    .sum();
                let lacking = peak(age(step)) - covered * 1.0001;
                if lacking > 0.0 && later >= from {
                    lacking * math::exp2(later / half_life)
                } else {
                    0.0
                }
            };
            let gain = (0..AGES).map(needed).fold(0.0, f32::max);
            terms.push([gain, half_life]);
            half_life /= 3.0;
        }
        terms
    };
    // The best fit takes off least in all, and stops doing so soon after the scent is gone.
    let excess =
        |terms: &Vec<[f32; 2]>| terms.iter().map(|[gain, half_life]| gain * half_life).sum::<f32>();
    let fits = (4..14).map(|step| fit(lifetime * math::exp2(-0.5 * step as f32)));
    fits.min_by(|a, b| excess(a).total_cmp(&excess(b))).unwrap_or_default()
}

/// The most of one odour that can be each agent's own.
pub(crate) struct OwnScent {
    emitted: Input,
    decays: Vec<Decay>,
    /// The most that is the agent's own.
    most: Register,
    /// The share of a hidden scent that outlasts a tick.
    kept: f32,
    /// The concentration that is taken to be from others.
    pub(crate) others: Register,
}

struct Decay {
    /// What one tick of emission at an intensity of 1 adds.
    gain: f32,
    /// The share that outlasts a tick.
    kept: f32,
    /// In ticks of emission.
    amount: Register,
}

impl OwnScent {
    /// None unless `odour` is a field that the population itself adds to.
    pub(crate) fn new(odour: &Curve, setup: &mut Setup<'_>) -> Option<Self> {
        let (emitted, terms) = setup.own_scent(odour.as_signal()?)?;
        let decay = |[gain, half_life]: &[f32; 2]| Decay {
            gain: gain * setup.dt(),
            kept: 1.0 - math::smoothing_factor(*half_life, setup.dt()),
            amount: setup.register(),
        };
        let decays = terms.iter().map(decay).collect();
        let kept = 1.0 - math::smoothing_factor(FADING, setup.dt());
        Some(Self { emitted, decays, most: setup.scratch(), kept, others: setup.register() })
    }

    pub(crate) fn discount(&self, batch: &Batch<'_>, odour: Input) {
        batch.fill(self.most, [0.0; BATCH]);
        let (emitted, most) = (batch.column(self.emitted), batch.column(self.most));
        for decay in &self.decays {
            let last = batch.column(decay.amount);
            batch.compute(
                [decay.amount, self.most],
                #[inline(always)]
                |row| {
                    let amount = math::flush(last.get(row) * decay.kept + emitted.get(row));
                    [amount, most.get(row) + amount * decay.gain]
                },
            );
        }
        let (all, last) = (batch.column(odour), batch.column(self.others));
        batch.compute(
            [self.others],
            #[inline(always)]
            |row| {
                let faded = last.get(row) * self.kept;
                // The usual flush would take real concentrations for nothing.
                let faded = if faded < 1e-30 { 0.0 } else { faded };
                [faded.max(all.get(row) - most.get(row)).min(all.get(row))]
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_never_below_the_peak_and_not_far_above_it() {
        let peak = |age: f32| 1.0 / (3.0 + 2.0 * age).powi(3);
        let terms = bound(8.0, peak);
        for age in (0..=800).map(|step| step as f32 / 100.0) {
            let sum: f32 =
                terms.iter().map(|[gain, half_life]| gain * (-age / half_life).exp2()).sum();
            assert!((0.999..3.0).contains(&(sum / peak(age))), "{} at {age} s", sum / peak(age));
        }
    }
}
