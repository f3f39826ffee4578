//! What the bare name of a model stands for, where a variant could have been named.

use limbic_core::host::Role;
use limbic_engine::{Plan, Recipe};
use serde_json::Value;

/// The population that the scenario is about: the largest at the start.
pub fn main_population(plan: &Plan) -> &str {
    let count = |name: &&str| plan.scenario()["populations"][name]["count"].as_u64();
    let names = plan.populations().iter().map(|population| population.name());
    names.rev().max_by_key(count).unwrap_or_default()
}

/// The population that a model is given to: the largest that has a model in this role, or else the largest of all.
pub fn population_for(plan: &Plan, role: Role) -> &str {
    let written = |name: &str| &plan.scenario()["populations"][name];
    let names = plan.populations().iter().map(|population| population.name());
    let rank =
        |name: &&str| (!written(name)[role.to_string()].is_null(), written(name)["count"].as_u64());
    names.rev().max_by_key(rank).unwrap_or_default()
}

/// The model that a table or a bare name stands for. Of a stack of models, it is the last.
pub fn model_name(written: &Value) -> Option<&str> {
    match written {
        Value::Array(stack) => model_name(stack.last()?),
        _ => written.as_str().or(written["model"].as_str()),
    }
}

/// What to try, best first, to give a population this model: the table that the scenario or one of its variants has
/// for it, and then its defaults. There is nothing to try if the population has the model already.
pub fn tables_for(recipe: &Recipe, population: &str, role: Role, model: &str) -> Vec<Value> {
    let table = |variant: Option<&str>| {
        let scenario = Recipe::new(&recipe.file, &recipe.text).variant(variant).scenario();
        scenario.unwrap_or_default()["populations"][population][role.to_string()].clone()
    };
    let own = table(recipe.variant.as_deref());
    if model_name(&own) == Some(model) {
        return Vec::new();
    }
    let mut variants = recipe.variants().unwrap_or_default();
    variants.sort_by_key(|name| name != model);
    let mut tables =
        [None].into_iter().chain(variants.iter().map(|name| Some(name.as_str()))).map(table);
    let configured = tables.find(|table| model_name(table) == Some(model));
    let bare = match own.as_array().and_then(|stack| stack.split_last()) {
        Some((_, under)) => under.iter().cloned().chain([model.into()]).collect(),
        None => Value::from(model),
    };
    configured.into_iter().chain([bare]).collect()
}
