//! Timing frames, for `limbic view --time-frames`.

use crate::error::ViewError;
use crate::options::SessionOptions;
use crate::scene::DrawList;
use crate::session::Session;
use crate::ui::{self, UiFrame};
use limbic_runtime::Catalog;
use std::time::Duration;

/// The processor time that the window's thread spends on each of some frames, a tick apart: everything up to the
/// triangles and pixels that are handed to macroquad. It needs no display.
pub fn time_frames(
    catalog: &Catalog,
    options: &SessionOptions,
    size: [u32; 2],
    frames: u32,
) -> Result<Vec<Duration>, ViewError> {
    let mut session = Session::open(options, catalog)?;
    let ctx = ui::theme::context();
    let mut draw_list = DrawList::default();
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, size.map(|side| side as f32).into());
    let mut times = Vec::new();
    for _ in 0..frames {
        session.player.step(1.0);
        session.player.wait();
        let started = cpu_time::ThreadTime::now();
        let input = egui::RawInput { screen_rect: Some(screen), ..egui::RawInput::default() };
        session.update(1.0 / 60.0);
        UiFrame::compose(&ctx, input, &mut draw_list, |ctx, draw_list| {
            ui::show(ctx, &mut session, draw_list)
        });
        times.push(started.elapsed());
    }
    Ok(times)
}
