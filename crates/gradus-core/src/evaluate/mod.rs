//! How close a model comes to teacher's grades that it was not shown, and intervals that are widened to match.

mod check;
mod folds;
mod held_out;
mod own_folds;
mod scatter;
mod verdict;

pub use self::check::{Cause, Check, Status};
pub use self::held_out::{Change, HeldOut, Score};
pub use self::own_folds::Folds;
pub use self::verdict::{ENOUGH_GRADES, Verdict};
