//! Reads the JSON of a certificate. Nothing is allocated here by what a number in it says.

use std::io::Read;
use std::{fmt, io};

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::limits;
use lastone_base::natural::{Natural, bytes_outside};
use lastone_lang::relation::ListedAutomaton;
use lastone_lang::rules::ranges::Run;
use lastone_lang::ruleset::Ruleset;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;

use crate::claim::{Claim, Sequence};

pub const FORMAT: &str = "lastone-certificate";
/// The newest version. Each has all the fields of the one before.
pub const VERSION: u64 = 3;
/// How an outcome stands among the values.
pub const LOSES: u32 = 0;

pub struct Contents {
    pub game: Ruleset,
    pub claim: Claim,
    pub evidence: Evidence,
    /// With one, there is no other evidence.
    pub automaton: Option<ListedAutomaton>,
    _memory: Lease,
}

pub enum Evidence {
    /// Of each heap from 0 on.
    Values(Vec<u32>),
    /// The stretches of losing heaps.
    Losing(Vec<Run>),
    /// The checker works out the values of so many heaps.
    Heaps(u32),
    /// The evidence is about the game on bundles of so many stones.
    Bundled(UBig, Box<Evidence>),
    /// A misère quotient, which decides every position.
    Quotient(ListedQuotient),
    /// The claim is a closed form.
    None,
}

/// Elements are numbered from 0, the identity.
pub struct ListedQuotient {
    pub preperiod: u32,
    pub period: u32,
    pub losing: Vec<u32>,
    pub products: Vec<Vec<u32>>,
    /// Of each heap from 0 on.
    pub values: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(expecting = "a certificate")]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields<'a> {
    #[serde(rename = "format")]
    _format: de::IgnoredAny,
    #[serde(rename = "version")]
    _version: de::IgnoredAny,
    rules: String,
    claim: ClaimFields,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    losing: Option<&'a RawValue>,
    heaps: Option<String>,
    bundle: Option<String>,
    #[serde(borrow)]
    quotient: Option<QuotientFields<'a>>,
    #[serde(borrow)]
    automaton: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a quotient")]
struct QuotientFields<'a> {
    #[serde(borrow)]
    preperiod: &'a RawValue,
    #[serde(borrow)]
    period: &'a RawValue,
    #[serde(borrow)]
    losing: &'a RawValue,
    #[serde(borrow)]
    products: &'a RawValue,
    #[serde(borrow)]
    values: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a claim")]
struct ClaimFields {
    of: Sequence,
    preperiod: String,
    period: String,
    saltus: String,
}

pub fn read(certificate: impl Read, budget: &Budget) -> Result<Contents> {
    let (mut text_memory, mut memory, meter) = (budget.lease(), budget.lease(), &mut budget.meter());
    let bytes = read_bytes(certificate, &mut text_memory, budget)?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    // The parser may copy any string.
    text_memory.grow(text.len() as u64)?;
    let Preamble { format, version } = serde_json::from_slice(text).map_err(unreadable)?;
    if format != FORMAT {
        return Err(unreadable(format_args!("its format is `{}`, not `{FORMAT}`", excerpt(&format))));
    } else if !(1..=VERSION).contains(&version) {
        return Err(unreadable(format_args!("it has version {version}, and this release reads 1 to {VERSION}")));
    }
    budget.check()?;
    let Fields { rules, claim, values, losing, heaps, bundle, quotient, automaton, .. } =
        serde_json::from_slice(text).map_err(unreadable)?;
    let game = Ruleset::parse(&rules, budget).map_err(|error| match error.kind() {
        ErrorKind::Undecided | ErrorKind::Interrupted => error,
        _ => unreadable(format_args!("in its rules, {}", error.message())),
    })?;
    let claim = Claim {
        of: claim.of,
        preperiod: Natural(number(&claim.preperiod, "the preperiod", meter)?),
        period: Natural(number(&claim.period, "the period", meter)?),
        saltus: Natural(number(&claim.saltus, "the saltus", meter)?),
    };
    let mut evidence = match (values, losing, heaps) {
        (None, None, None) => Evidence::None,
        (Some(list), None, None) => Evidence::Values(read_values(list, claim.of, &mut memory, meter)?),
        (None, Some(list), None) => Evidence::Losing(read_stretches(list, &mut memory, meter)?),
        (None, None, Some(heaps)) => Evidence::Heaps(
            number(&heaps, "`heaps`", meter)?.try_into().map_err(|_| unreadable("`heaps` is 2^32 or more"))?,
        ),
        _ => return Err(unreadable("it has more than one of `values`, `losing` and `heaps`")),
    };
    if let Some(quotient) = quotient {
        if !matches!(evidence, Evidence::None) || bundle.is_some() {
            return Err(unreadable("it has other evidence beside `quotient`"));
        }
        evidence = Evidence::Quotient(read_quotient(&quotient, &mut memory, meter)?);
    }
    if let Some(bundle) = bundle {
        evidence = Evidence::Bundled(number(&bundle, "`bundle`", meter)?, Box::new(evidence));
    }
    if automaton.is_some() && !matches!(evidence, Evidence::None) {
        return Err(unreadable("it has other evidence beside `automaton`"));
    }
    // An empty row of three bytes takes the most room.
    memory.grow(automaton.map_or(0, |text| 16 * text.get().len() as u64))?;
    let automaton = automaton.map(|text| serde_json::from_str(text.get())).transpose().map_err(unreadable)?;
    Ok(Contents { game, claim, evidence, automaton, _memory: memory })
}

fn read_bytes(mut certificate: impl Read, memory: &mut Lease, budget: &Budget) -> Result<Vec<u8>> {
    let (mut bytes, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
    loop {
        budget.check()?;
        let count = match certificate.read(&mut buffer) {
            Ok(0) => return Ok(bytes),
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(unreadable(error)),
        };
        let len = bytes.len() + count;
        if len > limits::CERTIFICATE_BYTES {
            return Err(too_large());
        }
        memory.reserve(&mut bytes, len)?;
        bytes.extend_from_slice(&buffer[..count]);
    }
}

fn read_values(list: &RawValue, of: Sequence, memory: &mut Lease, meter: &mut Meter) -> Result<Vec<u32>> {
    let mut values = Vec::new();
    for_each_item(list, "values", |item| {
        meter.spend(8)?;
        let text = item.get().strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or_default();
        let (value, expected) = match of {
            Sequence::Grundy => (text.parse().ok().filter(|_| is_decimal(text)), "a 32-bit number in quotes"),
            Sequence::Outcome => (
                ["L", "W"].iter().zip(LOSES..).find(|(word, _)| **word == text).map(|(_, value)| value),
                "\"W\" or \"L\"",
            ),
        };
        let heap = values.len();
        let fault = || unreadable(format_args!("the value of heap {heap} is {}, not {expected}", excerpt(item.get())));
        memory.push(&mut values, value.ok_or_else(fault)?)
    })?;
    Ok(values)
}

fn read_quotient(fields: &QuotientFields, memory: &mut Lease, meter: &mut Meter) -> Result<ListedQuotient> {
    let small_number = |item: &RawValue, name: &str| {
        let text = item.get().strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|text| is_decimal(text));
        text.and_then(|text| text.parse().ok()).ok_or_else(|| {
            unreadable(format_args!(
                "`{name}` of the quotient has {}, not a 32-bit number in quotes",
                excerpt(item.get())
            ))
        })
    };
    let mut numbers = |list: &RawValue, name: &str, memory: &mut Lease| {
        let mut numbers = Vec::new();
        for_each_item(list, name, |item| {
            meter.spend(8).and_then(|()| memory.push(&mut numbers, small_number(item, name)?))
        })?;
        Ok::<_, Error>(numbers)
    };
    let mut products = Vec::new();
    for_each_item(fields.products, "products", |row| {
        numbers(row, "products", memory).and_then(|row| memory.push(&mut products, row))
    })?;
    Ok(ListedQuotient {
        preperiod: small_number(fields.preperiod, "preperiod")?,
        period: small_number(fields.period, "period")?,
        losing: numbers(fields.losing, "losing", memory)?,
        products,
        values: numbers(fields.values, "values", memory)?,
    })
}

fn read_stretches(list: &RawValue, memory: &mut Lease, meter: &mut Meter) -> Result<Vec<Run>> {
    let mut stretches = Vec::new();
    for_each_item(list, "losing", |item| {
        let place = format!("stretch {} of `losing`", stretches.len() + 1);
        let (first, last): (&str, &str) = serde_json::from_str(item.get())
            .map_err(|_| unreadable(format_args!("{place} is not a pair of numbers in quotes")))?;
        let stretch = (number(first, &place, meter)?, number(last, &place, meter)?);
        memory.grow(bytes_outside(&stretch.0) + bytes_outside(&stretch.1))?;
        memory.push(&mut stretches, stretch)
    })?;
    Ok(stretches)
}

/// Visits the items of a JSON array without collecting them, so that the budget has a say at each.
fn for_each_item<'a>(list: &'a RawValue, name: &str, visit: impl FnMut(&'a RawValue) -> Result<()>) -> Result<()> {
    struct EachItem<'e, F>(F, &'e mut Option<Error>);

    impl<'a, F: FnMut(&'a RawValue) -> Result<()>> Visitor<'a> for EachItem<'_, F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                if let Err(error) = self.0(item) {
                    *self.1 = Some(error);
                    return Err(de::Error::custom("stopped"));
                }
            }
            Ok(())
        }
    }

    let mut failure = None;
    let visited = serde_json::Deserializer::from_str(list.get()).deserialize_seq(EachItem(visit, &mut failure));
    visited.map_err(|_| failure.unwrap_or_else(|| unreadable(format_args!("`{name}` is not a list"))))
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str, place: &str, meter: &mut Meter) -> Result<UBig> {
    meter.spend(32 * text.len() as u64)?;
    let parsed = (is_decimal(text) && text.len() <= limits::DIGITS).then(|| text.parse().ok()).flatten();
    parsed.ok_or_else(|| {
        unreadable(format_args!("{place} is `{}`, not a number of up to {} digits", excerpt(text), limits::DIGITS))
    })
}

fn unreadable(cause: impl fmt::Display) -> Error {
    // The JSON parser quotes what it found whole, and ends with the place.
    let cause: Vec<char> = cause.to_string().chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    let cause: String = match cause.len() {
        ..=240 => cause.iter().collect(),
        len => cause[..100].iter().chain(&['…']).chain(&cause[len - 100..]).collect(),
    };
    Error::new(ErrorKind::File, format!("not a readable certificate: {cause}"))
}

pub fn too_large() -> Error {
    Error::limit(format!("the certificate is larger than the limit of {} MiB", limits::CERTIFICATE_BYTES >> 20))
}
