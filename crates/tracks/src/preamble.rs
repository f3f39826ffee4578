//! What the titles and comments above a table say about its rate and its unit.

use crate::Unit;

/// Something that a file says, and the offset of the line that says it.
pub(crate) type Stated<T> = Option<(T, usize)>;

/// Each line with its offset. Any of the three kinds of line end ends one.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let placed = text.split(['\n', '\r']).scan(0, |next, line| {
        let offset = std::mem::replace(next, *next + line.len() + 1);
        Some((offset, line))
    });
    placed.filter(|(_, line)| !line.trim().is_empty())
}

pub(crate) fn rate(preamble: &str) -> Stated<f64> {
    lines(preamble).find_map(|(offset, line)| Some((rate_in(&line.to_lowercase())?, offset)))
}

pub(crate) fn unit(preamble: &str) -> Stated<Unit> {
    lines(preamble).find_map(|(offset, line)| Some((unit_in(&line.to_lowercase())?, offset)))
}

/// Reads `framerate: 25`, `fps = 29,97` or `filmed at 25 fps`.
fn rate_in(line: &str) -> Option<f64> {
    let numeric = |letter: char| letter.is_ascii_digit() || ".,".contains(letter);
    let number = |digits: &str| digits.trim_matches(['.', ',']).replace(',', ".").parse().ok();
    let after = |key: &&str| {
        let (_, rest) = line.split_once(key)?;
        let rest = rest.trim_start_matches(|letter| " \t:=;,\"()[]".contains(letter));
        number(rest.split(|letter| !numeric(letter)).next()?)
    };
    let before = || {
        let (start, _) = line.split_once("fps")?;
        number(start.trim_end().rsplit(|letter| !numeric(letter)).next()?)
    };
    let labelled = ["framerate", "frame rate", "frame_rate", "frames per second"];
    let rate = labelled.iter().find_map(after).or_else(|| after(&"fps")).or_else(before);
    rate.filter(|rate| *rate > 0.0)
}

/// Reads `x/cm`, `unit: cm` or `coordinates (in metres)`.
fn unit_in(line: &str) -> Option<Unit> {
    let words: Vec<_> = line
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let of_positions = ["coordinates", "positions", "x"].iter().any(|word| words.contains(word));
    words.windows(2).find_map(|pair| match pair[0] {
        "x" | "unit" | "units" => Unit::named(pair[1]),
        "in" if of_positions => Unit::named(pair[1]),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_found_however_it_is_put() {
        for line in ["# framerate: 12.5 fps", "fps=12,5", "frame rate;12.5;;", "trial 3 at 12.5fps"]
        {
            assert_eq!(rate_in(line), Some(12.5), "{line}");
        }
        assert_eq!(rate_in("trial 3, with an unknown frame rate"), None);
    }

    #[test]
    fn a_unit_must_be_said_of_the_positions() {
        let found = ["# id frame x/cm", "#x,y,z: coordinates (in metres)", "body length in mm"];
        assert_eq!(found.map(unit_in), [Unit::named("cm"), Unit::named("m"), None]);
    }
}
