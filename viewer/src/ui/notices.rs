//! Messages that float over the panes: errors, notices and a capture's progress.

use super::theme::{ACCENT, ALARM, INK, stroke};
use crate::session::Session;
use egui::{Align2, Area, Context, Frame, Id, Label, Order, ProgressBar, Rect, RichText, vec2};
use std::path::Path;

/// Shows how far a video has got. Says whether the user wants it stopped.
pub(crate) fn progress(ctx: &Context, file: &Path, done: u64, total: u64) -> bool {
    let area = Area::new(Id::new("progress"))
        .anchor(Align2::RIGHT_TOP, [-16.0, 84.0])
        .order(Order::Foreground);
    let shown = area.show(ctx, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.label(format!("Making {}", file.display()));
            ui.add(
                ProgressBar::new(done as f32 / total as f32)
                    .desired_width(220.0)
                    .text(format!("{done} of {total} frames")),
            );
            ui.button("Stop").clicked()
        })
    });
    shown.inner.inner
}

/// What is wrong with the file, which stays until it is mended, and the latest message, which fades.
pub(super) fn show(ctx: &Context, panes_rect: Rect, session: &mut Session) {
    let card =
        |id: &str, anchor: Align2, offset: f32, title: Option<&str>, text: &str, is_error: bool| {
            let area = Area::new(Id::new((id, text)))
                .order(Order::Foreground)
                .fade_in(false)
                .pivot(anchor);
            let area = area
                .fixed_pos(anchor.pos_in_rect(&panes_rect) + vec2(0.0, offset))
                .default_width(panes_rect.width() - 60.0);
            let shown = area.show(ctx, |ui| {
                Frame::popup(ui.style())
                    .stroke(stroke(1.0, if is_error { ALARM } else { ACCENT }))
                    .show(ui, |ui| {
                        if let Some(title) = title {
                            ui.colored_label(ALARM, title);
                        }
                        // A scenario's error points at its place with a caret, which needs letters of one width.
                        let words = RichText::new(text).color(INK);
                        ui.add(
                            Label::new(if text.contains('\n') { words.monospace() } else { words })
                                .wrap(),
                        );
                    })
            });
            shown.response.clicked()
        };
    if let Some(file_error) = &session.file_error {
        card(
            "fault",
            Align2::CENTER_TOP,
            40.0,
            Some("The file has a mistake. Its last good version is still running."),
            file_error,
            true,
        );
    }
    if let Some(notice) = &session.notice {
        let clicked =
            card("notice", Align2::CENTER_BOTTOM, -40.0, None, &notice.text, notice.is_error);
        if clicked {
            session.notice = None;
        }
    }
}
