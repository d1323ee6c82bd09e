//! The questions about the textbook methods.

use lastone_core::{Budget, Error, ErrorKind, Lesson, Repetition};

use crate::question::Question;
use crate::refusal::Reply;

pub(crate) fn steps(question: &Question, budget: &Budget) -> Reply<Lesson> {
    Ok(Lesson::of(&question.position(budget)?.position, question.start, budget)?)
}

pub(crate) fn repetition(question: &Question, budget: &Budget) -> Reply<Repetition> {
    let most = Repetition::LARGEST_AMOUNT;
    let cause = format!("the window is for games that take from a fixed list of amounts, up to {most}");
    Ok(Repetition::of(&question.game(budget)?, budget)?.ok_or(Error::new(ErrorKind::Unsupported, cause))?)
}
