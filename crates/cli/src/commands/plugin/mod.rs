//! `limbic plugin`

mod install;
mod new;
mod verify;

use crate::failure::Failure;
use crate::plugins;
use clap::Subcommand;
use limbic_runtime::{PluginLoader, PluginSearch};
use std::path::PathBuf;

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
    /// Remove the installed plugin that offers a model
    Uninstall {
        /// The model's name, or the name of the plugin's file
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
            // Whoever asked will meet the same refusal, and report it.
            let _ = PluginLoader::new(PluginSearch::default()).open(&file);
            Ok(())
        }
    }
}
