//! Emotion carried by smell, after Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking
//! animals": a gland releases a pheromone, the air spreads it, and a nose detects it.

mod boltzmann;
mod cloud;
mod gland;
mod ground;
mod nose;

limbic_sdk::export! {
    environment "boltzmann" => boltzmann::Boltzmann,
    sensor "nose" => nose::Nose,
    rule "gland" => gland::Gland,
}
