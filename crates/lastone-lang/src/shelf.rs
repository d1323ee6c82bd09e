//! The shelf: well-known problems as programs, built in from the files of `games/`.

use lastone_base::error::{Error, Result, excerpt};

/// The newest version of the language of `.game` files.
const VERSION: u64 = 1;

/// A program on the shelf. All but its name is read from the comments at the top of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShelfGame {
    /// What to type, which is also the name of its file without `.game`.
    pub name: &'static str,
    /// The whole file.
    pub text: &'static str,
}

macro_rules! shelf {
    ($($name:literal)*) => {
        &[$(ShelfGame { name: $name, text: include_str!(concat!("../games/", $name, ".game")) }),*]
    };
}

const SHELF: &[ShelfGame] = shelf! {
    "nim-game" "coins-in-a-line" "coins-in-a-line-ii" "coins-in-a-line-iii" "predict-the-winner" "stone-game"
    "stone-game-ii" "stone-game-iii" "stone-game-iv" "stone-game-v" "stone-game-vi" "stone-game-vii"
    "stone-game-viii" "stone-game-ix" "can-i-win" "flip-game" "divisor-game" "chalkboard-xor" "game-of-nim"
    "cat-and-mouse" "cat-and-mouse-ii" "sum-game" "colored-pieces" "subtree-removal" "tree-coloring"
    "guess-the-number" "grid-game" "wording-game" "coin-game" "vowels-game" "kill-all-pawns" "stone-removal"
    "number-game" "stoned-game" "sequential-nim" "stone-division" "zero-move-nim" "multiplication-game" "cow-digits"
};

/// The programs that can be given by name.
///
/// ```
/// let game = lastone_lang::shelf::ShelfGame::named("Stone Game VII").unwrap();
/// assert!(lastone_lang::shelf::shelf().contains(game));
/// assert_eq!(game.samples().next(), Some(("stones = [5,3,1,4,2]", "6")));
/// ```
pub fn shelf() -> &'static [ShelfGame] {
    SHELF
}

impl ShelfGame {
    /// The game of this name or title, in any letter case and with any spaces or hyphens.
    pub fn named(name: &str) -> Option<&'static Self> {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| !c.is_whitespace() && !"-_".contains(*c)).map(|c| c.to_ascii_lowercase())
        }
        SHELF.iter().find(|game| letters(game.name).eq(letters(name)) || letters(game.title()).eq(letters(name)))
    }

    /// What people call it: `Stone Game VII`.
    pub fn title(&self) -> &'static str {
        self.fields("# ").next().unwrap_or_default()
    }

    /// The game in a sentence.
    pub fn description(&self) -> &'static str {
        self.fields("# ").nth(1).unwrap_or_default()
    }

    /// Where the problem is set: `LeetCode 1690`.
    pub fn source(&self) -> &'static str {
        self.fields("# Source: ").next().unwrap_or_default()
    }

    /// Each sample's input and output, as the judge prints them. In both, ` / ` stands for the end of a line.
    pub fn samples(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.fields("# Sample: ").filter_map(|sample| sample.split_once(" -> "))
    }

    fn fields(&self, label: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        self.text.lines().filter_map(move |line| line.strip_prefix(label))
    }
}

/// Refuses a text whose first line, `# lastone game N`, asks for a later language. Without that line it has version 1.
pub fn require_known_version(text: &str) -> Result<()> {
    let first = text.trim_start_matches('\u{feff}').split(crate::expr::cursor::LINE_ENDS).next().unwrap_or_default();
    match first.strip_prefix("# lastone game ").map(str::trim) {
        Some(version) if version.parse::<u64>().is_ok_and(|version| version > VERSION) => Err(Error::rules(format!(
            "the program has version {}, and this release reads up to {VERSION}",
            excerpt(version)
        ))
        .with_help("install a later release of lastone")),
        _ => Ok(()),
    }
}
