//! Google Forms and Microsoft Forms: one row a response, with one review or several.

mod criteria;
mod questions;
mod responses;
mod wording;

pub(super) use self::responses::read;
pub(super) use self::wording::{has_several_blocks, is_form};
