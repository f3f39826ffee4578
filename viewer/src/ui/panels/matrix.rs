//! A table of numbers, shaded by size.

use super::widgets::strip;
use crate::ui::numbers::{format_number, format_reading};
use crate::ui::theme::{ACCENT, ALARM, COOL, FAINT, INK, SMALL, WELL, label};
use egui::epaint::TextShape;
use egui::{Align2, Rect, Ui, pos2, vec2};

const ROW: f32 = 16.0;

pub(super) fn show(
    ui: &mut Ui,
    columns: &[String],
    rows: &[(String, Vec<f32>)],
    chosen: Option<&str>,
) {
    let width_of = |text: &String| ui.painter().layout_no_wrap(text.clone(), SMALL, INK).size().x;
    let names = rows
        .iter()
        .map(|(name, _)| width_of(name) + 8.0)
        .fold(0.0, f32::max)
        .min(ui.available_width() * 0.42);
    let pitch = (ui.available_width() - names) / columns.len().max(1) as f32;
    // Headings that are too long for their columns stand on end.
    let longest = columns.iter().map(width_of).fold(0.0, f32::max);
    let head = if longest > pitch + 12.0 { longest.min(120.0) + 4.0 } else { ROW };
    let (rect, response) = strip(ui, head + ROW * rows.len() as f32);
    let painter = ui.painter_at(rect);
    let corner = rect.min + vec2(names, head);
    for (index, name) in columns.iter().enumerate() {
        let foot = corner + vec2(pitch * (index as f32 + 0.5), -2.0);
        if head > ROW {
            let galley = painter.layout_no_wrap(name.clone(), SMALL, FAINT);
            painter.add(
                TextShape::new(foot - vec2(7.0, 0.0), galley, FAINT)
                    .with_angle(-std::f32::consts::FRAC_PI_2),
            );
        } else {
            label(&painter, foot, Align2::CENTER_BOTTOM, name, pitch, FAINT);
        }
    }
    let largest = |column: usize| {
        rows.iter()
            .filter_map(|(_, values)| values.get(column))
            .map(|value| value.abs())
            .fold(1e-9, f32::max)
    };
    let largest: Vec<f32> = (0..columns.len()).map(largest).collect();
    // Columns share a scale up to 1. Larger numbers are likely to be in units of their own.
    let shared = largest.iter().copied().fold(0.0, f32::max).min(1.0);
    let mut hovered = None;
    for (row, (name, values)) in rows.iter().enumerate() {
        let top = corner.y + ROW * row as f32;
        let won = chosen == Some(name);
        label(
            &painter,
            pos2(rect.left(), top + ROW / 2.0),
            Align2::LEFT_CENTER,
            name,
            names - 4.0,
            if won { ACCENT } else { INK },
        );
        for (index, (value, column)) in values.iter().zip(columns).enumerate() {
            let cell = Rect::from_min_size(
                pos2(corner.x + pitch * index as f32, top),
                vec2(pitch - 1.0, ROW - 1.0),
            );
            let most = largest[index].max(shared);
            let hue = if *value < 0.0 {
                ALARM
            } else if won {
                ACCENT
            } else {
                COOL
            };
            painter.rect_filled(
                cell,
                2,
                WELL.lerp_to_gamma(hue, (value.abs() / most).min(1.0) * 0.62),
            );
            if pitch > 32.0 && value.is_finite() {
                label(
                    &painter,
                    cell.center(),
                    Align2::CENTER_CENTER,
                    &format_reading(*value, most.min(1.0)),
                    pitch,
                    INK,
                );
            }
            if response.hover_pos().is_some_and(|at| cell.contains(at)) {
                hovered = Some(format!("{name}, {column}: {}", format_number(*value)));
            }
        }
    }
    if let Some(text) = hovered {
        response.on_hover_text_at_pointer(text);
    }
}
