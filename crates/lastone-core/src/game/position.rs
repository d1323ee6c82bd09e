//! A position: heaps under their rules, and what the rules remember.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::limits;
use lastone_base::natural::{Natural, brief};
use lastone_base::phrase::{counted, listed};

use super::{Convention, Game, Move};
use crate::rules::Turn;
use crate::rules::generate::{Parts, Step, Visit};
use crate::rules::menu::Menu;

/// Heaps under the rules of one game or of several, with the first player to move.
///
/// ```
/// use lastone_core::{Budget, Position};
///
/// let position = Position::new(&"kayles".parse()?, [5])?;
/// let knock = position.move_leaving(&[(1, vec![1.into(), 3.into()])], &Budget::default())?;
/// assert_eq!(knock.to_string(), "take 1 from heap 1, leaving 1 and 3");
/// assert_eq!(position.after(&knock, &Budget::default())?.heaps(), [1.into(), 3.into()]);
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) groups: Vec<Group>,
    pub(crate) turn: Turn,
}

/// The heaps that are played under one game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Group {
    pub game: Game,
    pub heaps: Vec<UBig>,
}

impl Position {
    /// The start of `game` on `heaps`. Fails if there are none, or not as many as the rules are written for.
    pub fn new(game: &Game, heaps: impl IntoIterator<Item = impl Into<Natural>>) -> Result<Self> {
        Self { groups: Vec::new(), turn: Turn::opening() }.and(game, heaps)
    }

    /// Adds heaps under other rules to the same game. If any of the rules are misère, the whole game is.
    pub fn and(mut self, game: &Game, heaps: impl IntoIterator<Item = impl Into<Natural>>) -> Result<Self> {
        game.require_one_line()?;
        let heaps: Vec<UBig> = heaps.into_iter().take(limits::HEAPS + 1).map(|heap| heap.into().0).collect();
        if heaps.len() > limits::HEAPS {
            return Err(Error::limit(format!("the position has more than the limit of {} heaps", limits::HEAPS)));
        }
        let rules = || excerpt(&game.to_string());
        match game.heap_count() {
            _ if heaps.is_empty() => return Err(Error::input(format!("no heap is given for `{}`", rules()))),
            Some(count) if count != heaps.len() => {
                let cause = format!("`{}` is played on {count} heaps, not {}", rules(), heaps.len());
                let is_a_list = game.rules().main.vectors().len() == 1 && heaps.len() == 1;
                let help = if is_a_list {
                    "for a list of amounts, leave out the round brackets"
                } else {
                    "an empty heap is 0"
                };
                return Err(Error::input(cause).with_help(help));
            }
            _ => self.groups.push(Group { game: game.clone(), heaps }),
        }
        Ok(self)
    }

    /// Continues a game whose previous move took `amount`, which is also the most so far. The opening is over.
    #[must_use]
    pub fn with_last(mut self, amount: impl Into<Natural>) -> Self {
        self.turn = Turn::continuing(amount.into().0);
        self
    }

    /// All heaps, in the order of their numbers.
    pub fn heaps(&self) -> Vec<Natural> {
        self.groups.iter().flat_map(|group| &group.heaps).cloned().map(Natural).collect()
    }

    /// Whether the player who cannot move loses or wins.
    pub fn convention(&self) -> Convention {
        if self.is_misere() { Convention::Misere } else { Convention::Normal }
    }

    /// The first `limit` legal moves, good or bad. The game is over when there is none.
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.require_opening()?;
        let (mut moves, mut lease) = (Vec::new(), budget.lease());
        for (index, group) in self.groups.iter().enumerate() {
            let mut steps = Vec::new();
            let room = limit - moves.len();
            self.for_each_step(index, budget, &mut |step| {
                lease.grow(step.footprint(&group.heaps))?;
                steps.push(step);
                Ok(steps.len() < room)
            })?;
            steps.sort_by_key(Step::rank);
            let offset = self.offset(index);
            moves.extend(steps.into_iter().take(room).map(|step| Move::of(step, &group.heaps, offset)));
            if moves.len() == limit {
                break;
            }
        }
        Ok(moves)
    }

    /// The move that leaves of each numbered heap the given parts. If it is not legal, the error says why.
    pub fn move_leaving(&self, changes: &[(usize, Vec<Natural>)], budget: &Budget) -> Result<Move> {
        let (index, step) = self.legal_step(changes, budget)?;
        Ok(Move::of(step, &self.groups[index].heaps, self.offset(index)))
    }

    /// The position after `chosen`, whose first player is the other one.
    ///
    /// An emptied heap stays as 0, and the parts of a split stand where the heap stood.
    pub fn after(&self, chosen: &Move, budget: &Budget) -> Result<Self> {
        let changes: Vec<_> = chosen.changes.iter().map(|change| (change.heap, change.to.clone())).collect();
        let (index, step) = self.legal_step(&changes, budget)?;
        Ok(self.after_step(index, &step))
    }

    pub(crate) fn is_misere(&self) -> bool {
        self.groups.iter().any(|group| group.game.rules().misere)
    }

    /// The only heap, if there is just one.
    pub(crate) fn lone_heap(&self) -> Option<&UBig> {
        match &self.groups[..] {
            [Group { heaps, .. }] if heaps.len() == 1 => heaps.first(),
            _ => None,
        }
    }

    /// Whether a `first move` clause decides this turn's moves.
    pub(crate) fn is_at_opening(&self) -> bool {
        self.turn.is_opening && self.groups.iter().any(|group| group.game.rules().opening.is_some())
    }

    pub(crate) fn require_opening(&self) -> Result<()> {
        self.groups.iter().filter(|_| self.turn.is_opening).try_for_each(|group| group.game.require_opening())
    }

    /// How many heaps come before the group at `index`.
    pub(crate) fn offset(&self, index: usize) -> usize {
        self.groups[..index].iter().map(|group| group.heaps.len()).sum()
    }

    /// Visits each move in the group at `index` once, until `visit` returns false.
    pub(crate) fn for_each_step(&self, index: usize, budget: &Budget, visit: &mut Visit) -> Result<bool> {
        let group = &self.groups[index];
        let moves = group.game.rules().moves(&self.turn);
        let (mut seen, mut lease) = (foldhash::HashSet::default(), budget.lease());
        let may_repeat = !moves.vectors().is_empty();
        moves.for_each(&group.heaps, &self.turn, &mut budget.meter(), &mut |step| {
            if may_repeat {
                lease.grow(step.footprint(&group.heaps))?;
            }
            if may_repeat && !seen.insert(step.clone()) { Ok(true) } else { visit(step) }
        })
    }

    pub(crate) fn after_step(&self, index: usize, step: &Step) -> Self {
        let mut groups = self.groups.clone();
        groups[index].heaps = step.apply(&groups[index].heaps);
        Self { groups, turn: self.turn.after(&step.take) }
    }

    fn legal_step(&self, changes: &[(usize, Vec<Natural>)], budget: &Budget) -> Result<(usize, Step)> {
        self.require_opening()?;
        let (index, step) = self.step_leaving(changes)?;
        let (heaps, meter) = (&self.groups[index].heaps, &mut budget.meter());
        let moves = self.groups[index].game.rules().moves(&self.turn);
        if moves.allows(heaps, &self.turn, &step, meter)? {
            return Ok((index, step));
        }
        let attempt = Move::of(step.clone(), heaps, self.offset(index)).to_string();
        let mut help = match self.groups[index].game.named() {
            Some(named) => format!("in {}: {}", named.title, named.description.trim_end_matches('.').to_lowercase()),
            None => format!("the moves now are `{}`", excerpt(&moves.to_string())),
        };
        if let (Some(amounts), [(heap, _)]) = (moves.plain_takes(), &step.changes[..]) {
            let takes = Menu::at(amounts, &heaps[*heap], &self.turn, meter)?.first_runs(8, meter)?;
            let in_words = |(first, last): &(UBig, UBig)| {
                if first == last { brief(first) } else { format!("{} to {}", brief(first), brief(last)) }
            };
            help = match takes.len() {
                0 => "that heap has no move".to_owned(),
                1..8 => format!("from that heap you may take {}", listed(takes.iter().map(in_words), "or")),
                _ => help,
            };
        }
        Err(Error::input(format!("the rules do not let you {}", attempt.chars().take(160).collect::<String>()))
            .with_help(help))
    }

    /// The group that `changes` lie in, and the step that they make in it.
    fn step_leaving(&self, changes: &[(usize, Vec<Natural>)]) -> Result<(usize, Step)> {
        let places = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| (0..group.heaps.len()).map(move |heap| (index, heap)));
        let places: Vec<(usize, usize)> = places.collect();
        let mut changed = Vec::new();
        for (number, parts) in changes {
            let missing = || {
                Error::input(format!(
                    "there is no heap {number}: the position has {}",
                    counted(places.len() as u64, "heap")
                ))
            };
            let &(index, heap) = places.get(number.wrapping_sub(1)).ok_or_else(missing)?;
            let mut parts: Parts = parts.iter().filter(|part| !part.0.is_zero()).map(|part| part.0.clone()).collect();
            parts.sort_unstable();
            if parts.len() > 1 || *parts.first().unwrap_or(&UBig::ZERO) != self.groups[index].heaps[heap] {
                changed.push((index, heap, parts));
            }
        }
        changed.sort();
        let index = changed.first().ok_or_else(|| Error::input("a move must change a heap"))?.0;
        if changed.windows(2).any(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1) {
            return Err(Error::input("a move names each heap once, and only heaps of one game"));
        }
        let before: UBig = changed.iter().map(|(_, heap, _)| &self.groups[index].heaps[*heap]).sum();
        let left: UBig = changed.iter().flat_map(|(_, _, parts)| parts).sum();
        if left > before {
            return Err(Error::input(format!(
                "that leaves {} stones, where there were {}",
                brief(&left),
                brief(&before)
            )));
        }
        Ok((
            index,
            Step { take: before - left, changes: changed.into_iter().map(|(_, heap, parts)| (heap, parts)).collect() },
        ))
    }
}
