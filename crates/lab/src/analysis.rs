//! Recorded animals, measured as simulated ones are.

use crate::measures::{PopulationFrame, TrackMeasures, TrackSpace};
use crate::{Measures, RecordedRun, text};
use glam::{DVec3, Vec3};
use indexmap::IndexMap;
use limbic_core::Space;
use limbic_tracks::Tracks;
use serde_json::{Map, Value, json};

/// The measures of a file of tracks.
#[derive(Debug)]
pub struct Analysis<'a> {
    pub name: &'a str,
    pub tracks: &'a Tracks,
    pub track_space: TrackSpace,
    pub populations: IndexMap<String, TrackMeasures>,
    notes: Vec<String>,
}

impl<'a> Analysis<'a> {
    /// Measures tracks that are called `name`. With a `link`, the longest within a group, it also takes
    /// the measures that only a report shows.
    pub fn of_tracks(name: &'a str, tracks: &'a Tracks, link: Option<f32>) -> Self {
        let [low, high] = if tracks.fixes.is_empty() { [DVec3::ZERO; 2] } else { tracks.bounds() };
        let size = ((high - low) * 1.01).as_vec3().max(Vec3::new(1e-9, 1e-9, 0.0));
        let space = Space { size, wraps: false };
        let origin = low.midpoint(high);
        let track_space = TrackSpace { space, origin, link, skips_frames: !tracks.is_run };
        let mut analysis = Self::new(name, tracks, track_space);
        if tracks.is_run {
            let note =
                "these are a run's tracks without its run.json, so the edges are taken for walls";
            analysis.notes.push(note.to_owned());
        }
        analysis
    }

    /// The same for a run, in its own world. The result is the run's own.
    pub fn of_run(name: &'a str, run: &'a RecordedRun, link: Option<f32>) -> Self {
        let track_space =
            TrackSpace { space: run.space(), origin: DVec3::ZERO, link, skips_frames: false };
        let mut analysis = Self::new(name, &run.tracks, track_space);
        let recorded = &run.manifest.populations;
        for name in recorded.keys() {
            let measured = analysis.populations.entry(name.clone());
            let measures =
                &mut measured.or_insert_with(|| track_space.measure_frames(&[])).measures;
            measures.count = run.survivors(name).unwrap_or(measures.count);
        }
        analysis.populations.sort_by_key(|name, _| recorded.get_index_of(name));
        let cut =
            run.cut_off().map(|why| format!("the run was cut off ({why}), so this is part of it"));
        analysis.notes.extend(cut);
        analysis
    }

    fn new(name: &'a str, tracks: &'a Tracks, track_space: TrackSpace) -> Self {
        let population = |animal: u32| tracks.animals[animal as usize].population;
        let mut moments: Vec<Vec<PopulationFrame<'_>>> = vec![Vec::new(); tracks.populations.len()];
        let mut counts = vec![0; moments.len()];
        for (index, frame) in tracks.frames.iter().enumerate() {
            let fixes = &tracks.fixes[frame.fixes.clone()];
            for fixes in fixes.chunk_by(|a, b| population(a.animal) == population(b.animal)) {
                let population = population(fixes[0].animal);
                // Without velocities of its own, the first frame only serves the second.
                if index > 0 || tracks.has_velocities {
                    moments[population].push((frame.time, fixes));
                }
                if frame.fixes.end == tracks.fixes.len() {
                    counts[population] = fixes.len();
                }
            }
        }
        let mut populations = IndexMap::new();
        let mut notes = tracks.notes.clone();
        if moments.iter().all(Vec::is_empty) {
            notes.push("there are too few frames for any measure".to_owned());
        }
        for ((name, moments), count) in tracks.populations.iter().zip(&moments).zip(counts) {
            let mut measured = track_space.measure_frames(moments);
            measured.measures.count = count;
            if measured.gaps.animals + measured.gaps.frames > 0 {
                notes.push(format!(
                    "complexity needs whole rows, so for `{name}` it leaves out {} with gaps, and takes {}",
                    text::counted(measured.gaps.frames, "frame"), text::counted(measured.measures.complexity_agents, "animal"),
                ));
            }
            populations.insert(name.clone(), measured);
        }
        Self { name, tracks, track_space, populations, notes }
    }

    /// What was assumed or left out, for the user to hear.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The measures, as `analyze --json` prints them.
    pub fn json(&self) -> Value {
        let each = self
            .populations
            .iter()
            .map(|(name, measured)| (name.clone(), json!(measured.measures)));
        json!({ "populations": each.collect::<Map<_, _>>() })
    }

    /// The measures as a table for the terminal.
    pub fn table(&self) -> String {
        let rows: Vec<_> = self.rows().collect();
        format!("{}: {}\n\n{}", self.name, self.extent(), text::table(&rows, 1))
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let each = self
            .populations
            .iter()
            .map(|(name, measured)| (name.clone(), measured.measures.clone()));
        Measures::rows(&each.collect(), self.unit())
    }

    /// What lengths are in.
    pub fn unit(&self) -> &'static str {
        if self.tracks.in_metres { "m" } else { "units" }
    }

    /// Such as "8 animals, 508 frames, 18.1 s".
    pub fn extent(&self) -> String {
        let Tracks { animals, frames, .. } = self.tracks;
        let span = frames.first().zip(frames.last()).map_or(0.0, |(a, b)| b.time - a.time);
        let animals = animals.len();
        let frames = frames.len();
        let animals = text::counted(animals, "animal");
        let frames = text::counted(frames, "frame");
        format!("{animals}, {frames}, {} s", (span * 100.0).round() / 100.0)
    }
}
