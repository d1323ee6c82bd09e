//! Sharing tasks among threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use lastone_base::error::Result;

/// Calls `work` on every task, with one thread for each of `workers`. The calling thread does `first` beforehand.
pub fn share<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    first: impl FnOnce() -> Result<()>,
    work: impl Fn(&mut W, T) -> Result<()> + Sync,
) -> Result<()> {
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |worker: &mut W| std::iter::from_fn(next).try_for_each(|task| work(worker, task));
    let (own, others) = workers.split_first_mut().expect("there is a worker for the calling thread");
    thread::scope(|scope| {
        // Where the system refuses a thread, the others take its share.
        let start = |worker| thread::Builder::new().spawn_scoped(scope, || drain(worker)).ok();
        let helpers: Vec<_> = others.iter_mut().filter_map(start).collect();
        let result = first().and_then(|()| drain(own));
        let results = helpers.into_iter().map(|helper| helper.join());
        results.map(|joined| joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).fold(result, Result::and)
    })
}
