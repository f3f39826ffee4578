//! Stops a plugin's panic before it reaches the boundary, where it would end the process.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static SHIELDED: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and turns a panic into its message and place in the source.
pub(crate) fn shield<T>(work: impl FnOnce() -> T) -> Result<T, String> {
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
