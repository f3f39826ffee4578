//! Embeds every scenario of the `scenarios` folder in the program.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder =
        Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("../../scenarios");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if let Some(name) =
            file.file_stem().filter(|_| file.extension().is_some_and(|ending| ending == "toml"))
        {
            entries.push(format!("({name:?}, include_str!({file:?}))"));
        }
    }
    entries.sort();
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("shipped.rs"),
        format!("&[{}]", entries.join(", ")),
    )
}
