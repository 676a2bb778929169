//! From format 1 to format 2.

mod entries;
mod imports;
mod run;

pub(crate) use self::run::from_format_1;
