//! Reads the name of a method.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};
use crate::method::Method;

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            Error::input(format!("no method is named `{}`", excerpt(text)))
                .with_help("use auto, search, table, rolling or pattern")
        })
    }
}
