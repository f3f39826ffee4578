//! `limbic view`

use crate::args::ViewArgs;
use crate::failure::Failure;
use limbic_engine::{Catalog, Simulation, files};

pub(crate) fn view(args: &ViewArgs, catalog: &Catalog) -> Result<(), Failure> {
    let plan = args.scenario.plan(catalog)?;
    let simulation =
        Simulation::new(&plan, args.seed.unwrap_or(plan.seed())).map_err(Failure::running)?;
    let Some(file) = &args.screenshot else {
        return limbic_viewer::watch(simulation, args.at).map_err(Failure::running);
    };
    if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(Failure::input(format!(
            "a screenshot is a PNG; name it {}",
            file.with_extension("png").display()
        )));
    }
    let unwritable = |error| format!("cannot write {}: {error}", file.display());
    files::check_writable(file).map_err(unwritable).map_err(Failure::input)?;
    let picture = limbic_viewer::photograph(simulation, args.at).map_err(Failure::running)?;
    files::write_atomically(file, &picture).map_err(unwritable).map_err(Failure::running)
}
