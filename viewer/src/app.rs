//! The window's main loop: a gallery or a session, and perhaps a video being made behind it.

use crate::capture::{CaptureJob, CaptureSettings};
use crate::run::{RunCommand, RunSet};
use crate::scene::DrawList;
use crate::session::{Exit, Session, WindowRequest};
use crate::ui::{self, gallery::Gallery, theme};
use crate::window::{Renderer, UiFrame, WindowInput};
use crate::{ViewError, ViewerContext};
use egui::{Context, Key, Modifiers};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The least time between frames while something is happening, and while nothing is. A display that
/// does not pace them itself would otherwise take a whole core from the runs.
const PACES: [Duration; 2] = [Duration::from_millis(15), Duration::from_millis(60)];
/// How often the caller is asked for new plugins.
const RELOAD: Duration = Duration::from_millis(250);

struct App {
    context: ViewerContext,
    gallery: Option<Gallery>,
    session: Option<Session>,
    /// A video that waits for its copy of the runs.
    pending_capture: Option<(CaptureSettings, Receiver<RunSet>)>,
    job: Option<(CaptureJob, Renderer)>,
    quit: bool,
}

pub(crate) async fn run(context: ViewerContext, session: Option<Session>) -> Result<(), ViewError> {
    let (ctx, mut input, mut renderer, mut draw_list) =
        (theme::context(), WindowInput::new(), Renderer::new()?, DrawList::default());
    let mut app =
        App { context, gallery: None, session, pending_capture: None, job: None, quit: false };
    let [mut last, mut last_active, mut reloaded] = [Instant::now(); 3];
    while !app.quit {
        let seconds =
            std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f32().min(0.25);
        if reloaded.elapsed() > RELOAD {
            reloaded = last;
            app.reload();
        }
        let events = input.take(&ctx);
        if !events.events.is_empty() || app.is_busy() {
            last_active = last;
        }
        app.session.iter_mut().for_each(|session| session.update(seconds));
        let ui_frame = UiFrame::compose(&ctx, events, &mut draw_list, |ctx, draw_list| {
            app.show(ctx, draw_list, seconds)
        });
        app.advance_capture();
        renderer.display(&ui_frame, &draw_list);
        input.apply_output(&ui_frame.requests);
        app.handle_request(macroquad::input::is_quit_requested());
        let pace = PACES[usize::from(last_active.elapsed() > Duration::from_secs(2))];
        std::thread::sleep(pace.saturating_sub(last.elapsed()));
        macroquad::window::next_frame().await;
    }
    Ok(())
}

impl App {
    fn is_busy(&self) -> bool {
        match &self.session {
            Some(session) => {
                session.player.is_playing() || !session.player.is_settled() || self.job.is_some()
            }
            None => self.gallery.as_ref().is_none_or(Gallery::is_busy),
        }
    }

    fn reload(&mut self) {
        match ((self.context.reload)(), &mut self.session) {
            (Some(Ok(catalog)), session) => {
                session.iter_mut().for_each(|session| session.reload_catalog(catalog.clone()));
                (self.context.catalog, self.gallery) = (catalog, None);
            }
            (Some(Err(message)), Some(session)) => session.warn(message),
            _ => {}
        }
    }

    fn show(&mut self, ctx: &Context, draw_list: &mut DrawList, seconds: f32) {
        if let Some(session) = &mut self.session {
            ui::show(ctx, session, draw_list);
            self.job.take_if(|(job, _)| {
                job.progress[1] > 1 && ui::progress(ctx, &job.settings.file, job.progress)
            });
            return;
        }
        let ViewerContext { catalog, gallery: recipes, .. } = &self.context;
        let picked = self
            .gallery
            .get_or_insert_with(|| Gallery::new(recipes, catalog))
            .show(ctx, draw_list, seconds);
        // A scenario that cannot be opened says why on its card.
        self.session = picked.and_then(|options| Session::open(&options, catalog).ok());
        self.session.iter_mut().for_each(|session| session.player.play());
        self.quit |= ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q));
    }

    /// Does what the session has asked of the window.
    fn handle_request(&mut self, closing: bool) {
        let Some(session) = &mut self.session else { return self.quit |= closing };
        if closing {
            session.leave(Exit::Quit);
        }
        match session.request.take() {
            Some(WindowRequest::Leave(exit)) => {
                (self.session, self.pending_capture, self.job, self.quit) =
                    (None, None, None, exit == Exit::Quit);
            }
            Some(WindowRequest::Capture(_)) if self.job.is_some() => {
                session.warn("Another capture is still being made.")
            }
            Some(WindowRequest::Capture(settings)) => {
                let (sender, copy) = channel();
                session.player.send(RunCommand::WithCopy(Box::new(move |run_set| {
                    drop(sender.send(run_set))
                })));
                self.pending_capture = Some((settings, copy));
            }
            None => {}
        }
    }

    fn advance_capture(&mut self) {
        let outcome = self.start_capture().and_then(|()| {
            self.job.iter_mut().try_for_each(|(job, renderer)| job.advance(renderer))?;
            let Some((job, _)) = self.job.take_if(|(job, _)| job.is_done()) else {
                return Ok(None);
            };
            let file = job.settings.file.clone();
            job.finish().map(|()| Some(file))
        });
        match (outcome, &mut self.session) {
            (Ok(Some(file)), Some(session)) => session.tell(format!("Saved {}.", file.display())),
            (Err(error), Some(session)) => {
                self.job = None;
                session.warn(error.to_string());
            }
            _ => {}
        }
    }

    fn start_capture(&mut self) -> Result<(), ViewError> {
        let Some(run_set) =
            self.pending_capture.as_ref().and_then(|(_, copy)| copy.try_recv().ok())
        else {
            return Ok(());
        };
        let (Some((settings, _)), Some(session)) = (self.pending_capture.take(), &self.session)
        else {
            return Ok(());
        };
        let mut copy = Session::of(
            session.document.clone(),
            session.disk.clone(),
            run_set,
            session.view.clone(),
        );
        copy.player.speed = session.player.speed;
        copy.player.seek(session.player.playhead.ceil());
        self.job = Some((CaptureJob::new(copy, settings)?, Renderer::new()?));
        Ok(())
    }
}
