//! A run that was changed from outside repeats, saves, rewinds and forks like any other.

use super::*;
use crate::harness::{Desk, Outcome, Probe, catalog};
use limbic_runtime::{
    Body, Change, Checkpoint, Difference, Files, Place, Plan, Recipe, Solid, Stimulus, Timeline,
};
use std::fs;

/// One of every change, each with the tick after which it is made.
fn script() -> Vec<(u64, Change)> {
    let text = String::from;
    let hens = || vec![3, 700, 2500];
    vec![
        (0, Change::Spawn { population: text("fox"), body: Body::at(at(4.0, 4.0)) }),
        (3, Change::Remove { id: 5 }),
        (3, Change::SetSignals { ids: hens(), name: text("threat"), values: vec![1.0; 3] }),
        (8, Change::HoldSignals { ids: hens(), name: text("hunger"), values: vec![0.0; 3] }),
        (9, Change::Stimulate(Stimulus::signal("threat", Vec3::ZERO, 15.0).away("escape"))),
        (12, Change::MoveObstacle { name: text("rock"), to: at(2.0, 2.0) }),
        (12, Change::MovePlace { name: text("trough"), to: at(-8.0, 3.0) }),
        (
            15,
            Change::AddObstacle {
                name: text("log"),
                solid: Solid::Round { at: Vec3::X, radius: 3.0 },
            },
        ),
        (
            16,
            Change::AddPlace {
                place: Place { name: text("grain"), at: at(20.0, 9.0), radius: 4.0 },
                sensed_as: Some(text("trough")),
            },
        ),
        (20, Change::OwnBodies { population: text("hens"), owned: true }),
        (22, Change::SetPositions { ids: hens(), positions: vec![at(20.0, 9.0); 3] }),
        (22, Change::SetBodies { ids: vec![4], bodies: vec![Body::moving(Vec3::Y, Vec3::X)] }),
        (25, Change::OwnBodies { population: text("hens"), owned: false }),
        (32, Change::RemoveObstacle { name: text("rock") }),
        (33, Change::RemovePlace { name: text("grain") }),
        (35, Change::ReleaseSignals { ids: hens(), name: text("hunger") }),
    ]
}

/// Enough hens to be shared among threads and put in order of cell.
fn crowded() -> Simulation {
    yard(&[
        "populations.hens.count=2600",
        "populations.hens.spawn={ size = [58, 38] }",
        "populations.hens.sensors.clear=avoid",
        "populations.hens.actions.feed.cues.clear=1",
        "populations.fox.rules.kill={ model = 'capture', prey = 'hens', reach = 0.3 }",
    ])
}

/// The hash and the events of each of 40 ticks. `between` is done after each tick's changes.
fn play(script: &[(u64, Change)], between: impl Fn(Simulation) -> Simulation) -> Vec<String> {
    let (mut run, mut course) = (crowded(), Vec::new());
    for tick in 0..40 {
        for (_, change) in script.iter().filter(|(at, _)| *at == tick) {
            run.apply(change).unwrap();
        }
        run = between(run);
        run.step().unwrap();
        course.push(format!("{} {:?}", run.hash(), run.events()));
    }
    course
}

fn reloaded(run: Simulation) -> Simulation {
    let bytes = Checkpoint::of(&run).to_bytes();
    let loaded = Checkpoint::from_bytes(&bytes).unwrap().resume(catalog()).unwrap();
    assert!(loaded.hash() == run.hash() && loaded.wanted(4) == run.wanted(4));
    loaded
}

#[test]
fn the_same_changes_give_the_same_run_on_any_threads_and_across_a_save_at_every_tick() {
    let on_threads = |count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        pool.install(|| play(&script(), |run| run))
    };
    let plain = on_threads(1);
    assert!(on_threads(3) == plain);
    let as_json: Vec<_> = serde_json::from_value(serde_json::json!(script())).unwrap();
    assert!(play(&as_json, reloaded) == plain);
    assert!(play(&script(), |run| run.under(run.plan()).unwrap()) == plain);
}

#[test]
fn every_change_shows_in_the_hash() {
    let mut run = crowded();
    for (tick, change) in script() {
        let before = run.until(tick as f64 * 0.1).hash();
        run.apply(&change).unwrap();
        assert_ne!(run.hash(), before, "{change:?}");
    }
}

#[test]
fn a_timeline_rewinds_through_changes_within_any_budget_and_a_fork_goes_its_own_way() {
    let expected = play(&script(), |run| run);
    for budget in [0, 64 << 20] {
        let mut timeline = Timeline::from(crowded());
        timeline.set_budget(budget);
        for (tick, change) in script() {
            timeline.seek(tick).unwrap();
            timeline.apply(change).unwrap();
        }
        for tick in [40, 2, 34, 18] {
            timeline.seek(tick).unwrap();
            assert!(expected[tick as usize - 1].starts_with(&timeline.now().hash()), "{tick}");
        }
        assert!(timeline.memory() <= budget);
    }

    let mut calm = Timeline::start(yard(&[]).plan(), 1).unwrap();
    calm.seek(20).unwrap();
    let mut startled = calm.clone();
    assert_eq!(Difference::first(&mut calm.clone(), &mut calm.clone(), 50), Ok(None));
    startled
        .apply(Change::SetSignals { ids: vec![HEN], name: "fear".into(), values: vec![1.0] })
        .unwrap();
    let found = Difference::first(&mut calm, &mut startled, 50).unwrap().unwrap();
    assert_eq!((found.tick, found.id, found.actions), (21, HEN, ["feed".into(), "flee".into()]));
}

#[test]
fn bytes_are_those_of_the_file_and_carry_its_version_and_checksum() {
    let (desk, mut run) = (Desk::new(), yard(&[]));
    let version = |run: &Simulation| Checkpoint::of(run).to_bytes()[12];
    assert_eq!(version(run.until(1.0)), 1);
    run.move_place("trough", Vec3::ZERO).unwrap();
    assert_eq!(version(&run), 2);

    let bytes = Checkpoint::of(&run).to_bytes();
    let resumed =
        desk.write("game.limbic", &bytes).json("run --resume game.limbic --steps 30 --out results");
    assert_eq!(resumed["hash"], run.until(3.0).hash());
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("results/run.json")).unwrap();
    let again = manifest["again"].as_str().unwrap().trim_start_matches("limbic");
    assert_eq!(desk.json(again)["hash"], resumed["hash"]);

    let refusal = |bytes: &[u8]| Checkpoint::from_bytes(bytes).unwrap_err().to_string();
    let altered = |at: usize| [&bytes[..at], &[bytes[at] ^ 4], &bytes[at + 1..]].concat();
    assert!(refusal(&altered(0)).contains("not a saved run"));
    assert!(refusal(&altered(12)).contains("is in format 6"));
    assert!(refusal(&altered(200)).contains("damaged"));
    assert!((0..bytes.len()).step_by(13).all(|length| !refusal(&bytes[..length]).is_empty()));
}

/// The release had no `to_bytes`, so programs stored a `Checkpoint` through serde.
#[test]
fn a_checkpoint_that_was_stored_through_serde_still_reads() {
    let file = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/released/format-1/sheep.limbic"));
    let stored: Checkpoint = postcard::from_bytes(&file.unwrap()[24..]).unwrap();
    assert_eq!(stored.resume(catalog()).unwrap().hash(), "8904cb69dbc543f1");
}

const REPLAY: &str =
    "format = 1\nworld = { size = [9, 9], steps = 9 }\npopulations.a.replay = 'a.csv'";
const TRACKS: &str = "t,x,y\n0,0,0\n1,2,0";

#[test]
fn a_replay_runs_and_resumes_from_memory() {
    let (recipe, files) = (Recipe::new("s.toml", REPLAY), Files::in_memory().with("a.csv", TRACKS));
    let plan = Plan::with_files(&recipe, catalog(), &files).unwrap();
    let mut run = Simulation::new(&plan.into(), 1).unwrap();
    let mut resumed = Checkpoint::of(run.until(0.3)).resume_with_files(catalog(), &files).unwrap();
    assert_near(position(resumed.until(0.5), 0), at(1.0, 0.0), 1e-6);

    // The manifest is on the disk, and must not be looked at.
    let on_disk = recipe.set("populations.a.replay=Cargo.toml");
    let refusal = Plan::with_files(&on_disk, catalog(), &files).err().unwrap().to_string();
    assert!(
        refusal.contains("unknown file `Cargo.toml`") && refusal.contains("`a.csv`"),
        "{refusal}"
    );
}

#[test]
fn a_save_finds_its_tracks_beside_the_scenario_or_beside_itself_from_any_folder() {
    let desk = Desk::new();
    for folder in ["scenes", "saves", "elsewhere", "sent"] {
        fs::create_dir(desk.path(folder)).unwrap();
    }
    desk.write("scenes/s.toml", REPLAY).write("scenes/a.csv", TRACKS);
    let unbroken = desk.json("run scenes/s.toml")["hash"].take();
    desk.run("run scenes/s.toml --steps 3 --save saves/s.limbic").succeeded();
    let resume = |save: &str| {
        let mut command = desk.command("run --json --steps 9 --resume");
        Outcome::of(command.arg(save).current_dir(desk.path("elsewhere")))
    };
    // Other tracks of the same name are passed over.
    desk.write("elsewhere/a.csv", "t,x,y\n0,1,1\n1,3,1");
    assert!(resume("../saves/s.limbic").succeeded().contains(unbroken.as_str().unwrap()));

    fs::rename(desk.path("saves/s.limbic"), desk.path("sent/s.limbic")).unwrap();
    fs::rename(desk.path("scenes/a.csv"), desk.path("sent/a.csv")).unwrap();
    assert!(resume("../sent/s.limbic").succeeded().contains(unbroken.as_str().unwrap()));
    fs::remove_file(desk.path("sent/a.csv")).unwrap();
    assert!(resume("../sent/s.limbic").failed(2).contains("tracks"));
}
