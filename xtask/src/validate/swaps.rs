//! Every affect model with every selector, at the job of every shipped scenario that has one.

use super::claims::{cell, shipped_claims};
use super::page::Table;
use crate::shell::command;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

/// In place of a model's name: the model as the scenario has tuned it.
const OWN: &str = "own";
const AFFECTS: [&str; 5] = [OWN, "amygdala", "asm", "drives", "pad"];
const SELECTORS: [&str; 7] =
    [OWN, "affect-switch", "behaviour-tree", "bsa", "markov", "tyrrell", "utility"];
const HEADER: &str = "| Scenario | Its job | Its own selector | `affect-switch` | `behaviour-tree` | `bsa` | `markov` | `tyrrell` | `utility` |";

/// Tries those of `scenarios` or, if there are none, of all.
pub(super) fn run(program: &Path, scenarios: &[String], write: bool) -> Result<()> {
    let table = Table::find("docs/swapping.md", HEADER)?;
    let mut rows = String::new();
    for (scenario, claims) in shipped_claims()? {
        let jobs: Vec<_> = claims.iter().filter(|claim| claim["kind"] == "job").collect();
        if !scenarios.is_empty() && !scenarios.contains(&scenario) {
            rows.extend(table.rows_of(&scenario));
        } else if !jobs.is_empty() {
            println!("{scenario}");
            rows += &row(program, &scenario, &jobs)?;
        }
    }
    table.keep(&rows, write)
}

fn row(program: &Path, scenario: &str, jobs: &[&Value]) -> Result<String> {
    let populations: BTreeSet<_> = jobs.iter().map(|job| cell(job, "population")).collect();
    let says: Vec<_> = jobs.iter().map(|job| cell(job, "says")).collect();
    let mut row = format!("| `{scenario}` | {} |", says.join(". "));
    for selector in SELECTORS {
        let mut failing = Vec::new();
        for affect in AFFECTS {
            if !does_the_job(program, scenario, &populations, affect, selector)? {
                failing.push(if affect == OWN {
                    "its own".to_owned()
                } else {
                    format!("`{affect}`")
                });
            }
        }
        row += &if failing.is_empty() {
            " all |".to_owned()
        } else {
            format!(" **not** {} |", failing.join(", "))
        };
    }
    Ok(row + "\n")
}

fn does_the_job(
    program: &Path,
    scenario: &str,
    populations: &BTreeSet<String>,
    affect: &str,
    selector: &str,
) -> Result<bool> {
    let mut compare =
        command(program, &format!("compare {scenario} --claims job --replicates 2 --json"));
    for population in populations {
        for (role, model) in [("affect", affect), ("selector", selector)] {
            compare.args(
                (model != OWN).then(|| format!("--set=populations.{population}.{role}={model}")),
            );
        }
    }
    let ran = compare.output()?;
    ensure!(ran.status.success(), "{compare:?}: {}", String::from_utf8_lossy(&ran.stderr));
    let results: Value = serde_json::from_slice(&ran.stdout)?;
    let jobs = results["claims"].as_array().into_iter().flatten();
    let failed: Vec<_> = jobs.filter(|job| job["verdict"] != "held").collect();
    for job in &failed {
        println!(
            "  {affect} with {selector} fails {}: {}",
            cell(job, "name"),
            cell(job, "evidence")
        );
    }
    Ok(failed.is_empty())
}
