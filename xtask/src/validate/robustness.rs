//! How far each published claim depends on its scenario's numbers: the last column of the table of claims.

use super::claims::{HEADER, cell, row_start, shipped_claims};
use super::json;
use super::page::Table;
use anyhow::Result;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

/// Changing every number of these would take hours.
const SHORTER: [(&str, &str); 3] = [
    ("market", "--variants learning --sample 6"),
    ("reef", "--sample 20"),
    ("startle", "--sample 6"),
];
const MOST_NAMED: usize = 4;

/// Tries the claims of `scenarios` or, if there are none, of all.
pub(super) fn run(program: &Path, scenarios: &[String], write: bool) -> Result<()> {
    let table = Table::find("docs/claims.md", HEADER)?;
    let mut rows: Vec<String> = table.rows.lines().map(str::to_owned).collect();
    for (scenario, claims) in shipped_claims()? {
        let is_wanted = scenarios.is_empty() || scenarios.contains(&scenario);
        if !is_wanted || claims.iter().all(|claim| claim["kind"] != "published") {
            continue;
        }
        println!("{scenario}");
        let flags =
            SHORTER.iter().find(|(name, _)| *name == scenario).map_or("", |(_, flags)| flags);
        let results =
            json(program, &format!("compare --claims published --robust {flags}"), &scenario)?;
        for claim in results["claims"].as_array().into_iter().flatten() {
            let summary = summary(&claim["robustness"]);
            println!("  {}: {summary}", cell(claim, "name"));
            for row in rows.iter_mut().filter(|row| row.starts_with(&row_start(&scenario, claim))) {
                *row = format!("{} | {summary} |", without_last_cell(row).0);
            }
        }
    }
    table.keep(&(rows.join("\n") + "\n"), write)
}

/// A row up to its last cell, and that cell.
pub(super) fn without_last_cell(row: &str) -> (&str, &str) {
    let inner = row.trim_end().strip_suffix(" |").unwrap_or(row);
    inner.rsplit_once(" | ").unwrap_or((inner, ""))
}

fn summary(robustness: &Value) -> String {
    let Some(changes) = robustness["changes"].as_array() else { return String::new() };
    let mut summary = format!("{} of {}", robustness["held"], robustness["tried"]);
    if robustness["numbers"] != changes.len() / 2 {
        summary +=
            &format!(", from {} of its {} numbers", changes.len() / 2, robustness["numbers"]);
    }
    for (verdict, start) in [("not held", "Broken by"), ("undecided", "Undecided with")] {
        let failed = changes.iter().filter(|change| change["verdict"] == verdict);
        let named = |change: &Value| {
            let key = cell(change, "key");
            format!(
                "`{}` = {}",
                key.replace("populations.", ""),
                change["value"].as_f64().unwrap_or(f64::NAN)
            )
        };
        let mut names: Vec<_> = failed.map(named).collect::<BTreeSet<_>>().into_iter().collect();
        if names.len() > MOST_NAMED {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("and {more} more"));
        }
        if !names.is_empty() {
            summary += &format!(". {start} {}", names.join(", "));
        }
    }
    summary
}
