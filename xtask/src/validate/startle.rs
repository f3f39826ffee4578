//! `startle` against the golden shiners that were filmed.

use super::json;
use super::page::Table;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::Path;

const HEADER: &str = "| Fish | Mean distance to the nearest (cm) | Startles passed on |";

/// One real startle.
struct Startle {
    is_alarmed: bool,
    /// The distance from the starter to its nearest neighbour, in centimetres.
    nearest: f64,
    is_passed_on: bool,
}

pub(super) fn run(program: &Path, data: &Path, write: bool) -> Result<()> {
    let file = data.join("startle/first-responders.csv");
    let startles = read(&file).with_context(|| file.display().to_string())?;
    let mut rows = String::new();
    for (is_alarmed, name) in [(false, "calm"), (true, "alarmed")] {
        let own: Vec<_> = startles.iter().filter(|one| one.is_alarmed == is_alarmed).collect();
        let count = own.len() as f64;
        let nearest = own.iter().map(|one| one.nearest).sum::<f64>() / count;
        let passed_on = 100.0 * own.iter().filter(|one| one.is_passed_on).count() as f64 / count;
        rows += &format!("| Real, {name} | {nearest:.1} | {passed_on:.0}% of {count} |\n");
    }
    let results = json(program, "compare --variants calm,alarmed,unmoved", "startle")?;
    for variant in ["calm", "alarmed", "unmoved"] {
        let in_hundredths = |measure: &str| {
            let mut summary = results["summary"].as_array().into_iter().flatten();
            let row = summary.find(|row| row["variant"] == variant && row["measure"] == measure)?;
            let (mean, high) = row["mean"].as_f64().zip(row["ci_high"].as_f64())?;
            Some(format!("{:.1} ± {:.1}", 100.0 * mean, 100.0 * (high - mean)))
        };
        let cells = in_hundredths("nearest_neighbour").zip(in_hundredths("passed_on"));
        let (nearest, passed_on) = cells.context("`startle` has no startles")?;
        rows += &format!("| `{variant}` | {nearest} | {passed_on}% |\n");
    }
    print!("{rows}");
    Table::find("docs/reality.md", HEADER)?.keep(&rows, write)
}

fn read(file: &Path) -> Result<Vec<Startle>> {
    let mut startles = BTreeMap::new();
    for row in csv::Reader::from_path(file)?.deserialize() {
        let row: BTreeMap<String, String> = row?;
        let cell =
            |name: &str| row.get(name).cloned().with_context(|| format!("there is no `{name}`"));
        let is_alarmed = cell("alarmed")? == "1";
        let key = (cell("school")?, cell("startle")?, is_alarmed);
        let new = Startle { is_alarmed, nearest: f64::MAX, is_passed_on: false };
        let startle = startles.entry(key).or_insert(new);
        startle.nearest = startle.nearest.min(cell("distance_cm")?.parse()?);
        startle.is_passed_on |= cell("responded")? == "1";
    }
    Ok(startles.into_values().collect())
}
