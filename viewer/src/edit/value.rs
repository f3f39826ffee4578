//! Values in a scenario: finding, comparing, rounding and replacing them.

use serde_json::Value;

/// A new value for one key of a scenario.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edit {
    pub(crate) path: Vec<String>,
    pub(crate) value: Value,
}

/// What lies at a path, or null.
pub(super) fn at<'a>(value: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(value, |value, key| match (value, key.parse::<usize>()) {
        (Value::Array(_), Ok(index)) => &value[index],
        _ => &value[key],
    })
}

/// Whether two values are equal in single precision, which is what models read.
pub(super) fn nearly_equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(_), Value::Number(_)) if one.is_f64() || other.is_f64() => {
            one.as_f64().map(|one| one as f32) == other.as_f64().map(|other| other as f32)
        }
        (Value::Array(ones), Value::Array(others)) => {
            ones.len() == others.len() && ones.iter().zip(others).all(|(a, b)| nearly_equal(a, b))
        }
        (Value::Object(ones), Value::Object(others)) => {
            ones.len() == others.len()
                && ones.iter().all(|(key, one)| nearly_equal(one, &other[key]))
        }
        _ => one == other,
    }
}

/// A dragged number, rounded to a hundredth or so of the `span` that it was dragged over.
pub(crate) fn rounded(number: f32, span: f32) -> Value {
    let per_unit = 10_f64.powi(2 - f64::from(span.abs()).max(1e-12).log10().round() as i32);
    Value::from((f64::from(number) * per_unit).round() / per_unit + 0.0)
}
