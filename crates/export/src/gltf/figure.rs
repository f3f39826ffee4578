//! The default shapes: a few faceted ellipsoids for each figure, with limbs that swing.

use super::mesh::MeshPart;
use glam::Vec3;
use limbic_engine::{Figure, Look};
use std::f32::consts::{PI, TAU};

const SIDES: u32 = 8;
const RINGS: u32 = 5;
const DARK: [u8; 3] = [43, 38, 35];

/// An ellipsoid, in lengths of the creature, with y up and z ahead: its centre, its radii, and whether it
/// is dark.
struct Ellipsoid([f32; 3], [f32; 3], bool, Swing);

#[derive(Clone, Copy)]
enum Swing {
    Still,
    /// Its foot goes this far ahead. The ellipsoid is one of a pair, and its twin goes as far back.
    Limb(f32),
    /// It bends aside, the more the further back.
    Tail,
}

fn ellipsoids(figure: Figure) -> &'static [Ellipsoid] {
    use Swing::{Limb, Still, Tail};
    match figure {
        Figure::Arrow => &[
            Ellipsoid([0.0, 0.0, 0.0], [0.1, 0.08, 0.5], false, Still),
            Ellipsoid([0.0, 0.0, -0.28], [0.32, 0.04, 0.16], false, Still),
            Ellipsoid([0.0, 0.0, 0.4], [0.08, 0.07, 0.1], true, Still),
        ],
        Figure::Sheep => &[
            Ellipsoid([0.0, 0.44, -0.08], [0.24, 0.23, 0.42], false, Still),
            Ellipsoid([0.0, 0.56, 0.37], [0.08, 0.09, 0.15], true, Still),
            Ellipsoid([0.0, 0.6, 0.31], [0.16, 0.025, 0.035], true, Still),
            Ellipsoid([0.11, 0.18, 0.13], [0.04, 0.18, 0.04], true, Limb(0.14)),
            Ellipsoid([0.11, 0.18, -0.29], [0.04, 0.18, 0.04], true, Limb(-0.14)),
        ],
        Figure::Wolf | Figure::Dog => &[
            Ellipsoid([0.0, 0.33, 0.0], [0.1, 0.11, 0.32], false, Still),
            Ellipsoid([0.0, 0.42, 0.35], [0.065, 0.065, 0.15], false, Still),
            Ellipsoid([0.0, 0.33, -0.38], [0.03, 0.035, 0.13], false, Tail),
            Ellipsoid([0.05, 0.16, 0.17], [0.028, 0.16, 0.032], true, Limb(0.14)),
            Ellipsoid([0.05, 0.16, -0.18], [0.028, 0.16, 0.032], true, Limb(-0.14)),
        ],
        Figure::Fish => &[
            Ellipsoid([0.0, 0.0, 0.1], [0.09, 0.24, 0.4], false, Tail),
            Ellipsoid([0.0, 0.0, -0.38], [0.015, 0.2, 0.12], false, Tail),
            Ellipsoid([0.0, 0.05, 0.34], [0.08, 0.035, 0.035], true, Still),
        ],
        Figure::Shark => &[
            Ellipsoid([0.0, 0.0, 0.04], [0.08, 0.09, 0.46], false, Tail),
            Ellipsoid([0.0, 0.03, -0.44], [0.01, 0.16, 0.06], false, Tail),
            Ellipsoid([0.0, 0.1, 0.04], [0.01, 0.11, 0.07], false, Still),
            Ellipsoid([0.0, -0.04, 0.16], [0.22, 0.01, 0.06], false, Still),
        ],
        Figure::Person => &[
            Ellipsoid([0.0, 1.9, 0.0], [0.33, 0.62, 0.22], false, Still),
            Ellipsoid([0.0, 2.68, 0.05], [0.17, 0.2, 0.2], true, Still),
            Ellipsoid([0.15, 0.78, 0.0], [0.13, 0.78, 0.14], true, Limb(0.5)),
            Ellipsoid([0.38, 1.8, 0.0], [0.08, 0.52, 0.09], false, Limb(-0.3)),
        ],
    }
}

/// A figure's length in metres and its colour, unless the scenario gives others.
fn usual(figure: Figure) -> (f32, [u8; 3]) {
    match figure {
        Figure::Arrow => (1.0, [233, 236, 230]),
        Figure::Sheep => (1.3, [246, 242, 230]),
        Figure::Wolf | Figure::Dog => (1.8, [75, 77, 85]),
        Figure::Fish => (0.3, [242, 193, 78]),
        Figure::Shark => (2.5, [167, 180, 189]),
        Figure::Person => (0.6, [223, 230, 240]),
    }
}

pub(super) fn length(look: &Look) -> f32 {
    look.length.filter(|length| *length > 0.0).unwrap_or(usual(look.shape).0)
}

/// The coat, and the dark parts if there are any.
pub(super) fn parts(look: &Look) -> Vec<MeshPart> {
    let mut parts = [look.colour.unwrap_or(usual(look.shape).1), DARK].map(|colour| {
        // glTF's colours are linear.
        let [red, green, blue] = colour.map(|byte| libm::powf(f32::from(byte) / 255.0, 2.2));
        MeshPart { colour: [red, green, blue, 1.0], ..MeshPart::default() }
    });
    for ellipsoid in ellipsoids(look.shape) {
        let sides: &[f32] =
            if matches!(ellipsoid.3, Swing::Limb(_)) { &[1.0, -1.0] } else { &[1.0] };
        sides.iter().for_each(|side| {
            ellipsoid.add(&mut parts[usize::from(ellipsoid.2)], *side, length(look))
        });
    }
    parts.into_iter().filter(|part| !part.indices.is_empty()).collect()
}

impl Ellipsoid {
    fn add(&self, part: &mut MeshPart, side: f32, length: f32) {
        let (centre, radii) = (Vec3::from(self.0).with_x(self.0[0] * side), Vec3::from(self.1));
        let first = part.positions.len() as u32;
        let around = |ring: u32| if ring.is_multiple_of(RINGS) { 1 } else { SIDES };
        for (ring, step) in
            (0..=RINGS).flat_map(|ring| (0..around(ring)).map(move |step| (ring, step)))
        {
            let (wide, along) = libm::sincosf(PI * ring as f32 / RINGS as f32);
            let (up, across) = libm::sincosf(TAU * step as f32 / SIDES as f32);
            let unit = Vec3::new(across * wide, up * wide, along);
            let point = centre + unit * radii;
            let swing = match self.3 {
                Swing::Still => Vec3::ZERO,
                Swing::Limb(reach) => Vec3::Z * reach * side * (1.0 - unit.y) / 2.0,
                Swing::Tail => Vec3::X * 0.6 * point.z.min(0.0) * point.z,
            };
            part.positions.push((point * length).to_array());
            part.swing.push((swing * length).to_array());
        }
        let vertex =
            |ring: u32, step: u32| first + (0..ring).map(around).sum::<u32>() + step % around(ring);
        for (ring, step) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |step| (ring, step))) {
            let [a, b, c, d] =
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, by)| vertex(ring + on, step + by));
            part.indices.extend(
                [[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| b != c && a != c).flatten(),
            );
        }
    }
}
