//! The source and the channel of a fright.

use super::*;
use limbic_engine::{NoParameters, Plan, Source, Stimulus};
use limbic_sdk::prelude::{Batch, Feeling, Feelings, Port, Setup};

#[test]
fn under_every_affect_model_a_fright_is_traced_along_the_row_by_its_channel() {
    for affect in each_affect() {
        for (sets, channel) in
            [(&BY_SCENT[..], Channel::Scent), (&BY_NEIGHBOUR, Channel::Neighbour)]
        {
            let mut run = row(&[sets, &[&affect, BY_NEIGHBOUR[0]]]);
            put(&mut run, OTHER_FOX, -2.9, 0.0);
            put(&mut run, FOX, -0.6, 0.0);
            // Under `pad` they get used to it, and then frighten each other again.
            while run.fright(2).is_none() && run.time() < 15.0 {
                run.step().unwrap();
            }
            let expected = [(FOX, Channel::Sight, 0), (0, channel, 1), (1, channel, 2)];
            let expected =
                expected.map(|(id, channel, depth)| Some((Some(id), Some(channel), depth)));
            assert_eq!([0, 1, 2].map(|id| traced(&run, id)), expected, "{affect}");
            assert_eq!(run.fright(2).unwrap().first.id, 0, "{affect}");
        }
        let mut deaf = row(&[&[&affect, BY_NEIGHBOUR[0]]]);
        put(&mut deaf, FOX, -0.6, 0.0);
        assert!(deaf.until(15.0).fright(0).is_some() && deaf.fright(1).is_none(), "{affect}");
    }
}

#[test]
fn an_affect_model_that_looks_at_its_neighbours_itself_is_traced_too() {
    let swayed = r#"populations.hens.affect={ model = "asm", intimidation = { vision = 5, authority = 1, independence = 0.1, reaction = 0.3 } }"#;
    // The first hen is too independent to be calmed by the second.
    let proud = r#"populations.hens.affect.intimidation.independence={ of = "position.x", linear = [1, 0], range = [0.05, 1] }"#;
    let pair =
        "populations.hens.spawn.table=[{ x = 0, y = 0 }, { x = 4, y = 0 }, { x = 30, y = 0 }]";
    let mut run =
        row(&[&[swayed, proud, pair, "populations.hens.affect.intimidation.authority=0.3"]]);
    put(&mut run, FOX, -0.6, 0.0);
    assert_eq!(traced(run.until(10.0), 1), Some((Some(0), Some(Channel::Neighbour), 1)));
}

#[test]
fn a_scent_is_traced_upwind_past_a_nearer_emitter_in_every_air() {
    // Hen 0 is 9 m upwind of hen 2. Hen 1 is only 6 m from it, but downwind.
    let places =
        "populations.hens.spawn.table=[{ x = -9, y = 0 }, { x = 6, y = 0 }, { x = 0, y = 0 }]";
    let wind = r#"environments.weather={ model = "weather", wind = [3, 0], gusts = 0 }"#;
    let airs = ["boltzmann", "scent-grid", "scent-particles"];
    for air in airs.map(|air| format!("environments.air={{ model = '{air}', release = 4e-10 }}")) {
        let mut run = row(&[&BY_SCENT, &[places, wind, &air]]);
        put(&mut run, FOX, -9.6, 0.0);
        put(&mut run, OTHER_FOX, 6.6, 0.0);
        assert_eq!(traced(run.until(12.0), 2), Some((Some(0), Some(Channel::Scent), 1)), "{air}");
    }
}

#[test]
fn a_fox_behind_a_wall_is_not_blamed_though_it_is_the_nearer() {
    let mut run = row(&[&["obstacles.wall={ at = [0, 0.6], size = [1, 0.2] }"]]);
    put(&mut run, FOX, 0.0, 1.1);
    put(&mut run, OTHER_FOX, 0.0, -1.5);
    assert_eq!(traced(run.until(5.0), 0), Some((Some(OTHER_FOX), Some(Channel::Sight), 0)));
}

#[test]
fn a_fox_that_is_merely_in_view_is_not_blamed_for_the_work_of_one_that_has_gone() {
    let affects = [
        // The fear follows a trace of the threat, and so goes on rising after the fox has gone.
        "{ model = 'amygdala', senses.trace = { input = 'threat', fall = 5 }, emotions.fear = { input = 'amygdala.trace', rise = 2 } }",
        "{ model = 'amygdala', emotions.fear = { input = 'stress', rise = 0 } }",
    ];
    let stress = "populations.hens.rules.stress={ model = 'stock', start = 0, rate = { of = 'threat', range = [0, 0.7] } }";
    for affect in affects.map(|affect| format!("populations.hens.affect={affect}")) {
        let mut run = row(&[&[&affect, stress]]);
        put(&mut run, OTHER_FOX, 0.0, 2.97);
        put(run.until(3.0), FOX, -0.6, 0.0);
        put(run.until(3.4), FOX, -30.0, 0.0);
        assert_eq!(traced(&run, 0), None, "{affect}");
        assert_eq!(
            traced(run.until(20.0), 0),
            Some((Some(FOX), Some(Channel::Sight), 0)),
            "{affect}"
        );
    }
}

#[test]
fn a_fox_that_comes_close_is_blamed_though_another_has_long_been_in_view() {
    let mut run =
        row(&[&["populations.hens.affect={ model = 'amygdala', emotions.fear.input = 'threat' }"]]);
    put(&mut run, OTHER_FOX, 0.0, 2.7);
    put(run.until(60.0), FOX, -0.6, 0.0);
    assert_eq!(traced(run.until(62.0), 0), Some((Some(FOX), Some(Channel::Sight), 0)));
}

#[test]
fn a_place_can_be_the_source_even_beside_creatures_in_one_sensor() {
    let sets = [
        "places.fire={ at = [8, 1], radius = 0.5 }",
        "places.pond={ at = [0, 9], radius = 0.5 }",
        "populations.hens.sensors.threat.target=['foxes', 'pond', 'fire']",
    ];
    let mut run = row(&[&sets]);
    put(&mut run, FOX, -0.6, 0.0);
    let source = |run: &Simulation, id| run.fright(id).unwrap().onset.causes[0].source.clone();
    assert_eq!(source(run.until(5.0), 2), Some(Source::Place("fire".into())));
    assert!(matches!(source(&run, 0), Some(Source::Creature { id: FOX, .. })));
}

#[test]
fn a_place_behind_a_wall_is_not_blamed_though_it_is_the_nearer() {
    let sets = [
        "places={ pit = { at = [0, 1.2], radius = 0.2 }, fire = { at = [0, -1.8], radius = 0.2 } }",
        "obstacles.wall={ at = [0, 0.6], size = [2, 0.2] }",
        "populations.hens.sensors.threat.target=['pit', 'fire']",
    ];
    let source = row(&[&sets]).until(3.0).fright(0).unwrap().onset.causes[0].source.clone();
    assert_eq!(source, Some(Source::Place("fire".into())));
}

#[test]
fn a_slow_follower_is_in_the_cascade_of_a_leader_that_has_calmed_down() {
    let slow = "populations.hens.affect={ model = 'amygdala', senses.trace = { input = 'alarm', fall = 9 }, emotions.fear = { input.max = ['threat', 'amygdala.trace'], rise = { of = 'position.x', linear = [0, 1], range = [0, 2] }, fall = 0 } }";
    let mut run = row(&[&BY_NEIGHBOUR, &[slow]]);
    put(&mut run, FOX, -0.6, 0.0);
    put(run.until(1.5), FOX, -30.0, 0.0);
    assert!(run.until(2.0).fright(0).unwrap().ended.is_some() && run.fright(1).is_none());
    assert_eq!(traced(run.until(4.5), 1), Some((Some(0), Some(Channel::Neighbour), 1)));
}

#[test]
fn a_predator_is_found_by_a_sensor_that_also_sees_the_flock() {
    let sets = [
        "populations.hens.sensors.threat.target=['foxes', 'hens']",
        "populations.hens.rules.stress={ model = 'stock', start = 0, rate = 'threat' }",
        "populations.hens.affect={ model = 'amygdala', emotions.fear.input = 'stress' }",
    ];
    let mut run = row(&[&sets]);
    put(&mut run, FOX, -0.6, 0.0);
    assert_eq!(traced(run.until(5.0), 0), Some((Some(FOX), Some(Channel::Sight), 0)));
}

#[test]
fn a_fright_from_within_has_no_cause_even_with_a_fox_just_in_sight() {
    let sets = [
        "populations.hens.traits.alarm={ of = 'time', step = 2 }",
        "populations.hens.affect={ model = 'amygdala', emotions.fear = { input.sum = { threat = 1, alarm = 1 }, rise = 1 } }",
    ];
    let mut run = row(&[&sets]);
    put(&mut run, FOX, -2.85, 0.0);
    assert_eq!(traced(run.until(5.0), 0), Some((None, None, 0)));
    assert!(run.signal(0, "threat").unwrap() > 0.0);
}

#[test]
fn a_gunshot_is_not_blamed_on_a_creature() {
    let mut run = row(&[]);
    run.stimulate(Stimulus::signal("threat", Vec3::ZERO, 3.0)).unwrap();
    assert_eq!(traced(run.until(2.0), 0), Some((None, None, 0)));
    assert_eq!(&*run.fright(0).unwrap().onset.causes[0].sense, "threat");
}

#[test]
fn two_senses_are_both_named_with_whether_each_was_enough() {
    let hears = "populations.hens.sensors.noise={ model = 'proximity', target = 'foxes', radius = 3, sight = false }";
    for (fold, is_enough) in [("max", true), ("product", false)] {
        let affect = format!(
            "populations.hens.affect={{ model = 'amygdala', emotions.fear.input.{fold} = ['threat', 'noise'] }}"
        );
        let mut run = row(&[&[hears, &affect]]);
        put(&mut run, FOX, -0.6, 0.0);
        let causes = &run.until(5.0).fright(0).unwrap().onset.causes;
        let mut found: Vec<_> = causes.iter().map(|one| (&*one.sense, one.is_enough)).collect();
        found.sort_unstable();
        assert_eq!(found, [("noise", is_enough), ("threat", is_enough)]);
    }
}

#[test]
fn a_crowd_of_its_own_kind_can_be_the_cause() {
    let sets = [
        "populations.hens.sensors.press={ model = 'neighbours', radius = 2 }",
        "populations.hens.affect={ model = 'amygdala', emotions.fear = { input = 'press', rise = 2 } }",
    ];
    let mut run = row(&[&sets]);
    put(&mut run, 2, 1.0, 0.0);
    assert_eq!(traced(run.until(5.0), 0), Some((Some(2), Some(Channel::Sight), 0)));
}

#[test]
fn fear_needs_no_affect_model() {
    let stock = "populations.hens.rules.fear={ model = 'stock', start = 0, rate = 'threat' }";
    let mut run = row(&[&["populations.hens.affect=false", stock]]);
    put(&mut run, FOX, -1.5, 0.0);
    assert_eq!(traced(run.until(5.0), 0), Some((Some(FOX), Some(Channel::Sight), 0)));
}

/// Nothing shows for two seconds after it has seen a threat, and then it is terrified.
#[test]
fn a_third_partys_delayed_fear_is_traced_to_a_glimpse_that_is_long_over() {
    let mut catalog = catalog().clone();
    let slow = |_: NoParameters, setup: &mut Setup<'_>| {
        let threat = setup.input(Port::new("threat", ""));
        let since = setup.register();
        let feelings = Feelings::new(setup, vec!["any".to_owned()]);
        Ok(move |batch: &Batch<'_>| {
            for agent in batch.agents().filter(|one| one.get(threat) + one.get(since) > 0.0) {
                agent.set(since, agent.get(since) + agent.dt());
            }
            let since = batch.column(since);
            feelings.compute(batch, |row| Feeling {
                fear: (since.get(row) > 2.0).into(),
                ..Feeling::default()
            });
        })
    };
    catalog.register("slow", Role::Affect, slow).unwrap();
    let plan = Plan::new(&recipe(ROW, &["populations.hens.affect=slow"]), &catalog).unwrap();
    let mut run = Simulation::new(&plan.into(), 1).unwrap();
    run.trace_frights(true);
    put(run.until(1.0), FOX, -1.0, 0.0);
    put(run.until(1.1), FOX, -30.0, 0.0);
    assert_eq!(traced(run.until(2.9), 0), None);
    assert_eq!(traced(run.until(3.5), 0), Some((Some(FOX), Some(Channel::Sight), 0)));
    assert!(
        words(&run, 0)
            .starts_with("Hen 0 chooses `flee` because it is afraid.\nIt took fright at 3")
    );
}

#[test]
fn with_no_whims_every_startle_of_the_fish_goes_back_to_the_one_that_was_forced() {
    let eager =
        "populations.fish.traits.response={ of = 'startling', points = [[0.2, 8], [0.21, 0]] }";
    let school = recipe("startle", &["populations.fish.traits.whim=0", eager]);
    let mut run = start(&school.variant(Some("alarmed")), 1);
    run.trace_frights(true);
    run.until(20.0).set_signal(0, "jolt", 1.0).unwrap();
    let frights: Vec<_> = run.until(20.9).frights().collect();
    assert!(frights.len() > 10, "only {} startled", frights.len());
    assert!(frights.iter().all(|fright| fright.first.id == 0));
}
