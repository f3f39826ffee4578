//! Plugins that cannot be loaded, and plugins that go wrong.

mod bench;
mod install;
mod new;
mod verify;

use crate::harness::{Desk, Outcome, library};
use std::env::consts::DLL_SUFFIX;
use std::fs;

/// Only the agent that joins at 0.5 s, whose id is 600, is far enough east to trip the fault.
const TRAP: &str = r#"
format = 1
world.size = [100, 100]
events.stranger = { at = 0.5, add = "sheep", spawn.at = [40, 0] }

[populations.sheep]
count = 600
spawn = { at = [0, 0], radius = 10 }
sensors.trap = { model = "faulty", fault = "panic", when = { of = "position.x", step = 30 } }
"#;

fn trap(desk: &Desk, flags: &str) -> Outcome {
    Outcome::of(
        desk.write("trap.toml", TRAP)
            .command(&format!("run trap.toml --steps 10 {flags} --plugin"))
            .arg(library("faulty")),
    )
}

fn blame() -> String {
    format!("a fault in the plugin {}: mend it, or tell its author", library("faulty").display())
}

#[test]
fn a_panic_or_a_nan_stops_the_run_naming_model_agent_and_tick_and_leaves_readable_tracks() {
    for (fault, detail) in [("panic", "lost its head"), ("nan", "wrote NaN to `trap`")] {
        let desk = Desk::new();
        let message = trap(&desk, &format!("--out results --save run.limbic --set populations.sheep.sensors.trap.fault='{fault}'")).failed(1);
        for part in
            ["tick 6", "`faulty` (populations.sheep.sensors.trap)", "agent 600 of `sheep`", detail]
        {
            assert!(message.contains(part), "{message}");
        }
        assert!(message.contains(&blame()) && message.lines().count() == 1, "{message}");
        let rows: Result<Vec<_>, _> =
            csv::Reader::from_path(desk.path("results/tracks.csv")).unwrap().records().collect();
        assert_eq!(rows.unwrap().len(), 5 * 600);
        assert!(
            desk.read("results/run.json").contains(detail) && !desk.path("run.limbic").exists()
        );
    }
}

#[test]
fn a_panic_while_being_built_is_an_error_at_load_and_one_while_being_dropped_costs_nothing() {
    let desk = Desk::new();
    let message = trap(&desk, "--set populations.sheep.sensors.trap.fault=constructor").failed(2);
    assert!(
        ["lost the instructions", "trap.toml:9", &blame()]
            .iter()
            .all(|part| message.contains(part)),
        "{message}"
    );
    assert!(
        trap(&desk, "--set populations.sheep.sensors.trap.fault=drop").succeeded().contains("601")
    );
}

/// The library with every mention of one name changed to another of the same length.
fn renamed(library: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut bytes = library.to_vec();
    let mentions =
        library.windows(old.len()).enumerate().filter(|(_, window)| *window == old.as_bytes());
    mentions.for_each(|(at, _)| bytes[at..at + new.len()].copy_from_slice(new.as_bytes()));
    bytes
}

#[test]
fn a_file_that_is_no_plugin_gets_one_line_with_its_name_and_the_remedy() {
    let (desk, whole) = (Desk::new(), fs::read(library("faulty")).unwrap());
    let cases: [(&str, &[u8], &str); 5] = [
        ("text", b"format = 1", "not a dynamic library"),
        ("short", &whole[..whole.len() / 50], "cut short or damaged; copy or build it again"),
        (
            "alien",
            &renamed(&whole, "limbic_plugin_v1", "another_symbol_1"),
            "exports no Limbic plugin of any version, and this Limbic has ABI 1",
        ),
        (
            "future",
            &renamed(&whole, "limbic_plugin_v1", "limbic_plugin_v7"),
            "built for plugin ABI 7, and this Limbic has ABI 1; install a later Limbic, or rebuild it",
        ),
        ("twin", &fs::read(library("limbic_nature")).unwrap(), "two models are called"),
    ];
    for (name, bytes, expected) in cases {
        let file = format!("{name}{DLL_SUFFIX}");
        let message = desk.write(&file, bytes).run(&format!("list --plugin {file}")).failed(2);
        assert!(
            message.contains(&file) && message.contains(expected) && message.lines().count() == 1,
            "{message}"
        );
    }
}

/// Zeros in place of the code, in a file whose headers are whole.
#[cfg(target_os = "linux")]
#[test]
fn a_library_that_crashes_as_it_loads_stops_nothing_that_does_not_need_it() {
    let (desk, mut bytes) = (Desk::new(), fs::read(library("faulty")).unwrap());
    let word = |at: usize| u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()) as usize;
    // The ELF program header that loads (type 1) code (flags 5).
    let code = (word(32)..).step_by(56).find(|header| word(*header) == 5 << 32 | 1).unwrap();
    let (start, length) = (word(code + 8), word(code + 32));
    bytes[start..start + length].fill(0);
    desk.write("hollow.so", bytes);

    let message = desk.run("list --plugin hollow.so").failed(2);
    assert!(
        message.contains("hollow.so: it crashes as it loads") && message.lines().count() == 1,
        "{message}"
    );
    let run =
        Outcome::of(desk.command("run sheep --steps 5").env("LIMBIC_PLUGIN_PATH", desk.path("")));
    assert!(run.stderr.starts_with("warning: ") && run.stderr.contains("hollow.so"), "{run:?}");
    run.succeeded();
}

#[test]
fn the_schema_offers_each_loaded_model_with_its_parameters_and_every_link_leads_somewhere() {
    let desk = Desk::new();
    let text = Outcome::of(desk.command("schema --plugin").arg(library("faulty"))).succeeded();
    let schema: serde_json::Value = serde_json::from_str(&text).unwrap();
    let follow = |link: &str| schema.pointer(&link[1..]).unwrap_or_else(|| panic!("{link}"));
    for rest in text.split("\"$ref\": \"").skip(1) {
        follow(rest.split('"').next().unwrap());
    }
    let choices = schema["$defs"]["sensor"]["anyOf"].as_array().unwrap();
    let bare = choices.iter().position(|choice| choice["const"] == "faulty").unwrap();
    let table = follow(choices[bare + 1]["allOf"][0]["$ref"].as_str().unwrap());
    assert_eq!(table["properties"]["fault"]["enum"][1], "nan");
    assert!(!desk.run("schema").succeeded().contains("faulty"));
}

#[test]
fn plugins_come_from_the_search_path_but_never_the_current_folder() {
    let desk = Desk::new();
    desk.write(&format!("mine{DLL_SUFFIX}"), fs::read(library("faulty")).unwrap())
        .write(&format!("broken{DLL_SUFFIX}"), "");
    assert!(
        !Outcome::of(desk.command("list").env("LIMBIC_PLUGIN_PATH", ""))
            .succeeded()
            .contains("faulty")
    );

    let listed = Outcome::of(desk.command("list").env("LIMBIC_PLUGIN_PATH", desk.path("")));
    assert!(
        listed.stderr.starts_with("warning: ") && listed.stderr.contains("broken"),
        "{}",
        listed.stderr
    );
    assert!(listed.succeeded().contains("faulty"));
}

#[test]
fn plugins_load_when_there_is_no_temporary_folder() {
    let desk = Desk::new();
    let mut list = desk.command("list --json --plugin");
    let listed = Outcome::of(list.arg(library("faulty")).env("TMPDIR", desk.path("absent")));
    assert!(listed.stderr.is_empty(), "{}", listed.stderr);
    assert!(listed.stdout.contains("faulty") && !listed.stdout.contains("built-in"), "{listed:?}");
}

#[test]
fn the_program_alone_falls_back_on_its_built_in_plugins() {
    let desk = Desk::new();
    fs::copy(desk.command("").get_program(), desk.path("limbic")).unwrap();
    // Another test's child process may hold the fresh copy open for a moment.
    let run = || {
        std::process::Command::new(desk.path("limbic"))
            .args(["run", "sheep", "--steps", "50", "--json"])
            .output()
    };
    let output = (0..50)
        .find_map(|_| {
            run().inspect_err(|_| std::thread::sleep(std::time::Duration::from_millis(100))).ok()
        })
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["models"].as_array().unwrap().iter().all(|model| model["origin"] == "built-in"));
    assert_eq!(report["hash"], desk.json("run sheep --steps 50")["hash"]);
}
