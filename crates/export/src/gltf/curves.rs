//! The curves that go with a creature, for an animator to drive a rig from. Each is the weight of a morph
//! target, which is the one kind of named, animated number that every glTF importer keeps. Blender clips
//! a weight to between 0 and 1, so each curve is scaled to fit, and the file gives its range.

use super::motion::{Bearing, FASTEST_TURN};
use crate::resample::{ResampledPose, ResampledTracks};
use indexmap::{IndexMap, IndexSet};
use limbic_lab::PopulationInfo;
use limbic_tracks::{Column, RUN_COLUMNS};
use std::f32::consts::TAU;

/// The two halves of a stride.
pub(super) const STEPS: [&str; 2] = ["gait.left", "gait.right"];
pub(super) const UNIT: [f32; 2] = [0.0, 1.0];
/// How long a change of action or affect takes to blend in, in seconds.
const BLEND: f32 = 0.2;

enum CurveSource<'a> {
    /// 1 while the column has this label.
    Label(&'a Column, String),
    Number(&'a Column),
}

/// The curves of one population.
pub(super) struct MorphCurves<'a> {
    /// How long its creatures are, in metres.
    pub(super) length: f32,
    dt: f32,
    /// Each one's name, and the values that its 0 and its 1 stand for.
    pub(super) ranges: IndexMap<String, [f32; 2]>,
    /// Those of the curves after the gait's.
    sources: Vec<CurveSource<'a>>,
}

impl<'a> MorphCurves<'a> {
    pub(super) fn new(
        resampled: &'a ResampledTracks,
        info: &PopulationInfo,
        lives: &[&Vec<&ResampledPose>],
    ) -> Self {
        let poses = || lives.iter().copied().flatten();
        let speeds = range(poses().map(|pose| pose.velocity.length()));
        let turns = [-1.0, 1.0].map(|side| (side * FASTEST_TURN).to_degrees().round());
        let gait = [("gait.speed", speeds), ("gait.turn", turns), ("gait.phase", UNIT)];
        let gait = gait.into_iter().chain(STEPS.map(|step| (step, UNIT)));
        let mut ranges: IndexMap<_, _> =
            gait.map(|(name, range)| (name.to_owned(), range)).collect();
        let mut sources = Vec::new();
        let mut add = |mut name: String, range, source| {
            while ranges.contains_key(&name) {
                name.push('_');
            }
            ranges.insert(name, range);
            sources.push(source);
        };
        for column in &resampled.run.tracks.columns {
            let name = column.name();
            if column.has_labels() || RUN_COLUMNS.contains(&name) {
                // Those that never came up get a curve too, so that one rig fits every run.
                let mut labels: IndexSet<String> = match name {
                    "action" => info.actions.iter().cloned().collect(),
                    "affect" => info.affects.iter().cloned().collect(),
                    _ => IndexSet::new(),
                };
                for label in poses().filter_map(|pose| pose.label(column)) {
                    if !labels.contains(&*label) {
                        labels.insert(label.into_owned());
                    }
                }
                for label in labels {
                    add(format!("{name}.{label}"), UNIT, CurveSource::Label(column, label));
                }
            } else if poses().any(|pose| pose.number(column).is_some()) {
                let range = range(poses().filter_map(|pose| pose.number(column)));
                add(name.to_owned(), range, CurveSource::Number(column));
            }
        }
        Self {
            length: super::figure::length(&info.look),
            dt: 1.0 / resampled.fps as f32,
            ranges,
            sources,
        }
    }

    /// For each pose in turn, the value of each curve.
    pub(super) fn values(&self, life: &[&ResampledPose], bearings: &[Bearing]) -> Vec<[f32; 1]> {
        let mut values = Vec::with_capacity(life.len() * self.ranges.len());
        // The golden ratio spreads the creatures' phases, so that they do not march in step.
        let mut phase = (f64::from(life[0].animal) * 0.618_034).fract() as f32;
        // Each label's share fades at the same rate, so together they always come to 1.
        let uptake = limbic_core::math::closing(BLEND / 4.0, self.dt);
        let mut shares = vec![None; self.sources.len()];
        for (index, pose) in life.iter().enumerate() {
            let speed = pose.velocity.length();
            let turn =
                (bearings[index].yaw - bearings[index.saturating_sub(1)].yaw) / TAU / self.dt;
            phase = (phase + speed * self.dt / stride(speed, self.length)).fract();
            let swing = libm::sinf(phase * TAU) * (2.0 * speed / self.length).min(1.0);
            let gait = [speed, turn * 360.0, phase, swing.max(0.0), (-swing).max(0.0)];
            values.extend(gait.map(|value| [value]));
            values.extend(self.sources.iter().zip(&mut shares).map(
                |(source, share)| match source {
                    CurveSource::Number(column) => [pose.number(column).unwrap_or(0.0)],
                    CurveSource::Label(column, label) => {
                        let wanted = f32::from(pose.label(column).is_some_and(|own| own == *label));
                        let gap = (share.unwrap_or(wanted) - wanted) * (1.0 - uptake);
                        [*share.insert(wanted + if gap.abs() < 1e-5 { 0.0 } else { gap })]
                    }
                },
            ));
        }
        for ([value], [low, high]) in values.iter_mut().zip(self.ranges.values().cycle()) {
            *value = ((*value - low) / (high - low)).clamp(0.0, 1.0);
        }
        values
    }
}

/// Whole numbers that hold the values, and at least 0 and 1.
fn range(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold(UNIT, |[low, high], value| [low.min(value.floor()), high.max(value.ceil())])
}

/// How far one cycle of the gait carries a creature. It lengthens with speed, as well as quickening.
fn stride(speed: f32, length: f32) -> f32 {
    0.5 * length + 0.3 * speed
}
