//! Refusing a value of the wrong type or out of range, in the same words for parameters and curves.

use crate::Problem;
use serde_json::Value;

pub(crate) fn mismatch(expected: &str, found: &Value) -> Problem {
    let described = match found {
        Value::String(text) => format!("the text \"{text}\""),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "a table".to_owned(),
        other => other.to_string(),
    };
    let quoted = found
        .as_str()
        .is_some_and(|text| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok());
    let help =
        if quoted { "remove the quotes".to_owned() } else { format!("write {expected} here") };
    Problem::new(format!("expected {expected}, found {described}")).help(help)
}

/// Refuses a value outside `least..=most`. An end beyond ±10³⁰ is no end.
pub(crate) fn check_range(value: f64, least: f64, most: f64) -> Result<(), Problem> {
    // Defaults and curves pass through single precision, where 0.1 is a little more than 0.1.
    let within = if value.fract() == 0.0 {
        (least..=most).contains(&value)
    } else {
        (least as f32..=most as f32).contains(&(value as f32))
    };
    if within {
        return Ok(());
    }
    let allowed = allowed(least, most).unwrap_or_default();
    Err(Problem::new(format!("{} is out of range", plain(value)))
        .help(format!("give a value {allowed}")))
}

/// A range in words, unless it is open at both ends.
pub fn allowed(least: f64, most: f64) -> Option<String> {
    match (least > -1e30, most < 1e30) {
        (true, true) => Some(format!("from {} to {}", plain(least), plain(most))),
        (true, false) => Some(format!("from {} up", plain(least))),
        (false, true) => Some(format!("up to {}", plain(most))),
        (false, false) => None,
    }
}

/// A number as a person would type it, without the noise that single precision adds.
pub fn plain(value: f64) -> String {
    match value.abs() {
        _ if value.fract() == 0.0 => value.to_string(),
        ..1e-4 => format!("{:e}", value as f32),
        _ => (value as f32).to_string(),
    }
}
