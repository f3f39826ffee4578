//! Sensing flockmates, places and other creatures.

mod flocking;
mod kernel;
mod neighbours;
mod proximity;
mod selection;

limbic_sdk::export! {
    batch_sensor "flocking" => flocking::Flocking,
    batch_sensor "neighbours" => neighbours::Neighbours,
    batch_sensor "proximity" => proximity::Proximity,
}
