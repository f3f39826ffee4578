//! Reading a curve as a scenario writes it.

use super::{Chance, Fold, Leaf, Shape, Term};
use crate::problem::listed;
use crate::value_checks::{check_range, mismatch};
use crate::{Distribution, Problem};
use serde_json::{Map, Value};
use std::ops::RangeInclusive;

/// The keys that give a curve's table its input. It has exactly one.
pub(crate) const SOURCES: [&str; 6] = ["of", "sum", "product", "max", "min", "normal"];
/// More of them, which the first release did not have, so a scenario may use them as names of its own.
pub(crate) const LATER_SOURCES: [&str; 3] = ["divide", "lognormal", "chance"];
/// The keys that bend that input. It has at most one.
pub(crate) const SHAPES: [&str; 4] = ["linear", "sigmoid", "step", "points"];

type Parsed = Result<Term<Leaf>, Problem>;

/// Reads a curve whose stated values must lie within `range`.
pub(super) fn term(written: &Value, range: &RangeInclusive<f32>) -> Parsed {
    let term = parse(written, &[])?;
    let within =
        |value: f32| check_range(value.into(), (*range.start()).into(), (*range.end()).into());
    match &term {
        Term::Constant(value) => within(*value)?,
        Term::Leaf(Leaf::Draw { distribution: Distribution::Uniform { low, high }, .. }) => {
            within(*low).and(within(*high))?;
        }
        Term::Leaf(Leaf::Draw { distribution: Distribution::Normal { mean, .. }, path }) => {
            within(*mean).map_err(|problem| problem.at("mean").under(path))?;
        }
        Term::Shaped(Shape::Points(points), _) => {
            for (index, [_, y]) in points.iter().enumerate() {
                within(*y).map_err(|problem| problem.at(1).at(index).at("points"))?;
            }
        }
        _ => {
            if let Some(Ok(ends)) = written.get("range").map(pair) {
                ends.into_iter().try_for_each(within).map_err(|problem| problem.at("range"))?;
            }
        }
    }
    Ok(term)
}

fn parse(written: &Value, path: &[String]) -> Parsed {
    match written {
        Value::Number(_) => number(written).map(Term::Constant),
        Value::String(name) => Ok(signal(name, path, false)),
        Value::Array(_) => {
            let [low, high] = pair(written)?;
            if low > high {
                return Err(Problem::new("this range runs backwards")
                    .help(format!("write [{high}, {low}]")));
            }
            Ok(Term::Leaf(Leaf::Draw {
                distribution: Distribution::Uniform { low, high },
                path: path.to_vec(),
            }))
        }
        Value::Object(table) => combination(table, path),
        _ => Err(mismatch("a number, a range, a signal's name or a curve", written)),
    }
}

fn combination(table: &Map<String, Value>, path: &[String]) -> Parsed {
    let sources = [&SOURCES[..], &LATER_SOURCES].concat();
    only_keys(table, &[&sources[..], &SHAPES, &["range", "or"]].concat())?;
    let Some((key, written)) = one_of(table, &sources)? else {
        return Err(Problem::new("this curve has no input")
            .help(format!("add one of {}, such as `of = \"fear\"`", listed(&sources))));
    };
    let mut term = source(key, written, &joined(path, key)).map_err(|problem| problem.at(key))?;
    if let Some(written) = table.get("or") {
        let (Term::Leaf(Leaf::Signal { default, .. }), "of") = (&mut term, key) else {
            let problem = Problem::new("`or` stands in for one signal, where there is none");
            return Err(problem.help("write `{ of = \"SIGNAL\", or = 0 }`").at("or").in_key());
        };
        *default = Some(number(written).map_err(|problem| problem.at("or"))?);
    }
    if let Some((key, written)) = one_of(table, &SHAPES)? {
        term = Term::Shaped(shape(key, written).map_err(|problem| problem.at(key))?, term.into());
    }
    if let Some(written) = table.get("range") {
        let [low, high] = pair(written).map_err(|problem| problem.at("range"))?;
        term = Term::Shaped(Shape::Affine { scale: high - low, offset: low }, term.into());
    }
    Ok(term)
}

fn source(key: &str, written: &Value, path: &[String]) -> Parsed {
    let fold = match key {
        "of" => return parse(written, path),
        "normal" => {
            let [mean, sd] = fields(written, ["mean", "sd"])?;
            check_range(sd.into(), 0.0, f64::INFINITY).map_err(|problem| problem.at("sd"))?;
            return Ok(Term::Leaf(Leaf::Draw {
                distribution: Distribution::Normal { mean, sd },
                path: path.to_vec(),
            }));
        }
        "lognormal" => return lognormal(written, path),
        "chance" => {
            let rate = parse(written, path)?;
            if let Term::Constant(rate) = rate {
                check_range(rate.into(), 0.0, f64::INFINITY)?;
            }
            return Ok(Term::Chance(Chance { path: path.to_vec(), purpose: 0 }, rate.into()));
        }
        "divide" if written.as_array().is_some_and(|items| items.len() == 2) => Fold::Divide,
        "divide" => return Err(mismatch("two curves, as in [\"speed\", 2]", written)),
        "sum" => Fold::Sum,
        "product" => Fold::Product,
        "max" => Fold::Max,
        _ => Fold::Min,
    };
    let mut terms = Vec::new();
    match written {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                terms.push(parse(item, &joined(path, index)).map_err(|problem| problem.at(index))?);
            }
        }
        Value::Object(weights) => weighted(weights, "", path, &mut terms)?,
        _ => return Err(mismatch("a list of curves or a table of weights", written)),
    }
    if terms.is_empty() {
        return Err(Problem::new(format!("`{key}` of nothing")).help("give it at least one signal"));
    }
    Ok(Term::Fold(fold, terms))
}

/// Reads the mean and the standard deviation of the values themselves, and not of their logarithms.
fn lognormal(written: &Value, path: &[String]) -> Parsed {
    let [mean, sd] = fields(written, ["mean", "sd"])?;
    check_range(mean.into(), 1e-9, f64::INFINITY).map_err(|problem| problem.at("mean"))?;
    check_range(sd.into(), 0.0, f64::INFINITY).map_err(|problem| problem.at("sd"))?;
    let spread = f64::from(sd) / f64::from(mean);
    let variance = libm::log1p(spread * spread);
    let distribution = Distribution::Normal {
        mean: (libm::log(mean.into()) - variance / 2.0) as f32,
        sd: variance.sqrt() as f32,
    };
    Ok(Term::Shaped(
        Shape::Exp,
        Term::Leaf(Leaf::Draw { distribution, path: path.to_vec() }).into(),
    ))
}

/// Reads `{ signal = weight }`. TOML makes tables of dotted names, so those are joined up again.
fn weighted(
    weights: &Map<String, Value>,
    prefix: &str,
    path: &[String],
    terms: &mut Vec<Term<Leaf>>,
) -> Result<(), Problem> {
    for (key, written) in weights {
        let name = format!("{prefix}{key}");
        let path = joined(path, key);
        match written {
            Value::Object(inner) if !inner.is_empty() => {
                weighted(inner, &format!("{name}."), &path, terms)
                    .map_err(|problem| problem.at(key))?;
            }
            _ => {
                let scale = number(written).map_err(|problem| problem.at(key))?;
                terms.push(Term::Shaped(
                    Shape::Affine { scale, offset: 0.0 },
                    signal(&name, &path, true).into(),
                ));
            }
        }
    }
    Ok(())
}

fn shape(key: &str, written: &Value) -> Result<Shape, Problem> {
    match key {
        "linear" => match pair(written)? {
            [zero, one] if zero == one => Err(Problem::new("this ramp has no width")
                .help(format!("give two different ends, or write `step = {zero}`"))),
            [zero, one] => Ok(Shape::Linear { zero, one }),
        },
        "sigmoid" => {
            fields(written, ["mid", "slope"]).map(|[mid, slope]| Shape::Sigmoid { mid, slope })
        }
        "step" => number(written).map(Shape::Step),
        _ => {
            let Some(items) = written.as_array().filter(|items| items.len() >= 2) else {
                return Err(mismatch("two or more points, as in [[0, 0], [1, 2]]", written));
            };
            let mut points: Vec<[f32; 2]> = Vec::new();
            for (index, item) in items.iter().enumerate() {
                let point = pair(item).map_err(|problem| problem.at(index))?;
                if points.last().is_some_and(|last| last[0] >= point[0]) {
                    let problem =
                        Problem::new("this point is not to the right of the one before it");
                    return Err(problem.help("list the points in order of rising x").at(index));
                }
                points.push(point);
            }
            Ok(Shape::Points(points))
        }
    }
}

fn signal(name: &str, path: &[String], in_key: bool) -> Term<Leaf> {
    Term::Leaf(Leaf::Signal { name: name.to_owned(), path: path.to_vec(), in_key, default: None })
}

fn joined(path: &[String], key: impl ToString) -> Vec<String> {
    [path, &[key.to_string()]].concat()
}

fn only_keys(table: &Map<String, Value>, known: &[&str]) -> Result<(), Problem> {
    match table.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(Problem::unknown("key", key, known).at(key).in_key()),
        None => Ok(()),
    }
}

fn one_of<'a>(
    table: &'a Map<String, Value>,
    keys: &[&str],
) -> Result<Option<(&'a str, &'a Value)>, Problem> {
    let mut present = table.iter().filter(|(key, _)| keys.contains(&key.as_str()));
    match (present.next(), present.next()) {
        (Some((first, _)), Some((second, _))) => {
            Err(Problem::new(format!("a curve cannot have both `{first}` and `{second}`"))
                .help("keep one, or nest a curve inside `of`")
                .at(second)
                .in_key())
        }
        (only, _) => Ok(only.map(|(key, value)| (key.as_str(), value))),
    }
}

fn number(written: &Value) -> Result<f32, Problem> {
    written.as_f64().map(|value| value as f32).ok_or_else(|| mismatch("a number", written))
}

fn pair(written: &Value) -> Result<[f32; 2], Problem> {
    match written.as_array().map(Vec::as_slice) {
        Some([first, second]) => Ok([
            number(first).map_err(|problem| problem.at(0))?,
            number(second).map_err(|problem| problem.at(1))?,
        ]),
        _ => Err(mismatch("two numbers, as in [0, 1]", written)),
    }
}

fn fields(written: &Value, keys: [&str; 2]) -> Result<[f32; 2], Problem> {
    let example = format!("{{ {} = …, {} = … }}", keys[0], keys[1]);
    let table = written.as_object().ok_or_else(|| mismatch(&example, written))?;
    only_keys(table, &keys)?;
    let field = |key: &str| match table.get(key) {
        Some(value) => number(value).map_err(|problem| problem.at(key)),
        None => Err(Problem::new(format!("`{key}` is missing")).help(format!("write {example}"))),
    };
    Ok([field(keys[0])?, field(keys[1])?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn refusal(written: Value) -> String {
        term(&written, &(0.0..=10.0)).unwrap_err().to_string()
    }

    #[test]
    fn stated_values_must_lie_in_the_range() {
        assert_eq!(refusal(json!(-7)), "-7 is out of range (give a value from 0 to 10)");
        assert!(refusal(json!([1, 11])).starts_with("11 is out of range"));
        assert!(refusal(json!({ "of": "fear", "range": [1, 12] })).starts_with("range: 12 is out"));
        assert!(
            refusal(json!({ "normal": { "mean": -1, "sd": 1 } })).starts_with("normal.mean: -1")
        );
        assert!(
            refusal(json!({ "of": "fear", "points": [[0, 0], [1, 20]] }))
                .starts_with("points.1.1: 20")
        );
    }

    #[test]
    fn faults_deep_in_a_curve_keep_their_path() {
        let written = json!({ "sum": [1, { "of": "fear", "sigmoid": { "mid": 0.5, "slop": 9 } }] });
        assert_eq!(
            refusal(written),
            "sum.1.sigmoid.slop: unknown key `slop` (did you mean `slope`?)"
        );
    }

    #[test]
    fn dotted_names_in_a_table_of_weights_are_whole_names() {
        let curve =
            crate::Curve::written(json!({ "sum": { "amygdala": { "fear": 1 }, "alarm": 2 } }));
        assert_eq!(curve.signals(), ["amygdala.fear", "alarm"]);
    }
}
