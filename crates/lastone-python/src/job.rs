//! Runs the library's work within a budget, without the GIL, and stops it on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use lastone_core::Budget;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::failure::{Failure, Outcome};
use crate::ints::{self, is_bool};

const SIGNALS_EVERY: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;
const LEAST_MEMORY: u64 = 1 << 16;
const MOST_THREADS: u64 = 4096;

/// The keywords `timeout`, `memory` and `threads`, checked.
#[pyclass(frozen, module = "lastone._native")]
pub struct Limits {
    timeout: Option<Duration>,
    pub memory: u64,
    threads: Option<usize>,
}

/// What running work may spend, and what it has to tell the user.
pub struct Job {
    pub budget: Budget,
    pub warnings: Vec<String>,
}

/// For reading rules and numbers, where the user sets no limits.
impl Default for Limits {
    fn default() -> Self {
        Self { timeout: Some(Duration::from_secs(30)), memory: 2 << 30, threads: None }
    }
}

#[pymethods]
impl Limits {
    #[new]
    fn new(
        timeout: Option<&Bound<'_, PyAny>>,
        memory: &Bound<'_, PyAny>,
        threads: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        Ok(Self {
            timeout: timeout.map(seconds).transpose()?,
            memory: bytes(memory)?,
            threads: threads.map(thread_count).transpose()?,
        })
    }
}

impl Limits {
    /// Python runs signal handlers only on its main thread, so `work` gets a thread of its own while this one listens.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Job) -> Outcome<T> + Send) -> PyResult<T> {
        let cancelled = Arc::new(AtomicBool::new(false));
        let mut job = Job { budget: self.budget().with_cancel_flag(Arc::clone(&cancelled)), warnings: Vec::new() };
        let (running, ended) = mpsc::channel::<()>();
        let work = || {
            let _until_the_end = running;
            work(&mut job)
        };
        let answer = py.detach(move || {
            thread::scope(|scope| {
                let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
                while ended.recv_timeout(SIGNALS_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                    // An interpreter that is shutting down cannot be attached to, and wants no answer.
                    let signal = Python::try_attach(|py| py.check_signals());
                    if !matches!(signal, Some(Ok(()))) {
                        cancelled.store(true, Relaxed);
                        signal.transpose()?;
                    }
                }
                PyResult::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })??;
        for warning in job.warnings {
            // The level above the package's own function is the user's line.
            py.import("warnings")?.call_method1("warn", (warning, py.None(), 2))?;
        }
        Ok(answer)
    }

    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default().with_memory(self.memory);
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads);
        }
        if std::env::var_os("LASTONE_TRACE").is_some() {
            budget = budget.with_trace(|line| eprintln!("trace: {line}"));
        }
        budget
    }
}

fn seconds(value: &Bound<'_, PyAny>) -> Outcome<Duration> {
    match value.extract::<f64>() {
        Ok(seconds) if seconds > 0.0 && !is_bool(value) => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err(Failure::input("timeout is not a number of seconds above 0", "for no limit, give None")),
    }
}

fn bytes(value: &Bound<'_, PyAny>) -> PyResult<u64> {
    let help = r#"give a number of bytes, or a size such as "500M" or "8GiB""#;
    let size = match value.cast::<PyString>() {
        Ok(text) => text.to_string_lossy().parse::<bytesize::ByteSize>().map(|size| size.as_u64()),
        Err(_) => Ok(ints::small("memory", value)?),
    };
    match size {
        Ok(size @ LEAST_MEMORY..) => Ok(size),
        Ok(_) => Err(Failure::input("memory is less than 64 KiB", help).into()),
        Err(_) => Err(Failure::input("memory is not a size", help).into()),
    }
}

fn thread_count(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    match ints::small("threads", value)? {
        count @ 1..=MOST_THREADS => Ok(count as usize),
        _ => Err(Failure::input(format!("threads is not from 1 to {MOST_THREADS}"), "for all, give None").into()),
    }
}
