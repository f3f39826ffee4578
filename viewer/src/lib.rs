//! Shows Limbic runs side by side, explains them, and lets them be tuned and recorded. Watching never
//! changes a run.
//!
//! | Module | Job |
//! |---|---|
//! | `run` | Steps and rewinds the runs on a thread of their own, and hands over frames |
//! | `edit` | Turns sliders, drags and menus into changes to the scenario's text |
//! | `scene` | Turns a frame into triangles |
//! | `ui` | The controls and the inspector, in egui |
//! | `capture` | Pictures and videos |
//! | `window` | macroquad. It stays on the calling thread, which must be the program's main one |
//!
//! This crate is a part of the `limbic` program, and may change in any release.

#![doc(hidden)]

mod app;
mod bounds;
mod capture;
mod edit;
mod run;
mod scene;
mod session;
#[cfg(test)]
mod tests;
mod ui;
mod view;
mod window;

pub use capture::{CaptureFormat, LARGEST, SMALLEST};

use capture::{CaptureJob, CaptureSettings};
use limbic_engine::{Catalog, Recipe, RunError};
use session::Session;
use std::path::PathBuf;
use std::time::Duration;
use view::Chrome;
use window::{Renderer, UiFrame};

/// Why the viewer did not do what it was asked to.
#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    /// No window could be opened.
    #[error(
        "cannot open a window: {0}. `limbic run` and `limbic compare` need no display, and `xvfb-run limbic view …` can take a screenshot without one"
    )]
    NoDisplay(&'static str),
    /// Something that was asked for is wrong.
    #[error("{0}")]
    Input(String),
    /// A model failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A picture or a video could not be finished.
    #[error("{0}")]
    Capture(String),
}

/// What the window has to work with.
pub struct ViewerContext {
    /// The models that are loaded.
    pub catalog: Catalog,
    /// The scenarios in the gallery.
    pub gallery: Vec<Recipe>,
    /// Called four times a second on the window's thread, so it must be quick. If it gives a catalog, the
    /// runs carry on under the new models. If it gives a message, that is shown and they stay as they are.
    pub reload: Box<dyn FnMut() -> Option<Result<Catalog, String>>>,
}

/// A scenario to open, and how to look at it.
#[derive(Clone, Debug)]
pub struct SessionOptions {
    /// The scenario.
    pub recipe: Recipe,
    /// The file that it came from, which is watched and saved to.
    pub file: Option<PathBuf>,
    /// A pane for each of these: a variant, `base`, or a model to swap into the largest population.
    pub compare: Vec<String>,
    /// The seed, if it is not the scenario's.
    pub seed: Option<u64>,
    /// The step to open at.
    pub at: u64,
    /// Simulated seconds to a real one.
    pub speed: f32,
    /// The id of a creature to inspect.
    pub select: Option<u32>,
    /// The signal to colour by, if it is not `action`, or `none`.
    pub colour: Option<String>,
    /// Whether to see a flat world in 3D.
    pub orbit: bool,
    /// Whether to show the panes alone.
    pub bare: bool,
    /// The most bytes to keep for rewinding.
    pub memory: usize,
}

impl SessionOptions {
    /// The megabytes kept for rewinding, unless the user says otherwise.
    pub const MEMORY: u32 = 512;

    /// One pane, from the start.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            file: None,
            compare: Vec::new(),
            seed: None,
            at: 0,
            speed: 1.0,
            select: None,
            colour: None,
            orbit: false,
            bare: false,
            memory: (Self::MEMORY as usize) << 20,
        }
    }
}

/// Opens a window of this size on a scenario, or else on the gallery, until the user closes it. A scenario
/// that opens at its start begins to play.
pub fn watch(
    context: ViewerContext,
    options: Option<&SessionOptions>,
    size: [u32; 2],
) -> Result<(), ViewError> {
    let mut session =
        options.map(|options| Session::open(options, &context.catalog)).transpose()?;
    if let Some(session) = &mut session
        && session.player.playhead == 0.0
    {
        session.player.play();
    }
    window::open("Limbic", size, app::run(context, session))
}

/// A picture or a video to make.
#[derive(Clone, Debug)]
pub struct CaptureRequest {
    /// Where to write it.
    pub file: PathBuf,
    /// Its format.
    pub format: CaptureFormat,
    /// Its width and height in pixels, each from [`SMALLEST`] to [`LARGEST`].
    pub size: [u32; 2],
    /// The step at which a video ends. With none, it ends with the scenario or after a minute.
    pub until: Option<u64>,
}

/// Makes a picture of the whole window, or a video of it without its controls. After each frame, `go_on` is
/// told how many are done and how many there will be.
pub fn capture(
    catalog: &Catalog,
    options: &SessionOptions,
    capture: &CaptureRequest,
    mut go_on: impl FnMut(u64, u64) -> bool + 'static,
) -> Result<(), ViewError> {
    let session = Session::open(options, catalog)?;
    let CaptureRequest { file, format, size, until } = capture.clone();
    let frame = &session.player.frame;
    let end = until.unwrap_or(frame.end);
    if format != CaptureFormat::Png && end <= options.at {
        return Err(ViewError::Input(format!(
            "the film would start at step {} and end at step {end}; give a larger --steps",
            options.at
        )));
    }
    let seconds = end.saturating_sub(options.at) as f64 * frame.dt / f64::from(options.speed);
    let seconds = if until.is_some() { seconds } else { seconds.min(60.0) };
    let chrome = if format == CaptureFormat::Png || options.bare {
        session.view.chrome
    } else {
        Chrome::NoControls
    };
    let mut job =
        CaptureJob::new(session, CaptureSettings { file, format, size, chrome, seconds })?;

    window::check_display()?;
    job.session.player.wait();
    let panes = &job.session.player.frame.panes;
    if job.session.player.frame.tick < options.at
        && panes.iter().all(|pane| pane.stop.is_some())
        && let Some(reason) = &panes[0].stop
    {
        return Err(ViewError::Capture(format!("step {} is never reached: {reason}", options.at)));
    }
    if let Some(id) = options.select
        && format == CaptureFormat::Png
        && panes.iter().all(|pane| pane.selection.is_none())
    {
        return Err(ViewError::Input(format!(
            "no creature has the id {id} at step {}; ids count up from 0, in order of birth",
            options.at
        )));
    }
    window::open("Limbic is capturing", [320, 180], async move {
        let mut renderer = Renderer::new()?;
        while !job.is_done() {
            job.session.player.wait();
            job.advance(&mut renderer)?;
            if !go_on(job.frames_done, job.frames_total) || macroquad::input::is_quit_requested() {
                return Err(ViewError::Capture(
                    "the capture was stopped, and nothing was written".to_owned(),
                ));
            }
            macroquad::window::next_frame().await;
        }
        job.finish()
    })
}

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
    let mut draw_list = scene::DrawList::default();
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
