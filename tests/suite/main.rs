//! Limbic as its users meet it. One binary holds every test, since each binary costs a link.

mod analyze;
mod bad_input;
mod commands;
mod compare;
mod controls;
mod cues;
mod determinism;
mod embedding;
mod explain;
mod export;
mod faults;
mod harness;
mod herding;
mod manual;
mod market;
mod meadow;
mod plugins;
mod reef;
mod released;
mod replay;
mod scent;
mod sheep;
mod swaps;
mod synthesis;
mod view;
mod world;
