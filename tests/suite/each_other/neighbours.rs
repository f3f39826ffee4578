//! Choosing neighbours, and choosing one target.

use crate::harness::{Probe, recipe, refusal, start};
use glam::Vec3;

/// A watcher who faces east, among five others. Those with a `panic` flee.
const WATCHER: &str = r#"
    format = 2
    world.size = [60, 60]
    populations.watcher = { count = 1, spawn = { at = [0, 0], heading = 0 } }
    [populations.others]
    spawn.table = [
        { x = 1, y = 0, age = 4, panic = 1 },
        { x = -2, y = 0, age = 1, panic = 0 },
        { x = 0, y = 3, age = 7, panic = 1 },
        { x = 4, y = 0, age = 8, panic = 0 },
        { x = 20, y = 0, age = 99, panic = 1 },
    ]
    actions = { graze.motive = 0.5, flee.motive = "panic" }
    selector = "utility"
"#;

#[test]
fn neighbours_are_chosen_and_summed_up_as_the_keys_say() {
    let cases = [
        ("radius=10", 4.0),
        ("mean='age'", 5.0),
        ("least='age'", 1.0),
        ("greatest='age'", 8.0),
        ("nearest=2,mean='age'", 2.5),
        ("nearest=3,greatest='distance'", 3.0),
        ("field_of_view=90", 2.0),
        ("where.action='flee'", 2.0),
        ("where={action='flee',age.above=5}", 1.0),
        ("nearest=2,where.action='flee'", 1.0),
        ("where.age.above=100,mean='age'", 0.0),
    ];
    for (keys, expected) in cases {
        let sensor =
            format!("populations.watcher.sensors.result={{model='neighbours',of='others',{keys}}}");
        let result = start(&recipe(WATCHER, &[&sensor]), 1).until(1.0).values("watcher", "result");
        assert_eq!(result, [expected], "{keys}");
    }
}

#[test]
fn a_quorum_of_three_is_two_lines() {
    let flees = |radius: u32| {
        let sets = [
            &format!(
                "populations.watcher.sensors.fleeing={{model='neighbours',of='others',radius={radius},where.action='flee'}}"
            ),
            "populations.watcher.actions={graze.motive=0.5,flee.motive={of='fleeing',step=3}}",
            "populations.watcher.selector=utility",
        ];
        start(&recipe(WATCHER, &sets), 1).until(1.0).doing("watcher", "flee")
    };
    assert_eq!([flees(10), flees(25)], [0.0, 1.0]);
}

#[test]
fn mistakes_in_a_choice_of_neighbours_are_refused() {
    let sensors = [
        "model='neighbours',of='others',mean='aeg'",
        "model='neighbours',of='others',mean='age',least='age'",
        "model='neighbours',of='others',where.action='fly'",
        "model='neighbours',of='others',where.age='old'",
        "model='choose',target='others',score.aeg=1",
        "model='bond',young='others'",
        "model='bond'",
    ];
    let refuse = |keys| {
        refusal(&recipe(WATCHER, &[&format!("populations.watcher.sensors.result={{{keys}}}")]))
    };
    insta::assert_snapshot!(sensors.map(refuse).join("\n\n"));
}

#[test]
fn a_hunter_keeps_to_its_choice_until_it_is_gone() {
    let sensor = "populations.watcher.sensors.quarry={model='choose',target='others',radius=10,score={age=-1,distance=-1}}";
    for (keep, second) in [(None, 3.0), (Some("populations.watcher.sensors.quarry.keep=1"), 2.0)] {
        let mut run =
            start(&recipe(WATCHER, &[sensor].into_iter().chain(keep).collect::<Vec<_>>()), 1);
        assert_eq!(
            run.until(1.0).values("watcher", "quarry.who"),
            [3.0],
            "the youngest, whose id is 2"
        );
        assert_eq!(run.values("watcher", "quarry.x"), [-1.0]);
        assert!(run.place(2, Vec3::X * -9.0, Vec3::ZERO));
        assert_eq!(run.until(3.0).values("watcher", "quarry.who"), [second]);
        run.remove(2).unwrap();
        assert_eq!(run.until(3.2).values("watcher", "quarry.who"), [2.0]);
    }
}
