//! The measures that a save holds, and saves that other programs have made.

use crate::harness::{Desk, Outcome, Probe, catalog, recipe, start};
use limbic_engine::Checkpoint;
use limbic_lab::{MeasuredRun, RunOptions};
use serde_json::json;

/// A desk with `game.limbic` on it: `sheep` after one second, saved through the library.
fn saved_with(attachment: &[u8]) -> Desk {
    let desk = Desk::new();
    let mut checkpoint = Checkpoint::of(start(&recipe("sheep", &[]), 1).until(1.0));
    checkpoint.attachment = attachment.to_vec();
    checkpoint.write(&desk.path("game.limbic")).unwrap();
    desk
}

#[test]
fn the_library_runs_saves_and_resumes_as_the_program_does() {
    let options = RunOptions { steps: Some(40), ..RunOptions::default() };
    let mut first = MeasuredRun::new(start(&recipe("sheep", &[]), 1), options);
    for _ in 0..15 {
        first.step(None).unwrap();
    }
    let mut second =
        MeasuredRun::resume("it", &first.checkpoint(), catalog(), RunOptions::default()).unwrap();
    second.run(None, &false.into(), || {}).unwrap();

    let resumed = json!(second.report());
    let unbroken = Desk::new().json("run sheep --seed 1 --steps 40");
    assert_eq!(resumed["hash"], unbroken["hash"]);
    assert_eq!(resumed["populations"], unbroken["populations"]);
}

#[test]
fn a_save_with_nothing_attached_goes_on_without_measures() {
    let resumed = saved_with(b"").run("run --resume game.limbic --steps 20");
    assert!(resumed.stderr.contains("was not being measured"), "{resumed:?}");
    assert!(resumed.succeeded().contains("20 steps"));
}

#[test]
fn measures_that_cannot_be_read_are_refused_with_a_remedy_that_keeps_the_attachment() {
    let measured = |scenario| {
        MeasuredRun::new(start(&recipe(scenario, &[]), 1), RunOptions::default())
            .checkpoint()
            .attachment
    };
    let ours = measured("sheep");
    let unbroken = Desk::new().json("run sheep --seed 1 --steps 20");
    for attachment in [
        br#"{ "level": 3, "score": 120 }"#.to_vec(),
        vec![0; 4],
        ours[..ours.len() - 1].to_vec(),
        [&ours[..], b"more"].concat(),
        measured("boids"),
    ] {
        let desk = saved_with(&attachment);
        let message = desk.run("run --resume game.limbic --steps 20").failed(2);
        assert!(message.contains("game.limbic") && message.contains("--no-measures"), "{message}");

        let resumed =
            desk.json("run --resume game.limbic --steps 20 --no-measures --save game.limbic");
        assert_eq!(resumed["hash"], unbroken["hash"]);
        assert_eq!(Checkpoint::read(&desk.path("game.limbic")).unwrap().attachment, attachment);
    }
}

#[cfg(unix)]
#[test]
fn a_run_is_saved_when_its_tracks_cannot_be_written() {
    let desk = Desk::new();
    let limbic = desk.command("run sheep --built-in --steps 600 --out results --save run.limbic");
    // A limit on the size of a file, which the tracks pass and the save does not, acts as a full disk.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 500; exec \"$@\"", "sh"]);
    limited.arg(limbic.get_program()).args(limbic.get_args());
    limited
        .current_dir(desk.path(""))
        .env("HOME", desk.path(""))
        .env_remove("LIMBIC_PLUGIN_PATH")
        .env_remove("XDG_DATA_HOME");
    let message = Outcome::of(&mut limited).failed(1);
    assert!(message.contains("tracks.csv") && message.contains("--resume run.limbic"), "{message}");

    let resumed = desk.json("run --resume run.limbic");
    let unbroken = desk.json("run sheep --steps 600");
    assert_eq!(resumed["hash"], unbroken["hash"]);
    assert_eq!(resumed["populations"], unbroken["populations"]);
}
