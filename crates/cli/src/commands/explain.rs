//! `limbic explain`

use super::progress;
use crate::args::ScenarioArgs;
use crate::failure::{Failure, print, tell};
use crate::panels;
use clap::{Args, value_parser};
use limbic_core::host::Role;
use limbic_core::{Panel, View};
use limbic_lab::Account;
use limbic_runtime::{Catalog, Explanation, Simulation};
use serde::Serialize;

#[derive(Args)]
pub(crate) struct ExplainArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// The creature's id, as in tracks.csv
    #[arg(long, value_name = "ID")]
    agent: u32,
    /// The step to explain. The first is 1
    #[arg(long, value_name = "STEP", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    at: u64,
    /// The seed of all randomness [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print JSON, with every point of every curve
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
struct WholeExplanation<'a> {
    #[serde(flatten)]
    account: &'a Account,
    #[serde(flatten)]
    explanation: &'a Explanation,
}

pub(crate) fn explain(args: &ExplainArgs, catalog: &Catalog) -> Result<(), Failure> {
    let plan = args.scenario.plan(catalog)?;
    let seed = args.seed.unwrap_or(plan.seed());
    let mut simulation = Simulation::new(&plan, seed).map_err(Failure::running)?;
    simulation.trace_frights(true);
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
    // A creature that has died in this step has no reasons left to rehearse.
    let is_alive = simulation.agent(args.agent).is_ok();
    let account = is_alive.then(|| Account::of(&simulation, args.agent)).transpose();
    // A model may fail on a value that was made up for it, and its panels are still worth showing.
    let account = account.inspect_err(|error| {
        tell(format_args!(
            "note: there are no reasons in words, since rehearsing the choice failed: {error}"
        ))
    });
    let account = account.ok().flatten().unwrap_or_default();
    if args.json {
        let whole = WholeExplanation { explanation: &explanation, account: &account };
        return print(&serde_json::to_string_pretty(&whole).map_err(Failure::running)?);
    }
    let Explanation { population, affect, action, .. } = &explanation;
    let time = simulation.time() as f32;
    let mut page = in_words(&account);
    page += &format!(
        "Agent {} of {population}, in step {} ({time} s) with seed {seed}.",
        args.agent, args.at
    );
    if !is_alive {
        page += "\nIt died in this step, so ask for its reasons in the step before.";
    }
    if let Some(affect) = affect {
        page += &format!("\nIts affect is {affect}.");
    }
    if let Some(action) = action {
        page += &format!("\nIts action is {action}.");
    }
    for panel in all_panels(&explanation) {
        page += &format!("\n\n{}", panels::text(&panel).trim_end());
    }
    print(&page)
}

/// The account as two paragraphs, each with an empty line after it.
fn in_words(account: &Account) -> String {
    let why: Vec<_> = account.why.iter().map(|sentence| sentence.text.as_str()).collect();
    let paragraphs = [why.join(" "), account.why_not.join("\n")];
    let paragraphs = paragraphs.iter().filter(|paragraph| !paragraph.is_empty());
    paragraphs.map(|paragraph| textwrap::fill(paragraph, 110) + "\n\n").collect()
}

/// Every panel that has anything in it, in the order of a tick.
fn all_panels(explanation: &Explanation) -> Vec<Panel> {
    let of = |role: Role| {
        let mut panels = Vec::new();
        for section in explanation.sections.iter().filter(|section| section.role == Some(role)) {
            for panel in &section.panels {
                let title = format!("{} ({})", panel.title, section.model);
                panels.push(Panel { title, ..panel.clone() });
            }
        }
        panels
    };
    let bars = |title, bars: &[_], chosen: &Option<String>| {
        let panel = Panel { chosen: chosen.clone(), ..Panel::bars(title, bars.to_vec()) };
        Vec::from_iter((!bars.is_empty()).then_some(panel))
    };
    let Explanation { senses, feeling, motives, activations, action, arrows, .. } = explanation;
    [
        bars("Senses", senses, &None),
        of(Role::Sensor),
        of(Role::Affect),
        bars("Feeling", feeling, &None),
        bars("Motives", motives, action),
        of(Role::Selector),
        bars("Share of the steering", activations, action),
        of(Role::Steering),
        vec![Panel::new("Pulls, and the velocity that came of them", View::Arrows(arrows.clone()))],
        of(Role::Rule),
    ]
    .concat()
}

fn no_such_agent(args: &ExplainArgs, simulation: &Simulation) -> Failure {
    let ranges = simulation.populations().filter_map(|members| {
        let ids = || members.agents().map(|agent| agent.id);
        let name = members.population().name();
        let first = ids().min()?;
        let last = ids().max()?;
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
