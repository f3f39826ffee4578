//! Affective States Modelling: its parts, its scenarios, and the advice on tuning them.

mod advice;
mod brain;
mod crowds;
mod refusals;
mod scenes;

use crate::harness::Probe;
use limbic_engine::Simulation;

/// The name of each agent's affect.
fn affects<'a>(run: &'a Simulation, population: &str) -> Vec<&'a str> {
    let names = run.population(population).unwrap().population().affects();
    run.agents(population).iter().map(|agent| names[agent.affect].as_str()).collect()
}

/// One fish that stands still, with the angelfish's table from a variant of `reef`. Each dimension simply
/// takes the value of the trait of its name.
fn angelfish(variant: &str) -> String {
    let reef: toml::Table = include_str!("../../scenarios/reef.toml").parse().unwrap();
    let base = if variant == "tuned" {
        &reef["populations"]
    } else {
        &reef["variants"][variant]["populations"]
    };
    let table = &base["angelfish"]["affect"]["affects"];
    format!(
        r#"format = 1
        world.size = [20, 20]
        [populations.fish]
        count = 1
        spawn = {{ at = [0, 0] }}
        traits = {{ h = 0, f = 0, a = 0, s = 0 }}
        affect.model = "asm"
        affect.dimensions = {{ hunger.sense = "h", fear.sense = "f", anger.sense = "a", sociality.sense = "s" }}
        affect.affects = {table}
        "#
    )
}
