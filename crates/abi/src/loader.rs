//! Opening a plugin file.

use crate::host::{REBUILD, Refusal, UPGRADE, connect};
use crate::{ABI_VERSION, Plugin};
use abi_stable::library::AbiHeaderRef;
use libloading::Library;
use object::{Object, ObjectSegment};
use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fmt, fs, io};

/// How the name of a plugin's symbol starts. The ABI version and the crate's name follow.
const SYMBOL_PREFIX: &str = "limbic_plugin_v";

/// Why a file could not be used as a plugin.
#[derive(Clone, Debug)]
pub struct LoadError {
    file: PathBuf,
    reason: String,
    remedy: &'static str,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "cannot load the plugin {}: {}; {}",
            self.file.display(),
            self.reason,
            self.remedy
        )
    }
}

impl std::error::Error for LoadError {}

/// Loads the plugin in `file`, and so runs its code with the user's rights.
pub fn open(file: &Path) -> Result<Plugin, LoadError> {
    let error = |reason: String, remedy| LoadError { file: file.to_owned(), reason, remedy };
    // A pipe or a device might never end.
    if file.exists() && !file.is_file() {
        return Err(error(
            "it is not a file".to_owned(),
            "give the library that `cargo build` made",
        ));
    }
    let bytes = fs::read(file).map_err(|cause| error(cause.to_string(), "check the path"))?;
    let symbol = entry_symbol(&bytes).map_err(|(reason, remedy)| error(reason, remedy))?;

    let library = load(file, &bytes).map_err(|(reason, remedy)| error(reason, remedy))?;
    // Never unloaded: models and their buffers hold pointers into its code.
    let library = Box::leak(Box::new(library));
    // SAFETY: a symbol of this name is a `Header`, whose first field is abi_stable's own header.
    // `upgrade` checks its magic string and version before anything else is read.
    let header = *unsafe { library.get::<AbiHeaderRef>(symbol.as_str()) }
        .map_err(|cause| error(detail(&cause), REBUILD))?;
    let header = header
        .upgrade()
        .map_err(|_| error("it was built with another abi_stable".to_owned(), REBUILD))?;
    let blame =
        format!("this is a fault in the plugin {}: mend it, or tell its author", file.display());
    connect(header, &blame).map_err(|(reason, remedy)| error(reason, remedy))
}

/// The file names of the libraries that a library needs. Anything else needs none.
pub fn needed_libraries(file: &Path) -> Vec<String> {
    let bytes = if file.is_file() { fs::read(file).unwrap_or_default() } else { Vec::new() };
    let Ok(library) = object::File::parse(&*bytes) else { return Vec::new() };
    let needed = library.import_libraries().into_iter().flatten().flatten();
    let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    needed.map(|needed| name(&String::from_utf8_lossy(needed.name()))).collect()
}

/// Loads a private copy of a library, since one that is overwritten while loaded crashes the process.
///
/// A library that looks for others from its own folder has its copy made there. Where no copy can be made or
/// loaded, as in a full or read-only folder, the file itself is loaded.
fn load(file: &Path, bytes: &[u8]) -> Result<Library, Refusal> {
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let copy = match file.parent().filter(|_| looks_from_its_own_folder(bytes)) {
        // The ending keeps a search of that folder from taking the copy for a plugin.
        Some(folder) => copy_into(folder, ".loading", bytes),
        None => copy_into(&env::temp_dir(), DLL_SUFFIX, bytes),
    };
    if let Some(library) = copy.ok().and_then(|copy| load_library(&copy).ok()) {
        return Ok(library);
    }

    // The system would answer a second request for the same path with the code that it has already.
    static LOADED_IN_PLACE: Mutex<BTreeMap<PathBuf, u64>> = Mutex::new(BTreeMap::new());
    let mut loaded = LOADED_IN_PLACE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    if loaded.get(&file).is_some_and(|earlier| *earlier != hasher.finish()) {
        let reason = "an earlier build of it is loaded, and no copy of this one can be".to_owned();
        return Err((
            reason,
            "start again, or set TMPDIR to a folder with room that may hold programs",
        ));
    }
    let library = load_library(&file).map_err(|cause| {
        (
            detail(&cause),
            "build it for this system, and put any library that it needs where it looks for that",
        )
    })?;
    loaded.insert(file, hasher.finish());
    Ok(library)
}

/// Whether a library's search path has the word for its own folder, in ELF or in Mach-O.
fn looks_from_its_own_folder(bytes: &[u8]) -> bool {
    let starts = bytes.iter().enumerate().filter(|(_, byte)| matches!(byte, b'$' | b'@'));
    starts.map(|(start, _)| &bytes[start + 1..]).any(|rest| {
        rest.starts_with(b"ORIGIN")
            || rest.starts_with(b"{ORIGIN}")
            || rest.starts_with(b"loader_path")
    })
}

fn copy_into(folder: &Path, ending: &str, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let copy =
        tempfile::Builder::new().prefix("limbic-plugin-").suffix(ending).tempfile_in(folder)?;
    let copy = copy.into_temp_path();
    fs::write(&copy, bytes)?;
    Ok(copy)
}

fn load_library(file: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: loading runs the library's initialisers. Plugins are trusted native code, and this file
    // is whole and exports our symbol.
    unsafe { Library::new(file.as_os_str()) }
}

/// The system's own words.
fn detail(error: &libloading::Error) -> String {
    std::error::Error::source(error).map_or(error.to_string(), ToString::to_string)
}

/// Finds the plugin's symbol without running any of its code.
fn entry_symbol(bytes: &[u8]) -> Result<String, Refusal> {
    let cut_short = || ("the file is cut short or damaged".to_owned(), "copy or build it again");
    if object::FileKind::parse(bytes).is_err() {
        return Err((
            "it is not a dynamic library".to_owned(),
            "give the library that `cargo build` made",
        ));
    }
    let library = object::File::parse(bytes).map_err(|_| cut_short())?;
    // Mapping a segment that runs past the end of the file would end in SIGBUS.
    if library.segments().any(|segment| segment.data().is_err()) {
        return Err(cut_short());
    }
    let mut other_version = None;
    for export in library.exports().map_err(|_| cut_short())? {
        let export = export.map_err(|_| cut_short())?;
        let object::NameOrOrdinal::Name(name) = export.name() else { continue };
        let name = String::from_utf8_lossy(name);
        // Mach-O puts an underscore before every name.
        let name = name.trim_start_matches('_');
        match name.strip_prefix(SYMBOL_PREFIX).and_then(|rest| rest.split('_').next()) {
            Some(version) if version == ABI_VERSION.to_string() => return Ok(name.to_owned()),
            Some(version) => other_version = Some(version.to_owned()),
            None => {}
        }
    }
    Err(match other_version {
        Some(version) => (
            format!("it was built for plugin ABI {version}, and this Limbic has ABI {ABI_VERSION}"),
            UPGRADE,
        ),
        None => (
            format!(
                "it exports no Limbic plugin of any version, and this Limbic has ABI {ABI_VERSION}"
            ),
            "list its models in `limbic_sdk::export!` and build it again",
        ),
    })
}
