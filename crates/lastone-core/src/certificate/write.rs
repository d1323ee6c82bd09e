//! Writes the certificate of a report.

use dashu_base::Gcd;
use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::limits;
use lastone_base::natural::{big, clamped};
use lastone_check::check;
use lastone_check::check::Induction;
use lastone_check::claim::{Claim, Sequence};
use lastone_check::format::{FORMAT, too_large};
use lastone_kernels::code::Code;
use lastone_kernels::store::Store;
use lastone_lang::rules::ranges::Ranges;
use lastone_lang::rules::{HeapGame, Rules};
use lastone_prove::fact::Status;
use lastone_prove::provers::for_a_certificate;
use lastone_prove::quotient::MisereQuotient;
use lastone_prove::values::outcomes::runs::LosingRuns;

use super::{verify_certificate, write_quotient};
use crate::explain::{Explainer, Explanation, Pattern};
use crate::game::Game;
use crate::table::TableOptions;

/// Past this many values, a list of them is the last resort.
const FEW_VALUES: u64 = 1 << 16;

impl Explanation {
    /// A JSON proof of the period of the Grundy values or, where only that is proved, of the outcomes, or else of
    /// the automaton that was found.
    ///
    /// [`verify_certificate`] checks it. If there is none, the error says why.
    pub fn certificate(&self, budget: &Budget) -> Result<String> {
        certificate(self, None, budget)
    }
}

impl Explainer {
    /// The [certificate](Explanation::certificate) of this work's `report`, from the values that it holds.
    pub fn certificate(&self, report: &Explanation, budget: &Budget) -> Result<String> {
        certificate(report, self.store(), budget)
    }
}

fn certificate(report: &Explanation, known: Option<&Store>, budget: &Budget) -> Result<String> {
    let claim = claim(report);
    let needs_automaton = claim.is_err() || report.has_periods_by_solution;
    if let Some(solution) =
        report.solution.as_ref().filter(|it| needs_automaton || it.has_values() && report.grundy.is_none())
    {
        return super::write_automaton::write(&report.rules.0, solution, budget);
    } else if claim.is_err()
        && report.status == Status::Proved
        && let Some(solution) = for_a_certificate(&report.rules.0, budget)?
    {
        return super::write_automaton::write(&report.rules.0, &solution, budget);
    }
    let mut claim = claim?;
    let mut game = match report.rules.0.shape(budget)?.heaps() {
        Some(game) => game.clone(),
        None => report.rules.0.require_one_line()?.clone(),
    };
    let quoted = |error: serde_json::Error| Error::new(ErrorKind::File, error.to_string());
    let mut head = format!(
        "\"rules\": {},\n\"claim\": {}",
        serde_json::to_string(&game.to_string()).map_err(quoted)?,
        serde_json::to_string(&claim).map_err(quoted)?
    );
    let mut form = Enclosure::choose(report, game.rules(), &claim, budget)?;
    let bundle = common_factor(game.rules()).filter(|_| matches!(form, Enclosure::Heaps(_)));
    if let Some(bundle) = &bundle {
        let rules;
        (rules, claim) = check::in_bundles(game.rules(), &claim, bundle)?;
        form = Enclosure::choose(report, &rules, &claim, budget)?;
        game = HeapGame::new(lastone_lang::rules::parse::rules(&rules.to_string(), budget)?);
        head += &format!(",\n\"bundle\": \"{bundle}\"");
    }
    // The oldest version that has these fields, so that older releases check what they can.
    let version = if bundle.is_some() || matches!(form, Enclosure::Heaps(_) | Enclosure::Quotient(_)) { 2 } else { 1 };
    let mut text = Text { json: Vec::new(), memory: budget.lease() };
    text.push(&format!("{{\n\"format\": \"{FORMAT}\",\n\"version\": {version},\n{head}"))?;
    match form {
        Enclosure::Closed => {}
        Enclosure::Quotient(code) => write_quotient::write(&code, budget, |piece| text.push(piece))?,
        Enclosure::Values(heaps) => text.values(&game, claim.of, heaps, known.filter(|_| bundle.is_none()), budget)?,
        Enclosure::Losing(amounts, heaps) => {
            text.stretches(LosingRuns::new(&amounts, game.rules().misere, budget), &heaps, budget)?
        }
        Enclosure::Heaps(heaps) if heaps > big(u32::MAX.into()) => {
            return Err(Error::limit("there is no certificate: the checker would work out 2^32 values or more"));
        }
        Enclosure::Heaps(heaps) => text.push(&format!(",\n\"heaps\": \"{heaps}\""))?,
    }
    text.push("\n}\n")?;
    // A full check may take far longer than the search did, but a gap in the checker's theorems shows at once.
    match verify_certificate(&text.json[..], &budget.for_a_moment()) {
        Err(error) if error.kind() == ErrorKind::Certificate => Err(uncovered(error.message())),
        Err(error) if !error.is_undecided() => Err(error),
        _ => Ok(String::from_utf8(text.json).expect("only text was written")),
    }
}

/// What a certificate holds beside its claim.
enum Enclosure {
    Closed,
    Values(u64),
    Losing(Ranges, UBig),
    Heaps(UBig),
    Quotient(Code),
}

impl Enclosure {
    fn choose(report: &Explanation, rules: &Rules, claim: &Claim, budget: &Budget) -> Result<Self> {
        let rests_on = |quotient: &MisereQuotient| quotient.is_needed && quotient.summary.period.is_some();
        if let Some(code) = rules.main.as_code().filter(|_| report.quotient.as_ref().is_some_and(rests_on)) {
            return Ok(Self::Quotient(code));
        }
        let induction = Induction::of(rules, claim.of);
        let heaps = match &induction {
            Some(Induction::States) => report.checked_to.as_ref().map(|last| &last.0 + 1u8),
            induction => induction.as_ref().map(|induction| induction.heaps_needed(claim)),
        };
        if let Some(few) = heaps.as_ref().map(clamped).filter(|heaps| *heaps <= FEW_VALUES) {
            return Ok(Self::Values(few));
        } else if check::closed_form(rules, claim.of, &mut budget.meter())?.is_some() {
            return Ok(Self::Closed);
        }
        let (induction, heaps) =
            induction.zip(heaps).ok_or_else(|| uncovered("the checker knows no theorem for these rules"))?;
        let has_stretches = |amounts: &Ranges| claim.of == Sequence::Outcome && LosingRuns::suit(amounts);
        Ok(match check::finite_amounts(rules).filter(has_stretches) {
            Some(amounts) => Self::Losing(amounts, heaps),
            None if induction.is_quick(claim.of) => Self::Heaps(heaps),
            None => Self::Values(clamped(&heaps)),
        })
    }
}

/// The factor above 1 that finitely many amounts have in common.
fn common_factor(rules: &Rules) -> Option<UBig> {
    let amounts = check::finite_amounts(rules)?;
    let singles = amounts.runs().iter().map(|(first, last)| if first == last { first.clone() } else { UBig::ONE });
    singles.reduce(Gcd::gcd).filter(|factor| !factor.is_one())
}

fn claim(report: &Explanation) -> Result<Claim> {
    let proved = |of, pattern: &Option<Pattern>| {
        let Pattern { preperiod, period, saltus, .. } =
            pattern.clone().filter(|found| found.status == Status::Proved)?;
        Some(Claim::new(of, preperiod, period, saltus))
    };
    proved(Sequence::Grundy, &report.grundy).or_else(|| proved(Sequence::Outcome, &report.outcome)).ok_or_else(|| {
        match report.status {
            Status::Proved => uncovered("a certificate proves a period, and this game's theorem gives none"),
            _ => Error::undecided("there is no certificate: no period is proved"),
        }
    })
}

fn uncovered(cause: &str) -> Error {
    Error::unsupported(format!("there is no certificate: {cause}"))
}

struct Text {
    json: Vec<u8>,
    memory: Lease,
}

impl Text {
    fn push(&mut self, piece: &str) -> Result<()> {
        let len = self.json.len() + piece.len();
        if len > limits::CERTIFICATE_BYTES {
            return Err(too_large());
        }
        self.memory.reserve(&mut self.json, len)?;
        self.json.extend_from_slice(piece.as_bytes());
        Ok(())
    }

    fn value(&mut self, heap: u64, value: &str) -> Result<()> {
        let before = match heap {
            0 => "\n\"",
            _ if heap.is_multiple_of(20) => ",\n\"",
            _ => ",\"",
        };
        [before, value, "\""].into_iter().try_for_each(|piece| self.push(piece))
    }

    fn values(
        &mut self,
        game: &HeapGame,
        of: Sequence,
        heaps: u64,
        known: Option<&Store>,
        budget: &Budget,
    ) -> Result<()> {
        if heaps > limits::CERTIFICATE_BYTES as u64 / 4 {
            return Err(too_large());
        }
        self.push(",\n\"values\": [")?;
        if let Some(store) = known.filter(|store| of == Sequence::Grundy && store.end() >= heaps) {
            let meter = &mut budget.meter();
            (0..heaps)
                .try_for_each(|heap| meter.spend(16).and_then(|()| self.value(heap, &store.get(heap).to_string())))?;
            return self.push("\n]");
        }
        let options = TableOptions::new(heaps - 1);
        let options = if of == Sequence::Grundy { options } else { options.outcomes_only() };
        let mut table = Game::of_heaps(game).table(&options, budget)?;
        while let Some(rows) = table.next_rows(budget)? {
            budget.check()?;
            for (heap, (index, loses)) in (clamped(&rows.first.0)..).zip(rows.losing.iter().enumerate()) {
                match &rows.grundy {
                    Some(values) => self.value(heap, &values[index].to_string())?,
                    None => self.value(heap, if *loses { "L" } else { "W" })?,
                }
            }
        }
        self.push("\n]")
    }

    fn stretches(&mut self, mut losing: LosingRuns, heaps: &UBig, budget: &Budget) -> Result<()> {
        let (meter, last_heap) = (&mut budget.meter(), heaps - 1u8);
        while losing.end() < heaps {
            losing.add_run(meter)?;
        }
        self.push(",\n\"losing\": [")?;
        for (index, (first, last)) in losing.runs().iter().take_while(|(first, _)| first < heaps).enumerate() {
            let line = format!("{}\n[\"{first}\",\"{}\"]", if index == 0 { "" } else { "," }, last.min(&last_heap));
            meter.spend(32 * line.len() as u64)?;
            self.push(&line)?;
        }
        self.push("\n]")
    }
}
