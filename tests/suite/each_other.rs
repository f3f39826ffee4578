//! Creatures that heed, choose and belong to each other.

mod bonds;
mod chance;
mod individuals;
mod neighbours;
mod triggers;
