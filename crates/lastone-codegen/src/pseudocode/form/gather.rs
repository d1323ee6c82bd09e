//! Writes a `gather`: as one expression where the language has the words for it, and otherwise as loops.
//!
//! | Fold | Of what the block yields |
//! |---|---|
//! | `any` | whether one is true. The others are then not worked out |
//! | `sum` | the sum |
//! | `list` | the list |
//! | `best` | the greatest, or 0 if there is none |

use lastone_base::error::Result;

use super::read::Meanings;
use super::typing::{binary, converted, flaw, native, not, truth};
use super::{CodeVariable, Expression, Form, Instruction, Type};

/// Several tests with more parts than this do not read well in one line.
const SHORT_LINE: usize = 32;

pub(super) struct Gathering<'a, 'b> {
    pub context: &'a mut Meanings<'b>,
    /// The name of the result, if it needs a variable.
    pub name: &'a str,
    /// Whether the next line returns the result.
    pub is_returned: bool,
    pub block: &'a mut Vec<Instruction>,
}

/// One `yield` within loops and tests, and nothing else.
struct Generator {
    item: Expression,
    /// The natives `each`, `up`, `down` and `when`, from the outside in.
    clauses: Vec<Expression>,
}

impl Generator {
    fn of(instruction: &Instruction) -> Option<Self> {
        let clause =
            |name, parts: &[&Expression]| native(name, parts.iter().copied().cloned().collect(), Type::Nothing);
        let (clause, body) = match instruction {
            Instruction::If(condition, then, otherwise) if otherwise.is_empty() => (clause("when", &[condition]), then),
            Instruction::Each(item, list, body) => (clause("each", &[&item.value(), list]), body),
            Instruction::Count { counter, low, high, falls, body } => {
                (clause(if *falls { "down" } else { "up" }, &[&counter.value(), low, high]), body)
            }
            _ => return yielded(instruction).map(|item| Self { item: item.clone(), clauses: Vec::new() }),
        };
        let [only] = &body[..] else { return None };
        let mut inner = Self::of(only)?;
        inner.clauses.insert(0, clause);
        Some(inner)
    }

    /// How many tests stand before the first loop.
    fn leading_tests(&self) -> usize {
        self.clauses.iter().take_while(|clause| matches!(clause.form, Form::Native("when", _))).count()
    }

    fn has_loops(&self) -> bool {
        self.leading_tests() < self.clauses.len()
    }

    /// As the native `fold`. Its first clause must be a loop.
    fn folded(self, fold: &'static str, kind: Type) -> Expression {
        native(fold, [vec![self.item], self.clauses].concat(), kind)
    }
}

fn yielded(instruction: &Instruction) -> Option<&Expression> {
    let Instruction::Do(Expression { form: Form::Native("yield", parts), .. }) = instruction else { return None };
    parts.first()
}

fn yields(instruction: &mut Instruction) -> bool {
    yielded(instruction).is_some() || instruction.anatomy().2.into_iter().flatten().any(yields)
}

fn is_loop(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Count { .. } | Instruction::Each(..))
}

/// Puts what `action` makes of each yielded value in the place of its `yield`.
fn replace_yields(block: &mut Vec<Instruction>, action: &dyn Fn(Expression) -> Result<Vec<Instruction>>) -> Result<()> {
    for mut instruction in std::mem::take(block) {
        match yielded(&instruction) {
            Some(item) => block.extend(action(item.clone())?),
            None => {
                instruction.anatomy().2.into_iter().try_for_each(|inner| replace_yields(inner, action))?;
                block.push(instruction);
            }
        }
    }
    Ok(())
}

/// Sets `found` at the first `yield` that is true, and leaves all the loops around it.
fn stop_at_first(block: &mut Vec<Instruction>, found: &Expression, is_in_a_loop: bool) {
    let leave = || Vec::from_iter(is_in_a_loop.then_some(Instruction::Break));
    for mut instruction in std::mem::take(block) {
        if let Some(item) = yielded(&instruction) {
            let then = [vec![Instruction::Assign(found.clone(), "", truth(true))], leave()].concat();
            block.push(Instruction::If(item.clone(), then, Vec::new()));
            continue;
        }
        let may_find = is_loop(&instruction) && yields(&mut instruction);
        let is_within = is_in_a_loop || is_loop(&instruction);
        instruction.anatomy().2.into_iter().for_each(|inner| stop_at_first(inner, found, is_within));
        block.push(instruction);
        if may_find && is_in_a_loop {
            block.push(Instruction::If(found.clone(), leave(), Vec::new()));
        }
    }
}

impl Gathering<'_, '_> {
    /// Adds the instructions that the result needs, and returns it.
    pub(super) fn fold(mut self, fold: &str, body: Vec<Instruction>) -> Result<Expression> {
        match fold {
            "any" => self.any(body),
            "sum" => self.sum(body),
            "list" => self.list(self.name, body),
            "best" => self.best(body),
            _ => Err(flaw(fold)),
        }
    }

    fn has_comprehensions(&self) -> bool {
        self.context.dialect.spelling().has_comprehensions
    }

    /// `body` as a comprehension of the language, if it is one loop.
    fn comprehension(&self, body: &[Instruction]) -> Option<Generator> {
        let [only] = body else { return None };
        Generator::of(only).filter(|_| self.has_comprehensions() && is_loop(only))
    }

    fn start(&mut self, name: &str, value: Expression) -> Expression {
        let variable = self.context.declare(name, value.kind.clone(), false);
        self.block.push(Instruction::Let(variable.clone(), value));
        variable.value()
    }

    /// Whether `instruction` yields a true value, if one expression can say that.
    fn test(&self, instruction: &Instruction) -> Option<Expression> {
        let mut generator = Generator::of(instruction).filter(|own| self.has_comprehensions() || !own.has_loops())?;
        let tests: Vec<Expression> = generator.clauses.drain(..generator.leading_tests()).collect();
        let last = if generator.has_loops() { generator.folded("any_of", Type::Bool) } else { generator.item };
        let all = tests.iter().map(|test| test.parts()[0].clone()).chain([last]);
        all.into_iter().try_fold(truth(true), |front, test| binary("&&", front, test)).ok()
    }

    fn any(&mut self, body: Vec<Instruction>) -> Result<Expression> {
        let tests: Option<Vec<Expression>> = body.iter().map(|source| self.test(source)).collect();
        let is_short = |tests: &Vec<Expression>| tests.iter().map(Expression::size).sum::<usize>() <= SHORT_LINE;
        if let Some(tests) = tests.filter(|tests| tests.len() == 1 || is_short(tests)) {
            return tests.into_iter().try_fold(truth(false), |front, test| binary("||", front, test));
        }
        if self.is_returned {
            return self.return_at_first(body);
        }
        let first = body.first().and_then(|source| self.test(source));
        let mut may_be_found = first.is_some();
        let rest = body.into_iter().skip(usize::from(may_be_found));
        let found = self.start(self.name, first.unwrap_or(truth(false)));
        for mut source in rest {
            if let Some(test) = self.test(&source) {
                self.block.push(Instruction::Assign(found.clone(), "", binary("||", found.clone(), test)?));
                may_be_found = true;
            } else if yields(&mut source) {
                let mut lines = vec![source];
                stop_at_first(&mut lines, &found, false);
                if may_be_found {
                    lines = vec![Instruction::If(not(found.clone())?, lines, Vec::new())];
                }
                self.block.extend(lines);
                may_be_found = true;
            } else {
                self.block.push(source);
            }
        }
        Ok(found)
    }

    fn return_at_first(&mut self, mut body: Vec<Instruction>) -> Result<Expression> {
        let last = body.last().and_then(|source| self.test(source));
        body.truncate(body.len() - usize::from(last.is_some()));
        replace_yields(&mut body, &|item| {
            Ok(vec![Instruction::If(item, vec![Instruction::Return(truth(true))], Vec::new())])
        })?;
        self.block.extend(body);
        Ok(last.unwrap_or(truth(false)))
    }

    fn sum(&mut self, mut body: Vec<Instruction>) -> Result<Expression> {
        if let Some(generator) = self.comprehension(&body) {
            return Ok(generator.folded("sum_of", Type::Int));
        }
        let total = self.start(self.name, Expression::number(0));
        replace_yields(&mut body, &|item| Ok(vec![Instruction::Assign(total.clone(), "+", item)]))?;
        self.block.extend(body);
        Ok(total)
    }

    fn list(&mut self, name: &str, body: Vec<Instruction>) -> Result<Expression> {
        let list = Type::Int.list();
        if let Some(generator) = self.comprehension(&body) {
            return Ok(generator.folded("list_of", list));
        } else if let Some(items) = body.iter().map(|source| yielded(source).cloned()).collect() {
            return converted(Expression { form: Form::Items(items), kind: Type::Nothing }, &list);
        }
        let items =
            self.start(name, Expression { form: Form::Items(Vec::new()), kind: Type::Stack(Box::new(Type::Int)) });
        let add = |how, item| Instruction::Do(native(how, vec![items.clone(), item], Type::Nothing));
        for source in body {
            let mut lines = vec![source];
            match self.comprehension(&lines) {
                Some(generator) => lines = vec![add("extend", generator.folded("list_of", list.clone()))],
                None => replace_yields(&mut lines, &|item| Ok(vec![add("push", item)]))?,
            }
            self.block.extend(lines);
        }
        Ok(native("list", vec![items], list))
    }

    fn greater(&self, one: Expression, other: Expression) -> Expression {
        match self.context.dialect.native("max") {
            Some(_) => native("max", vec![one, other], Type::Int),
            None => Expression { form: Form::Call("max()".to_owned(), vec![one, other]), kind: Type::Int },
        }
    }

    fn best(&mut self, mut body: Vec<Instruction>) -> Result<Expression> {
        if let Some(items) = body.iter().map(|source| yielded(source).cloned()).collect::<Option<Vec<_>>>() {
            return Ok(items
                .into_iter()
                .reduce(|one, other| self.greater(one, other))
                .unwrap_or(Expression::number(0)));
        } else if let Some(generator) = self.comprehension(&body) {
            return Ok(generator.folded("best_of", Type::Int));
        } else if let Some(first) = yielded(&body[0]).cloned() {
            body.remove(0);
            let best = self.start(self.name, first);
            replace_yields(&mut body, &|item| {
                Ok(vec![Instruction::Assign(best.clone(), "", self.greater(best.clone(), item))])
            })?;
            self.block.extend(body);
            return Ok(best);
        } else if self.has_comprehensions() {
            return Ok(native("best", vec![self.list("scores", body)?], Type::Int));
        }
        self.best_by_comparing(body)
    }

    /// The first score counts whatever it is, so that no number has to stand for "none yet".
    fn best_by_comparing(&mut self, mut body: Vec<Instruction>) -> Result<Expression> {
        let best = self.start(self.name, Expression::number(0));
        let mut then = Vec::new();
        let is_first = match is_first_turn(&body)? {
            Some(test) => test,
            None => {
                let has_move = self.start("has_move", truth(false));
                then.push(Instruction::Assign(has_move.clone(), "", truth(true)));
                not(has_move)?
            }
        };
        let score = CodeVariable::new("score".to_owned(), Type::Int);
        then.insert(0, Instruction::Assign(best.clone(), "", score.value()));
        let is_better = binary("||", is_first, binary(">", score.value(), best.clone())?)?;
        let compare = Instruction::If(is_better, then, Vec::new());
        replace_yields(&mut body, &|item| Ok(vec![Instruction::Let(score.clone(), item), compare.clone()]))?;
        reuse_score(&mut body, false);
        drop_last_flag(&mut body);
        self.block.extend(body);
        Ok(best)
    }
}

/// A test for the first turn of the loop, if `body` is one loop that yields in every turn.
fn is_first_turn(body: &[Instruction]) -> Result<Option<Expression>> {
    match body {
        [Instruction::If(_, then, otherwise)] if otherwise.is_empty() => is_first_turn(then),
        [Instruction::Count { counter, low, high, falls, body }] if body.len() == 1 && yielded(&body[0]).is_some() => {
            binary("==", counter.value(), if *falls { high } else { low }.clone()).map(Some)
        }
        _ => Ok(None),
    }
}

/// Nothing reads `has_move` after the last move, unless that is in a loop, and Rust warns of setting it.
fn drop_last_flag(block: &mut Vec<Instruction>) {
    match block.last_mut() {
        Some(Instruction::If(_, then, _)) => drop_last_flag(then),
        Some(Instruction::Assign(_, _, value)) if *value == truth(true) => _ = block.pop(),
        _ => {}
    }
}

/// Where a `score` is in sight already, it is set again and not declared.
fn reuse_score(block: &mut [Instruction], mut is_in_sight: bool) {
    for instruction in block {
        if let Instruction::Let(variable, value) = instruction
            && variable.name == "score"
        {
            if is_in_sight {
                *instruction = Instruction::Assign(variable.value(), "", value.clone());
            }
            is_in_sight = true;
        }
        instruction.anatomy().2.into_iter().for_each(|inner| reuse_score(inner, is_in_sight));
    }
}
