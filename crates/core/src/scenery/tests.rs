use super::*;
use crate::Random;

const FIELD: Space = Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: false };

#[test]
fn distances_to_each_kind_of_solid() {
    let point = Vec3::new(4.0, 5.0, 0.0);
    let distance = |solid: Solid| solid.surface(&FIELD, point).distance;
    assert_eq!(distance(Solid::Round { at: Vec3::new(1.0, 1.0, 0.0), radius: 2.0 }), 3.0);
    assert_eq!(distance(Solid::Block { at: Vec3::ZERO, size: Vec3::new(2.0, 2.0, 0.0) }), 5.0);
    assert_eq!(distance(Solid::Block { at: Vec3::ZERO, size: Vec3::new(20.0, 14.0, 0.0) }), -2.0);
    assert_eq!(distance(Solid::Fence { from: Vec2::ZERO, to: Vec2::new(10.0, 0.0) }), 4.95);
}

#[test]
fn the_index_finds_what_a_full_scan_finds() {
    let mut random = Random::keyed(1, 0, 0, 0);
    let mut anywhere = || Vec3::new(random.between(-50.0, 50.0), random.between(-50.0, 50.0), 0.0);
    let space = Space { wraps: true, ..FIELD };
    let mut solids = Vec::new();
    for _ in 0..100 {
        let at = anywhere();
        let other = anywhere();
        solids.push(Solid::Round { at: anywhere(), radius: 1.5 });
        solids.push(Solid::Block { at: anywhere(), size: other.abs() * 0.4 });
        solids.push(Solid::Fence { from: at.truncate(), to: other.truncate() });
    }
    let index = Solids::new(space, &solids, 4.0);
    for point in std::iter::repeat_with(anywhere).take(500) {
        let mut found = Vec::new();
        index.surfaces(point, 4.0, |surface| found.push(surface));
        let scanned = solids.iter().map(|solid| solid.surface(&space, point));
        assert_eq!(found, scanned.filter(|surface| surface.distance < 4.0).collect::<Vec<_>>());
    }
}

/// A form of any kind near the middle of a world.
fn any_form(random: &mut Random, height: f32) -> Form {
    let mut point = |reach: f32| {
        let [x, y, z] = [reach, reach, height * 0.1].map(|reach| random.between(-reach, reach));
        Vec3::new(x, y, z)
    };
    let (at, size) = (point(35.0), point(8.0).abs() + Vec3::new(0.2, 0.2, height * 0.01));
    match (random.unit() * 4.0) as u8 {
        0 => Form::Round { at, radius: size.x },
        1 => Form::Block { at, size, axis: Vec2::from_angle(random.between(0.0, 6.0)) },
        2 => Form::Fence { from: at.truncate(), to: (at + size).truncate() },
        _ => {
            let corner = |turn: u8| {
                at.truncate() + Vec2::from_angle(f32::from(turn) * 0.9) * random.between(1.0, 8.0)
            };
            Form::Polygon(Polygon::new(&(0..7).map(corner).collect::<Vec<_>>()).unwrap())
        }
    }
}

/// How far a ray goes before it touches a form, found by stepping along it by the distance to the nearest one.
/// Gives that and how squarely it met the form, which is near 0 for a ray that only grazes.
fn march(space: &Space, forms: &[Form], from: Vec3, offset: Vec3) -> (Option<f32>, f32) {
    let mut gone = 0.0;
    while gone < offset.length() {
        let at = space.confine(from + offset.normalize() * gone);
        let surfaces = forms.iter().map(|form| form.surface(space, at));
        let nearest = surfaces.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap();
        if nearest.distance < 1e-4 {
            return (Some(gone), -nearest.normal.dot(offset.normalize()));
        }
        gone += nearest.distance;
    }
    (None, 1.0)
}

#[test]
fn a_ray_hits_what_marching_along_it_hits() {
    let mut hits = 0;
    for seed in 0..24 {
        let mut random = Random::keyed(seed, 0, 0, 0);
        let height = if seed % 3 == 0 { 30.0 } else { 0.0 };
        let space = Space { size: FIELD.size.with_z(height), wraps: seed % 2 == 0 };
        let forms: Vec<_> = (0..25).map(|_| any_form(&mut random, height)).collect();
        let barriers = forms.iter().map(|form| Barrier::new(form.clone(), true)).collect();
        let solids = Solids::of_barriers(space, barriers, [1.0, 5.0, 30.0][seed as usize / 8]);
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| {
                space.size * Vec3::from_array([(); 3].map(|()| random.between(-0.5, 0.5)))
            });
            let offset = space.offset(from, to);
            let (expected, squareness) = march(&space, &forms, from, offset);
            if expected == Some(0.0) || squareness < 0.1 {
                continue;
            }
            let cast = solids.cast(from, offset).map(|hit| hit.distance);
            let agrees = cast.zip(expected).map_or(cast == expected, |(a, b)| (a - b).abs() < 0.01);
            assert!(agrees, "seed {seed}: from {from} by {offset}, {cast:?} is not {expected:?}");
            assert_eq!(solids.blocks(from, offset), expected.is_some());
            hits += usize::from(expected.is_some());
        }
    }
    assert!((1000..4000).contains(&hits), "{hits}");
}
