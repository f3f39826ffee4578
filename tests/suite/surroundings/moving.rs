//! Small scenes that once went wrong, each held to its right result.

use super::{STEERINGS, comes_to, spots};
use crate::harness::{Desk, Probe, recipe, refusal, start};
use glam::Vec2;

const FARMYARD: &str = include_str!("cases/farmyard.toml");
const BEHIND: &str = include_str!("cases/behind-obstacle.toml");
const ARRIVE: &str = include_str!("cases/arrive.toml");

#[test]
fn hens_find_the_gate_and_do_not_see_through_the_barn_from_format_2_on() {
    let seeing = |run: &limbic_engine::Simulation| {
        run.values("hens", "threat").iter().filter(|threat| **threat > 0.0).count()
    };
    let mut old = start(&recipe(FARMYARD, &[]), 1);
    assert!(seeing(old.until(0.1)) > 10);
    assert!(spots(old.until(120.0), "hens").iter().all(|hen| hen.x < 0.0));

    let mut run = start(&recipe(FARMYARD, &["format=2"]), 1);
    assert_eq!(seeing(run.until(0.1)), 0);
    let mut has_drunk = [false; 30];
    assert!(comes_to(&mut run, 120.0, |run| {
        for (hen, has_drunk) in spots(run, "hens").iter().zip(&mut has_drunk) {
            *has_drunk |= hen.distance(Vec2::new(16.0, 12.0)) < 4.0;
        }
        has_drunk.iter().all(|has_drunk| *has_drunk)
    }));
}

#[test]
fn a_walker_goes_round_a_hut_with_every_steering_model() {
    for steering in STEERINGS {
        for turned_on in ["format=2", "populations.walker.sensors.go.route=true"] {
            let mut run = start(&recipe(BEHIND, &[steering, turned_on]), 1);
            let end = spots(run.until(25.0), "walker")[0];
            assert!(end.distance(Vec2::new(10.0, 0.0)) < 1.05, "{steering}: {end}");
        }
    }
}

#[test]
fn a_path_is_followed_to_its_end_at_any_speed_tick_and_turning_rate() {
    let steerings =
        ["orca", "reynolds", "{model='reynolds',turn_rate=45}", "{model='unicycle',turn_rate=60}"];
    for (format, steering) in
        [1, 2].into_iter().flat_map(|format| steerings.map(|steering| (format, steering)))
    {
        for (speed, dt) in [(8.0, 0.1), (1.0, 0.1), (30.0, 0.02), (8.0, 1.0), (30.0, 0.5)] {
            let sets = [
                format!("format={format}"),
                format!("populations.runner.steering={steering}"),
                format!("populations.runner.actions.run.speed={speed}"),
                format!("world.dt={dt}"),
            ];
            let scenario = recipe(
                include_str!("cases/waypoint-overstep.toml"),
                &sets.each_ref().map(String::as_str),
            );
            let runner = start(&scenario, 1).until(120.0).agents("runner")[0];
            let miss = runner.position.truncate().distance(Vec2::new(60.0, 0.0));
            assert!(miss < 0.31 && runner.velocity.length() < 0.05, "{sets:?}: {runner:?}");
        }
    }
}

#[test]
fn an_arrival_comes_to_rest_facing_the_way_that_it_came() {
    for steering in ["reynolds", "{model='reynolds',turn_rate=90}", "orca", "unicycle"] {
        let mut run =
            start(&recipe(ARRIVE, &[&format!("populations.walker.steering={steering}")]), 1);
        assert!(
            !comes_to(&mut run, 60.0, |run| spots(run, "walker")[0].x > 10.02),
            "{steering} overshoots"
        );
        let walker = run.agents("walker")[0];
        assert!(
            walker.position.truncate().distance(Vec2::new(10.0, 0.5)) < 0.02,
            "{steering}: {walker:?}"
        );
        assert!(
            walker.velocity.length() < 1e-3 && walker.heading.x > 0.95,
            "{steering}: {walker:?}"
        );
    }
}

#[test]
fn everyone_leaves_by_a_narrow_door() {
    for (format, seed) in
        [1, 2].into_iter().flat_map(|format| (1..=8).map(move |seed| (format, seed)))
    {
        let scenario =
            recipe(include_str!("cases/door-narrow.toml"), &[&format!("format={format}")]);
        let has_emptied = comes_to(&mut start(&scenario, seed), 90.0, |run| {
            spots(run, "people").iter().all(|person| person.x > 2.0)
        });
        assert!(has_emptied, "format {format}, seed {seed}");
    }
}

#[test]
fn people_behind_a_wall_do_not_change_a_walker_s_course() {
    let course = |sets| {
        let mut run = start(&recipe(include_str!("cases/through-wall.toml"), sets), 1);
        [5.0, 10.0, 20.0].map(|time| spots(run.until(time), "walker")[0])
    };
    assert_eq!(course(&[]), course(&["populations.others.count=0"]));
}

#[test]
fn nothing_is_killed_through_a_fence() {
    let left = |sets| {
        start(&recipe(include_str!("cases/kill-through-fence.toml"), sets), 1)
            .until(120.0)
            .agents("sheep")
            .len()
    };
    assert_eq!([left(&[]), left(&["format=2"])], [10, 10]);
    assert_eq!(left(&["format=2", "fences.pen.closed=false"]), 0);
}

#[test]
fn a_badge_too_large_for_a_mask_is_refused_with_the_range() {
    let message = refusal(&recipe(include_str!("cases/large-mask.toml"), &[]));
    assert!(message.contains("badge") && message.contains("from 0 to 16777"), "{message}");
}

#[test]
fn a_lone_sheep_does_not_smell_its_own_alarm() {
    let most = |format: &str| {
        let mut run = start(&recipe("sheep", &["populations.sheep.count=1", format]), 1);
        let mut most = [0.0_f32; 2];
        comes_to(&mut run, 120.0, |run| {
            most = [0, 1]
                .map(|index| most[index].max(run.values("sheep", ["fear", "alarm"][index])[0]));
            false
        });
        most
    };
    let ([_, before], [fear, alarm]) = (most("format=1"), most("format=2"));
    assert!(before > 0.2 && fear > 0.8 && alarm < 0.02, "{before} {fear} {alarm}");
}

#[test]
fn the_advice_names_a_creature_that_is_stuck_or_orbits_or_shuttles() {
    let desk = Desk::new();
    desk.write("behind.toml", BEHIND).write("arrive.toml", ARRIVE);
    let seeking = "run arrive.toml --set populations.walker.sensors.go.model=seek";
    let cases = [
        ("run behind.toml".to_owned(), "got stuck"),
        (
            format!(
                "{seeking} --set populations.walker.sensors.go.target=spot --set populations.walker.steering={{model='reynolds',turn_rate=90}}"
            ),
            "orbited",
        ),
        (format!("{seeking} --set populations.walker.sensors.go.target=spot"), "shuttled"),
    ];
    for (command, word) in cases {
        let said = desk.run(&command).stderr;
        assert!(said.contains(word) && said.contains("walker"), "{command}: {said}");
    }
    for sound in ["run behind.toml --set format=2", "run arrive.toml"] {
        assert_eq!(desk.run(sound).stderr, "", "{sound}");
    }
}

#[test]
fn check_says_how_to_move_a_file_up() {
    let desk = Desk::new();
    let said = desk.write("yard.toml", FARMYARD).run("check yard.toml").succeeded();
    assert!(
        ["format = 2", "opaque", "solid", "route"].iter().all(|word| said.contains(word)),
        "{said}"
    );
    assert!(!desk.run("check yard.toml --set format=2").succeeded().contains("format = 2"));
}
