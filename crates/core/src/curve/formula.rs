//! A curve that is bound to columns.

use super::Term;
use crate::{BATCH, Batch, Input};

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
