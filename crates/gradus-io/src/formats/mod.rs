//! One module a format, and the recognising of which is which.

mod canvas;
mod dispatch;
mod forms;
mod matrix;
mod moodle;
mod openedx;
mod plain;
mod shared;

pub(crate) use self::dispatch::{holds_reviews, read_reviews};
pub(crate) use self::plain::{not_the_teachers, read_teachers_grades};
