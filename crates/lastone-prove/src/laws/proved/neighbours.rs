//! Each move reads and changes only a run of neighbours. So whether an entry is a cut shows on lists as wide as a move,
//! and trying all of those is a proof.

use std::collections::BTreeSet;

use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Name, Op, Role, Scope, Sort};
use lastone_lang::program::{MoveRule, Program};

use crate::laws::board::{Board, word, words};
use crate::laws::cuts::Cuts;
use crate::laws::draw::unless_refuted;
use crate::laws::law::{Law, Valued, Worth, best_move};
use crate::laws::moves::{each_way, prepared};
use crate::laws::{Recipe, Ruling, steps_for};

const MOST_WINDOWS: usize = 1 << 12;
/// A search is quick on a list of this length.
const SHORT_LIST: usize = 16;
const FARTHEST_NEIGHBOUR: i64 = 16;

pub struct Neighbours {
    board: Board,
    /// The name of the place in each statement.
    places: Vec<Name>,
    width: usize,
    /// The entries that the law was last proved for, and the law if they have a cut.
    known: Option<(BTreeSet<i64>, Option<Cuts>)>,
    /// The length of the last list that it could not decide. The moves from there are left to the search too.
    given_up_at: Option<usize>,
}

/// A statement, the place that it is made at, and the entries that it changes.
type LocalMove = (usize, i64, Vec<(i64, i64)>);

/// `places * i + lengths * len(a) + c`, for some `c` from `low` to `high`.
#[derive(Clone, Copy)]
struct Linear {
    places: i64,
    lengths: i64,
    low: i64,
    high: i64,
}

/// How far a statement looks to each side of its place.
struct Sight<'a> {
    list: &'a Name,
    place: Option<&'a Name>,
    /// The least place.
    first: i64,
    /// The other `for`s that run through a few constants.
    offsets: Vec<(&'a Name, Linear)>,
    left: i64,
    right: i64,
}

impl Linear {
    const ZERO: Self = Self { places: 0, lengths: 0, low: 0, high: 0 };

    fn negated(self) -> Self {
        Self { places: -self.places, lengths: -self.lengths, low: -self.high, high: -self.low }
    }

    fn plus(self, other: Self) -> Self {
        let (places, lengths) = (self.places + other.places, self.lengths + other.lengths);
        Self { places, lengths, low: self.low + other.low, high: self.high + other.high }
    }

    fn is(self, places: i64, lengths: i64) -> bool {
        (self.places, self.lengths) == (places, lengths)
    }
}

impl<'a> Sight<'a> {
    /// `None` unless the statement looks only at neighbours, and at whether the list ends near them.
    fn of(rule: &'a MoveRule, list: &'a Name) -> Option<Self> {
        let mut sight = Self { list, place: None, first: 0, offsets: Vec::new(), left: 0, right: 0 };
        for clause in &rule.clauses {
            let ends = match clause {
                Clause::For(name, Domain::Range(first, last)) => {
                    sight.linear(first).zip(sight.linear(last)).map(|it| (name, it))
                }
                _ => None,
            };
            match ends {
                Some((name, (first, last))) if first.is(0, 0) && last.is(0, 0) => {
                    sight.offsets.push((name, Linear { high: last.high, ..first }));
                }
                Some((name, (first, last))) if first.is(0, 0) && last.is(0, 1) && first.low >= 0 && last.high < 0 => {
                    sight.place.replace(name).is_none().then_some(())?;
                    (sight.first, sight.left, sight.right) = (first.low, first.high, -1 - last.low);
                }
                _ => clause.exprs().try_for_each(|expr| sight.read(expr))?,
            }
        }
        for assignment in &rule.assignments {
            sight.neighbour(assignment.index.as_ref()?)?;
            sight.read(&assignment.value)?;
        }
        sight.place.map(|_| sight)
    }

    fn linear(&self, expr: &Expr) -> Option<Linear> {
        match expr {
            Expr::Number(number) => {
                let number = word(number).ok().filter(|number| number.abs() <= FARTHEST_NEIGHBOUR)?;
                Some(Linear { low: number, high: number, ..Linear::ZERO })
            }
            Expr::Name(name) if Some(name) == self.place => Some(Linear { places: 1, ..Linear::ZERO }),
            Expr::Name(name) => self.offsets.iter().find(|(own, _)| *own == name).map(|(_, offset)| *offset),
            Expr::Call(Function::Len, of) if self.is_list(&of[0]) => Some(Linear { lengths: 1, ..Linear::ZERO }),
            Expr::Binary(Op::Add, a, b) => Some(self.linear(a)?.plus(self.linear(b)?)),
            Expr::Binary(Op::Sub, a, b) => Some(self.linear(a)?.plus(self.linear(b)?.negated())),
            _ => None,
        }
    }

    fn is_list(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Name(name) if name == self.list)
    }

    fn neighbour(&mut self, index: &Expr) -> Option<Linear> {
        let index = self.linear(index).filter(|index| index.is(1, 0))?;
        self.left = self.left.max(-index.low);
        self.right = self.right.max(index.high);
        Some(index)
    }

    fn read(&mut self, expr: &Expr) -> Option<()> {
        match expr {
            Expr::Call(Function::Item, of) if self.is_list(&of[0]) => self.neighbour(&of[1]).map(drop),
            // An end below 0 would count from the back.
            Expr::Call(Function::Slice, of) if self.is_list(&of[0]) && of.len() == 3 => {
                of[1..].iter().try_for_each(|end| (self.neighbour(end)?.low + self.first >= 0).then_some(()))
            }
            Expr::Binary(op, a, b) if op.level() == Op::COMPARISON && self.compare(a, b).is_some() => Some(()),
            Expr::Name(name) if Some(name) == self.place || name.role != Role::Local => None,
            // Its `for`s may take the name of an offset or of the place.
            Expr::Comprehension(_, clauses) if self.place.is_none() || clauses.iter().any(|it| self.hides(it)) => None,
            _ => expr.children().try_for_each(|child| self.read(child)),
        }
    }

    fn hides(&self, clause: &Clause) -> bool {
        matches!(clause, Clause::For(name, _) if self.linear(&Expr::Name(name.clone())).is_some())
    }

    /// Takes note of a test of how far the place is from an end.
    fn compare(&mut self, a: &Expr, b: &Expr) -> Option<()> {
        let difference = self.linear(a)?.plus(self.linear(b)?.negated());
        let difference = if difference.places < 0 { difference.negated() } else { difference };
        match (difference.places, difference.lengths) {
            (1, 0) => self.left = self.left.max(1 - difference.low),
            (1, -1) => self.right = self.right.max(difference.high),
            _ => return None,
        }
        Some(())
    }
}

impl Neighbours {
    pub(super) fn of(written: &Program, givens: &[Option<Datum>], meter: &mut Meter) -> Result<Option<Self>> {
        if written.misere || written.variables[0].name.sort != Sort::List || !crate::laws::board::is_bare(written) {
            return Ok(None);
        }
        let mut program = written.clone();
        program.variables[0].start = None;
        program.requirements.clear();
        let unread = |(given, value): (&Name, &Option<Datum>)| match written.plays_with(given) {
            true => value.clone(),
            false => Some(Datum::Number(0.into())),
        };
        let givens = written.givens.iter().zip(givens).map(unread).collect_vec();
        let program = prepared(&program.bound(&givens, meter)?);
        let list = &program.variables[0].name;
        let Some(sights) = program.moves.iter().map(|rule| Sight::of(rule, list)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let (left, right) = sights.iter().fold((0, 0), |(left, right), it| (it.left.max(left), it.right.max(right)));
        let places = sights.iter().filter_map(|sight| sight.place.cloned()).collect();
        if !program.givens.is_empty() {
            return Ok(None);
        }
        let mut board = Board::of(&program.clone().into(), &program, None, meter)?;
        // Whatever the rules do to an entry, the proof has tried it.
        board.horizon = Default::default();
        Ok(Some(Self { board, places, width: (left + right + 1) as usize, known: None, given_up_at: None }))
    }

    /// `None` where no entry is a cut, or there are too many different entries to try.
    pub fn decide(&mut self, scope: &Scope, wants_move: bool, budget: &Budget) -> Result<Option<Ruling>> {
        let len = scope.state[0].items().len();
        if self.given_up_at == Some(len) {
            return Ok(None);
        }
        let steps = if len <= SHORT_LIST { efforts::LAW_IN_PLACE_OF_A_SEARCH } else { efforts::ANSWER_OF_A_LAW };
        let allowance = budget.clone().with_effort(steps_for(scope, steps));
        let ruling = unless_refuted(self.ruling(scope, wants_move, &mut allowance.meter()), budget)?.flatten();
        self.given_up_at = ruling.is_none().then_some(len);
        Ok(ruling)
    }

    fn ruling(&mut self, scope: &Scope, wants_move: bool, meter: &mut Meter) -> Result<Option<Ruling>> {
        let list = words(&scope.state[0], meter)?;
        let entries: BTreeSet<i64> = list.iter().copied().unique().take(MOST_WINDOWS).collect();
        self.prove_for(entries, meter)?;
        let Some((_, Some(law))) = &mut self.known else { return Ok(None) };
        let columns = vec![list];
        let value = law.value(&self.board, &columns, meter)?;
        let at = Valued { scope: Scope::of(Vec::new(), scope.state.clone()), columns, value };
        let play = if wants_move { best_move(law, &self.board, &at, meter)? } else { None };
        Ok(Some(Ruling::new(Worth::Grundy, value, play)))
    }

    /// The law that decided the last position.
    pub fn sentence(&self) -> String {
        let law = self.known.as_ref().and_then(|(_, law)| law.as_ref());
        law.map(|law| format!("Each move reads and changes only neighbours. {}", law.sentence(&self.board)))
            .unwrap_or_default()
    }

    /// The law for all lists of `low` and the next number, if their runs have a period.
    pub fn recipe(&mut self, low: i64, meter: &mut Meter) -> Result<Option<Recipe>> {
        let entries = BTreeSet::from([low, low + 1]);
        self.known = None;
        self.prove_for(entries.clone(), meter)?;
        let Some((_, Some(law))) = self.known.as_mut().filter(|(all, _)| *all == entries) else { return Ok(None) };
        self.board.ranges[0] = (low, low + 1);
        law.prepare_code(&self.board, meter)?;
        Ok(law.recipe(&self.board))
    }

    fn prove_for(&mut self, mut entries: BTreeSet<i64>, meter: &mut Meter) -> Result<()> {
        if self.known.as_ref().is_some_and(|(known, law)| law.is_some() && known.is_superset(&entries)) {
            return Ok(());
        }
        self.known = None;
        let mut moves: HashMap<Vec<i64>, BTreeSet<LocalMove>> = HashMap::default();
        // Moves may make new entries, which have windows of their own.
        loop {
            if entries.len().checked_pow(self.width as u32).is_none_or(|windows| windows > MOST_WINDOWS) {
                return Ok(());
            }
            for window in
                (1..=self.width).flat_map(|len| (0..len).map(|_| entries.iter().copied()).multi_cartesian_product())
            {
                if !moves.contains_key(&window) {
                    moves.insert(window.clone(), self.moves_of(window, meter)?);
                }
            }
            let before = entries.len();
            entries.extend(moves.values().flatten().flat_map(|(.., edits)| edits).map(|(_, entry)| *entry));
            if entries.len() == before {
                break;
            }
        }
        meter.spend(1024 * moves.len() as u64)?;
        let cuts = entries.iter().copied().filter(|&entry| is_a_cut(entry, &moves)).collect_vec();
        self.known = Some((entries, (!cuts.is_empty()).then(|| Cuts::new(cuts, self.width))));
        Ok(())
    }

    fn moves_of(&self, window: Vec<i64>, meter: &mut Meter) -> Result<BTreeSet<LocalMove>> {
        let mut moves = BTreeSet::new();
        each_way(&self.board.program, &self.board.start(&[window], meter)?, meter, &mut |way, meter| {
            let place = word(&way.context.number(&Expr::Name(self.places[way.rule].clone()), meter)?)?;
            if let Some(edits) = way.edits(meter)? {
                moves.insert((
                    way.rule,
                    place,
                    edits.iter().map(|&(index, entry)| (index as i64, entry)).sorted().collect(),
                ));
            }
            Ok(true)
        })?;
        Ok(moves)
    }
}

/// Whether no move changes `entry`, and the moves of each window that holds it are those of its two sides.
fn is_a_cut(entry: i64, moves: &HashMap<Vec<i64>, BTreeSet<LocalMove>>) -> bool {
    moves.iter().all(|(window, own)| {
        window.iter().positions(|own| *own == entry).all(|at| {
            let shift = at as i64;
            let shifted = |(rule, place, edits): &LocalMove| {
                (*rule, place + shift, edits.iter().map(|(index, entry)| (index + shift, *entry)).collect())
            };
            let of_sides = moves[&window[..=at]].iter().cloned().chain(moves[&window[at..]].iter().map(shifted));
            // A move that changes nothing would let play go on for ever.
            let spares_it =
                |(.., edits): &LocalMove| !edits.is_empty() && edits.iter().all(|(index, _)| *index != shift);
            own.iter().all(spares_it) && of_sides.collect::<BTreeSet<_>>() == *own
        })
    })
}
