//! Judging every claim of the shipped scenarios, and keeping the manual's table of them true.

use super::json;
use super::page::Table;
use super::robustness::without_last_cell;
use crate::shell::{command, output, root};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub(super) const HEADER: &str = "| Scenario | Claim | Kind | Published | Ours | Verdict | Under its control, the effect | Robustness |";

/// Judges those of `scenarios` or, if there are none, of all. Jobs are left to the table of swaps.
pub(super) fn run(program: &Path, scenarios: &[String], write: bool) -> Result<()> {
    let claiming = shipped_claims()?;
    if let Some(stray) = scenarios.iter().find(|name| !claiming.contains_key(*name)) {
        let names: Vec<_> = claiming.into_keys().collect();
        bail!("`{stray}` is not a shipped scenario with claims; choose from {}", names.join(", "));
    }
    let table = Table::find("docs/claims.md", HEADER)?;
    let (mut rows, mut unexplained) = (String::new(), Vec::new());
    for (scenario, claims) in &claiming {
        if !scenarios.is_empty() && !scenarios.contains(scenario) {
            rows.extend(table.rows_of(scenario));
            continue;
        }
        if claims.iter().all(|claim| claim["kind"] == "job") {
            continue;
        }
        println!("{scenario}");
        for claim in judge(program, scenario)?.iter().filter(|claim| claim["kind"] != "job") {
            let [name, verdict, evidence, reason] =
                ["name", "verdict", "evidence", "reason"].map(|key| cell(claim, key));
            println!("  {verdict:10} {name}: {evidence}");
            if verdict != "held" && reason.is_empty() {
                unexplained.push(format!("{scenario}: {name}"));
            }
            let earlier =
                table.rows.lines().find(|row| row.starts_with(&row_start(scenario, claim)));
            rows += &row(scenario, claim, earlier.map_or("", |row| without_last_cell(row).1));
        }
    }

    table.keep(&rows, write)?;
    ensure!(
        unexplained.is_empty(),
        "these claims do not hold and give no `reason`: {}",
        unexplained.join(", ")
    );
    Ok(())
}

/// The claims as they are written, for each shipped scenario that has any.
pub(super) fn shipped_claims() -> Result<BTreeMap<String, Vec<Value>>> {
    let mut shipped = BTreeMap::new();
    for entry in fs::read_dir(root().join("scenarios"))? {
        let file = entry?.path();
        if file.extension().is_some_and(|ending| ending == "toml") {
            let scenario: Value = toml::from_str(&fs::read_to_string(&file)?)
                .with_context(|| file.display().to_string())?;
            if let (Some(name), Some(claims)) = (file.file_stem(), scenario["claims"].as_object()) {
                shipped.insert(
                    name.to_string_lossy().into_owned(),
                    claims.values().cloned().collect(),
                );
            }
        }
    }
    Ok(shipped)
}

/// The claims, after the scenario's own experiment.
fn judge(program: &Path, scenario: &str) -> Result<Vec<Value>> {
    output(command(program, "check").arg(scenario))?;
    Ok(serde_json::from_value(json(program, "compare", scenario)?["claims"].take())?)
}

/// The cells that tell a claim's row from the others.
pub(super) fn row_start(scenario: &str, claim: &Value) -> String {
    format!("| `{scenario}` | {} |", cell(claim, "says"))
}

fn row(scenario: &str, claim: &Value, robustness: &str) -> String {
    let [kind, published, evidence, verdict, reason] =
        ["kind", "published", "evidence", "verdict", "reason"].map(|key| cell(claim, key));
    let verdict = if verdict == "held" { verdict } else { format!("**{verdict}**. {reason}") };
    let [variant, effect] = ["variant", "effect"].map(|key| cell(&claim["control"], key));
    let control = match effect.as_str() {
        "" => String::new(),
        "survives" => format!("**survives** (`{variant}`)"),
        _ => format!("{effect} (`{variant}`)"),
    };
    let start = row_start(scenario, claim);
    format!(
        "{start} {kind} | {published} | {evidence} | {} | {control} | {robustness} |\n",
        verdict.trim_end()
    )
}

/// One field of a claim, as the cell of a Markdown table.
pub(super) fn cell(claim: &Value, key: &str) -> String {
    let words: Vec<_> = claim[key].as_str().unwrap_or_default().split_whitespace().collect();
    words.join(" ").replace('|', "\\|")
}
