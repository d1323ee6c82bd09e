//! A number as a spreadsheet shows it, where a comma may mark the decimals.

use super::{Commas, Number, Numbers, read};
use crate::advice::Setting;
use crate::budget::Budget;
use crate::error::{Error, Result, excerpt};
use crate::input::literal::count_digits;

/// Reads `12,0` and `1.234,0` as 12 and 1234. `1,000` is a thousand, or an error where decimal commas are `usual`.
pub fn read_cell<T: Number>(cell: &str, usual: bool, budget: &Budget, numbers: &mut Numbers<T>) -> Result<()> {
    if !has_decimal_comma(cell, usual)? {
        return read(cell, Commas::Thousands, budget, numbers);
    }
    budget.lease().grow(cell.len() as u64)?;
    read(&cell.replace('.', "").replace(',', "."), Commas::Thousands, budget, numbers)
        .map_err(|error| error.adding(format!("`{}` is read with a decimal comma", excerpt(cell))))
}

fn has_decimal_comma(cell: &str, usual: bool) -> Result<bool> {
    // A comma inside brackets always separates.
    let Some((whole, after)) = cell.split_once(',').filter(|(whole, _)| !whole.contains(['[', '{', '('])) else {
        return Ok(false);
    };
    let (decimals, size) = (count_digits(after.as_bytes()), whole.trim_start_matches(['-', '−', '+']));
    if decimals == 0 || after.contains([',', '.']) {
        return Ok(false);
    } else if decimals == 3 && !after[3..].starts_with(['e', 'E']) && size.len() <= 3 && !size.starts_with('0') {
        let message = format!("`{}` is ambiguous: the comma may mark decimals or thousands", excerpt(cell));
        let ambiguous = Error::input(message).with_remedy("leave it out, or use {}", [Setting::CommasAsThousands]);
        return if usual { Err(ambiguous) } else { Ok(false) };
    }
    let mut groups = size.split('.');
    Ok(!size.contains('.') || (groups.next().is_some_and(|first| first.len() <= 3) && groups.all(|it| it.len() == 3)))
}
