//! An environment's memory. The host keeps it, so saving and rewinding need no code in the model.

use bytemuck::Pod;
use bytemuck::allocation::{pod_collect_to_vec, try_cast_vec};
use std::marker::PhantomData;

/// One growable list of plain data in an environment's store. It starts empty.
#[derive(Debug)]
pub struct Shelf<T>(pub(crate) usize, pub(crate) PhantomData<fn() -> T>);

impl<T> Clone for Shelf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shelf<T> {}

/// An environment's shelves while it advances.
#[derive(Debug)]
pub struct Store<'a>(pub(crate) &'a mut [Vec<u32>]);

impl Store<'_> {
    /// Takes a shelf's list, without copying it. The shelf is empty until something is [put](Self::put) back.
    pub fn take<T: Pod>(&mut self, shelf: Shelf<T>) -> Vec<T> {
        recast(std::mem::take(&mut self.0[shelf.0]))
    }

    /// Leaves a list on a shelf.
    pub fn put<T: Pod>(&mut self, shelf: Shelf<T>, items: Vec<T>) {
        self.0[shelf.0] = recast(items);
    }
}

fn recast<A: Pod, B: Pod>(items: Vec<A>) -> Vec<B> {
    try_cast_vec(items).unwrap_or_else(|(_, items)| pod_collect_to_vec(&items))
}

/// An environment's shelves while it is being sampled.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a>(pub(crate) &'a [&'a [u32]]);

impl<'a> Stored<'a> {
    /// What is on a shelf.
    #[inline]
    pub fn get<T: Pod>(self, shelf: Shelf<T>) -> &'a [T] {
        bytemuck::cast_slice(self.0[shelf.0])
    }
}
