//! Named numbers, and the score of each action.

use super::widgets::cells;
use crate::scene::Palette;
use crate::ui::axes::Axes;
use crate::ui::numbers::format_reading;
use crate::ui::theme::{ACCENT, COOL, FAINT, INK, WELL, faint, label, stroke};
use egui::{Align2, Color32, Painter, Rect, Ui, vec2};
use limbic_core::Bar;
use limbic_runtime::Explanation;

fn draw(painter: &Painter, rect: Rect, bar: &Bar, text: &str, fill: Color32, chosen: bool) {
    let axes = Axes { rect, x: bar.range, y: [0.0, 1.0] };
    painter.rect_filled(rect, 3, WELL);
    let filled =
        Rect::from_two_pos(axes.place([0.0, 0.0]), axes.place([bar.value, 1.0])).intersect(rect);
    if filled.width() > 0.5 {
        painter.rect_filled(filled, 3, fill.gamma_multiply(if chosen { 0.5 } else { 0.42 }));
    }
    if chosen {
        painter.rect_stroke(rect, 3, stroke(1.0, fill), egui::StrokeKind::Inside);
    }
    let ink = if chosen || filled.width() > 0.5 { INK } else { FAINT };
    let number = label(
        painter,
        rect.right_center() - vec2(5.0, 0.0),
        Align2::RIGHT_CENTER,
        text,
        rect.width(),
        ink,
    );
    label(
        painter,
        rect.left_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        &bar.label,
        number.left() - rect.left() - 9.0,
        ink,
    );
}

pub(in crate::ui) fn bars(ui: &mut Ui, bars: &[Bar], chosen: Option<&str>) {
    let longest = bars.iter().map(|bar| bar.label.chars().count()).max().unwrap_or(0);
    let width = (longest as f32 * 5.4 + 42.0).clamp(104.0, 220.0);
    for (bar, rect) in bars.iter().zip(cells(ui, bars.len(), vec2(width, 17.0), vec2(4.0, 3.0))) {
        let chosen = chosen == Some(&bar.label);
        let text = format_reading(bar.value, (bar.range[1] - bar.range[0]).min(2.0));
        draw(ui.painter(), rect, bar, &text, if chosen { ACCENT } else { COOL }, chosen);
    }
}

/// A bar for each action's motive, and a line under it for the activation that the selector gave it.
pub(in crate::ui) fn scores(ui: &mut Ui, explanation: &Explanation, palette: &Palette) {
    let motivated = explanation.motives.iter().any(|motive| motive.value != 0.0);
    let hint =
        if motivated { "Bars are motives, and lines are activations" } else { "Activations" };
    ui.label(faint(hint));
    let count = explanation.activations.len();
    let rects = cells(ui, count, vec2(if count > 5 { 160.0 } else { 400.0 }, 21.0), vec2(4.0, 2.0));
    for (activation, rect) in explanation.activations.iter().zip(rects) {
        let motive =
            explanation.motives.iter().find(|motive| motivated && motive.label == activation.label);
        let bar = motive.unwrap_or(activation);
        let colour = palette.label(&activation.label);
        let chosen = explanation.action.as_ref() == Some(&activation.label);
        draw(
            ui.painter(),
            rect.with_max_y(rect.bottom() - 4.0),
            bar,
            &format_reading(bar.value, 1.0),
            colour,
            chosen,
        );
        let reach = rect.left()..=rect.left() + rect.width() * activation.value.clamp(0.0, 1.0);
        if motivated && activation.value > 0.0 {
            ui.painter().hline(reach, rect.bottom() - 2.0, stroke(2.0, colour));
        }
    }
}
