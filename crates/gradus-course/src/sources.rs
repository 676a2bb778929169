//! Reading a class for one run, from files or from a course's folder, which stays as it is.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_io::{Reading, Sources};

use crate::course::Course;
use crate::error::Result;

impl Course {
    /// The course whose folder is given for the reviews, if one is.
    ///
    /// # Errors
    /// Other reviews or an allocation are given beside it, or it cannot be opened.
    pub fn among(sources: &Sources) -> Result<Option<Self>> {
        let is_course = |path: &&std::path::PathBuf| sources.held.get(path).is_none() && Self::is_in(path);
        let Some(folder) = sources.reviews.iter().find(is_course) else { return Ok(None) };
        if sources.reviews.len() > 1 || sources.allocation.is_some() {
            let error = Diagnostic::error(Kind::Contradiction, "a course has its own reviews");
            return Err(error.with_advice("give a course alone").with_remedy(Remedy::AddToCourse).into());
        }
        Self::open(folder).map(Some)
    }

    /// The peer-reviewed assignments, with the other tables of `sources` added. Each assignment of essays gets a note.
    ///
    /// # Errors
    /// The course has no peer reviews, or a table cannot be read.
    pub fn read_with(&self, sources: &Sources) -> Result<Reading> {
        let (records, essay_assignments) = self.peer_records()?;
        let mut reading = sources.read_onto(&records)?;
        for name in essay_assignments {
            let message = format!("{} has no peer reviews, and is left out", quoted(&name));
            reading.diagnostics.push(Diagnostic::note(Kind::Assignment, message).with_remedy(Remedy::GradeEssays));
        }
        Ok(reading)
    }
}
