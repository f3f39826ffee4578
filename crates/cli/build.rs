//! Embeds the SDK's source in the program.
//!
//! It lives outside this package, so `bundle` has a link to each part, which `cargo package` replaces with
//! a copy.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The crates that a plugin is built on.
const SDK: [&str; 4] = ["abi", "core", "macros", "sdk"];

/// A name, and the file whose text goes with it.
type Entry = (String, PathBuf);

fn main() -> io::Result<()> {
    let mut sdk = vec![
        ("Cargo.toml".to_owned(), bundled("workspace.toml")),
        ("Cargo.lock".to_owned(), bundled("workspace.lock")),
    ];
    sdk.extend(["LICENSE-APACHE", "LICENSE-MIT"].map(|name| (name.to_owned(), bundled(name))));
    for name in SDK {
        sdk.push((format!("crates/{name}/Cargo.toml"), bundled(&format!("{name}.toml"))));
        list(&bundled(name), &format!("crates/{name}/src/"), &mut sdk)?;
    }
    sdk.retain(|(name, _)| !name.contains("/src/") || name.ends_with(".rs"));
    embed("sdk.rs", sdk)
}

/// Where one of the bundle's links leads.
fn bundled(name: &str) -> PathBuf {
    let bundle = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("bundle");
    // Where git cannot make links, as is usual on Windows, each is a file that holds its target.
    let target = fs::read_to_string(bundle.join(name)).ok().filter(|text| text.starts_with("../"));
    let path = bundle.join(target.as_deref().unwrap_or(name));
    println!("cargo::rerun-if-changed={}", path.display());
    path
}

/// Lists the files below a folder, each by its path from there.
fn list(folder: &Path, prefix: &str, entries: &mut Vec<Entry>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else {
            entries.push((name, path));
        }
    }
    Ok(())
}

/// Writes an expression that lists each entry's name and text.
fn embed(output: &str, mut entries: Vec<Entry>) -> io::Result<()> {
    entries.sort();
    let entries =
        entries.iter().map(|(name, file)| format!("({name:?}, include_str!({file:?})), "));
    let output = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(output);
    fs::write(output, format!("&[{}]", entries.collect::<String>()))
}
