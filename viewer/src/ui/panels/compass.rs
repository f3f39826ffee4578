//! The pulls on a creature, seen from above with north up.

use super::widgets::strip;
use crate::scene::rgb;
use crate::ui::theme::{FAINT, INK, RULE, WELL, arrow, label, stroke};
use egui::{Align2, Color32, Ui, pos2, vec2};
use glam::Vec3;

/// The last pull is the motion that came of the others.
pub(in crate::ui) fn arrow_colour(index: usize, count: usize) -> Color32 {
    const PULLS: [u32; 8] =
        [0x62d0ff, 0xffd24d, 0xff7b6e, 0x9bf07a, 0xd9a0ff, 0xff9fd0, 0xffa64d, 0x7ff0dc];
    if index + 1 == count { INK } else { rgb(PULLS[index % PULLS.len()]) }
}

pub(in crate::ui) fn compass(ui: &mut Ui, pulls: &[(String, Vec3)]) {
    const RADIUS: f32 = 54.0;
    let (rect, _) = strip(ui, (pulls.len() as f32 * 16.0).max(2.0 * RADIUS + 4.0));
    let painter = ui.painter();
    let centre = rect.left_top() + vec2(RADIUS + 2.0, RADIUS + 2.0);
    painter.circle(centre, RADIUS, WELL, stroke(1.0, RULE));
    let strongest = pulls.iter().map(|(_, pull)| pull.length()).fold(0.5, f32::max);
    for (index, (name, pull)) in pulls.iter().enumerate() {
        let colour = arrow_colour(index, pulls.len());
        let reach = vec2(pull.x, -pull.y) * (RADIUS - 3.0) / strongest;
        if reach.length() > 2.0 {
            arrow(painter, centre, reach, stroke(1.8, colour));
        }
        let row = pos2(centre.x + RADIUS + 20.0, rect.top() + 8.0 + 16.0 * index as f32);
        let ink = if pull.length() < 0.005 { FAINT } else { INK };
        painter.circle_filled(row, 3.5, colour);
        let speed = label(
            painter,
            pos2(rect.right(), row.y),
            Align2::RIGHT_CENTER,
            &format!("{:.2} m/s", pull.length()),
            80.0,
            ink,
        );
        label(
            painter,
            row + vec2(9.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            speed.left() - row.x - 14.0,
            ink,
        );
    }
}
