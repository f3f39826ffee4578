//! Drawing a curve against what it chiefly depends on, with all else as it is for one agent.

use super::{Curve, Fold, Formula, Leaf, Shape, Term};
use crate::{Agent, Input, Trace};

/// How many points a line is drawn through.
const POINTS: usize = 49;

/// A [`Curve`] that can be shown in a [`Panel`](crate::Panel). [`Setup::plotted`](crate::Setup::plotted)
/// makes one, and an agent reads it like any input.
#[derive(Clone, Debug)]
pub struct Plotted {
    pub(crate) curve: Curve,
    pub(crate) formula: Formula,
    pub(crate) value: Input,
}

impl From<&Plotted> for Input {
    #[inline]
    fn from(plotted: &Plotted) -> Self {
        plotted.value
    }
}

impl Plotted {
    /// The curve as it stands for this agent, unless it depends on no signal.
    pub fn trace(&self, label: impl Into<String>, agent: Agent<'_>) -> Option<Trace> {
        let (named, shape) = pivot(&self.curve.term);
        if self.curve.signals().is_empty() {
            return None;
        }
        let input = summary(named);
        let whole = &self.formula.0;
        let (varied, _) = pivot(whole);
        let now = value(varied, agent, None);
        let [low, high] = domain(shape);
        let low = low.min(now);
        let high = high.max(now);
        let point = |x: f32| [x, value(whole, agent, Some((varied, x)))];
        let xs = (0..POINTS).map(|step| low + (high - low) * step as f32 / (POINTS - 1) as f32);
        let own = super::parse::SHAPES.iter().any(|key| self.curve.written.get(key).is_some());
        Some(Trace {
            label: label.into(),
            input,
            points: xs.map(point).collect(),
            now: point(now),
            key: if own { self.curve.path.clone() } else { Vec::new() },
            written: self.curve.written.clone(),
        })
    }
}

/// The term to vary, and the shape that bends it: the outermost such, or else the first leaf.
fn pivot<L>(term: &Term<L>) -> (&Term<L>, Option<&Shape>) {
    match term {
        Term::Shaped(Shape::Affine { .. } | Shape::Clamp { .. }, inner) => pivot(inner),
        Term::Shaped(shape, inner) => (inner, Some(shape)),
        Term::Fold(_, terms) => {
            let mut pivots = terms.iter().map(pivot);
            pivots.find(|(term, _)| !matches!(term, Term::Constant(_))).unwrap_or((term, None))
        }
        Term::Chance(_, rate) => pivot(rate),
        Term::Constant(_) | Term::Leaf(_) => (term, None),
    }
}

/// A stretch of the x axis that shows all that a shape does. One within 0 to 1 gets the whole of that.
fn domain(shape: Option<&Shape>) -> [f32; 2] {
    let (low, high) = match shape {
        Some(Shape::Linear { zero, one }) => (zero.min(*one), zero.max(*one)),
        Some(Shape::Sigmoid { mid, slope }) if (0.0..=1.0).contains(mid) && slope.abs() >= 4.0 => {
            (*mid, *mid)
        }
        Some(Shape::Sigmoid { mid, slope }) => {
            let reach = 5.0 / slope.abs().max(1e-3);
            (mid - reach, mid + reach)
        }
        Some(Shape::Step(at)) => (*at, *at),
        Some(Shape::Points(points)) => (points[0][0], points[points.len() - 1][0]),
        _ => (0.0, 1.0),
    };
    if low >= 0.0 && high <= 1.0 {
        return [0.0, 1.0];
    }
    let margin = if high > low { (high - low) / 8.0 } else { high.abs() / 2.0 };
    [low - margin, high + margin]
}

/// A term's value for one agent, perhaps with one of its parts held at another value.
fn value(term: &Term<Input>, agent: Agent<'_>, held: Option<(&Term<Input>, f32)>) -> f32 {
    if let Some((_, x)) = held.filter(|(part, _)| std::ptr::eq(*part, term)) {
        return x;
    }
    let mut result = [0.0];
    match term {
        Term::Constant(constant) => result = [*constant],
        Term::Leaf(input) => result = [agent.get(*input)],
        Term::Chance(chance, rate) => result = [chance.happens(agent, value(rate, agent, held))],
        Term::Shaped(shape, inner) => {
            result = [value(inner, agent, held)];
            shape.apply(&mut result);
        }
        Term::Fold(fold, terms) => {
            for (index, next) in terms.iter().map(|term| value(term, agent, held)).enumerate() {
                if index == 0 { result = [next] } else { fold.apply(&mut result, &[next]) }
            }
        }
    }
    result[0]
}

/// A term in a few words, without its weights and shapes.
fn summary(term: &Term<Leaf>) -> String {
    match term {
        Term::Constant(constant) => constant.to_string(),
        Term::Leaf(Leaf::Signal { name, .. }) => name.clone(),
        Term::Leaf(Leaf::Draw { .. }) => "a draw".to_owned(),
        Term::Shaped(_, inner) | Term::Chance(_, inner) => summary(inner),
        Term::Fold(fold, terms) => {
            let parts = terms.iter().map(summary);
            let parts: Vec<_> = parts
                .map(|part| if part.contains(' ') { format!("({part})") } else { part })
                .collect();
            match fold {
                Fold::Sum => format!("sum of {}", parts.join(", ")),
                Fold::Product => parts.join(" × "),
                Fold::Divide => parts.join(" ÷ "),
                Fold::Max => format!("most of {}", parts.join(", ")),
                Fold::Min => format!("least of {}", parts.join(", ")),
            }
        }
    }
}
