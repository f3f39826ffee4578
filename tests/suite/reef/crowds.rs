//! Intimidation.

use super::{affects, angelfish};
use crate::harness::{Probe, recipe, start};

const DIMENSIONS: [&str; 4] = ["hunger", "fear", "anger", "sociality"];

/// The neighbours keep their affects somewhere else altogether, so only their labels can be what counts.
#[test]
fn the_worked_example_of_three_scared_neighbours_and_one_normal() {
    let neighbours = [
        ("a", "scared", 0.9, 1),
        ("b", "scared", 0.8, 2),
        ("c", "scared", 0.7, 3),
        ("d", "normal", 0.4, 4),
        ("foreign", "elated", 1.0, 1),
        ("distant", "lonely", 1.0, 6),
    ];
    let mut scenario = angelfish("as-printed");
    for (name, affect, authority, x) in neighbours {
        scenario += &format!(
            "[populations.{name}]\ncount = 1\nspawn = {{ at = [{x}, 0] }}\naffect = {{ model = 'asm', \
             dimensions.mood.sense = 0, affects.{affect} = [-1], \
             intimidation = {{ vision = 1, authority = {authority} }} }}\n"
        );
    }
    let after = |independence| {
        let intimidation = format!(
            "populations.fish.affect.intimidation={{ vision = 5, independence = {independence}, \
             by = ['a', 'b', 'c', 'd', 'foreign', 'distant'] }}"
        );
        let mut run =
            start(&recipe(&scenario, &["populations.fish.traits.h=0.1", &intimidation]), 1);
        run.until(0.2);
        run
    };
    let meek = after(0.1);
    let state = |prefix| DIMENSIONS.map(|name| meek.values("fish", &format!("{prefix}.{name}"))[0]);
    let expected = [0.07813, 0.39375, 0.19688, 0.06563];
    assert!(state("asm.swayed").iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
    assert_eq!(state("asm"), [0.1, 0.0, 0.0, 0.0]);
    assert_eq!(affects(&meek, "fish"), ["scared"]);
    assert_eq!(affects(&after(0.9), "fish"), ["normal"]);
}

/// Eleven affects take two passes of the kernel, and so dense a crowd fills its counters many times over.
#[test]
fn the_swayed_state_is_that_of_a_plain_loop_over_everyone() {
    let place = |affect: usize| affect as f32 * 0.2 - 1.0;
    let table: String =
        (0..11).map(|n| format!("affect.affects.a{n} = [{:.1}]\n", place(n))).collect();
    let scenario = format!(
        "format = 1\nworld.size = [9, 9]\n[populations.fish]\ncount = 600\n\
         traits = {{ mood = [-1, 1], will = [0, 1], sight = [0.1, 4] }}\naffect.model = 'asm'\n\
         affect.dimensions.mood.sense = 'mood'\n\
         affect.intimidation = {{ vision = 'sight', authority = [0, 1], independence = 'will' }}\n{table}"
    );
    for size in ["world.size=[9, 9]", "world.size=[12, 9, 10]"] {
        for edges in ["world.edges=walls", "world.edges=wrap"] {
            let mut run = start(&recipe(&scenario, &[size, edges]), 1);
            let (before, space) = (run.until(0.1).agents("fish"), run.plan().space());
            let [authority, own, will, sight] =
                ["asm.authority", "mood", "will", "sight"].map(|signal| run.values("fish", signal));
            let swayed = run.until(0.2).values("fish", "asm.swayed.mood");
            for (me, fish) in before.iter().enumerate() {
                let in_sight = |other: &usize| {
                    let offset = space.offset(fish.position, before[*other].position);
                    *other != me && offset.length_squared() <= sight[me] * sight[me]
                };
                let seen: Vec<_> = (0..before.len()).filter(in_sight).collect();
                let mean = |of: &dyn Fn(usize) -> f32| {
                    seen.iter().map(|other| of(*other)).sum::<f32>() / seen.len().max(1) as f32
                };
                let (centre, group) = (mean(&|n| place(before[n].affect)), mean(&|n| authority[n]));
                let expected = (will[me] * own[me] + group * centre) / (will[me] + group);
                assert!((swayed[me] - expected).abs() < 1e-4, "fish {me} with {size} and {edges}");
            }
        }
    }
}

#[test]
fn two_meek_agents_swap_affects_for_ever_unless_they_take_time_to_react() {
    let agent = |name, other, mood, reaction| {
        format!(
            "[populations.{name}]\ncount = 1\nspawn = {{ at = [0, 0] }}\naffect = {{ model = 'asm', \
             dimensions.mood.sense = {mood}, affects = {{ up = [1], down = [-1] }}, intimidation = \
             {{ vision = 5, by = '{other}', authority = 1, independence = 0.1, reaction = {reaction} }} }}\n"
        )
    };
    let agree = |reaction| {
        let pair = agent("a", "b", 0.9, reaction) + &agent("b", "a", -0.3, reaction);
        let mut run = start(&recipe(&format!("format = 1\nworld.size = [9, 9]\n{pair}"), &[]), 1);
        [5.0, 5.1].map(|time| {
            run.until(time);
            affects(&run, "a") == affects(&run, "b")
        })
    };
    assert_eq!([agree(0.0), agree(0.3)], [[false; 2], [true; 2]]);
}
