//! Pictures and videos. They are drawn off the screen from a copy of the runs, on a clock of their own, so
//! they are the same whatever the window's size or the machine's speed.

mod encode;
mod job;
mod quantise;
mod standalone;

pub(crate) use job::CaptureJob;
pub use standalone::{CaptureRequest, capture};
