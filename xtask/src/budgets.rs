//! The time and memory of whole commands, as a user would run them.

use crate::shell::command;
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;
use wait4::Wait4;

/// The market at its usual density, 500 times as large.
const CROWD: &str = "run market --steps 200 --no-measures --set world.size=[1565,1118] \
    --set populations.traders.count=100000 --set populations.traders.births.cap=200000";

const COMMANDS: [(&str, &str); 4] = [
    ("the experiment of `sheep-complexity`", "compare sheep-complexity --out results"),
    ("an hour of `market`", "run market"),
    ("ten hours of `market`", "run market --steps 144000"),
    ("100,000 traders for 200 steps", CROWD),
];

pub(crate) fn run(limbic: &Path) -> Result<()> {
    println!("\n{:40}{:>10}{:>18}", "", "seconds", "peak memory (MB)");
    for (title, arguments) in COMMANDS {
        let folder = tempfile::tempdir()?;
        let mut program = command(limbic, arguments);
        program.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let usage = program.spawn()?.wait4()?;
        ensure!(usage.status.success(), "{program:?} ended with {}", usage.status);
        println!(
            "{title:40}{:>10.1}{:>18.0}",
            started.elapsed().as_secs_f64(),
            usage.rusage.maxrss as f64 / 1e6
        );
    }
    Ok(())
}
