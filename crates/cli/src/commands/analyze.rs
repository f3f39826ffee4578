//! `limbic analyze`

use crate::failure::{Failure, print, tell};
use clap::Args;
use limbic_lab::{Analysis, FolderError, RecordedRun};
use limbic_report::publish_analysis;
use limbic_tracks::{ColumnRole, Options, Tracks, Unit};
use std::path::PathBuf;

#[derive(Args)]
pub(crate) struct AnalyzeArgs {
    /// A table with a row for each animal in each frame, a file in the Jülich format, or a run's folder
    tracks: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Frames a second, if the file has no times
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f64>,
    /// The unit of the positions, if the file does not say
    #[arg(long, value_name = "m|cm|mm")]
    unit: Option<Unit>,
    /// Say which heading holds the frame, time, population, id, x, y, z, vx, vy or vz. It can be repeated
    #[arg(long, value_name = "ROLE=HEADING", value_parser = column)]
    column: Vec<(ColumnRole, String)>,
    /// Write report.html, its figures and measures.json to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write over the results that are already in that folder
    #[arg(long, requires = "out")]
    force: bool,
    /// In the report, animals this near to each other are in one group
    #[arg(long, value_name = "LENGTH", default_value = "5", value_parser = length, requires = "out")]
    link: f32,
}

fn column(text: &str) -> Result<(ColumnRole, String), String> {
    let (role, heading) = text.split_once('=').ok_or("write ROLE=HEADING, such as x=easting")?;
    Ok((role.trim().parse()?, heading.to_owned()))
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|length| (1e-9..=1e9).contains(length)).ok_or("give a length above 0")
}

pub(crate) fn analyze(args: &AnalyzeArgs) -> Result<(), Failure> {
    let options = Options {
        fps: args.fps,
        unit: args.unit,
        columns: args.column.clone(),
        keep_others: false,
    };
    let name = args.tracks.display().to_string();
    let link = args.out.as_ref().map(|_| args.link);
    let (run, tracks);
    let analysis = match RecordedRun::folder_of(&args.tracks) {
        Some(folder) => {
            run = RecordedRun::read(folder, &options).map_err(Failure::input)?;
            Analysis::of_run(&name, &run, link)
        }
        None => {
            tracks = Tracks::read(&args.tracks, &options).map_err(Failure::input)?;
            Analysis::of_tracks(&name, &tracks, link)
        }
    };
    let report =
        args.out.as_ref().map(|folder| publish_analysis(&analysis, folder, args.force)).transpose();
    if let Err(occupied @ FolderError::Occupied(_)) = &report {
        return Err(Failure::input(occupied));
    }
    for note in analysis.notes().iter() {
        tell(format_args!("note: {note}"));
    }
    let printed =
        print(&if args.json { format!("{:#}", analysis.json()) } else { analysis.table() });
    if let Some(report) = report.map_err(Failure::running)? {
        tell(format_args!("\nThe report is {}", report.display()));
    }
    printed
}
