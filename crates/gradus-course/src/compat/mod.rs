//! Earlier names and signatures, as thin wrappers over today's. Nothing else in gradus uses them.

mod allocation;
mod decisions;
mod essays;
mod evaluation;
mod graded;
mod imports;
mod lines;
mod loading;
mod method;
mod standing;

pub use self::allocation::Allocation;
pub use self::decisions::Change;
pub use self::essays::GradedEssays;
pub use self::evaluation::Evaluation;
pub use self::graded::{Graded, Reader};
pub use self::imports::Preview;
pub use self::lines::{Assignment, Line};
pub use self::method::{Method, Options};
pub use self::standing::{GraderRecord, Standing};
