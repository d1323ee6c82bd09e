//! The pseudocode of a misère quotient.

use itertools::Itertools;
use lastone_prove::quotient::{Element, IDENTITY, Quotient, ValuePeriod};

use crate::pseudocode::Draft;

/// Writes `first_wins`, of a list if the heaps are `many`. Returns false if the quotient is partial.
pub(super) fn write(quotient: &Quotient, code: &mut Draft, many: bool) -> bool {
    let Some(ValuePeriod { preperiod, period }) = quotient.cycle() else {
        return false;
    };
    let values = &quotient.values()[..preperiod + period];
    let factors: Vec<Element> = values.iter().copied().unique().collect();
    let columns: Vec<u64> =
        values.iter().flat_map(|value| factors.iter().position(|own| own == value)).map(|at| at as u64).collect();
    let product = |(row, column): (Element, &Element)| u64::from(quotient.product(row, *column));
    let rows: Vec<Element> = quotient.elements().collect();
    let products: Vec<u64> = rows.iter().copied().cartesian_product(&factors).map(product).collect();
    let losing: Vec<u64> = rows.iter().map(|row| quotient.is_losing(*row).into()).collect();
    code.explain("The heaps lose when the product of their values in the quotient is one of its losing elements.");
    let column = code.look_up("COLUMNS", &columns, "n");
    let product = code.look_up("PRODUCTS", &products, &format!("product * {} + column_of(size)", factors.len()));
    let loses = code.look_up("LOSING", &losing, "product");
    let (parameter, heaps) = if many { ("heaps: [heap]", "heaps") } else { ("n: heap", "[n]") };
    code.lines(format!(
        "
        # The column of PRODUCTS for the value of a heap.
        fn column_of(n: heap) -> int
            if n > {preperiod}
                n = {preperiod} + (n - {preperiod}) % {period}
            return {column}
        fn first_wins({parameter}) -> bool
            let product = {IDENTITY}
            for size in {heaps}
                product = {product}
            return {loses} == 0"
    ));
    code.costs(if many { "the number of heaps" } else { "1" }, "1");
    true
}
