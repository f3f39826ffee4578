//! Limbic as a library. This is the one crate that a game or a script needs: it has all of `limbic-engine`, with
//! the standard models, the shipped scenarios, plugin loading, the schema and rewinding.
//!
//! ```
//! use limbic_runtime::{Plan, Simulation, Stimulus, Vec3, find_scenario, standard_models};
//!
//! let plan = Plan::new(&find_scenario("sheep")?, &standard_models())?;
//! let mut world = Simulation::new(&plan.into(), 1)?;
//! world.stimulate(Stimulus::signal("threat", Vec3::ZERO, 40.0).away("escape"))?;
//! world.advance(1.0)?;
//! assert!(world.signal(0, "fear")? > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start at [`Simulation`], which has every way to read and change a run. The manual's page on embedding is
//! the guide.

mod difference;
#[cfg(feature = "abi")]
mod plugins;
mod scenarios;
mod schema;
mod standard;
mod timeline;

pub use difference::Difference;
pub use limbic_engine::*;
#[cfg(feature = "abi")]
pub use plugins::{
    PluginError, PluginLoader, PluginSearch, installed_plugins_folder, load_plugin,
    plugin_dependencies, plugin_files,
};
pub use scenarios::{find_scenario, shipped, shipped_names};
pub use schema::schema;
pub use standard::standard_models;
pub use timeline::Timeline;

#[cfg(doctest)]
#[doc = include_str!("../bundle/embedding.md")]
struct Manual;
