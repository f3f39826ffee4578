//! `limbic plugin new`

use crate::failure::{Failure, print};
use limbic_lab::text::shell_word;
use limbic_runtime::Catalog;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::{fs, io};
use toml::{Table, Value};

/// The path and text of each file of the SDK, as the build script lists them.
const SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
/// What the templates call the model.
const PLACEHOLDER: &str = "my-model";

#[derive(Clone, Copy)]
pub(super) struct Template {
    pub(super) role: &'static str,
    model: &'static str,
    tests: &'static str,
    /// The keys that put the model into the scenario.
    variant: &'static str,
}

macro_rules! template {
    ($($part:literal),+) => { include_str!(concat!("../../../templates", $("/", $part),+)) };
}

macro_rules! templates {
    ($($role:literal),+) => {
        [$(Template {
            role: $role,
            model: template!($role, "lib.rs"),
            tests: template!($role, "tests.rs"),
            variant: template!($role, "variant.toml"),
        }),+]
    };
}

pub(super) const TEMPLATES: [Template; 6] =
    templates!["selector", "sensor", "affect", "steering", "rule", "environment"];

pub(super) fn new(folder: &Path, role: &str, catalog: &Catalog) -> Result<(), Failure> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    check(&name, catalog).map_err(Failure::input)?;
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Failure::input(format!(
            "{} is there already; choose another name, or move it",
            folder.display()
        )));
    }
    let template =
        TEMPLATES.iter().find(|template| template.role == role).expect("clap has checked the role");
    write(folder, &name, template)
        .map_err(|error| Failure::running(format!("cannot write {}: {error}", folder.display())))?;

    let library = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    let library = Path::new("target").join("release").join(library);
    print(&format!(
        "Wrote the {role} `{name}` to {source}. Next:\n\n  \
           cd {folder}\n  \
           cargo build --release\n  \
           limbic compare try.toml --plugin {library}\n  \
           limbic view try.toml --compare without,with --plugin {library}\n\n\
         Rebuild while the viewer runs, and it reloads. Then `cargo test --release`, `limbic plugin verify .` and\n\
         `limbic plugin install .`",
        source = folder.join("src").join("lib.rs").display(),
        folder = shell_word(&folder.to_string_lossy()),
        library = library.display(),
    ))
}

/// The name must serve for a model, a crate and a bare word of TOML.
fn check(name: &str, catalog: &Catalog) -> Result<(), String> {
    let allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || !name.chars().all(allowed) {
        return Err(format!(
            "`{name}` cannot name a model; start with a letter, and use only a to z, digits, `-` and `_`, as in `sticky-2`"
        ));
    }
    let ours = name
        .replace('_', "-")
        .strip_prefix("limbic-")
        .map(|rest| format!("crates/{rest}/Cargo.toml"));
    let is_ours = SDK.iter().any(|(path, _)| ours.as_deref() == Some(path));
    if is_ours || ["true", "false", "nan", "inf"].contains(&name) {
        return Err(format!(
            "`{name}` already means something to Cargo or in TOML; choose another name"
        ));
    }
    match catalog.get(name) {
        Some(taken) => Err(format!(
            "there is already a model called `{name}`, from {}; choose another name",
            taken.origin
        )),
        None => Ok(()),
    }
}

fn write(folder: &Path, name: &str, template: &Template) -> io::Result<()> {
    let own = [
        ("Cargo.toml", template!("manifest.toml")),
        (".gitignore", "/target/\n"),
        ("src/lib.rs", template.model),
        ("src/tests.rs", template.tests),
        ("try.toml", &[template!("try.toml"), template.variant].concat()),
    ];
    let own = own.map(|(path, text)| (path.to_owned(), text.replace(PLACEHOLDER, name)));
    let sdk = SDK.iter().map(|(path, text)| match *path {
        // The plugin starts from the versions that this program was tested with. Cargo drops the rest.
        "Cargo.lock" => ((*path).to_owned(), (*text).to_owned()),
        "Cargo.toml" => (format!("limbic-sdk/{path}"), sdk_workspace(text, name)),
        "crates/abi/Cargo.toml" => (format!("limbic-sdk/{path}"), abi_manifest(text, name)),
        _ => (format!("limbic-sdk/{path}"), (*text).to_owned()),
    });
    own.into_iter().chain(sdk).try_for_each(|(path, text)| {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, text)
    })
}

/// The version of a plugin's own copy of a crate of the SDK. Cargo refuses two copies with one name and version in
/// a program, so without this a game could not link the plugin beside the engine, or beside another plugin.
fn version_of_copy(version: &str, plugin: &str) -> String {
    format!("{version}+{}", plugin.replace('_', "-"))
}

/// The one crate of the SDK that has a version of its own.
fn abi_manifest(manifest: &str, plugin: &str) -> String {
    let table: Table = manifest.parse().expect("cargo has read it");
    let version = table["package"]["version"].as_str().expect("it has a version of its own");
    let line = |version: &str| format!("\nversion = \"{version}\"");
    manifest.replacen(&line(version), &line(&version_of_copy(version, plugin)), 1)
}

/// Limbic's own workspace, cut down to the SDK.
fn sdk_workspace(manifest: &str, plugin: &str) -> String {
    let mut manifest: Table = manifest.parse().expect("cargo has read it");
    manifest.retain(|key, _| key == "workspace");
    if let Some(Value::Table(workspace)) = manifest.get_mut("workspace") {
        workspace.remove("default-members");
        workspace["package"]["version"] = version_of_copy(env!("CARGO_PKG_VERSION"), plugin).into();
        workspace.insert("members".to_owned(), vec!["crates/*"].into());
        if let Some(Value::Table(dependencies)) = workspace.get_mut("dependencies") {
            let members = || SDK.iter().filter(|(path, _)| path.ends_with("/Cargo.toml"));
            dependencies
                .retain(|name, _| members().any(|(_, text)| text.contains(&format!("\n{name}"))));
        }
    }
    format!(
        "# The SDK of Limbic {}, as `limbic plugin new` wrote it.\n\n{manifest}",
        env!("CARGO_PKG_VERSION")
    )
}
