//! The trading crowd: emotion, learning, encounters, births and deaths.

use crate::harness::{Desk, Probe, catalog, recipe, refusal, start};
use limbic_core::Vec3;
use limbic_engine::{Checkpoint, Simulation};
use std::collections::BTreeMap;

/// A market in which lives are short and children many.
const HECTIC: [&str; 4] = [
    "populations.traders.rules.life.upkeep=0.012",
    "populations.traders.rules.life.desire=0.03",
    "populations.traders.rules.life.fertility=0.8",
    "populations.traders.rules.life.linger=5",
];

/// Each trader's value of a signal, by id.
fn by_id(run: &Simulation, signal: &str) -> BTreeMap<u32, f32> {
    run.agents("traders")
        .iter()
        .map(|trader| trader.id)
        .zip(run.values("traders", signal))
        .collect()
}

fn points(run: &Simulation, prefix: &str) -> Vec<Vec3> {
    let [pleasure, arousal, dominance] = ["pleasure", "arousal", "dominance"]
        .map(|axis| run.values("traders", &format!("{prefix}{axis}")));
    (0..pleasure.len()).map(|row| Vec3::new(pleasure[row], arousal[row], dominance[row])).collect()
}

#[test]
fn mood_stays_in_bounds_and_near_its_personality() {
    let mut run = start(&recipe("market", &["populations.traders.count=60"]), 1);
    for second in (10..200).step_by(10) {
        // At its fixed point, eq. 3.9 is (3 × emotion + 4 × personality) / 7, and emotion is within ±1.
        for (mood, personality) in
            points(run.until(second.into()), "").into_iter().zip(points(&run, "pad.personality."))
        {
            assert!(
                mood.abs().max_element() <= 1.0
                    && (mood - personality * 4.0 / 7.0).abs().max_element() <= 3.0 / 7.0 + 1e-5
            );
        }
    }
    assert!(
        points(&run, "")
            .iter()
            .zip(points(&run, "pad.personality."))
            .all(|(mood, personality)| *mood != personality)
    );
}

#[test]
fn personality_can_be_given_as_the_big_five() {
    let five = "big_five = { openness = 0.4, conscientiousness = 0.8, extraversion = 0.6, agreeableness = 0.3, stability = 0.4 }";
    let scenario = format!(
        "format = 1\nworld.size = [9, 9]\npopulations.traders = {{ count = 1, affect = {{ model = 'pad', {five} }} }}"
    );
    assert!(
        points(start(&recipe(&scenario, &[]), 1).until(0.1), "pad.personality.")[0]
            .abs_diff_eq(Vec3::new(0.379, -0.078, 0.5), 1e-5)
    );
    assert!(
        refusal(&recipe(&scenario, &["populations.traders.affect.personality.arousal=0"]))
            .contains("personality is given twice")
    );
}

#[test]
fn trade_conserves_goods() {
    // With nothing burnt, only trade moves goods.
    let sets = [
        "populations.traders.rules.life={ upkeep = 0, metabolism.burn = 0, endowment = 0.3, fertility = 0 }",
    ];
    let mut run = start(&recipe("market", &sets), 1);
    let holdings = |run: &Simulation| {
        ["goods.a", "goods.b", "goods.c"].map(|goods| run.values("traders", goods))
    };
    let before = holdings(&run);
    for (before, after) in before.iter().zip(holdings(run.until(60.0))) {
        assert!((before.iter().sum::<f32>() - after.iter().sum::<f32>()).abs() < 0.01);
        assert!(before.iter().zip(&after).filter(|(before, after)| before != after).count() > 20);
        assert!(after.iter().all(|amount| *amount >= 0.0));
    }
}

#[test]
fn nobody_is_in_two_encounters_and_a_partners_death_ends_one_cleanly() {
    // Besides starving, traders here drop dead without warning.
    let sudden = "populations.traders.rules.age={ model = 'stock', start = [0.1, 1], rate = -0.008, fatal = 'empty' }";
    let mut run = start(&recipe("market", &[&HECTIC[..], &[sudden]].concat()), 1);
    let (mut pairs, mut bereaved, mut left_alone) = (0, 0, Vec::new());
    for _ in 0..400 {
        run.step().unwrap();
        let (engaged, partners) = (by_id(&run, "encounter"), by_id(&run, "partner"));
        assert!(left_alone.drain(..).all(|id| engaged.get(&id) != Some(&1.0)));
        let mut claimed = Vec::new();
        for id in engaged.keys().filter(|id| engaged[id] > 0.0) {
            let partner = partners[id] as u32 - 1;
            claimed.push(partner);
            if engaged.get(&partner) == Some(&1.0) {
                assert_eq!(partners[&partner] as u32 - 1, *id);
                pairs += 1;
            } else {
                bereaved += u32::from(!engaged.contains_key(&partner));
                left_alone.push(*id);
            }
        }
        claimed.sort_unstable();
        assert!(claimed.windows(2).all(|pair| pair[0] != pair[1]));
    }
    assert!(pairs > 1000 && bereaved > 10, "{pairs} and {bereaved}");
}

#[test]
fn children_appear_at_the_entrance_with_their_parents_genes_and_the_starved_walk_to_the_exit() {
    let sets = [&HECTIC[..3], &["populations.traders.sensors.genes.mutation=0"]].concat();
    let mut run = start(&recipe("market", &sets), 1);
    let (mut born, mut died) = (0, 0);
    for _ in 0..600 {
        let (before, classes, dying) =
            (run.agents("traders"), by_id(&run, "genes.class"), by_id(&run, "dying"));
        run.step().unwrap();
        let (began, now) = (by_id(&run, "encounter.began"), by_id(&run, "genes.class"));
        for child in run.agents("traders").iter().filter(|trader| !classes.contains_key(&trader.id))
        {
            assert!(child.position.distance(Vec3::new(-33.0, 0.0, 0.0)) <= 1.5);
            // A cut can fall inside one gene, but the other three are each a parent's whole.
            let inherited = ["genes.class", "genes.pleasure", "genes.arousal", "genes.dominance"]
                .map(|gene| {
                    let gene = by_id(&run, gene);
                    began
                        .iter()
                        .any(|(parent, began)| *began > 0.0 && gene[parent] == gene[&child.id])
                });
            assert!(inherited.iter().filter(|whole| **whole).count() >= 3);
            born += 1;
        }
        for gone in before.iter().filter(|trader| !now.contains_key(&trader.id)) {
            assert!(
                dying[&gone.id] == 1.0 && gone.position.distance(Vec3::new(33.0, 0.0, 0.0)) < 3.0
            );
            died += 1;
        }
    }
    assert!(born > 10 && died > 10, "{born} born, {died} died");
}

#[test]
fn a_crowd_with_births_and_deaths_has_one_hash_on_any_threads_and_across_a_save() {
    let desk = Desk::new();
    let sets: String = HECTIC
        .iter()
        .chain(&[
            "populations.traders.count=600",
            "populations.traders.rules.life.endowment=[0.05,1]",
        ])
        .map(|set| format!(" --set {set}"))
        .collect();
    let run = |flags: &str| desk.json(&format!("run market{sets} --no-measures {flags}"));
    let one = run("--steps 160 --threads 1");
    assert_ne!(one["populations"]["traders"]["count"], 600);
    assert_eq!(run("--steps 160 --threads 7 --built-in")["hash"], one["hash"]);
    run("--steps 90 --threads 2 --save market.limbic");
    assert_eq!(
        desk.json("run --resume market.limbic --steps 160 --no-measures")["hash"],
        one["hash"]
    );
}

#[test]
fn a_population_that_outgrows_its_cap_or_dies_out_ends_the_run_with_its_results() {
    let life = "--set populations.traders.rules.life";
    let cases = [
        (
            format!(
                "{life}.desire=0.1 {life}.fertility=1 --set populations.traders.births.cap=205"
            ),
            "outgrew its cap of 205",
        ),
        (format!("{life}.upkeep=0.5 {life}.linger=0"), "`traders` died out"),
    ];
    for (flags, expected) in cases {
        let desk = Desk::new();
        let outcome = desk.run(&format!("run market --steps 400 --out results --json {flags}"));
        let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert!(
            outcome.failed(1).contains(expected)
                && desk.read("results/run.json").contains(expected)
        );
        assert!(
            report["steps"].as_u64().unwrap() < 400
                && report["populations"]["traders"]["spread"].is_number()
        );
        assert!(
            csv::Reader::from_path(desk.path("results/tracks.csv"))
                .unwrap()
                .records()
                .map(Result::unwrap)
                .count()
                >= 200
        );
    }
    assert!(
        refusal(&recipe("market", &["populations.traders.births=false"]))
            .contains("births = { cap = N }")
    );
}

/// A learner on plain fear. One of its three actions frightens it by day, and another by night.
const LESSON: &str = r#"
format = 1
world.size = [9, 9]

[populations.pupils]
count = 600
episode = 0.5
traits.night = { of = "time", points = [[0, -1], [30, -1], [30.1, 1], [60, 1], [60.1, -1]] }
traits.threat = { sum = [{ product = ["a.activation", { of = "dark", range = [1, 0] }] }, { product = ["b.activation", "dark"] }] }
sensors.situation = { model = "situation", senses.dark = "night" }
affect = { model = "amygdala", emotions.fear = { rise = 0, fall = 0 }, emotions.surprise.input = 0 }
actions = { a = {}, b = {}, c = {} }
selector = { model = "markov", expectation = 0.5 }
"#;

#[test]
fn transitions_start_equal_and_are_learned_for_each_situation_and_kept_in_a_save() {
    let shares = |run: &Simulation| ["a", "b", "c"].map(|action| run.doing("pupils", action));
    let even = |shares: [f32; 3]| shares.iter().all(|share| (share - 1.0 / 3.0).abs() < 0.07);
    let mut run = start(&recipe(LESSON, &[]), 1);
    assert!(even(shares(run.until(0.1))));
    assert!(shares(run.until(29.0))[0] < 0.03 && shares(&run)[1] > 0.3);
    assert!(shares(run.until(59.0))[1] < 0.03 && shares(&run)[0] > 0.3);
    let mut resumed = Checkpoint::of(&run).resume(catalog()).unwrap();
    assert!(shares(resumed.until(60.5))[0] < 0.05, "the day's lesson was forgotten overnight");

    assert!(even(shares(
        start(&recipe(LESSON, &["populations.pupils.selector.rate=0"]), 1).until(29.0)
    )));
}

#[test]
fn an_emergency_overrides_what_was_learned_and_nothing_else_leads_there() {
    let mut run = start(
        &recipe(LESSON, &["populations.pupils.selector.emergency={ state = 'b', when = 'dark' }"]),
        1,
    );
    assert!((1..29).all(|second| run.until(second.into()).doing("pupils", "b") == 0.0));
    assert!((31..59).all(|second| run.until(second.into()).doing("pupils", "b") == 1.0));
}

#[test]
fn all_13_states_and_all_five_styles_occur() {
    let mut run = start(&recipe("market", &HECTIC), 1);
    let (mut states, mut styles) = ([false; 13], [false; 5]);
    for _ in 0..800 {
        run.step().unwrap();
        run.agents("traders").iter().for_each(|trader| states[trader.action] = true);
        run.values("traders", "style").iter().for_each(|style| styles[*style as usize] = true);
    }
    assert_eq!((states, styles), ([true; 13], [true; 5]));
}

#[test]
fn some_pairs_refuse_each_other_under_the_behaviour_tree_too() {
    let mut run = start(&recipe("market", &[]).variant(Some("behaviour-tree")), 1);
    let cooperation = by_id(run.until(120.0), "cooperation");
    let met: Vec<_> =
        by_id(&run, "partner").into_iter().filter(|(_, partner)| *partner > 0.0).collect();
    let refused = met.iter().filter(|(id, _)| cooperation[id] == 0.0).count();
    // A quarter of the octants are closed to cooperation.
    assert!((met.len() / 8..met.len() / 2).contains(&refused), "{refused} of {}", met.len());
}

#[test]
fn the_course_of_the_market() {
    let mut run = start(&recipe("market", &[]), 1);
    let story: String = [1.0, 60.0, 120.0].map(|seconds| run.until(seconds).portrait(6)).concat();
    insta::assert_snapshot!(format!("{story}hash {}", run.hash()));
}

#[test]
fn a_comparison_keeps_a_run_that_dies_out_and_says_so() {
    let life = "--set populations.traders.rules.life";
    let desk = Desk::new();
    let outcome = desk.run(&format!("compare market --variants frozen --replicates 2 --steps 100 --out results {life}.fertility=0 {life}.upkeep=0.5 {life}.linger=0"));
    assert!(
        format!("{}{}", outcome.stdout, outcome.stderr).contains("`traders` died out"),
        "{outcome:?}"
    );
    outcome.succeeded();
    let mut runs = csv::Reader::from_path(desk.path("results/runs.csv")).unwrap();
    let deaths = runs.headers().unwrap().iter().position(|name| name == "deaths").unwrap();
    assert_eq!(
        runs.records().map(|run| run.unwrap()[deaths].to_owned()).collect::<Vec<_>>(),
        ["200", "200"]
    );
}
