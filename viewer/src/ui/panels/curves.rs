//! Curves, where the creature is on each, and handles to reshape them by.

use super::widgets::{PanelContext, at_start, cells, drag_handle};
use crate::edit::{Edit, handles};
use crate::ui::axes::{Axes, extent};
use crate::ui::numbers::format_reading;
use crate::ui::theme::{ACCENT, COOL, FAINT, INK, WELL, label, stroke};
use egui::{Align2, Id, Rect, Ui, vec2};
use limbic_core::Trace;

pub(super) fn show(
    ui: &mut Ui,
    traces: &[Trace],
    chosen: Option<&str>,
    context: &mut PanelContext<'_>,
) {
    let rects = cells(ui, traces.len(), vec2(150.0, 90.0), vec2(5.0, 5.0));
    for (index, (trace, rect)) in traces.iter().zip(rects).enumerate() {
        if ui.is_rect_visible(rect) {
            // Curves come and go as the creature acts, and a drag must stay with its own.
            let duplicates =
                traces[..index].iter().filter(|other| other.label == trace.label).count();
            curve(
                ui,
                ui.id().with((&trace.label, duplicates)),
                rect,
                trace,
                chosen == Some(&trace.label),
                context,
            );
        }
    }
}

fn curve(ui: &Ui, id: Id, rect: Rect, trace: &Trace, chosen: bool, context: &mut PanelContext<'_>) {
    let x = extent(trace.points.iter().map(|point| point[0]));
    let [low, high] = extent(trace.points.iter().map(|point| point[1]));
    let y = [low.min(0.0), if high > 1.0 { high * 1.15 } else { 1.0 }];
    let inner = Rect::from_min_max(rect.min + vec2(9.0, 21.0), rect.max - vec2(9.0, 19.0));
    // The axes hold still under a drag, though the curve that they were fitted to is changing.
    let dragging = (0..32_usize).any(|handle| ui.ctx().is_being_dragged(id.with(handle)));
    let held = ui.data(|data| data.get_temp(id)).filter(|_| dragging);
    let axes = held.map_or(Axes { rect: inner, x, y }, |held| Axes { rect: inner, ..held });
    ui.data_mut(|data| data.insert_temp(id, axes));

    let painter = ui.painter_at(rect);
    let [width, height] = axes.size();
    painter.rect_filled(rect, 4, WELL);
    let heads = rect.shrink2(vec2(6.0, 3.0));
    let value = label(
        &painter,
        heads.right_top(),
        Align2::RIGHT_TOP,
        &format_reading(trace.now[1], height),
        60.0,
        ACCENT,
    );
    label(
        &painter,
        heads.left_top(),
        Align2::LEFT_TOP,
        &trace.label,
        value.left() - heads.left() - 4.0,
        if chosen { ACCENT } else { INK },
    );
    let value = label(
        &painter,
        heads.right_bottom(),
        Align2::RIGHT_BOTTOM,
        &format_reading(trace.now[0], width),
        60.0,
        FAINT,
    );
    label(
        &painter,
        heads.left_bottom(),
        Align2::LEFT_BOTTOM,
        &trace.input,
        value.left() - heads.left() - 4.0,
        FAINT,
    );
    let now = axes.place(trace.now);
    painter.hline(inner.x_range(), inner.bottom(), stroke(1.0, FAINT.gamma_multiply(0.25)));
    painter.vline(now.x, now.y..=inner.bottom(), stroke(1.0, ACCENT.gamma_multiply(0.45)));
    axes.line(&painter, &trace.points, stroke(1.6, COOL));

    let curve_handles =
        if trace.key.is_empty() { Vec::new() } else { handles(&trace.written, axes.x) };
    for (index, handle) in curve_handles.into_iter().enumerate() {
        let at = inner.clamp(axes.place(handle.at));
        let response = drag_handle(ui, id.with(index), at);
        let hovered = response.hovered() || response.dragged();
        painter.circle(at, if hovered { 5.0 } else { 3.5 }, WELL, stroke(1.3, INK));
        let start = at_start(ui, &response, || (handle, trace.written.clone()));
        if let (Some((handle, curve)), Some(pointer)) = (start, response.interact_pointer_pos())
            && response.drag_delta() != egui::Vec2::ZERO
        {
            let value = handle.drag(&curve, axes.read(inner.clamp(pointer)), axes.size());
            context.edit = Some(Edit { path: trace.key.clone(), value });
        }
    }
    painter.circle_filled(now, 3.2, ACCENT);
}
