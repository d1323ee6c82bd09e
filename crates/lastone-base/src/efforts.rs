//! How much effort each search gets. All figures are steps of a [budget](crate::budget::Budget), and 2^28 of them take
//! about a second.

// Deciding a position.

/// The other work after which the provers get their first turn.
pub const BEFORE_THE_PROVERS: u64 = 1 << 20;
/// For a search of a program, before the plan of its table is worked out.
pub const BEFORE_A_PLAN: u64 = 1 << 18;
/// For a search in the written order, before one in the opposite order gets its first turn.
pub const BEFORE_A_RIVAL: u64 = 1 << 20;
/// For listing the heaps of a program that play can reach. They may be endless, while a search wins at once.
pub const LISTING_HEAPS: u64 = 1 << 27;
/// Past this much work, the moves of a huge heap go uncounted.
pub const COUNTING_MOVES: u64 = 1 << 21;
/// For what an answer says unasked: the line of best play, the replies, the quickest move.
pub const EXTRA: u64 = 1 << 28;
/// For the rest of a block of a table, once there is a row to show.
pub const FURTHER_ROWS: u64 = 1 << 24;

// Automata.

/// For a position that nothing else reaches.
pub const AUTOMATON: u64 = 1 << 32;
/// For a report.
pub const AUTOMATON_IN_A_REPORT: u64 = 1 << 30;
/// For one that is only an extra, or is cheap to do without where no deadline would end the look.
pub const AUTOMATON_AS_AN_EXTRA: u64 = 1 << 24;
/// For the formula of one heap that a theorem has solved.
pub const AUTOMATON_BESIDE_A_THEOREM: u64 = 1 << 16;
/// For one of several ways to a proof.
pub const WAY_TO_A_PROOF: u64 = 1 << 27;
/// For proving a guess when it is new. Wrong ones can need very many subsets.
pub const NEW_GUESS: u64 = 1 << 20;
/// For holding an observed period against an automaton.
pub const PERIOD_OF_AN_AUTOMATON: u64 = 1 << 25;
/// For its words, beside an answer that is certain already.
pub const AUTOMATON_IN_WORDS: u64 = 1 << 21;
/// For the search for a short formula that says the same.
pub const FORMULA_OF_AN_AUTOMATON: u64 = 1 << 24;
/// For the samples of that search, at about a thousand steps each.
pub const SAMPLES_OF_AN_AUTOMATON: u64 = 1 << 20;
/// For proving such a formula equal to the automaton.
pub const PROVING_A_FORMULA: u64 = 1 << 25;
/// For a plainer formula than the shortest that was observed.
pub const PLAINER_CONJECTURE: u64 = 1 << 23;
/// For finding and proving a short rule for the winning move.
pub const RULE_OF_A_MOVE: u64 = 1 << 24;

// Misère quotients.

/// For one that no theorem could finish, or that a report can do without.
pub const OPEN_QUOTIENT: u64 = 1 << 27;
/// For one of a game that Ferguson's rule decides already.
pub const TAME_QUOTIENT: u64 = 1 << 22;

// Conjectures.

/// For the exact attempts, in the place of half the timeout where there is none.
pub const BEFORE_A_CONJECTURE: u64 = 1 << 32;
/// The same once a conjecture has answered, so that a batch does not wait at every position.
pub const BEFORE_A_KNOWN_CONJECTURE: u64 = 1 << 20;
/// For deciding the small positions.
pub const SAMPLES_FOR_AN_ANSWER: u64 = 1 << 28;
/// The same for a remark in a report.
pub const SAMPLES_FOR_A_REMARK: u64 = 1 << 26;
/// For checking the moves of positions past the samples.
pub const PROBES_FOR_AN_ANSWER: u64 = 1 << 25;
/// The same for a remark in a report.
pub const PROBES_FOR_A_REMARK: u64 = 1 << 23;
/// For finding a winning move by one.
pub const MOVE_OF_A_CONJECTURE: u64 = 1 << 24;

// Laws of list games.

/// For the exact attempts on a game whose state is a list, before a law is looked for.
pub const BEFORE_A_LAW: u64 = 1 << 26;
/// For the whole look for a law of lists.
pub const LOOK_FOR_A_LAW: u64 = 1 << 29;
/// For the table that the patterns of places are read from.
pub const TABLE_OF_A_LAW: u64 = 1 << 27;
/// For a formula of one such pattern.
pub const FORMULA_OF_A_LAW: u64 = 1 << 25;
/// For the search of the game that a law leaves.
pub const SEARCH_OF_A_LAW: u64 = 1 << 27;
/// For searching the starts that one number builds.
pub const SIZES_OF_A_LAW: u64 = 1 << 27;
/// For holding a law against the moves of long lists.
pub const PROBES_OF_A_LAW: u64 = 1 << 26;
/// The same at the position that was asked about.
pub const STEP_OF_A_LAW: u64 = 1 << 24;
/// For valuing that position.
pub const ANSWER_OF_A_LAW: u64 = 1 << 29;
/// The same by a proved law, where a search would be quick too.
pub const LAW_IN_PLACE_OF_A_SEARCH: u64 = 1 << 22;
/// For finding its best move.
pub const MOVE_OF_A_LAW: u64 = 1 << 28;
/// What each entry of its lists adds to those three.
pub const ENTRY_OF_A_LIST: u64 = 1 << 10;
/// For finding out whether an undecided position has a conjecture.
pub const HINT_OF_A_CONJECTURE: u64 = 1 << 30;

// Reports and code.

/// For the whole look for a conjecture.
pub const CONJECTURE_IN_A_REPORT: u64 = 1 << 27;
/// For the first heaps of a program, unless the caller says how many.
pub const FIRST_HEAPS_IN_A_REPORT: u64 = 1 << 28;
/// For listing the first losing positions, or the Grundy values of a period.
pub const LISTS_OF_A_REPORT: u64 = 1 << 21;
/// For the provers, where a loop would do as code.
pub const PROOF_IN_PLACE_OF_A_LOOP: u64 = 1 << 26;
/// For the provers, where nothing else would.
pub const PROOF_FOR_CODE: u64 = 1 << 28;

// Checking a user's formula or program.

/// For each way to a proof of a formula.
pub const PROOF_FOR_A_CHECK: u64 = 1 << 26;
/// For the answer at a start where such a proof fails, which may take that proof again.
pub const SUSPECT_OF_A_PROOF: u64 = 2 * PROOF_FOR_A_CHECK;
/// For the answer to one test of a formula.
pub const TEST_OF_A_FORMULA: u64 = 1 << 23;
/// For all of them.
pub const TESTS_OF_A_FORMULA: u64 = 1 << 28;
/// For the answer to one test of a program, which should reach the problem's limits.
pub const TEST_OF_A_PROGRAM: u64 = 1 << 27;
/// For all of them.
pub const TESTS_OF_A_PROGRAM: u64 = 1 << 31;
