//! Sharing work among threads. Without the feature `threads`, the caller does it all.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// How many threads there are to share work among.
pub(crate) fn count() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Does every job, in any order.
pub(crate) fn for_each<T: Send>(jobs: impl Iterator<Item = T>, work: impl Fn(T) + Send + Sync) {
    #[cfg(feature = "threads")]
    if count() > 1 {
        return jobs.collect::<Vec<_>>().into_par_iter().for_each(work);
    }
    jobs.for_each(work);
}

/// Does two jobs, at once if it can, and gives the result of the first.
pub(crate) fn beside<T: Send>(main: impl FnOnce() -> T + Send, other: impl FnOnce() + Send) -> T {
    #[cfg(feature = "threads")]
    if count() > 1 {
        return rayon::join(main, other).0;
    }
    other();
    main()
}

/// Works on every item, and reports the failure in the earliest, whichever thread met it.
pub(crate) fn try_for_each<T: Send, E: Send>(
    items: &mut [T],
    work: impl Fn(&mut T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if items.len() > 1 && count() > 1 {
        return items.par_iter_mut().find_map_first(|item| work(item).err()).map_or(Ok(()), Err);
    }
    items.iter_mut().try_for_each(work)
}
