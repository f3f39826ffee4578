//! What a pane lays over its variant: the command line's `--set`s, and models swapped in from its menu.

use super::cursor::{holds_model, model_name};
use super::splice::{dotted, to_toml};
use super::value::nearly_equal;
use crate::run::RUN_KEYS;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Override {
    pub(super) path: Vec<String>,
    pub(super) assignment: String,
    /// The model that it swaps in, if it came from the menu.
    pub(super) model: Option<String>,
}

impl Override {
    pub(super) fn given(assignment: &str) -> Self {
        let key = assignment.split('=').next().unwrap_or_default();
        let mut table = format!("{key}=0").parse::<toml::Table>().ok();
        let mut path = Vec::new();
        while let Some((key, inner)) = table.and_then(|table| table.into_iter().next()) {
            path.push(key);
            table = inner.as_table().cloned();
        }
        Self { path, assignment: assignment.to_owned(), model: None }
    }

    pub(super) fn swap(path: Vec<String>, value: &Value) -> Self {
        let model = model_name(value).map(str::to_owned);
        Self { assignment: format!("{}={}", dotted(&path), to_toml(value)), path, model }
    }
}

/// The lines of a variant that turns one scenario into another.
pub(super) fn variant_between(base: &Value, wanted: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for key in RUN_KEYS {
        differences(&base[key], &wanted[key], &[key.to_owned()], &mut lines);
    }
    lines
}

fn differences(old: &Value, new: &Value, path: &[String], lines: &mut Vec<String>) {
    match new {
        _ if nearly_equal(old, new) => {}
        Value::Null => lines.push(format!("{} = false", dotted(path))),
        Value::Object(table) if old.is_object() || holds_model(path) => {
            let swapped = holds_model(path) && model_name(old) != model_name(new);
            let old = if swapped { &Value::Null } else { old };
            let gone = old.as_object().into_iter().flat_map(|old| old.keys());
            for key in table.keys().chain(gone.filter(|key| !table.contains_key(*key))) {
                differences(
                    &old[key],
                    &new[key],
                    &[path, std::slice::from_ref(key)].concat(),
                    lines,
                );
            }
        }
        _ => lines.push(format!("{} = {}", dotted(path), to_toml(new))),
    }
}
