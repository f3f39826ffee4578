//! Tracing over whole runs: what it leaves alone, and what it survives.

use super::*;
use crate::harness::Desk;
use limbic_engine::{Checkpoint, Event, EventKind};
use std::collections::BTreeSet;

fn traced_run(scenario: &str, variant: Option<&str>, sets: &[&str]) -> Simulation {
    let mut run = start(&recipe(scenario, sets).variant(variant), 1);
    run.trace_frights(true);
    run
}

/// The frights and calmings of the next steps.
fn news(run: &mut Simulation, steps: u32) -> Vec<Event> {
    let mut news = Vec::new();
    for _ in 0..steps {
        run.step().unwrap();
        let is_news =
            |event: &&Event| matches!(event.kind, EventKind::Frightened { .. } | EventKind::Calmed);
        news.extend(run.events().iter().filter(is_news).cloned());
    }
    news
}

#[test]
fn tracing_and_asking_why_change_no_hash() {
    for name in limbic::shipped_names().filter(|name| *name != "stampede") {
        let mut plain = start(&recipe(name, &[]), 1);
        let mut watched = plain.clone();
        watched.trace_frights(true);
        let steps = if ["sheep", "startle"].contains(&name) { 400 } else { 40 };
        assert_eq!(news(&mut plain, steps), [], "{name}");
        news(&mut watched, steps);
        for members in watched.populations() {
            for agent in members.agents().take(2) {
                Account::of(&watched, agent.id).unwrap();
            }
        }
        assert_eq!(plain.hash(), watched.hash(), "{name}");
    }
}

#[test]
fn frights_alternate_with_calm_at_their_levels_as_rows_are_sorted_and_on_any_threads() {
    let sets = [
        "populations.sheep.count=2500",
        "world.size=[160, 160]",
        "populations.sheep.affect.emotions.fear.fall=0.3",
        "environments.air.lifetime=1",
        "populations.wolf.count=12",
    ];
    let mut run = traced_run("stampede", Some("small"), &sets);
    let mut on_one_thread = run.clone();
    let (mut all, mut afraid) = (Vec::new(), BTreeSet::new());
    for _ in 0..120 {
        for event in news(&mut run, 1) {
            let is_new = if event.kind == EventKind::Calmed {
                afraid.remove(&event.id)
            } else {
                afraid.insert(event.id)
            };
            assert!(is_new, "{event:?}");
            all.push(event);
        }
        for (agent, fear) in run.agents("sheep").iter().zip(run.values("sheep", "fear")) {
            assert!(if afraid.contains(&agent.id) { fear >= 0.15 } else { fear < 0.3 });
        }
    }
    assert!(all.iter().filter(|event| event.kind == EventKind::Calmed).count() > 100);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| news(&mut on_one_thread, 120)), all);
}

#[test]
fn a_save_made_in_the_middle_of_a_cascade_goes_on_with_the_same_frights() {
    for variant in ["tyrrell", "asm"] {
        let mut unbroken = traced_run("sheep", Some(variant), &[]);
        news(&mut unbroken, 333);
        let mut resumed = Checkpoint::of(&unbroken).resume(catalog()).unwrap();
        let expected = news(&mut unbroken, 100);
        assert!(expected.len() > 10);
        assert_eq!(news(&mut resumed, 100), expected);
        assert!((0..20).all(|id| resumed.fright(id) == unbroken.fright(id)));
    }
}

#[test]
fn tracing_that_begins_late_makes_up_no_fright() {
    let mut run = start(&recipe(ROW, &[]), 1);
    put(&mut run, FOX, -0.6, 0.0);
    run.until(3.0).trace_frights(true);
    assert_eq!(news(&mut run, 10), []);
    assert!(words(&run, 0).contains("was not traced"));
    run.remove(FOX).unwrap();
    assert_eq!(
        news(&mut run, 200).iter().map(|one| &one.kind).collect::<Vec<_>>(),
        [&EventKind::Calmed]
    );
}

#[test]
fn what_is_kept_does_not_grow_with_the_run() {
    // A fox that comes and goes, and a hen that is replaced each time.
    let mut run = row(&[
        &BY_SCENT,
        &["populations.hens.affect={ model = 'amygdala', emotions.fear.fall = 0.2 }"],
    ]);
    let mut sizes = Vec::new();
    for round in 1..=60 {
        let hen = run.spawn("hens", Body::at(Vec3::new(20.0, 0.0, 0.0))).unwrap();
        put(&mut run, FOX, 20.6, 0.0);
        run.until(f64::from(round) * 10.0 - 5.0).remove(hen).unwrap();
        sizes.push((run.until(f64::from(round) * 10.0).frights().count(), run.footprint()));
    }
    assert!(sizes[5].0 > 0);
    assert!(sizes[50..].iter().max() <= sizes[..10].iter().max(), "{sizes:?}");
}

#[test]
fn events_csv_gives_the_source_and_the_channel() {
    let desk = Desk::new();
    let scene = ROW.replace("x = -30, y = 30", "x = -0.6, y = 0");
    desk.write("row.toml", scene + "[events.gone]\nat = 6\nremove = 'foxes'");
    let sets = [BY_SCENT[1], "populations.hens.emits.alarm={ of = 'threat', step = 0.1 }"];
    let mut command = desk.command("run row.toml --steps 400 --out o");
    assert!(
        command.args(sets.map(|set| format!("--set={set}"))).output().unwrap().status.success()
    );
    let events = desk.read("o/events.csv");
    let rows = events
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>())
        .filter(|row| row[2] == "hens");
    let mut rows: Vec<_> = rows.map(|row| [row[3], row[4], row[5], row[9]].join(" ")).collect();
    rows[2..].sort();
    assert_eq!(rows, ["0 frightened 3 sight", "1 frightened 0 scent", "0 calmed  ", "1 calmed  "]);
}

#[test]
fn a_level_of_fright_that_fear_cannot_reach_is_refused() {
    let error = crate::harness::refusal(&recipe(ROW, &["populations.hens.fright=2"]));
    assert!(error.contains("never rises above 1") && error.contains("hens.fright"), "{error}");
}
