//! The window: opening it, the loop of frames, and the user's input.

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::landscape::Landscape;
use crate::playback::Playback;
use crate::{ViewError, creatures, panel};
use glam::Vec2;
use macroquad::input::{self, KeyCode, MouseButton};
use macroquad::texture::{Image, get_screen_data};
use macroquad::window::{Conf, next_frame, screen_height, screen_width};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

/// What the panel says of the controls below.
pub(crate) const CONTROLS: [(&str, &str); 7] = [
    ("Space", "pause or play"),
    ("Right", "one step"),
    ("Up, Down", "faster, slower"),
    ("R", "restart"),
    ("Drag, wheel", "move, zoom"),
    ("F", "follow the creatures"),
    ("Esc", "close"),
];

type Ending = Result<Option<Vec<u8>>, ViewError>;

/// Runs to the tick `from`, then either plays on or takes one `picture`.
pub(crate) fn open(mut playback: Playback, from: u64, picture: bool) -> Ending {
    let on_x11 = cfg!(all(unix, not(target_os = "macos")));
    if on_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(ViewError::NoDisplay("there is no display".to_owned()));
    }
    playback.seek(from)?;
    let config = Conf {
        window_title: format!("Limbic: {}", playback.simulation().plan().recipe().name()),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        high_dpi: !picture,
        ..Conf::default()
    };
    let ending = Rc::new(RefCell::new(Ok(None)));
    let reported = Rc::clone(&ending);

    // macroquad reports a display that it cannot use by panicking, before the first frame.
    thread_local! { static OPENING: Cell<bool> = const { Cell::new(false) }; }
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !OPENING.get() {
            usual(info)
        }
    }));
    OPENING.set(true);
    let shown = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(config, async move {
            OPENING.set(false);
            let ending = frames(playback, picture).await;
            *reported.borrow_mut() = ending;
        });
    }));
    match shown {
        Ok(()) => ending.replace(Ok(None)),
        Err(_) if OPENING.replace(false) => {
            Err(ViewError::NoDisplay("the display does not answer, or has no OpenGL".to_owned()))
        }
        Err(payload) => panic::resume_unwind(payload),
    }
}

async fn frames(mut playback: Playback, picture: bool) -> Ending {
    let canvas = Canvas::new();
    let mut camera = Camera::new(playback.simulation().plan().space());
    let mut landscape = Landscape::new();
    let mut pointer = Vec2::from(input::mouse_position());
    loop {
        let screen = Vec2::new(screen_width(), screen_height());
        camera.fit(screen - Vec2::X * panel::WIDTH);
        landscape.draw(&canvas, &camera, playback.simulation())?;
        creatures::draw(&canvas, &camera, &playback)?;
        panel::draw(&canvas, &camera, &playback, screen)?;
        if picture {
            return encode(&get_screen_data())
                .map(Some)
                .map_err(|error| ViewError::Picture(error.to_string()));
        }
        next_frame().await;
        if input::is_key_pressed(KeyCode::Escape) {
            return Ok(None);
        }
        obey(&mut playback, &mut camera, &mut pointer)?;
        playback.advance(macroquad::time::get_frame_time())?;
        camera.follow(playback.simulation(), macroquad::time::get_frame_time());
    }
}

fn obey(playback: &mut Playback, camera: &mut Camera, pointer: &mut Vec2) -> Result<(), ViewError> {
    for key in input::get_keys_pressed() {
        match key {
            KeyCode::Space => playback.paused = !playback.paused,
            KeyCode::Right => playback.single_step()?,
            KeyCode::Up => playback.hasten(2.0),
            KeyCode::Down => playback.hasten(0.5),
            KeyCode::R => playback.restart()?,
            KeyCode::F => camera.toggle_following(),
            _ => {}
        }
    }
    let last = std::mem::replace(pointer, input::mouse_position().into());
    if input::is_mouse_button_down(MouseButton::Left)
        && !input::is_mouse_button_pressed(MouseButton::Left)
    {
        camera.drag(*pointer - last);
    }
    // Systems disagree on the size of a notch, so only its direction is used.
    let (_, wheel) = input::mouse_wheel();
    if wheel != 0.0 {
        camera.zoom(1.15_f32.powf(wheel.signum()), *pointer);
    }
    Ok(())
}

fn encode(screen: &Image) -> Result<Vec<u8>, png::EncodingError> {
    // OpenGL gives the bottom row first, and an alpha that means nothing.
    let rows = screen.bytes.chunks(usize::from(screen.width) * 4).rev();
    let pixels: Vec<u8> =
        rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, screen.width.into(), screen.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
