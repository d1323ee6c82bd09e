//! A solution as generated code: a formula if it has a short one, and otherwise the table of its automaton.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_prove::automata::{Automaton, Solution, of_automaton, of_values};

use crate::pseudocode::Draft;

/// The most entries of a table that is printed.
const MOST_TRANSITIONS: usize = 1 << 18;
/// The largest heap whose Grundy value is looked for among numbers of twice its size.
const LARGEST_WITH_VALUE: u64 = 1_000_000_000_000_000_000;

/// Writes `first_wins`, or `heap_value` if values are wanted. Returns whether it could.
pub(super) fn write(solution: &Solution, code: &mut Draft, wants_values: bool, budget: &Budget) -> Result<bool> {
    if let Some(formula) = solution.formula().filter(|_| !wants_values) {
        code.formula(formula, None, false);
        return Ok(true);
    }
    let automaton = if wants_values { solution.automaton_of_values(budget)? } else { solution.automaton(budget)? };
    let Some(automaton) = automaton else { return Ok(false) };
    let inputs = &automaton.names()[..automaton.names().len() - usize::from(wants_values)];
    if inputs.is_empty() || !inputs.iter().all(|name| code.inputs.iter().any(|input| *input.text == **name)) {
        return Ok(false);
    }
    let shorten = if wants_values { of_values } else { of_automaton };
    let short = shorten(&automaton, &code.inputs, budget)?;
    let Some(short) = short.filter(|short| code.has_room_for(short)) else {
        return Ok(table(&automaton, code, inputs, wants_values));
    };
    if solution.is_told_as_an_automaton() {
        code.explain("The formula below is proved to say the same as that automaton.");
    }
    code.formula(&short, None, wants_values);
    Ok(true)
}

fn table(automaton: &Automaton, code: &mut Draft, inputs: &[String], has_value: bool) -> bool {
    let (radix, states, tracks) = (automaton.numeration().radix(), automaton.states(), automaton.names().len());
    let Some(letters) =
        radix.checked_pow(tracks as u32).filter(|letters| letters.saturating_mul(states) <= MOST_TRANSITIONS)
    else {
        return false;
    };
    let words = (0..tracks).map(|_| 0..radix as u8).multi_cartesian_product().collect_vec();
    let table =
        (0..states).cartesian_product(&words).map(|(state, digits)| automaton.next(state, digits) as u64).collect_vec();
    let letter = if has_value { format!("letter * {radix} + digit") } else { "letter".to_owned() };
    let next = code.look_up("NEXT", &table, &format!("state * {letters} + {letter}"));
    let accepts =
        code.look_up("ACCEPTS", &(0..states).map(|state| automaton.accepts(state).into()).collect_vec(), "state");
    code.explain("The digits are read from the top. NEXT has the automaton's next state, for each state and digits.");
    let is_left = automaton.numeration().is_aligned_left();
    let base = radix - usize::from(is_left);
    if is_left {
        write_digits(base, code);
    } else {
        write_places(automaton, code);
    }
    let head = if has_value { "heap_value({}) -> heap" } else { "first_wins({}) -> bool" };
    let outer = code.open(format!("fn {}", head.replace("{}", &code.parameters())));
    code.refuse_outside(None);
    let names = inputs.iter().map(|name| format!("${name}")).collect_vec();
    let largest = names.iter().cloned().reduce(|a, b| format!("max({a}, {b})")).unwrap_or_default();
    if has_value {
        names.iter().for_each(|name| code.refuse_above(name, LARGEST_WITH_VALUE));
        code.lines(format!(
            "
            let largest = 2 * {largest} + 16
            # For each state, the digits of the value that lead there, or -1. Only one way can end in acceptance.
            let found = repeated([-1], {states})
            found[0] = 0"
        ));
    } else {
        code.lines(format!("let largest = {largest}\nlet state = 0"));
    }
    let letter_of = |digits: Vec<String>| {
        let joined = digits.into_iter().reduce(|front, digit| format!("({front}) * {radix} + {digit}"));
        format!("let letter = {}", joined.unwrap_or_default())
    };
    let within;
    if is_left {
        code.lines("let count = length_of(largest)");
        let rows = (1..=names.len()).map(|row| format!("digits{row}")).collect_vec();
        rows.iter().zip(&names).for_each(|(row, name)| code.lines(format!("let {row} = left_digits({name}, count)")));
        within = code.open("for i in 0..count - 1");
        code.lines(letter_of(rows.iter().map(|row| format!("{row}[i]")).collect()));
    } else {
        code.lines("let places = places_up_to(largest)");
        within = code.open("for i in len(places) - 1 down to 0");
        code.lines(letter_of(names.iter().map(|name| format!("int({name} / places[i])")).collect()));
        names.iter().for_each(|name| code.lines(format!("{name} %= places[i]")));
    }
    if has_value {
        let (last_digit, value) = match is_left {
            true => (base.to_string(), "with_digit(found[state], digit)"),
            false => (
                format!("min({radix} - 1, (int(largest) - found[state]) / int(places[i]))"),
                "found[state] + digit * int(places[i])",
            ),
        };
        code.lines(format!(
            "
            let after = repeated([-1], {states})
            for state in 0..{states} - 1
                if found[state] >= 0
                    for digit in 0..{last_digit}
                        after[{next}] = {value}
            found = after"
        ));
        code.close(within);
        code.lines(format!(
            "
            for state in 0..{states} - 1
                if found[state] >= 0 && {accepts} == 1
                    return found[state]
            fail \"the Grundy value is larger than twice the heap\""
        ));
    } else {
        code.lines(format!("state = {next}"));
        code.close(within);
        code.lines(format!("return {accepts} == 0"));
    }
    code.close(outer);
    code.costs("log n", "log n");
    true
}

fn write_places(automaton: &Automaton, code: &mut Draft) {
    let (a, b, second) = automaton.numeration().recurrence();
    let lower = (second - a).checked_div(b).unwrap_or(0);
    code.lines(format!(
        "
        # What a digit is worth in each place.
        fn places_up_to(largest: heap) -> stack<heap>
            let places: stack<heap>
            let place: heap = 1
            let lower: heap = {lower}
            while place <= largest
                push(places, place)
                if place > (largest - {}) / {a}
                    break
                let next = {a} * place + {0}
                lower = place
                place = next
            return places",
        if b == 0 { "0" } else { "lower" }
    ));
}

fn write_digits(base: usize, code: &mut Draft) {
    code.explain(format!("The numbers start together, and one that has ended gives the digit {base}."));
    code.lines(format!(
        "
        # How many digits the number has in base {base}.
        fn length_of(number: heap) -> int
            let length = 0
            while number > 0
                length += 1
                number /= {base}
            return length

        # Its digits from the highest, filled up to that count.
        fn left_digits(number: heap, count: int) -> [int]
            let digits = repeated([{base}], count)
            for i in length_of(number) - 1 down to 0
                digits[i] = int(number % {base})
                number /= {base}
            return digits

        # The value after one more digit, or -1 where that would overflow.
        fn with_digit(value: int, digit: int) -> int
            if digit == {base}
                return value
            if value > {most}
                return -1
            return value * {base} + digit",
        most = (2 * LARGEST_WITH_VALUE + 16) / base as u64
    ));
}
