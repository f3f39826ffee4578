//! A curve that is bound to columns.

use super::{Chance, Term};
use crate::{Agent, BATCH, Batch, Input, Random};

/// A [`Curve`](crate::Curve) for a model to evaluate when it chooses, such as after writing a signal
/// that the curve reads.
#[derive(Clone, Debug)]
pub struct Formula(pub(crate) Term<Input>);

impl Formula {
    /// The curve's value for each agent of the batch, then zeros.
    pub fn evaluate(&self, batch: &Batch<'_>) -> [f32; BATCH] {
        let mut values = [0.0; BATCH];
        evaluate(&self.0, batch, &mut values[..batch.len()]);
        values
    }
}

impl Chance {
    /// 1 if something that happens `rate` times a second does so in this tick, and otherwise 0.
    pub(super) fn happens(&self, agent: Agent<'_>, rate: f32) -> f32 {
        let tick_key = Random::tick_key(agent.batch.call.seed, agent.tick(), self.purpose);
        // Double precision keeps a rare event from being rounded to a multiple of 2⁻²⁴ a tick.
        let draw = (Random::key(tick_key, agent.id()) >> 11) as f64 / (1_u64 << 53) as f64;
        f32::from(draw < -libm::expm1(-f64::from(rate) * f64::from(agent.dt())))
    }
}

fn evaluate(term: &Term<Input>, batch: &Batch<'_>, values: &mut [f32]) {
    match term {
        Term::Constant(value) => values.fill(*value),
        Term::Leaf(input) => {
            for (to, from) in values.iter_mut().zip(batch.values(*input)) {
                *to = from;
            }
        }
        Term::Shaped(shape, inner) => {
            evaluate(inner, batch, values);
            shape.apply(values);
        }
        Term::Chance(chance, rate) => {
            evaluate(rate, batch, values);
            for (value, agent) in values.iter_mut().zip(batch.agents()) {
                *value = chance.happens(agent, *value);
            }
        }
        Term::Fold(fold, terms) => {
            let mut next = [0.0; BATCH];
            let next = &mut next[..values.len()];
            evaluate(&terms[0], batch, values);
            for term in &terms[1..] {
                evaluate(term, batch, next);
                fold.apply(values, next);
            }
        }
    }
}
