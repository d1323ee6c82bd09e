//! Reads and writes checkpoints. `docs/commands.md` has the format, which every later release must still read.

use std::io::{self, Read, Write};

use crc32fast::Hasher;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::limits;
use lastone_kernels::store::{Cell, Cells, Store, each_width};
use lastone_lang::rules::{Moves, parse};

const MAGIC: &[u8; 19] = b"lastone checkpoint\n";
const VERSION: u32 = 1;
/// Values are read and written this many at a time, so that a false count allocates nothing.
const CHUNK: usize = 1 << 16;

pub(super) fn write(mut file: impl Write, moves: &Moves, store: Option<&Store>) -> Result<()> {
    let (rules, no_values) = (moves.to_string(), Cells::Bytes(Vec::new()));
    let cells = store.map_or(&no_values, Store::cells);
    let (width, count) = each_width!(cells, cells => (width_of(cells), cells.len() as u64));
    let mut header =
        [MAGIC, &VERSION.to_le_bytes()[..], &(rules.len() as u32).to_le_bytes(), &[width as u8], &count.to_le_bytes()]
            .concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    let mut checksum = Hasher::new();
    let mut write_all = || {
        file.write_all(&header)?;
        checksum.update(rules.as_bytes());
        file.write_all(rules.as_bytes())?;
        each_width!(cells, cells => for chunk in cells.chunks(CHUNK) {
            let bytes: Vec<u8> = chunk.iter().flat_map(|cell| cell.to_le_bytes()).collect();
            checksum.update(&bytes);
            file.write_all(&bytes)?;
        });
        file.write_all(&checksum.clone().finalize().to_le_bytes())?;
        file.flush()
    };
    write_all().map_err(|error| Error::new(ErrorKind::File, format!("the checkpoint cannot be written: {error}")))
}

fn width_of<T: Cell>(_: &[T]) -> usize {
    size_of::<T>()
}

pub(super) fn read(mut file: impl Read, moves: &Moves, budget: &Budget) -> Result<Store> {
    let mut header = Vec::new();
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut header).map_err(unreadable)?;
    if header != MAGIC {
        return Err(refused(if header.is_empty() { "is empty" } else { "does not start as a checkpoint does" }));
    }
    let mut field = |len: usize| -> Result<u64> {
        let bytes = bytes(&mut file, len)?;
        header.extend(&bytes);
        Ok(number(&bytes))
    };
    let version = field(4)?;
    if version != u64::from(VERSION) {
        return Err(refused(format!("has format version {version}, and this release reads version {VERSION}")));
    }
    let (rules_len, width, count) = (field(4)? as usize, field(1)? as usize, field(8)?);
    if number(&bytes(&mut file, 4)?) != u64::from(crc32fast::hash(&header)) || !matches!(width, 1 | 2 | 4) {
        return Err(refused("is damaged: its header does not match its checksum"));
    } else if count > limits::CHECKPOINT_VALUES || rules_len > limits::RULES_BYTES {
        return Err(refused(format!("claims {count} values and {rules_len} bytes of rules, which is past the limit")));
    }
    let (mut checksum, rules) = (Hasher::new(), bytes(&mut file, rules_len)?);
    checksum.update(&rules);
    let (mut store, mut is_possible) = (Store::new(budget), true);
    while store.end() < count {
        budget.report("heaps", store.end(), Some(count))?;
        let chunk = bytes(&mut file, width * (count - store.end()).min(CHUNK as u64) as usize)?;
        checksum.update(&chunk);
        let values: Vec<u32> = chunk.chunks(width).map(|value| number(value) as u32).collect();
        // The kernels size their tables by the values. None can be above the number of its heap's moves.
        is_possible &= (store.end()..)
            .zip(&values)
            .all(|(heap, &value)| u64::from(value) <= heap.saturating_mul(heap).min(1 << 31));
        store.extend(&values)?;
    }
    if number(&bytes(&mut file, 4)?) != u64::from(checksum.finalize()) || !is_possible {
        return Err(refused("is damaged: its values do not match their checksum, or cannot be Grundy values"));
    } else if file.read(&mut [0]).map_err(unreadable)? > 0 {
        return Err(refused("is damaged: more follows its end"));
    }
    let rules = String::from_utf8_lossy(&rules);
    if parse::rules(&rules, budget).is_ok_and(|saved| saved.main == *moves) {
        Ok(store)
    } else {
        Err(refused(format!("is for other rules: `{}`, not `{}`", excerpt(&rules), excerpt(&moves.to_string()))))
    }
}

fn bytes(file: &mut impl Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("the checkpoint {cause}"))
        .with_help("it was left as it is; name another file to start afresh")
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => refused("is damaged: it ends too soon"),
        _ => refused(format!("cannot be read: {error}")),
    }
}
