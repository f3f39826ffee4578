//! Finding plugins. They come from where the program says, the environment and the user's plugin folder:
//! never from a scenario or the current folder.

use super::PluginError;
use crate::standard::STANDARD;
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// Where a [`PluginLoader`](super::PluginLoader) looks. By default it looks nowhere.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PluginSearch {
    /// A folder whose libraries of the standard plugins are used in place of the built-in ones.
    pub standard_folder: Option<PathBuf>,
    /// Libraries, folders of them, or crates. Each stands in for any installed file of the same name.
    pub named: Vec<PathBuf>,
    /// Whether to load those in `LIMBIC_PLUGIN_PATH`, and those that `limbic plugin install` has kept.
    pub installed: bool,
    /// A file to pass over, wherever it is found.
    pub except: Option<PathBuf>,
    /// A `limbic` program in which to load each library first. Damage inside a library shows only when its
    /// code runs, and without a probe it then crashes this program.
    pub probe: Option<PathBuf>,
}

/// A file's length and the time of its last change, if it is there.
pub(super) type Stamp = Option<(u64, SystemTime)>;

#[derive(Clone, PartialEq)]
pub(super) struct Found {
    pub(super) file: PathBuf,
    pub(super) source: Source,
    pub(super) stamp: Stamp,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The library of this standard plugin.
    Standard(&'static str),
    /// Asked for by name.
    Named,
    /// On the search path, or installed.
    Searched,
}

/// Where `limbic plugin install` keeps plugins.
pub fn installed_plugins_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("limbic").join("plugins"))
}

impl PluginSearch {
    /// Every file to load, in order.
    pub(super) fn files(&self) -> Result<Vec<Found>, PluginError> {
        let mut files = Vec::new();
        if let Some(folder) = &self.standard_folder {
            for (name, _) in STANDARD {
                let file = folder.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
                if file.is_file() {
                    files.push(Found::new(file, Source::Standard(name)));
                }
            }
        }
        let mut named = Vec::new();
        for path in &self.named {
            named.extend(plugin_files(path)?);
        }
        files.extend(named.iter().map(|file| Found::new(file.clone(), Source::Named)));
        if self.installed {
            for file in installed_files() {
                // An author who has installed a plugin goes on working on it, and names the newer build.
                if !named.iter().any(|named| named.file_name() == file.file_name()) {
                    files.push(Found::new(file, Source::Searched));
                }
            }
        }
        files.retain(|found| Some(&found.file) != self.except.as_ref());
        Ok(files)
    }
}

impl Found {
    fn new(file: PathBuf, source: Source) -> Self {
        let stamp = fs::metadata(&file).and_then(|about| Ok((about.len(), about.modified()?)));
        Self { file, source, stamp: stamp.ok() }
    }
}

fn installed_files() -> Vec<PathBuf> {
    let listed = env::var_os("LIMBIC_PLUGIN_PATH").unwrap_or_default();
    let listed = env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty());
    let paths = listed.chain(installed_plugins_folder().filter(|folder| folder.is_dir()));
    paths.flat_map(|path| plugin_files(&path).unwrap_or_default()).collect()
}

/// What a path means: the libraries in a folder in order of name, a crate's release build, or else itself.
pub fn plugin_files(path: &Path) -> Result<Vec<PathBuf>, PluginError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_crate = path.join("Cargo.toml").is_file();
    let folder = if is_crate { path.join("target").join("release") } else { path.to_owned() };
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|ending| ending == DLL_EXTENSION));
    files.sort();
    if files.is_empty() {
        return Err(PluginError(format!(
            "there are no .{DLL_EXTENSION} files in {}; build the plugin first, with `cargo build --release`",
            folder.display()
        )));
    }
    Ok(files)
}
