//! Mehrabian's eight octants of mood.

use limbic_sdk::prelude::*;

/// Each octant's name, and ψ of equation 3.12: how open to each other two agents in that mood are. The
/// index has a bit for each of pleasure, arousal and dominance that is positive.
///
/// The paper prints Dependent's signs for Disdainful. These are Mehrabian's.
pub(crate) const OCTANTS: [(&str, f32); 8] = [
    ("bored", 0.25),
    ("docile", 1.0),
    ("anxious", 0.25),
    ("dependent", 0.25),
    ("disdainful", -1.0),
    ("relaxed", 1.0),
    ("hostile", -1.0),
    ("exuberant", 1.0),
];

/// The index of a mood's octant. Zero counts as positive.
pub(crate) fn octant(mood: Vec3) -> usize {
    mood.cmpge(Vec3::ZERO).bitmask() as usize
}

/// Declares the ports for the mood that every affect model writes.
pub(crate) fn mood_inputs(setup: &mut Setup<'_>) -> [Input; 3] {
    AXES.map(|axis| {
        setup.input(Port::new(axis, format!("The {axis} of the agent's mood")).range(-1.0..=1.0))
    })
}

pub(crate) const AXES: [&str; 3] = ["pleasure", "arousal", "dominance"];

/// Three signals as one point.
pub(crate) fn point(agent: Agent<'_>, axes: [impl Into<Input>; 3]) -> Vec3 {
    Vec3::from_array(axes.map(|axis| agent.get(axis)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_octants_are_those_of_equation_3_12() {
        let table = [
            ([1, 1, 1], ("exuberant", 1.0)),
            ([-1, -1, -1], ("bored", 0.25)),
            ([1, 1, -1], ("dependent", 0.25)),
            ([-1, -1, 1], ("disdainful", -1.0)),
            ([1, -1, 1], ("relaxed", 1.0)),
            ([-1, 1, -1], ("anxious", 0.25)),
            ([1, -1, -1], ("docile", 1.0)),
            ([-1, 1, 1], ("hostile", -1.0)),
            ([0, 0, 0], ("exuberant", 1.0)),
        ];
        for (signs, expected) in table {
            assert_eq!(OCTANTS[octant(Vec3::from_array(signs.map(|sign| sign as f32)))], expected);
        }
    }
}
