//! Sensing flockmates, places and other creatures.

mod flocking;
mod kernel;
mod proximity;

limbic_sdk::export! {
    batch_sensor "flocking" => flocking::Flocking,
    batch_sensor "proximity" => proximity::Proximity,
}
