//! The traders of Antunes and Magnenat-Thalmann, "Bio-Inspired Virtual Populations: Adaptive Behavior
//! with Affective Feedback".

mod acquaintance;
mod appraisal;
mod encounter;
mod expression;
mod genome;
mod habituation;
mod markov;
mod metabolism;
mod octant;
mod pad;
mod prospect;
mod situation;
mod trader;

limbic_sdk::export! {
    sensor "expression" => expression::Expression,
    sensor "genome" => genome::Genome,
    sensor "prospect" => prospect::Prospect,
    sensor "situation" => situation::Situation,
    affect "pad" => pad::PadModel,
    selector "markov" => markov::Markov,
    rule "trader" => trader::Trader,
}
