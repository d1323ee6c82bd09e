//! Any text is rules or a clear error. Rules read back from their own text, and the methods agree on them.
#![no_main]

use lastone_core::{ErrorKind, ExplainOptions, Game, Method, SolveOptions, Solver};
use lastone_fuzz::{budget, check_error};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = match Game::parse(text, &budget()) {
        Ok(game) if !game.inputs().is_empty() => return,
        Ok(game) => game,
        Err(error) => return check_error(&error, text),
    };
    match Game::parse(&game.to_string(), &budget()) {
        Ok(again) => assert_eq!(again, game),
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Limit), "{game}: {error}"),
    }
    let heaps = (0..game.heap_count().unwrap_or(1 + text.len() % 2)).map(|place| (text.len() + 3 * place) as u64 % 11);
    let position = game.position(heaps).unwrap();
    let [quick, plain] = [Method::Auto, Method::Search].map(|method| {
        Solver::new(SolveOptions::default().with_method(method).with_moves(3)).solve(&position, &budget())
    });
    if let (Ok(quick), Ok(plain)) = (quick, plain) {
        assert_eq!(quick.winner, plain.winner, "{position:?}");
    }
    let _ = game.explain(&ExplainOptions::default().with_to(12), &budget());
});
