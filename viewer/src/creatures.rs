//! The creatures: a trail, a halo in the colour of the action, and a body that reddens with fear.

use crate::camera::{Camera, Spot};
use crate::canvas::{Canvas, blend, category};
use crate::playback::Playback;
use glam::Vec2;
use limbic_engine::{AgentState, Figure, Look, RunError};
use macroquad::color::{BLACK, Color, WHITE};

pub(crate) const TERROR: Color = Color::from_hex(0xff5a3c);
/// Above this many creatures, each is a plain arrowhead.
const MOST_DETAILED: usize = 3000;

struct Sprite<'a> {
    agent: AgentState,
    spot: Spot,
    look: &'a Look,
    fear: f32,
    /// Whether it has more than one action, so that its halo says something.
    chooses: bool,
}

pub(crate) fn draw(canvas: &Canvas, camera: &Camera, playback: &Playback) -> Result<(), RunError> {
    let simulation = playback.simulation();
    let space = simulation.plan().space();
    let mut sprites = Vec::new();
    for members in simulation.populations() {
        let population = members.population();
        let fears = population
            .signal("fear")
            .map(|fear| members.values(fear))
            .transpose()?
            .unwrap_or_default();
        sprites.extend(members.agents().enumerate().map(|(row, agent)| Sprite {
            agent,
            spot: camera.project(space.confine(agent.position - agent.velocity * playback.lag())),
            look: population.look(),
            fear: fears.get(row).copied().unwrap_or(0.0),
            chooses: population.actions().len() > 1,
        }));
    }
    let margin = Vec2::splat(200.0);
    sprites.retain(|sprite| {
        sprite.spot.at.cmpge(-margin).all()
            && sprite.spot.at.cmple(camera.viewport() + margin).all()
    });
    if !camera.is_flat() {
        sprites.sort_by(|a, b| b.spot.depth.total_cmp(&a.spot.depth));
    }

    let detailed = sprites.len() <= MOST_DETAILED;
    for sprite in sprites.iter().filter(|_| detailed) {
        let trail: Vec<Vec2> = playback
            .trail(sprite.agent.id)
            .map(|point| camera.project(point).at)
            .chain([sprite.spot.at])
            .collect();
        // A leap across half the world is a wrapping edge, not a path.
        let leap = space.size.truncate().min_element() * camera.scale() * 0.25;
        for (age, step) in
            trail.windows(2).enumerate().filter(|(_, step)| step[0].distance(step[1]) < leap)
        {
            canvas.line(
                step[0],
                step[1],
                1.2,
                WHITE.with_alpha(0.3 * age as f32 / trail.len() as f32),
            );
        }
        if sprite.chooses {
            canvas.disc(
                sprite.spot.at,
                sprite.pixels(true) * 0.62,
                category(sprite.agent.action).with_alpha(0.55),
            );
        }
    }
    for sprite in &sprites {
        let heading = camera.direction(sprite.agent.heading);
        let length = sprite.pixels(detailed);
        let pen = Pen {
            canvas,
            centre: sprite.spot.at,
            // Seen end-on, a creature is short but does not vanish.
            ahead: heading.normalize_or(Vec2::X) * heading.length().max(0.4) * length,
            aside: heading.normalize_or(Vec2::X).perp()
                * length
                * if heading.x < 0.0 { 1.0 } else { -1.0 },
        };
        let coat = blend(
            blend(coat(sprite.look), TERROR, sprite.fear * 0.7),
            BLACK,
            sprite.spot.depth * 0.35,
        );
        pen.figure(if detailed { sprite.look.shape } else { Figure::Arrow }, coat);
    }
    Ok(())
}

/// A creature's length in metres, the fewest pixels in which it can be recognised, and its colour.
fn usual(shape: Figure) -> (f32, f32, u32) {
    match shape {
        Figure::Arrow => (1.0, 7.0, 0xe9ece6),
        Figure::Sheep => (1.3, 12.0, 0xf6f2e6),
        Figure::Wolf => (1.8, 20.0, 0x23252b),
        Figure::Fish => (0.3, 13.0, 0xf2c14e),
        Figure::Shark => (2.5, 30.0, 0xa7b4bd),
        Figure::Person => (0.6, 10.0, 0xdfe6f0),
    }
}

fn coat(look: &Look) -> Color {
    look.colour.map_or(Color::from_hex(usual(look.shape).2), |[red, green, blue]| {
        Color::from_rgba(red, green, blue, 255)
    })
}

impl Sprite<'_> {
    fn pixels(&self, detailed: bool) -> f32 {
        let (length, least, _) = usual(self.look.shape);
        (self.look.length.unwrap_or(length) * self.spot.scale).max(if detailed {
            least
        } else {
            2.5
        })
    }
}

/// Draws in a creature's own frame: x runs from −0.5 at the tail to 0.5 at the nose.
struct Pen<'a> {
    canvas: &'a Canvas,
    centre: Vec2,
    ahead: Vec2,
    aside: Vec2,
}

impl Pen<'_> {
    fn oval(&self, [x, y]: [f32; 2], [long, wide]: [f32; 2], colour: Color) {
        self.canvas.ellipse(
            self.centre + self.ahead * x + self.aside * y,
            self.ahead * long,
            self.aside * wide,
            colour,
        );
    }

    fn shape(&self, corners: &[[f32; 2]], colour: Color) {
        self.canvas.polygon(
            corners.iter().map(|[x, y]| self.centre + self.ahead * *x + self.aside * *y),
            colour,
        );
    }

    fn figure(&self, figure: Figure, coat: Color) {
        let (dark, shade) = (Color::from_hex(0x2b2623), blend(coat, BLACK, 0.3));
        match figure {
            Figure::Arrow => {
                self.shape(&[[0.5, 0.0], [-0.5, 0.3], [-0.25, 0.0], [-0.5, -0.3]], coat)
            }
            Figure::Sheep => {
                self.oval([-0.08, 0.0], [0.43, 0.31], shade);
                self.oval([-0.08, 0.0], [0.39, 0.27], coat);
                self.oval([0.31, 0.0], [0.05, 0.21], dark);
                self.oval([0.38, 0.0], [0.16, 0.11], dark);
            }
            Figure::Wolf => {
                self.oval([-0.38, 0.0], [0.17, 0.055], coat);
                self.oval([-0.02, 0.0], [0.3, 0.13], coat);
                self.oval([0.08, 0.0], [0.13, 0.07], blend(coat, WHITE, 0.25));
                self.shape(
                    &[
                        [0.55, 0.0],
                        [0.3, 0.1],
                        [0.18, 0.15],
                        [0.24, 0.0],
                        [0.18, -0.15],
                        [0.3, -0.1],
                    ],
                    coat,
                );
            }
            Figure::Fish => {
                self.shape(&[[-0.15, 0.0], [-0.5, 0.22], [-0.42, 0.0], [-0.5, -0.22]], shade);
                self.oval([0.1, 0.0], [0.4, 0.24], coat);
                self.oval([0.32, 0.05], [0.045, 0.045], dark);
            }
            Figure::Shark => {
                self.shape(&[[-0.28, 0.0], [-0.55, 0.18], [-0.45, 0.0], [-0.5, -0.11]], shade);
                self.shape(&[[0.16, 0.05], [-0.04, 0.22], [-0.04, 0.05]], shade);
                self.oval([0.05, 0.0], [0.45, 0.09], coat);
                self.oval([0.38, 0.015], [0.012, 0.012], dark);
            }
            Figure::Person => {
                self.oval([0.0, 0.0], [0.25, 0.46], coat);
                self.oval([0.06, 0.0], [0.2, 0.19], dark);
            }
        }
    }
}
