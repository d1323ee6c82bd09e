//! Every question stays within its memory. This is the only test here, since the allocator counts for the whole process.

use lastone_base::seeded;
use lastone_core::{
    Budget, Commas, CountOptions, ExplainOptions, Game, Method, Natural, SolveOptions, Solver, TableOptions,
};

#[global_allocator]
static ALLOCATOR: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const MEMORY: usize = 1 << 20;
/// For what no budget counts: the rules, a block of rows, a kernel's scratch space.
const OVERHEAD: usize = 2 << 20;

#[test]
fn no_question_takes_much_more_than_its_memory() {
    let primorial = "2*3*5*7*11*13*17*19*23*29*31*37*41*43*47*53*59*61*67*71*73";
    let cases = [
        ("divisors", primorial),
        ("divisors, 5", primorial),
        ("1, 10^5+7, 3*10^5+2", "10^18"),
        ("squares", "10^8"),
        ("1..n/2, 7", "10^7"),
        ("1..most where k%2==1; first move any", "10^5"),
        ("2, last*4..most+4; first move any but 3", "500"),
        ("squares; second player primes", "10^9"),
        ("0.6", "10^7"),
        ("0.07; misere", "300"),
    ];
    for ((rules, heap), question) in seeded::sampled(itertools::iproduct!(cases, 0..4)) {
        let (game, heap) = (rules.parse::<Game>().unwrap(), heap.parse::<Natural>().unwrap());
        let budget = Budget::default().with_threads(1).with_memory(MEMORY as u64).with_effort(1 << 22);
        ALLOCATOR.reset_peak_usage();
        let before = ALLOCATOR.current_usage();
        let answered = match question {
            0 => game.solve([heap], &budget).map(drop),
            1 => game.explain(&ExplainOptions::default().with_to(heap), &budget).map(drop),
            2 => game.count(&CountOptions::new(heap).with_heaps(3), &budget).map(drop),
            _ => game.table(&TableOptions::new(heap), &budget).and_then(|table| table.summary(&budget)).map(drop),
        };
        assert!(answered.as_ref().err().is_none_or(|error| error.shortage().is_some()), "{rules}: {answered:?}");
        let peak = ALLOCATOR.peak_usage() - before;
        assert!(peak < MEMORY + OVERHEAD, "{rules}, question {question}: {peak} bytes");
    }
    lists_of_programs_keep_to_the_memory();
}

/// The lengths rise slowly, so that for each program some list only just fits.
fn lists_of_programs_keep_to_the_memory() {
    const ONCE: usize = MEMORY + MEMORY / 4;
    // This allocator counts a vector twice while it grows.
    const TWICE: usize = ONCE + MEMORY;
    let programs = [
        ("state n; move n -= len(s) for s in partitions(n)", ONCE),
        ("state n; move n -= len(distinct(1..n))", TWICE),
        ("state n; move n -= len(sorted(1..n))", TWICE),
        ("state n, a[] = []; move a = 1..n, n = 0 if n > 0", TWICE),
        ("state n, a{} = reversed(1..n); move a += [1], n = 0 if n > 0", TWICE),
        ("heap n, m = 0; move n = [0 for i in 1..n] if n > 0", TWICE),
    ];
    for ((text, most), step) in itertools::iproduct!(programs, 0..12) {
        let (game, len) = (text.parse::<Game>().unwrap(), (3000.0 * 1.4f64.powi(step)) as u64);
        let budget = Budget::default().with_threads(1).with_memory(MEMORY as u64).with_effort(1 << 23);
        ALLOCATOR.reset_peak_usage();
        let before = ALLOCATOR.current_usage();
        let judged = game.start(&len.to_string(), Commas::Auto, &budget).and_then(|state| {
            Solver::new(SolveOptions::default().with_method(Method::Search)).judge(&state, &budget)?;
            state.moves(1, &budget).map(drop)
        });
        assert!(judged.as_ref().err().is_none_or(|error| error.shortage().is_some()), "{text}: {judged:?}");
        let peak = ALLOCATOR.peak_usage() - before;
        assert!(peak < most, "{text} at {len}: {peak} bytes");
    }
}
