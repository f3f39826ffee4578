//! An environment's memory. The host keeps it, so saving and rewinding need no code in the model.

use bytemuck::Pod;
use bytemuck::allocation::{pod_collect_to_vec, try_cast_vec};
use std::marker::PhantomData;

/// One growable list of plain data in an environment's store. It starts empty.
#[derive(Debug)]
pub struct Buffer<T>(pub(crate) usize, pub(crate) PhantomData<fn() -> T>);

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Buffer<T> {}

/// An environment's buffers while it advances.
#[derive(Debug)]
pub struct Store<'a>(pub(crate) &'a mut [Vec<u32>]);

impl Store<'_> {
    /// Takes a buffer's list, without copying it. The buffer is empty until something is [put](Self::put) back.
    pub fn take<T: Pod>(&mut self, buffer: Buffer<T>) -> Vec<T> {
        recast(std::mem::take(&mut self.0[buffer.0]))
    }

    /// Puts a list in a buffer.
    pub fn put<T: Pod>(&mut self, buffer: Buffer<T>, items: Vec<T>) {
        self.0[buffer.0] = recast(items);
    }
}

fn recast<A: Pod, B: Pod>(items: Vec<A>) -> Vec<B> {
    try_cast_vec(items).unwrap_or_else(|(_, items)| pod_collect_to_vec(&items))
}

/// An environment's buffers while it is being sampled.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a>(pub(crate) &'a [&'a [u32]]);

impl<'a> Stored<'a> {
    /// What is in a buffer.
    #[inline]
    pub fn get<T: Pod>(self, buffer: Buffer<T>) -> &'a [T] {
        bytemuck::cast_slice(self.0[buffer.0])
    }
}
