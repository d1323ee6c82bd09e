//! `lastone table`

mod grid;

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use lastone_core::{Budget, Convention, Game, Natural, Observation, Rows, Status, Summary, TableOptions};
use serde::Serialize;

use crate::context::{self, Context};
use crate::failure::{Failure, Outcome, note};
use crate::progress;
use crate::text::{self, field};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Table {
    /// Amounts (1..3, "1,3,4"), a code (0.77), a name (kayles) or more; quote what has spaces
    rules: String,
    /// The last heap, or the last value of each of two numbers
    #[arg(long, value_name = "N")]
    to: String,
    /// The first heap
    #[arg(long, value_name = "A", default_value = "0")]
    from: String,
    /// Compute outcomes alone, and list the heaps or pairs that lose
    #[arg(long)]
    losing: bool,
    /// Print totals and no rows
    #[arg(long)]
    summary: bool,
    /// Add each heap's genus, such as 4^146, which misère theory uses
    #[arg(long, conflicts_with_all = ["losing", "summary"])]
    genus: bool,
    /// Where nothing else answers in half the timeout, use a pattern that is observed and not proved
    #[arg(long)]
    conjecture: bool,
    /// How to print [default: text]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Aligned columns
    Text,
    /// A header, and one heap a row
    Csv,
    /// One object, the same as --json
    Json,
    /// "n a(n)" on each line, as the OEIS takes it
    Bfile,
}

/// The fields that every JSON table starts with.
#[derive(Serialize)]
struct Heading<'a> {
    rules: &'a Game,
    convention: Convention,
    from: &'a Natural,
    to: &'a Natural,
    status: Status,
    #[serde(flatten)]
    observation: Option<&'a Observation>,
    #[serde(flatten)]
    summary: Option<&'a Summary>,
}

impl Table {
    pub fn is_json(&self) -> bool {
        self.format == Some(Format::Json)
    }

    pub fn run(self, context: &Context) -> Outcome {
        let format = match (self.format, context.json) {
            (None | Some(Format::Json), true) => Format::Json,
            (Some(_), true) => {
                return Err(Failure::input("--json and --format ask for different formats; give one of them"));
            }
            (Some(Format::Bfile), _) if self.summary => {
                return Err(Failure::input("a b-file has rows, and --summary has none"));
            }
            (Some(Format::Bfile), _) if self.genus => {
                return Err(Failure::input("a b-file has one number a row, and a genus is no number"));
            }
            (format, false) => format.unwrap_or(Format::Text),
        };
        let budget = context.open_ended_budget();
        let game = context.game(&self.rules, &budget)?;
        let (from, to) = (context::number("--from", &self.from, &budget)?, context::number("--to", &self.to, &budget)?);
        let options = TableOptions::new(to.clone()).with_from(from.clone());
        let options = if self.genus { options.with_genus() } else { options };
        let options = if self.conjecture { options.with_conjecture() } else { options };
        let options = if self.losing { options.outcomes_only() } else { options };
        if game.has_two_numbers() {
            if self.summary {
                return Err(Failure::input(
                    "a table of two numbers has no summary; `count` counts the pairs that lose",
                ));
            } else if format == Format::Bfile {
                return Err(Failure::input("a b-file is of one number, and this table has two; use --format csv"));
            }
            return grid::print(&game.grid(&options, &budget)?, format, self.losing, &budget.restarted());
        }
        let table = game.table(&options, &budget)?;
        let (status, observation) = (table.status(), table.observation().cloned());
        let (convention, observation) = (game.convention(), observation.as_ref());
        // These formats have no room for it.
        observation
            .iter()
            .filter(|_| matches!(format, Format::Csv | Format::Bfile))
            .for_each(|it| note(format_args!("{it}")));
        let heading = Heading { rules: &game, convention, from: &from, to: &to, status, observation, summary: None };
        if !self.summary {
            return stream(table, &heading, format, self.losing, &budget);
        }
        let summary = table.summary(&budget)?;
        let heading = Heading { summary: Some(&summary), ..heading };
        text::print(&heading, format == Format::Json, &budget.restarted(), |page| {
            describe_summary(page, &heading, &summary, format)
        })
    }
}

fn describe_summary(page: &mut impl Write, heading: &Heading, summary: &Summary, format: Format) -> io::Result<()> {
    let totals = [
        ("losing_count", Some(&summary.losing_count)),
        ("max", summary.max.as_ref()),
        ("sum", summary.sum.as_ref()),
        ("last", summary.last.as_ref()),
    ];
    if format == Format::Csv {
        let (names, values): (Vec<_>, Vec<_>) =
            totals.into_iter().filter_map(|(name, total)| Some((name, total?.to_string()))).unzip();
        return writeln!(page, "{}\n{}", names.join(","), values.join(","));
    }
    text::observation(page, heading.observation)?;
    text::rules(page, heading.rules, heading.convention)?;
    field(page, "Heaps", format_args!("{} to {}", heading.from, heading.to))?;
    field(page, "Losing", &summary.losing_count)?;
    match (&summary.max, &summary.sum, &summary.last) {
        (Some(max), Some(sum), Some(last)) => {
            field(page, "Grundy", format_args!("largest {max}, sum {sum}, last {last}"))
        }
        _ => Ok(()),
    }
}

fn stream(
    mut table: lastone_core::Table,
    heading: &Heading,
    format: Format,
    lists_losing: bool,
    budget: &Budget,
) -> Outcome {
    // Nothing is printed until there is a row, so that a table that is out of reach leaves only its error.
    let mut next = table.next_rows(budget)?;
    let width = if format == Format::Text { heading.to.to_string().len().clamp(4, 40) } else { 0 };
    let genera = next.as_ref().and_then(|rows| rows.genus.as_ref()).map(|_| String::new());
    let (has_grundy, leads) = (table.has_grundy(), table.has_leads().then(String::new));
    let mut printer =
        Printer { format, lists_losing, has_grundy, width, items: 0, outcomes: Vec::new(), genera, leads };
    let mut out = text::stdout();
    printer.begin(&mut out, heading)?;
    while let Some(rows) = next {
        if io::IsTerminal::is_terminal(out.get_ref()) {
            progress::clear();
        }
        printer.rows(&mut out, &rows)?;
        out.flush()?;
        if lists_losing && !rows.losing.contains(&true) {
            table.skip_winning(budget)?;
        }
        next = table
            .next_rows(budget)
            .inspect_err(|_| drop(write!(out, "{}", if format == Format::Json { "\n" } else { "" })))?;
    }
    printer.end(&mut out)?;
    Ok(out.flush()?)
}

struct Printer {
    format: Format,
    lists_losing: bool,
    has_grundy: bool,
    width: usize,
    /// How many rows or losing heaps were printed.
    items: u64,
    /// In JSON the outcomes wait here, a bit each, while the Grundy values stream.
    outcomes: Vec<u8>,
    /// So do the genera, if the table has them.
    genera: Option<String>,
    /// And the leads.
    leads: Option<String>,
}

impl Printer {
    fn begin(&self, out: &mut impl Write, heading: &Heading) -> io::Result<()> {
        let (width, has_grundy) = (self.width, self.has_grundy);
        // A game with leads has no genus.
        let last_name = self.genera.as_ref().map(|_| "genus").or(self.leads.as_ref().map(|_| "lead"));
        let last = |before: &str| last_name.map(|name| format!("{before}{name}")).unwrap_or_default();
        match self.format {
            Format::Text => {
                text::observation(out, heading.observation)?;
                text::rules(out, heading.rules, heading.convention)?;
                match self.lists_losing {
                    true => {
                        writeln!(out, "Heaps from {} to {} that lose for the player to move:", heading.from, heading.to)
                    }
                    false => writeln!(
                        out,
                        "{:>width$}  outcome{}{}",
                        "heap",
                        if has_grundy { "  grundy" } else { "" },
                        last("  ")
                    ),
                }
            }
            Format::Csv if self.lists_losing => writeln!(out, "heap"),
            Format::Csv => writeln!(out, "heap,outcome{}{}", if has_grundy { ",grundy" } else { "" }, last(",")),
            Format::Bfile => Ok(()),
            Format::Json => {
                let opening = match (self.lists_losing, has_grundy) {
                    (true, _) => r#""losing":["#,
                    (false, true) => r#""grundy":["#,
                    (false, false) => r#""grundy":null,"outcomes":""#,
                };
                write!(out, "{},{opening}", serde_json::to_string(heading)?.trim_end_matches('}'))
            }
        }
    }

    fn rows(&mut self, out: &mut impl Write, rows: &Rows) -> io::Result<()> {
        for (index, &loses) in rows.losing.iter().enumerate().filter(|(_, loses)| **loses || !self.lists_losing) {
            let (heap, width) = (rows.heap(index), self.width);
            let (letter, word) = match loses {
                true => ('L', "loses"),
                false if rows.ties.binary_search(&index).is_ok() => ('T', "ties"),
                false => ('W', "wins"),
            };
            let comma = if self.items > 0 { "," } else { "" };
            self.items += 1;
            let genus = rows.genus.as_ref().map(|genera| genera[index].to_string());
            let lead = rows.leads.as_ref().map(|leads| leads[index].to_string());
            let last = match (self.format, genus.or(lead), self.genera.as_mut().or(self.leads.as_mut())) {
                (Format::Json, Some(cell), Some(waiting)) => {
                    *waiting += &format!("{comma}\"{cell}\"");
                    String::new()
                }
                (Format::Csv, Some(cell), _) => format!(",{cell}"),
                (_, Some(cell), _) if rows.leads.is_some() => format!("  {cell:>4}"),
                (_, Some(cell), _) => format!("  {cell}"),
                (_, None, _) => String::new(),
            };
            match (self.format, rows.grundy.as_ref().map(|values| &values[index])) {
                (Format::Text | Format::Csv, _) if self.lists_losing => writeln!(out, "{heap}"),
                (Format::Bfile, _) if self.lists_losing => writeln!(out, "{} {heap}", self.items),
                (Format::Json, _) if self.lists_losing => write!(out, "{comma}\"{heap}\""),
                (Format::Text, Some(value)) => writeln!(out, "{heap:>width$}  {word:7}  {value:>6}{last}"),
                (Format::Text, None) if last.is_empty() => writeln!(out, "{heap:>width$}  {word}"),
                (Format::Text, None) => writeln!(out, "{heap:>width$}  {word:7}{last}"),
                (Format::Csv, Some(value)) => writeln!(out, "{heap},{letter},{value}{last}"),
                (Format::Csv, None) => writeln!(out, "{heap},{letter}{last}"),
                (Format::Bfile, Some(value)) => writeln!(out, "{heap} {value}"),
                (Format::Bfile, None) => writeln!(out, "{heap} {}", if letter == 'T' { 2 } else { u8::from(!loses) }),
                (Format::Json, None) => write!(out, "{letter}"),
                (Format::Json, Some(value)) => {
                    let place = self.items as usize - 1;
                    self.outcomes.resize(place / 8 + 1, 0);
                    self.outcomes[place / 8] |= u8::from(loses) << (place % 8);
                    write!(out, "{comma}\"{value}\"")
                }
            }?;
        }
        Ok(())
    }

    fn end(&self, out: &mut impl Write) -> io::Result<()> {
        if self.format != Format::Json {
            return Ok(());
        } else if self.lists_losing {
            return writeln!(out, "]}}");
        } else if self.has_grundy {
            write!(out, r#"],"outcomes":""#)?;
            let letter = |place: usize| if self.outcomes[place / 8] >> (place % 8) & 1 == 1 { b"L" } else { b"W" };
            (0..self.items as usize).try_for_each(|place| out.write_all(letter(place)))?;
        }
        write!(out, "\"")?;
        self.genera.iter().try_for_each(|genera| write!(out, r#","genus":[{genera}]"#))?;
        self.leads.iter().try_for_each(|leads| write!(out, r#","leads":[{leads}]"#))?;
        writeln!(out, "}}")
    }
}
