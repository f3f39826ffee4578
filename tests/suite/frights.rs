//! Who frightened whom, and why a creature does what it does, in scenes whose causes are known by construction.

mod causes;
mod measures;
mod runs;
mod words;

use crate::harness::{Probe, catalog, recipe, start};
use limbic_core::host::Role;
use limbic_engine::{Body, Channel, Simulation, Vec3};
use limbic_lab::Account;

/// Nobody can move. Hens stand in a row, 4 m apart, and can see a fox within 3 m. The two foxes wait far off.
const ROW: &str = r#"
format = 2
world = { size = [80, 80], steps = 200 }
environments.air = { model = "boltzmann", release = 4e-10, radius = 3, expansion = 0.6, lifetime = 4 }

[populations.hens]
spawn.table = [{ x = 0, y = 0 }, { x = 4, y = 0 }, { x = 8, y = 0 }]
sensors.threat = { model = "proximity", target = "foxes", radius = 3 }
affect = "amygdala"
selector = "utility"
actions.peck = { motive = 0.25, pad = [0.4, -0.4, 0.2] }
actions.flee = { motive = "fear", pad = [-0.6, 0.6, -0.4] }

[populations.foxes]
spawn.table = [{ x = -30, y = 30 }, { x = -30, y = -30 }]
"#;
const FOX: u32 = 3;
const OTHER_FOX: u32 = 4;

/// The hens give off alarm, and smell it.
const BY_SCENT: [&str; 2] = [
    r#"populations.hens.emits.alarm={ of = "fear", step = 0.4 }"#,
    r#"populations.hens.sensors.alarm={ model = "nose", odour = "air.alarm" }"#,
];
/// The hens notice a frightened hen next to them.
const BY_NEIGHBOUR: [&str; 2] = [
    // Under `asm` a hen is lonely for its first moment, which is a fear of 0.34.
    "populations.hens.fright=0.4",
    r#"populations.hens.sensors.alarm={ model = "neighbours", radius = 5, where.fear.above = 0.4 }"#,
];

fn models(role: Role) -> impl Iterator<Item = &'static str> {
    let entries = catalog().entries().iter().filter(move |entry| entry.info.role == role);
    entries.map(|entry| entry.info.name.as_str()).filter(|name| *name != "neutral")
}

/// The override for each affect model.
fn each_affect() -> impl Iterator<Item = String> {
    models(Role::Affect).map(|affect| format!("populations.hens.affect={affect}"))
}

/// The row after its first second, with frights being traced.
fn row(sets: &[&[&str]]) -> Simulation {
    let mut run = start(&recipe(ROW, &sets.concat()), 1);
    run.trace_frights(true);
    run.until(1.0);
    run
}

fn put(run: &mut Simulation, id: u32, x: f32, y: f32) {
    run.set_bodies(&[id], &[Body::at(Vec3::new(x, y, 0.0))]).unwrap();
}

/// The source, the channel and the depth of a creature's fright.
fn traced(run: &Simulation, id: u32) -> Option<(Option<u32>, Option<Channel>, u32)> {
    let fright = run.fright(id)?;
    Some((fright.onset.source(), fright.onset.channel(), fright.depth))
}

fn words(run: &Simulation, id: u32) -> String {
    let Account { why, why_not } = Account::of(run, id).unwrap();
    why.into_iter().map(|sentence| sentence.text).chain(why_not).collect::<Vec<_>>().join("\n")
}
