//! What every format is read into: rows that remember where they came from.

mod collection;
mod entry;
mod row;
mod timing;

pub(crate) use self::collection::{FileKind, Rows};
pub(crate) use self::entry::{Entry, Grade, criterion_out_of, no_grade, points_on};
pub(crate) use self::row::{NO_NAME, Name, Role, Row};
