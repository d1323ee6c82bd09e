//! A quotient as the papers write it.

use std::fmt;

use itertools::Itertools;
use lastone_base::natural::Natural;
use lastone_base::phrase::listed;
use serde::{Deserialize, Serialize};

use super::monoid::{Element, IDENTITY, Monoid, Origin};
use super::{Quotient, ValuePeriod};

/// Which heaps a misère quotient is exact for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum QuotientStatus {
    /// All of them.
    Proved,
    /// Any number of heaps up to [`checked_to`](QuotientSummary::checked_to). Larger ones may need more elements.
    Partial,
}

/// The figures of a misère quotient. It displays in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct QuotientSummary {
    /// Whether it holds for all heaps.
    pub status: QuotientStatus,
    /// The number of elements.
    pub order: Natural,
    /// How many of them lose: the size of the P-portion.
    pub losing_order: Natural,
    /// The period of the heaps' values, if it is proved.
    pub period: Option<Natural>,
    /// The least heap, from 1 up, from which the values have that period.
    pub preperiod: Option<Natural>,
    /// The last heap that was verified.
    pub checked_to: Natural,
}

impl QuotientSummary {
    /// That of a quotient with a proved `cycle`, whose values were verified up to the heap `last`.
    #[doc(hidden)]
    pub fn proved(order: usize, losing_order: usize, cycle: ValuePeriod, last: usize) -> Self {
        let number = |number: usize| Natural::from(number as u64);
        Self {
            status: QuotientStatus::Proved,
            order: number(order),
            losing_order: number(losing_order),
            period: Some(number(cycle.period)),
            preperiod: Some(number(cycle.preperiod)),
            checked_to: number(last),
        }
    }
}

impl fmt::Display for QuotientSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "order {}, of which {} losing", self.order, self.losing_order)?;
        match self.period.as_ref().zip(self.preperiod.as_ref()) {
            Some((period, preperiod)) => write!(f, "; period {period}, preperiod {preperiod} (proved)"),
            None => write!(f, " (partial: for heaps up to {})", self.checked_to),
        }
    }
}

/// A commutative monoid in which the player to move loses exactly if the heaps' values multiply to a losing element.
///
/// Elements are written as products of generators, such as `ab^2`, or as `1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MisereQuotient {
    /// Its size, and how far it holds.
    #[serde(flatten)]
    pub summary: QuotientSummary,
    /// Whether the strategy rests on it. A subtraction game has a quotient too, but Ferguson's rule is simpler.
    #[serde(skip)]
    pub is_needed: bool,
    /// The monoid.
    pub presentation: Presentation,
    /// The losing elements.
    pub losing: Vec<String>,
    /// The value of each heap from 0 on: to the end of the first period, or as far as was verified.
    pub values: Vec<String>,
    /// One position of several heaps, worked out in words.
    #[serde(skip)]
    pub example: Option<String>,
}

/// A commutative monoid by generators and relations. It displays as `<a, b | a^2=1, b^3=b>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Presentation {
    /// `a` to `z`, and then `a1` and so on, in the order of the first heaps that have them as values.
    pub generators: Vec<String>,
    /// Replacing left sides by right sides, in any order, leads to the one way in which each element is written.
    pub relations: Vec<String>,
}

impl fmt::Display for Presentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generators.is_empty() {
            true => f.write_str("{1}"),
            false => write!(f, "<{} | {}>", self.generators.join(", "), self.relations.join(", ")),
        }
    }
}

impl Quotient {
    pub fn summary(&self) -> QuotientSummary {
        let number = |number: usize| Natural::from(number as u64);
        QuotientSummary {
            status: if self.cycle.is_some() { QuotientStatus::Proved } else { QuotientStatus::Partial },
            order: number(self.order()),
            losing_order: number(self.losing_elements().count()),
            period: self.cycle.map(|cycle| number(cycle.period)),
            preperiod: self.cycle.map(|cycle| number(cycle.preperiod)),
            checked_to: number(self.last_heap()),
        }
    }

    pub fn report(&self, is_needed: bool) -> MisereQuotient {
        let names = ElementNames::of(&self.monoid);
        let words: Vec<String> = self.monoid.elements().map(|element| names.element(element)).collect();
        let word = |element: Element| words[usize::from(element)].clone();
        let shown = self.cycle.map_or(self.values.len(), |cycle| cycle.preperiod + cycle.period);
        MisereQuotient {
            summary: self.summary(),
            is_needed,
            presentation: names.presentation(),
            losing: self.losing_elements().map(word).collect(),
            values: self.values[..shown].iter().copied().map(word).collect(),
            example: None,
        }
    }

    /// How to play by it, in a sentence.
    pub fn usage(&self) -> String {
        let heaps = if self.cycle.is_some() { String::new() } else { format!(" up to {}", self.last_heap()) };
        format!("With any number of heaps{heaps}, multiply their values in the quotient, and leave a losing product.")
    }

    /// Up to three small heaps that win together, and whose product is worth working out.
    pub fn example_heaps(&self) -> Option<Vec<usize>> {
        const LARGEST: usize = 12;
        let names = ElementNames::of(&self.monoid);
        let heaps = names.generators.iter().map(|&(heap, _)| heap).filter(|&heap| heap <= LARGEST).collect_vec();
        let needs_a_rule = |heaps: &Vec<usize>| {
            let descending = heaps.iter().rev().copied().collect_vec();
            !self.loses(heaps.iter().copied()) && self.word(self.product_of(heaps)) != names.position(&descending)
        };
        let different = heaps.iter().copied().combinations(3).chain(heaps.iter().copied().combinations(2));
        different.chain(heaps.iter().copied().combinations_with_replacement(3)).find(needs_a_rule)
    }

    fn product_of(&self, heaps: &[usize]) -> Element {
        heaps.iter().fold(IDENTITY, |product, &heap| self.product(self.values[heap], product))
    }

    /// How the [example](Self::example_heaps) is worked out, where a winning move leaves the heaps `after`.
    pub fn worked(&self, heaps: &[usize], after: &[usize]) -> String {
        let values = listed(heaps.iter().map(|&heap| self.word(self.values[heap])), "and");
        let written = ElementNames::of(&self.monoid).position(&heaps.iter().rev().copied().collect_vec());
        let [product, left] = [heaps, after].map(|heaps| self.word(self.product_of(heaps)));
        format!(
            "Heaps of {} have the values {values}. The rules turn their product {written} into {product}, which does not \
             lose, so the player to move wins. They can leave {}, with the losing product {left}.",
            listed(heaps, "and"),
            listed(after, "and"),
        )
    }

    /// How reports write `element`.
    pub fn word(&self, element: Element) -> String {
        ElementNames::of(&self.monoid).element(element)
    }
}

/// Writes each element as its least position, with a letter for each heap.
struct ElementNames<'a> {
    monoid: &'a Monoid,
    /// The heaps that are no product of earlier ones, in order, with their values.
    generators: Vec<(usize, Element)>,
}

impl<'a> ElementNames<'a> {
    fn of(monoid: &'a Monoid) -> Self {
        let lone = monoid.elements().skip(1).filter(|&element| monoid.origin(element).rest == IDENTITY);
        Self { monoid, generators: lone.map(|element| (monoid.origin(element).heap, element)).collect() }
    }

    fn place(&self, heap: usize) -> usize {
        self.generators.partition_point(|&(other, _)| other < heap)
    }

    fn letter(place: usize) -> String {
        let letter = char::from(b'a' + (place % 26) as u8);
        if place < 26 { letter.to_string() } else { format!("{letter}{}", place / 26) }
    }

    fn element(&self, element: Element) -> String {
        self.position(&self.monoid.least_position(element))
    }

    fn position(&self, descending: &[usize]) -> String {
        let power = |(copies, &heap): (usize, &usize)| match (copies, Self::letter(self.place(heap))) {
            (1, letter) => letter,
            (_, letter) => format!("{letter}^{copies}"),
        };
        if descending.is_empty() {
            "1".to_owned()
        } else {
            descending.iter().rev().dedup_with_count().map(power).join("")
        }
    }

    /// One relation for each position that is not the least of its value, while all its parts are.
    fn presentation(&self) -> Presentation {
        let (monoid, mut relations) = (self.monoid, Vec::new());
        for &(heap, value) in &self.generators {
            let is_least_with = |rest| monoid.origin(monoid.product(value, rest)) == Origin { rest, heap };
            for rest in monoid.elements().take_while(|&rest| monoid.origin(rest).heap <= heap) {
                if is_least_with(rest) || !is_least_with(monoid.origin(rest).rest) {
                    continue;
                }
                let mut position = monoid.least_position(rest);
                let without = |left_out: usize| {
                    let kept = position.iter().enumerate().filter(|(place, _)| *place != left_out);
                    kept.fold(IDENTITY, |product, (_, &heap)| {
                        monoid.product(self.generators[self.place(heap)].1, product)
                    })
                };
                if (0..position.len()).all(|place| is_least_with(without(place))) {
                    position.insert(0, heap);
                    relations.push(format!(
                        "{}={}",
                        self.position(&position),
                        self.element(monoid.product(value, rest))
                    ));
                }
            }
        }
        Presentation { generators: (0..self.generators.len()).map(Self::letter).collect(), relations }
    }
}
