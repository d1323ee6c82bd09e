//! Any text is a problem or a clear error, and so is any input for it. A problem reads back from its own text, and a
//! position from the input that is written for it.
#![no_main]

use lastone_core::{ErrorKind, Game, Solver};
use lastone_fuzz::{budget, check_error};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (problem, input) = text.split_once('@').unwrap_or((text, "1 5"));
    let game = match Game::parse(problem, &budget()) {
        Ok(game) => game,
        Err(error) => return check_error(&error, problem),
    };
    let whole = game.text_with_problem();
    match Game::parse(&whole, &budget()) {
        Ok(again) => assert_eq!(again.inputs(), game.inputs()),
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Limit), "{whole}: {error}"),
    }
    let read = game.read_input(input, &budget(), &mut |position, case| {
        if let Ok(written) = game.write_input(&position, &budget()) {
            game.read_input(&written, &budget(), &mut |again, _| {
                assert_eq!(again.named_inputs(&budget())?, position.named_inputs(&budget())?, "{whole}: {written}");
                Ok(())
            })?;
        }
        game.is_within_limits(&position, &budget())?;
        position.shown(&budget())?;
        Solver::default().output(&position, case, &budget()).map(drop)
    });
    if let Err(error) = read {
        check_error(&error, input);
    }
});
