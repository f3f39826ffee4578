//! `limbic plugin install` and `uninstall`

use crate::failure::{Failure, print};
use crate::plugins;
use limbic_runtime::files::write_atomically;
use limbic_runtime::{
    Plugin, PluginLoader, PluginSearch, Problem, installed_plugins_folder, plugin_dependencies,
    plugin_files,
};
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

pub(super) fn install(path: &Path, search: &PluginSearch) -> Result<(), Failure> {
    let loader = PluginLoader::new(search.clone());
    let folder = folder()?;
    for file in plugin_files(path).map_err(Failure::input)? {
        let (plugin, origin) = loader.open(&file).map_err(Failure::input)?;
        // The folder is searched by ending.
        let kept = moved_to(&folder, &file).with_extension(DLL_EXTENSION);
        let mut others = search.clone();
        others.except = Some(kept.clone());
        let mut catalog = plugins::load(&mut PluginLoader::new(others))?;
        catalog.add(&plugin, &origin).map_err(Failure::input)?;

        let models = names(&plugin);
        let old = offered(&kept, &loader);
        if !old.is_empty() && !old.iter().any(|name| models.contains(name)) {
            return Err(Failure::input(format!(
                "{} holds another plugin, with {}; rename {}, or run `limbic plugin uninstall {}` first",
                kept.display(),
                old.join(", "),
                file.display(),
                old[0]
            )));
        }
        let dependencies = plugin_dependencies(&file);
        check_dependencies(&dependencies, &kept, &folder)?;
        let unwritable =
            |error| Failure::running(format!("cannot write {}: {error}", kept.display()));
        if let Some(refusal) =
            try_elsewhere(&file, &dependencies, &folder, search).map_err(unwritable)?
        {
            return Err(Failure::input(format!(
                "{} does not load away from its own folder; leave it there, and list it in LIMBIC_PLUGIN_PATH\n{refusal}",
                file.display()
            )));
        }

        let verb = if kept.exists() { "Replaced" } else { "Installed" };
        let old_dependencies = plugin_dependencies(&kept);
        for dependency in &dependencies {
            copy(dependency, &moved_to(&folder, dependency)).map_err(unwritable)?;
        }
        copy(&file, &kept).map_err(unwritable)?;
        remove_unneeded(old_dependencies, &folder)?;
        print(&format!("{verb} {}, which offers {}.", kept.display(), models.join(", ")))?;
    }
    Ok(())
}

/// Refuses to write over a library that another installed plugin needs.
fn check_dependencies(dependencies: &[PathBuf], kept: &Path, folder: &Path) -> Result<(), Failure> {
    for other in installed(folder).iter().filter(|other| *other != kept) {
        let needed = plugin_dependencies(other);
        for dependency in dependencies {
            let there = moved_to(folder, dependency);
            if needed.contains(&there) && fs::read(&there).ok() != fs::read(dependency).ok() {
                return Err(Failure::input(format!(
                    "{} needs another build of {}; uninstall that plugin first, or list this one in LIMBIC_PLUGIN_PATH",
                    other.display(),
                    there.display()
                )));
            }
        }
    }
    Ok(())
}

/// Why a copy of a plugin and its dependencies does not load, if it does not. This process has them loaded
/// already, so another has to try.
fn try_elsewhere(
    file: &Path,
    dependencies: &[PathBuf],
    folder: &Path,
    search: &PluginSearch,
) -> io::Result<Option<String>> {
    fs::create_dir_all(folder)?;
    let Some(program) = &search.probe else { return Ok(None) };
    let trial = tempfile::tempdir_in(folder)?;
    for part in dependencies.iter().map(PathBuf::as_path).chain([file]) {
        fs::copy(part, moved_to(trial.path(), part))?;
    }
    let probed = Command::new(program)
        .args(["plugin", "probe", "--"])
        .arg(moved_to(trial.path(), file))
        .output()?;
    let printed = String::from_utf8_lossy(&probed.stdout);
    Ok(printed.lines().find_map(|line| line.strip_prefix(super::REFUSED)).map(str::to_owned))
}

pub(super) fn uninstall(name: &str, loader: &PluginLoader) -> Result<(), Failure> {
    let folder = folder()?;
    let of_crate = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    let mut plugins = Vec::new();
    for file in installed(&folder) {
        let file_name = file.file_name().unwrap_or_default().display().to_string();
        plugins.push((offered(&file, loader), file_name, file));
    }
    // One plugin's crate may have the name of another's model. The model comes first.
    let by_model = plugins.iter().find(|(models, ..)| models.iter().any(|model| model == name));
    let by_file =
        || plugins.iter().find(|(_, file_name, _)| [name, &of_crate].contains(&&**file_name));
    let Some((models, _, file)) = by_model.or_else(by_file) else {
        let known =
            plugins.iter().flat_map(|(models, file_name, _)| models.iter().chain([file_name]));
        return Err(Failure::input(Problem::unknown("installed plugin", name, known)));
    };
    let dependencies = plugin_dependencies(file);
    remove(file)?;
    remove_unneeded(dependencies, &folder)?;
    if models.is_empty() {
        return print(&format!("Removed {}.", file.display()));
    }
    print(&format!("Removed {}, which offered {}.", file.display(), models.join(", ")))
}

/// Removes those of some former dependencies that no installed plugin needs.
fn remove_unneeded(former: Vec<PathBuf>, folder: &Path) -> Result<(), Failure> {
    let plugins = installed(folder).into_iter().filter(|file| !former.contains(file));
    let needed: Vec<_> = plugins.flat_map(|plugin| plugin_dependencies(&plugin)).collect();
    former.iter().filter(|file| !needed.contains(file)).try_for_each(|file| remove(file))
}

fn remove(file: &Path) -> Result<(), Failure> {
    fs::remove_file(file)
        .map_err(|error| Failure::running(format!("cannot remove {}: {error}", file.display())))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    write_atomically(to, &fs::read(from)?)
}

fn moved_to(folder: &Path, file: &Path) -> PathBuf {
    folder.join(file.file_name().unwrap_or_default())
}

fn folder() -> Result<PathBuf, Failure> {
    let homeless =
        "you have no home folder to keep plugins in; list the plugin in LIMBIC_PLUGIN_PATH instead";
    installed_plugins_folder().ok_or_else(|| Failure::running(homeless))
}

fn installed(folder: &Path) -> Vec<PathBuf> {
    let mut files = plugin_files(folder).unwrap_or_default();
    files.retain(|file| file.is_file());
    files
}

fn names(plugin: &Plugin) -> Vec<String> {
    plugin.models().iter().map(|info| info.name.clone()).collect()
}

/// The models in a file. One that is missing or broken has none.
fn offered(file: &Path, loader: &PluginLoader) -> Vec<String> {
    loader.open(file).map(|(plugin, _)| names(&plugin)).unwrap_or_default()
}
