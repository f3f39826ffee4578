//! The host's side of the boundary.

use crate::REVISION;
use crate::guest::{Header, PANICKED};
use crate::table::{self, BoxedModel, Outcome, TableRef};
use abi_stable::library::LibHeader;
use abi_stable::std_types::{RSlice, RString, RVec};
use bytemuck::cast_slice;
use limbic_core::host::{Call, Declaration, Fault, ModelInfo, Phase, Request};
use limbic_core::{Emission, Panel, Problem, Vec3};
use serde_json::Value;
use smallvec::SmallVec;
use std::path::Path;
use std::sync::Arc;

pub(crate) const REBUILD: &str = "rebuild it with the SDK of this version of Limbic";
pub(crate) const UPGRADE: &str = "install a later Limbic, or rebuild it with the SDK of this one";

/// Why a plugin cannot be used, and the remedy.
pub(crate) type Refusal = (String, &'static str);

/// A plugin that is ready for use. It stays loaded until the process ends.
#[derive(Clone)]
pub struct Plugin {
    table: TableRef,
    models: Vec<ModelInfo>,
    /// What to say after one of its models has gone wrong.
    blame: Arc<str>,
}

impl Plugin {
    /// A plugin that is linked into this program.
    pub fn linked(header: &'static Header) -> Result<Self, String> {
        // SAFETY: the header was compiled into this program, against this very `TableRef`.
        let table = unsafe { header.0.unchecked_layout::<TableRef>() };
        let blame = "this is a fault in a built-in model: please report it".to_owned();
        Self::new(table.map_err(|error| error.to_string())?, blame).map_err(|(reason, _)| reason)
    }

    /// A plugin from another compilation, whose layout must be checked.
    #[cfg_attr(not(feature = "loader"), expect(dead_code))]
    pub(crate) fn foreign(header: &'static LibHeader, file: &Path) -> Result<Self, Refusal> {
        // abi_stable's own account of a mismatch runs to hundreds of lines.
        let table = (header.init_root_module::<TableRef>())
            .map_err(|_| ("its types do not match this program's".to_owned(), REBUILD))?;
        let file = file.display();
        Self::new(
            table,
            format!("this is a fault in the plugin {file}: mend it, or tell its author"),
        )
    }

    fn new(table: TableRef, blame: String) -> Result<Self, Refusal> {
        let listed = table.models()().into_result().map_err(|panic| {
            (format!("while listing its models, it {panic}"), "mend it, or tell its author")
        })?;
        Ok(Self { table, models: read_models(&listed)?, blame: blame.into() })
    }

    /// The models that it offers.
    pub fn models(&self) -> &[ModelInfo] {
        &self.models
    }

    /// Builds one of them for one place in a scenario.
    pub fn configure(
        &self,
        model: &str,
        request: &Request,
    ) -> Result<(Handle, Declaration), Problem> {
        let unreadable = |error: serde_json::Error| {
            Problem::new(format!("the answer of `{model}` is unreadable: {error}"))
                .help(&*self.blame)
        };
        let mut request = serde_json::json!(request);
        request["revision"] = REVISION.into();
        let request = request.to_string();
        match self.table.configure()(model.into(), request.as_str().into()).into_result() {
            Ok(built) => Ok((
                Handle(built.0, Arc::clone(&self.blame)),
                serde_json::from_str(&built.1).map_err(unreadable)?,
            )),
            Err(problem) => {
                let problem: Problem = serde_json::from_str(&problem).map_err(unreadable)?;
                let panicked = problem.help.as_deref() == Some(PANICKED);
                Err(if panicked { problem.help(&*self.blame) } else { problem })
            }
        }
    }

    /// Whether a problem that [`configure`](Self::configure) gave is the plugin's fault, and not the request's.
    pub fn is_at_fault(&self, problem: &Problem) -> bool {
        problem.help.as_deref() == Some(&self.blame)
    }
}

fn read_models(listed: &str) -> Result<Vec<ModelInfo>, Refusal> {
    let unreadable = |error| (format!("its list of models is unreadable: {error}"), REBUILD);
    let models: Vec<Value> = serde_json::from_str(listed).map_err(unreadable)?;
    // This comes first, since the rest of a later revision's list may mean nothing to us.
    let needed = models.iter().filter_map(|model| model["needs"].as_u64()).max();
    if let Some(needed) = needed.filter(|needed| *needed > REVISION.into()) {
        let reason =
            format!("it needs revision {needed} of the ABI, and this Limbic has {REVISION}");
        return Err((reason, UPGRADE));
    }
    serde_json::from_value(models.into()).map_err(unreadable)
}

/// A configured model on the far side of the boundary.
pub struct Handle(BoxedModel, Arc<str>);

impl Handle {
    /// An account of how the model went wrong, with whose fault that is and what to do about it.
    pub fn blame(&self, account: &str) -> String {
        format!("{account}; {}", self.1)
    }

    /// Updates a batch of agents.
    pub fn run(&self, phase: Phase, call: Call<'_>) -> Result<(), Fault> {
        pack(call, |call| self.0.run(phase as u8, call))
    }

    /// Takes a batch of one agent through a step, and asks how it went.
    pub fn explain(&self, call: Call<'_>) -> Result<Vec<Panel>, Fault> {
        let mut panels = RString::new();
        pack(call, |call| self.0.explain(call, &mut panels))?;
        // JSON has no NaN or infinity, so one in a panel ends up here.
        serde_json::from_str(&panels).map_err(|error| Fault {
            row: Some(0),
            message: format!("gave an explanation that is unreadable or not finite: {error}"),
        })
    }

    /// Advances an environment.
    pub fn advance(
        &self,
        call: Call<'_>,
        emissions: &[Vec<Emission>],
        store: &mut Buffers,
    ) -> Result<(), Fault> {
        let emissions: SmallVec<[_; 8]> =
            emissions.iter().map(|odour| RSlice::from(cast_slice(odour))).collect();
        pack(call, |call| self.0.advance(call, emissions.as_slice().into(), &mut store.0))
    }

    /// Samples one of an environment's fields.
    pub fn sample(
        &self,
        field: usize,
        store: &Buffers,
        points: &[Vec3],
        values: &mut [f32],
    ) -> Result<(), Fault> {
        settle(self.0.sample(field as u32, &store.0, cast_slice(points).into(), values.into()))
    }
}

fn pack(call: Call<'_>, work: impl FnOnce(table::Call<'_>) -> Outcome) -> Result<(), Fault> {
    let crowds: SmallVec<[_; 4]> = (call.crowds.iter())
        .map(|crowd| table::Crowd {
            grid: bytemuck::cast(crowd.grid),
            starts: crowd.starts.into(),
            ids: crowd.ids.into(),
            columns: crowd.columns.into(),
            publics: crowd.publics.into(),
        })
        .collect();
    let Call { seed, tick, ids, columns, .. } = call;
    settle(work(table::Call {
        seed,
        tick,
        ids: ids.into(),
        columns: columns.into(),
        crowds: crowds.as_slice().into(),
    }))
}

fn settle(outcome: Outcome) -> Result<(), Fault> {
    outcome
        .into_result()
        .map_err(|failure| Fault { row: failure.row.into(), message: failure.message.into() })
}

/// An environment's store, in lists that either side of the boundary can grow.
#[derive(Clone, Debug, Default)]
pub struct Buffers(RVec<RVec<u32>>);

impl Buffers {
    /// The words in each buffer.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.0.iter().map(RVec::as_slice)
    }
}

impl FromIterator<Vec<u32>> for Buffers {
    fn from_iter<I: IntoIterator<Item = Vec<u32>>>(buffers: I) -> Self {
        Self(buffers.into_iter().map(RVec::from).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_later_plugin_is_read_unless_it_needs_more_than_this_host_has() {
        let read = |model: Value| read_models(&json!([model]).to_string());
        let later = json!({ "name": "a", "role": "rule", "schema": {}, "needs": 1, "icon": "cog" });
        assert_eq!(read(later).unwrap()[0].name, "a");
        let (reason, remedy) = read(json!({ "role": "dream", "needs": 900 })).unwrap_err();
        assert!(reason.contains("revision 900") && remedy == UPGRADE, "{reason}");
    }

    /// What the SDK reads today is what a plugin built today will read for good.
    #[test]
    fn a_plugin_passes_over_what_a_later_host_adds_to_a_request() {
        let request = json!({
            "revision": 9, "new": 1, "params": {}, "inputs": {},
            "context": {
                "new": [1], "name": "a", "key": "a", "population": null, "dt": 0.1,
                "space": { "size": [9, 9, 0], "wraps": false, "new": 1 },
                "actions": [{
                    "name": "run", "motivated": true, "cues": [["away", 1]], "speed": "run.speed",
                    "pad": null, "verb": null, "new": 1,
                }],
                "affects": [], "situations": 1, "motor": false, "populations": [], "odours": [],
                "places": [{ "name": "den", "at": [0, 0, 0], "radius": 1, "new": 1 }],
                "solids": [{ "Round": { "at": [0, 0, 0], "radius": 1, "new": 1 } }],
                "describing": false,
            },
        });
        let Request { context, .. } = serde_json::from_str(&request.to_string()).unwrap();
        assert_eq!(
            (&*context.actions[0].name, context.places.len(), context.solids.len()),
            ("run", 1, 1)
        );
    }
}
