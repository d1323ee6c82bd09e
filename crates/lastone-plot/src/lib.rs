//! Pictures of take-away games, as SVG or PNG.
//!
//! ```
//! use lastone_core::Budget;
//! use lastone_plot::{Plot, PlotOptions};
//!
//! let plot = Plot::new(&"kayles".parse()?, &PlotOptions::new(150), &Budget::default())?;
//! assert_eq!(plot.caption(), "Proved: period 12 from heap 71 on.");
//! assert!(plot.svg()?.contains("Grundy values of Kayles"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

// A `Plot` gathers its points in a `cloud`, and its caption from a `finding`. `layout` turns it into a `drawing`,
// which `svg` and `png` write out.

mod axis;
mod cloud;
mod drawing;
mod finding;
mod layout;
mod pairs;
mod png;
mod svg;

use lastone_core::{
    Budget, Convention, Error, ErrorKind, Game, Natural, Pattern, Result, Table, TableOptions, Winner, limits,
};
use serde::Serialize;

use crate::cloud::Cloud;
pub use crate::finding::Findings;
pub use crate::pairs::Pairs;

/// What to draw.
#[derive(Clone, Debug)]
pub struct PlotOptions {
    to: Natural,
    pairs: Option<bool>,
    width: u16,
    findings: Option<Findings>,
    may_stop_short: bool,
}

impl PlotOptions {
    /// The heaps from 0 to `to`, in a picture that is 900 CSS pixels wide.
    pub fn new(to: impl Into<Natural>) -> Self {
        Self { to: to.into(), pairs: None, width: 900, findings: None, may_stop_short: false }
    }

    /// Draws the pairs of heaps that lose, or else single heaps. The default is single heaps, if the game has them.
    #[must_use]
    pub fn with_pairs(mut self, pairs: bool) -> Self {
        self.pairs = Some(pairs);
        self
    }

    /// Makes the picture this many CSS pixels wide, from 280 to 1,600.
    #[must_use]
    pub fn with_width(mut self, width: u16) -> Self {
        self.width = width.clamp(280, 1600);
        self
    }

    /// Marks what `explain` has found already, and looks for no pattern.
    #[must_use]
    pub fn with_findings(mut self, findings: Findings) -> Self {
        self.findings = Some(findings);
        self
    }

    /// Where the budget runs out, draws the heaps that were reached.
    #[must_use]
    pub fn or_fewer(mut self) -> Self {
        self.may_stop_short = true;
        self
    }
}

/// What a plot is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Shows {
    /// The Grundy value of each heap.
    Grundy,
    /// Whether each heap loses (0), wins (1) or ties (2).
    Outcomes,
    /// The pairs of heaps that lose.
    Grid,
}

/// A computed plot. It serialises as a description of what it shows.
#[derive(Serialize)]
pub struct Plot {
    rules: Game,
    convention: Convention,
    to: Natural,
    shows: Shows,
    /// The period of what is shown.
    pattern: Option<Pattern>,
    caption: String,
    #[serde(skip)]
    is_short: bool,
    #[serde(skip)]
    cloud: Cloud,
    #[serde(skip)]
    width: f32,
}

impl Plot {
    /// Goes through every position of the picture, and finds out what is proved of them.
    pub fn new(game: &Game, options: &PlotOptions, budget: &Budget) -> Result<Self> {
        let PlotOptions { to, pairs, width, findings, may_stop_short } = options.clone();
        if pairs.is_none() {
            game.require_heaps(budget)?;
        }
        let mut table = match (pairs != Some(true)).then(|| game.table(&TableOptions::new(to.clone()), budget)) {
            Some(Err(error)) if pairs.is_none() && error.kind() == ErrorKind::Unsupported => None,
            table => table.transpose()?,
        };
        let shows = match &table {
            Some(table) if table.has_grundy() => Shows::Grundy,
            Some(_) => Shows::Outcomes,
            None => Shows::Grid,
        };
        let wanted = within_limit(&to, shows)?;
        let top = if shows == Shows::Grid { wanted } else { 0 };
        let (mut cloud, mut heaps) = (Cloud::new(wanted, top, layout::cells_across(width.into())), 0);
        let gathered = match &mut table {
            Some(table) => single_heaps(table, &mut cloud, &mut heaps, budget),
            None => losing_pairs(game, wanted, &mut cloud, &mut heaps, budget),
        };
        match gathered {
            Err(error) if may_stop_short && heaps > 0 && error.kind() == ErrorKind::Undecided => {}
            gathered => gathered?,
        }
        let last = heaps - 1;
        cloud.extend_to(last, if shows == Shows::Grid { last } else { 0 });

        let findings = || findings.map_or_else(|| Findings::of(game, table, last, budget), |known| Ok(Some(known)));
        let (pattern, mut caption) = match shows {
            // What is known of single heaps says nothing about a picture of their pairs.
            Shows::Grid if game.heap_count().is_none() && pairs == Some(true) => {
                (None, finding::of_pairs(None, &cloud))
            }
            Shows::Grid => (None, finding::of_pairs(findings()?, &cloud)),
            _ => finding::of_heaps(findings()?, shows, last),
        };
        let is_short = last < wanted;
        if is_short {
            caption = format!("The picture got as far as heap {}. {caption}", axis::grouped(last));
        }
        let (rules, convention) = (game.clone(), game.convention());
        Ok(Self { rules, convention, to: last.into(), shows, pattern, caption, is_short, cloud, width: width.into() })
    }

    /// What the picture shows, in a sentence.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// Whether the picture has [fewer heaps](PlotOptions::or_fewer) than were asked for.
    pub fn is_short(&self) -> bool {
        self.is_short
    }

    /// The picture as SVG.
    pub fn svg(&self) -> std::io::Result<String> {
        svg::write(&layout::draw(self))
    }

    /// The picture as PNG, at two pixels to a CSS pixel.
    pub fn png(&self) -> std::io::Result<Vec<u8>> {
        png::write(&layout::draw(self))
    }
}

fn within_limit(to: &Natural, shows: Shows) -> Result<u64> {
    let (what, most) = match shows {
        Shows::Grid => ("a plot of two heaps", limits::PLOT_HEAP.isqrt()),
        _ => ("a plot", limits::PLOT_HEAP),
    };
    to.to_u64().filter(|last| *last <= most).ok_or_else(|| {
        let cause = format!("{what} goes through every position, and stops at heaps of {}", axis::grouped(most));
        Error::new(ErrorKind::Limit, cause).with_help("one position can be solved at a far larger size")
    })
}

/// Adds the rows of `table`, and counts them in `heaps`.
fn single_heaps(table: &mut Table, cloud: &mut Cloud, heaps: &mut u64, budget: &Budget) -> Result<()> {
    while let Some(rows) = table.next_rows(budget)? {
        for (index, loses) in rows.losing.iter().enumerate() {
            // A Grundy value is at most the number of moves, and no table gets through 2^64 of those.
            let grundy = rows.grundy.as_ref().map(|values| values[index].to_u64().unwrap_or(u64::MAX));
            let outcome = if rows.ties.binary_search(&index).is_ok() { 2 } else { u64::from(!loses) };
            cloud.add(*heaps, grundy.unwrap_or(outcome));
            *heaps += 1;
        }
    }
    Ok(())
}

/// Adds the losing pairs by their larger heap, so that they always fill a square of `heaps` each way.
fn losing_pairs(game: &Game, last: u64, cloud: &mut Cloud, heaps: &mut u64, budget: &Budget) -> Result<()> {
    let mut pairs = Pairs::new(game)?;
    for larger in 0..=last {
        budget.report("rows", larger, Some(last + 1))?;
        let mut losing = Vec::new();
        for pair in (0..larger).flat_map(|other| [[other, larger], [larger, other]]).chain([[larger, larger]]) {
            if pairs.winner(pair, budget)? == Winner::Second {
                losing.push(pair);
            }
        }
        losing.into_iter().for_each(|[first, second]| cloud.add(first, second));
        *heaps += 1;
    }
    Ok(())
}
