//! Choosing the 256 colours of a GIF's frame.

use glam::IVec3;

/// A palette of RGB, and an index into it for each of these RGB pixels.
///
/// The usual quantisers spend the palette on shades of grass, and turn grey the few small marks that carry
/// the meaning. This one adds whichever colour is worst served so far, and common ones count only a little more.
pub(super) fn quantise(pixels: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let pixels = pixels.as_chunks::<3>().0;
    let bin = |pixel: &[u8; 3]| pixel.iter().fold(0, |bin, part| bin << 6 | usize::from(part >> 2));
    let mut counts = vec![0_u32; 1 << 18];
    for pixel in pixels {
        counts[bin(pixel)] += 1;
    }
    let used: Vec<usize> = (0..counts.len()).filter(|bin| counts[*bin] > 0).collect();
    let colours: Vec<IVec3> = used
        .iter()
        .map(|bin| [12, 6, 0].map(|shift| (bin >> shift & 63) as i32 * 4 + 2).into())
        .collect();
    let weights: Vec<i64> = used.iter().map(|bin| counts[*bin].isqrt().into()).collect();
    let mut palette = Vec::new();
    let mut indices = vec![0; counts.len()];
    let mut errors = vec![i32::MAX; used.len()];
    for index in 0..=u8::MAX {
        let Some(worst) = (0..used.len()).max_by_key(|at| i64::from(errors[*at]) * weights[*at])
        else {
            break;
        };
        palette.extend(colours[worst].to_array().map(|part| part as u8));
        for (at, colour) in colours.iter().enumerate() {
            let error = colour.distance_squared(colours[worst]);
            if error < errors[at] {
                errors[at] = error;
                indices[used[at]] = index;
            }
        }
    }
    (palette, pixels.iter().map(|pixel| indices[bin(pixel)]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_bright_marks_keep_their_colours_on_a_wide_field() {
        let field = (0..200_000_u32)
            .map(|at| [60 + at % 37, 100 + at % 41, 55 + at % 13].map(|part| part as u8));
        let marks = [[255, 95, 86], [255, 201, 77], [98, 181, 255]];
        let pixels: Vec<[u8; 3]> = marks.repeat(40).into_iter().chain(field).collect();
        let (palette, indices) = quantise(pixels.as_flattened());
        for (pixel, index) in pixels.iter().zip(indices) {
            let shown = palette.as_chunks::<3>().0[usize::from(index)];
            assert!(
                pixel.iter().zip(shown).all(|(part, shown)| part.abs_diff(shown) < 8),
                "{pixel:?} as {shown:?}"
            );
        }
    }
}
