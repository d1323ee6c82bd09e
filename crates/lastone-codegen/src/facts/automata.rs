//! A solution as generated code: a formula if it has a short one, and otherwise the table of its automaton.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_prove::automata::{Automaton, Solution, of_automaton};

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
    let short = if wants_values { None } else { of_automaton(&automaton, &code.inputs, budget)? };
    match short.filter(|short| code.has_room_for(short)) {
        Some(short) => code.formula(&short, None, false),
        None => return Ok(table(&automaton, code, inputs, wants_values)),
    }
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
    write_places(automaton, code);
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
    code.lines("let places = places_up_to(largest)");
    let within = code.open("for i in len(places) - 1 down to 0");
    let digits =
        names.iter().fold("0".to_owned(), |front, name| format!("({front}) * {radix} + int({name} / places[i])"));
    code.lines(format!("let letter = {}", digits.replacen(&format!("(0) * {radix} + "), "", 1)));
    names.iter().for_each(|name| code.lines(format!("{name} %= places[i]")));
    if has_value {
        code.lines(format!(
            "
            let after = repeated([-1], {states})
            for state in 0..{states} - 1
                if found[state] >= 0
                    for digit in 0..min({radix} - 1, (int(largest) - found[state]) / int(places[i]))
                        after[{next}] = found[state] + digit * int(places[i])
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
