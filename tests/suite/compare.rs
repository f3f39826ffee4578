//! `limbic compare`, and claims.
