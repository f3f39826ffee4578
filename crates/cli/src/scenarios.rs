//! The scenarios that ship inside the program.

use crate::failure::Failure;
use limbic_core::Problem;
use limbic_engine::Recipe;
use std::path::Path;

/// The name and text of each file in the `scenarios` folder, as the build script lists them.
const SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The names of the shipped scenarios.
pub fn shipped_names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|(name, _)| *name)
}

/// The shipped scenario of this name.
pub fn shipped(name: &str) -> Option<Recipe> {
    SHIPPED
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(name, text)| Recipe::new(format!("{name}.toml"), *text))
}

/// The scenario that an argument means. A file of that name comes before a shipped scenario; a folder,
/// which is likely to hold results, does not.
pub(crate) fn find(argument: &Path) -> Result<Recipe, Failure> {
    let name = argument.to_string_lossy();
    if let Some(recipe) = shipped(&name).filter(|_| !argument.is_file()) {
        return Ok(recipe);
    }
    if !argument.exists() && argument.extension().is_none() && argument.components().count() == 1 {
        let help = Problem::unknown("scenario", &name, shipped_names()).help.unwrap_or_default();
        return Err(Failure::input(format!(
            "`{name}` is neither a file nor a shipped scenario; {help}"
        )));
    }
    Recipe::read(argument).map_err(Failure::input)
}
