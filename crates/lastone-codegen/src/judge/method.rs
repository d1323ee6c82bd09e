//! Writes the method that a judge calls, with the types that the limits ask for.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Function, Name, Sort};
use lastone_lang::plan::{Extent, Ranges};
use lastone_lang::problem::{Output, OutputWord, Signature};

use super::Judge;
use crate::model::written;
use crate::pseudocode::{Draft, Width};

/// The type of a number of the method that is no larger than `size`. It is `small` if the file's `int` is wider.
fn number_type(code: &Draft, size: f64) -> &'static str {
    if code.width != Width::Narrow && size <= code.spelling().largest_small { "small" } else { "int" }
}

/// Whether `gain` is an entry of a list, or the sum of a slice.
fn is_part_of_a_list(gain: &Expr) -> bool {
    match gain {
        Expr::If(_, then, otherwise) => is_part_of_a_list(then) && is_part_of_a_list(otherwise),
        Expr::Negate(inner) => is_part_of_a_list(inner),
        Expr::Call(Function::Sum, list) => matches!(list[0], Expr::Call(Function::Slice, _)),
        _ => matches!(gain, Expr::Call(Function::Item, _)),
    }
}

impl Judge<'_> {
    pub(super) fn write_method(&self, code: &mut Draft, signature: &Signature) -> Result<()> {
        let ranges = self.ranges(code, code.largest_lead);
        let type_of = |code: &Draft, input: &Name| {
            let number = number_type(code, ranges.get(&input.text).size());
            match (input.sort, self.problem.alphabet(&input.text)) {
                (Sort::Lists, Some(_)) => "[text]".to_owned(),
                (_, Some(_)) => "text".to_owned(),
                (Sort::Lists, None) => format!("[[{number}]]"),
                (Sort::Number, None) => number.to_owned(),
                (_, None) => format!("[{number}]"),
            }
        };
        let inputs = signature.arguments.iter().map(|(label, input)| {
            let input = self.arguments.iter().find(|own| own.text == input.text).unwrap_or(input);
            (format!("$${label}"), type_of(code, input), input)
        });
        let inputs = inputs.collect_vec();
        let parameters = inputs.iter().map(|(label, kind, _)| format!("{label}: {kind}")).join(", ");
        let result = self.result_type(code);
        code.lines("@method");
        let outer = code.open(format!("fn ${}({parameters}) -> {result}", signature.name));
        for (label, kind, input) in &inputs {
            let name = written(input);
            let lines = match kind.as_str() {
                "text" => format!("let {name} = {}", self.spelled_by(code, input, label)),
                "[text]" => {
                    let row = self.spelled_by(code, input, "word");
                    format!("let rows: stack<[int]>\nfor word in {label}\n  push(rows, {row})\nlet {name} = list(rows)")
                }
                "small" => format!("alias {name} = widened({label})"),
                _ if kind.contains("small") || code.converts_arguments() => format!("let {name} = widened({label})"),
                _ => format!("alias {name} = {label}"),
            };
            code.lines(lines);
        }
        self.write_output(code, Some(&result))?;
        code.close(outer);
        Ok(())
    }

    fn result_type(&self, code: &Draft) -> String {
        let outputs = self.problem.outputs();
        let values = outputs.iter().flat_map(|output| output.text.exprs()).collect_vec();
        let all = |test: &dyn Fn(&Expr) -> bool| values.iter().all(|value| test(value));
        let mut ranges = self.ranges(code, self.likely_lead(code));
        let size = values.iter().map(|value| ranges.of(value).size()).fold(0.0, f64::max);
        match number_type(code, size) {
            _ if outputs.iter().any(|output| output.text.is_quoted) => "text".to_owned(),
            _ if all(&|value| self.problem.is_a_test(value)) => "bool".to_owned(),
            number if all(&|value| !value.is_list() && !self.problem.is_a_test(value)) => number.to_owned(),
            number if all(&|value| value.is_list() && self.problem.alphabet_of(value).is_none()) => {
                format!("[{number}]")
            }
            _ => "text".to_owned(),
        }
    }

    /// Where the players gain parts of a list, the lead is declared as its total would be. The code checks that it fits.
    fn likely_lead(&self, code: &Draft) -> f64 {
        let ranges = self.ranges(code, 0.0);
        let mut gains = self.game.program().into_iter().flat_map(|program| &program.moves).flat_map(|rule| &rule.gain);
        let total = |list: &Name| ranges.get(&list.text).size() * ranges.get(&list.text).len;
        let largest_total = self.arguments.iter().filter(|name| name.is_list()).map(total).reduce(f64::max);
        largest_total.filter(|_| gains.all(is_part_of_a_list)).unwrap_or(f64::INFINITY).min(code.largest_lead)
    }

    /// The ranges of the names that the outputs read.
    fn ranges(&self, code: &Draft, lead: f64) -> Ranges {
        let mut ranges = code.limits.as_ref().map(|limits| limits.ranges.clone()).unwrap_or_default();
        self.game.program().into_iter().for_each(|program| ranges.start(program));
        let largest = code.largest_input().unwrap_or(f64::INFINITY);
        for (_, word) in
            OutputWord::NAMED.into_iter().filter(|(word, _)| self.arguments.iter().all(|own| *own.text != **word))
        {
            let size = match word {
                OutputWord::Wins | OutputWord::Ties => 1.0,
                OutputWord::Lead => lead,
                OutputWord::Grundy => code.peak.unwrap_or(f64::INFINITY),
                OutputWord::Case => 1e9,
            };
            ranges.set(&word.name().text, Extent::between(-size, size));
        }
        // Under one-line rules a move leaves no more than there was.
        for after in self
            .problem
            .afters
            .iter()
            .filter(|after| self.game.program().is_none() && matches!(after.expr, Expr::Name(_)))
        {
            ranges.set(&after.name.text, Extent::between(0.0, largest));
        }
        ranges
    }

    pub(super) fn peak_of_outputs(&self, code: &Draft) -> f64 {
        let mut ranges = self.ranges(code, code.largest_lead);
        ranges.peak = 0.0;
        let outputs = self.problem.outputs();
        for Output { text, condition } in outputs.iter() {
            text.exprs().chain(condition).for_each(|expr| _ = ranges.of(expr));
        }
        ranges.peak
    }
}
