//! Tracks that a population follows in place of its steering.

use crate::scenario::spec;
use glam::{DVec3, Vec3};
use limbic_core::host::params;
use limbic_core::{Problem, Space};
use limbic_tracks::{Fix, Options, Tracks};
use serde_json::{Value, json};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// How far a time may be from a tick and still count as on it, in ticks. Files round their times.
const ON_TICK: f64 = 1e-3;

/// The recorded or directed motion of one population.
#[derive(Debug)]
pub struct Replay {
    file: Option<PathBuf>,
    notes: Vec<String>,
    digest: u64,
    /// In order of their first ticks.
    pub(crate) segments: Vec<TrackSegment>,
}

/// One animal, from its entrance to its exit.
#[derive(Debug)]
pub(crate) struct TrackSegment {
    pub(crate) ticks: RangeInclusive<u64>,
    /// Where it is at each of some times, which are in ticks.
    points: Vec<(f64, Vec3)>,
}

impl Replay {
    /// The file that it was read from, unless the scenario holds the table itself.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What was assumed in reading that file, for the user to hear.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A digest of the motion. Replays that move alike have the same.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// A relative path is looked for in `folder`, and then in the current one.
    pub(super) fn new(
        written: &Value,
        population: &str,
        world: &spec::World,
        space: &Space,
        folder: &Path,
    ) -> Result<Self, Problem> {
        let written: &spec::Replay = &match written {
            Value::String(file) => params::read(&json!({ "file": file }))?,
            table => params::read(table)?,
        };
        let beside = |file: &String| Some(folder.join(file)).filter(|beside| beside.exists());
        let file = written.file.as_ref().map(|file| beside(file).unwrap_or_else(|| file.into()));
        let tracks = read(written, file.as_deref())?;
        let chosen = choose(&tracks, written.population.as_deref(), population)?;
        let place = placing(written, &tracks, space)?;

        let mut segments = Vec::new();
        for (animal, path) in tracks.animals.iter().zip(tracks.paths()) {
            if animal.population != chosen {
                continue;
            }
            if let Some((time, fix)) = path.iter().find(|(_, fix)| !fits(space, place(fix))) {
                return Err(outside(&animal.id, *time, place(fix), &tracks, &place));
            }
            let point = |(time, fix): &(f64, &Fix)| {
                let ticks = (time - written.from) / world.dt;
                let is_on_tick = (ticks - ticks.round()).abs() < ON_TICK;
                (if is_on_tick { ticks.round() } else { ticks }, space.confine(place(fix)))
            };
            let longest = written.gap.map_or(f64::MAX, |gap| gap + ON_TICK * world.dt);
            let unbroken = path.chunk_by(|a, b| b.0 - a.0 <= longest);
            let last = unbroken.clone().count() - 1;
            segments.extend(unbroken.enumerate().filter_map(|(index, stretch)| {
                TrackSegment::new(
                    stretch.iter().map(point).collect(),
                    written.stay && index == last,
                )
            }));
        }
        segments.sort_by_key(|segment| *segment.ticks.start());
        if segments.first().is_none_or(|segment| *segment.ticks.start() > world.steps) {
            return Err(unseen(&tracks, written.from, world));
        }
        let notes = if file.is_some() { tracks.notes } else { Vec::new() };
        Ok(Self { file, notes, digest: digest(&segments), segments })
    }

    /// The segments whose first ticks are among these, each with its index.
    pub(crate) fn entering(
        &self,
        ticks: RangeInclusive<u64>,
    ) -> impl Iterator<Item = (usize, &TrackSegment)> {
        let first = self.segments.partition_point(|segment| segment.ticks.start() < ticks.start());
        let later = (first..).zip(&self.segments[first..]);
        later.take_while(move |(_, segment)| segment.ticks.start() <= ticks.end())
    }
}

impl TrackSegment {
    /// None if no tick falls within it.
    fn new(points: Vec<(f64, Vec3)>, stays: bool) -> Option<Self> {
        let first = points.first()?.0.ceil().max(0.0);
        let last = if stays { f64::MAX } else { points.last()?.0.floor() };
        (first <= last).then_some(Self { ticks: first as u64..=last as u64, points })
    }

    pub(crate) fn position(&self, tick: u64, space: &Space) -> Vec3 {
        let next = self.points.partition_point(|(time, _)| *time <= tick as f64);
        let (since, from) = self.points[next.saturating_sub(1)];
        let Some((until, to)) = self.points.get(next).filter(|_| next > 0) else { return from };
        let share = (tick as f64 - since) / (until - since);
        space.confine(from + space.offset(from, *to) * share as f32)
    }

    /// The step that led to this tick or, at its entrance, the step that follows.
    pub(crate) fn step(&self, tick: u64, space: &Space) -> Vec3 {
        let tick = tick.max(self.ticks.start().saturating_add(1));
        space.offset(self.position(tick - 1, space), self.position(tick, space))
    }
}

fn read(written: &spec::Replay, file: Option<&Path>) -> Result<Tracks, Problem> {
    let column = |(role, heading): (&String, &String)| {
        let refuse = |error| Problem::new(error).under(&["columns", role]).in_key();
        Ok((role.parse().map_err(refuse)?, heading.clone()))
    };
    let unit = written.unit.as_deref().map(str::parse).transpose();
    let options = Options {
        fps: written.fps,
        unit: unit.map_err(|error| Problem::new(error).at("unit"))?,
        columns: written.columns.iter().map(column).collect::<Result<_, Problem>>()?,
        keep_others: false,
    };
    let (key, tracks) = match (file, &written.table) {
        (Some(file), None) => ("file", Tracks::read(file, &options)),
        (None, Some(table)) => {
            ("table", Tracks::parse("the table", table.clone().into(), &options))
        }
        _ => {
            let problem = Problem::new("a replay has either a `file` or a `table`");
            return Err(problem.help("give one; `table = false` removes a table").in_key());
        }
    };
    let tracks = tracks.map_err(|error| Problem::new(error.cause()).help(error.help()).at(key))?;
    if tracks.fixes.is_empty() {
        return Err(Problem::new("these tracks have no rows").help("record the run again").at(key));
    }
    Ok(tracks)
}

/// Which of the file's populations to follow.
fn choose(tracks: &Tracks, wanted: Option<&str>, own: &str) -> Result<usize, Problem> {
    let names = &tracks.populations;
    match (names.iter().position(|name| name == wanted.unwrap_or(own)), wanted) {
        (Some(found), _) => Ok(found),
        (None, Some(wanted)) => Err(Problem::unknown("population", wanted, names).at("population")),
        (None, None) if names.len() == 1 => Ok(0),
        (None, None) => {
            let problem = Problem::new(format!("the tracks have no population called `{own}`"));
            Err(problem.help(format!("add `population = …`, one of {}", names.join(", "))))
        }
    }
}

/// What takes a fix into the world. It goes by the whole file, so populations that share one stay in step.
fn placing(
    written: &spec::Replay,
    tracks: &Tracks,
    space: &Space,
) -> Result<impl Fn(&Fix) -> Vec3 + use<>, Problem> {
    let [low, high] = tracks.bounds();
    let origin = if written.centre { low.midpoint(high) } else { DVec3::ZERO };
    let offset = written.offset.as_ref().map(|offset| space.vector(offset)).transpose();
    let offset = offset.map_err(|problem| problem.at("offset"))?.unwrap_or_default();
    let scale = DVec3::new(1.0, 1.0, f64::from(space.dimensions() == 3)) * written.scale;
    Ok(move |fix: &Fix| ((fix.position - origin) * scale).as_vec3() + offset)
}

fn fits(space: &Space, point: Vec3) -> bool {
    point.is_finite() && (space.wraps || space.contains(point))
}

fn outside(
    id: &str,
    time: f64,
    at: Vec3,
    tracks: &Tracks,
    place: impl Fn(&Fix) -> Vec3,
) -> Problem {
    let reach = tracks.fixes.iter().map(|fix| place(fix).abs()).fold(Vec3::ZERO, Vec3::max);
    let size = (reach * 2.0).ceil().to_array();
    let size = &size[..if reach.z > 0.0 { 3 } else { 2 }];
    Problem::new(format!("at {time} s, animal `{id}` is outside the world, at {at:.1}")).help(format!(
        "make `world.size` at least {size:?}, or move the tracks with `centre = true`, `offset` or `scale`"
    ))
}

fn unseen(tracks: &Tracks, from: f64, world: &spec::World) -> Problem {
    let [first, last] = [0, tracks.frames.len() - 1].map(|frame| tracks.frames[frame].time);
    let until = (from + world.steps as f64 * world.dt) as f32;
    Problem::new(format!("nobody is seen from {from} to {until} s, which is the whole run"))
        .help(format!("the tracks last from {first} to {last} s; set `from` to a time among those"))
}

fn digest(segments: &[TrackSegment]) -> u64 {
    let mut hasher = Xxh3::new();
    for segment in segments {
        hasher.update(&segment.ticks.end().to_le_bytes());
        for (time, position) in &segment.points {
            hasher.update(&time.to_le_bytes());
            hasher.update(bytemuck::bytes_of(position));
        }
    }
    hasher.digest()
}
