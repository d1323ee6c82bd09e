//! The one check of a conjecture at a position of any size: its label must follow from the labels of its moves.
//!
//! Only the true labels pass at every position, and the check needs no search. So it reaches what no sample does.

use dashu_int::{IBig, UBig};
use foldhash::HashSet;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::expr::Scope;
use lastone_lang::program::Verdict;
use lastone_lang::program::play::assigned;

use super::conjecture::Conjecture;
use super::logic::Labels;
use super::tested::refusal;

/// How far to look at the moves of one position.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// For each `move` statement.
    pub moves: usize,
    pub steps: u64,
}

/// What the moves of a position show.
#[derive(Default)]
pub(super) struct Sight {
    /// The labels that its moves lead to.
    labels: HashSet<IBig>,
    /// Whether those are the labels of all its moves.
    is_whole: bool,
    ending: Option<Verdict>,
    /// Whether they rule out the label of the position itself.
    pub is_refuting: bool,
    /// A losing start that a move leads to.
    pub lost: Option<Scope>,
}

impl Sight {
    pub(super) fn has_judged_a_move(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Whether the player to move loses, if it shows that. The labels are [`Labels::Losing`].
    fn loses(&self, is_misere: bool) -> Option<bool> {
        if let Some(verdict) = self.ending {
            Some(verdict == Verdict::Lose)
        } else if self.labels.contains(&IBig::ONE) {
            Some(false)
        } else {
            self.is_whole.then_some(!(is_misere && self.labels.is_empty()))
        }
    }

    fn rules_out_grundy(&self, value: &IBig) -> bool {
        let mex = (0usize..).map(IBig::from).find(|value| !self.labels.contains(value));
        self.labels.contains(value) || (self.is_whole && mex.as_ref() != Some(value))
    }
}

/// `None` where the rules fail or the work is too much. A position that was made up for a test may be of either kind.
pub(super) fn if_known<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        Err(_) => Ok(None),
    }
}

impl Conjecture {
    /// Looks at the moves of a start.
    pub(super) fn look_at(&self, scope: &Scope, reach: Reach, budget: &Budget) -> Result<Sight> {
        let allowance = budget.clone().with_effort(reach.steps);
        let meter = &mut allowance.meter();
        let mut sight = Sight::default();
        let Some(label) = if_known(self.label(scope, meter))? else { return Ok(sight) };
        if_known(self.gather(scope, reach.moves, &mut sight, meter))?;
        sight.is_refuting = match self.labels() {
            Labels::Grundy => sight.rules_out_grundy(&label),
            Labels::Losing => {
                sight.ending == Some(Verdict::Tie) || sight.loses(self.referee.is_misere()) == Some(label.is_zero())
            }
        };
        Ok(sight)
    }

    /// Fills `sight`, which stays true as far as it goes if this fails.
    fn gather(&self, scope: &Scope, most: usize, sight: &mut Sight, meter: &mut Meter) -> Result<()> {
        sight.ending = self.referee.ending(scope, meter)?;
        if sight.ending.is_some() {
            return Ok(());
        }
        let is_grundy = self.labels() == Labels::Grundy;
        let lost_label = IBig::from(!is_grundy);
        let mut knows_all = true;
        let saw_all = self.referee.each_move(scope, is_grundy, most, meter, &mut |mut parts, meter| {
            meter.spend(256)?;
            let Some(label) = self.label_after(&parts, most, meter)? else {
                knows_all = false;
                return meter.budget().check().map(|()| true);
            };
            let is_winning = label == lost_label;
            sight.labels.insert(label);
            if is_winning && matches!(&parts[..], [(part, copies)] if copies.is_one() && !part.is_second_player) {
                sight.lost = parts.pop().map(|(part, _)| part);
            }
            // One winning move settles who wins, but not a Grundy value.
            Ok(is_grundy || !is_winning)
        })?;
        sight.is_whole = saw_all && knows_all;
        Ok(())
    }

    /// The label of what a move leaves, if the conjecture speaks of it.
    fn label_after(&self, parts: &[(Scope, UBig)], most: usize, meter: &mut Meter) -> Result<Option<IBig>> {
        match (self.labels(), parts) {
            (Labels::Grundy, _) => {
                let mut total = IBig::ZERO;
                for (part, _) in parts.iter().filter(|(_, copies)| copies % 2u8 == 1) {
                    let Some(value) = self.label_of_start(part, meter)? else { return Ok(None) };
                    total ^= value;
                }
                Ok(Some(total))
            }
            // Where the players have different moves, the reply leads back to a start.
            (Labels::Losing, [(part, copies)]) if copies.is_one() && part.is_second_player => {
                let mut replies = Sight::default();
                self.gather(part, most, &mut replies, meter)?;
                Ok(replies.loses(self.referee.is_misere()).map(IBig::from))
            }
            (Labels::Losing, [(part, copies)]) if copies.is_one() => {
                Ok(self.label_of_start(part, meter)?.map(|label| (!label.is_zero()).into()))
            }
            (Labels::Losing, _) => Ok(None),
        }
    }

    fn label_of_start(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<IBig>> {
        if !self.referee.is_a_start(scope, meter)? {
            return Ok(None);
        }
        if_known(self.label(scope, meter))
    }

    pub(super) fn refuted_at(&self, scope: &Scope) -> Error {
        let position = assigned(self.inputs.iter().zip(&self.values_at(scope)));
        let pattern = self.observation().formula.as_ref().map_or("a period".to_owned(), |text| format!("`{text}`"));
        refusal(format!("{pattern} fits small positions, but not the moves from {position}"))
    }
}
