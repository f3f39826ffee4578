//! The selected creature's recent past: what it felt and what it did.

use super::axes::Axes;
use super::theme::{ACCENT, ALARM, BACKDROP, COOL, FAINT, WELL, label, stroke};
use crate::run::HistoryEntry;
use crate::scene::{Palette, rgb};
use egui::{Align2, Color32, Rect, Sense, Ui, vec2};

const LINES: [Color32; 4] = [ALARM, rgb(0x8fe8c4), ACCENT, COOL];

/// Gives the time in seconds of a moment that is clicked.
pub(super) fn show(
    ui: &mut Ui,
    history: &[HistoryEntry],
    affects: &Palette,
    actions: &Palette,
) -> Option<f32> {
    let first = history.first()?;
    let last = history.last()?;
    let x = [first.time.min(last.time - 5.0), last.time];
    let feels = last.levels.iter().any(|level| level.is_finite());
    if !feels && last.action.is_empty() {
        return None;
    }
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), if feels { 90.0 } else { 30.0 }),
        Sense::CLICK,
    );
    let painter = ui.painter_at(rect);
    let rows = rect.with_min_y(rect.top() + 15.0);
    label(
        &painter,
        rect.left_top(),
        Align2::LEFT_TOP,
        &format!("The last {:.0} s", x[1] - x[0]),
        90.0,
        FAINT,
    );
    let ribbon = |top: f32, palette: &Palette, name: fn(&HistoryEntry) -> &str| {
        let axes = Axes {
            rect: Rect::from_x_y_ranges(rect.x_range(), top..=top + 14.0),
            x,
            y: [0.0, 1.0],
        };
        let mut from = first.time - (x[1] - x[0]) / 100.0;
        for stretch in history.chunk_by(|a, b| name(a) == name(b)) {
            let text = name(&stretch[0]);
            let to = stretch[stretch.len() - 1].time;
            let span = Rect::from_two_pos(axes.place([from, 0.0]), axes.place([to, 1.0]));
            painter.rect_filled(span, 0, palette.label(text));
            if span.width() > 28.0 {
                label(
                    &painter,
                    span.center(),
                    Align2::CENTER_CENTER,
                    text,
                    span.width() - 2.0,
                    BACKDROP,
                );
            }
            from = to;
        }
    };
    ribbon(rows.bottom() - 14.0, actions, |entry| &entry.action);
    let axes = Axes {
        rect: rows.with_max_y(rows.bottom() - 32.0).shrink2(vec2(0.0, 2.0)),
        x,
        y: [-1.0, 1.0],
    };
    if feels {
        ribbon(rows.bottom() - 29.0, affects, |entry| &entry.affect);
        painter.rect_filled(axes.rect.expand(2.0), 0, WELL);
        let mut right = rect.right_top();
        for (index, (name, colour)) in
            HistoryEntry::SIGNALS.into_iter().zip(LINES).enumerate().rev()
        {
            let points: Vec<_> =
                history.iter().map(|entry| [entry.time, entry.levels[index]]).collect();
            axes.line(&painter, &points, stroke(1.3, colour));
            right.x = label(&painter, right, Align2::RIGHT_TOP, name, 80.0, colour).left() - 8.0;
        }
    }
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
    response
        .on_hover_text("Its feelings, its affect and its action. Click to go back to a moment.");
    clicked.map(|pointer| axes.read(pointer)[0])
}
