//! Measures over time, with a line for each pane.

use super::axes::{Axes, extent};
use super::numbers::format_reading;
use super::theme::{FAINT, INK, PANES, WELL, faint, label, stroke};
use crate::run::{MEASURES, Metric, RunFrame};
use crate::session::Session;
use egui::{Align, Align2, Layout, ScrollArea, Sense, Ui, vec2};
use std::sync::Arc;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let frame = Arc::clone(&session.player.frame);
    let count = ((ui.available_width() / 250.0) as usize).clamp(1, session.view.metrics.len());
    ui.spacing_mut().item_spacing = vec2(14.0, 2.0);
    ui.columns(count, |columns| {
        for (slot, (ui, metric)) in columns.iter_mut().zip(&frame.query.metrics).enumerate() {
            let lines: Vec<&[[f32; 2]]> =
                frame.panes.iter().map(|pane| &pane.plots[slot][..]).collect();
            heading(ui, session, &frame, slot, metric, &lines);
            plot(ui, session, &frame, &lines);
        }
    });
}

/// A plotted line, cut at the frame's time.
struct SplitLine<'a> {
    past: &'a [[f32; 2]],
    /// The part that has been run but is still to come.
    future: &'a [[f32; 2]],
}
fn split<'a>(line: &'a [[f32; 2]], frame: &RunFrame) -> SplitLine<'a> {
    let past = line.partition_point(|[time, _]| f64::from(*time) <= frame.time() + frame.dt / 2.0);
    SplitLine { past: &line[..past], future: &line[past.saturating_sub(1)..] }
}

fn heading(
    ui: &mut Ui,
    session: &mut Session,
    frame: &RunFrame,
    slot: usize,
    metric: &Metric,
    lines: &[&[[f32; 2]]],
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.spacing_mut().button_padding = vec2(2.0, 0.0);
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        let title = format!("{} · {} ⏷", metric.population, metric.name.replace('_', " "));
        ui.menu_button(title, |ui| menu(ui, session, frame, slot));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let [low, high] = extent(lines.iter().copied().flatten().map(|[_, value]| *value));
            for (line, colour) in lines.iter().zip(PANES).rev() {
                let now = split(line, frame)
                    .past
                    .last()
                    .map(|[_, value]| *value)
                    .filter(|value| value.is_finite());
                ui.label(
                    faint(now.map_or("–".to_owned(), |now| format_reading(now, high - low)))
                        .color(colour),
                );
            }
        });
    });
}

fn menu(ui: &mut Ui, session: &mut Session, frame: &RunFrame, slot: usize) {
    for population in frame.panes[0].plan.populations().iter().map(|population| population.name()) {
        ui.menu_button(population, |ui| {
            let kinds = frame
                .panes
                .iter()
                .flat_map(|pane| pane.plan.populations())
                .filter(|kind| kind.name() == population);
            let numbers =
                kinds.flat_map(|kind| kind.signals()).filter(|signal| signal.labels().is_empty());
            let mut names: Vec<_> = numbers
                .map(|signal| signal.name())
                .filter(|name| !MEASURES.contains(name))
                .collect();
            names.sort_by_key(|name| (name.contains('.'), *name));
            names.dedup();
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for (title, names) in
                    [("Measures", &MEASURES[..]), ("The mean of a signal", &names)]
                {
                    ui.label(faint(title));
                    for name in names {
                        if ui.button(*name).clicked() {
                            session.view.metrics[slot] = Metric {
                                population: population.to_owned(),
                                name: (*name).to_owned(),
                            };
                            ui.close_menu();
                        }
                    }
                }
            });
        });
    }
}

fn plot(ui: &mut Ui, session: &mut Session, frame: &RunFrame, lines: &[&[[f32; 2]]]) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let [low, high] = extent(lines.iter().copied().flatten().map(|[_, value]| *value));
    // A long scenario's plot grows with the run, or its first minutes would be a sliver.
    let end = (frame.end as f64 * frame.dt) as f32;
    let frontier = (frame.frontier as f64 * frame.dt) as f32;
    let last = end.min((frontier * 1.25).max(120.0)).max(frontier).max(1e-3);
    let low = if low > 0.0 && low < high * 0.5 { 0.0 } else { low };
    let axes = Axes { rect: rect.shrink(4.0), x: [0.0, last], y: [low, high.max(low + 0.1)] };
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, WELL);
    for (line, colour) in lines.iter().zip(PANES) {
        let SplitLine { past, future } = split(line, frame);
        axes.line(&painter, future, stroke(1.0, colour.gamma_multiply(0.35)));
        axes.line(&painter, past, stroke(1.6, colour));
    }
    painter.vline(
        axes.place([frame.time() as f32, 0.0]).x,
        rect.y_range(),
        stroke(1.0, INK.gamma_multiply(0.4)),
    );
    let span = axes.size()[1];
    label(
        &painter,
        axes.rect.right_top(),
        Align2::RIGHT_TOP,
        &format_reading(axes.y[1], span),
        80.0,
        FAINT,
    );
    label(
        &painter,
        axes.rect.right_bottom(),
        Align2::RIGHT_BOTTOM,
        &format_reading(low, span),
        80.0,
        FAINT,
    );
    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = (f64::from(axes.read(pointer)[0].clamp(0.0, frontier)) / frame.dt).round();
        session.player.step(tick - session.player.playhead.ceil());
    }
}
