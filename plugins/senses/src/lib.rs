//! Sensing flockmates, places and other creatures.

mod flocking;
mod kernel;
mod proximity;

limbic_sdk::export! {
    sensor "flocking" => flocking::Flocking,
    sensor "proximity" => proximity::Proximity,
}
