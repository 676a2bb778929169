//! From a path to what is in the file, going by its content and never by its name.

mod archive;
mod grid;
mod held;
mod json;
mod limits;
mod open;
mod sheet;
mod table;
mod workbook;

pub(crate) use self::archive::Members;
pub use self::held::Held;
pub(crate) use self::held::{Source, unreadable};
pub(crate) use self::json::{items, scalar, table_of};
pub(crate) use self::open::{Document, choose_sheet, open, open_table};
pub(crate) use self::sheet::{Line, Sheet};
pub(crate) use self::table::{Cursor, Delimited, RawTable, column_name};
