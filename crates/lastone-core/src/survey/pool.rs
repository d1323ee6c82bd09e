//! Works on batches on several threads, and hands the results over in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};

/// How often the calling thread looks for a cancellation while it waits.
const TICK: Duration = Duration::from_millis(20);
/// How far each thread may run ahead of a slow batch: this many games, and at least [`BATCHES_AHEAD`] batches.
const GAMES_AHEAD: u64 = 1024;
const BATCHES_AHEAD: u64 = 8;

/// Calls `work` on `places` in batches of `batch`, each with one thread's share of the budget.
pub(super) fn in_order<T: Send, E: From<Error>>(
    places: Range<u64>,
    batch: u64,
    budget: &Budget,
    work: impl Fn(Range<u64>, &Budget) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let total = places.end;
    let threads = (budget.threads() as u64).min(total.saturating_sub(places.start).div_ceil(batch));
    let ahead = threads * BATCHES_AHEAD.max(GAMES_AHEAD / batch);
    let mut batches = places.step_by(batch as usize).map(|first| first..total.min(first + batch));
    let (stop, untimed) = (Arc::new(AtomicBool::new(false)), budget.without_timeout());
    let (jobs, queue) = mpsc::channel::<(Range<u64>, SyncSender<Result<T>>)>();
    let queue = Mutex::new(queue);
    thread::scope(|scope| {
        // However this closure ends, the workers must end too.
        let (jobs, _stop) = (jobs, SetOnDrop(&stop));
        for started in 0..threads {
            let (share, queue, work) = (budget.share(threads).with_cancel_flag(Arc::clone(&stop)), &queue, &work);
            let worker = move || {
                while let Some((places, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    let _ = reply.send(share.without_timeout().check().and_then(|()| work(places, &share)));
                }
            };
            match thread::Builder::new().spawn_scoped(scope, worker) {
                Ok(_) => {}
                Err(error) if started == 0 => Err(Error::undecided(format!("cannot start a thread: {error}")))?,
                Err(_) => break,
            }
        }
        let mut pending = VecDeque::new();
        loop {
            for places in batches.by_ref().take(ahead as usize - pending.len()) {
                let (reply, result) = mpsc::sync_channel(1);
                pending.push_back((places.start, result));
                let _ = jobs.send((places, reply));
            }
            let Some((done, result)) = pending.pop_front() else {
                return Ok(untimed.report("games", total, Some(total))?);
            };
            consume(wait(&result, || untimed.report("games", done, Some(total)))?)?;
        }
    })
}

fn wait<T>(result: &Receiver<Result<T>>, report: impl Fn() -> Result<()>) -> Result<T> {
    loop {
        report()?;
        match result.recv_timeout(TICK) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            // The scope passes on the panic that did this.
            Err(RecvTimeoutError::Disconnected) => return Err(Error::undecided("a thread of the survey has failed")),
        }
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
