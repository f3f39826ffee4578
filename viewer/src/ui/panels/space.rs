//! Points in a space, seen along two of its dimensions. Landmarks that are parameters can be dragged.

use super::widgets::{PanelContext, at_start, drag_handle, strip};
use crate::edit::{Edit, rounded};
use crate::scene::rgb;
use crate::ui::axes::{Axes, extent};
use crate::ui::numbers::format_number;
use crate::ui::theme::{ACCENT, FAINT, INK, RULE, SMALL, WELL, faint, label, stroke};
use egui::{Align2, Color32, ComboBox, Painter, Pos2, Rect, Shape, Ui, vec2};
use limbic_core::Mark;
use serde_json::Value;

const STATES: [Color32; 4] = [rgb(0x62d0ff), rgb(0xf58ad0), rgb(0x9bf07a), rgb(0xffa64d)];

type NamedRange = (String, [f32; 2]);

pub(super) fn show(
    ui: &mut Ui,
    dimensions: &[NamedRange],
    marks: &[Mark],
    chosen: Option<&str>,
    context: &mut PanelContext<'_>,
) {
    if dimensions.is_empty() {
        return;
    }
    let shown = choose_axes(ui, dimensions, marks);
    let (rect, _) = strip(
        ui,
        if dimensions.len() == 1 { 80.0 } else { (ui.available_width() * 0.58).min(300.0) },
    );
    let along = |mark: &Mark, axis: usize| mark.at.get(axis).copied().unwrap_or(0.0);
    let ends = |axis: usize| match dimensions.get(axis) {
        Some((_, ends)) if (ends[1] - ends[0]).abs() < 1e4 => *ends,
        _ => extent(marks.iter().map(|mark| along(mark, axis)).chain([-1.0, 1.0])),
    };
    let axes = Axes { rect: rect.shrink(14.0), x: ends(shown[0]), y: ends(shown[1]) };
    let place =
        |mark: &Mark| axes.rect.expand(8.0).clamp(axes.place(shown.map(|axis| along(mark, axis))));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, WELL);
    painter.hline(axes.rect.x_range(), axes.rect.center().y, stroke(1.0, RULE));
    painter.vline(axes.rect.center().x, axes.rect.y_range(), stroke(1.0, RULE));
    let mut taken: Vec<Rect> =
        marks.iter().map(|mark| Rect::from_center_size(place(mark), vec2(9.0, 9.0))).collect();
    let ticks = [
        (Align2::LEFT_CENTER, axes.x[0]),
        (Align2::RIGHT_CENTER, axes.x[1]),
        (Align2::CENTER_BOTTOM, axes.y[0]),
        (Align2::CENTER_TOP, axes.y[1]),
    ];
    for (anchor, end) in ticks.into_iter().take(2 * dimensions.len()) {
        label(
            &painter,
            anchor.pos_in_rect(&rect.shrink(2.0)),
            anchor,
            &format_number(end),
            40.0,
            FAINT.gamma_multiply(0.6),
        );
    }

    let states = || marks.iter().filter(|mark| mark.moving);
    let winner = marks.iter().find(|mark| !mark.moving && chosen == Some(&mark.label));
    if let Some(last) = states().next_back() {
        for other in states().chain(winner) {
            let colour = if other.moving { FAINT } else { ACCENT };
            painter.extend(Shape::dashed_line(
                &[place(last), place(other)],
                stroke(1.0, colour),
                3.0,
                3.0,
            ));
        }
    }
    for (mark, colour) in states().zip(STATES.into_iter().cycle()) {
        painter.circle_filled(place(mark), 9.0, colour.gamma_multiply(0.2));
        painter.circle_filled(place(mark), 4.5, colour);
        name(&painter, place(mark), &mark.label, colour, &mut taken);
    }
    for (index, mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.moving) {
        let colour = if chosen == Some(&mark.label) { ACCENT } else { INK };
        let written = context.scenario.at(&mark.key).value;
        name(&painter, place(mark), &mark.label, colour, &mut taken);
        if mark.key.is_empty() || !written.is_array() {
            painter.rect_filled(Rect::from_center_size(place(mark), vec2(6.0, 6.0)), 1, colour);
            continue;
        }
        let response = drag_handle(ui, ui.id().with(index), place(mark));
        painter.circle_stroke(
            place(mark),
            if response.hovered() || response.dragged() { 6.0 } else { 4.5 },
            stroke(1.5, colour),
        );
        // The creature's own landmark may lie off the written one, so that is moved by as much as this is.
        let start =
            at_start(ui, &response, || (written.clone(), shown.map(|axis| along(mark, axis))));
        if let (Some((mut value, from)), Some(pointer)) = (start, response.interact_pointer_pos())
            && response.drag_delta() != egui::Vec2::ZERO
        {
            let to = axes.read(axes.rect.clamp(pointer));
            let size = axes.size();
            for side in 0..2 {
                if let Some(part) = value.get_mut(shown[side]) {
                    shift(part, to[side] - from[side], size[side]);
                }
            }
            context.edit = Some(Edit { path: mark.key.clone(), value });
        }
    }
}

/// Moves a number, or both ends of a range.
fn shift(written: &mut Value, by: f32, span: f32) {
    match written {
        Value::Array(ends) => {
            for end in ends {
                shift(end, by, span);
            }
        }
        _ => {
            if let Some(number) = written.as_f64() {
                *written = rounded(number as f32 + by, span);
            }
        }
    }
}

/// The dimensions that run across and up. At first they are the two that best tell the landmarks apart.
fn choose_axes(ui: &mut Ui, dimensions: &[NamedRange], marks: &[Mark]) -> [usize; 2] {
    let id = ui.id().with(dimensions.iter().map(|(name, _)| name).collect::<Vec<_>>());
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let landmarks: Vec<&Mark> = marks.iter().filter(|mark| !mark.moving).collect();
        let apart = |[across, up]: [usize; 2]| {
            let gap = |a: &Mark, b: &Mark, axis: usize| {
                a.at.get(axis).zip(b.at.get(axis)).map_or(0.0, |(a, b)| a - b)
            };
            let pairs = landmarks.iter().flat_map(|a| {
                landmarks.iter().map(move |b| gap(a, b, across).hypot(gap(a, b, up)))
            });
            pairs.map(|distance| distance.min(0.5)).sum::<f32>()
        };
        let mut best = [0, 1];
        for up in 1..dimensions.len() {
            for across in 0..up {
                if apart([across, up]) > apart(best) {
                    best = [across, up];
                }
            }
        }
        best
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(5.0, 1.0);
        for (side, word) in ["across", "up"].into_iter().enumerate().take(dimensions.len()) {
            ui.label(faint(word));
            let before = shown[side];
            let menu = ComboBox::from_id_salt(id.with(side))
                .width(90.0)
                .selected_text(faint(&dimensions[before].0).color(INK));
            menu.show_index(ui, &mut shown[side], dimensions.len(), |axis| {
                faint(&dimensions[axis].0).color(INK)
            });
            if shown[0] == shown[1] {
                shown[1 - side] = before;
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, shown));
    shown
}

/// Writes a name beside its mark, on whichever side is clearest.
fn name(painter: &Painter, at: Pos2, text: &str, colour: Color32, taken: &mut Vec<Rect>) {
    let galley = painter.layout_no_wrap(text.to_owned(), SMALL, colour);
    let sides = [
        Align2::LEFT_CENTER,
        Align2::RIGHT_CENTER,
        Align2::CENTER_BOTTOM,
        Align2::CENTER_TOP,
        Align2::LEFT_TOP,
        Align2::RIGHT_TOP,
        Align2::LEFT_BOTTOM,
        Align2::RIGHT_BOTTOM,
    ];
    let spots = [8.0, 19.0, 32.0]
        .map(|gap| sides.map(|side| side.anchor_size(at - side.to_sign() * gap, galley.size())));
    let clutter = |spot: &Rect| {
        taken.iter().filter(|other| other.intersects(*spot)).count()
            + 9 * usize::from(!painter.clip_rect().contains_rect(*spot))
    };
    let spot = spots.into_iter().flatten().min_by_key(clutter).unwrap_or(spots[0][0]);
    if spot.distance_to_pos(at) > 12.0 {
        painter.line_segment([at, spot.clamp(at)], stroke(1.0, colour.gamma_multiply(0.35)));
    }
    painter.galley(spot.min, galley, colour);
    taken.push(spot.shrink(1.0));
}
