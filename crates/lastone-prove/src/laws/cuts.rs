//! Cuts add: at an entry that no move gets across, a list falls into two games. The entry belongs to both.
//!
//! The pieces between the cuts are heaps. Where each is a run of one entry, their values have a period to look for.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::advice::Shortage;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_base::phrase::listed;

use super::board::{Board, LARGEST_ENTRY};
use super::draw::unless_refuted;
use super::law::{Law, Valued, Worth};
use super::moves::{Change, Hints, changes, edited, mex};
use super::places::keep_to_few_sizes;
use super::recipe::{Recipe, Run};
use super::term::numbered;
use super::trial::{Passed, Trial};
use crate::formulas::refusal;
use crate::pattern::{Cycle, shortest_cycle};

/// The entries that are tried as cuts.
const LIKELY_CUTS: [i64; 3] = [0, 1, 2];
/// How wide a move is taken to be, where the rules do not show it.
const USUAL_WIDTH: usize = 8;
/// A period is first sought in tables of this length, which then grow by half.
const FIRST_TABLE: usize = 96;
/// For code, which has no longest run to stop at.
pub(super) const LONGEST_TABLE: usize = 500;
const DEEPEST: usize = 200;
const MOST_MIXED: usize = 1 << 18;
const VALUES_SHOWN: usize = 12;

pub(super) struct Cuts {
    cuts: Vec<i64>,
    /// No move looks at more neighbours than this.
    width: usize,
    /// The value of each kind of run, by its length.
    runs: BTreeMap<Run, Vec<i64>>,
    /// The kinds whose tables are being filled.
    open: Vec<Run>,
    cycle: Option<Cycle>,
    /// The pieces that have different entries.
    mixed: HashMap<Vec<i64>, i64>,
    /// Whether a move in a run has left such a piece, so that no period of the runs alone says anything.
    runs_leave_mixed: bool,
    depth: usize,
}

pub(super) fn find(trial: &mut Trial, asked: Option<&[Vec<i64>]>) -> Result<Option<Passed>> {
    let board = &trial.board;
    if !board.is_bare || !board.is_impartial() || board.lists[0].sort != lastone_lang::expr::Sort::List {
        return Ok(None);
    }
    trial.board = board.down_to_zero();
    let largest = asked.and_then(|asked| asked[0].iter().copied().max()).unwrap_or(LARGEST_ENTRY).max(1);
    keep_to_few_sizes(&mut trial.board, largest, trial.budget)?;
    for cut in LIKELY_CUTS.into_iter().filter(|cut| *cut <= trial.board.ranges[0].1).collect_vec() {
        let mut law = Cuts::new(vec![cut], USUAL_WIDTH);
        let passed = trial.glance(&mut law).and_then(|()| {
            if asked.is_none() {
                law.prepare_code(&trial.board, &mut trial.budget.meter())?;
            }
            trial.hold(Box::new(law))
        });
        if let Some(passed) = unless_refuted(passed, trial.budget)? {
            return Ok(Some(passed));
        }
    }
    Ok(None)
}

impl Cuts {
    pub(super) fn new(cuts: Vec<i64>, width: usize) -> Self {
        let (runs, open, mixed) = Default::default();
        Self { cuts, width, runs, open, cycle: None, mixed, runs_leave_mixed: false, depth: 0 }
    }

    /// The first and the last index of each piece that holds more than cuts.
    fn pieces(&self, list: &[i64]) -> Vec<(usize, usize)> {
        let (mut pieces, mut from) = (Vec::new(), 0);
        while from < list.len() {
            let len = list[from..].iter().position(|entry| self.cuts.contains(entry)).unwrap_or(list.len() - from);
            if len > 0 {
                pieces.push((from.saturating_sub(1), (from + len).min(list.len() - 1)));
            }
            from += len + 1;
        }
        pieces
    }

    fn total(&mut self, board: &Board, list: &[i64], meter: &mut Meter) -> Result<i64> {
        meter.spend(32 + list.len() as u64)?;
        let mut total = 0;
        for (first, last) in self.pieces(list) {
            total ^= self.of_piece(board, &list[first..=last], meter)?;
        }
        Ok(total)
    }

    fn of_piece(&mut self, board: &Board, piece: &[i64], meter: &mut Meter) -> Result<i64> {
        let cut = |entry: Option<&i64>| entry.copied().filter(|entry| self.cuts.contains(entry));
        let (left, right) = (cut(piece.first()), cut(piece.last()));
        let inner = &piece[usize::from(left.is_some())..piece.len() - usize::from(right.is_some())];
        if inner[1..] == inner[..inner.len() - 1] {
            return self.of_run(board, Run { entry: inner[0], left, right }, inner.len(), meter);
        }
        self.runs_leave_mixed |= !self.open.is_empty();
        if let Some(value) = self.mixed.get(piece) {
            return Ok(*value);
        } else if self.depth > DEEPEST || self.mixed.len() * piece.len() > MOST_MIXED * 32 {
            let cause = "no conjecture: the list falls into pieces, but one of them is too large to search";
            return Err(Error::short_of(Shortage::Memory, cause).without_help());
        }
        let value = self.by_moves(board, piece.to_vec(), meter)?;
        self.mixed.insert(piece.to_vec(), value);
        Ok(value)
    }

    fn of_run(&mut self, board: &Board, run: Run, len: usize, meter: &mut Meter) -> Result<i64> {
        if self.cycle.is_some() && !self.runs.contains_key(&run) {
            // The period was found without this kind.
            self.cycle = None;
        }
        let filled = self.runs.entry(run).or_insert_with(|| vec![0]).len();
        if len >= filled && self.cycle.is_none() && self.open.is_empty() && !board.horizon.is_irregular() {
            self.seek_period(board, len, meter)?;
        }
        let len = self.cycle.map_or(len, |cycle| cycle.reduce(len as u64) as usize);
        self.fill(board, run, len, meter)?;
        Ok(self.runs[&run][len])
    }

    fn fill(&mut self, board: &Board, run: Run, len: usize, meter: &mut Meter) -> Result<()> {
        if len < self.runs[&run].len() {
            return Ok(());
        } else if self.open.contains(&run) {
            return Err(refusal("the value of a run depends on itself"));
        }
        self.open.push(run);
        let filled = (self.runs[&run].len()..=len).try_for_each(|len| {
            let piece = run.left.into_iter().chain(std::iter::repeat_n(run.entry, len)).chain(run.right).collect();
            let value = self.by_moves(board, piece, meter)?;
            self.runs.entry(run).or_default().push(value);
            Ok(())
        });
        self.open.pop();
        filled
    }

    /// The mex over the moves of a piece.
    fn by_moves(&mut self, board: &Board, piece: Vec<i64>, meter: &mut Meter) -> Result<i64> {
        let moves = changes(&board.program, &board.start(std::slice::from_ref(&piece), meter)?, meter)?;
        self.depth += 1;
        let option = |change: &Change| match change {
            Change::Edits(edits) => self.total(board, &edited(&piece, edits), meter),
            Change::Whole(list) => self.total(board, list, meter),
        };
        let options: Result<Vec<i64>> = moves.iter().map(option).collect();
        self.depth -= 1;
        options.map(|options| mex(&options))
    }

    /// Fills ever longer tables, short of `longest`, until all kinds of run repeat together.
    ///
    /// A move splits a run in two and changes at most `width` entries. So by the argument of Guy and Smith, a period
    /// that holds for twice its start and its length holds for ever.
    fn seek_period(&mut self, board: &Board, longest: usize, meter: &mut Meter) -> Result<()> {
        let tables = std::iter::successors(Some(FIRST_TABLE), |len| Some(len * 3 / 2));
        for len in tables.take_while(|len| *len < longest) {
            while let Some((&run, _)) = self.runs.iter().find(|(_, values)| values.len() <= len) {
                self.fill(board, run, len, meter)?;
            }
            if self.runs_leave_mixed {
                break;
            }
            let rows = numbered((0..len).map(|at| self.runs.values().map(|values| values[at]).collect_vec()));
            let (len, width) = (len as u64, self.width as u64);
            let is_enough = |cycle: Cycle| 2 * (cycle.start.max(width) + cycle.length + width) <= len;
            if let Some(cycle) = shortest_cycle(len, |at| rows[at as usize], len / 2, is_enough, meter)? {
                self.cycle = Some(cycle);
                break;
            }
        }
        Ok(())
    }

    /// Finds the period of every kind of run, where the lists have two entries and one is the cut.
    pub(super) fn prepare_code(&mut self, board: &Board, meter: &mut Meter) -> Result<()> {
        let ([cut], (low, high)) = (&self.cuts[..], board.ranges[0]) else { return Ok(()) };
        if high - low == 1 && !board.horizon.is_irregular() {
            let (entry, ends) = (low + high - cut, [None, Some(*cut)]);
            for (left, right) in ends.into_iter().cartesian_product(ends) {
                self.runs.entry(Run { entry, left, right }).or_insert_with(|| vec![0]);
            }
            self.seek_period(board, LONGEST_TABLE, meter)?;
        }
        Ok(())
    }
}

impl Law for Cuts {
    fn worth(&self) -> Worth {
        Worth::Grundy
    }

    fn value(&mut self, board: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64> {
        self.total(board, &columns[0], meter)
    }

    fn value_after(&mut self, board: &Board, at: &Valued, edits: &[(usize, i64)], meter: &mut Meter) -> Result<i64> {
        let list = &at.columns[0];
        let Some((first, last)) = edits.iter().map(|(index, _)| *index).minmax().into_option() else {
            return Ok(at.value);
        };
        let is_cut = |entry: &i64| self.cuts.contains(entry);
        let from = list[..first].iter().rposition(is_cut).unwrap_or(0);
        let past = list[last + 1..].iter().position(is_cut).map_or(list.len(), |offset| last + offset + 2);
        let edits = edits.iter().map(|&(index, entry)| (index - from, entry)).collect_vec();
        let stretch = &list[from..past];
        Ok(at.value ^ self.total(board, stretch, meter)? ^ self.total(board, &edited(stretch, &edits), meter)?)
    }

    /// As in Nim, the move is in a piece that has the top bit of the xor.
    fn hints(&mut self, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Hints> {
        let list = &at.columns[0];
        for (first, last) in self.pieces(list) {
            let own = self.of_piece(board, &list[first..=last], meter)?;
            if own ^ at.value < own {
                return Ok(Hints { first: (first as i64..=last as i64).collect(), inner: Vec::new() });
            }
        }
        Ok(Hints::default())
    }

    fn sentence(&self, board: &Board) -> String {
        let cuts = listed(&self.cuts, "or");
        let mut sentence = format!(
            "No move gets across a {cuts}, so {} falls apart there, and each piece is worth a Nim heap of its own.",
            board.name()
        );
        let between_cuts = self.runs.iter().filter(|(run, _)| run.left.is_some() && run.right.is_some());
        if let Some((run, values)) = between_cuts.max_by_key(|(_, values)| values.len()).filter(|(_, it)| it.len() > 3)
        {
            let shown = values[1..].iter().take(VALUES_SHOWN).join(", ");
            sentence += &format!(" Between two cuts, a run of one, two or more {}s is worth {shown}, …", run.entry);
            sentence += &match self.cycle {
                Some(cycle) => format!(" with period {} from length {}.", cycle.length, cycle.start),
                None => " in turn.".to_owned(),
            };
        }
        sentence + " The player to move loses when the xor of these heaps is 0, and only then."
    }

    fn recipe(&self, board: &Board) -> Option<Recipe> {
        let (cycle, &[cut]) = (self.cycle?, &self.cuts[..]) else { return None };
        // Code knows runs of one entry only, each with or without a cut on either side.
        let (low, high) = board.ranges[0];
        (high - low == 1 && self.runs.len() == 4).then_some(())?;
        let table = |(run, values): (&Run, &Vec<i64>)| (*run, values[..cycle.end() as usize].to_vec());
        Some(Recipe::Runs { list: board.lists[0].clone(), cut, cycle, tables: self.runs.iter().map(table).collect() })
    }
}
