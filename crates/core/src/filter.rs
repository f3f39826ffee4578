//! Picking the members of a crowd that meet some conditions.

use crate::host::condition::Filter;
use crate::{Crowd, Neighbour, Public};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Conditions on signals, all of which must hold, as in `{ action = "flee", fear = { above = 0.5 } }`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Conditions(pub(crate) Map<String, Value>);

/// [`Conditions`] that are bound to one crowd. [`Setup::filter`](crate::Setup::filter) makes them.
#[derive(Clone, Debug)]
pub struct CrowdFilter(pub(crate) Vec<(Public, Filter)>);

impl CrowdFilter {
    /// Whether a member of that crowd meets them all.
    #[inline]
    pub fn passes(&self, crowd: &Crowd<'_>, member: &Neighbour) -> bool {
        self.0.iter().all(|(signal, filter)| filter.passes(crowd.values(*signal)[member.index]))
    }
}
