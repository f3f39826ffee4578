//! The binary boundary between Limbic and its plugins.
//!
//! A plugin exports one symbol, which leads to a small table of functions. Parameters and
//! declarations cross it as JSON text, once, at load; after that only slices of numbers do. On the
//! host's side, this crate turns that table into the trait through which the engine calls every model.
//!
//! Version 1 is frozen. The manual's page on the ABI says what that covers, and how it can still grow.

// Plugins reach it through the SDK. What is promised is the binary interface, and not these names.
#![doc(hidden)]

pub mod guest;
mod host;
#[cfg(feature = "loader")]
mod loader;
mod table;

pub use abi_stable::library::LibHeader;
pub use host::link;
pub use limbic_core::Plugin;
#[cfg(feature = "loader")]
pub use loader::{LoadError, needed_libraries, open};

/// The version of the boundary. It is part of the name of the symbol that a plugin exports.
pub const ABI_VERSION: u32 = 1;

/// How far the JSON of this version has grown. A host sends it with each request, and a plugin that cannot
/// do without a later one says so in its list of models.
pub const REVISION: u32 = 2;
