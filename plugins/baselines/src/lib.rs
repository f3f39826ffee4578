//! The controls that models of emotion are usually compared with.

mod half_planes;
mod orca;
mod tree;

limbic_sdk::export! {
    selector "behaviour-tree" => tree::BehaviourTree,
    steering "orca" => orca::Orca,
}
