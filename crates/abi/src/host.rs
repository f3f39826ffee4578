//! The host's side of the boundary: it makes a plugin's table into the trait that the engine calls.

use crate::REVISION;
use crate::table::{self, BoxedModel, Outcome, TableRef};
use abi_stable::library::LibHeader;
use abi_stable::std_types::{RSlice, RString, RVec};
use bytemuck::cast_slice;
use limbic_core::host::{
    Buffers, Call, Configured, Fault, Instance, Lists, ModelInfo, Phase, Request, read_panels,
};
use limbic_core::{Emission, Panel, Plugin, Vec3};
use serde_json::Value;
use smallvec::SmallVec;

pub(crate) const REBUILD: &str = "rebuild it with the SDK of this version of Limbic";
pub(crate) const UPGRADE: &str = "install a later Limbic, or rebuild it with the SDK of this one";

/// Why a plugin cannot be used, and the remedy.
pub(crate) type Refusal = (String, &'static str);

/// A plugin that is linked into this program, whichever copy of the SDK it was built with.
pub fn link(header: &'static LibHeader) -> Result<Plugin, String> {
    let blame = "this is a fault in a model that is linked into this program";
    connect(header, blame)
        .map_err(|(reason, remedy)| format!("cannot link the plugin: {reason}; {remedy}"))
}

/// Checks a plugin's types against ours, and lists its models.
pub(crate) fn connect(header: &'static LibHeader, blame: &str) -> Result<Plugin, Refusal> {
    // abi_stable's own account of a mismatch runs to hundreds of lines.
    let table = (header.init_root_module::<TableRef>())
        .map_err(|_| ("its types do not match this program's".to_owned(), REBUILD))?;
    let listed = table.models()().into_result().map_err(|panic| {
        (format!("while listing its models, it {panic}"), "mend it, or tell its author")
    })?;
    let models = read_models(&listed)?;
    Ok(Plugin::new(models, blame, move |model, request| configure(table, model, request)))
}

fn configure(
    table: TableRef,
    model: &str,
    request: &Request,
) -> Result<Configured, limbic_core::Problem> {
    let unreadable = |error| Plugin::unreadable(model, &error);
    let mut request = serde_json::json!(request);
    request["revision"] = REVISION.into();
    let request = request.to_string();
    match table.configure()(model.into(), request.as_str().into()).into_result() {
        Ok(built) => {
            let (model, declaration) = built.into_tuple();
            let declaration = serde_json::from_str(&declaration).map_err(unreadable)?;
            Ok((Box::new(Foreign(model)), declaration))
        }
        Err(problem) => Err(serde_json::from_str(&problem).map_err(unreadable)?),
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
struct Foreign(BoxedModel);

impl Instance for Foreign {
    fn run(&self, phase: Phase, call: Call<'_>) -> Result<(), Fault> {
        pack(call, |call| self.0.run(phase as u8, call))
    }

    fn explain(&self, call: Call<'_>) -> Result<Vec<Panel>, Fault> {
        let mut panels = RString::new();
        pack(call, |call| self.0.explain(call, &mut panels))?;
        read_panels(&panels)
    }

    fn advance(
        &self,
        call: Call<'_>,
        emissions: &[Vec<Emission>],
        buffers: &mut Buffers,
    ) -> Result<(), Fault> {
        let emissions: SmallVec<[_; 8]> =
            emissions.iter().map(|odour| RSlice::from(cast_slice(odour))).collect();
        buffers.write(|lists: &mut SharedLists| {
            pack(call, |call| self.0.advance(call, emissions.as_slice().into(), &mut lists.0))
        })
    }

    fn sample(
        &self,
        field: usize,
        buffers: &Buffers,
        points: &[Vec3],
        values: &mut [f32],
    ) -> Result<(), Fault> {
        buffers.read(|lists: &SharedLists| {
            settle(self.0.sample(field as u32, &lists.0, cast_slice(points).into(), values.into()))
        })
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

/// An environment's buffers, as lists that either side of the boundary can grow.
#[derive(Clone)]
struct SharedLists(RVec<RVec<u32>>);

impl Lists for SharedLists {
    fn slices(&self) -> Vec<&[u32]> {
        self.0.iter().map(RVec::as_slice).collect()
    }

    fn duplicate(&self) -> Box<dyn Lists> {
        Box::new(self.clone())
    }
}

impl FromIterator<Vec<u32>> for SharedLists {
    fn from_iter<I: IntoIterator<Item = Vec<u32>>>(lists: I) -> Self {
        Self(lists.into_iter().map(RVec::from).collect())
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

    /// Such a plugin would otherwise go on steering round an obstacle that a game has moved.
    #[test]
    fn a_plugin_of_revision_1_is_taken_to_read_all_the_scenery() {
        let said = json!({ "slots": ["Deed"], "watches": [], "inputs": [], "fields": [], "shelves": 2, "breeds": false });
        let declaration: limbic_core::host::Declaration = serde_json::from_value(said).unwrap();
        assert!(declaration.reads_places && declaration.reads_solids && declaration.buffers == 2);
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
