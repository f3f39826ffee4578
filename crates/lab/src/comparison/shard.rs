//! A share of an experiment's runs, for one of many machines.

use std::fmt;
use std::str::FromStr;

/// One of several equal shares of an experiment's runs, written `I/N`. `I` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 0, count: 1 };

    /// The number, from 1, of the shard of `count` that has the run at this place in the order of running.
    pub(super) fn owner(position: usize, count: usize) -> usize {
        position % count + 1
    }

    pub(super) fn has(self, position: usize) -> bool {
        Self::owner(position, self.count) == self.index + 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok::<usize, _>(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { index: number - 1, count })
            }
            Some((Ok(_), Ok(count @ 1..))) => {
                Err(format!("shards count from 1/{count} to {count}/{count}"))
            }
            _ => Err("give this shard's number and how many there are, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}
