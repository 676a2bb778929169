//! What a library has to say about its input: what happened, where, and what would mend it.
//!
//! A library never names a flag or a button. It gives a typed [`Remedy`], which the command words as a flag and the page
//! as a control, through [`Diagnostic::worded`].

mod kind;
mod message;
mod place;
mod remedy;

pub use self::kind::{Kind, Severity};
pub use self::message::{Diagnostic, Span, listed, quoted, spans};
pub use self::place::Place;
pub use self::remedy::Remedy;
