//! The lists that a host keeps for an environment.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// A way to hold lists of words.
pub trait Lists: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The words in each list.
    fn slices(&self) -> Vec<&[u32]>;

    /// A copy of them all.
    fn duplicate(&self) -> Box<dyn Lists>;
}

impl Lists for Vec<Vec<u32>> {
    fn slices(&self) -> Vec<&[u32]> {
        self.iter().map(Vec::as_slice).collect()
    }

    fn duplicate(&self) -> Box<dyn Lists> {
        Box::new(self.clone())
    }
}

/// An environment's buffers, in whichever form its [`Instance`](super::Instance) last asked for.
///
/// A loaded library grows lists with its own allocator. Keeping them in its form saves copying them
/// there and back in every tick.
pub struct Buffers(Box<dyn Lists>);

impl Buffers {
    /// This many empty buffers.
    pub fn empty(count: usize) -> Self {
        std::iter::repeat_n(Vec::new(), count).collect()
    }

    /// The words in each buffer.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.0.slices().into_iter()
    }

    /// Reads them in the form `T`. If they are in another, it reads a copy.
    pub fn read<T, R>(&self, work: impl FnOnce(&T) -> R) -> R
    where
        T: Lists + FromIterator<Vec<u32>>,
    {
        match (&*self.0 as &dyn Any).downcast_ref() {
            Some(lists) => work(lists),
            None => work(&self.converted()),
        }
    }

    /// Changes them in the form `T`, in which they then stay.
    pub fn write<T, R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R
    where
        T: Lists + FromIterator<Vec<u32>>,
    {
        if let Some(lists) = (&mut *self.0 as &mut dyn Any).downcast_mut() {
            return work(lists);
        }
        let mut lists: T = self.converted();
        let result = work(&mut lists);
        self.0 = Box::new(lists);
        result
    }

    fn converted<T: FromIterator<Vec<u32>>>(&self) -> T {
        self.iter().map(<[u32]>::to_vec).collect()
    }
}

impl FromIterator<Vec<u32>> for Buffers {
    fn from_iter<I: IntoIterator<Item = Vec<u32>>>(lists: I) -> Self {
        Self(Box::new(Vec::from_iter(lists)))
    }
}

impl Default for Buffers {
    fn default() -> Self {
        Self::empty(0)
    }
}

impl Clone for Buffers {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

impl fmt::Debug for Buffers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
