//! The scenario's file changing, being saved, and being left.

use super::*;
use crate::edit::ScenarioDocument;
use crate::session::{Dialog, Exit, WindowRequest};
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

fn on_disk() -> (Harness, PathBuf, String, TempDir) {
    let folder = TempDir::new().unwrap();
    let text = limbic_runtime::shipped("sheep").unwrap().text;
    let file = folder.path().join("mine.toml");
    fs::write(&file, &text).unwrap();
    let options = SessionOptions {
        file: Some(file.clone()),
        at: 20,
        ..SessionOptions::new(Recipe::read(&file).unwrap())
    };
    (Harness::new(&options), file, text, folder)
}

fn poll_the_file(harness: &mut Harness) {
    for _ in 0..2 {
        harness.session.update(0.3);
    }
    harness.settle();
}

#[test]
fn a_broken_file_shows_its_error_while_the_last_good_one_runs_on() {
    let (mut harness, file, text, _folder) = on_disk();
    fs::write(&file, text.replace("count = 20", "cuont = 20")).unwrap();
    poll_the_file(&mut harness);
    let file_error = harness.session.file_error.clone().unwrap();
    assert!(file_error.contains("mine.toml:") && file_error.contains("`count`"), "{file_error}");
    harness.go_to(30);
    assert_eq!(harness.hashes(), [headless(&Recipe::new("", &text), 30).hash()]);

    // Saving now would destroy what is being typed in the editor.
    harness.session.save(None);
    assert!(matches!(harness.session.dialog.take(), Some(Dialog::SaveAs { .. })));

    fs::write(&file, text.replace("count = 20", "count = 5")).unwrap();
    poll_the_file(&mut harness);
    assert!(harness.session.file_error.is_none() && !harness.session.is_edited());
    assert_eq!(harness.hashes(), [headless(&Recipe::read(&file).unwrap(), 30).hash()]);
}

#[test]
fn edits_that_a_reload_replaces_can_be_had_back() {
    let (mut harness, file, text, _folder) = on_disk();
    harness.session.edit(&edit("environments.weather.hour", 22));
    fs::write(&file, format!("# Mine\n{text}")).unwrap();
    poll_the_file(&mut harness);
    assert!(harness.notice().contains("Undo") && harness.new_lines().is_empty());
    harness.session.change(ScenarioDocument::undo);
    assert_eq!(harness.new_lines(), ["hour = 22"]);
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let (mut harness, file, text, _folder) = on_disk();
    harness.session.edit(&edit("environments.weather.hour", 22));
    harness.session.leave(Exit::Quit);
    assert!(
        harness.session.request.is_none()
            && matches!(harness.session.dialog, Some(Dialog::Unsaved(_)))
    );
    harness.settle();
    harness.press(Key::Enter);
    assert!(matches!(harness.session.request, Some(WindowRequest::Leave(Exit::Quit))));
    assert_eq!(fs::read_to_string(file).unwrap(), text.replace("hour = 9", "hour = 22"));
}

#[test]
fn a_failed_save_keeps_the_window_open_and_the_edits_with_it() {
    let (mut harness, _, _, folder) = on_disk();
    harness.session.edit(&edit("environments.weather.hour", 22));
    harness.session.save_as(&folder.path().join("nowhere/mine.toml"), Some(Exit::Quit));
    assert!(
        harness.notice().contains("cannot write")
            && harness.session.request.is_none()
            && harness.session.is_edited()
    );
}
