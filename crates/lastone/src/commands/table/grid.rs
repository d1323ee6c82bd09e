//! A table of two numbers, in each format.

use std::io::{self, Write};

use lastone_core::{Budget, Grid, Natural};
use serde::Serialize;

use super::{Format, Heading};
use crate::failure::Outcome;
use crate::text;

#[derive(Serialize)]
struct LosingPairs<'a> {
    #[serde(flatten)]
    heading: Heading<'a>,
    names: &'a [String; 2],
    losing: Vec<[Natural; 2]>,
}

pub(super) fn print(grid: &Grid, format: Format, lists_losing: bool, budget: &Budget) -> Outcome {
    let is_json = format == Format::Json;
    if !lists_losing {
        let describe = if format == Format::Csv { in_rows } else { in_a_grid };
        return text::print(grid, is_json, budget, |page| describe(page, grid));
    }
    let Grid { rules, convention, from, to, status, names, .. } = grid;
    let heading =
        Heading { rules, convention: *convention, from, to, status: *status, observation: None, summary: None };
    let pairs = LosingPairs { heading, names, losing: grid.losing() };
    text::print(&pairs, is_json, budget, |page| {
        let [first, second] = names;
        if format == Format::Csv {
            writeln!(page, "{first},{second}")?;
        } else {
            text::rules(page, rules, *convention)?;
            writeln!(page, "Pairs of {first} and {second}, up to {to}, that lose for the player to move:")?;
        }
        let gap = if format == Format::Csv { ',' } else { ' ' };
        pairs.losing.iter().try_for_each(|[first, second]| writeln!(page, "{first}{gap}{second}"))
    })
}

/// The Grundy value or the lead of a cell.
fn value(grid: &Grid, row: usize, column: usize) -> Option<String> {
    let lead = grid.leads.as_ref().map(|leads| leads[row][column].to_string());
    lead.or_else(|| grid.grundy.as_ref().map(|values| values[row][column].to_string()))
}

fn in_rows(page: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let values = match (&grid.grundy, &grid.leads) {
        (Some(_), _) => ",grundy",
        (_, Some(_)) => ",lead",
        _ => "",
    };
    writeln!(page, "{},outcome{values}", grid.names.join(","))?;
    for (row, outcomes) in grid.outcomes.iter().enumerate() {
        for (column, outcome) in outcomes.char_indices() {
            let [first, second] = grid.pair(row, column);
            let value = value(grid, row, column).map(|value| format!(",{value}")).unwrap_or_default();
            writeln!(page, "{first},{second},{outcome}{value}")?;
        }
    }
    Ok(())
}

fn in_a_grid(mut page: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let [first, second] = &grid.names;
    let key = match (&grid.grundy, &grid.leads) {
        (Some(_), _) => "the Grundy value, which is 0 where the player to move loses",
        (_, Some(_)) => "the lead of the player to move",
        _ if grid.outcomes.iter().any(|row| row.contains('T')) => {
            "L where the player to move loses, T for a tie, and a dot for a win"
        }
        _ => "L where the player to move loses, and a dot where they win",
    };
    text::rules(&mut page, &grid.rules, grid.convention)?;
    text::field(&mut page, "Cells", key)?;
    let columns = (0..grid.outcomes[0].len()).map(|column| grid.pair(0, column)[1].to_string());
    let mut lines = vec![(format!("{first}\\{second}"), columns.collect::<Vec<_>>())];
    for (row, outcomes) in grid.outcomes.iter().enumerate() {
        let letter = |outcome: char| if outcome == 'W' { '.' } else { outcome }.to_string();
        let cells =
            outcomes.char_indices().map(|(column, outcome)| value(grid, row, column).unwrap_or(letter(outcome)));
        lines.push((grid.pair(row, 0)[0].to_string(), cells.collect()));
    }
    let margin = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width = lines.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
    for (label, cells) in lines {
        writeln!(page, "{label:>margin$}  {}", text::spaced(cells.iter().map(|cell| format!("{cell:>width$}"))))?;
    }
    Ok(())
}
