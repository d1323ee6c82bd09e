//! Any text is a program or a clear error, and so is any position of it. A program reads back from its own text, and
//! search agrees with every other method on it.
#![no_main]

use lastone_core::{Commas, ErrorKind, Game, Method, SolveOptions, Solver};
use lastone_fuzz::{budget, check_error};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (program, position) = text.split_once('@').unwrap_or((text, "5"));
    let game = match Game::parse(program, &budget()) {
        Ok(game) => game,
        Err(error) => return check_error(&error, program),
    };
    // The normal form leaves out the problem's own names and letters.
    let declared = |game: &Game| -> Vec<_> {
        game.inputs().into_iter().map(|input| (input.name, input.kind, input.is_given, input.has_start)).collect()
    };
    match Game::parse(&game.to_string(), &budget()) {
        Ok(again) => assert_eq!(declared(&again), declared(&game)),
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Limit), "{game}: {error}"),
    }
    let state = match game.start(position, Commas::Auto, &budget()) {
        Ok(state) => state,
        Err(error) => return check_error(&error, position),
    };
    let [quick, plain] = [Method::Auto, Method::Search]
        .map(|method| Solver::new(SolveOptions::default().with_method(method).with_moves(3)).solve(&state, &budget()));
    if let (Ok(quick), Ok(plain)) = (quick, plain) {
        assert_eq!(quick.winner, plain.winner, "{game} at {state}");
    }
});
