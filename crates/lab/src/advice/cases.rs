//! Naming the agents that have a fault.

use super::listed;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Something that an agent has kept to, and since when.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Period<T> {
    pub(super) what: T,
    pub(super) since: f64,
}

/// The agents that have one fault.
pub(super) struct Cases<T> {
    /// Their ids, in words.
    pub(super) who: String,
    /// Names the first of them, if there are several.
    pub(super) first: String,
    /// What was found in that one.
    pub(super) found: T,
}

/// The agents in which `fault` finds something, if there are any.
pub(super) fn cases<H, T>(
    histories: &BTreeMap<u32, H>,
    fault: impl Fn(&H) -> Option<T>,
) -> Option<Cases<T>> {
    const NAMED: usize = 5;
    let found: Vec<_> =
        histories.iter().filter_map(|(id, history)| Some((*id, fault(history)?))).collect();
    let mut names: Vec<_> = found.iter().take(NAMED).map(|(id, _)| id.to_string()).collect();
    names.extend((found.len() > NAMED).then(|| format!("{} more", found.len() - NAMED)));
    let who = format!("agent{} {}", if found.len() == 1 { "" } else { "s" }, listed(&names, "and"));
    let several = found.len() > 1;
    let (id, found) = found.into_iter().next()?;
    let first = if several { format!("agent {id}: ") } else { String::new() };
    Some(Cases { who, first, found })
}
