//! One module a format, and the recognising of which is which.

mod canvas;
mod criterion_rows;
mod dispatch;
mod forms;
mod matrix;
mod moodle;
mod openedx;
mod plain;
mod recognise;
mod shared;
mod teammates;

pub(crate) use self::dispatch::read_reviews;
pub(crate) use self::plain::{not_the_teachers, read_teachers_grades};
pub(crate) use self::recognise::{holds_reviews, surely_holds_reviews};
