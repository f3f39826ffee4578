//! `limbic plugin install` and `uninstall`

use super::renamed;
use crate::harness::{Desk, library};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;

#[test]
fn an_installed_plugin_needs_no_flag_and_outlasts_its_source() {
    let (desk, file) = (Desk::new(), format!("mine{DLL_SUFFIX}"));
    desk.write(&file, fs::read(library("faulty")).unwrap());
    let install = format!("plugin install {file}");
    assert!(desk.run(&install).succeeded().starts_with("Installed"));
    assert!(desk.run(&install).succeeded().starts_with("Replaced"));

    // The author's newer build stands in for the installed one, with no complaint.
    let named = desk.run(&format!("describe sound --plugin {file}"));
    assert!(named.stderr.is_empty() && !named.stdout.contains("plugins"), "{named:?}");

    fs::remove_file(desk.path(&file)).unwrap();
    assert!(desk.run("list").succeeded().contains("Passes on the threat"));
    assert!(desk.run("describe sound").succeeded().contains("echo"));
    let compare = "compare sheep --variants tyrrell --replicates 2 --steps 5 --signals echo --json";
    assert!(
        desk.run(&format!("{compare} --set populations.sheep.sensors.mine=sound"))
            .succeeded()
            .contains("echo")
    );

    assert!(desk.run("plugin uninstall suond").failed(2).contains("did you mean `sound`?"));
    desk.run("plugin uninstall sound").succeeded();
    desk.run("describe sound").failed(2);
}

#[test]
fn a_plugin_is_uninstalled_by_the_name_of_its_crate_and_every_model_that_goes_is_named() {
    let (desk, file) = (Desk::new(), format!("{DLL_PREFIX}odd_ones{DLL_SUFFIX}"));
    desk.write(&file, fs::read(library("faulty")).unwrap());
    desk.run(&format!("plugin install {file}")).succeeded();
    let removed = desk.run("plugin uninstall odd-ones").succeeded();
    assert!(
        ["faulty", "sound", "delicate"].iter().all(|model| removed.contains(model)),
        "{removed}"
    );
    desk.run("describe sound").failed(2);
}

#[test]
fn nothing_is_installed_that_is_broken_takes_a_name_or_would_replace_another_plugin() {
    let (desk, file) = (Desk::new(), format!("mine{DLL_SUFFIX}"));
    let install = |bytes: &[u8]| desk.write(&file, bytes).run(&format!("plugin install {file}"));
    assert!(install(b"text").failed(2).contains("not a dynamic library"));
    let herding = fs::read(library("limbic_herding")).unwrap();
    assert!(install(&herding).failed(2).contains("two models are called"));
    let listed = desk.run("list");
    assert!(listed.stderr.is_empty() && !listed.stdout.contains(&file), "{listed:?}");

    install(&fs::read(library("faulty")).unwrap()).succeeded();
    let other = renamed(&renamed(&herding, "compass", "sextant"), "sheepdog", "goatherd");
    assert!(install(&other).failed(2).contains("holds another plugin"));
    desk.run("describe sound").succeeded();
}
