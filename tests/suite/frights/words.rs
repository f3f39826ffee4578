//! The sentences, checked by doing what they say. Nobody in the row moves, so it stands as still as a rehearsal.

use super::*;
use crate::harness::Desk;
use limbic_engine::{Grounds, SignalValue};
use limbic_lab::Moment;

/// The row in which a fox has been beside the first hen for five seconds, under every pair of models.
fn each_mind() -> impl Iterator<Item = (String, Simulation)> {
    each_affect().flat_map(|affect| {
        models(Role::Selector).map(move |selector| {
            let selector = format!("populations.hens.selector={selector}");
            let mut run = row(&[&[&affect, &selector]]);
            put(&mut run, FOX, -0.6, 0.0);
            run.until(6.0);
            (format!("{affect} {selector}"), run)
        })
    })
}

/// For how many of the next hundred ticks a hen has an action, with these signals held.
fn ticks_of(action: usize, run: &Simulation, id: u32, held: &[SignalValue]) -> usize {
    let mut run = run.clone();
    for SignalValue { signal, tried, .. } in held {
        run.hold_signals(&[id], signal, &[*tried]).unwrap();
    }
    let mut has_it = || run.step().is_ok() && run.agent(id).unwrap().action == action;
    (0..100).filter(|_| has_it()).count()
}

#[test]
fn every_mind_says_that_the_hen_by_the_fox_flees_for_its_feeling_and_that_is_so() {
    let mut checked = 0;
    for (mind, run) in each_mind() {
        let said = words(&run, 0);
        let reason = said.lines().next().unwrap().strip_prefix("Hen 0 chooses `flee` ");
        assert!(
            reason.is_some_and(|it| it.contains("it is afraid") || it.contains("it feels")),
            "{mind}: {said}"
        );
        assert!(said.contains(", because it saw fox 3."), "{mind}: {said}");

        let Some(Grounds::EachNeeded(needed)) = run.reasons(0).unwrap().grounds else { continue };
        for removal in needed.chunks(1) {
            assert!(
                2 * ticks_of(1, &run, 0, removal) <= ticks_of(1, &run, 0, &[]),
                "{mind}: {said}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 12, "only {checked} reasons were put to the test");
}

#[test]
fn under_every_mind_the_change_that_answers_why_not_flee_makes_a_calm_hen_flee() {
    for (mind, run) in each_mind() {
        let said = words(&run, 2);
        assert!(
            said.starts_with("Hen 2 chooses `peck`") && !said.contains("is afraid"),
            "{mind}: {said}"
        );
        assert!(said.contains("Why not `flee`? It would, if "), "{mind}: {said}");
        assert_eq!(ticks_of(1, &run, 2, &[]), 0, "{mind}");
        for way in &run.reasons(2).unwrap().alternatives[0].ways {
            assert!(ticks_of(1, &run, 2, way) >= 25, "{mind}: {way:?}");
        }
    }
}

#[test]
fn the_story_of_a_chain_names_each_link_and_leads_to_it() {
    let mut run = row(&[&BY_SCENT]);
    put(&mut run, FOX, -0.6, 0.0);
    run.until(8.0);
    insta::assert_snapshot!([0, 1, 2].map(|id| words(&run, id)).join("\n\n"));
    let causes: Vec<_> =
        Account::of(&run, 2).unwrap().why.iter().filter_map(|one| one.cause).collect();
    assert_eq!(causes, [1, 0].map(|id| Moment { id, step: run.fright(id).unwrap().onset.step }));

    put(&mut run, OTHER_FOX, 9.0, 0.0);
    put(run.until(8.1), OTHER_FOX, 30.0, 0.0);
    assert!(!words(run.until(8.5), 2).contains("has not picked up"), "it has now glimpsed a fox");
}

#[test]
fn a_fright_that_outlives_its_cause_says_what_keeps_it_up() {
    let cat = "populations.hens.traits.alarm={ of = 'time', step = 5 }";
    let mut run = row(&[&[cat]]);
    put(&mut run, FOX, -0.6, 0.0);
    assert!(words(run.until(3.0), 0).contains("It stays afraid because its `threat` is 0.8."));
    put(&mut run, FOX, -30.0, 0.0);
    assert!(!words(run.until(4.0), 0).contains("stays afraid"));
    let said = words(run.until(30.0), 0);
    assert!(
        said.contains("saw fox 3") && said.contains("It stays afraid because its `alarm` is 1."),
        "{said}"
    );
}

#[test]
fn where_it_stands_can_be_a_reason() {
    let run = row(&[&["populations.hens.actions.flee.motive={ of = 'position.x', step = 5 }"]]);
    assert!(words(&run, 2).starts_with("Hen 2 chooses `flee` because its `position.x` is 8."));
}

#[test]
fn several_reasons_and_none_are_said_to_be_so() {
    let first_line = |motive: &str| {
        let motive = format!("populations.hens.actions.flee.motive={motive}");
        let traits = "populations.hens.traits={ cold = 0.8, wet = 0.6, dry = 0, age = 0.9 }";
        words(&row(&[&[traits, &motive]]), 0)
    };
    let motives = [
        "{ product = ['cold', 'wet'] }",
        "{ max = ['cold', 'wet', 'dry'] }",
        "0.9",
        "0.1",
        "'dry'",
        "{ of = 'wet', range = [1, 0] }",
        "{ min = ['dry', 'threat'] }",
    ];
    insta::assert_snapshot!(
        motives.map(|motive| format!("{motive}\n{}", first_line(motive))).join("\n\n")
    );
}

#[test]
fn explain_gives_the_same_sentences_as_text_and_as_json() {
    let (desk, command) = (Desk::new(), "explain sheep --agent 0 --at 355");
    let page = desk.run(command).succeeded().replace('\n', " ");
    let json = desk.json(command);
    let why = json["why"].as_array().unwrap().iter().map(|sentence| &sentence["text"]);
    let sentences: Vec<_> = why.chain(json["why_not"].as_array().unwrap()).collect();
    assert!(sentences.len() > 4 && json["action"] == "bunch");
    assert!(sentences.iter().all(|sentence| page.contains(sentence.as_str().unwrap())), "{page}");
}
