//! The scenarios that ship inside the library.

use limbic_engine::{Problem, Recipe, ScenarioError};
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

/// The scenario in a file, or the shipped one of this name. A file of that name comes before a shipped scenario; a folder,
/// which is likely to hold results, does not.
pub fn find_scenario(file_or_name: impl AsRef<Path>) -> Result<Recipe, ScenarioError> {
    let argument = file_or_name.as_ref();
    let name = argument.to_string_lossy();
    if let Some(recipe) = shipped(&name).filter(|_| !argument.is_file()) {
        return Ok(recipe);
    }
    if !argument.exists() && argument.extension().is_none() && argument.components().count() == 1 {
        let help = Problem::unknown("scenario", &name, shipped_names()).help.unwrap_or_default();
        return Err(Problem::new(format!(
            "`{name}` is neither a file nor a shipped scenario; {help}"
        ))
        .into());
    }
    Recipe::read(argument)
}
