//! Google Forms, Microsoft Forms and their like: one row a response, with one review or several.
//!
//! [`guess`] gives each column a role, from its [`answers`] before its [`wording`], so that the language matters little.
//! [`responses`] then reads the rows by those roles alone.

mod answers;
mod criteria;
mod guess;
mod named;
mod people;
mod responses;
mod wording;

pub(super) use self::guess::{Roles, begins_with_time};
pub(super) use self::responses::read;
pub(super) use self::wording::{has_several_blocks, is_form};
