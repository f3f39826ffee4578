//! Grouping pairs of bodies into clusters, which cannot push each other and so can be worked on apart.

use crate::simulation::Address;

/// One of the solid bodies.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) id: u32,
    pub(super) address: Address,
}

/// Two bodies that touch, or nearly do. The one with the lower id is first.
pub(super) struct Contact {
    /// A number that it shares with every pair that a chain of pairs leads to.
    pub(super) cluster: u32,
    pub(super) members: [Member; 2],
}

/// Puts pairs of numbers below `count` in order of cluster, and within each in order of id.
pub(super) fn group(
    pairs: &[[u32; 2]],
    count: usize,
    member: impl Fn(u32) -> Member,
) -> Vec<Contact> {
    let mut parents: Vec<u32> = (0..count as u32).collect();
    for pair in pairs {
        let [first, second] = pair.map(|number| root(&mut parents, number));
        parents[first.max(second) as usize] = first.min(second);
    }
    let contact = |pair: &[u32; 2]| {
        let [first, second] = pair.map(&member);
        let members = if first.id < second.id { [first, second] } else { [second, first] };
        Contact { cluster: root(&mut parents, pair[0]), members }
    };
    let mut contacts: Vec<Contact> = pairs.iter().map(contact).collect();
    contacts.sort_unstable_by_key(|Contact { cluster, members: [first, second] }| {
        (u128::from(*cluster) << 64) | (u128::from(first.id) << 32) | u128::from(second.id)
    });
    contacts
}

fn root(parents: &mut [u32], mut number: u32) -> u32 {
    while parents[number as usize] != number {
        parents[number as usize] = parents[parents[number as usize] as usize];
        number = parents[number as usize];
    }
    number
}
