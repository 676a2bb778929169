//! Which submissions share an offset from the teacher.
//!
//! Each assignment has its own. Where sections of a class review only among themselves, nothing but the teacher's grades
//! can tell a kind section from a strong one, so each has its own too.

use std::collections::BTreeMap;

use gradus_core::Class;

/// The fewest submissions of a section. Smaller parts would seldom get a grade of the teacher's, and do better by
/// sharing their assignment's.
const MIN_SECTION_SIZE: usize = 10;

pub(crate) struct Groups {
    /// For each submission, the number of its group.
    pub of_each: Vec<usize>,
    pub count: usize,
}

impl Groups {
    pub fn of(class: &Class) -> Self {
        let roster = class.roster();
        let assignments = || roster.submissions().map(|id| roster.assignment_of(id));
        let parts = class.part_of_each();
        let mut sizes = BTreeMap::new();
        for key in assignments().zip(&parts) {
            *sizes.entry(key).or_insert(0) += 1;
        }

        let mut numbers = BTreeMap::new();
        let mut of_each = Vec::with_capacity(parts.len());
        for (assignment, part) in assignments().zip(&parts) {
            let section = part.filter(|_| sizes[&(assignment, part)] >= MIN_SECTION_SIZE);
            let next_number = numbers.len();
            of_each.push(*numbers.entry((assignment, section)).or_insert(next_number));
        }
        Self { of_each, count: numbers.len() }
    }
}
