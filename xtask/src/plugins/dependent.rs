//! A plugin that needs another library beside it, and that cargo builds outside its own folder.

use super::{Workshop, library};
use crate::shell::{self, output};
use anyhow::{Result, ensure};
use std::fs;

const HELPER: &str = "#[unsafe(no_mangle)] pub extern \"C\" fn answer() -> f32 { 0.625 }";

const SENSOR: &str = r#"
use limbic_sdk::prelude::*;

#[link(name = "helper")]
unsafe extern "C" {
    safe fn answer() -> f32;
}

#[parameters]
struct Params {}

struct Oracle(Output);

impl Model for Oracle {
    type Params = Params;

    fn configure(_: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(setup.output(Port::new("answer", "What the other library says"))))
    }
}

impl BatchModel for Oracle {
    fn step_batch(&self, batch: &Batch<'_>) {
        batch.fill(self.0, [answer(); BATCH]);
    }
}

export! { batch_sensor "oracle" => Oracle, batch_sensor "sibyl" => Oracle }
"#;

pub(super) fn run(workshop: &Workshop) -> Result<()> {
    let folder = workshop.scaffold("far-sight", "sensor")?;
    let elsewhere = workshop.folder.path().join("elsewhere");
    let built = elsewhere.join("release");
    fs::create_dir_all(&built)?;
    fs::write(folder.join("helper.rs"), HELPER)?;
    fs::write(folder.join("src/lib.rs"), SENSOR)?;
    let rustc = "--edition=2024 --crate-type=cdylib helper.rs --out-dir";
    shell::run(workshop.command(&folder, "rustc", rustc).arg(&built))?;
    let build = "rustc --release --quiet -- -Clink-arg=-Wl,-rpath,$ORIGIN:$ORIGIN/deep -L";
    let mut cargo = workshop.command(&folder, env!("CARGO"), build);
    shell::run(cargo.arg(&built).env("CARGO_TARGET_DIR", &elsewhere))?;

    let limbic = |arguments: &str| {
        let mut limbic = workshop.limbic(&folder, arguments);
        limbic.env("CARGO_TARGET_DIR", &elsewhere);
        limbic
    };
    let answers = |flags: &str| -> Result<()> {
        let run =
            "explain sheep --set populations.sheep.sensors.far=oracle --agent 0 --at 1 --json";
        let ended = limbic(&format!("{run} {flags}")).output()?;
        let said = String::from_utf8(ended.stderr)?;
        ensure!(
            said.is_empty() && String::from_utf8(ended.stdout)?.contains("0.625"),
            "{flags}: {said}"
        );
        Ok(())
    };
    shell::run(&mut limbic("plugin verify ."))?;
    answers("--plugin .")?;
    answers("--plugin ../elsewhere/release")?;

    // Deeper down, the library still serves the plugin where it is, and cannot be installed with it.
    let (helper, deep) = (built.join(library("helper")), built.join("deep"));
    fs::create_dir(&deep)?;
    fs::rename(&helper, deep.join(library("helper")))?;
    answers("--plugin .")?;
    let refusal = String::from_utf8(limbic("plugin install .").output()?.stderr)?;
    ensure!(
        refusal.contains("LIMBIC_PLUGIN_PATH") && refusal.contains(&library("helper")),
        "{refusal}"
    );
    fs::rename(deep.join(library("helper")), &helper)?;

    shell::run(&mut limbic("plugin install ."))?;
    fs::remove_dir_all(&elsewhere)?;
    answers("")?;
    let removed = output(&mut limbic("plugin uninstall far-sight"))?;
    ensure!(removed.contains("oracle, sibyl"), "{removed}");
    let left = workshop.folder.path().join("data/limbic/plugins").join(library("helper"));
    ensure!(!left.exists(), "{} was left behind", left.display());
    Ok(())
}
