//! Drawing each fright as it passes: an arrow from its source, and a ring that opens round the creature.

use super::theme::{arrow, stroke};
use crate::run::FrightArrow;
use crate::scene::{PaneScene, rgb};
use egui::{Color32, Painter, Shape};
use limbic_runtime::Channel;

/// How many seconds an arrow takes to reach its creature.
const FLIGHT: f32 = 0.25;
/// An arrow stops this many points short of each end, to leave the creatures in sight.
const GAP: f32 = 8.0;

/// Each channel's colour, and its name in the legend.
const CHANNELS: [(Option<Channel>, Color32, &str); 4] = [
    (Some(Channel::Sight), rgb(0xff5a4d), "by sight"),
    (Some(Channel::Scent), rgb(0xf0c2ff), "by scent"),
    (Some(Channel::Neighbour), rgb(0x6fd3ff), "from a neighbour"),
    (None, rgb(0xffa53d), "with no sensed cause"),
];

pub(super) fn show(painter: &Painter, scene: &PaneScene<'_>) {
    for fright in drawn(scene) {
        let position = fright.to - fright.velocity * scene.lag;
        let Some((to, _)) = scene.eye.project(position) else { continue };
        // A paused frame shows a fright that has only just begun in full.
        let age = if scene.lag == 0.0 {
            fright.age.max(FLIGHT)
        } else {
            (fright.age - scene.lag).max(0.0)
        };
        let left = 1.0 - age / FrightArrow::SECONDS;
        let opacity = if fright.is_of_selected { 1.0 } else { (2.0 * left).clamp(0.0, 1.0) };
        let (_, colour, _) =
            CHANNELS.iter().find(|(one, ..)| *one == fright.channel).unwrap_or(&CHANNELS[3]);
        let ring = colour.gamma_multiply(left.clamp(0.0, 1.0).powi(2));
        painter.circle_stroke(to, GAP + 2.0 + 6.0 * age, stroke(1.5, ring));

        let Some((from, _)) = fright.from.and_then(|from| scene.eye.project(from)) else {
            continue;
        };
        let gap = (to - from).normalized() * GAP.min(from.distance(to) / 5.0);
        let reach = (to - from - 2.0 * gap) * (age / FLIGHT).min(1.0);
        if reach.length() > 1.0 {
            let shadow = Color32::from_black_alpha(120).gamma_multiply(opacity);
            let ends = [from + gap, from + gap + reach];
            let head = reach.normalized() * reach.length().min(8.0);
            let line = stroke(2.0, colour.gamma_multiply(opacity));
            painter.line_segment(ends, stroke(3.5, shadow));
            // Dashes tell it from the pulls on the selected creature.
            let dash = (reach.length() / 60.0).max(5.0);
            painter.extend(Shape::dashed_line(&ends, line, dash, 0.6 * dash));
            arrow(painter, ends[1] - head, head, line);
        }
    }
}

/// The colour and the name of each channel that is being drawn.
pub(super) fn legend(scene: &PaneScene<'_>) -> Vec<(Color32, String)> {
    let is_drawn = |channel| drawn(scene).iter().any(|fright| fright.channel == channel);
    let shown = CHANNELS.iter().filter(|(channel, ..)| is_drawn(*channel)).enumerate();
    let named = |(index, (_, colour, name)): (usize, &(_, Color32, &str))| {
        (*colour, if index == 0 { format!("fright {name}") } else { (*name).to_owned() })
    };
    shown.map(named).collect()
}

fn drawn<'a>(scene: &PaneScene<'a>) -> &'a [FrightArrow] {
    if scene.frights { &scene.pane.frights } else { &[] }
}
