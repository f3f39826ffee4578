//! The words beside the world: the clock, the weather, what each population is doing, and the controls.

use crate::camera::Camera;
use crate::canvas::{Canvas, FAINT, INK, category};
use crate::creatures::TERROR;
use crate::landscape::{SCENTS, round_length};
use crate::playback::Playback;
use crate::window::CONTROLS;
use glam::{Vec2, Vec3};
use limbic_engine::{Members, RunError, Simulation};
use macroquad::color::Color;

pub(crate) const WIDTH: f32 = 290.0;
const MARGIN: f32 = 20.0;
const LINE: f32 = 19.0;
const SURFACE: Color = Color::from_hex(0x20272a);

/// Writes down the panel, and stops when it runs out of room.
struct Cursor<'a> {
    canvas: &'a Canvas,
    at: Vec2,
    bottom: f32,
    /// The height of a line, which shrinks when there is much to say.
    pitch: f32,
}

pub(crate) fn draw(
    canvas: &Canvas,
    camera: &Camera,
    playback: &Playback,
    screen: Vec2,
) -> Result<(), RunError> {
    let simulation = playback.simulation();
    let plan = simulation.plan();
    draw_scale_bar(canvas, camera);
    canvas.rectangle(Vec2::new(screen.x - WIDTH, 0.0), Vec2::new(WIDTH, screen.y), SURFACE);
    let mut cursor = Cursor {
        canvas,
        at: Vec2::new(screen.x - WIDTH + MARGIN, MARGIN + 16.0),
        bottom: screen.y - 4.0,
        pitch: LINE,
    };

    let variant =
        plan.recipe().variant.as_ref().map(|variant| format!(" ({variant})")).unwrap_or_default();
    cursor.line(&format!("{}{variant}", plan.recipe().name()), 22, INK);
    cursor.skip(0.2);
    cursor.paragraph(plan.description());
    cursor.skip(0.5);
    let pace = if playback.paused { "paused".to_owned() } else { format!("{}×", playback.pace()) };
    cursor.pair(
        &format!("{:.1} s, step {} of {}", simulation.time(), simulation.tick(), plan.steps()),
        &pace,
        INK,
    );
    cursor.pair("seed", &simulation.seed().to_string(), FAINT);
    write_weather(&mut cursor, camera, simulation)?;
    let lines: usize =
        plan.populations().iter().map(|population| population.actions().len() + 3).sum();
    cursor.pitch = ((cursor.bottom - cursor.at.y) / lines as f32).clamp(14.0, LINE);
    for members in simulation.populations() {
        write_population(&mut cursor, &members)?;
    }

    let top = screen.y - MARGIN - LINE * (CONTROLS.len() - 1) as f32;
    if cursor.at.y < top {
        (cursor.at.y, cursor.pitch) = (top, LINE);
        CONTROLS.iter().for_each(|(keys, effect)| cursor.pair(keys, effect, FAINT));
    }
    Ok(())
}

fn write_weather(
    cursor: &mut Cursor<'_>,
    camera: &Camera,
    simulation: &Simulation,
) -> Result<(), RunError> {
    let read = |name: &str| {
        let signal = simulation.plan().signals().find(|signal| signal.name() == name);
        signal
            .map(|signal| simulation.sample(signal, &[Vec3::ZERO]).map(|values| values[0]))
            .transpose()
    };
    if let (Some(hour), Some(temperature)) = (read("hour")?, read("temperature")?) {
        let clock = format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32);
        cursor.pair(&clock, &format!("{temperature:.0} °C"), FAINT);
    }
    if let (Some(east), Some(north)) = (read("wind.x")?, read("wind.y")?) {
        let wind = Vec3::new(east, north, 0.0);
        let (centre, toward) =
            (cursor.at + Vec2::new(52.0, -5.0), camera.direction(wind).normalize_or_zero() * 8.0);
        let barbs = toward.perp() * 0.6;
        cursor.canvas.polygon(
            [toward, barbs - toward, toward * -0.4, -barbs - toward].map(|corner| centre + corner),
            FAINT,
        );
        cursor.pair("wind", &format!("{:.1} m/s", wind.length()), FAINT);
    }
    let fields = simulation.plan().signals().filter(|signal| signal.is_field() && camera.is_flat());
    for (field, colour) in fields.zip(SCENTS.into_iter().cycle()) {
        cursor.canvas.disc(cursor.at + Vec2::new(WIDTH - 2.0 * MARGIN - 6.0, -5.0), 6.0, colour);
        cursor.line(field.name(), 14, FAINT);
    }
    Ok(())
}

fn write_population(cursor: &mut Cursor<'_>, members: &Members<'_>) -> Result<(), RunError> {
    let (population, count) = (members.population(), members.len().max(1) as f32);
    cursor.skip(0.6);
    cursor.pair(population.name(), &members.len().to_string(), INK);
    let mut doing = vec![0; population.actions().len()];
    if doing.len() > 1 {
        members.agents().for_each(|agent| doing[agent.action] += 1);
        for (index, (action, doing)) in population.actions().iter().zip(doing).enumerate() {
            cursor.bar(action, doing as f32 / count, category(index));
        }
    }
    if let Some(fear) = population.signal("fear") {
        cursor.bar("mean fear", members.values(fear)?.iter().sum::<f32>() / count, TERROR);
    }
    Ok(())
}

fn draw_scale_bar(canvas: &Canvas, camera: &Camera) {
    let metres = round_length(120.0 / camera.scale());
    let start = Vec2::new(MARGIN, camera.viewport().y - MARGIN);
    canvas.line(start, start + Vec2::X * metres * camera.scale(), 2.0, INK);
    canvas.text(&format!("{metres} m"), start - Vec2::Y * 7.0, 14, INK);
}

impl Cursor<'_> {
    const INNER: f32 = WIDTH - 2.0 * MARGIN;

    fn skip(&mut self, lines: f32) {
        self.at.y += self.pitch * lines;
    }

    fn line(&mut self, text: &str, size: u16, colour: Color) {
        if self.at.y <= self.bottom {
            self.canvas.text(text, self.at, size, colour);
        }
        self.skip(1.0);
    }

    fn paragraph(&mut self, text: &str) {
        let mut line = String::new();
        for word in text.split_whitespace() {
            if !line.is_empty()
                && self.canvas.text_width(&format!("{line}{word}"), 14) > Self::INNER
            {
                self.line(&std::mem::take(&mut line), 14, FAINT);
            }
            line.extend([word, " "]);
        }
        self.line(&line, 14, FAINT);
    }

    fn pair(&mut self, left: &str, right: &str, colour: Color) {
        self.canvas.text(
            right,
            self.at + Vec2::X * (Self::INNER - self.canvas.text_width(right, 14)),
            14,
            colour,
        );
        self.line(left, 14, colour);
    }

    fn bar(&mut self, name: &str, share: f32, colour: Color) {
        if self.at.y > self.bottom {
            return;
        }
        let (corner, size) =
            (self.at + Vec2::new(160.0, -9.0), Vec2::new(Self::INNER - 160.0, 9.0));
        self.canvas.disc(self.at + Vec2::new(5.0, -5.0), 4.5, colour);
        self.canvas.rectangle(corner, size, INK.with_alpha(0.08));
        self.canvas.rectangle(corner, size * Vec2::new(share.clamp(0.0, 1.0), 1.0), colour);
        self.line(&format!("     {name}"), 14, FAINT);
    }
}
