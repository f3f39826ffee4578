//! The shipped scenarios, each as a small world that comes alive under the pointer.

use super::theme::{ACCENT, BODY, FAINT, INK, LARGE, PANEL, SMALL, WELL, stroke, tag};
use crate::options::SessionOptions;
use crate::run::Player;
use crate::scene::{DrawList, Palette, PaneScene};
use crate::session::Session;
use crate::view::ViewState;
use egui::text::LayoutJob;
use egui::{
    Align2, CentralPanel, Context, CursorIcon, FontId, Frame, Id, Rect, Sense, StrokeKind, Ui, vec2,
};
use limbic_runtime::{Catalog, Recipe};
use std::sync::mpsc::{Receiver, channel};

/// How many agent-steps a card may take to get to a moment worth showing.
const WARM_UP: usize = 120_000;
const CAPTION: f32 = 72.0;
const GAP: f32 = 14.0;

pub(crate) struct Gallery {
    cards: Vec<Card>,
    arrivals: Receiver<(usize, Result<Preview, String>)>,
}

struct Card {
    recipe: Recipe,
    /// The variants that can be seen side by side.
    variants: Vec<String>,
    preview: Option<Result<Preview, String>>,
}

struct Preview {
    player: Player,
    view: ViewState,
    /// The tick that it is to seek to, when its turn comes.
    preview_tick: Option<f64>,
}

impl Preview {
    fn of(recipe: &Recipe, catalog: &Catalog) -> Result<Self, String> {
        let options = SessionOptions { memory: 0, ..SessionOptions::new(recipe.clone()) };
        let Session { player, mut view, .. } =
            Session::open(&options, catalog).map_err(|error| error.to_string())?;
        view.metrics.clear();
        let agents: usize =
            player.frame.panes[0].populations.iter().map(|members| members.creatures.len()).sum();
        let preview_tick = (player.frame.end / 3).min((WARM_UP / agents.max(1)) as u64) as f64;
        Ok(Self { player, view, preview_tick: Some(preview_tick) })
    }
}

impl Gallery {
    pub(crate) fn new(recipes: &[Recipe], catalog: &Catalog) -> Self {
        let card = |recipe: &Recipe| {
            let variants = recipe
                .variants()
                .unwrap_or_default()
                .into_iter()
                .take(crate::edit::MAX_PANES)
                .collect();
            Card { recipe: recipe.clone(), variants, preview: None }
        };
        let (sender, arrivals) = channel();
        let work = recipes.to_vec();
        let catalog = catalog.clone();
        std::thread::spawn(move || {
            for (index, recipe) in work.iter().enumerate() {
                if sender.send((index, Preview::of(recipe, &catalog))).is_err() {
                    break;
                }
            }
        });
        Self { cards: recipes.iter().map(card).collect(), arrivals }
    }

    /// Whether anything in it is moving or still to come.
    pub(crate) fn is_busy(&self) -> bool {
        let busy = |card: &Card| match &card.preview {
            None => true,
            Some(Ok(preview)) => preview.player.is_playing() || preview.view.snapping,
            Some(Err(_)) => false,
        };
        self.cards.iter().any(busy)
    }

    /// Gives the scenario that the user picks.
    pub(crate) fn show(
        &mut self,
        ctx: &Context,
        draw_list: &mut DrawList,
        seconds: f32,
    ) -> Option<SessionOptions> {
        for (index, preview) in self.arrivals.try_iter() {
            self.cards[index].preview = Some(preview);
        }
        // One card is advanced at a time, from the top, so that the first are soon worth looking at.
        let mut previews =
            self.cards.iter_mut().filter_map(|card| card.preview.as_mut()?.as_mut().ok());
        if let Some(Preview { player, preview_tick, .. }) =
            previews.find(|preview| preview.view.snapping)
            && let Some(tick) = preview_tick.take()
        {
            player.seek(tick);
        }
        let page = CentralPanel::default().frame(Frame::new().inner_margin(22));
        page.show(ctx, |ui| self.show_page(ui, draw_list, seconds)).inner
    }

    fn show_page(
        &mut self,
        ui: &Ui,
        draw_list: &mut DrawList,
        seconds: f32,
    ) -> Option<SessionOptions> {
        let page = ui.max_rect();
        let painter = ui.painter();
        let title = painter.text(
            page.min - vec2(0.0, 6.0),
            Align2::LEFT_TOP,
            "Limbic",
            FontId::proportional(30.0),
            INK,
        );
        let about = "A workbench for the minds of virtual creatures. Pick a world, then click a creature to ask why.";
        painter.text(
            title.right_bottom() + vec2(16.0, -5.0),
            Align2::LEFT_BOTTOM,
            about,
            BODY,
            FAINT,
        );
        let grid = page.with_min_y(title.bottom() + GAP);
        let count = self.cards.len().max(1);
        let pitch = |columns: usize| {
            (grid.size() + vec2(GAP, GAP)) / vec2(columns as f32, count.div_ceil(columns) as f32)
        };
        let picture_width =
            |columns: &usize| pitch(*columns).x.min((pitch(*columns).y - CAPTION) * 2.0) as i32;
        let columns = (1..=count).max_by_key(picture_width).unwrap_or(1);
        let mut picked = None;
        for (index, card) in self.cards.iter_mut().enumerate() {
            let corner = grid.min
                + pitch(columns) * vec2((index % columns) as f32, (index / columns) as f32);
            let rect =
                Rect::from_min_size(corner.round(), (pitch(columns) - vec2(GAP, GAP)).floor());
            if let Some(options) = card.show(ui, rect, draw_list, seconds) {
                picked = Some(options);
            }
        }
        picked
    }
}

impl Card {
    fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        draw_list: &mut DrawList,
        seconds: f32,
    ) -> Option<SessionOptions> {
        let id = Id::new(&self.recipe.file);
        let painter = ui.painter_at(rect);
        let response =
            ui.interact(rect, id, Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
        let (picture, caption) =
            rect.split_top_bottom_at_y((rect.bottom() - CAPTION).max(rect.top() + 1.0));
        let hovered = response.contains_pointer();
        let about = match &mut self.preview {
            Some(Ok(Preview { player, view, preview_tick })) => {
                if hovered != player.is_playing() && !view.snapping {
                    if hovered { player.play() } else { player.pause() }
                }
                player.advance(seconds);
                view.pane_size = picture.size();
                view.camera
                    .track(&player.frame, if view.snapping { f32::INFINITY } else { seconds });
                if preview_tick.is_none() && player.is_settled() {
                    view.snapping = false;
                }
                player.set_query(view.query(&player.frame));
                let pane = &player.frame.panes[0];
                let lag = player.lag();
                let palette = &Palette::of(&player.frame);
                let eye = view.camera.closer(1.15).eye(picture, pane, lag);
                draw_list.draw(
                    &painter,
                    &PaneScene {
                        pane,
                        eye,
                        palette,
                        lag,
                        pane_count: 3,
                        trails: true,
                        air: true,
                        frights: false,
                    },
                );
                pane.plan.description().to_owned()
            }
            Some(Err(error)) => error.clone(),
            None => {
                painter.rect_filled(picture, 0, WELL);
                String::new()
            }
        };
        painter.rect_filled(caption, 0, PANEL);
        let inner = caption.shrink2(vec2(9.0, 5.0));
        painter.text(inner.min, Align2::LEFT_TOP, self.recipe.name(), LARGE, INK);
        let mut job = LayoutJob::simple(about, SMALL, FAINT, inner.width());
        job.wrap.max_rows = 3;
        painter.galley(inner.min + vec2(0.0, 22.0), painter.layout_job(job), FAINT);
        let mut compare = Vec::new();
        if self.variants.len() > 1 {
            let chip = tag(
                &painter,
                picture.right_top() + vec2(-5.0, 5.0),
                Align2::RIGHT_TOP,
                &format!("compare {}", self.variants.len()),
                ACCENT,
            );
            if ui
                .interact(chip.expand(3.0), id.with("compare"), Sense::click())
                .on_hover_text(self.variants.join(", "))
                .clicked()
            {
                compare.clone_from(&self.variants);
            }
        }
        if hovered || response.has_focus() {
            painter.rect_stroke(rect, 0, stroke(1.5, ACCENT), StrokeKind::Inside);
        }
        (response.clicked() || !compare.is_empty())
            .then(|| SessionOptions { compare, ..SessionOptions::new(self.recipe.clone()) })
    }
}
