//! What the colours mean. They mean the same in every pane.

use super::util::rgb;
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

struct LabelHue {
    label: String,
    /// An index into [`HUES`].
    hue: usize,
}

/// The colours of one signal's values.
#[derive(Default)]
pub(crate) struct Palette {
    labels: Vec<LabelHue>,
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
        let mut labels: Vec<LabelHue> = Vec::new();
        for population in populations {
            let Some(own) = population.signal(signal).map(|signal| signal.labels()) else {
                continue;
            };
            for label in own {
                if labels.iter().any(|known| known.label == *label) {
                    continue;
                }
                let free_here = |hue: &usize| {
                    !labels.iter().any(|known| known.hue == *hue && own.contains(&known.label))
                };
                let free = |hue: &usize| {
                    labels.iter().all(|known| known.hue != *hue)
                        && own.iter().all(|other| expected(other) != Some(*hue))
                };
                let hue = expected(label).filter(free_here).or_else(|| (0..HUES.len()).find(free));
                let hue = hue.unwrap_or(labels.len() % HUES.len());
                labels.push(LabelHue { label: label.clone(), hue });
            }
        }
        Self { labels, range: None }
    }

    pub(crate) fn label(&self, label: &str) -> Color32 {
        let known = self.labels.iter().find(|known| known.label == label);
        known.map_or(Color32::GRAY, |known| rgb(HUES[known.hue]))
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
        let (table, low, scale): (Vec<_>, _, _) =
            match self.range.filter(|_| members.range.is_some()) {
                Some([low, high]) => {
                    let table =
                        (0..=STEPS).map(|step| self.along(f32::from(step) / f32::from(STEPS)));
                    (table.collect(), low, f32::from(STEPS) / (high - low).max(f32::MIN_POSITIVE))
                }
                None => {
                    (members.tally.iter().map(|entry| self.label(&entry.label)).collect(), 0.0, 1.0)
                }
            };
        move |value| {
            if value.is_nan() {
                return None;
            }
            let index = ((value - low) * scale) as usize;
            table.get(index).or(table.last()).copied()
        }
    }
}

fn expected(label: &str) -> Option<usize> {
    EXPECTED.iter().find(|(_, words)| words.contains(&label)).map(|(hue, _)| *hue)
}
