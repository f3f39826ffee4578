//! What the colours mean. They mean the same in every pane.

use super::rgb;
use crate::run::{PopulationFrame, RunFrame};
use egui::Color32;

const HUES: [u32; 20] = [
    0x8fe8c4, 0xffc94d, 0xff5f56, 0x62b5ff, 0xbf94ff, 0xff8fcb, 0xff9a4a, 0xc9e85a, 0x45d4dd,
    0xf3e6c0, 0x7f86f2, 0xc98b62, 0x4fbf7a, 0xd65fd0, 0xa9bccb, 0xffb3a0, 0x3f8fb5, 0xb3a233,
    0xc4486e, 0xdccbff,
];
/// Words that people expect in the first and third hues, whichever mind uses them.
const EXPECTED: [(usize, &[&str]); 2] = [
    (0, &["normal", "calm", "relaxed", "content", "wander"]),
    (2, &["afraid", "scared", "anxious", "flee", "panic", "emergency-exit"]),
];
const RISING: [u32; 4] = [0xeaf4f4, 0xffd166, 0xff7a3d, 0xe8274b];
const SIGNED: [u32; 3] = [0x3d8bff, 0xf1f1ee, 0xff7a2e];

/// The colours of one signal's values.
#[derive(Default)]
pub(crate) struct Palette {
    labels: Vec<(String, usize)>,
    /// The two ends of the scale, if the signal is a number.
    pub(crate) range: Option<[f32; 2]>,
}

impl Palette {
    /// For the signal that creatures are coloured by.
    pub(crate) fn of(frame: &RunFrame) -> Self {
        let ranges = frame
            .panes
            .iter()
            .flat_map(|pane| &pane.populations)
            .filter_map(|members| members.range);
        let range = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Self {
            range,
            ..Self::of_labels(frame, frame.query.colour_signal.as_deref().unwrap_or_default())
        }
    }

    pub(crate) fn of_labels(frame: &RunFrame, signal: &str) -> Self {
        let mut populations: Vec<_> =
            frame.panes.iter().flat_map(|pane| pane.plan.populations()).collect();
        populations.sort_by_key(|population| population.name() != frame.main_population());
        let mut labels: Vec<(String, usize)> = Vec::new();
        for own in populations
            .iter()
            .filter_map(|population| population.signal(signal))
            .map(|signal| signal.labels())
        {
            for label in own {
                if labels.iter().any(|(known, _)| known == label) {
                    continue;
                }
                let free_here = |hue: &usize| {
                    !labels.iter().any(|(known, used)| used == hue && own.contains(known))
                };
                let free = |hue: &usize| {
                    labels.iter().all(|(_, used)| used != hue)
                        && own.iter().all(|other| expected(other) != Some(*hue))
                };
                let hue = expected(label).filter(free_here).or_else(|| (0..HUES.len()).find(free));
                labels.push((label.clone(), hue.unwrap_or(labels.len() % HUES.len())));
            }
        }
        Self { labels, range: None }
    }

    pub(crate) fn label(&self, label: &str) -> Color32 {
        let known = self.labels.iter().find(|(known, _)| known == label);
        known.map_or(Color32::GRAY, |(_, hue)| rgb(HUES[*hue]))
    }

    /// The colour this share of the way along the scale.
    pub(crate) fn along(&self, share: f32) -> Color32 {
        let stops: &[u32] =
            if self.range.is_some_and(|[low, _]| low < 0.0) { &SIGNED } else { &RISING };
        let place = share.clamp(0.0, 0.9999) * (stops.len() - 1) as f32;
        rgb(stops[place as usize]).lerp_to_gamma(rgb(stops[place as usize + 1]), place.fract())
    }

    /// The colour for each value that a member of this population may have, worked out once for them all.
    pub(super) fn for_population(
        &self,
        members: &PopulationFrame,
    ) -> impl Fn(f32) -> Option<Color32> + use<> {
        const STEPS: u8 = 64;
        let (table, low, scale): (Vec<_>, _, _) = match self
            .range
            .filter(|_| members.range.is_some())
        {
            Some([low, high]) => {
                let table = (0..=STEPS).map(|step| self.along(f32::from(step) / f32::from(STEPS)));
                (table.collect(), low, f32::from(STEPS) / (high - low).max(f32::MIN_POSITIVE))
            }
            None => (members.tally.iter().map(|(label, _)| self.label(label)).collect(), 0.0, 1.0),
        };
        move |shade| {
            table
                .get(((shade - low) * scale) as usize)
                .or(table.last())
                .copied()
                .filter(|_| !shade.is_nan())
        }
    }
}

fn expected(label: &str) -> Option<usize> {
    EXPECTED.iter().find(|(_, words)| words.contains(&label)).map(|(hue, _)| *hue)
}
