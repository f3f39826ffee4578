//! Stopping a comparison and going on, and keeping different comparisons apart.

use super::{WALKERS, walkers};
use crate::harness::{Desk, Outcome, library};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Every file under a folder.
pub(super) fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(
                contents(&entry.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[track_caller]
fn assert_same(desk: &Desk, [a, b]: [&str; 2]) {
    let [a, b] = [a, b].map(|folder| contents(&desk.path(folder)));
    let differing: Vec<_> =
        a.keys().chain(b.keys()).filter(|file| a.get(*file) != b.get(*file)).collect();
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
fn killed_and_started_again_it_keeps_its_runs_and_ends_with_the_same_files() {
    let desk = walkers("");
    let compare = "compare walkers.toml --replicates 30 --steps 600";
    desk.run(&format!("{compare} --threads 3 --out whole")).succeeded();

    let mut killed = desk.command(&format!("{compare} --threads 1 --out o"));
    let mut killed = killed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("o/runs/0002-00003.run").exists() {
        assert!(killed.try_wait().unwrap().is_none() || desk.path("o/report.html").exists());
        std::thread::yield_now();
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    // What a kill or a bad disk can leave: half-written files, a torn run, and a run in another's place.
    desk.write("o/report.html.1.partial", "<").write("o/runs/0001-00009.run.1.partial", "");
    let run = fs::read(desk.path("o/runs/0001-00001.run")).unwrap();
    desk.write("o/runs/0001-00001.run", &run[..run.len() / 2]).write("o/runs/0001-00002.run", run);
    let written = || fs::metadata(desk.path("o/runs/0002-00003.run")).unwrap().modified().unwrap();
    let before = written();

    let again = desk.run(&format!("{compare} --out o"));
    assert!(again.stderr.contains("Keeping"), "{}", again.stderr);
    again.succeeded();
    assert_eq!(written(), before);
    assert_same(&desk, ["whole", "o"]);
}

#[test]
fn replicates_can_be_added() {
    let desk = walkers("");
    desk.run("compare walkers.toml --replicates 2 --out o").succeeded();
    assert!(
        desk.run("compare walkers.toml --replicates 5 --out o")
            .stderr
            .contains("Keeping 4 of 10 runs")
    );
    desk.run("compare walkers.toml --replicates 5 --out whole").succeeded();
    assert_same(&desk, ["whole", "o"]);
}

#[test]
fn another_comparison_is_refused_unless_forced() {
    let desk = walkers("");
    desk.write("edited.toml", WALKERS.replace("count = 6", "count = 7"));
    desk.run("compare walkers.toml --out o").succeeded();
    let before = contents(&desk.path("o"));
    for (arguments, objection) in [
        ("edited.toml", "the scenario has changed"),
        ("walkers.toml --set world.dt=0.2", "--set"),
        ("walkers.toml --variants fast", "the variants were slow,fast"),
        ("walkers.toml --sweep world.dt=0.1", "the sweep"),
        ("walkers.toml --seed 2", "the first seed was 1"),
        ("walkers.toml --steps 50", "--steps"),
        ("walkers.toml --window 1-2", "windows"),
        ("walkers.toml --replicates 3", "there were 10 replicates"),
    ] {
        let message = desk.run(&format!("compare {arguments} --out o")).failed(2);
        assert!(message.contains(objection) && message.contains("--force"), "{message}");
    }
    assert!(contents(&desk.path("o")) == before);

    desk.write("o/comparison.json", r#"{ "format": 2 }"#);
    assert!(desk.run("compare walkers.toml --out o").failed(2).contains("it is in format 2"));
    desk.run("compare edited.toml --variants fast --replicates 2 --out o --force").succeeded();
    desk.run("compare edited.toml --variants fast --replicates 2 --out fresh").succeeded();
    assert_same(&desk, ["fresh", "o"]);
}

#[test]
fn a_rebuilt_plugin_is_refused() {
    let desk =
        walkers("[populations.walkers.sensors.odd]\nmodel = 'faulty'\nfault = 'nan'\nwhen = 0");
    let mut plugin = fs::read(library("faulty")).unwrap();
    let compare = |plugin: &[u8]| {
        desk.write("odd.plugin", plugin);
        Outcome::of(
            desk.command("compare walkers.toml --replicates 2 --out o --plugin")
                .arg(desk.path("odd.plugin")),
        )
    };
    compare(&plugin).succeeded();
    plugin.push(0);
    assert!(compare(&plugin).failed(2).contains("the plugin with the model `faulty` has changed"));
}

#[test]
fn a_folder_of_other_things_or_one_in_use_is_left_alone() {
    let desk = walkers("");
    assert!(desk.run("compare walkers.toml --out .").failed(2).contains("is not empty"));
    assert_eq!(contents(&desk.path("")).len(), 1);

    fs::create_dir(desk.path("o")).unwrap();
    let lock = fs::File::create(desk.path("o/.lock")).unwrap();
    lock.lock().unwrap();
    assert!(
        desk.run("compare walkers.toml --out o --force")
            .failed(2)
            .contains("another comparison is writing")
    );
}

#[test]
fn shards_that_run_at_once_give_the_files_of_one_process() {
    let desk = walkers("");
    desk.run("compare walkers.toml --out whole").succeeded();
    let shard = |number| desk.command(&format!("compare walkers.toml --out o --shard {number}/3"));
    let outcomes = std::thread::scope(|scope| {
        [1, 3]
            .map(|number| scope.spawn(move || Outcome::of(&mut shard(number))))
            .map(|task| task.join().unwrap())
    });
    outcomes.into_iter().for_each(|outcome| assert_eq!(outcome.succeeded(), ""));
    let early = desk.run("compare walkers.toml --out o --merge").failed(1);
    assert!(early.contains("7 of 20 runs are missing"), "{early}");

    assert!(Outcome::of(&mut shard(2)).succeeded().contains("polarisation"));
    assert_same(&desk, ["whole", "o"]);
    desk.run("compare walkers.toml --out o --merge").succeeded();
    assert_same(&desk, ["whole", "o"]);
}

#[test]
fn a_run_that_fails_in_a_shard_is_named_there_and_in_the_merged_report() {
    let desk = walkers(
        "[variants.fast.populations.walkers.sensors.odd]\nmodel = 'faulty'\nfault = 'nan'\nwhen = 1",
    );
    let compare = |flags: &str| {
        let mut command =
            desk.command(&format!("compare walkers.toml --replicates 2 {flags} --plugin"));
        Outcome::of(command.arg(library("faulty")))
    };
    compare("--out o --shard 1/2").succeeded();
    assert!(compare("--out o --shard 2/2").failed(1).contains("fast, seed 2"));
    assert!(compare("--out o --merge").failed(1).contains("2 of 4 runs failed"));
    compare("--out whole").failed(1);
    assert_same(&desk, ["whole", "o"]);
}

#[test]
fn a_cluster_is_asked_for_clearly_or_refused() {
    let desk = walkers("");
    for (flags, remedy) in [
        ("--out o --shard 0/4", "shards count from 1/4 to 4/4"),
        ("--out o --shard 2", "such as 2/8"),
        ("--shard 1/2", "--out"),
        ("--out o --shard 1/2 --slurm", "cannot be used with"),
        ("--out o --slurm -- --array=1-3", "--tasks"),
        ("--out o --slurm", "there is no `sbatch` here"),
    ] {
        let mut command = desk.command(&format!("compare walkers.toml {flags}"));
        let message = Outcome::of(command.env("PATH", "")).failed(2);
        assert!(message.contains(remedy), "{message}");
    }
}
