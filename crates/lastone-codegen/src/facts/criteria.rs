//! The pseudocode of the theorems on whole positions.

use lastone_base::natural::small;
use lastone_prove::theorems::{Criterion, Euclid, Moore, Schwenk, Wythoff};

use crate::pseudocode::Draft;

/// Writes `first_wins` of a start and `winning_move`, and states their cost, or returns false.
pub(super) fn write(criterion: &Criterion, code: &mut Draft) -> bool {
    match criterion {
        Criterion::Wythoff(theorem) => wythoff(theorem, code),
        Criterion::Euclid(theorem) => euclid(theorem, code),
        Criterion::Moore(theorem) => moore(theorem, code),
        Criterion::Staircase(_) => staircase(code),
        Criterion::Schwenk(theorem) => return schwenk(theorem, code),
    }
    true
}

fn wythoff(theorem: &Wythoff, code: &mut Draft) {
    let misere = theorem.misere;
    code.lines(format!(
        "
        fn first_wins(a: heap, b: heap) -> bool
            let smaller = min(a, b)
            let difference = max(a, b) - smaller
            if {misere} && difference <= 1
                return smaller != 2 - 2 * difference
            if difference == 0
                return smaller != 0
            return above_golden(smaller, difference) || !above_golden(smaller + 1, difference)
        # The largest number up to `top` that is not above y times the golden ratio.
        fn golden(y: heap, top: heap) -> heap
            let low: heap = 0
            while y > 0 && low < top
                let middle = top - (top - low) / 2
                if above_golden(middle, y)
                    top = middle - 1
                else
                    low = middle
            return low
        # x over the golden ratio, rounded down.
        fn over_golden(x: heap) -> heap
            let low: heap = 0
            let top = x
            while low < top
                let middle = top - (top - low) / 2
                if above_golden(x, middle)
                    low = middle
                else
                    top = middle - 1
            return low
        fn winning_move(a: heap, b: heap) -> [heap]
            let smaller = min(a, b)
            let difference = max(a, b) - smaller
            # Each pair that loses is the one for its difference, or for its smaller or larger heap.
            let below = over_golden(smaller)
            for left in [below, smaller + min(below + 1, difference), 0, 1, 2]
                if left < a && !first_wins(left, b)
                    return [left, b]
                if left < b && !first_wins(a, left)
                    return [a, left]
            for left in [golden(difference, smaller), 0, 2]
                if left < smaller && !first_wins(left, left + difference)
                    return [a - (smaller - left), b - (smaller - left)]
            return []"
    ));
    code.costs("log n, or log^2 n for the move", "1");
}

fn euclid(theorem: &Euclid, code: &mut Draft) {
    let misere = theorem.misere;
    code.lines(format!(
        "
        fn first_wins(a: heap, b: heap) -> bool
            if a == 0 || b == 0
                return {misere}
            if a == b
                return !{misere}
            return above_golden(max(a, b), min(a, b))
        fn winning_move(a: heap, b: heap) -> [heap]
            if a == 0 || b == 0
                return []
            let smaller = min(a, b)
            let rest = max(a, b) % smaller
            for left in [rest + smaller, rest]
                if left < max(a, b) && !first_wins(left, smaller)
                    if a >= b
                        return [left, b]
                    return [a, left]
            return []"
    ));
    code.costs("log n", "1");
}

fn moore(theorem: &Moore, code: &mut Draft) {
    let (misere, modulus) = (theorem.misere, theorem.most.min(i32::MAX as usize) + 1);
    code.lines(format!(
        "
        fn first_wins(heaps: [heap]) -> bool
            let largest = largest_heap(heaps)
            if {misere} && largest <= 1
                return ones_in_column(heaps, 0) % {modulus} != 1
            let column: heap = 0
            while largest > 0
                if ones_in_column(heaps, column) % {modulus} != 0
                    return true
                column += 1
                largest /= 2
            return false
        fn ones_in_column(heaps: [heap], column: heap) -> int
            let ones = 0
            for n in heaps
                if (n >> column) % 2 == 1
                    ones += 1
            return ones
        fn winning_move(heaps: [heap]) -> [heap]
            let largest = largest_heap(heaps)
            if largest == 0 || !first_wins(heaps)
                return []
            let bit: heap = 1
            while bit <= largest / 2
                bit *= 2
            # From the top column down. A heap that was lowered is free in all lower columns.
            let after = copy(heaps)
            let lowered = bools(len(heaps))
            let free = 0
            while bit > 0
                let ones = 0
                for i in 0..len(heaps) - 1
                    if lowered[i]
                        after[i] -= after[i] & bit
                    ones += int(after[i] & bit != 0)
                let goal = int({misere} && bit == 1 && largest_heap(after) <= 1)
                let lacking = (goal + {modulus} - ones % {modulus}) % {modulus}
                let surplus = lacking > free ? {modulus} - lacking : 0
                if surplus > 0
                    lacking = 0
                for i in 0..len(heaps) - 1
                    if lowered[i] && lacking > 0
                        after[i] += bit
                        lacking -= 1
                    if !lowered[i] && surplus > 0 && after[i] & bit != 0
                        after[i] -= bit
                        lowered[i] = true
                        free += 1
                        surplus -= 1
                bit /= 2
            return after"
    ));
    code.costs("the number of heaps times log n", "1");
}

fn staircase(code: &mut Draft) {
    code.lines(
        "
        fn even_heaps(heaps: [heap]) -> heap
            let total: heap = 0
            for i in 1..len(heaps) / 2
                total ^= heaps[2 * i - 1]
            return total
        fn first_wins(heaps: [heap]) -> bool
            return even_heaps(heaps) != 0
        fn winning_move(heaps: [heap]) -> [heap]
            let total = even_heaps(heaps)
            let after = copy(heaps)
            for i in 1..len(heaps) / 2
                let goal = heaps[2 * i - 1] ^ total
                if goal < heaps[2 * i - 1]
                    after[2 * i - 2] += heaps[2 * i - 1] - goal
                    after[2 * i - 1] = goal
                    return after
            return []",
    );
    code.costs("the number of heaps", "1");
}

fn schwenk(theorem: &Schwenk, code: &mut Draft) -> bool {
    // The code keeps all terms, about 44 for each unit of the factor.
    let Some(factor) = small(&theorem.factor).filter(|factor| *factor <= 100_000 && theorem.spares_one_stone()) else {
        return false;
    };
    let misere = theorem.rules.misere;
    code.explain(match misere {
        true => "The first player may leave one stone, which the other must take, or has no move at all.",
        false => "The first move may not take the whole heap, so the heaps that lose are 0 and single terms.",
    });
    code.lines(format!(
        "
        fn smallest_term(n: heap) -> heap
            let terms: stack<heap>
            push(terms, 1)
            let earliest = 0
            let term: heap = 1
            while terms[earliest] <= n - term
                term += terms[earliest]
                push(terms, term)
                while terms[earliest] <= (term - 1) / {factor}
                    earliest += 1
            for i in len(terms) - 1 down to 0
                if terms[i] == n
                    break
                if terms[i] < n
                    n -= terms[i]
            return n
        fn winning_move(n: heap) -> heap
            if n <= 1 || !{misere} && smallest_term(n) == n
                return 0
            return smallest_term(n - {})",
        u8::from(misere)
    ));
    let outer = code.open("fn first_wins(n: heap) -> bool");
    code.lines(match factor {
        _ if misere => "return true",
        1 => "return n != 0 && n & (n - 1) != 0",
        2 => {
            "
            let term: heap = 1
            let before: heap = 1
            while term < n
                if before > n - term
                    return true
                term += before
                before = term - before
            return false"
        }
        _ => "return n != 0 && smallest_term(n) != n",
    });
    code.close(outer);
    code.costs("log n", "log n");
    true
}
