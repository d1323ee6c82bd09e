//! Each move touches one entry and reads no other. So the list is a sum of games, and each entry is a heap.

use dashu_int::{IBig, UBig};
use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::build::{by, call, replaced};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Name, Op, Role, Scope, Sort};
use lastone_lang::program::play::{Copies, Play, held_as};
use lastone_lang::program::{Assignment, MoveRule, Operation, Program, Variable};

use crate::laws::board::word;
use crate::laws::draw::unless_refuted;
use crate::laws::moves::{Hints, each_likely_way, prepared, without_distinct};

/// For finding the statement that makes a move, beside a few passes over the list.
const NAMING_STEPS: u64 = 1 << 22;

pub struct Entries {
    program: Program,
    /// The game of one entry. Where the rules read them, a heap also holds its place and the length of the list.
    pub heap: Program,
}

/// The variables of a heap, under names that no program can hide.
fn variables(list: &Name) -> [Name; 3] {
    let names = [list.text.to_string(), format!("place in {}", list.text), format!("length of {}", list.text)];
    [0, 1, 2].map(|index| Name::new(&names[index], Role::State(index), Sort::Number))
}

impl Entries {
    pub(super) fn of(written: &Program) -> Option<Self> {
        let program = prepared(written);
        let list = &program.variables[0].name;
        let lowered = |rule: &MoveRule| by_place(rule, list).or_else(|| by_value(rule, list));
        let moves: Vec<MoveRule> = program.moves.iter().map(lowered).collect::<Option<_>>()?;
        let reads_a_place = |expr: &Expr| expr.names(&|name| matches!(name.role, Role::State(1 | 2)));
        let has_places = moves.iter().flat_map(MoveRule::exprs).any(reads_a_place);
        let changes_length = program.moves.iter().any(|rule| by_place(rule, list).is_none());
        if has_places && (list.sort == Sort::Bag || changes_length) {
            return None;
        }
        let names = variables(list).into_iter().take(if has_places { 3 } else { 1 });
        let variables = names.map(|name| Variable { name, start: None, is_signed: false }).collect_vec();
        let declared = program.givens.iter().chain(variables.iter().map(|it| &it.name)).map(|name| name.role).collect();
        let (givens, misere) = (program.givens.clone(), program.misere);
        let heap = Program { givens, variables, declared, is_heap: true, moves, misere, ..Program::default() };
        // In misère play the heaps of a split cannot be judged one by one.
        (!(misere && heap.splits())).then_some(Self { program, heap })
    }

    /// The heaps of a list, and the index that each has in it.
    ///
    /// In normal play equal heaps cancel in pairs. One pair stays, since two heaps on which play never ends are a tie.
    pub fn heaps(&self, list: &[IBig], meter: &mut Meter) -> Result<(Copies, Vec<usize>)> {
        meter.spend(64 * list.len() as u64)?;
        let mut indices = (0..list.len()).collect_vec();
        if self.heap.variables.len() == 1 && !self.heap.misere {
            let mut kept: HashMap<&IBig, usize> = HashMap::default();
            list.iter().for_each(|entry| *kept.entry(entry).or_default() += 1);
            kept.values_mut().for_each(|copies| *copies = (*copies).min(2 + *copies % 2));
            indices.retain(|&index| {
                let left = kept.get_mut(&list[index]).expect("each entry was counted");
                std::mem::replace(left, left.saturating_sub(1)) > 0
            });
        }
        let heap = |&index: &usize| {
            let values = [list[index].clone(), index.into(), list.len().into()];
            (values.into_iter().take(self.heap.variables.len()).map(Datum::Number).collect(), UBig::ONE)
        };
        Ok((indices.iter().map(heap).collect(), indices))
    }

    /// The list in which the entry at `index` has become the heaps `left`, and the move that makes it if that is soon found.
    pub fn after(&self, scope: &Scope, index: usize, left: &Copies, budget: &Budget) -> Result<(Datum, Option<Play>)> {
        let list = scope.state[0].items();
        let copies = |(heap, copies): &(Vec<Datum>, UBig)| {
            let copies = lastone_lang::expr::exact::list_length(&copies.clone().into())?;
            Ok(vec![heap[0].items()[0].clone(); copies])
        };
        let parts: Vec<IBig> = left.iter().map(copies).collect::<Result<Vec<_>>>()?.concat();
        let entries = [&list[..index], &parts, &list[index + 1..]].concat();
        let after = held_as(&self.program.variables[0].name, Datum::List(entries.into()));
        let allowance = budget.clone().with_effort(crate::laws::steps_for(scope, NAMING_STEPS));
        let play = self.play_to(scope, index, &parts, &after, &mut allowance.meter());
        Ok((after, unless_refuted(play, &budget.without_timeout())?.flatten()))
    }

    fn play_to(
        &self,
        scope: &Scope,
        index: usize,
        parts: &[IBig],
        after: &Datum,
        meter: &mut Meter,
    ) -> Result<Option<Play>> {
        let old = word(&scope.state[0].items()[index])?;
        let parts: Vec<i64> = parts.iter().map(word).try_collect()?;
        let inner = parts.iter().flat_map(|&new| [new, old - new]).chain([index as i64]).unique().collect();
        let mut found = None;
        each_likely_way(
            &self.program,
            scope,
            &Hints { first: vec![index as i64, old], inner },
            meter,
            &mut |way, meter| {
                if !way.only_edits() || way.edits(meter)?.is_some_and(|edits| edits[..] == [(index, parts[0])]) {
                    found = way.play(meter)?.filter(|play| play.after[0] == *after);
                }
                Ok(found.is_none())
            },
        )?;
        Ok(found)
    }

    pub fn sentence(&self) -> String {
        let list = &self.program.variables[0].name.text;
        let rule = match self.heap.misere {
            true => "The list is the sum of those games, in misère play.",
            false => "The player to move loses when the xor of their Grundy values is 0, and only then.",
        };
        format!("Each move changes one entry of {list} and reads no other, so each entry is a game of its own. {rule}")
    }
}

/// `rule` with `meaning` put in, unless it then still reads the list.
fn lowered(rule: MoveRule, list: &Name, meaning: &dyn Fn(&Expr) -> Option<Expr>) -> Option<MoveRule> {
    let alone = Program { moves: vec![rule], ..Program::default() };
    let rule = alone.map(&mut |expr| replaced(expr, meaning)).ok()?.moves.pop()?;
    let reads_the_list = rule.exprs().any(|expr| expr.names(&|name| name == list));
    (!reads_the_list).then_some(rule)
}

/// The move of a heap, for `a[i] -= … for i in …`.
fn by_place(rule: &MoveRule, list: &Name) -> Option<MoveRule> {
    let index = rule.assignments.iter().map(|to| to.index.as_ref()).all_equal_value().ok()??;
    let is_its_for =
        |clause: &Clause| matches!((clause, index), (Clause::For(own, _), Expr::Name(name)) if own == name);
    let at = rule.clauses.iter().position(is_its_for)?;
    let [size, place, length] = variables(list).map(Expr::Name);
    let len = call(Function::Len, &Expr::Name(list.clone()));
    let mut rule = rule.clone();
    let Clause::For(_, Domain::Range(first, last)) = rule.clauses.remove(at) else { return None };
    let is_whole = first == Expr::number(0) && last == by(Op::Sub, &len, 1);
    // A place outside the list is an error of the rules, which only a search reports.
    let stays_inside = first.constant().is_some_and(|first| *first >= IBig::ZERO)
        && matches!(&last, Expr::Binary(Op::Sub, own, less) if **own == len && less.constant().is_some_and(|less| *less > IBig::ZERO));
    if !is_whole {
        let range = Expr::Call(Function::Range, vec![first, last]);
        rule.clauses.insert(at, Clause::If(Expr::Call(Function::In, vec![place.clone(), range])));
    }
    let entry = Expr::Call(Function::Item, vec![Expr::Name(list.clone()), index.clone()]);
    let meanings = [(entry, size), (index.clone(), place), (len, length)];
    let meaning = |part: &Expr| meanings.iter().find(|(own, _)| own == part).map(|(_, meaning)| meaning.clone());
    // An earlier clause may hold a `for` of its own with the same name.
    let is_hidden = rule.clauses[..at].iter().flat_map(Clause::exprs).any(|expr| expr.any(&|part| part == index));
    rule.assignments.iter_mut().for_each(|to| to.index = None);
    lowered(rule, list, &meaning).filter(|_| stays_inside && !is_hidden)
}

/// The move of a heap, for `a -= [x], a += … for x in a`.
fn by_value(rule: &MoveRule, list: &Name) -> Option<MoveRule> {
    let Some((Clause::For(item, Domain::Items(items)), clauses)) = rule.clauses.split_first() else { return None };
    let item = Expr::Name(item.clone());
    let (taken, added): (Vec<_>, Vec<_>) = rule.assignments.iter().partition(|to| to.operation != Operation::Add);
    let takes = |to: &Assignment| to.operation == Operation::Subtract && to.value == Expr::List(vec![item.clone()]);
    let is_whole = |to: &&Assignment| to.index.is_none();
    if *without_distinct(items) != Expr::Name(list.clone())
        || list.sort != Sort::Bag
        || !matches!(taken[..], [to] if takes(to))
        || !added.iter().all(is_whole)
    {
        return None;
    }
    let joined =
        added.iter().map(|to| to.value.clone()).reduce(|all, more| Expr::Call(Function::Join, vec![all, more]));
    let value = match joined.unwrap_or(Expr::List(Vec::new())) {
        Expr::List(mut parts) if parts.len() == 1 => parts.remove(0),
        parts => parts,
    };
    let assignments = vec![Assignment { variable: 0, index: None, operation: Operation::Set, value }];
    let [size, ..] = variables(list).map(Expr::Name);
    let rule = MoveRule { assignments, clauses: clauses.to_vec(), ..rule.clone() };
    lowered(rule, list, &|part| (*part == item).then(|| size.clone()))
}
