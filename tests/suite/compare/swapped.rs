//! Comparing models by name, and overrides that suit only some variants.

use super::walkers;
use crate::harness::Desk;

#[test]
fn an_override_need_only_suit_the_variants_that_are_run() {
    let desk = Desk::new();
    let command = "compare sheep --variants pad --replicates 2 --steps 20";
    let [set, swept] = ["--set", "--sweep"].map(|flag| {
        let results = desk.json(&format!(
            "{command} {flag} populations.sheep.selector.rate=0 --set populations.sheep.practice=0"
        ));
        let means = results["summary"].as_array().unwrap().iter().map(|row| row["mean"].clone());
        means.collect::<Vec<_>>()
    });
    assert_eq!(set, swept);
    let misspelt = desk.run(&format!("{command} --set populations.sheep.selector.rat=0")).failed(2);
    assert!(misspelt.contains("did you mean `rate`?"), "{misspelt}");
}

#[test]
fn the_name_of_a_model_swaps_it_in() {
    let desk = walkers("");
    let speeds = |flags: &str| {
        let results = desk.json(&format!("compare walkers.toml --replicates 2 {flags}"));
        let rows =
            results["summary"].as_array().unwrap().iter().filter(|row| row["measure"] == "speed");
        rows.map(|row| row["mean"].clone()).collect::<Vec<_>>()
    };
    let by_name = speeds("--variants utility,markov,tyrrell --out o");
    assert_eq!(
        by_name,
        speeds("--variants base --sweep populations.walkers.selector=utility,markov,tyrrell")
    );
    assert_ne!(by_name[0], by_name[1]);
    assert_eq!(by_name, speeds("--out o --merge"));
    assert_ne!(
        speeds("--variants utility --set populations.walkers.selector.commitment=0.2")[0],
        by_name[0]
    );
    assert!(desk.run("compare walkers.toml --variants wander").failed(2).contains("variant"));
}

#[test]
fn a_swap_goes_to_a_creature_with_such_a_model_and_cannot_be_undone_unseen() {
    let desk = walkers("[populations.stones]\ncount = 9");
    let printed =
        desk.run("compare walkers.toml --replicates 2 --variants utility,markov").succeeded();
    assert!(printed.contains("swapping the selector of walkers"), "{printed}");
    for flag in ["--set", "--sweep"] {
        let undone = desk.run(&format!(
            "compare walkers.toml --variants slow,utility {flag} populations.walkers.selector=bsa"
        ));
        assert!(undone.failed(2).contains("takes the place of `utility`"));
    }
    assert!(
        desk.run("compare walkers.toml --variants markof")
            .failed(2)
            .contains("did you mean `markov`?")
    );
}

#[test]
fn a_claim_about_a_model_is_tried_with_the_numbers_of_its_borrowed_table() {
    let desk = walkers(
        "[variants.steady]\npopulations.walkers.selector = { model = 'utility', commitment = 0.02 }\n\
         [experiment]\nvariants = ['utility', 'markov', 'slow']\nreplicates = 3\n\
         [claims.walks]\nsays = 'They walk'\nkind = 'ours'\nmeasure = 'speed'\nvariant = 'utility'\ncontrol = 'markov'\nabove = 0",
    );
    let claim = desk.json("compare walkers.toml --robust")["claims"][0].take();
    let changes = claim["robustness"]["changes"].as_array().unwrap();
    let borrowed = changes.iter().filter(|change| {
        change["key"] == "variants.steady.populations.walkers.selector.commitment"
    });
    assert_eq!(borrowed.filter(|change| change["verdict"] != "not run").count(), 2);
    assert_eq!(
        desk.json("compare walkers.toml --variants slow")["claims"][0]["verdict"],
        "not run"
    );
    assert!(
        desk.run("compare walkers.toml --variants slow --robust")
            .failed(2)
            .contains("`utility` is not run")
    );
}
