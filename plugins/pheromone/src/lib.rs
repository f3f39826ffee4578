//! Emotion carried by smell: a gland releases a pheromone, the air spreads it, and a nose detects it.
//!
//! `boltzmann` is the air of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking
//! animals". The grid, the particles and the bulb are from Delgado and Aylett, "Do Virtual Sheep Smell
//! Emotion?". Any nose works in any air.

mod boltzmann;
mod bulb;
mod cloud;
mod dispersal;
mod emitter;
mod gland;
mod grid;
mod lattice;
mod nose;
mod own_scent;
mod particles;
mod receptor;
mod voxels;

limbic_sdk::export! {
    environment "boltzmann" => boltzmann::Boltzmann,
    environment "scent-grid" => grid::ScentGrid,
    environment "scent-particles" => particles::ScentParticles,
    batch_sensor "nose" => nose::Nose,
    sensor "olfactory-bulb" => bulb::OlfactoryBulb,
    batch_rule "gland" => gland::Gland,
}
