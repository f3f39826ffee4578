//! Reporting on a folder that another build, another plugin or another scenario made.
//!
//! `released/comparison-1` was made by Limbic 0.1.0, with `--built-in` and `FLAGS`, and must never be edited or
//! made again. `folder` is what it wrote, less the figures, and `printed.txt` is what it printed.

use super::folder::contents;
use super::{WALKERS, rows, walkers};
use crate::harness::{Desk, Outcome, library};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const FLAGS: &str = "--variants flock-escape,emotion --baseline flock-escape --replicates 2 --steps 60 \
    --set populations.sheep.spawn={at=[0,0],radius=6} --sweep populations.sheep.count=5,10 --signals alarm --window 2-5";
const TABLES: [&str; 4] = ["runs.csv", "summary.csv", "differences.csv", "claims.csv"];

fn released(name: &str) -> String {
    fs::read_to_string(fixture().join(name)).unwrap()
}

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("released/comparison-1")
}

/// The files that say what a folder's runs are, and the runs.
fn identity(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = contents(folder);
    files.retain(|name, _| {
        name.starts_with("runs")
            || name.ends_with("comparison.json")
            || name.ends_with("scenario.toml")
    });
    files
}

/// A desk whose folder `o` has the released runs, and nothing that was made from them.
fn with_released_runs() -> Desk {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("o/runs")).unwrap();
    for (name, bytes) in identity(&fixture().join("folder")) {
        fs::write(desk.path("o").join(name), bytes).unwrap();
    }
    desk
}

#[track_caller]
fn assert_reports_as_released(desk: &Desk, arguments: &str) {
    let printed = desk.run(&format!("compare {arguments} --out o --merge")).succeeded();
    assert_eq!(printed, released("printed.txt"));
    for table in TABLES {
        assert!(
            desk.read(&format!("o/{table}")) == released(&format!("folder/{table}")),
            "{table}"
        );
    }
    // The page may gain words and figures, but must keep each row of its tables and its command.
    let report = desk.read("o/report.html");
    let then = released("folder/report.html");
    let lines: Vec<_> = then
        .lines()
        .filter(|line| line.starts_with("<tr><td") || line.contains("--out again"))
        .collect();
    assert_eq!(lines.len(), 100);
    for line in lines {
        assert!(report.contains(line), "{line}");
    }
    assert!(identity(&desk.path("o")) == identity(&fixture().join("folder")));
}

#[test]
fn a_released_folder_gives_its_report_with_its_own_flags_or_none() {
    assert_reports_as_released(&with_released_runs(), &format!("sheep-complexity {FLAGS}"));
    assert_reports_as_released(&with_released_runs(), "sheep-complexity");
}

#[test]
fn a_released_folder_gives_its_report_whatever_has_become_of_the_scenario() {
    let desk = with_released_runs();
    desk.write("sheep-complexity.toml", "format = 99");
    assert_reports_as_released(&desk, &format!("sheep-complexity.toml {FLAGS}"));
    let noted = desk.run("compare sheep-complexity.toml --out o --merge").stderr;
    assert!(noted.contains("differs from sheep-complexity.toml"), "{noted}");
    assert!(
        desk.run("compare boids --out o --merge").failed(2).contains("none of the populations")
    );
}

#[test]
fn adding_runs_to_a_released_folder_is_refused_and_so_are_other_options() {
    let desk = with_released_runs();
    for way in ["", "--shard 1/2", "--slurm"] {
        let mut command = desk.command(&format!("compare sheep-complexity {FLAGS} --out o {way}"));
        let message = Outcome::of(command.env("PATH", "")).failed(2);
        assert!(message.contains("--merge"), "{message}");
    }
    for (flag, objection) in [
        ("--seed 5", "the first seed was 1"),
        ("--replicates 3", "there were 2 replicates"),
        ("--set world.dt=0.05", "--set"),
        ("--steps 10", "--steps was"),
        ("--window 1-2", "windows"),
    ] {
        let message =
            desk.run(&format!("compare sheep-complexity {flag} --out o --merge")).failed(2);
        assert!(message.contains(objection), "{message}");
    }
    assert!(identity(&desk.path("o")) == identity(&fixture().join("folder")));
}

#[test]
fn runs_that_can_no_longer_be_added_are_named_and_cost_no_earlier_table() {
    let desk = with_released_runs();
    fs::remove_file(desk.path("o/runs/0004-00002.run")).unwrap();
    let message = desk.run("compare sheep-complexity --out o --merge").failed(1);
    assert!(
        message.contains("emotion, count = 10, replicate 2") && message.contains("1 of 8 runs"),
        "{message}"
    );
    let whole = released("folder/runs.csv");
    let mut others: Vec<_> = whole.lines().collect();
    others.retain(|row| !row.starts_with("emotion,10,2,"));
    assert_eq!(desk.read("o/runs.csv").lines().collect::<Vec<_>>(), others);

    desk.write("o/runs.csv", &whole).run("compare sheep-complexity --out o --merge").failed(1);
    assert_eq!(desk.read("o/runs.csv"), whole);
}

#[test]
fn a_folder_with_no_comparison_or_an_edited_scenario_is_refused() {
    let desk = walkers("");
    assert!(
        desk.run("compare walkers.toml --out o --merge").failed(2).contains("holds no comparison")
    );
    assert!(!desk.path("o").exists());
    desk.run("compare walkers.toml --replicates 2 --out o").succeeded();
    desk.write("o/scenario.toml", WALKERS.replace("count = 6", "count = 7"));
    assert!(
        desk.run("compare o/scenario.toml --out o --merge")
            .failed(2)
            .contains("put the original back")
    );
}

#[test]
fn the_runs_of_a_plugin_that_has_been_rebuilt_are_reported() {
    let desk =
        walkers("[populations.walkers.sensors.odd]\nmodel = 'faulty'\nfault = 'nan'\nwhen = 0");
    let compare = |flags: &str| {
        let mut command =
            desk.command(&format!("compare walkers.toml --replicates 2 --out o {flags} --plugin"));
        Outcome::of(command.arg(desk.path("odd.plugin")))
    };
    let mut plugin = fs::read(library("faulty")).unwrap();
    desk.write("odd.plugin", &plugin);
    let printed = compare("").succeeded();
    let before = contents(&desk.path("o"));
    plugin.push(0);
    desk.write("odd.plugin", &plugin);
    assert_eq!(compare("--merge").succeeded(), printed);
    assert!(contents(&desk.path("o")) == before);
    assert!(desk.run("compare walkers.toml --out o --merge").failed(2).contains("--plugin"));
}

#[test]
fn stored_values_keep_their_names_when_the_columns_have_changed() {
    // The digest cannot vouch for a scenario with a replay, so editing the folder's copy can stand for a
    // plugin whose labels have changed: `rest` goes, and `doze` and `sprint` come.
    let desk = walkers("[populations.ghost.replay]\ntable = \"t,x,y\\n0,0,0\\n9,1,1\"");
    desk.run("compare walkers.toml --replicates 2 --window 1-4 --out o").succeeded();
    let runs = desk.read("o/runs.csv");
    let mut summary = rows(&desk, "o/summary.csv");
    let changed = desk
        .read("walkers.toml")
        .replace("actions.rest", "actions.sprint.motive = 0\nactions.doze");
    desk.write("o/scenario.toml", changed);

    desk.run("compare walkers.toml --out o --merge").succeeded();
    assert_eq!(desk.read("o/runs.csv"), runs);
    let mut merged = rows(&desk, "o/summary.csv");
    summary.sort();
    merged.sort();
    assert!(summary.iter().any(|row| row["measure"] == "action.rest@1-4s"));
    assert_eq!(merged, summary);
}
