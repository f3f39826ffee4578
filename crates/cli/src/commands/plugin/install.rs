//! `limbic plugin install` and `uninstall`

use crate::failure::{Failure, print};
use crate::plugins;
use limbic_runtime::files::write_atomically;
use limbic_runtime::{
    Plugin, PluginLoader, PluginSearch, Problem, installed_plugins_folder, plugin_files,
};
use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

pub(super) fn install(path: &Path, search: &PluginSearch) -> Result<(), Failure> {
    let loader = PluginLoader::new(search.clone());
    let folder = folder()?;
    for file in plugin_files(path).map_err(Failure::input)? {
        let (plugin, origin) = loader.open(&file).map_err(Failure::input)?;
        // The folder is searched by ending.
        let kept = folder.join(file.file_name().unwrap_or_default()).with_extension(DLL_EXTENSION);
        let mut others = search.clone();
        others.except = Some(kept.clone());
        plugins::load(&mut PluginLoader::new(others))?
            .add(&plugin, &origin)
            .map_err(Failure::input)?;
        let (models, old) = (names(&plugin), offered(&kept, &loader));
        if !old.is_empty() && !old.iter().any(|name| models.contains(name)) {
            return Err(Failure::input(format!(
                "{} holds another plugin, with {}; rename {}, or run `limbic plugin uninstall {}` first",
                kept.display(),
                old.join(", "),
                file.display(),
                old[0]
            )));
        }
        let verb = if kept.exists() { "Replaced" } else { "Installed" };
        let copied =
            fs::create_dir_all(&folder).and_then(|()| write_atomically(&kept, &fs::read(&file)?));
        copied.map_err(|error| {
            Failure::running(format!("cannot write {}: {error}", kept.display()))
        })?;
        print(&format!("{verb} {}, which offers {}.", kept.display(), models.join(", ")))?;
    }
    Ok(())
}

pub(super) fn uninstall(name: &str, loader: &PluginLoader) -> Result<(), Failure> {
    let folder = folder()?;
    let mut known = Vec::new();
    for file in plugin_files(&folder).unwrap_or_default().iter().filter(|file| file.is_file()) {
        let mut names = offered(file, loader);
        names.extend(file.file_name().map(|file| file.display().to_string()));
        if names.iter().any(|known| known == name) {
            let failed =
                |error| Failure::running(format!("cannot remove {}: {error}", file.display()));
            fs::remove_file(file).map_err(failed)?;
            return print(&format!("Removed {}.", file.display()));
        }
        known.extend(names);
    }
    Err(Failure::input(Problem::unknown("installed plugin", name, known)))
}

fn folder() -> Result<PathBuf, Failure> {
    let homeless =
        "you have no home folder to keep plugins in; list the plugin in LIMBIC_PLUGIN_PATH instead";
    installed_plugins_folder().ok_or_else(|| Failure::running(homeless))
}

fn names(plugin: &Plugin) -> Vec<String> {
    plugin.models().iter().map(|info| info.name.clone()).collect()
}

/// The models in a file. One that is missing or broken has none.
fn offered(file: &Path, loader: &PluginLoader) -> Vec<String> {
    loader.open(file).map(|(plugin, _)| names(&plugin)).unwrap_or_default()
}
