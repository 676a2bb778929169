//! From a path to what is in the file, going by its content and never by its name.

mod archive;
mod grid;
mod held;
mod json;
mod limits;
mod open;
mod sheet;
mod table;
mod text;
mod workbook;
mod xml;

pub(crate) use self::archive::{Members, is_litter, member_names, only_table};
pub use self::held::Held;
pub(crate) use self::held::{Source, unreadable};
pub(crate) use self::json::{items, scalar, table_of};
pub(crate) use self::open::{Document, choose_sheet, open, open_table};
pub(crate) use self::sheet::{Line, Sheet};
pub(crate) use self::table::{Cursor, RawTable, column_name};
pub(crate) use self::text::{Text, decode};
pub(crate) use self::workbook::WorkbookReader;
pub(crate) use self::xml::{attribute, for_each_element};
