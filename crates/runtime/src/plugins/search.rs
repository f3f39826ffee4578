//! Finding plugins. They come from where the program says, the environment and the user's plugin folder:
//! never from a scenario or the current folder.

use super::PluginError;
use super::files::Location;
use crate::standard::STANDARD;
use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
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
    /// Every library that it finds, in order. `crates` remembers what cargo has said.
    pub(super) fn files(
        &self,
        crates: &mut HashMap<PathBuf, Location>,
    ) -> Result<Vec<Found>, PluginError> {
        let mut libraries = |path: &Path| {
            if !path.join("Cargo.toml").is_file() {
                return Location::of(path).libraries();
            }
            crates.entry(path.to_owned()).or_insert_with(|| Location::of(path)).libraries()
        };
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
            named.extend(libraries(path)?);
        }
        files.extend(named.iter().map(|file| Found::new(file.clone(), Source::Named)));
        if self.installed {
            for file in
                installed_paths().iter().flat_map(|path| libraries(path).unwrap_or_default())
            {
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

fn installed_paths() -> Vec<PathBuf> {
    let listed = env::var_os("LIMBIC_PLUGIN_PATH").unwrap_or_default();
    let listed = env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty());
    listed.chain(installed_plugins_folder().filter(|folder| folder.is_dir())).collect()
}
