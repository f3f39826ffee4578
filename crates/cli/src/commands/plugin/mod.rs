//! `limbic plugin`

mod install;
mod new;
mod verify;

use crate::failure::{Failure, print};
use crate::plugins;
use clap::Subcommand;
use limbic_runtime::{PluginLoader, PluginSearch};
use std::path::PathBuf;

/// How the line starts on which a probe says why a library does not load. The library may print too.
const REFUSED: &str = "refused: ";

#[derive(Subcommand)]
pub(crate) enum PluginCommand {
    /// Write a small, working crate with a model of your own, and a copy of the SDK
    New {
        /// What the model is called, and the folder to make
        name: PathBuf,
        /// The part that the model plays
        #[arg(long, default_value = "selector", value_parser = new::TEMPLATES.map(|template| template.role))]
        role: String,
    },
    /// Check that a plugin's models are deterministic, finite and in range, and give their cost
    Verify(verify::Options),
    /// Keep a plugin, so that every command loads it. Plugins are native code and run with your rights
    Install {
        /// A library, a folder of them, or a crate that has been built with --release
        path: PathBuf,
    },
    /// Remove an installed plugin, with all its models
    Uninstall {
        /// The name of its crate, of its file, or of one of its models
        name: String,
    },
    /// Load a library and end, so that another process can see whether that crashes
    #[command(hide = true)]
    Probe { file: PathBuf },
}

pub(crate) fn plugin(command: PluginCommand, search: PluginSearch) -> Result<(), Failure> {
    let mut loader = PluginLoader::new(search.clone());
    match command {
        PluginCommand::New { name, role } => new::new(&name, &role, &plugins::load(&mut loader)?),
        PluginCommand::Verify(options) => verify::verify(&options, &loader),
        PluginCommand::Install { path } => install::install(&path, &search),
        PluginCommand::Uninstall { name } => install::uninstall(&name, &loader),
        PluginCommand::Probe { file } => {
            // A refusal is no crash, so the status is 0 either way.
            match PluginLoader::new(PluginSearch::default()).open(&file) {
                Ok(_) => Ok(()),
                Err(refusal) => print(&format!("\n{REFUSED}{refusal}")),
            }
        }
    }
}
