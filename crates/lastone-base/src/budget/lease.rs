//! Claims on the memory of a budget.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Account;
use crate::advice::Shortage;
use crate::error::{Error, Result};

/// Bytes claimed from a budget's memory, and given back on drop.
#[derive(Debug)]
pub struct Lease {
    bytes: u64,
    limit: u64,
    account: Arc<Account>,
}

impl Lease {
    pub(super) fn new(limit: u64, account: &Arc<Account>) -> Self {
        Self { bytes: 0, limit, account: Arc::clone(account) }
    }

    /// Claims `bytes` more. Call it before the allocation.
    #[inline]
    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        #[cfg(feature = "testing")]
        self.account.trials.step(Shortage::Memory)?;
        let fits = |used: u64| used.checked_add(bytes).filter(|total| *total <= self.limit);
        self.account.memory.fetch_update(Relaxed, Relaxed, fits).map_err(|_| self.exhausted())?;
        self.bytes += bytes;
        Ok(())
    }

    /// Makes the claim exactly `bytes`.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        match bytes.checked_sub(self.bytes) {
            Some(more) => self.grow(more),
            None => {
                self.release(self.bytes - bytes);
                Ok(())
            }
        }
    }

    /// Adds the claim of `other`, which is on the same budget, to this one.
    pub fn take_over(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub fn release(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        self.account.memory.fetch_sub(bytes, Relaxed);
    }

    /// Makes room in `items` for `len` items in all, and claims what that adds.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, len: usize) -> Result<()> {
        if len <= items.capacity() { Ok(()) } else { self.reallocate(items, len) }
    }

    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(items, items.len() + 1)?;
        items.push(item);
        Ok(())
    }

    /// Adds an entry to `map`, and claims what the map grows by.
    #[inline]
    pub fn insert<K: Eq + Hash, V>(&mut self, map: &mut foldhash::HashMap<K, V>, key: K, value: V) -> Result<()> {
        if map.len() == map.capacity() {
            let bytes = (map.capacity() as u64 + 4) * (size_of::<(K, V)>() as u64 + 1) * 8 / 7;
            // While it grows, the old table stands beside a new one of twice the size.
            self.grow(2 * bytes)?;
            map.try_reserve(1).map_err(|_| out_of_system_memory())?;
            self.release(bytes);
        }
        map.insert(key, value);
        Ok(())
    }

    /// A claimed vector of `len` copies of `item`.
    pub fn filled<T: Clone>(&mut self, item: T, len: usize) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.reserve(&mut items, len)?;
        items.resize(len, item);
        Ok(items)
    }

    #[cold]
    fn reallocate<T>(&mut self, items: &mut Vec<T>, len: usize) -> Result<()> {
        let old = items.capacity();
        let bytes = |capacity: usize| ((capacity - old) as u64).saturating_mul(size_of::<T>() as u64);
        // Near the limit, small steps use the memory that a large one would be refused.
        let capacity = [old / 2, old / 32]
            .into_iter()
            .map(|spare| len.max(old + spare))
            .find(|&capacity| self.grow(bytes(capacity)).is_ok())
            .ok_or_else(|| self.exhausted())?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| {
            self.release(bytes(capacity));
            out_of_system_memory()
        })
    }

    fn exhausted(&self) -> Error {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB"), (0, "bytes")];
        let (shift, unit) = units.into_iter().find(|(shift, _)| self.limit >> shift > 0).unwrap_or(units[3]);
        let size = (self.limit as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0;
        Error::short_of(Shortage::Memory, format!("undecided within {size} {unit} of memory"))
    }
}

fn out_of_system_memory() -> Error {
    Error::short_of(Shortage::Memory, "undecided: the system has no more memory").without_help()
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}
