//! Limbic as its users meet it. One binary holds every test, since each binary costs a link.

mod compare;
mod harness;
mod reef;
