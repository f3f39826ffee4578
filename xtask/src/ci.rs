//! Everything that must pass before a change lands.

use crate::shell::{BASELINE, cargo, command, run as execute, target};
use anyhow::{Result, ensure};
use std::fs;

pub(crate) fn run() -> Result<()> {
    execute(&mut cargo("fmt --all --check"))?;
    execute(&mut cargo("check --workspace --locked"))?;
    execute(&mut cargo("clippy --workspace --all-targets -- -D warnings"))?;
    execute(&mut cargo(&format!("fmt --check --manifest-path {BASELINE}")))?;
    let mut lint_baseline =
        cargo(&format!("clippy --locked --manifest-path {BASELINE} -- -D warnings"));
    execute(lint_baseline.env("CARGO_TARGET_DIR", target().join("krabmaga")))?;
    execute(&mut cargo("test --workspace"))?;
    screenshot()
}

/// Opens the real window on a virtual display.
fn screenshot() -> Result<()> {
    execute(&mut cargo("build --workspace"))?;
    let picture = target().join("sheep.png");
    if picture.exists() {
        fs::remove_file(&picture)?;
    }
    let mut viewer = command("xvfb-run", "--auto-servernum");
    viewer.arg("--server-args=-screen 0 1280x800x24").arg(target().join("debug").join("limbic"));
    execute(viewer.args(["view", "sheep", "--at", "420", "--screenshot"]).arg(&picture))?;
    // A picture of one colour, which is what a failed drawing gives, compresses to less than this.
    ensure!(fs::metadata(&picture)?.len() > 30_000, "{} is blank", picture.display());
    Ok(())
}
