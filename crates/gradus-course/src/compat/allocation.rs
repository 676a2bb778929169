//! The first release's allocation of reviews.

use gradus_core::SettingError;
use gradus_io::{Student, Table};

/// A random, balanced allocation of reviews.
#[deprecated(note = "use `gradus_grade::Allocation` and `gradus_report::allocation_table`")]
#[derive(Clone, Debug)]
pub struct Allocation(gradus_grade::Allocation);

impl Allocation {
    /// Each student gives `each` reviews. A group hands in one work, unless the work is `individual`.
    pub fn new(students: &[Student], each: usize, individual: bool, seed: u64) -> Result<Self, SettingError> {
        let convert = |student: &Student| {
            let group = (!student.group.is_empty()).then(|| student.group.as_str().into());
            gradus_grade::Student::new(student.id.as_str(), group)
        };
        let students: Vec<_> = students.iter().map(convert).collect();
        gradus_grade::Allocation::new(&students, each, individual, seed).map(Self)
    }

    /// `submission,grader,code,grade`. Show a grader the code alone. With the grades filled in, it is a table of reviews.
    pub fn table(&self) -> Table<'_> {
        gradus_report::allocation_table(&self.0.reviews)
    }
}
