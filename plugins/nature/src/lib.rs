//! Weather, bodily stocks and predation.

mod capture;
mod stock;
mod weather;

limbic_sdk::export! {
    environment "weather" => weather::Weather,
    rule "capture" => capture::Capture,
    rule "stock" => stock::Stock,
}
