//! `limbic explain`

use super::progress;
use crate::args::ExplainArgs;
use crate::failure::{Failure, print};
use crate::panels;
use limbic_core::host::Role;
use limbic_core::{Panel, View};
use limbic_engine::{Catalog, Explanation, Simulation};

pub(crate) fn explain(args: &ExplainArgs, catalog: &Catalog) -> Result<(), Failure> {
    let plan = args.scenario.plan(catalog)?;
    let seed = args.seed.unwrap_or(plan.seed());
    let mut simulation = Simulation::new(&plan, seed).map_err(Failure::running)?;
    let bar = progress(args.at, "steps");
    while simulation.tick() + 1 < args.at {
        simulation.step().map_err(Failure::running)?;
        if let Some(reason) = simulation.ending() {
            return Err(Failure::input(format!("the run ends before step {}: {reason}", args.at)));
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    let explanation = simulation.step_explaining(args.agent).map_err(Failure::running)?;
    let explanation = explanation.ok_or_else(|| no_such_agent(args, &simulation))?;
    if args.json {
        return print(&serde_json::to_string_pretty(&explanation).map_err(Failure::running)?);
    }
    let Explanation { population, affect, action, .. } = &explanation;
    let feels = affect.iter().map(|affect| format!("\nIts affect is {affect}."));
    let does = action.iter().map(|action| format!("\nIts action is {action}."));
    let (agent, step, time) = (args.agent, args.at, simulation.time() as f32);
    let mut page =
        format!("Agent {agent} of {population}, in step {step} ({time} s) with seed {seed}.");
    page.extend(feels.chain(does));
    page.extend(
        all_panels(&explanation)
            .iter()
            .map(|panel| format!("\n\n{}", panels::text(panel).trim_end())),
    );
    print(&page)
}

/// Every panel that has anything in it, in the order of a tick.
fn all_panels(explanation: &Explanation) -> Vec<Panel> {
    let of = |roles: &[Option<Role>]| {
        let sections = explanation.sections.iter().filter(|section| roles.contains(&section.role));
        let panels = sections.flat_map(|section| {
            let title = |panel: &Panel| format!("{} ({})", panel.title, section.model);
            section.panels.iter().map(move |panel| Panel { title: title(panel), ..panel.clone() })
        });
        panels.collect::<Vec<_>>()
    };
    let bars = |title, bars: &[_], chosen: &Option<String>| {
        let panel = Panel { chosen: chosen.clone(), ..Panel::bars(title, bars.to_vec()) };
        Vec::from_iter((!bars.is_empty()).then_some(panel))
    };
    let Explanation { senses, feeling, motives, activations, action, arrows, .. } = explanation;
    [
        bars("Senses", senses, &None),
        of(&[Some(Role::Sensor)]),
        of(&[Some(Role::Affect)]),
        bars("Feeling", feeling, &None),
        bars("Motives", motives, action),
        of(&[Some(Role::Selector)]),
        bars("Share of the steering", activations, action),
        of(&[Some(Role::Steering)]),
        vec![Panel::new("Pulls, and the velocity that came of them", View::Arrows(arrows.clone()))],
        of(&[Some(Role::Rule)]),
    ]
    .concat()
}

fn no_such_agent(args: &ExplainArgs, simulation: &Simulation) -> Failure {
    let ranges = simulation.populations().filter_map(|members| {
        let ids = || members.agents().map(|agent| agent.id);
        let (name, first, last) = (members.population().name(), ids().min()?, ids().max()?);
        Some(if first == last {
            format!("{first} for {name}")
        } else {
            format!("{first} to {last} for {name}")
        })
    });
    let ranges = ranges.collect::<Vec<_>>().join(", ");
    let help = if ranges.is_empty() {
        "nobody is".to_owned()
    } else {
        format!("the ids then are within {ranges}")
    };
    Failure::input(format!("no agent {} is alive at step {}; {help}", args.agent, args.at))
}
