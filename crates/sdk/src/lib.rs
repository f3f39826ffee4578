//! Everything needed to write a Limbic plugin.
//!
//! A model is a type that implements one of the six roles. Its fields are its parameters, and their
//! doc comments and ranges are what users see in `limbic describe` and in error messages.
//!
//! ```
//! use limbic_sdk::prelude::*;
//!
//! /// Takes the strongest motive, and keeps to it until a rival leads by `margin`.
//! #[parameters]
//! struct Sticky {
//!     /// The lead that a rival needs before the agent changes its mind.
//!     #[schemars(range(min = 0.0, max = 1.0))]
//!     margin: f32,
//! }
//!
//! impl ActionSelector for Sticky {
//!     type Memory = ActionId;
//!
//!     fn select(&self, agent: Agent<'_>, current: &mut ActionId) -> Intent {
//!         let best = agent.strongest_motive();
//!         if agent.motive(best) > agent.motive(*current) + self.margin {
//!             *current = best;
//!         }
//!         Intent::only(*current)
//!     }
//! }
//!
//! export! { selector "sticky" => Sticky }
//! # fn main() {}
//! ```
//!
//! A model that reads or writes signals, or looks at neighbours, implements [`Model`](prelude::Model)
//! as well and asks for them there.
//!
//! [`parameters`](prelude::parameters) and [`memory`](prelude::memory) derive what those two kinds of type
//! need, so a plugin has no other dependency. The [`Bench`] runs one model in a test.

mod bench;

pub use bench::{Bench, Trial};
pub use limbic_core::{ModelInfo, Plugin, Role};
pub use private::Header;
pub use serde_json;

/// The names that a plugin uses.
pub mod prelude {
    pub use crate::export;
    pub use bytemuck::{self, Pod, Zeroable};
    pub use indexmap::IndexMap;
    pub use limbic_core::math::{self, libm};
    pub use limbic_core::{
        Action, ActionId, ActionSelector, AffectModel, Agent, BATCH, Bar, Batch, BatchModel, Block,
        Buffer, Conditions, Crowd, CrowdFilter, CrowdId, Curve, Detour, Directory, Distribution,
        Emission, Environment, Episode, Episodes, Feeling, Feelings, Field, Formula, Goal,
        GraphNode, Hit, Input, Intent, LANES, Mark, MeetingOutcome, Model, Motion, Motor, Names,
        Neighbour, Odour, Output, Pad, Panel, Partner, Place, Plotted, Point, Port, Problem,
        Public, Random, Register, Routes, Rule, RuleOutcome, Sensor, Setup, Sight, Sighting,
        SignalDirectory, Solid, Solids, Space, Steering, Store, Stored, Surface, Target, Trace,
        Values, Vec2, Vec3, VectorInput, VectorOutput, Vectors, Verb, View, Viewpoint, Wish, World,
        in_order_of_need,
    };
    // The names that the first release gave four of those.
    pub use limbic_core::{Deed, Fate, Knot, Shelf};
    pub use limbic_macros::{memory, parameters};
    pub use schemars::{self, JsonSchema};
    pub use serde::{self, Deserialize, Serialize};
}

#[doc(hidden)]
pub mod private {
    pub use crate::bench::model_host::{ModelHost, Row, Schedule, State, context};
    pub use crate::bench::wiring::Signal;
    #[cfg(feature = "abi")]
    pub use limbic_abi::guest::{Header, Offers};
    pub use limbic_core::host::Offer;

    /// The type of `PLUGIN`. With no binary boundary, that is only a list of models.
    #[cfg(not(feature = "abi"))]
    pub type Header = &'static [Offer];
}

/// Makes this crate a plugin that offers the listed models.
///
/// Each entry is a role (`sensor`, `affect`, `selector`, `steering`, `rule` or `environment`), the name
/// that scenarios use, and the type. A [`BatchModel`](prelude::BatchModel) has `batch_` in front of its role.
/// Use it once, in a crate whose `crate-type` includes `cdylib`.
#[macro_export]
macro_rules! export {
    ($($role:ident $name:literal => $model:ty),+ $(,)?) => {
        $crate::__define_plugin!(&[$($crate::private::Offer::$role::<$model>($name)),+]);
    };
}

#[cfg(feature = "abi")]
#[doc(hidden)]
#[macro_export]
macro_rules! __define_plugin {
    ($offers:expr) => {
        #[cfg(panic = "abort")]
        compile_error!("a plugin must not set `panic = \"abort\"`: its panics would end the host");

        /// This plugin's entry, for a program that links it in rather than loading it.
        // Named after the crate, so that several plugins can be linked into one program.
        #[unsafe(export_name = concat!("limbic_plugin_v1_", env!("CARGO_CRATE_NAME")))]
        pub static PLUGIN: $crate::private::Header = {
            struct Exported;
            impl $crate::private::Offers for Exported {
                const OFFERS: &'static [$crate::private::Offer] = $offers;
            }
            $crate::private::Header::of::<Exported>()
        };
    };
}

#[cfg(not(feature = "abi"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __define_plugin {
    ($offers:expr) => {
        /// This plugin's entry, for the program that links it in.
        pub static PLUGIN: $crate::private::Header = $offers;
    };
}
