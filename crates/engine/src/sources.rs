//! Where the files that a scenario names come from: the disk, or the program's memory.

use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files that a scenario may name, such as the tracks that it replays.
///
/// ```
/// use limbic_engine::{Catalog, Files, Plan, Recipe};
///
/// let text = "format = 1\nworld.size = [9, 9]\npopulations.fox.replay = 'fox.csv'";
/// let files = Files::in_memory().with("fox.csv", "t,x,y\n0,0,0\n1,2,0");
/// Plan::with_files(&Recipe::new("yard.toml", text), &Catalog::default(), &files)?;
/// # Ok::<(), limbic_engine::ScenarioError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Files {
    given: IndexMap<String, Arc<[u8]>>,
    reads_disk: bool,
    /// Where the files of a saved run may be by now.
    folders: Vec<PathBuf>,
}

/// Where one file is.
pub(crate) enum Found<'a> {
    InMemory(&'a [u8]),
    OnDisk(PathBuf),
    Nowhere,
}

impl Files {
    /// Looks beside the scenario, and then in the current folder.
    pub fn on_disk() -> Self {
        Self { reads_disk: true, ..Self::in_memory() }
    }

    /// Never touches the disk, and so has only the files that it is [given](Self::with).
    pub fn in_memory() -> Self {
        Self { given: IndexMap::new(), reads_disk: false, folders: Vec::new() }
    }

    /// Adds a file, under the name that the scenario writes. It comes before any on the disk.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, contents: impl AsRef<[u8]>) -> Self {
        self.given.insert(name.into(), contents.as_ref().into());
        self
    }

    /// The same, looking in these folders first.
    pub(crate) fn first_in(&self, folders: Vec<PathBuf>) -> Self {
        Self { folders, ..self.clone() }
    }

    pub(crate) fn given_names(&self) -> impl Iterator<Item = &String> {
        self.given.keys()
    }

    pub(crate) fn find(&self, name: &str, scenario_folder: &Path) -> Found<'_> {
        if let Some(contents) = self.given.get(name) {
            return Found::InMemory(contents);
        }
        if !self.reads_disk {
            return Found::Nowhere;
        }
        let bare = Path::new(name).file_name().unwrap_or_default();
        let whole = self.folders.iter().map(|folder| folder.join(name));
        let bare = self.folders.iter().map(|folder| folder.join(bare));
        let mut candidates = whole.chain(bare).chain([scenario_folder.join(name)]);
        Found::OnDisk(candidates.find(|file| file.exists()).unwrap_or_else(|| name.into()))
    }
}
