//! Who is in a file: its populations, and the animals in each.

use crate::Animal;
use crate::column::without_apostrophe;
use crate::error::{ParseError, line, quoted};
use crate::number;
use indexmap::IndexMap;

#[derive(Default)]
pub(crate) struct AnimalIndex {
    /// Each with the offset of its first row, and the number of each of its ids.
    populations: IndexMap<String, (usize, IndexMap<String, u32>)>,
    animals: u32,
    /// The population of the last row, which is usually that of the next.
    latest: usize,
}

/// A spreadsheet that has been through pandas writes the id 12 as `12.0`.
fn without_zero_fraction(id: &str) -> &str {
    let whole = id.split_once(['.', ',']).filter(|(whole, fraction)| {
        fraction.bytes().all(|digit| digit == b'0') && whole.parse::<i64>().is_ok()
    });
    whole.map_or(id, |(whole, _)| whole)
}

impl AnimalIndex {
    /// The animal's number, in order of appearance.
    pub(crate) fn add(&mut self, population: &str, id: &str, offset: usize) -> u32 {
        let (population, id) = (without_apostrophe(population), without_zero_fraction(id));
        if self.populations.get_index(self.latest).is_none_or(|(name, _)| name != population) {
            self.latest = self.populations.get_index_of(population).unwrap_or_else(|| {
                self.populations.insert_full(population.to_owned(), (offset, IndexMap::new())).0
            });
        }
        let ids = &mut self.populations[self.latest].1;
        ids.get(id).copied().unwrap_or_else(|| {
            ids.insert(id.to_owned(), self.animals);
            self.animals += 1;
            self.animals - 1
        })
    }

    /// Refuses names that are likelier a slip than a population of their own.
    pub(crate) fn check(&self, text: &str) -> Result<(), ParseError> {
        let mut seen = IndexMap::new();
        for (name, (offset, _)) in &self.populations {
            if name.is_empty() && self.populations.len() > 1 {
                return Err(
                    ParseError::new("this row has no population", "fill in the cell").at(*offset)
                );
            }
            let plain = name.to_lowercase().trim_end_matches('.').to_owned();
            if let Some((other, first)) = seen.insert(plain, (name, *offset)) {
                let (name, other, first) = (quoted(name), quoted(other), line(text, first));
                let cause = format!("the population {name} may be the {other} of line {first}");
                return Err(ParseError::new(cause, "spell each population in one way").at(*offset));
            }
        }
        Ok(())
    }

    /// The populations and the animals in order of id, and each animal's place in that order.
    pub(crate) fn sorted(self) -> (Vec<String>, Vec<Animal>, Vec<u32>) {
        // Numbers go by value, and before names.
        let order = |id: &str| (number::parse(id).map_or(i64::MAX, |id| id as i64), id.to_owned());
        let mut populations: Vec<_> =
            self.populations.into_iter().map(|(name, (_, ids))| (name, ids)).collect();
        populations.iter_mut().for_each(|(_, ids)| ids.sort_by_cached_key(|id, _| order(id)));
        populations
            .sort_by_cached_key(|(name, ids)| (ids.first().map(|(id, _)| order(id)), name.clone()));
        let (mut names, mut animals, mut places) =
            (Vec::new(), Vec::new(), vec![0; self.animals as usize]);
        for (population, (name, ids)) in populations.into_iter().enumerate() {
            names.push(if name.is_empty() { "all".to_owned() } else { name });
            for (id, number) in ids {
                places[number as usize] = animals.len() as u32;
                animals.push(Animal { population, id });
            }
        }
        (names, animals, places)
    }
}
