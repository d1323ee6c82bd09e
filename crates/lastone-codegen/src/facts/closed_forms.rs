//! The pseudocode of the closed forms for Grundy values.

use dashu_int::UBig;
use lastone_base::natural::small;
use lastone_prove::theorems::{Cause, ClosedForm, Divisors, Levine, Scaled, Stairs};

use crate::pseudocode::Draft;

/// Writes `fn heap_value(n: heap) -> heap` and states its cost, or returns false. A short period needs no code.
///
/// It may add `fn take_to(n: heap, value: heap) -> heap`: the least take that leaves `value`, or 0.
pub(super) fn write(form: &ClosedForm, code: &mut Draft) -> bool {
    match form {
        ClosedForm::Stairs(theorem) => stairs(theorem, code),
        ClosedForm::Scaled(theorem) => scaled(theorem, code),
        ClosedForm::Levine(theorem) => levine(theorem, code),
        ClosedForm::Divisors(theorem) => {
            divisors(theorem, code);
            true
        }
        ClosedForm::Lasker(_) => false,
    }
}

fn stairs(theorem: &Stairs, code: &mut Draft) -> bool {
    let fits = |number: &UBig| small(number).filter(|number| *number <= code.largest_heap());
    let (Some(width), period) = (fits(&theorem.width), theorem.period.as_ref().map(fits)) else { return false };
    if period == Some(None) {
        return false;
    }
    code.note_no_growth();
    period.flatten().into_iter().for_each(|period| super::periodic::note_period(code, 0, period));
    let place = period.flatten().map_or("n".to_owned(), |period| format!("n % {period}"));
    code.lines(format!("fn heap_value(n: heap) -> heap\n  return {place} / {width}"));
    let outer = code.open("fn take_to(n: heap, value: heap) -> heap");
    code.lines("let own = heap_value(n)");
    if let Some(period) = period.flatten() {
        code.lines(format!(
            "
            if own < value && n >= {period} && value <= {} / {width}
                # The last heap with that value lies in the lap before.
                let take = {place} + 1 + max({period} - value * {width}, {width}) - {width}
                if take <= {period} - {width}
                    return max(take, {width})",
            period - 1
        ));
    }
    code.lines("if own <= value\n  return 0");
    code.lines(match theorem.cause {
        Cause::Even => "return 2 * (own - value)".to_owned(),
        _ => format!("return max({place} - value * {width} - {}, {width})", width - 1),
    });
    code.close(outer);
    code.costs("1", "1");
    true
}

fn scaled(theorem: &Scaled, code: &mut Draft) -> bool {
    let Some(bundle) = small(&theorem.bundle).filter(|bundle| *bundle <= code.largest_heap()) else {
        return false;
    };
    let cycle = theorem.small_game.cycle();
    let values: Vec<u64> = (0..cycle.end()).map(|heap| theorem.small_game.tape().get(heap).into()).collect();
    let value = code.look_up("VALUES", &values, "bundles");
    code.lines(format!(
        "
        fn heap_value(n: heap) -> heap
            let bundles = n / {bundle}
            if bundles > {0}
                bundles = {0} + (bundles - {0}) % {1}
            return {value}",
        cycle.start, cycle.length
    ));
    code.costs("1", "1");
    true
}

fn levine(theorem: &Levine, code: &mut Draft) -> bool {
    let Some(divisor) = small(&theorem.divisor).filter(|divisor| *divisor <= code.largest_heap()) else {
        return false;
    };
    let (step, cost) = match divisor {
        ..=1000 => (format!("n -= n / {divisor} + 1"), "log n".to_owned()),
        // All the steps that share a quotient are taken at once.
        _ => (
            format!("let step = n / {divisor} + 1\n    n -= ((n % {divisor} - 1) / step + 1) * step"),
            format!("min(n / {divisor}, {divisor} log n)"),
        ),
    };
    code.lines(format!(
        "fn heap_value(n: heap) -> heap\n  while n % {divisor} != 0\n    {step}\n  return n / {divisor}"
    ));
    if divisor <= 1000 {
        code.lines(format!(
            "
            fn take_to(n: heap, value: heap) -> heap
                if n == 0 || value > (n - 1) / {divisor}
                    return 0
                let left = value * {divisor}
                while left / {0} + 1 < n - left
                    left += left / {0} + 1
                if n - left > n / {divisor}
                    return 0
                return n - left",
            divisor - 1
        ));
    }
    code.costs(&cost, "1");
    true
}

fn divisors(theorem: &Divisors, code: &mut Draft) {
    code.lines(format!(
        "
        fn heap_value(n: heap) -> heap
            if n == 0
                return 0
            let value: heap = {}
            while n % 2 == 0
                n /= 2
                value += 1
            return value",
        theorem.odd_value
    ));
    code.costs("log n", "1");
}
