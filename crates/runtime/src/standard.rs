//! The standard models, which are compiled into this library.

use limbic_engine::{Catalog, NameClash, Origin, Plugin};
use limbic_sdk::Header;

macro_rules! standard {
    ($($name:ident),+ $(,)?) => { &[$((stringify!($name), &$name::PLUGIN)),+] };
}

/// The standard plugins: the name of each one's library, and the same code linked in.
pub(crate) static STANDARD: &[(&str, &Header)] = standard![
    limbic_asm,
    limbic_baselines,
    limbic_bsa,
    limbic_herding,
    limbic_nature,
    limbic_pad,
    limbic_pheromone,
    limbic_senses,
    limbic_steering,
    limbic_tyrrell,
];

/// The models of the first release, whose names no third party can have used. Never add to this list: any
/// later standard model may share its name with one that somebody has already shipped, and gives way to it.
const RESERVED: &str = "affect-switch amygdala arrive asm avoid behaviour-tree boltzmann bsa capture \
    compass drives evade expression flee flocking follow-path genome gland home \
    klinokinesis markov neutral nose olfactory-bulb orca pad pasture prospect \
    proximity pursue reynolds scent-grid scent-particles seek sheepdog situation \
    stock trader tyrrell unicycle utility wander weather";

/// A catalog of the standard models.
pub fn standard_models() -> Catalog {
    let mut catalog = Catalog::default();
    for (_, header) in STANDARD {
        add_linked(&mut catalog, header).expect("the standard plugins agree with each other");
    }
    catalog
}

pub(crate) fn add_linked(catalog: &mut Catalog, header: &'static Header) -> Result<(), NameClash> {
    let plugin = Plugin::linked(header).expect("a standard plugin lists its models");
    add(catalog, &plugin, &Origin::BuiltIn)
}

/// Adds a standard plugin.
pub(crate) fn add(
    catalog: &mut Catalog,
    plugin: &Plugin,
    origin: &Origin,
) -> Result<(), NameClash> {
    catalog.add(plugin, origin)?;
    for model in plugin.models() {
        if !RESERVED.split(' ').any(|reserved| reserved == model.name) {
            catalog.give_way(&model.name);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use limbic_engine::{Batch, NoParameters, Plan, Port, Recipe, Role, Simulation};
    use std::sync::Arc;

    /// A sensor that always reads `value`.
    fn sensor(name: &str, value: f32) -> Plugin {
        Plugin::from_fn(name, Role::Sensor, move |_: NoParameters, setup| {
            let output = setup.output(Port::new(setup.name(), ""));
            Ok(move |batch: &Batch<'_>| batch.fill(output, std::iter::repeat(value)))
        })
    }

    fn reading(catalog: &Catalog, model: &str) -> f32 {
        let text = format!(
            "format = 1\nworld.size = [9, 9]\npopulations.a = {{ count = 1, sensors.eye = '{model}' }}"
        );
        let plan = Plan::new(&Recipe::new("test.toml", text), catalog).unwrap();
        assert_eq!(plan.models().len(), 1);
        let mut run = Simulation::new(&Arc::new(plan), 1).unwrap();
        run.step().unwrap();
        let members = run.population("a").unwrap();
        members.values(members.population().signal("eye").unwrap()).unwrap()[0]
    }

    #[test]
    fn a_new_standard_model_leaves_its_name_to_a_third_party_and_keeps_a_second_one() {
        let mut catalog = standard_models();
        add(&mut catalog, &sensor("second-sight", 0.25), &Origin::BuiltIn).unwrap();
        assert_eq!(reading(&catalog, "second-sight"), 0.25);
        assert_eq!(reading(&catalog, "limbic.second-sight"), 0.25);

        let theirs = Origin::Library("theirs.so".into());
        catalog.add(&sensor("second-sight", 0.75), &theirs).unwrap();
        assert_eq!(reading(&catalog, "second-sight"), 0.75);
        assert_eq!(reading(&catalog, "limbic.second-sight"), 0.25);
        // Two third parties still clash, as does one with a model of the first release.
        assert!(catalog.add(&sensor("second-sight", 0.5), &theirs).is_err());
        assert!(catalog.add(&sensor("nose", 0.5), &theirs).is_err());
    }
}
