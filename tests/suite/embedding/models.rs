//! Models that a program brings: closures, linked crates and libraries, under old names and new.

use super::*;
use crate::harness::{Probe, catalog, library};
use limbic_runtime::{Catalog, EventKind, NoParameters, Plan, Role, load_plugin};
use limbic_sdk::prelude::*;

fn run_with(catalog: &Catalog, sets: &[&str]) -> Simulation {
    let plan = Plan::new(&recipe(YARD, sets), catalog).unwrap_or_else(|error| panic!("{error}"));
    Simulation::new(&plan.into(), 1).unwrap()
}

/// Always takes one action.
#[parameters]
struct Always {
    #[schemars(range(max = 9))]
    action: u8,
}

fn with_closures() -> Catalog {
    let mut catalog = catalog().clone();
    let always = |params: Always, _: &mut Setup<'_>| {
        Ok(move |batch: &Batch<'_>| batch.choose(&[params.action.into(); BATCH]))
    };
    catalog.register("always", Role::Selector, always).unwrap();
    let clumsy = |_: NoParameters, _: &mut Setup<'_>| Ok(|_: &Batch<'_>| panic!("dropped it"));
    catalog.register("clumsy", Role::Sensor, clumsy).unwrap();
    catalog.register("numb", Role::Affect, clumsy).unwrap();
    catalog
}

#[test]
fn a_closure_is_a_model_with_checked_parameters_and_a_place_in_the_schema() {
    let catalog = with_closures();
    let mut run =
        run_with(&catalog, &["populations.hens.selector={ model = 'always', action = 1 }"]);
    assert_eq!(run.until(1.0).doing("hens", "flee"), 1.0);
    assert!(limbic_runtime::schema(&catalog).to_string().contains("Always takes one action"));

    let refusal = |set| Plan::new(&recipe(YARD, &[set]), &catalog).err().unwrap().to_string();
    assert!(
        refusal("populations.hens.selector={ model = 'always', acton = 1 }").contains("`action`")
    );
    assert!(refusal("populations.hens.affect=numb").contains("`Feelings::new`"));
}

#[test]
fn a_closure_that_goes_wrong_stops_the_run_with_a_message_and_later_changes_are_refused() {
    let catalog = with_closures();
    let mut run = run_with(&catalog, &["populations.hens.sensors.oops=clumsy"]);
    let failure = run.step().unwrap_err().to_string();
    assert!(failure.contains("`clumsy`") && failure.contains("dropped it"), "{failure}");
    assert_refused(&run, "dropped it", |run| run.remove(HEN));

    let mut run =
        run_with(&catalog, &["populations.hens.selector={ model = 'always', action = 5 }"]);
    assert!(run.step().unwrap_err().to_string().contains("wrote 5 to `action`"));
}

#[test]
fn a_library_is_loaded_with_no_help_from_the_program() {
    let mut catalog = catalog().clone();
    load_plugin(&mut catalog, library("faulty")).unwrap();
    let mut run = run_with(&catalog, &["populations.hens.sensors.mine=sound"]);
    run.set_signal(HEN, "threat", 0.5).unwrap();
    assert_eq!(run.until(0.1).signal(HEN, "echo"), Ok(0.5));
    let refusal = load_plugin(&mut catalog, "Cargo.toml").unwrap_err().to_string();
    assert!(refusal.contains("not a dynamic library"), "{refusal}");
}

/// Written as against the first release. It proposes to one id, and counts its meetings.
#[parameters]
struct SuitorParams {
    to: u32,
}

struct Suitor {
    to: u32,
    meetings: Output,
}

impl Model for Suitor {
    type Params = SuitorParams;

    fn configure(params: SuitorParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let _: Shelf<Knot>;
        setup.closing(&Curve::constant(math::widely(|| math::closing(1.0, 1.0))));
        Ok(Self { to: params.to, meetings: setup.output(Port::new("meetings", "").unbounded()) })
    }
}

impl Rule for Suitor {
    type Memory = ();

    fn apply(&self, _: Agent<'_>, (): &mut ()) -> Deed {
        Deed::Propose(self.to)
    }

    fn meet(&self, agent: Agent<'_>, (): &mut (), _: Partner<'_, ()>) -> Fate {
        agent.set(self.meetings, agent.get(self.meetings) + 1.0);
        Fate::Part
    }
}

export! { rule "suitor" => Suitor }

#[test]
fn a_proposal_is_granted_only_if_somebody_has_that_id() {
    let mut catalog = catalog().clone();
    catalog.link(&PLUGIN).unwrap();
    let meetings = |run: &mut Simulation, until| run.until(until).signal(FOX, "meetings").unwrap();
    let suitor = |to: u32| {
        run_with(
            &catalog,
            &[&format!("populations.fox.rules.woo={{ model = 'suitor', to = {to} }}")],
        )
    };
    assert_eq!(meetings(&mut suitor(99), 1.0), 0.0);

    let mut run = suitor(HEN);
    assert_eq!(meetings(&mut run, 1.0), 10.0);
    assert_eq!(run.events()[0].kind, EventKind::Met { partner: HEN });
    run.remove(HEN).unwrap();
    assert_eq!(meetings(&mut run, 2.0), 10.0);
}
