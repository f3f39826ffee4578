//! The text format of Forschungszentrum Jülich's pedestrian experiments, which PedPy and JuPedSim read.

use crate::resample::ResampledTracks;
use std::fmt::Write;

pub(crate) fn write(resampled: &ResampledTracks) -> Vec<u8> {
    // Readers search the comments for words, so no name from the scenario goes in them.
    let mut text = format!(
        "# Limbic {}\n# framerate: {} fps\n# id frame x/m y/m z/m\n",
        env!("CARGO_PKG_VERSION"),
        (resampled.fps * 1e9).round() / 1e9
    );
    for pose in resampled.lives().into_iter().flatten() {
        // Adding zero turns −0 into 0.
        let [x, y, z] = (pose.position + 0.0).to_array();
        let id = resampled.ids[pose.animal as usize];
        _ = writeln!(text, "{id}\t{}\t{x}\t{y}\t{z}", pose.frame);
    }
    text.into()
}
