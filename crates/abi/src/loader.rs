//! Opening a plugin file.

use crate::host::{REBUILD, Refusal, UPGRADE, connect};
use crate::{ABI_VERSION, Plugin};
use abi_stable::library::AbiHeaderRef;
use object::{Object, ObjectSegment};
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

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

    // A library that is overwritten while loaded crashes the process, so we load a private copy.
    let copy = tempfile::Builder::new().prefix("limbic-plugin-").suffix(DLL_SUFFIX).tempfile();
    let copy = copy
        .map(tempfile::NamedTempFile::into_temp_path)
        .and_then(|copy| fs::write(&copy, &bytes).map(|()| copy));
    let copy = copy.map_err(|cause| {
        error(format!("cannot copy it: {cause}"), "set TMPDIR to a folder with room")
    })?;

    let refused = |cause: libloading::Error| {
        let detail =
            std::error::Error::source(&cause).map_or(cause.to_string(), ToString::to_string);
        error(detail, "build it for this system, and set TMPDIR to a folder that may hold programs")
    };
    // SAFETY: loading runs the library's initialisers. Plugins are trusted native code, and this file
    // is whole and exports our symbol.
    let library = unsafe { libloading::Library::new(copy.as_os_str()) }.map_err(refused)?;
    // Never unloaded: models and their buffers hold pointers into its code.
    let library = Box::leak(Box::new(library));
    // SAFETY: a symbol of this name is a `Header`, whose first field is abi_stable's own header.
    // `upgrade` checks its magic string and version before anything else is read.
    let header = *unsafe { library.get::<AbiHeaderRef>(symbol.as_str()) }.map_err(refused)?;
    let header = header
        .upgrade()
        .map_err(|_| error("it was built with another abi_stable".to_owned(), REBUILD))?;
    let blame =
        format!("this is a fault in the plugin {}: mend it, or tell its author", file.display());
    connect(header, &blame).map_err(|(reason, remedy)| error(reason, remedy))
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
