//! Code for one-line rules: the form of a fact where the analysis has one, and otherwise a table or a search.

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::{big, clamped};
use lastone_lang::lower::Lowering;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::coins::{End, require_plain_takes};
use lastone_lang::rules::{HeapGame, Moves, Rules};
use lastone_prove::fact::Fact;
use lastone_prove::formulas::heap_names;
use lastone_prove::pattern::words::pairing;

use super::{Approach, of_program};
use crate::facts;
use crate::facts::{Facts, HeapProof, ProvedValues, Starts, periodic};
use crate::model::{FARTHEST, FERGUSON, Model, SMALLEST_TAKE};
use crate::options::{CodeOptions, Returns};
use crate::pseudocode::Draft;

pub(super) struct OfRules<'a> {
    game: &'a HeapGame,
    rules: &'a Rules,
    options: &'a CodeOptions,
    returns: Returns,
    /// Whether the function takes a list of heaps.
    is_many: bool,
}

/// What is proved of the one-line rules that a program is, in the signed numbers of programs.
pub(super) fn by_proof(
    game: &HeapGame,
    options: &CodeOptions,
    returns: Returns,
    is_many: bool,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Draft> {
    let request = OfRules { game, rules: game.rules(), options, returns, is_many };
    request.by_proof(request.draft().signed(), options.method == Method::Auto, facts, budget)
}

pub(super) fn no_form() -> Error {
    Error::undecided("lastone proves no pattern for these rules that it can write as code")
}

impl<'a> OfRules<'a> {
    pub(super) fn new(game: &'a HeapGame, options: &'a CodeOptions, returns: Returns) -> Result<Self> {
        let rules = game.rules();
        if rules.opening.as_ref().unwrap_or(&rules.main).has_memory() {
            return Err(Error::rules("the rules use `last` or `most`, but the first move has no move before it")
                .with_help("add a clause such as `; first move 1..n-1`"));
        }
        let is_many = game.heap_count().is_none() && (options.takes_many() || rules.is_coupled());
        let request = Self { game, rules, options, returns, is_many };
        let has_values = !rules.misere && rules.is_impartial() && rules.opening.is_none();
        if returns == Returns::Grundy && !has_values && !request.has_coins() {
            return Err(Error::unsupported("only normal play with the same moves on every turn has Grundy values"));
        }
        Ok(request)
    }

    pub(super) fn has_coins(&self) -> bool {
        self.returns == Returns::Lead || self.options.end.is_some()
    }

    /// A table of single heaps has to be told how far to go.
    fn may_loop(&self) -> bool {
        let needs_to =
            self.options.to.is_none() && self.rules.givens.is_empty() && !self.rules.is_coupled() && !self.is_tangled();
        match self.options.method {
            Method::Pattern => false,
            Method::Auto => !needs_to,
            _ => true,
        }
    }

    pub(super) fn allows(&self, approach: Approach) -> bool {
        match approach {
            _ if self.has_coins() => approach == Approach::Loops,
            Approach::Proof => true,
            Approach::ProofOfAllStarts => false,
            Approach::Conjecture => self.rules.givens.is_empty(),
            Approach::Loops => self.may_loop(),
        }
    }

    pub(super) fn write(&self, approach: Approach, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        match approach {
            Approach::Proof if self.rules.givens.is_empty() => {
                self.by_proof(self.draft(), self.may_loop(), facts, budget)
            }
            Approach::Proof => self.by_family(facts, budget),
            Approach::ProofOfAllStarts => Err(no_form()),
            Approach::Conjecture => self.by_conjecture(facts, budget),
            Approach::Loops if self.has_coins() => self.of_coins(budget),
            Approach::Loops => self.by_loops(facts, budget),
        }
    }

    fn draft(&self) -> Draft {
        self.options.draft()
    }

    fn lowering(&self, largest: u64, budget: &'a Budget) -> Lowering<'a> {
        Lowering {
            rules: self.rules,
            givens: self.rules.givens.clone(),
            largest: Some(largest),
            largest_part: None,
            meter: budget.meter(),
        }
    }

    /// Whether the limits pass 64 bits, in a language that holds such numbers.
    fn has_endless_heaps(&self) -> bool {
        let code = self.draft();
        code.has_big_integers() && code.largest_input().is_some_and(|largest| largest > FARTHEST as f64)
    }

    /// Whether heaps split and yet do not add, so that no table of single heaps serves.
    fn is_tangled(&self) -> bool {
        self.rules.splits() && (self.rules.misere || !self.rules.is_impartial())
    }

    /// Whether heaps add by Ferguson's rule in misère play.
    fn is_tame(&self, facts: &mut dyn Facts, budget: &Budget) -> Result<bool> {
        if !self.rules.givens.is_empty() {
            return Ok(self.rules.main.plain_takes().is_some_and(Amounts::is_fixed));
        }
        facts.heaps_add(self.game, budget)
    }

    fn of_coins(&self, budget: &Budget) -> Result<Draft> {
        require_plain_takes(self.rules)?;
        if self.returns == Returns::Grundy || self.options.method == Method::Pattern {
            return Err(Error::unsupported(
                "a row of coins has a lead, which a table gives, and no Grundy value or pattern",
            ));
        }
        let (mut code, end) = (self.draft(), self.options.end.unwrap_or_default());
        let from = [(End::Left, "the left"), (End::Right, "the right")]
            .iter()
            .find(|(own, _)| *own == end)
            .map_or("either end", |pair| pair.1);
        code.explain(format!("The players take coins from {from}, and the larger total wins. Coins that nobody can take count for neither."));
        let mut model = Model::of_coins(self.lowering(FARTHEST, budget).coins(end)?);
        model.must_recurse = self.options.is_memo;
        model.write(&mut code, self.options.method, self.returns)?;
        Ok(code)
    }

    fn by_loops(&self, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        let (rules, method, mut code) = (self.rules, self.options.method, self.draft());
        let limit = self.options.to.as_ref().map(|to| clamped(&to.0));
        let lowering = self.lowering(limit.unwrap_or(FARTHEST).min(FARTHEST), budget);
        let wants_values = self.returns == Returns::Grundy || self.is_many || rules.splits();
        let adds = rules.heaps_add() && (!rules.misere || self.is_tame(facts, budget)?);
        let mut model = match self.game.heap_count() {
            Some(count) if !rules.splits() => {
                Model::of_rules(lowering.few_heaps(count, self.returns == Returns::Grundy)?)
            }
            _ if rules.is_coupled() && self.returns == Returns::Grundy => {
                return Err(Error::unsupported("lastone writes no Grundy values for these moves on several heaps"));
            }
            _ if rules.is_coupled() || self.is_tangled() || self.is_many && !adds => {
                Model::of_rules(lowering.all_heaps(!self.is_many)?)
            }
            _ if method == Method::Search && !rules.heaps_add() && rules.splits() => {
                Model::of_rules(lowering.all_heaps(true)?)
            }
            _ => Model::of_one_heap(lowering, wants_values, method != Method::Search)?.with_many(self.is_many),
        };
        model.follow(self.options);
        model.write(&mut code, method, self.returns)?;
        Ok(code)
    }

    /// The formula of a family, for a lone heap or for as many as the rules fix.
    fn by_family(&self, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        let model = self.formula_model(false, None, budget)?;
        of_program::by_proof(&self.game.clone().into(), &model, self.options, self.returns, facts, budget)
    }

    fn by_conjecture(&self, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        of_program::by_conjecture(
            &self.game.clone().into(),
            &self.formula_model(self.rules.splits() && self.returns == Returns::Move, None, budget)?,
            self.options,
            self.returns,
            facts,
            budget,
        )
    }

    /// The game as a program whose positions a formula decides.
    fn formula_model(&self, by_values: bool, largest_part: Option<u64>, budget: &Budget) -> Result<Model> {
        let largest = (!self.has_endless_heaps()).then_some(FARTHEST);
        let lowering = Lowering { largest, largest_part, ..self.lowering(FARTHEST, budget) };
        let by_values = by_values || self.is_many || self.returns == Returns::Grundy;
        match self.game.heap_count() {
            Some(count) => lowering.few_heaps(count, by_values).map(Model::of_rules),
            None if self.rules.is_coupled() || by_values && !self.rules.heaps_add() => Err(no_form()),
            None => Ok(Model::of_one_heap(lowering, by_values, true)?.with_many(self.is_many)),
        }
    }

    /// The rules without the amounts that no heap of the language allows, if it has any.
    fn clipped(&self, largest: u64) -> Option<HeapGame> {
        let constants = self.rules.main.plain_takes()?.constants().filter(|_| self.rules.heaps_add())?;
        let (kept, limit) = constants.within(&big(largest));
        limit.map(|_| {
            HeapGame::new(Rules { main: Moves::of_amounts(Amounts::of_constants(kept)), ..self.rules.clone() })
        })
    }

    fn by_proof(&self, mut code: Draft, is_optional: bool, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        code.inputs = heap_names(self.game.heap_count().unwrap_or(1));
        let clipped = self.clipped(code.largest_heap()).filter(|_| !self.has_endless_heaps());
        let wants_values = self.returns == Returns::Grundy
            || self.returns == Returns::Move && self.rules.splits() && !self.rules.misere;
        let starts = Starts { is_many: self.is_many, wants_values, is_optional };
        let has_code = |fact: &Fact| facts::write(fact, &mut code.clone(), self.is_many, budget) != Ok(false);
        let has_values = match facts
            .of_heaps(clipped.as_ref().unwrap_or(self.game), starts, &has_code, budget)?
            .ok_or_else(no_form)?
        {
            HeapProof::Positions(fact) => {
                let theorem = fact.theorem();
                code.explain(format!("{} {}", theorem.statement, theorem.argument));
                facts::write(&fact, &mut code, self.is_many, budget)?.then_some(false).ok_or_else(no_form)?
            }
            HeapProof::Values(values) => self.of_values(&mut code, values, wants_values, clipped.is_some(), budget)?,
        };
        if clipped.is_some() {
            code.explain("Amounts above the largest 64-bit heap make no difference here.");
        }
        match self.returns {
            Returns::Move if code.head("winning_move").is_some() => {
                let is_a_take = !self.is_many && self.game.heap_count().is_none();
                code.meaning = is_a_take.then(|| SMALLEST_TAKE.to_owned());
            }
            Returns::Move => self.add_move(&mut code, has_values, facts.level_end(self.game), budget)?,
            _ if has_values => self.add_sum(&mut code),
            _ => {}
        }
        Ok(code)
    }

    /// Writes `first_wins` or, if it returns true, `heap_value`.
    fn of_values(
        &self,
        code: &mut Draft,
        values: &mut dyn ProvedValues,
        wants_values: bool,
        is_clipped: bool,
        budget: &Budget,
    ) -> Result<bool> {
        let (misere, meter) = (self.rules.misere, &mut budget.meter());
        let is_lone_outcome = !wants_values && !self.is_many;
        let theorem = values.theorem(misere).map(|theorem| format!("{} {}", theorem.statement, theorem.argument));
        let round = self.rules.main.amounts.bound().unwrap_or_default() + 1u8;
        let in_general =
            |pairs: String| if round > big(4) { pairs } else { format!("{pairs} That is, answer k with {round} - k.") };
        code.explain(pairing(self.rules).filter(|_| is_lone_outcome).map(in_general).or(theorem).unwrap_or_default());
        let mut by_fact = code.clone();
        let has_form =
            values.fact().map_or(Ok(false), |fact| facts::write(fact, &mut by_fact, self.is_many, budget))?;
        let knows_takes = self.returns == Returns::Move && by_fact.head("take_to").is_some();
        if is_lone_outcome
            && !knows_takes
            && let Some(period) = values.outcome_period(misere, meter)?
        {
            match periodic::write_outcomes(code, values, &period, misere, is_clipped, meter) {
                Err(error) if has_form && budget.can_retry_after(&error) => {}
                written => return written.map(|()| false),
            }
        }
        if has_form {
            *code = by_fact;
        } else {
            let period = values.period().ok_or_else(no_form)?;
            periodic::write_values(code, values.values(), &period, meter)?;
        }
        if is_clipped {
            code.guard("heap_value");
        }
        code.explain(match (self.is_many, misere) {
            (true, true) => FERGUSON,
            (true, false) => "Heaps add by the xor of their Grundy values, and a total of 0 loses.",
            (false, _) if self.returns == Returns::Grundy => "",
            (false, true) => "A lone heap loses when its value is 1.",
            (false, false) => "A lone heap loses when its value is 0.",
        });
        Ok(true)
    }

    /// Writes the function from `heap_value`.
    fn add_sum(&self, code: &mut Draft) {
        let value = code.sole_expression("heap_value").map_or("heap_value(n)".to_owned(), |value| format!("({value})"));
        let total = format!(
            "let total: heap = 0\n  let large = false\n  for n in heaps\n    total ^= {value}\n    if {value} > 1\n      large = true"
        );
        let lost = u8::from(self.rules.misere);
        match (self.is_many, self.returns) {
            (false, Returns::Grundy) => code.rename("heap_value", "grundy"),
            (false, _) => code.lines(format!("fn first_wins(n: heap) -> bool\n  return {value} != {lost}")),
            (true, Returns::Grundy) => code.lines(format!("fn grundy(heaps: [heap]) -> heap\n  {total}\n  return total")),
            (true, _) => code.lines(format!("fn first_wins(heaps: [heap]) -> bool\n  {total}\n  if {} && large\n    return total != 0\n  return total != {lost}", self.rules.misere)),
        }
        if self.is_many {
            code.cost += " That is for each heap.";
        }
    }

    /// Writes `winning_move` from `heap_value` or `first_wins`. Values repeat from the heap `level_end` on.
    fn add_move(&self, code: &mut Draft, has_values: bool, level_end: Option<u64>, budget: &Budget) -> Result<()> {
        if !has_values
            && (self.is_many || !self.rules.is_impartial() || self.rules.opening.is_some() || self.rules.splits())
        {
            return Err(Error::undecided("lastone cannot write the winning move from what it proves of these rules"));
        }
        let mut model = self.formula_model(has_values, level_end, budget)?;
        model.limit = (!self.has_endless_heaps()).then_some(FARTHEST);
        model.require_room(code, FARTHEST)?;
        if code.head("take_to").is_none() {
            model.describe_scan(code);
        } else if !self.is_many {
            model.describe_move(code);
            code.lines(format!(
                "fn winning_move(n: heap) -> heap\n  return take_to(n, {})",
                u8::from(self.rules.misere)
            ));
            return Ok(());
        }
        model.answer_by_formula(code, Returns::Move)
    }
}
