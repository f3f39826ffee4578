//! The brain of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking animals".

mod amygdala;
mod hierarchy;
mod klinokinesis;

limbic_sdk::export! {
    batch_sensor "klinokinesis" => klinokinesis::Klinokinesis,
    batch_affect "amygdala" => amygdala::Amygdala,
    batch_selector "tyrrell" => hierarchy::Tyrrell,
}
