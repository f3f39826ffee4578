//! The interface, in egui. It needs no window: the worlds go to a [`DrawList`], to be drawn under it.

mod account;
mod axes;
mod dialogs;
mod frame;
mod frights;
pub(crate) mod gallery;
mod history;
mod inspector;
mod keys;
mod legend;
mod mind_menu;
mod notices;
mod numbers;
mod overlay;
mod pane_grid;
mod panels;
mod plots;
pub(crate) mod theme;
mod timeline;
mod toolbar;
mod tuning;

pub(crate) use frame::UiFrame;
pub(crate) use notices::progress;

use crate::scene::DrawList;
use crate::session::Session;
use crate::view::Chrome;
use egui::{CentralPanel, Context, Frame, SidePanel, TopBottomPanel};

pub(crate) fn show(ctx: &Context, session: &mut Session, draw_list: &mut DrawList) {
    keys::handle(ctx, session);
    let chrome = session.view.chrome;
    let screen = ctx.screen_rect().size();
    let bar = Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(10, 7));
    if chrome == Chrome::Full {
        TopBottomPanel::top("toolbar").frame(bar).show(ctx, |ui| toolbar::show(ui, session));
        TopBottomPanel::bottom("timeline").frame(bar).show(ctx, |ui| timeline::show(ui, session));
        if session.view.tuning {
            let panel = SidePanel::left("tuning")
                .frame(bar)
                .default_width(290.0)
                .width_range(240.0..=520.0);
            panel.show(ctx, |ui| tuning::show(ui, session));
        }
    }
    if chrome != Chrome::Bare && session.view.selected.is_some() {
        let width = if screen.x >= 1500.0 { 630.0 } else { 370.0 };
        let panel = SidePanel::right("inspector")
            .frame(bar)
            .default_width(width)
            .width_range(300.0..=1100.0);
        panel.show(ctx, |ui| inspector::show(ui, session));
    }
    if chrome != Chrome::Bare && session.view.plots {
        let panel = TopBottomPanel::bottom("plots")
            .frame(bar)
            .exact_height((screen.y * 0.15).clamp(80.0, 190.0));
        panel.show(ctx, |ui| plots::show(ui, session));
    }
    let pane_grid = CentralPanel::default()
        .frame(Frame::NONE)
        .show(ctx, |ui| pane_grid::show(ui, session, draw_list));
    notices::show(ctx, pane_grid.response.rect, session);
    dialogs::show(ctx, session);
    session.apply_pending_edit(ctx.input(|input| input.pointer.any_down()));
}
