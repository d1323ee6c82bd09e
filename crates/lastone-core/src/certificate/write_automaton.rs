//! Writes the certificate of an automaton.

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::limits;
use lastone_check::check::automaton::relation_of;
use lastone_check::claim::{Claim, Sequence};
use lastone_check::format::{FORMAT, too_large};
use lastone_lang::ruleset::Ruleset;
use lastone_prove::automata::Solution;

pub(super) fn write(game: &Ruleset, solution: &Solution, budget: &Budget) -> Result<String> {
    let of = if solution.has_values() { Sequence::Grundy } else { Sequence::Outcome };
    let claim = Claim::new(of, 0.into(), 0.into(), 0.into());
    let listed = solution.listed(&mut budget.meter())?;
    // What was solved may be the one-line rules that a program is.
    let lowered =
        game.shape(budget)?.heaps().cloned().map(Ruleset::from).filter(|rules| relation_of(rules, of, &listed).is_ok());
    let game = lowered.as_ref().unwrap_or(game);
    let parts =
        [serde_json::to_string(&game.to_string()), serde_json::to_string(&claim), serde_json::to_string(&listed)];
    let [rules, claim, automaton] = parts.map(|part| part.map_err(|it| Error::new(ErrorKind::File, it.to_string())));
    let text = format!(
        "{{\n\"format\": \"{FORMAT}\",\n\"version\": {},\n\"rules\": {},\n\"claim\": {},\n\"automaton\": {}\n}}\n",
        listed.version(),
        rules?,
        claim?,
        automaton?.replace("],[", "],\n[")
    );
    if text.len() > limits::CERTIFICATE_BYTES { Err(too_large()) } else { Ok(text) }
}
