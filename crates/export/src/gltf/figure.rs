//! The default shapes: a few faceted ellipsoids for each figure, with limbs that swing.

use super::mesh::MeshPart;
use glam::Vec3;
use limbic_engine::{Figure, Look};
use std::f32::consts::{PI, TAU};

const SIDES: u32 = 8;
const RINGS: u32 = 5;
const DARK: [u8; 3] = [43, 38, 35];

/// It is measured in lengths of the creature, with y up and z ahead.
struct Ellipsoid {
    centre: Vec3,
    radii: Vec3,
    is_dark: bool,
    swing: Swing,
}

#[derive(Clone, Copy)]
enum Swing {
    Still,
    /// Its foot goes this far ahead. The ellipsoid is one of a pair, and its twin goes as far back.
    Limb(f32),
    /// It bends aside, the more the further back.
    Tail,
}

fn ellipsoids(figure: Figure) -> Vec<Ellipsoid> {
    use Swing::{Limb, Still, Tail};
    match figure {
        Figure::Arrow => vec![
            Ellipsoid::coat([0.0, 0.0, 0.0], [0.1, 0.08, 0.5], Still),
            Ellipsoid::coat([0.0, 0.0, -0.28], [0.32, 0.04, 0.16], Still),
            Ellipsoid::dark([0.0, 0.0, 0.4], [0.08, 0.07, 0.1], Still),
        ],
        Figure::Sheep => vec![
            Ellipsoid::coat([0.0, 0.44, -0.08], [0.24, 0.23, 0.42], Still),
            Ellipsoid::dark([0.0, 0.56, 0.37], [0.08, 0.09, 0.15], Still),
            Ellipsoid::dark([0.0, 0.6, 0.31], [0.16, 0.025, 0.035], Still),
            Ellipsoid::dark([0.11, 0.18, 0.13], [0.04, 0.18, 0.04], Limb(0.14)),
            Ellipsoid::dark([0.11, 0.18, -0.29], [0.04, 0.18, 0.04], Limb(-0.14)),
        ],
        Figure::Wolf | Figure::Dog => vec![
            Ellipsoid::coat([0.0, 0.33, 0.0], [0.1, 0.11, 0.32], Still),
            Ellipsoid::coat([0.0, 0.42, 0.35], [0.065, 0.065, 0.15], Still),
            Ellipsoid::coat([0.0, 0.33, -0.38], [0.03, 0.035, 0.13], Tail),
            Ellipsoid::dark([0.05, 0.16, 0.17], [0.028, 0.16, 0.032], Limb(0.14)),
            Ellipsoid::dark([0.05, 0.16, -0.18], [0.028, 0.16, 0.032], Limb(-0.14)),
        ],
        Figure::Fish => vec![
            Ellipsoid::coat([0.0, 0.0, 0.1], [0.09, 0.24, 0.4], Tail),
            Ellipsoid::coat([0.0, 0.0, -0.38], [0.015, 0.2, 0.12], Tail),
            Ellipsoid::dark([0.0, 0.05, 0.34], [0.08, 0.035, 0.035], Still),
        ],
        Figure::Shark => vec![
            Ellipsoid::coat([0.0, 0.0, 0.04], [0.08, 0.09, 0.46], Tail),
            Ellipsoid::coat([0.0, 0.03, -0.44], [0.01, 0.16, 0.06], Tail),
            Ellipsoid::coat([0.0, 0.1, 0.04], [0.01, 0.11, 0.07], Still),
            Ellipsoid::coat([0.0, -0.04, 0.16], [0.22, 0.01, 0.06], Still),
        ],
        Figure::Person => vec![
            Ellipsoid::coat([0.0, 1.9, 0.0], [0.33, 0.62, 0.22], Still),
            Ellipsoid::dark([0.0, 2.68, 0.05], [0.17, 0.2, 0.2], Still),
            Ellipsoid::dark([0.15, 0.78, 0.0], [0.13, 0.78, 0.14], Limb(0.5)),
            Ellipsoid::coat([0.38, 1.8, 0.0], [0.08, 0.52, 0.09], Limb(-0.3)),
        ],
    }
}

/// A figure's length in metres and its colour, unless the scenario gives others.
struct UsualLook {
    length: f32,
    colour: [u8; 3],
}

fn usual(figure: Figure) -> UsualLook {
    match figure {
        Figure::Arrow => UsualLook { length: 1.0, colour: [233, 236, 230] },
        Figure::Sheep => UsualLook { length: 1.3, colour: [246, 242, 230] },
        Figure::Wolf | Figure::Dog => UsualLook { length: 1.8, colour: [75, 77, 85] },
        Figure::Fish => UsualLook { length: 0.3, colour: [242, 193, 78] },
        Figure::Shark => UsualLook { length: 2.5, colour: [167, 180, 189] },
        Figure::Person => UsualLook { length: 0.6, colour: [223, 230, 240] },
    }
}

pub(super) fn length(look: &Look) -> f32 {
    look.length.filter(|length| *length > 0.0).unwrap_or(usual(look.shape).length)
}

/// The coat, and the dark parts if there are any.
pub(super) fn parts(look: &Look) -> Vec<MeshPart> {
    let mut parts = [look.colour.unwrap_or(usual(look.shape).colour), DARK].map(|colour| {
        // glTF's colours are linear.
        let [red, green, blue] = colour.map(|byte| libm::powf(f32::from(byte) / 255.0, 2.2));
        MeshPart { colour: [red, green, blue, 1.0], ..MeshPart::default() }
    });
    for ellipsoid in ellipsoids(look.shape) {
        let sides: &[f32] =
            if matches!(ellipsoid.swing, Swing::Limb(_)) { &[1.0, -1.0] } else { &[1.0] };
        for side in sides.iter() {
            ellipsoid.add(&mut parts[usize::from(ellipsoid.is_dark)], *side, length(look))
        }
    }
    parts.into_iter().filter(|part| !part.indices.is_empty()).collect()
}

impl Ellipsoid {
    fn coat(centre: [f32; 3], radii: [f32; 3], swing: Swing) -> Self {
        Self { centre: centre.into(), radii: radii.into(), is_dark: false, swing }
    }

    fn dark(centre: [f32; 3], radii: [f32; 3], swing: Swing) -> Self {
        Self { is_dark: true, ..Self::coat(centre, radii, swing) }
    }

    fn add(&self, part: &mut MeshPart, side: f32, length: f32) {
        let centre = self.centre.with_x(self.centre.x * side);
        let radii = self.radii;
        let first = part.positions.len() as u32;
        let around = |ring: u32| if ring.is_multiple_of(RINGS) { 1 } else { SIDES };
        for (ring, step) in
            (0..=RINGS).flat_map(|ring| (0..around(ring)).map(move |step| (ring, step)))
        {
            let (wide, along) = libm::sincosf(PI * ring as f32 / RINGS as f32);
            let (up, across) = libm::sincosf(TAU * step as f32 / SIDES as f32);
            let unit = Vec3::new(across * wide, up * wide, along);
            let point = centre + unit * radii;
            let swing = match self.swing {
                Swing::Still => Vec3::ZERO,
                Swing::Limb(reach) => Vec3::Z * reach * side * (1.0 - unit.y) / 2.0,
                Swing::Tail => Vec3::X * 0.6 * point.z.min(0.0) * point.z,
            };
            part.positions.push((point * length).to_array());
            part.swing.push((swing * length).to_array());
        }
        let vertex =
            |ring: u32, step: u32| first + (0..ring).map(around).sum::<u32>() + step % around(ring);
        for ring in 0..RINGS {
            for step in 0..SIDES {
                let a = vertex(ring, step);
                let b = vertex(ring + 1, step);
                let c = vertex(ring + 1, step + 1);
                let d = vertex(ring, step + 1);
                // At a pole, one of the two triangles has no area.
                if b != c {
                    part.indices.extend([a, b, c]);
                }
                if a != d {
                    part.indices.extend([a, c, d]);
                }
            }
        }
    }
}
