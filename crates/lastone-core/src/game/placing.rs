//! Which of the values in a position goes to which input, and what it means there.

use std::collections::VecDeque;

use lastone_base::error::{Error, Result, excerpt};
use lastone_base::phrase::nearest;
use lastone_lang::expr::{Datum, rows};
use lastone_lang::value::text::{self, Written};
use lastone_lang::value::{Letters, Value};

use super::{Input, InputKind};

type Named = Vec<(Option<String>, Written)>;

/// The input of this name or label, or else of this name in other letter case.
pub(super) fn place_of(name: &str, inputs: &[Input]) -> Option<usize> {
    let position = |test: &dyn Fn(&Input) -> bool| inputs.iter().position(test);
    position(&|input| input.name == name)
        .or_else(|| position(&|input| input.label.as_deref() == Some(name)))
        .or_else(|| position(&|input| input.name.eq_ignore_ascii_case(name)))
}

/// Gives each name one value: the first after it, or for a list the numbers after it. The others are bare.
pub(super) fn flattened(groups: Vec<(Option<&str>, Vec<Written>)>, inputs: &[Input]) -> Named {
    let mut named = Vec::new();
    for (name, values) in groups {
        let mut values = VecDeque::from(values);
        if name.and_then(|name| place_of(name, inputs)).is_some_and(|index| inputs[index].kind != InputKind::Number)
            && values.len() > 1
        {
            gather(&mut values);
        }
        let mut name = name.map(str::to_owned);
        named.extend(values.into_iter().map(|value| (name.take(), value)));
    }
    named
}

/// Makes one list of the numbers that come first.
fn gather(values: &mut VecDeque<Written>) {
    let len = values.iter().take_while(|written| written.value.as_number().is_some()).count();
    if len > 0 {
        // Among other numbers, a string of digits is a number too.
        let digits = values[0].digits.take().filter(|_| len == 1);
        let letters = values[0].letters.take().filter(|_| len == 1);
        let value: Value = values.drain(..len).filter_map(|written| written.value.as_number().cloned()).collect();
        values.push_front(Written { digits, letters, ..value.into() });
    }
}

pub(super) fn quoted(written: &Written) -> String {
    match written.letters.as_ref().filter(|_| written.is_only_text) {
        Some(letters) => format!("`{}`", letters.excerpt()),
        None => written.value.abridged(),
    }
}

pub(super) fn place(written: Written, input: &Input, slot: &mut Option<Datum>) -> Result<()> {
    if slot.is_some() {
        return Err(Error::input(format!("`{}` is given twice", input.name)));
    }
    *slot = Some(as_a_string(&written, input)?.map_or_else(|| as_numbers(written, input), Ok)?);
    Ok(())
}

/// The value, if it is written in the letters of `input`.
fn as_a_string(written: &Written, input: &Input) -> Result<Option<Datum>> {
    let (Some(alphabet), Some(letters)) = (&input.alphabet, &written.letters) else { return Ok(None) };
    let has_no_digits = !alphabet.letters.iter().any(char::is_ascii_digit);
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let read = |word: &String| alphabet.read(word, &input.name);
    Ok(match (letters, input.kind) {
        (Letters::Rows(words), InputKind::Lists) => Some(rows::packed(words.iter().map(read).collect::<Result<_>>()?)),
        (Letters::Rows(_), _) | (_, InputKind::Lists) => None,
        (Letters::Bare(word), _) if has_no_digits && is_digits(word) => None,
        (Letters::Bare(word) | Letters::Quoted(word), _) => Some(Datum::List(read(word)?.into())),
    })
}

fn as_numbers(written: Written, input: &Input) -> Result<Datum> {
    let wanted = match (&written.value, input.kind) {
        (Value::List(items), InputKind::Lists) if items.is_empty() && !written.is_only_text => {
            return Ok(rows::packed(Vec::new()));
        }
        (Value::Lists(_), InputKind::Lists) => return Ok(written.value.into_datum()),
        (_, InputKind::Lists) => "a list of lists",
        (Value::List(_) | Value::Lists(_), InputKind::Number) => "a number",
        (value, _) if written.is_only_text || matches!(value, Value::Lists(_)) => "a list of numbers",
        (_, InputKind::Number | InputKind::Heaps) => return Ok(written.value.into_datum()),
        _ => {
            if let Some(digits) = &written.digits {
                return Err(text::string_for_a_list(digits, &input.name));
            }
            return Ok(match written.value.into_datum() {
                Datum::Number(number) => Datum::List([number].into()),
                list => list,
            });
        }
    };
    let list = if written.is_only_text || written.value.as_number().is_some() { "" } else { "the list " };
    let error = Error::input(format!("`{}` is {wanted}, and is given {list}{}", input.name, quoted(&written)));
    Err(error.with_help(format!("write `{}`", input.example())))
}

/// The value of each input. Only one with a start value may have none.
pub(super) fn assigned(values: Named, inputs: &[Input]) -> Result<Vec<Option<Datum>>> {
    let (mut placed, mut bare, mut strangers) = (vec![None; inputs.len()], VecDeque::new(), Vec::new());
    for (name, value) in values {
        match name.as_ref().and_then(|name| place_of(name, inputs)) {
            Some(index) => place(value, &inputs[index], &mut placed[index])?,
            None => {
                strangers.extend(name);
                bare.push_back(value);
            }
        }
    }
    let open: Vec<usize> =
        (0..inputs.len()).filter(|index| placed[*index].is_none() && !inputs[*index].has_start).collect();
    let usage = || match inputs.iter().filter(|input| !input.has_start).map(Input::example).collect::<Vec<_>>() {
        examples if examples.is_empty() => {
            "the program starts by itself; to change a start value, give its name".to_owned()
        }
        examples => format!("a position is written as `{}`", examples.join(", ")),
    };
    // With one place left, a misspelt name can go nowhere else.
    for stranger in strangers.iter().filter(|name| open.len() > 1 && name.len() > 3) {
        if let Some((near, 0.7..)) = nearest(stranger, inputs.iter().map(|input| input.name.as_str())) {
            return Err(Error::input(format!("no input is named `{}`", excerpt(stranger)))
                .with_help(format!("did you mean `{near}`?")));
        }
    }
    for (turn, &index) in open.iter().enumerate() {
        let (input, later) = (&inputs[index], open.len() - turn - 1);
        match (input.kind, bare.front().map(|written| &written.value)) {
            (InputKind::Number, Some(Value::List(items))) if bare.len() == 1 && items.len() > later && later > 0 => {
                bare = items.iter().map(|item| Value::Number(item.clone()).into()).collect();
            }
            (InputKind::Number, _) => {}
            _ if later == 0 => gather(&mut bare),
            _ if input.alphabet.is_some() && bare.front().is_some_and(|written| written.letters.is_some()) => {}
            (InputKind::Heaps, Some(Value::Number(number))) => bare[0].value = Value::List(vec![number.clone()]),
            (_, Some(Value::Number(_))) => {
                return Err(
                    Error::input(format!("it is not clear where the list `{}` ends", input.name)).with_help(usage())
                );
            }
            _ => {}
        }
        let missing = || Error::input(format!("the position gives no value for `{}`", input.name)).with_help(usage());
        place(bare.pop_front().ok_or_else(missing)?, input, &mut placed[index])?;
    }
    match bare.pop_front() {
        None => Ok(placed),
        Some(extra) => {
            Err(Error::input(format!("the position has a value too many: {}", quoted(&extra))).with_help(usage()))
        }
    }
}
