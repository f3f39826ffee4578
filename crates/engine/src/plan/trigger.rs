//! The condition that an event waits for.

use super::{CompiledWorld, Signal};
use crate::scenario::spec;
use limbic_core::Problem;
use limbic_core::host::condition::{Condition, Filter};
use std::ops::RangeInclusive;

pub(crate) struct Trigger {
    /// The event's name.
    pub(crate) event: String,
    /// The earliest that it can fire, in seconds.
    pub(crate) from: f64,
    /// The population whose members are counted. With none, the world is counted as one member.
    pub(crate) population: Option<usize>,
    pub(crate) tests: Vec<(Signal, Filter)>,
    /// The place that a member must be in.
    pub(crate) inside: Option<String>,
    counts: RangeInclusive<usize>,
    share: Option<f64>,
}

impl Trigger {
    pub(super) fn new(
        event: &str,
        from: f64,
        when: &spec::When,
        world: &CompiledWorld,
    ) -> Result<Self, Problem> {
        let names = || world.populations.iter().map(|population| population.name());
        let population = when.population.as_ref().map(|name| {
            let found = names().position(|known| known == name);
            found.ok_or_else(|| Problem::unknown("population", name, names()).at("population"))
        });
        let population = population.transpose()?;
        check_keys(when)?;
        if let Some(place) = when.inside.as_ref().filter(|place| world.places.get(place).is_none())
        {
            let known = world.places.list.iter().map(|place| &place.name);
            return Err(Problem::unknown("place", place, known).at("inside"));
        }
        if when
            .inside
            .iter()
            .flat_map(|place| world.places.get(place))
            .any(|place| place.radius == 0.0)
        {
            let problem = Problem::new("this place is a point, so nobody is ever inside it");
            return Err(problem.help("give it a `radius`").at("inside"));
        }
        let signals = population.map_or(&world.signals, |index| &world.populations[index].signals);
        let test = |condition: Condition| {
            let signal = signals.find(&condition.signal, false)?;
            if population.is_none() && signal.is_field() {
                return Err(Problem::new(format!(
                    "`{}` varies from place to place",
                    signal.name()
                ))
                .help("add `population = …`, to test it where each member stands"));
            }
            Ok((signal.clone(), condition.bind(signal.labels())?))
        };
        let tests = Condition::read_all(&when.conditions)
            .and_then(|all| all.into_iter().map(test).collect());
        let least = when.at_least.unwrap_or(u32::from(when.at_most.is_none()));
        Ok(Self {
            event: event.to_owned(),
            from,
            population,
            tests: tests.map_err(|problem| problem.at("where"))?,
            inside: when.inside.clone(),
            counts: least as usize..=when.at_most.map_or(usize::MAX, |most| most as usize),
            share: when.share,
        })
    }

    /// Whether it fires when `count` of the `living` meet its conditions.
    pub(crate) fn fires(&self, count: usize, living: usize) -> bool {
        self.counts.contains(&count)
            && self.share.is_none_or(|share| count as f64 >= share * living as f64 - 1e-9)
    }
}

fn check_keys(when: &spec::When) -> Result<(), Problem> {
    let counts =
        when.inside.is_some() || when.at_least.or(when.at_most).is_some() || when.share.is_some();
    if when.population.is_none() && (counts || when.conditions.is_empty()) {
        let help = "add `population = …` to count creatures, or give only `where` to test the world's signals";
        return Err(Problem::new("`population` is missing").help(help).in_key());
    }
    match when.at_least.zip(when.at_most) {
        Some((least, most)) if least > most => {
            Err(Problem::new(format!("no count is both at least {least} and at most {most}"))
                .help("make `at_least` the smaller")
                .at("at_least"))
        }
        _ => Ok(()),
    }
}
