//! A report as text, which says each thing once.

use std::io::{self, Write};

use lastone_core::{
    Explanation, LosingPositions, MisereQuotient, Natural, Pattern, QuotientStatus, Record, Recurrence, Status,
};

use crate::text::{self, field};

const MOST_IN_A_ROW: usize = 12;
/// What is left of a line beside the labels of a table.
const TABLE_WIDTH: usize = 84;

pub(super) fn describe(page: &mut impl Write, report: &Explanation, details: bool, may_offer: bool) -> io::Result<()> {
    text::rules(page, &report.rules, report.convention)?;
    field(page, "Status", status_of(report))?;
    field(page, "Finding", &report.statement)?;
    describe_periods(page, report, details)?;
    report.losing.iter().try_for_each(|losing| describe_losing(page, losing, report))?;
    let strategy = report.strategy.iter().filter(|strategy| !report.statement.contains(*strategy));
    strategy.into_iter().try_for_each(|strategy| field(page, "Strategy", strategy))?;
    if let Some(proof) = &report.proof {
        let offers = may_offer && report.has_machine_proof();
        let offer = if offers { " `--certificate FILE` writes a proof for `lastone verify`." } else { "" };
        field(page, "Proof", format_args!("{proof}{offer}"))?;
    }
    report.obstacle.iter().try_for_each(|obstacle| field(page, "Obstacle", &obstacle.sentence))?;
    report.recurrence.iter().try_for_each(|recurrence| describe_recurrence(page, recurrence))?;
    let diagram = report.automaton.as_ref().or(report.left_automaton.as_ref());
    if let Some(diagram) = diagram.filter(|_| details || report.statement.contains("automaton")) {
        let text = diagram.to_string();
        let (summary, table) = text.split_once('\n').unwrap_or((&text, ""));
        field(page, "Machine", summary)?;
        table.lines().try_for_each(|row| writeln!(page, "{:10}{row}", ""))?;
    }
    let quotient = report.quotient.iter().filter(|quotient| details || quotient.is_needed);
    quotient.into_iter().try_for_each(|quotient| describe_quotient(page, quotient))?;
    report.record.iter().try_for_each(|record| describe_record(page, record, details))?;
    report.stopped.iter().try_for_each(|cause| field(page, "Stopped", cause))
}

/// Those that neither the finding nor a formula has given.
fn describe_periods(page: &mut impl Write, report: &Explanation, details: bool) -> io::Result<()> {
    let is_said = |pattern: &Pattern| {
        let has_closed_form = pattern.status == Status::Proved && report.statement.contains("Grundy value of a heap");
        report.statement.contains(&pattern.in_words()) || has_closed_form
    };
    let has_formula = report.losing.as_ref().is_some_and(|losing| losing.formula.is_some());
    if let Some(pattern) = report.grundy.as_ref().filter(|pattern| details || !is_said(pattern)) {
        field(page, "Grundy", in_figures(pattern))?;
    }
    // A finding that names only the period has not said the values.
    if let Some((pattern, values)) = report.grundy.as_ref().zip(report.values.as_ref())
        && (details || report.statement.contains(&pattern.in_words()))
    {
        let values: Vec<String> = values.iter().map(Natural::to_string).collect();
        describe_values(page, &values, Some(&pattern.period), &pattern.saltus)?;
    }
    if let Some(pattern) = report.outcome.as_ref().filter(|pattern| details || !(is_said(pattern) || has_formula)) {
        field(page, "Outcomes", in_figures(pattern))?;
    }
    Ok(())
}

fn describe_losing(page: &mut impl Write, losing: &LosingPositions, report: &Explanation) -> io::Result<()> {
    let is_said = report.statement.contains(&losing.sentence);
    match &losing.checked {
        Some(checked) if is_said => field(page, "Checked", checked)?,
        Some(checked) => field(page, "Observed", format_args!("{} {checked}", losing.sentence))?,
        None if is_said || report.strategy.is_some() => {}
        None => field(page, "", &losing.sentence)?,
    }
    text::formula(page, losing.formula.as_deref(), Some(&losing.scope))?;
    if losing.formula.is_some() && !losing.legend.is_empty() {
        field(page, "", format_args!("where {}", losing.legend))?;
    }
    if losing.first.is_empty() {
        return Ok(());
    }
    let names = if let [only] = &losing.names[..] { only.clone() } else { format!("({})", losing.names.join(",")) };
    let starts: Vec<String> = losing.first.iter().map(ToString::to_string).collect();
    field(page, "Losing", format_args!("first at {names} = {}", starts.join(", ")))
}

fn describe_recurrence(page: &mut impl Write, recurrence: &Recurrence) -> io::Result<()> {
    field(page, "Entry", format_args!("{} The answer is {}.", recurrence.entry, recurrence.answer))?;
    for (index, line) in recurrence.equation.iter().enumerate() {
        writeln!(page, "{:10}{line}", if index == 0 { "Equation:" } else { "" })?;
    }
    field(page, "Cost", &recurrence.cost)
}

fn describe_quotient(page: &mut impl Write, quotient: &MisereQuotient) -> io::Result<()> {
    field(page, "Quotient", &quotient.summary)?;
    describe_values(page, &quotient.values, quotient.summary.period.as_ref(), &0.into())?;
    let rules = quotient.presentation.relations.join(", ");
    let order = "Replace left sides by right sides, in any order, until none is left";
    field(page, "Products", format_args!("{order}: {rules}."))?;
    field(page, "", format_args!("The products that lose are {}.", quotient.losing.join(", ")))?;
    quotient.example.iter().try_for_each(|example| field(page, "Example", example))
}

/// A table of the `values` from heap 0 on. Their last `period` comes again and again, each time higher by the `saltus`.
fn describe_values(
    page: &mut impl Write,
    values: &[String],
    period: Option<&Natural>,
    saltus: &Natural,
) -> io::Result<()> {
    // A short period is a row, so that each column settles.
    let period = period.and_then(Natural::to_u64).map(|period| period as usize);
    let widest = values.iter().map(String::len).chain([values.len().to_string().len()]).max().unwrap_or(1);
    let room = (TABLE_WIDTH / (widest + 1)).clamp(1, MOST_IN_A_ROW);
    let in_a_row = period.filter(|period| *period <= room).map_or(room.min(10), |period| room / period * period);
    for (row, values) in values.chunks(in_a_row).enumerate() {
        let heaps = text::spaced((row * in_a_row..).take(values.len()).map(|heap| format!("{heap:<widest$}")));
        let values = text::spaced(values.iter().map(|value| format!("{value:widest$}")));
        writeln!(page, "{:10}heap   {}", if row == 0 { "Values:" } else { "" }, heaps.trim_end())?;
        writeln!(page, "{:10}value  {}", "", values.trim_end())?;
    }
    let Some(period) = period else { return Ok(()) };
    let last = if period == 1 { "one".to_owned() } else { period.to_string() };
    let rise = if *saltus == 0.into() { String::new() } else { format!(", higher by {saltus} each time") };
    field(page, "", format_args!("and then the last {last} again and again{rise}"))
}

fn describe_record(page: &mut impl Write, record: &Record, details: bool) -> io::Result<()> {
    field(page, "Largest", format_args!("Grundy value {}, first at heap {}", record.max, record.max_at))?;
    let Some(rare) = record.rare.as_ref().filter(|_| details) else { return Ok(()) };
    let parity = if rare.uses_parity { " with the heap's parity" } else { "" };
    let last = rare.last.as_ref().map(|last| format!(", the last at {last}")).unwrap_or_default();
    let mask = rare.mask.to_u64().unwrap_or(0);
    field(page, "Rare", format_args!("{} heaps under mask {mask:#X}{parity}{last}", rare.count))
}

fn status_of(report: &Explanation) -> String {
    let status = in_a_word(report.status);
    let partial = report.quotient.as_ref().filter(|it| it.is_needed && it.summary.status == QuotientStatus::Partial);
    let is_observed = report.losing.is_some();
    match (report.status, &report.theorem, partial) {
        (Status::Proved, Some(theorem), _) => format!("{status}, by {theorem}"),
        (Status::Proved, ..) => status.to_owned(),
        _ if report.proves_who_loses() => format!("who loses is proved, and the Grundy values are {status}"),
        (.., Some(quotient)) => format!("exact for heaps up to {}, and open beyond", quotient.summary.checked_to),
        (Status::Open, ..) if is_observed => format!("who loses is {}", in_a_word(Status::Observed)),
        (Status::Open, ..) if report.recurrence.is_some() => "no formula; a recurrence solves each position".to_owned(),
        _ => status.to_owned(),
    }
}

fn in_a_word(status: Status) -> &'static str {
    match status {
        Status::Proved => "proved",
        Status::Observed => "observed, not proved",
        _ => "open",
    }
}

fn in_figures(pattern: &Pattern) -> String {
    let saltus = if pattern.saltus == 0.into() { String::new() } else { format!(", saltus {}", pattern.saltus) };
    format!("period {}, preperiod {}{saltus} ({})", pattern.period, pattern.preperiod, in_a_word(pattern.status))
}
