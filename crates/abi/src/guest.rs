//! The plugin's side of the boundary. The SDK's `export!` is its only user.

use crate::shield::shield;
use crate::table::{self, Configured, Failure, Model_TO, Outcome, PHASES, Table, TableRef};
use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RResult, RSlice, RSliceMut, RStr, RString, RVec, Tuple2};
use bytemuck::cast_slice;
use limbic_core::Problem;
use limbic_core::host::{Call, CrowdParts, Instance, Offer, Request, RowTracker};
use smallvec::SmallVec;

/// The help that marks a problem as a constructor's panic. The host, which knows the file, rewrites it.
pub(crate) const PANICKED: &str = "this is a fault in the plugin: tell its author";

/// The models of one plugin.
pub trait Offers: 'static {
    /// The models.
    const OFFERS: &'static [Offer];
}

/// What a plugin's one symbol holds.
#[repr(transparent)]
pub struct Header(pub(crate) LibHeader);

impl Header {
    /// The header of the plugin that offers `P`.
    pub const fn of<P: Offers>() -> Self {
        // SAFETY: `root` returns a `TableRef`, erased by abi_stable's own function for the purpose.
        Self(unsafe { LibHeader::from_constructor::<TableRef>(root::<P>, CheckTypeLayout::Yes) })
    }
}

extern "C" fn root<P: Offers>() -> RootModuleResult {
    abi_stable::library::__call_root_module_loader(|| -> TableRef {
        Table { models: models::<P>, configure: configure::<P> }.leak_into_prefix()
    })
}

extern "C" fn models<P: Offers>() -> RResult<RString, RString> {
    let listed = shield(|| {
        serde_json::json!(P::OFFERS.iter().map(Offer::info).collect::<Vec<_>>()).to_string()
    });
    listed.map(RString::from).map_err(RString::from).into()
}

extern "C" fn configure<P: Offers>(name: RStr<'_>, request: RStr<'_>) -> Configured {
    let build = || {
        let offer = P::OFFERS.iter().find(|offer| name == offer.name());
        let offer = offer
            .ok_or_else(|| Problem::unknown("model", &name, P::OFFERS.iter().map(Offer::name)))?;
        let request: Request =
            serde_json::from_str(&request).map_err(|error| Problem::new(error.to_string()))?;
        let (instance, declaration) = offer.configure(&request)?;
        let model = Model_TO::from_value(Shielded(Some(instance)), TD_Opaque);
        Ok(Tuple2(model, serde_json::json!(declaration).to_string().into()))
    };
    let built: Result<_, Problem> = shield(build)
        .unwrap_or_else(|panic| Err(Problem::new(format!("`{name}` {panic}")).help(PANICKED)));
    built.map_err(|problem| serde_json::json!(problem).to_string().into()).into()
}

/// A model whose every entry, and whose drop, is shielded. It is `None` only while being dropped.
struct Shielded(Option<Box<dyn Instance>>);

impl Shielded {
    fn enter(&self, work: impl FnOnce(&dyn Instance, &RowTracker)) -> Outcome {
        let row = RowTracker::new(None);
        let outcome = shield(|| self.0.as_deref().map_or((), |instance| work(instance, &row)));
        outcome.map_err(|message| Failure { row: row.get().into(), message: message.into() }).into()
    }
}

impl Drop for Shielded {
    fn drop(&mut self) {
        // The run is over, and has nobody left to tell.
        let _ = shield(|| drop(self.0.take()));
    }
}

impl table::Model for Shielded {
    fn run(&self, phase: u8, call: table::Call<'_>) -> Outcome {
        self.enter(|instance, row| {
            unpack(&call, |call| instance.run(PHASES[usize::from(phase)], call, row))
        })
    }

    fn explain(&self, call: table::Call<'_>, panels: &mut RString) -> Outcome {
        self.enter(|instance, row| {
            unpack(&call, |call| {
                *panels = serde_json::json!(instance.explain(call, row)).to_string().into();
            });
        })
    }

    fn advance(
        &self,
        call: table::Call<'_>,
        emissions: RSlice<'_, RSlice<'_, [f32; 4]>>,
        store: &mut RVec<RVec<u32>>,
    ) -> Outcome {
        self.enter(|instance, _| {
            let emissions: SmallVec<[_; 8]> =
                emissions.iter().map(|odour| cast_slice(odour.as_slice())).collect();
            // An `RVec` that this library allocated becomes a `Vec` again without a copy.
            let mut buffers: SmallVec<[_; 8]> =
                store.iter_mut().map(|buffer| std::mem::take(buffer).into_vec()).collect();
            unpack(&call, |call| instance.advance(call, &emissions, &mut buffers));
            store.iter_mut().zip(buffers).for_each(|(buffer, words)| *buffer = words.into());
        })
    }

    fn sample(
        &self,
        field: u32,
        store: &RVec<RVec<u32>>,
        points: RSlice<'_, [f32; 3]>,
        mut values: RSliceMut<'_, f32>,
    ) -> Outcome {
        self.enter(|instance, _| {
            let buffers: SmallVec<[_; 8]> = store.iter().map(RVec::as_slice).collect();
            instance.sample(field as usize, &buffers, cast_slice(&points), &mut values);
        })
    }
}

fn unpack(call: &table::Call<'_>, work: impl FnOnce(Call<'_>)) {
    let crowds: SmallVec<[_; 4]> = (call.crowds.iter())
        .map(|crowd| CrowdParts {
            grid: bytemuck::cast(crowd.grid),
            starts: crowd.starts.as_slice(),
            ids: crowd.ids.as_slice(),
            columns: crowd.columns.as_slice(),
            publics: crowd.publics.as_slice(),
        })
        .collect();
    work(Call {
        seed: call.seed,
        tick: call.tick,
        ids: &call.ids,
        columns: call.columns.as_slice(),
        crowds: &crowds,
    });
}
