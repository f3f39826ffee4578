//! Finding the signals that measures and their conditions name.

use limbic_core::Problem;
pub use limbic_core::host::condition::Condition;
pub(crate) use limbic_core::host::condition::{Filter, leaves};
use limbic_engine::{Population, Signal};

/// A condition as it applies to one population.
pub(super) fn bind(condition: &Condition, population: &Population) -> Result<Filter, Problem> {
    condition.bind(find(population, &condition.signal)?.labels())
}

pub(super) fn find<'a>(population: &'a Population, name: &str) -> Result<&'a Signal, Problem> {
    population
        .signal(name)
        .ok_or_else(|| Problem::unknown("signal", name, population.signals().map(Signal::name)))
}

/// Such as "action=flee & fear>0.5".
pub(super) fn all(conditions: &[Condition]) -> String {
    conditions.iter().map(Condition::to_string).collect::<Vec<_>>().join(" & ")
}
