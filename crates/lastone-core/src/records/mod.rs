//! Files of positions, coins and rules, as editors and spreadsheets save them. Needs the feature `records`.
//!
//! Every reader takes UTF-8, or UTF-16 with a byte order mark, with any line ends. It skips blank lines and `#`
//! comments, and skips a header with a note. Each does its own buffering.

// Bytes become `lines`, those `cells`, those a `table` under its `header`, and its rows the cases of a `layout`.
mod cells;
mod doubt;
mod header;
mod inputs;
mod layout;
mod lines;
mod plain;
mod readers;
mod rules;
mod table;
#[cfg(test)]
mod tests;

pub use doubt::Doubt;
pub use lastone_base::input::Layout;
pub use layout::Options;
pub use readers::{CoinFile, Item, PositionTexts, Positions, TextItem, read_coin_file, read_coins};
pub use rules::{RulesFile, read_rules};
