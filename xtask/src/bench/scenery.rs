//! What sight, solid bodies and routes cost, and that they cost nothing where they are not used.

use super::spread;
use super::work::Work;
use anyhow::Result;
use std::path::Path;

pub(super) fn run(
    limbic: &Path,
    released: &Path,
    agents: u32,
    steps: u32,
    rounds: u32,
) -> Result<()> {
    let [boids, stampede] = [Work::boids, Work::stampede].map(|work| work(agents, 0.1));
    let rocky = stampede.clone().with("--set format=2").among_rocks(agents / 100);
    let hall = Work::hall().among_pillars();
    let unrouted = hall.clone().with("--set populations.people.sensors.way-out.route=false");
    let pairs = [
        ("`stampede` in format 2 among obstacles", &rocky, "the open field", &stampede, limbic),
        ("10,000 people with routes", &hall, "the same without", &unrouted, limbic),
        ("`boids`", &boids, "the first release", &boids, released),
        ("`stampede`", &stampede, "the first release", &stampede, released),
    ];
    println!("\n| Work | Against | Times its rate |\n|---|---|---|");
    for (title, work, other_title, other, other_program) in pairs {
        let ratio = |_| Ok(work.time(limbic, steps)?.rate / other.time(other_program, steps)?.rate);
        let ratios = (0..rounds).map(ratio).collect::<Result<Vec<_>>>()?;
        println!("| {title} | {other_title} | {} |", spread(ratios.into_iter(), 2));
    }
    Ok(())
}
