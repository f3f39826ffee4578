//! `bottleneck` against the crowd that passed the real one.

use super::json;
use super::page::Table;
use anyhow::{Context, Result, ensure};
use limbic_tracks::{Options, Tracks};
use std::path::Path;

const HEADER: &str = "| Crowd | People a second |";
/// The flow is taken over this many seconds from the start, in which the real queue never runs out.
const SECONDS: f64 = 50.0;

pub(super) fn run(program: &Path, data: &Path, write: bool) -> Result<()> {
    let tracks = Tracks::read(&data.join("pedestrians/040_c_56_h-.txt"), &Options::default())?;
    let (mut people, mut entered) = (0.0, 0.0);
    for path in tracks.paths() {
        people += 1.0;
        entered +=
            f64::from(path.iter().any(|(time, fix)| *time <= SECONDS && fix.position.y < 0.0));
    }
    let real = entered / SECONDS;
    let mut rows = format!("| Real | {real:.2} | |\n");
    let results = json(program, "compare", "bottleneck")?;
    for variant in ["fitted", "broad"] {
        let mut summary = results["summary"].as_array().into_iter().flatten();
        let row =
            summary.find(|row| row["variant"] == variant && row["measure"] == "through@at-50");
        let flow = |key: &str| Some(row?[key].as_f64()? * people / SECONDS);
        let (ours, high) = flow("mean").zip(flow("ci_high")).context("`bottleneck` has no flow")?;
        let error = ours / real - 1.0;
        ensure!(
            variant != "fitted" || error.abs() <= 0.2,
            "the flow is {ours:.2}, and the real one {real:.2}"
        );
        let error = format!("{:+.0}%", 100.0 * error).replace('-', "−");
        rows += &format!("| `{variant}` | {ours:.2} ± {:.2} | {error} |\n", high - ours);
    }
    print!("{rows}");
    Table::find("docs/reality.md", HEADER)?.keep(&rows, write)
}
