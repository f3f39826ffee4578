//! Judging only some of a scenario's claims.

use super::spec::{Bound, ClaimSpec};
use limbic_core::Problem;
use limbic_core::host::params;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// The claims that have one of these names or kinds, or all if none is given.
pub(crate) fn choose(
    claims: &Map<String, Value>,
    wanted: &[String],
) -> Result<Map<String, Value>, Problem> {
    let kinds = claims.values().filter_map(|claim| claim["kind"].as_str());
    let known: BTreeSet<&str> = claims.keys().map(String::as_str).chain(kinds).collect();
    if let Some(stray) = wanted.iter().find(|word| !known.contains(word.as_str())) {
        return Err(Problem::unknown("claim or kind of claim", stray, known));
    }
    let mut chosen = claims.clone();
    chosen.retain(|name, claim| {
        wanted.is_empty() || wanted.iter().any(|word| word == name || claim["kind"] == *word)
    });
    Ok(chosen)
}

/// The variants that these claims name, unless one speaks of every variant or cannot be read.
pub(crate) fn variants_needed(claims: &Map<String, Value>) -> Option<BTreeSet<String>> {
    let mut needed = BTreeSet::new();
    for claim in claims.values() {
        let spec: ClaimSpec = params::read(claim).ok()?;
        needed.extend(spec.subject.variant.as_ref()?.as_slice().iter().cloned());
        needed.extend(spec.control.clone());
        for (_, _, bound) in spec.bounds() {
            if let Bound::Quantity(other) = bound
                && let Some(names) = &other.subject.variant
            {
                needed.extend(names.as_slice().iter().cloned());
            }
        }
    }
    Some(needed)
}
