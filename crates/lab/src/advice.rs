//! Advice on a scenario that runs, but probably does not do what its author meant.
