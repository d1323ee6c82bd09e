//! Who wins on two heaps, under one-line rules or a program.

use lastone_core::{Budget, Error, ErrorKind, Game, Input, InputKind, Natural, Result, Setting, Solver, Value, Winner};

/// Solves one pair of heaps after another. The heaps of a program are its inputs that have no start value.
pub struct Pairs<'a> {
    game: &'a Game,
    solver: Solver,
}

impl<'a> Pairs<'a> {
    /// Fails for a game that does not take two heaps.
    pub fn new(game: &'a Game) -> Result<Self> {
        if let Some(given) = game.inputs().iter().find(|input| input.is_given) {
            let error = Error::new(ErrorKind::Input, format!("the `given` `{}` has no value", given.name));
            return Err(error.with_remedy("set it with {}", [Setting::Given]));
        }
        let is_a_list = |input: &Input| !input.has_start && matches!(input.kind, InputKind::List | InputKind::Bag);
        let cause = match game.heap_count() {
            Some(0) => "every variable of the program has a start value, so it has no heaps to draw".to_owned(),
            Some(_) if game.inputs().iter().any(is_a_list) => {
                "the program's position has a list beside other variables, and a picture is of plain numbers".to_owned()
            }
            Some(count) if count != 2 => format!("a picture of pairs is of two heaps, and this game has {count}"),
            _ => return Ok(Self { game, solver: Solver::default() }),
        };
        Err(Error::new(ErrorKind::Unsupported, cause))
    }

    /// Who wins `heaps` with best play.
    pub fn winner(&mut self, heaps: [u64; 2], budget: &Budget) -> Result<Winner> {
        let values = heaps.map(|heap| (None, Value::Number(Natural::from(heap).into())));
        self.solver.winner(&self.game.start_from(values.into(), budget)?, budget)
    }
}
