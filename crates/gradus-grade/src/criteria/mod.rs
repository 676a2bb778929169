//! The teacher's grade on each criterion of a rubric.

mod fit;
mod profiles;
mod sum;

pub(crate) use self::fit::CriterionFit;
pub use self::fit::{CriterionGrade, CriterionSummary};
pub use self::sum::{CriterionSum, Term};
