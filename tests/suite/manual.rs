//! The examples that users read must work.

use crate::harness::{Desk, Probe, catalog, recipe, start};
use std::path::Path;

fn toml_blocks(text: &str) -> impl Iterator<Item = &str> {
    text.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next())
}

#[test]
fn every_model_has_an_example_that_it_accepts() {
    let desk = Desk::new();
    for entry in catalog().entries() {
        let name = &entry.info.name;
        let example = toml_blocks(entry.info.schema["description"].as_str().unwrap())
            .next()
            .unwrap_or_default();
        assert!(
            example.contains(&format!("model = \"{name}\""))
                && example.parse::<toml::Table>().is_ok(),
            "{name}"
        );
        // The ports are found by configuring the example.
        let page = desk.run(&format!("describe {name} --built-in")).succeeded();
        assert!(!page.contains("The example does not load"), "{page}");
    }
}

/// A block that starts with `format` is a whole scenario.
#[test]
fn every_whole_scenario_in_the_manual_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["docs", "docs/models"].map(|folder| root.join(folder).read_dir().unwrap());
    let pages = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut found = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        for block in toml_blocks(&std::fs::read_to_string(&page).unwrap()) {
            assert!(block.parse::<toml::Table>().is_ok(), "{}:\n{block}", page.display());
            if block.starts_with("format") {
                start(&recipe(block, &[]), 1).until(2.0);
                found += 1;
            }
        }
    }
    assert!(found > 0);
}
