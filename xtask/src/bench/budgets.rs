//! The time and memory of whole commands, as a user would run them.

use crate::shell::command;
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// The market at its usual density, 500 times as large.
const CROWD: &str = "run market --steps 200 --no-measures --set world.size=[1565,1118] \
    --set populations.traders.count=100000 --set populations.traders.births.cap=200000";

const COMMANDS: [(&str, &str); 6] = [
    ("`compare sheep`: 80 runs and the report", "compare sheep --out results"),
    (
        "`compare sheep-complexity`: 1,080 runs and the report",
        "compare sheep-complexity --out results",
    ),
    ("`run market`: an hour of 200 traders", "run market"),
    ("100,000 traders for 200 steps, without measures", CROWD),
    ("Recording and measuring 1,000 boids for 2,500 steps", "run boids --steps 2500 --out results"),
    ("The same for 25,000 steps", "run boids --steps 25000 --out results"),
];

pub(super) fn run(limbic: &Path) -> Result<()> {
    println!("\n| Command | Seconds | Peak memory (MB) |\n|---|---|---|");
    for (title, arguments) in COMMANDS {
        let folder = tempfile::tempdir()?;
        let (_, seconds, bytes) = measured(command(limbic, arguments).current_dir(&folder))?;
        println!("| {title} | {seconds:.1} | {:.0} |", bytes / 1e6);
    }
    Ok(())
}

/// What a command prints, the seconds that it takes, and the most bytes that it holds.
pub(super) fn measured(program: &mut Command) -> Result<(String, f64, f64)> {
    let started = Instant::now();
    let mut child = program.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let printed = child.stdout.take().map_or(Ok(String::new()), std::io::read_to_string)?;
    let usage = child.wait4()?;
    ensure!(usage.status.success(), "{program:?} ended with {}", usage.status);
    Ok((printed, started.elapsed().as_secs_f64(), usage.rusage.maxrss as f64))
}
