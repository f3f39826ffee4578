//! The events of a step, in the library and in `events.csv`.

use super::*;
use crate::harness::{Desk, Probe};
use limbic_runtime::{Body, Event, EventKind, Place};
use std::collections::{BTreeMap, BTreeSet};

/// The fox waits on the hen's way, and catches whatever comes within 0.55 m.
const AMBUSH: [&str; 4] = [
    "populations.fox.spawn.at=[5, 0]",
    "populations.fox.rules.kill={ model = 'capture', prey = 'hens', reach = 0.55 }",
    "populations.hens.sensors.threat.radius=0",
    "places.puddle={ at = [2, 0], radius = 0.45 }",
];

fn events_until(run: &mut Simulation, seconds: f64) -> Vec<Event> {
    let mut all = Vec::new();
    while run.time() < seconds - 1e-6 {
        run.step().unwrap();
        all.extend_from_slice(run.events());
    }
    all
}

fn brief(events: &[Event]) -> Vec<(u64, u32, EventKind)> {
    events.iter().map(|event| (event.step, event.id, event.kind.clone())).collect()
}

fn entered(place: &str) -> EventKind {
    EventKind::Entered { place: place.to_owned() }
}

fn left(place: &str) -> EventKind {
    EventKind::Left { place: place.to_owned() }
}

/// She is at 0.1 m times the step. The fox sees her where she was a step before.
#[test]
fn a_hen_crosses_a_puddle_and_is_killed_at_the_steps_that_her_speed_gives() {
    let events = events_until(&mut yard(&AMBUSH), 10.0);
    assert_eq!(
        brief(&events),
        [
            (16, HEN, entered("puddle")),
            (25, HEN, left("puddle")),
            (46, FOX, EventKind::Met { partner: HEN }),
            (46, HEN, EventKind::Died { killer: Some(FOX) }),
        ]
    );
    assert_eq!(events[3].population, "hens");
    assert_near(events[3].position, at(4.6, 0.0), 1e-3);
}

#[test]
fn each_event_comes_once_however_time_is_cut_into_frames() {
    let stepped = events_until(&mut yard(&AMBUSH), 10.0);
    for seconds in [0.016, 2.5] {
        let (mut run, mut seen) = (yard(&AMBUSH), Vec::new());
        while run.time() < 9.0 {
            run.advance(seconds).unwrap();
            seen.extend_from_slice(run.events());
        }
        assert_eq!(seen, stepped);
    }
}

#[test]
fn changes_from_outside_are_reported_with_the_next_step() {
    let mut run = yard(&[]);
    run.until(0.5);
    let chick = run.spawn("hens", Body::at(at(10.0, 0.5))).unwrap();
    run.remove(FOX).unwrap();
    run.add_place(Place { name: "net".into(), at: Vec3::ZERO, radius: 3.0 }, None).unwrap();
    assert_eq!(
        brief(&events_until(&mut run, 0.7)),
        [
            (6, chick, EventKind::Born { mother: None }),
            (6, FOX, EventKind::Died { killer: None }),
            (6, HEN, entered("net")),
            (6, chick, entered("trough")),
        ]
    );
    run.remove_place("net").unwrap();
    run.set_positions(&[chick], &[at(-9.0, 0.0)]).unwrap();
    assert_eq!(
        brief(&events_until(&mut run, 1.0)),
        [(8, HEN, left("net")), (8, chick, left("trough"))]
    );
}

#[test]
fn with_events_off_there_are_none_and_the_run_is_the_same() {
    let (mut on, mut off) = (yard(&AMBUSH), yard(&AMBUSH));
    off.record_events(false);
    assert_eq!(events_until(&mut off, 2.0), []);
    assert_eq!(off.hash(), on.until(2.0).hash());
    off.record_events(true);
    assert_eq!(events_until(&mut off, 10.0), events_until(&mut on, 10.0));
}

#[test]
fn events_csv_has_a_row_for_each_and_keeps_a_name_as_text() {
    let desk = Desk::new();
    desk.write("yard.toml", YARD);
    let sets = AMBUSH.map(|set| format!("--set={}", set.replace("puddle", r#""=puddle, deep""#)));
    let ran =
        desk.command("run yard.toml --steps 100 --every 50 --out results").args(sets).output();
    assert!(ran.unwrap().status.success());
    let mut file = csv::Reader::from_path(desk.path("results/events.csv")).unwrap();
    assert_eq!(
        file.headers().unwrap(),
        "step,t,population,id,event,other,x,y,z,detail".split(',').collect::<Vec<_>>()
    );
    let rows = file.records().map(|row| {
        let mut cells: Vec<_> = row.unwrap().iter().map(str::to_owned).collect();
        cells[6] = format!("{:.2}", cells[6].parse::<f32>().unwrap());
        cells.join("|")
    });
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            "16|1.6|hens|0|entered||1.60|0|0|'=puddle, deep",
            "25|2.5|hens|0|left||2.50|0|0|'=puddle, deep",
            "46|4.6|fox|1|met|0|5.00|0|0|",
            "46|4.6|hens|0|died|1|4.60|0|0|",
        ]
    );
}

#[test]
fn in_the_market_events_account_for_every_arrival_departure_and_place() {
    let mut run = start(&recipe("market", &["places.square={ at = [0, 0], radius = 12 }"]), 1);
    let ids = |run: &Simulation| -> BTreeSet<u32> {
        run.populations().flat_map(|members| members.agents()).map(|agent| agent.id).collect()
    };
    let (mut alive, mut inside) = (ids(&run), BTreeSet::new());
    let mut counts = BTreeMap::new();
    for _ in 0..2500 {
        run.step().unwrap();
        for Event { id, kind, .. } in run.events() {
            let (name, holds) = match kind {
                EventKind::Born { mother } => {
                    let met = |other: &Event| {
                        Some(other.id) == *mother && matches!(other.kind, EventKind::Met { .. })
                    };
                    ("born", run.events().iter().any(met) && alive.insert(*id))
                }
                EventKind::Died { .. } => {
                    inside.remove(id);
                    ("died", alive.remove(id))
                }
                EventKind::Met { partner } => {
                    ("met", alive.contains(id) && alive.contains(partner))
                }
                EventKind::Entered { place } if place == "square" => {
                    ("entered", inside.insert(*id))
                }
                EventKind::Left { place } if place == "square" => ("left", inside.remove(id)),
                _ => continue,
            };
            assert!(holds, "{name} {id} in step {}", run.tick());
            *counts.entry(name).or_insert(0) += 1;
        }
    }
    assert_eq!(alive, ids(&run));
    let in_square = alive.iter().copied().filter(|id| position(&run, *id).length() <= 12.0);
    assert_eq!(inside, in_square.collect());
    assert_eq!(counts.len(), 5, "{counts:?}");
}
