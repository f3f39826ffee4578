//! One scenario open in the viewer: its text, its runs, and how they are being looked at.

use crate::capture_settings::{CaptureFormat, CaptureSettings};
use crate::edit::{Edit, Pane, ScenarioDocument, ScenarioFile};
use crate::error::ViewError;
use crate::options::SessionOptions;
use crate::run::{Divergence, Notification, Player, RunCommand, RunSet};
use crate::view::{Chrome, ViewState};
use limbic_runtime::{Catalog, Difference};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// How often the scenario's file is looked at, in seconds.
const POLL_SECONDS: f32 = 0.25;

pub(crate) struct Session {
    pub(crate) document: ScenarioDocument,
    pub(crate) disk: ScenarioFile,
    pub(crate) player: Player,
    pub(crate) view: ViewState,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) notice: Option<Notice>,
    /// What is wrong with the file as it is on disk.
    pub(crate) file_error: Option<String>,
    pub(crate) request: Option<WindowRequest>,
    since_poll: f32,
    /// The latest edit of a drag.
    pending_edit: Option<Edit>,
    /// The time before which it need not be made.
    next_edit_time: Instant,
}

/// Something that only the window can do.
#[derive(Clone)]
pub(crate) enum WindowRequest {
    Leave(Exit),
    Capture(CaptureSettings),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Gallery,
    Quit,
}

pub(crate) enum Dialog {
    Keys,
    Unsaved(Exit),
    SaveAs { name: String, then: Option<Exit> },
    Capture(CaptureSettings),
}

pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_error: bool,
    /// How much longer it is shown, in seconds.
    pub(crate) left: f32,
}

impl Session {
    pub(crate) fn open(options: &SessionOptions, catalog: &Catalog) -> Result<Self, ViewError> {
        let document = ScenarioDocument::new(&options.recipe, &options.compare, catalog)
            .map_err(ViewError::Input)?;
        let plan = &document.panes()[0].plan;
        let run_set = RunSet::new(
            &document.pane_plans(),
            options.seed.unwrap_or(plan.seed()),
            options.memory,
        )?;
        let view = ViewState::new(options, &document).map_err(ViewError::Input)?;
        let disk = ScenarioFile::new(options.file.clone(), document.text());
        let mut session = Self::of(document, disk, run_set, view);
        session.player.speed = options.speed;
        session.player.set_query(session.view.query(&session.player.frame));
        session.player.seek(options.at as f64);
        Ok(session)
    }

    pub(crate) fn of(
        document: ScenarioDocument,
        disk: ScenarioFile,
        run_set: RunSet,
        view: ViewState,
    ) -> Self {
        let player = Player::new(run_set);
        Self {
            document,
            disk,
            player,
            view,
            dialog: None,
            notice: None,
            file_error: None,
            request: None,
            since_poll: 0.0,
            pending_edit: None,
            next_edit_time: Instant::now(),
        }
    }

    /// Lets this many real seconds pass.
    pub(crate) fn update(&mut self, seconds: f32) {
        for notifications in self.player.advance(seconds) {
            match notifications {
                Notification::Diverged(divergence) => self.show_divergence(divergence),
                Notification::Failed(error) => self.warn(error),
                Notification::Ended => {
                    self.tell("The scenario ends here. Space plays on, and R starts again.")
                }
            }
        }
        self.update_camera(seconds);
        if let Some(notice) = &mut self.notice {
            notice.left -= seconds;
            if notice.left < 0.0 {
                self.notice = None;
            }
        }
        self.since_poll += seconds;
        if self.since_poll > POLL_SECONDS {
            self.since_poll = 0.0;
            self.poll_file();
        }
    }

    /// Moves the camera on, and asks for what it will need.
    pub(crate) fn update_camera(&mut self, seconds: f32) {
        let snap = self.view.snapping;
        if self.player.is_settled() || self.player.is_playing() {
            self.view.snapping = false;
        }
        if self.view.held.is_none() {
            self.view.camera.track(&self.player.frame, if snap { f32::INFINITY } else { seconds });
        }
        self.player.set_query(self.view.query(&self.player.frame));
    }

    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, left: 6.0 });
    }

    pub(crate) fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: true, left: 12.0 });
    }

    /// Changes the document and carries the runs on under it, or else says why not.
    pub(crate) fn change<T>(
        &mut self,
        change: impl FnOnce(&mut ScenarioDocument) -> Result<T, String>,
    ) -> Option<T> {
        let outcome = change(&mut self.document).map_err(|error| self.warn(error)).ok()?;
        self.notice.take_if(|notice| notice.is_error);
        self.player.send(RunCommand::SwitchPlans {
            pane_plans: self.document.pane_plans(),
            rebuilt: false,
        });
        Some(outcome)
    }

    /// Edits the scenario as the pane in focus sees it.
    pub(crate) fn edit(&mut self, edit: &Edit) {
        let pane = self.view.focus;
        let alone = self.view.alone;
        self.change(|document| document.edit(pane, edit, alone));
    }

    pub(crate) fn queue_edit(&mut self, edit: Option<Edit>) {
        if edit.is_some() {
            self.pending_edit = edit;
        }
    }

    /// Building plans can take longer than a frame, so during a drag it is given only a third of the time.
    pub(crate) fn apply_pending_edit(&mut self, dragging: bool) {
        let now = Instant::now();
        let due = !dragging || now >= self.next_edit_time;
        if due && let Some(edit) = self.pending_edit.take() {
            self.edit(&edit);
            self.next_edit_time = now + 3 * now.elapsed();
        }
        if !dragging {
            self.document.end_gesture();
        }
    }

    pub(crate) fn fork(&mut self, pane: u32) {
        if let Some(fork) = self.change(|document| document.fork(pane)) {
            self.view.focus = fork;
            let time = self.player.frame.time();
            self.tell(format!(
                "Forked at {time:.1} s. Give the new pane another mind from the menu in its corner."
            ));
        }
    }

    /// Runs the scenario as it now stands from its start, up to this tick.
    pub(crate) fn restart(&mut self, seed: u64, tick: f64) {
        self.player.seek(tick);
        self.player.send(RunCommand::Restart { pane_plans: self.document.pane_plans(), seed });
    }

    pub(crate) fn reload_catalog(&mut self, catalog: Catalog) {
        match self.document.reload_catalog(catalog) {
            Ok(()) => {
                self.player.send(RunCommand::SwitchPlans {
                    pane_plans: self.document.pane_plans(),
                    rebuilt: true,
                });
                self.tell("Reloaded the plugins.");
            }
            Err(error) => self
                .warn(format!("The reloaded plugins do not fit, so the old ones run on.\n{error}")),
        }
    }

    /// Looks for the first tick at which the pane in focus and another decide differently.
    pub(crate) fn find_divergence(&mut self) {
        let mut panes: Vec<usize> = (0..self.document.panes().len()).collect();
        panes.sort_by_key(|index| self.document.panes()[*index].id != self.view.focus);
        match panes.len() {
            1 => self.tell("There is only one pane. Fork it to have another to compare."),
            _ => self.player.find_divergence(panes),
        }
    }

    fn show_divergence(&mut self, divergence: Option<Divergence>) {
        let Some(Divergence { panes, difference }) = divergence else {
            return self.tell("Every creature decides alike in these panes, to the end.");
        };
        let title = |pane: usize| {
            self.document.panes().get(pane).map(|pane| pane.title()).unwrap_or_default()
        };
        let Difference { id, population, actions, .. } = difference;
        let one = format!("{} in {}", actions[0], title(panes[0]));
        let other = format!("{} in {}", actions[1], title(panes[1]));
        self.view.selected = Some(id);
        self.tell(format!(
            "At step {}, {population} {id} chooses {one}, but {other}.",
            self.player.playhead
        ));
    }

    /// Settings to capture this moment, under a name in the current folder that is not taken.
    pub(crate) fn capture_settings(&self, format: CaptureFormat) -> CaptureSettings {
        let stem = format!(
            "{}-{}",
            self.document.panes()[0].plan.recipe().name(),
            self.player.playhead.ceil()
        );
        let mut file = PathBuf::from(format!("{stem}.{}", format.extension()));
        let mut number = 2;
        while file.exists() {
            file = PathBuf::from(format!("{stem}-{number}.{}", format.extension()));
            number += 1;
        }
        let chrome =
            if self.view.chrome == Chrome::Bare { Chrome::Bare } else { Chrome::NoControls };
        CaptureSettings { file, format, size: [1920, 1080], chrome, seconds: 10.0 }
    }

    pub(crate) fn is_edited(&self) -> bool {
        self.document.text() != self.disk.saved
    }

    /// Takes in the file if it has changed.
    pub(crate) fn poll_file(&mut self) {
        let Some(read) = self.disk.poll() else { return };
        let edited = self.is_edited();
        match read.and_then(|text| self.document.rewrite(&text).map(|()| text)) {
            Ok(text) => {
                self.disk.saved = text;
                self.file_error = None;
                self.change(|_| Ok(()));
                let undo = if edited { " Undo brings back your unsaved edits." } else { "" };
                self.tell(format!("Reloaded {}.{undo}", self.document.file));
            }
            Err(error) => self.file_error = Some(error),
        }
    }

    /// Saves to the scenario's own file, or asks for a name if it has none or has changed under us.
    pub(crate) fn save(&mut self, then: Option<Exit>) {
        match self.disk.file.clone().filter(|file| !self.disk.would_lose(file)) {
            Some(file) => self.save_as(&file, then),
            None => self.dialog = Some(Dialog::SaveAs { name: self.document.file.clone(), then }),
        }
    }

    pub(crate) fn save_as(&mut self, file: &Path, then: Option<Exit>) {
        match self.disk.save(file, self.document.text()) {
            Ok(()) => {
                self.document.file = file.display().to_string();
                self.dialog = None;
                self.file_error = None;
                self.request = then.map(WindowRequest::Leave);
                let left_out = self.document.panes().iter().any(Pane::has_overrides);
                let note = " Swaps and --set values are not in it: choose Keep as a variant from a pane's menu.";
                self.tell(format!("Saved {}.{}", file.display(), if left_out { note } else { "" }));
            }
            Err(error) => {
                self.dialog = Some(Dialog::SaveAs { name: file.display().to_string(), then });
                self.warn(error);
            }
        }
    }

    /// Leaves, but asks first if that would lose edits.
    pub(crate) fn leave(&mut self, exit: Exit) {
        if self.is_edited() {
            self.dialog = Some(Dialog::Unsaved(exit));
        } else {
            self.request = Some(WindowRequest::Leave(exit));
        }
    }
}
