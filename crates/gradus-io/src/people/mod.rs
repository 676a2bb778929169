//! Tables with one row a person: the roster, and the matching of a class's ids to such rows.

mod aliases;
mod columns;
mod matching;
mod roster;
mod weekly_groups;

pub(crate) use self::aliases::Aliases;
pub(crate) use self::columns::{PersonColumns, is_about_person};
pub(crate) use self::matching::{Key, best_match, keys};
pub(crate) use self::roster::{Roster, read};
pub use self::roster::{Student, read_roster};
