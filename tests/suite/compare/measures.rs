//! The measures of a comparison, against the same figures worked out from a run's tracks.

use super::{Row, assert_near, mean, number, rows, sd, walkers};

#[test]
fn signals_conditions_budgets_and_windows_agree_with_the_tracks() {
    let desk = walkers(
        r#"[experiment]
        signals = ["level"]
        windows = { middle = [3, 6], end = [10, 10] }
        measures.walking = { mean = "speed", where = { action = "walk", patience = { below = 0.6 } } }
        measures.eager = { share = { action = "walk" }, where = { level = { above = 0.355, below = 0.555 } } }
        measures.never = { max = "speed", where = { level = { above = 2 } } }"#,
    );
    desk.run("compare walkers.toml --variants fast --replicates 1 --out o").succeeded();
    desk.run("run walkers.toml --variant fast --record level,patience,speed --out t").succeeded();
    let (run, tracks) = (&rows(&desk, "o/runs.csv")[0], rows(&desk, "t/tracks.csv"));
    let walks = |row: &Row| row["action"] == "walk";

    for (window, steps) in [("", 1.0..=100.0), ("@middle", 31.0..=60.0), ("@end", 100.0..=100.0)] {
        let frames = || tracks.iter().filter(|row| steps.contains(&number(row, "step")));
        let got = |measure: &str| number(run, &format!("{measure}{window}"));
        let levels: Vec<_> = frames().map(|row| number(row, "level")).collect();
        assert_near(got("level.mean"), mean(levels.clone()));
        assert_near(got("level.sd"), sd(&levels) * (1.0 - 1.0 / levels.len() as f64).sqrt());
        assert_near(got("action.walk"), mean(frames().map(|row| walks(row).into())));
        let hasty = frames().filter(|row| walks(row) && number(row, "patience") < 0.6);
        assert_near(got("walking"), mean(hasty.map(|row| number(row, "speed"))));
    }
    let ready = tracks.iter().filter(|row| (0.355..0.555).contains(&number(row, "level")));
    assert_near(number(run, "eager"), mean(ready.map(|row| walks(row).into())));
    assert_eq!(run["never"], "");
    // Each walker changes its mind once, in the 9.9 s after its first choice.
    assert_near(number(run, "switching"), 60.0 / 9.9);
}

#[test]
fn births_and_deaths_are_counted_even_between_frames() {
    let desk = walkers(
        r#"[events]
        leave = { at = 2.2, remove = "walkers" }
        come = { at = 2.3, add = "walkers", count = 4 }
        clear = { at = 2.5, remove = "walkers" }
        more = { at = 7, add = "walkers", count = 3 }
        [experiment]
        every = 10
        windows = { early = [0, 2], empty = [3, 6] }"#,
    );
    desk.run("compare walkers.toml --variants slow --replicates 1 --out o").succeeded();
    let run = &rows(&desk, "o/runs.csv")[0];
    let got = |window| {
        ["births", "deaths", "count"].map(|measure| number(run, &format!("{measure}{window}")))
    };
    assert_eq!(["", "@early", "@empty"].map(got), [[7.0, 10.0, 3.0], [0.0, 0.0, 6.0], [0.0; 3]]);
    assert_eq!([&run["speed@empty"], &run["groups@empty"], &run["complexity@empty"]], [""; 3]);
}

#[test]
fn the_link_sets_what_counts_as_a_group() {
    let desk = walkers("");
    let groups = |link: f32| {
        desk.run(&format!(
            "compare walkers.toml --replicates 1 --set experiment.link={link} --out {link}"
        ))
        .succeeded();
        let run = &rows(&desk, &format!("{link}/runs.csv"))[0];
        [number(run, "groups"), (6.0 * number(run, "largest_group")).round()]
    };
    assert_eq!([0.001, 100.0].map(groups), [[6.0, 1.0], [1.0, 6.0]]);
}
