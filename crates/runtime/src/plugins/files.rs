//! Which libraries a path means: a file, a folder or a crate.

use super::PluginError;
use serde_json::Value;
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// The plugins at `path`: the libraries in a folder in order of name, a crate's release build, or else the file
/// itself. A library that is there only because another needs it is left out.
pub fn plugin_files(path: &Path) -> Result<Vec<PathBuf>, PluginError> {
    let mut files = Location::of(path).libraries()?;
    let needed = needed_by_any(&files);
    files.retain(|file| !needed.contains(file));
    Ok(files)
}

/// The libraries in a plugin's own folder that it needs, or that those need in turn.
pub fn plugin_dependencies(plugin: &Path) -> Vec<PathBuf> {
    let mut found = vec![plugin.to_owned()];
    let mut next = 0;
    while let Some(file) = found.get(next) {
        for name in limbic_abi::needed_libraries(file) {
            let beside = plugin.with_file_name(name);
            if beside.is_file() && !found.contains(&beside) {
                found.push(beside);
            }
        }
        next += 1;
    }
    found.split_off(1)
}

pub(super) fn needed_by_any<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    files.into_iter().flat_map(|file| plugin_dependencies(file)).collect()
}

/// Where some libraries are to be found. Asking cargo is slow, so this is worked out once and then listed often.
pub(super) enum Location {
    File(PathBuf),
    Folder(PathBuf),
    Crate {
        /// Where cargo builds it.
        target: PathBuf,
        /// The names of the libraries that it builds there, among which may be other crates'.
        names: Vec<String>,
        /// Where it is built if nothing says otherwise.
        usual: PathBuf,
    },
}

impl Location {
    pub(super) fn of(path: &Path) -> Self {
        if !path.is_dir() {
            return Self::File(path.to_owned());
        }
        if !path.join("Cargo.toml").is_file() {
            return Self::Folder(path.to_owned());
        }
        let usual = path.join("target").join("release");
        match ask_cargo(path) {
            Some((target, names)) => Self::Crate { target, names, usual },
            None => Self::Folder(usual),
        }
    }

    pub(super) fn libraries(&self) -> Result<Vec<PathBuf>, PluginError> {
        let (files, folder) = match self {
            Self::File(file) => return Ok(vec![file.clone()]),
            Self::Folder(folder) => (in_folder(folder), folder.clone()),
            Self::Crate { target, names, usual } => {
                let files = built(target, names);
                (if files.is_empty() { in_folder(usual) } else { files }, target.join("release"))
            }
        };
        if files.is_empty() {
            return Err(PluginError(format!(
                "there is no plugin's .{DLL_EXTENSION} file in {}; build the plugin first, with `cargo build --release`",
                folder.display()
            )));
        }
        Ok(files)
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder);
    files.retain(|file| file.extension().is_some_and(|ending| ending == DLL_EXTENSION));
    files
}

/// Those of the named libraries that have been built for release.
fn built(target: &Path, names: &[String]) -> Vec<PathBuf> {
    // A build for a named system, as with `build.target`, is one folder further down.
    for folder in [target.to_owned()].into_iter().chain(entries(target)) {
        let files = names.iter().map(|name| folder.join("release").join(name));
        let files: Vec<_> = files.filter(|file| file.is_file()).collect();
        if !files.is_empty() {
            return files;
        }
    }
    Vec::new()
}

/// A crate's target folder and the file names of its libraries, or those of all of a workspace's crates.
fn ask_cargo(folder: &Path) -> Option<(PathBuf, Vec<String>)> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let answer = cargo.current_dir(folder).stdin(Stdio::null()).output().ok()?;
    let metadata: Value = serde_json::from_slice(&answer.stdout).ok()?;

    let folder = fs::canonicalize(folder).ok()?;
    let mut names = Vec::new();
    for package in metadata["packages"].as_array()? {
        let manifest = fs::canonicalize(package["manifest_path"].as_str()?).ok()?;
        for target in package["targets"].as_array()? {
            if manifest.starts_with(&folder)
                && target["crate_types"].as_array()?.contains(&"cdylib".into())
            {
                let name = target["name"].as_str()?.replace('-', "_");
                names.push(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
            }
        }
    }
    names.sort();
    Some((metadata["target_directory"].as_str()?.into(), names))
}
