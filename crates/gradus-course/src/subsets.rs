//! One kind of a course's assignments, for grading with other settings than the course's own.

use gradus_core::diagnostic::{Kind, Remedy, listed};
use gradus_core::{Diagnostic, Records};

use crate::course::Course;
use crate::error::{CourseError, Result};

impl Course {
    /// The [`records`](Self::records) of the peer-reviewed assignments, and the names of the others, which are of essays.
    ///
    /// # Errors
    /// The course has no peer-reviewed assignment.
    pub fn peer_records(&self) -> Result<(Records, Vec<String>)> {
        let mut records = self.records()?;
        let of_essays = essay_assignments(&records);
        records.assignments.retain(|name, _| !of_essays.contains(name));
        records.weighting.weights.retain(|name, _| !of_essays.contains(name));
        if !records.assignments.is_empty() {
            return Ok((records, of_essays));
        }
        let message = format!("the course in {} has no peer reviews", self.folder().display());
        let remedy = if of_essays.is_empty() { Remedy::AddToCourse } else { Remedy::GradeEssays };
        Err(Diagnostic::error(Kind::Missing, message).with_remedy(remedy).into())
    }

    /// The [`records`](Self::records) of one assignment of essays: the one that is named, or the only one.
    pub fn essay_records(&self, assignment: Option<&str>) -> Result<Records> {
        let mut records = self.records()?;
        let names = essay_assignments(&records);
        let chosen = names.iter().find(|name| assignment.map_or(names.len() == 1, |wanted| wanted == *name));
        let Some(chosen) = chosen else {
            if names.is_empty() {
                let message = format!("the course in {} has no essays", self.folder().display());
                return Err(Diagnostic::error(Kind::Missing, message).with_remedy(Remedy::AddToCourse).into());
            }
            return Err(CourseError::unclear_assignment(format!(
                "the course's essay assignments are {}",
                listed(&names)
            )));
        };
        records.assignments.retain(|name, _| name == chosen);
        Ok(records)
    }
}

fn essay_assignments(records: &Records) -> Vec<String> {
    let of_essays = records.assignments.iter().filter(|(_, assignment)| assignment.is_graded_from_text());
    of_essays.map(|(name, _)| name.clone()).collect()
}
