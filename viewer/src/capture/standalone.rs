//! Capturing from the command line, with no interactive window.

use super::job::CaptureJob;
use crate::capture_settings::{CaptureFormat, CaptureSettings};
use crate::error::ViewError;
use crate::options::SessionOptions;
use crate::session::Session;
use crate::view::Chrome;
use crate::window::{self, Renderer};
use limbic_runtime::Catalog;
use std::path::PathBuf;

/// A picture or a video to make.
#[derive(Clone, Debug)]
pub struct CaptureRequest {
    /// Where to write it.
    pub file: PathBuf,
    /// Its format.
    pub format: CaptureFormat,
    /// Its width and height in pixels, each from [`SMALLEST`](crate::SMALLEST) to [`LARGEST`](crate::LARGEST).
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
