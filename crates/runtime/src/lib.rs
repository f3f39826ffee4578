//! Limbic as a library. This is the one crate that a game or a script needs.

#[cfg(feature = "abi")]
mod plugins;
mod scenarios;
mod schema;
mod standard;

pub use limbic_engine::*;
/// What a model is written with.
pub use limbic_sdk::prelude as sdk;
#[cfg(feature = "abi")]
pub use plugins::{
    PluginError, PluginLoader, PluginSearch, installed_plugins_folder, load_plugin,
    plugin_dependencies, plugin_files,
};
pub use scenarios::{find_scenario, shipped, shipped_names};
pub use schema::schema;
pub use standard::standard_models;
