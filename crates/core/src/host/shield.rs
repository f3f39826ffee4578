//! Turns a model's panic into an error. At the plugin boundary it would otherwise end the process.

use super::runner::{RowTracker, Runner};
use super::{Buffers, Call, Fault, Instance, Phase, read_panels};
use crate::{Emission, Panel};
use glam::Vec3;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::sync::Once;

thread_local! {
    static SHIELDED: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and turns a panic into its message and place in the source.
pub fn shield<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    // The host reports the panic with the agent and the tick, so the usual report would say it twice.
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match SHIELDED.get() {
            true => LOCATION.set(info.location().map(ToString::to_string)),
            false => usual(info),
        }));
    });
    let outer = SHIELDED.replace(true);
    // A run that has failed is never stepped again, so no half-made change is seen.
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    SHIELDED.set(outer);
    outcome.map_err(|payload| {
        let text = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        let place = LOCATION.take().map(|place| format!(" at {place}")).unwrap_or_default();
        format!("panicked{place}: {}", text.unwrap_or("no message"))
    })
}

/// A model of this compilation whose every entry, and whose drop, is shielded.
pub struct Shielded {
    /// It is `None` only while being dropped.
    runner: Option<Box<dyn Runner>>,
}

// No panic leaves it.
impl UnwindSafe for Shielded {}
impl RefUnwindSafe for Shielded {}

impl Shielded {
    pub(super) fn new(runner: Box<dyn Runner>) -> Self {
        Self { runner: Some(runner) }
    }

    /// As [`Instance::explain`], with the panels as JSON.
    pub fn explain_as_json(&self, call: Call<'_>) -> Result<String, Fault> {
        self.enter(|runner, row| serde_json::json!(runner.explain(call, row)).to_string())
    }

    /// As [`Instance::advance`], on plain lists.
    pub fn advance_lists(
        &self,
        call: Call<'_>,
        emissions: &[&[Emission]],
        lists: &mut [Vec<u32>],
    ) -> Result<(), Fault> {
        self.enter(|runner, _| runner.advance(call, emissions, lists))
    }

    /// As [`Instance::sample`], on plain lists.
    pub fn sample_lists(
        &self,
        field: usize,
        lists: &[&[u32]],
        points: &[Vec3],
        values: &mut [f32],
    ) -> Result<(), Fault> {
        self.enter(|runner, _| runner.sample(field, lists, points, values))
    }

    fn enter<T: Default>(
        &self,
        work: impl FnOnce(&dyn Runner, &RowTracker) -> T,
    ) -> Result<T, Fault> {
        let Some(runner) = self.runner.as_deref() else { return Ok(T::default()) };
        let row = RowTracker::new(None);
        shield(|| work(runner, &row)).map_err(|message| Fault { row: row.get(), message })
    }
}

impl Instance for Shielded {
    fn run(&self, phase: Phase, call: Call<'_>) -> Result<(), Fault> {
        self.enter(|runner, row| runner.run(phase, call, row))
    }

    fn explain(&self, call: Call<'_>) -> Result<Vec<Panel>, Fault> {
        read_panels(&self.explain_as_json(call)?)
    }

    fn advance(
        &self,
        call: Call<'_>,
        emissions: &[Vec<Emission>],
        buffers: &mut Buffers,
    ) -> Result<(), Fault> {
        let emissions: SmallVec<[_; 8]> = emissions.iter().map(Vec::as_slice).collect();
        buffers.write(|lists: &mut Vec<Vec<u32>>| self.advance_lists(call, &emissions, lists))
    }

    fn sample(
        &self,
        field: usize,
        buffers: &Buffers,
        points: &[Vec3],
        values: &mut [f32],
    ) -> Result<(), Fault> {
        buffers.read(|lists: &Vec<Vec<u32>>| {
            let lists: SmallVec<[_; 8]> = lists.iter().map(Vec::as_slice).collect();
            self.sample_lists(field, &lists, points, values)
        })
    }
}

impl Drop for Shielded {
    fn drop(&mut self) {
        // The run is over, and has nobody left to tell.
        let _ = shield(|| drop(self.runner.take()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_its_message_and_place() {
        let message = shield(|| panic!("{} sheep", 3)).unwrap_err();
        assert!(message.starts_with("panicked at ") && message.contains("shield.rs"), "{message}");
        assert!(message.ends_with(": 3 sheep"), "{message}");
        assert_eq!(shield(|| 7), Ok(7));
    }
}
