//! The brain of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking animals".

mod amygdala;
mod hierarchy;
mod klinokinesis;

limbic_sdk::export! {
    sensor "klinokinesis" => klinokinesis::Klinokinesis,
    affect "amygdala" => amygdala::Amygdala,
    selector "tyrrell" => hierarchy::Tyrrell,
}
