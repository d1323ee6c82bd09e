//! Writes a misère quotient as the evidence of a certificate.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_kernels::code::Code;
use lastone_prove::quotient::{Element, Grower, ValuePeriod};

/// Hands the field `quotient` to `push`, piece by piece.
pub(super) fn write(code: &Code, budget: &Budget, mut push: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let listed =
        |elements: &mut dyn Iterator<Item = Element>| elements.map(|element| format!("\"{element}\"")).join(",");
    let mut grower = Grower::new(budget);
    grower.grow(code, None, &mut budget.meter())?;
    let quotient = grower.quotient();
    let ValuePeriod { preperiod, period } = quotient.cycle().expect("it holds for all heaps");
    push(&format!(",\n\"quotient\": {{\n\"preperiod\": \"{preperiod}\",\n\"period\": \"{period}\""))?;
    push(&format!(",\n\"losing\": [{}],\n\"products\": [", listed(&mut quotient.losing_elements())))?;
    for a in quotient.elements() {
        budget.check()?;
        let row = listed(&mut quotient.elements().map(|b| quotient.product(a, b)));
        push(&format!("{}\n[{row}]", if a == 0 { "" } else { "," }))?;
    }
    push("\n],\n\"values\": [")?;
    for (line, values) in quotient.values().chunks(20).enumerate() {
        push(&format!("{}\n{}", if line == 0 { "" } else { "," }, listed(&mut values.iter().copied())))?;
    }
    push("\n]\n}")
}
