//! Judging every claim of the shipped scenarios, and keeping the manual's table of them true.

use crate::shell::{command, output, release_build, root};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::fs;
use std::path::Path;

const PAGE: &str = "docs/claims.md";
/// The table starts with these lines, and ends at the first that is not a row.
const HEADER: &str =
    "| Scenario | Claim | Kind | Published | Ours | Verdict |\n|---|---|---|---|---|---|\n";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The scenarios to judge [default: all that have claims]
    scenarios: Vec<String>,
    /// Put the results in docs/claims.md, instead of failing if it disagrees with them
    #[arg(long)]
    write: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let claiming = scenarios_with_claims()?;
    if let Some(stray) = options.scenarios.iter().find(|name| !claiming.contains(name)) {
        bail!(
            "`{stray}` is not a shipped scenario with claims; choose from {}",
            claiming.join(", ")
        );
    }
    let page =
        fs::read_to_string(root().join(PAGE)).with_context(|| format!("cannot read {PAGE}"))?;
    let (before, rest) =
        page.split_once(HEADER).with_context(|| format!("{PAGE} has no table of claims"))?;
    let (table, after) = rest.split_at(
        rest.split_inclusive('\n').take_while(|line| line.starts_with('|')).map(str::len).sum(),
    );

    let program = release_build()?;
    let (mut rows, mut unexplained) = (String::new(), Vec::new());
    for scenario in &claiming {
        if !options.scenarios.is_empty() && !options.scenarios.contains(scenario) {
            rows.extend(
                table
                    .split_inclusive('\n')
                    .filter(|row| row.starts_with(&format!("| `{scenario}` |"))),
            );
            continue;
        }
        println!("{scenario}");
        for claim in judge(&program, scenario)? {
            let [name, verdict, evidence, reason] =
                ["name", "verdict", "evidence", "reason"].map(|key| cell(&claim, key));
            println!("  {verdict:10} {name}: {evidence}");
            if verdict != "held" && reason.is_empty() {
                unexplained.push(format!("{scenario}: {name}"));
            }
            rows += &row(scenario, &claim);
        }
    }

    if options.write {
        fs::write(root().join(PAGE), [before, HEADER, &rows, after].concat())?;
    } else if rows != table {
        let only_in = |these: &str, those: &str, sign: char| {
            let lines = these.lines().filter(|line| !those.lines().any(|other| other == *line));
            lines.map(|line| format!("{sign} {line}\n")).collect::<String>()
        };
        let changes = only_in(table, &rows, '-') + &only_in(&rows, table, '+');
        bail!(
            "{PAGE} is out of date:\n{changes}If the change is right, run `cargo xtask validate --write`"
        );
    }
    ensure!(
        unexplained.is_empty(),
        "these claims do not hold and give no `reason`: {}",
        unexplained.join(", ")
    );
    Ok(())
}

/// In order of name.
fn scenarios_with_claims() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root().join("scenarios"))? {
        let file = entry?.path();
        if file.extension().is_some_and(|ending| ending == "toml") {
            let scenario: toml::Table =
                fs::read_to_string(&file)?.parse().with_context(|| file.display().to_string())?;
            let name = file.file_stem().filter(|_| scenario.contains_key("claims"));
            names.extend(name.map(|name| name.to_string_lossy().into_owned()));
        }
    }
    names.sort();
    Ok(names)
}

/// The claims, after the scenario's own experiment.
fn judge(program: &Path, scenario: &str) -> Result<Vec<Value>> {
    output(command(program, "check").arg(scenario))?;
    let mut results: Value =
        serde_json::from_str(&output(command(program, "compare --json").arg(scenario))?)?;
    Ok(serde_json::from_value(results["claims"].take())?)
}

fn row(scenario: &str, claim: &Value) -> String {
    let [says, kind, published, evidence, verdict, reason] =
        ["says", "kind", "published", "evidence", "verdict", "reason"].map(|key| cell(claim, key));
    let verdict = if verdict == "held" { verdict } else { format!("**{verdict}**. {reason}") };
    format!(
        "| `{scenario}` | {says} | {kind} | {published} | {evidence} | {} |\n",
        verdict.trim_end()
    )
}

/// One field of a claim, as the cell of a Markdown table.
fn cell(claim: &Value, key: &str) -> String {
    let words: Vec<_> = claim[key].as_str().unwrap_or_default().split_whitespace().collect();
    words.join(" ").replace('|', "\\|")
}
