//! The laws that can be read off the rules. Each is a theorem, and so is used unasked.

mod entries;
mod neighbours;
mod picks;

pub use entries::Entries;
pub use neighbours::Neighbours;
pub use picks::Picks;

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::program::Program;

pub enum Proved {
    Entries(Entries),
    Neighbours(Box<Neighbours>),
    Picks(Picks),
}

impl Proved {
    /// The law that the rules show, if any. `givens` has the values that are known.
    pub fn of(program: &Program, givens: &[Option<Datum>], meter: &mut Meter) -> Result<Option<Self>> {
        let is_one_list = matches!(&program.variables[..], [only] if only.name.is_list());
        if !is_one_list || !super::may_have_one(program) || !program.endings.is_empty() || !program.scores.is_empty() {
            return Ok(None);
        } else if program.has_gain() {
            return Ok(Picks::of(program, meter)?.map(Self::Picks));
        } else if !program.is_plain() || program.uses_player() {
            return Ok(None);
        } else if let Some(entries) = Entries::of(program) {
            return Ok(Some(Self::Entries(entries)));
        }
        Ok(Neighbours::of(program, givens, meter)?.map(|law| Self::Neighbours(Box::new(law))))
    }
}
