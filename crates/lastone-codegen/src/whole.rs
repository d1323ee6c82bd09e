//! Writes `main`, which reads positions from standard input and prints an answer a line.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_base::input::Layout;

use crate::options::Returns;
use crate::pseudocode::Draft;
use crate::pseudocode::form::typing::flaw;
use crate::pseudocode::languages::comment_lines;

/// What the game says of the function's parameters, by their names.
pub(crate) struct Inputs<'a> {
    /// As declared.
    pub order: &'a [String],
    pub may_be_negative: &'a dyn Fn(&str) -> bool,
}

/// Returns a sentence on what the program reads.
pub(crate) fn write(
    code: &mut Draft,
    layout: Layout,
    inputs: &Inputs,
    words: Option<&[String; 3]>,
    returns: Returns,
) -> Result<String> {
    let signed = ["outcome", "lead"].into_iter().find(|name| code.head(name).is_some());
    let function = signed.filter(|_| returns == Returns::Winner).unwrap_or(returns.function().0);
    let head =
        code.head(function).and_then(|head| head.split_once(") -> ")).ok_or_else(|| flaw("no function to call"))?;
    let (head, result) = (head.0.to_owned(), head.1.to_owned());
    let mut parameters = head.split(", ").filter_map(|parameter| parameter.split_once(": ")).collect_vec();
    let table = parameters
        .first()
        .is_some_and(|(name, _)| ["wins", "leads", "values"].contains(name))
        .then(|| parameters.remove(0).0);
    let outer = code.open("fn main()");
    let counts = read_positions(code, layout);
    if let Some(table) = table {
        code.lines(format!(
            "
            let largest = 0
            for position in positions
                for number in position
                    largest = max(largest, number)
            let {table} = fill_table(largest)"
        ));
    }
    code.lines("let answers: stack<text>");
    let main = code.open("for position in positions");
    let (arguments, position) = arguments(code, &parameters, inputs);
    let call = format!("{function}({})", table.map(str::to_owned).into_iter().chain(arguments).join(", "));
    if returns == Returns::Winner || returns == Returns::Lead && words.is_some() {
        let defaults = ["first", "second", "tie"].map(str::to_owned);
        let [first, second, tie] =
            words.unwrap_or(&defaults).each_ref().map(|word| format!("push(answers, {})", code.quote(word)));
        code.lines(match result.as_str() {
            "bool" => format!("if {call}\n  {first}\nelse\n  {second}"),
            _ => format!(
                "let result = {call}\nif result > 0\n  {first}\nif result < 0\n  {second}\nif result == 0\n  {tie}"
            ),
        });
    } else {
        code.lines(format!("push(answers, text({call}))"));
    }
    code.close(main);
    code.lines("write_lines(answers)");
    code.close(outer);
    Ok(format!("It reads {counts}. A position is `{position}`."))
}

/// Declares `positions`, and returns the layout in words.
fn read_positions(code: &mut Draft, layout: Layout) -> &'static str {
    code.aside(|code| {
        code.lines(
            "
            fn read_numbers() -> [int]
                let numbers: stack<int>
                while has_input()
                    push(numbers, read_number())
                return list(numbers)
            fn read_lines() -> stack<[int]>
                let rows: stack<[int]>
                while has_input()
                    let row = ints(words_left())
                    for i in 0..len(row) - 1
                        row[i] = read_number()
                    push(rows, row)
                return rows",
        );
    });
    code.lines("start_input()\nallow_long_numbers()");
    let by_lines = |code: &mut Draft, keeping: &str| {
        code.lines(format!("let lines = read_lines()\nlet positions: stack<[int]>\n{keeping}"))
    };
    let by_sizes = |code: &mut Draft, first: u8, count: &str| {
        code.lines(format!(
            "
            let numbers = read_numbers()
            let positions: stack<[int]>
            let at = {first}
            while at < len(numbers) && numbers[at] >= 0 && numbers[at] < len(numbers) - at
                push(positions, slice(numbers, at + 1, at + 1 + numbers[at]))
                at += 1 + numbers[at]
            if at != len(numbers) || len(positions) != {count}
                fail \"the input does not match its counts\""
        ));
    };
    match layout {
        Layout::Lines => {
            code.lines("let positions = read_lines()");
            "one position a line"
        }
        Layout::Counted => {
            let check = "if len(lines) == 0 || len(lines[0]) != 1 || lines[0][0] != len(lines) - 1";
            by_lines(code, &format!("{check}\n  fail \"the first line must count the others\""));
            code.lines("for i in 1..len(lines) - 1\n  push(positions, lines[i])");
            "the number of positions, and then one a line"
        }
        Layout::Ended => {
            by_lines(code, "for line in lines\n  if count(line, 0) == len(line)\n    break\n  push(positions, line)");
            "one position a line, up to a line of zeros"
        }
        Layout::Sized => {
            by_sizes(code, 1, "numbers[0]");
            "the number of positions, and then each after its length"
        }
        Layout::Single => {
            by_sizes(code, 0, "1");
            "one position, after its length"
        }
    }
}

/// Takes the arguments from `position`, which has them in the order declared. The last list takes the numbers that
/// the others leave, and each earlier list comes after its length. Returns them, and that in words.
fn arguments(code: &mut Draft, parameters: &[(&str, &str)], inputs: &Inputs) -> (Vec<String>, String) {
    let place = |name: &str| inputs.order.iter().position(|own| own == name);
    let in_order = parameters.iter().sorted_by_key(|(name, _)| place(name)).collect_vec();
    let last_list = in_order.iter().rposition(|(_, kind)| kind.starts_with('['));
    let (mut at, mut values, mut words, count) = ("0".to_owned(), Vec::new(), Vec::new(), parameters.len());
    let mut sign_checks = Vec::new();
    if last_list.is_none() {
        let numbers = if count == 1 { "one number".to_owned() } else { format!("{count} numbers") };
        code.lines(format!("if len(position) != {count}\n  fail \"a position must have {numbers}\""));
    }
    for (index, (name, kind)) in in_order.into_iter().enumerate() {
        let (shown, later) = (name.trim_start_matches('$'), count - index - 1);
        let label = comment_lines(shown).join(" ");
        let lacks = format!("fail \"a position lacks numbers for {label}\"");
        let (value, word, end) = match last_list {
            _ if !kind.starts_with('[') => (format!("position[{at}]"), shown.to_owned(), format!("{at} + 1")),
            _ if count == 1 => ("position".to_owned(), format!("{shown}..."), at.clone()),
            Some(last) if last == index => {
                let end = format!("len(position) - {later}");
                code.lines(format!("if {end} <= {at}\n  {lacks}"));
                (format!("slice(position, {at}, {end})"), format!("{shown}..."), end)
            }
            _ => {
                let end = format!("end_of_{shown}");
                code.lines(format!(
                    "
                    if len(position) <= {at}
                        {lacks}
                    if position[{at}] < 0 || position[{at}] >= len(position) - ({at})
                        fail \"the length of {label} does not match its numbers\"
                    let {end} = {at} + 1 + position[{at}]"
                ));
                (format!("slice(position, {at} + 1, {end})"), format!("len({shown}) {shown}..."), end)
            }
        };
        if !(inputs.may_be_negative)(name) {
            let is_negative =
                if kind.starts_with('[') { format!("any_negative({value})") } else { format!("{value} < 0") };
            sign_checks.push(format!("if {is_negative}\n  fail \"{label} must not be negative\""));
        }
        values.push((name, if *kind == "[heap]" { format!("heaps({value})") } else { value }));
        words.push(word);
        at = end;
    }
    // Only now are all the numbers known to be there.
    code.lines(sign_checks.join("\n"));
    let value_of =
        |(name, _): &(&str, &str)| values.iter().find(|(own, _)| *own == name).map(|(_, value)| value.clone());
    (parameters.iter().filter_map(value_of).collect(), words.join(" "))
}
