//! The largest input that is accepted. Past a limit comes an [`ErrorKind::Limit`](crate::error::ErrorKind::Limit) error.
//!
//! A later release may raise a limit, and never lowers one.

/// Decimal digits in one number, typed out or computed (`10^2000000` is one too many).
pub const DIGITS: usize = 2_000_000;

/// Bytes in the text of the rules.
pub const RULES_BYTES: usize = 4 << 20;

/// Depth of brackets and powers in a formula or a position.
pub const NESTING: usize = 100;

/// Operators in one formula, not counting those between constants.
pub const OPERATORS: usize = 1000;

/// Statements and declared names in one program.
pub const STATEMENTS: usize = 1000;

/// Items in one list of a program.
pub const LIST_ITEMS: usize = 20_000_000;

/// Moves in the best line of an answer. A longer one is cut short.
pub const LINE_MOVES: usize = 10_000;

/// Bytes in one position, or in one line of a file.
pub const LINE_BYTES: usize = 256 << 20;

/// Heaps in one position, or coins in one row.
pub const HEAPS: usize = 20_000_000;

/// Games in the family of a survey.
pub const SURVEY_GAMES: u64 = 1 << 63;

/// Amounts in one set of a survey's family.
pub const SURVEY_SET_SIZE: u64 = 10_000;

/// Games that a survey's records name in one list. Any more are only counted.
pub const SURVEY_LISTED: usize = 1000;

/// The last heap of a plot. A plot of two heaps goes up to its square root.
pub const PLOT_HEAP: u64 = 10u64.pow(10);

/// Bytes in the body of a request to the web page's server.
pub const REQUEST_BYTES: usize = 256 << 10;

/// Values in a checkpoint.
pub const CHECKPOINT_VALUES: u64 = 1 << 44;

/// Bytes in a certificate.
pub const CERTIFICATE_BYTES: usize = 256 << 20;

/// The sum of the values of a row of coins, without their signs.
pub const COIN_SUM: u128 = 10u128.pow(37);
