//! Does what docs/embedding.md tells a game's programmer to do with plugins of their own.

use super::{Workshop, library};
use crate::shell::{self, root};
use anyhow::{Result, ensure};
use serde_json::Value;
use std::fs;

/// Prints the hash of a run that uses two linked models and a loaded one.
const GAME: &str = r#"
use limbic_runtime::{Plan, Simulation, load_plugin, shipped, standard_models};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut catalog = standard_models();
    catalog.link(&clingy::PLUGIN)?;
    catalog.link(&moody::PLUGIN)?;
    load_plugin(&mut catalog, arguments.next().unwrap())?;
    let recipe = arguments.fold(shipped("sheep").unwrap(), |recipe, set| recipe.set(set));
    let mut run = Simulation::new(&Plan::new(&recipe, &catalog)?.into(), 1)?;
    while run.tick() < 100 {
        run.step()?;
    }
    println!("{}", run.hash());
    Ok(())
}
"#;

const SETS: [&str; 3] = [
    "populations.sheep.selector=clingy",
    "populations.sheep.affect=moody",
    "populations.sheep.steering=swervy",
];

pub(super) fn run(workshop: &Workshop) -> Result<()> {
    // These two are left as they are written, since each one's own copy of the SDK is what is being tried.
    workshop.new_crate("clingy", "selector")?;
    workshop.new_crate("moody", "affect")?;
    let loaded = workshop.scaffold("swervy", "steering")?;
    workshop.cargo(&loaded, "build --release --quiet")?;

    let game = workshop.folder.path().join("game");
    let runtime = root().join("crates/runtime").display().to_string();
    let manifest = toml::toml! {
        package = { name = "game", edition = "2024" }
        profile.dev.debug = false
        [dependencies]
        limbic-runtime.path = runtime
        clingy.path = "../clingy"
        moody.path = "../moody"
    };
    fs::create_dir_all(game.join("src"))?;
    fs::write(game.join("Cargo.toml"), manifest.to_string())?;
    fs::write(game.join("src/main.rs"), GAME)?;
    fs::copy(root().join("Cargo.lock"), game.join("Cargo.lock"))?;
    // Building the two by name leaves their libraries where the program can load them.
    workshop.cargo(&game, "build --quiet -p game -p clingy -p moody")?;
    let built = game.join("target/debug");
    let linked =
        shell::output(workshop.command(&game, built.join("game"), "../swervy").args(SETS))?;

    let mut limbic = workshop.limbic(&game, "run sheep --steps 100 --json --plugin ../swervy");
    for name in ["clingy", "moody"] {
        limbic.arg("--plugin").arg(built.join(library(name)));
    }
    let report = shell::output(limbic.args(SETS.map(|set| format!("--set={set}"))))?;
    let report: Value = serde_json::from_str(&report)?;
    ensure!(report["hash"] == linked.trim(), "the game gives {linked}, and the program {report:#}");
    Ok(())
}
