//! Separate groups: two animals are in one group if a chain of short links joins them.

use super::Sample;
use super::frame::FEW;
use limbic_core::Space;
use limbic_core::host::CellSort;

/// The size of each group, where a link is at most `link` metres long. A lone animal is a group.
pub(super) fn sizes(frame: &[Sample], space: &Space, link: f32) -> Vec<usize> {
    let mut sort = CellSort::default();
    let crowd = (frame.len() > FEW).then(|| {
        let points: Vec<_> = frame.iter().map(|sample| sample.position).collect();
        sort.sort_points(space, link, &points);
        sort.parts().crowd(*space)
    });
    let mut reached = vec![false; frame.len()];
    let mut found = Vec::with_capacity(frame.len());
    let mut sizes = Vec::new();
    for first in 0..frame.len() {
        if std::mem::replace(&mut reached[first], true) {
            continue;
        }
        let start = found.len();
        let mut next = found.len();
        found.push(first);
        while next < found.len() && found.len() < frame.len() {
            let here = frame[found[next]].position;
            let mut join = |other: usize| {
                let near =
                    || space.offset(here, frame[other].position).length_squared() <= link * link;
                if !reached[other] && near() {
                    reached[other] = true;
                    found.push(other);
                }
            };
            match &crowd {
                Some(crowd) => crowd.spans(here, link, |span| {
                    for other in crowd.ids()[span].iter() {
                        join(*other as usize);
                    }
                }),
                None => (0..frame.len()).for_each(join),
            }
            next += 1;
        }
        sizes.push(found.len() - start);
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn chains_join_and_gaps_part_among_few_or_many_and_across_a_wrapping_edge() {
        for rows in [1, 30] {
            let places = [-49.5, -20.0, -19.0, -18.0, 0.0, 49.5].into_iter();
            let places = places.flat_map(|x| (0..rows).map(move |y| Vec3::new(x, y as f32, 0.0)));
            let frame: Vec<_> =
                places.map(|position| Sample { id: 0, position, velocity: Vec3::ZERO }).collect();
            let sizes =
                |wraps| sizes(&frame, &Space { size: Vec3::new(100.0, 100.0, 0.0), wraps }, 1.2);
            assert_eq!(sizes(false), [rows, 3 * rows, rows, rows]);
            assert_eq!(sizes(true), [2 * rows, 3 * rows, rows]);
        }
    }
}
