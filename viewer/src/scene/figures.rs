//! The creatures' bodies. Each is modelled one unit long, facing along x with z up.

use super::geometry::{CrossSection, DrawLayer, PaneGeometry, Shading, vertex};
use super::util::rgb;
use crate::run::AnimationState;
use egui::Color32;
use glam::{Mat3, Vec3, vec3};
use limbic_runtime::{Figure, Look};

const DARK: Color32 = rgb(0x1d1a1a);

/// How a shape looks unless the scenario says otherwise.
struct FigureDefaults {
    /// In metres. Of a person, it is the height.
    length: f32,
    /// The fewest points in which it can be recognised.
    least_points: f32,
    coat: u32,
    markings: u32,
}

fn defaults(shape: Figure) -> FigureDefaults {
    let row = |length, least_points, coat, markings| FigureDefaults {
        length,
        least_points,
        coat,
        markings,
    };
    match shape {
        Figure::Arrow => row(1.0, 10.0, 0xe9f1f7, 0x9fb4c6),
        Figure::Sheep => row(1.3, 21.0, 0xfbf8ee, 0x332d2b),
        Figure::Wolf => row(1.9, 38.0, 0x2f313a, 0xc4c6ca),
        Figure::Dog => row(1.2, 27.0, 0x26242a, 0xf5f2ea),
        Figure::Fish => row(0.35, 20.0, 0xd5e3ea, 0x7d9fb8),
        Figure::Shark => row(2.5, 84.0, 0x66788a, 0xe8edf0),
        Figure::Person => row(1.7, 25.0, 0xe8ecf2, 0x2d3648),
    }
}

pub(crate) fn length(look: &Look) -> f32 {
    // A scenario gives a person's length along the ground, and 0.6 m of that goes with the usual height.
    let upright = if look.shape == Figure::Person { 1.7 / 0.6 } else { 1.0 };
    look.length.map_or(defaults(look.shape).length, |length| length * upright)
}

/// The fewest points that it is drawn in, given room. Big and small of a kind stay so.
pub(super) fn least_points(look: &Look) -> f32 {
    let usual = defaults(look.shape);
    usual.least_points * (length(look) / usual.length).sqrt().clamp(0.6, 1.5)
}

#[derive(Clone, Copy)]
pub(crate) struct CreatureColours {
    pub(crate) coat: Color32,
    pub(crate) markings: Color32,
}

pub(crate) fn colours(look: &Look) -> CreatureColours {
    let usual = defaults(look.shape);
    let given = |[r, g, b]: [u8; 3]| Color32::from_rgb(r, g, b);
    CreatureColours {
        coat: look.colour.map_or(rgb(usual.coat), given),
        markings: look.accent.map_or(rgb(usual.markings), given),
    }
}

/// What a person wears when colour has nothing to tell.
pub(super) fn clothes(id: u32) -> Color32 {
    rgb([0xe8ecf2, 0x9db8d9, 0xd9b49d, 0xa9c7a5, 0xcfa9c4, 0xe3d59a, 0x8fa3b8][id as usize % 7])
}

/// One creature as it stands at this instant.
pub(super) struct CreaturePose {
    pub(super) id: u32,
    pub(super) at: Vec3,
    /// Ahead, left and up, each as long as the creature is drawn.
    pub(super) axes: Mat3,
    pub(super) colours: CreatureColours,
    pub(super) animation: AnimationState,
    /// In its own lengths a second.
    pub(super) pace: f32,
    pub(super) time: f32,
}

impl CreaturePose {
    #[inline]
    fn point(&self, own: Vec3) -> Vec3 {
        self.at + self.axes * own
    }

    fn ellipsoid(&self, geometry: &mut PaneGeometry, centre: Vec3, radii: Vec3, colour: Color32) {
        geometry.ellipsoid(self.point(centre), self.axes * Mat3::from_diagonal(radii), colour);
    }

    fn rod(
        &self,
        geometry: &mut PaneGeometry,
        ends: [Vec3; 2],
        radii: [f32; 2],
        colours: [Color32; 2],
    ) {
        let size = self.axes.z_axis.length();
        geometry.rod(ends.map(|end| self.point(end)), radii.map(|radius| radius * size), colours);
    }

    fn fin<const N: usize>(
        &self,
        geometry: &mut PaneGeometry,
        corners: [Vec3; N],
        colour: Color32,
    ) {
        // Lit as if it faced up, or it would flash dark as the fish turns.
        let shading = Shading::Lit(Vec3::Z);
        geometry.fan(DrawLayer::Solids, corners.map(|at| vertex(self.point(at), colour, shading)));
    }

    /// How far forward a limb is, from −1 to 1. A walk and a run each keep their own beat, and blend.
    fn swing(&self, offset: f32) -> f32 {
        let beat = |rate: f32| (self.time * rate + self.id as f32 * 1.7 + offset).sin();
        let running = (self.pace - 1.0).clamp(0.0, 1.0);
        (self.pace * 2.5).min(1.0) * (beat(7.0) * (1.0 - running) * 0.7 + beat(14.0) * running)
    }

    fn legs(&self, geometry: &mut PaneGeometry, hip: Vec3, radius: f32, colours: [Color32; 2]) {
        for (fore, side) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
            let hip = hip * vec3(fore, side, 1.0) - Vec3::X * 0.05;
            let foot = vec3(hip.x + 0.16 * self.swing(fore * side * 1.57), hip.y, 0.0);
            self.rod(geometry, [hip, foot], [radius, radius * 0.6], colours);
        }
    }

    pub(super) fn draw(&self, geometry: &mut PaneGeometry, look: &Look) {
        match look.shape {
            Figure::Arrow => self.dart(geometry),
            Figure::Sheep => self.sheep(geometry),
            Figure::Wolf | Figure::Dog => self.wolf(geometry),
            Figure::Fish => self.fish(geometry, look.striped),
            Figure::Shark => self.shark(geometry),
            Figure::Person => self.person(geometry),
        }
    }

    /// The fewest triangles that still suggest its shape, for one in a multitude.
    pub(super) fn draw_low_detail(&self, geometry: &mut PaneGeometry, shape: Figure) {
        let CreatureColours { coat, markings } = self.colours;
        match shape {
            Figure::Arrow => self.dart(geometry),
            Figure::Fish | Figure::Shark => {
                let waist = vec3(-0.3, 0.0, 0.0);
                self.fin(
                    geometry,
                    [vec3(0.5, 0.0, 0.0), vec3(0.15, 0.06, 0.2), waist, vec3(0.15, -0.06, -0.2)],
                    coat,
                );
                self.fin(
                    geometry,
                    [waist * 0.7, vec3(-0.52, 0.06, 0.18), vec3(-0.52, -0.06, -0.18)],
                    coat,
                );
            }
            Figure::Person => {
                let aside = geometry.eye.right * self.axes.z_axis.length() * 0.15;
                let up = self.axes.z_axis;
                let body =
                    [(0.0, 0.0, markings), (1.0, 0.7, coat), (0.0, 1.0, coat), (-1.0, 0.7, coat)];
                geometry.fan(
                    DrawLayer::Solids,
                    body.map(|(x, z, colour)| {
                        vertex(self.at + aside * x + up * z, colour, Shading::Plain)
                    }),
                );
            }
            Figure::Sheep | Figure::Wolf | Figure::Dog => {
                let back = [(0.35, 0.0), (0.15, 0.26), (-0.4, 0.22), (-0.4, -0.22), (0.15, -0.26)];
                self.fin(geometry, back.map(|(x, y)| vec3(x, y, 0.4 - y * y * 3.0)), coat);
                self.fin(
                    geometry,
                    [vec3(0.58, 0.0, 0.42), vec3(0.28, 0.12, 0.5), vec3(0.28, -0.12, 0.5)],
                    markings,
                );
            }
        }
    }

    /// An arrowhead folded along its middle.
    fn dart(&self, geometry: &mut PaneGeometry) {
        let nose = self.point(vec3(0.55, 0.0, 0.05));
        let keel = self.point(vec3(-0.25, 0.0, 0.16));
        for side in [1.0, -1.0] {
            let shading = Shading::Lit(self.axes * vec3(0.0, side * 0.6, 1.0));
            let wing = [nose, keel, self.point(vec3(-0.45, side * 0.3, 0.0))];
            geometry.fan(DrawLayer::Solids, wing.map(|at| vertex(at, self.colours.coat, shading)));
        }
    }

    fn sheep(&self, geometry: &mut PaneGeometry) {
        let CreatureColours { coat: wool, markings: face } = self.colours;
        let grazing = self.animation.eating.clamp(0.0, 1.0);
        // One that is still and drowsy lies down.
        let lying = ((-0.25 - self.animation.arousal) * 8.0)
            .min(1.0 - self.pace * 20.0)
            .min(1.0 - grazing)
            .max(0.0);
        let bob = 0.025 * self.swing(0.0).abs() - 0.22 * lying;
        self.ellipsoid(geometry, vec3(-0.06, 0.0, 0.42 + bob), vec3(0.37, 0.25, 0.22), wool);
        let alert = 0.07 * self.animation.arousal.max(0.0) - 0.1 * lying;
        let head = vec3(0.38, 0.0, 0.56 + bob + alert).lerp(vec3(0.42, 0.0, 0.17), grazing);
        self.ellipsoid(geometry, head, vec3(0.15, 0.09, 0.095), face);
        if geometry.sides == 5 {
            return;
        }
        self.legs(geometry, vec3(0.2, 0.12, 0.3 + bob), 0.04, [face; 2]);
        for (x, y, z) in [(0.14, 0.1, 0.5), (-0.07, 0.13, 0.5), (-0.27, 0.1, 0.48)] {
            for side in [y, -y] {
                self.ellipsoid(geometry, vec3(x, side, z + bob), Vec3::splat(0.15), wool);
            }
        }
        self.ellipsoid(geometry, head + vec3(-0.08, 0.0, 0.06), Vec3::splat(0.085), wool);
        self.rod(
            geometry,
            [vec3(-0.4, 0.0, 0.5 + bob), vec3(-0.5, 0.0, 0.36 + bob)],
            [0.05, 0.03],
            [wool; 2],
        );
        for side in [0.05, -0.05] {
            let ear = [vec3(-0.04, side, 0.04), vec3(-0.06, side * 3.8, 0.02 + alert * 0.7)];
            self.rod(geometry, ear.map(|end| head + end), [0.04, 0.018], [face; 2]);
        }
    }

    fn wolf(&self, geometry: &mut PaneGeometry) {
        let CreatureColours { coat, markings: ruff } = self.colours;
        // It slinks when it creeps, and stretches out to run.
        let level = 0.36 + 0.02 * self.swing(0.0) - 0.04 * (self.pace * 3.0).min(1.0);
        self.ellipsoid(geometry, vec3(-0.08, 0.0, level), vec3(0.26, 0.085, 0.085), coat);
        self.ellipsoid(
            geometry,
            vec3(0.11, 0.0, level),
            vec3(0.15, 0.11, 0.12),
            coat.lerp_to_gamma(ruff, 0.25),
        );
        self.ellipsoid(geometry, vec3(0.21, 0.0, level + 0.02), vec3(0.08, 0.1, 0.105), ruff);
        let head = vec3(0.31, 0.0, level + 0.08);
        self.ellipsoid(geometry, head, vec3(0.085, 0.075, 0.07), coat);
        self.rod(
            geometry,
            [head + vec3(0.04, 0.0, -0.01), head + vec3(0.19, 0.0, -0.03)],
            [0.05, 0.02],
            [coat, ruff],
        );
        let tail = vec3(-0.45, 0.04 * self.swing(1.0), level - 0.05);
        self.rod(geometry, [vec3(-0.3, 0.0, level + 0.02), tail], [0.025, 0.055], [coat; 2]);
        self.rod(geometry, [tail, tail * vec3(1.3, 2.0, 0.85)], [0.055, 0.005], [coat, ruff]);
        self.legs(geometry, vec3(0.18, 0.06, level), 0.04, [coat, coat.lerp_to_gamma(ruff, 0.5)]);
        for side in [0.045, -0.045] {
            let ear = [vec3(-0.02, side, 0.04), vec3(-0.04, side * 1.5, 0.15)];
            self.rod(geometry, ear.map(|end| head + end), [0.035, 0.003], [coat; 2]);
            self.ellipsoid(
                geometry,
                head + vec3(0.06, side * 0.9, 0.03),
                Vec3::splat(0.013),
                rgb(0xffd45e),
            );
        }
    }

    /// A point on a swimmer's spine, down which a wave runs.
    fn spine(&self, x: f32, z: f32, rate: f32) -> Vec3 {
        let wave = (self.time * rate + self.id as f32 * 1.7 + x * 5.0).sin();
        vec3(x, wave * (0.5 - x).powi(2) * (0.04 + 0.03 * self.pace.min(2.5)), z)
    }

    /// A swimmer's body, through sections that each have an x, a half-height and a colour.
    fn hull<const N: usize>(
        &self,
        geometry: &mut PaneGeometry,
        rate: f32,
        slim: f32,
        sections: [(f32, f32, Color32); N],
    ) {
        let sections = sections.map(|(x, height, colour)| CrossSection {
            centre: self.point(self.spine(x, 0.0, rate)),
            u: self.axes.y_axis * height * slim,
            v: self.axes.z_axis * height,
            colour,
        });
        let even_sides = geometry.sides.min(8) / 2 * 2;
        geometry.tube(even_sides, &sections);
    }

    fn fish(&self, geometry: &mut PaneGeometry, striped: bool) {
        let CreatureColours { coat, markings: fins } = self.colours;
        let spine = |x, z| self.spine(x, z, 11.0);
        if striped && geometry.sides > 5 {
            let edges = [
                (0.5, 0.01),
                (0.42, 0.11),
                (0.28, 0.2),
                (0.18, 0.23),
                (0.02, 0.23),
                (-0.09, 0.19),
                (-0.3, 0.04),
            ];
            for (band, ends) in edges.windows(2).enumerate() {
                let colour = if band == 2 || band == 4 { fins } else { coat };
                let sections = [ends[0], ends[1]].map(|(x, height)| (x, height, colour));
                self.hull(geometry, 11.0, 0.45, sections);
            }
        } else {
            let outline = [(0.5, 0.01), (0.38, 0.13), (0.15, 0.21), (-0.1, 0.16), (-0.3, 0.035)];
            self.hull(geometry, 11.0, 0.45, outline.map(|(x, height)| (x, height, coat)));
        }
        let fins = if striped { coat } else { fins };
        self.fin(
            geometry,
            [spine(-0.42, 0.0), spine(-0.54, 0.21), spine(-0.26, 0.0), spine(-0.54, -0.21)],
            fins,
        );
        if geometry.sides > 5 {
            for (side, z) in [(1.0, 0.33), (-1.0, -0.28)] {
                self.fin(
                    geometry,
                    [spine(0.22, z * 0.5), spine(-0.12, z), spine(-0.2, z * 0.25)],
                    fins,
                );
                self.ellipsoid(geometry, vec3(0.36, side * 0.05, 0.04), Vec3::splat(0.03), DARK);
            }
        }
    }

    fn shark(&self, geometry: &mut PaneGeometry) {
        let CreatureColours { coat, markings: belly } = self.colours;
        let spine = |x, z| self.spine(x, z, 4.5);
        let outline = [
            (0.5, 0.004),
            (0.43, 0.042),
            (0.3, 0.075),
            (0.12, 0.09),
            (-0.1, 0.068),
            (-0.26, 0.036),
            (-0.38, 0.015),
        ];
        self.hull(geometry, 4.5, 0.9, outline.map(|(x, height)| (x, height, coat)));
        self.ellipsoid(geometry, vec3(0.18, 0.0, -0.03), vec3(0.27, 0.072, 0.064), belly);
        let fins = coat.lerp_to_gamma(DARK, 0.25);
        self.fin(
            geometry,
            [spine(-0.43, 0.0), spine(-0.55, 0.2), spine(-0.34, 0.0), spine(-0.48, -0.11)],
            fins,
        );
        self.fin(geometry, [spine(0.17, 0.07), spine(0.0, 0.22), spine(0.01, 0.06)], fins);
        self.fin(geometry, [spine(-0.19, 0.04), spine(-0.26, 0.08), spine(-0.25, 0.03)], fins);
        for side in [1.0, -1.0] {
            let fin = [vec3(0.26, 0.05, -0.03), vec3(0.07, 0.26, -0.1), vec3(0.14, 0.05, -0.03)];
            self.fin(geometry, fin.map(|at| at * vec3(1.0, side, 1.0)), fins);
            self.ellipsoid(geometry, vec3(0.41, side * 0.04, 0.012), Vec3::splat(0.009), DARK);
        }
    }

    /// Low spirits bow the head and shorten the step. High ones put a spring in it and swing the arms.
    fn person(&self, geometry: &mut PaneGeometry) {
        const SKINS: [u32; 4] = [0xf0c8a0, 0xc68e62, 0x8d5a3b, 0xe2b088];
        const HAIRS: [u32; 5] = [0x2a1f1a, 0x5b3a22, 0x17161a, 0xb98f4a, 0x8b8b8b];
        let CreatureColours { coat: shirt, markings: trousers } = self.colours;
        let AnimationState { pleasure, arousal, encounter, .. } = self.animation;
        let skin = rgb(SKINS[self.id as usize % SKINS.len()]);
        let stoop = (-pleasure * 1.6).clamp(-0.2, 1.0);
        let vigour = (1.0 + arousal + 0.5 * pleasure).clamp(0.35, 1.8);
        let lift = 0.02 * vigour * self.swing(1.57).abs();
        let shoulders = vec3(0.07 * stoop, 0.0, 0.74 + lift - 0.03 * stoop);
        let head = shoulders + vec3(0.08 * stoop, 0.0, 0.16 - 0.05 * stoop);
        self.ellipsoid(geometry, shoulders * vec3(0.5, 0.0, 0.82), vec3(0.105, 0.14, 0.22), shirt);
        self.ellipsoid(geometry, head, Vec3::splat(0.092), skin);
        for side in [1.0, -1.0] {
            let stride = self.swing(0.0) * side * vigour;
            let leg = [vec3(0.0, side * 0.06, 0.48), vec3(0.2 * stride, side * 0.06, 0.0)];
            self.rod(geometry, leg, [0.062, 0.042], [trousers; 2]);
            let reach = match encounter {
                Some(_) if side < 0.0 => {
                    vec3(0.28, 0.06, -0.06 + 0.06 * (self.time * 5.0 + self.id as f32).sin())
                }
                _ => vec3(-0.17 * stride, side * 0.04, -0.3),
            };
            let shoulder = shoulders + Vec3::Y * side * 0.125;
            self.rod(geometry, [shoulder, shoulder + reach], [0.045, 0.03], [shirt, skin]);
        }
        if geometry.sides > 5 {
            let hair = rgb(HAIRS[self.id as usize % HAIRS.len()]);
            self.ellipsoid(geometry, head + vec3(-0.025, 0.0, 0.028), Vec3::splat(0.088), hair);
        }
    }
}
