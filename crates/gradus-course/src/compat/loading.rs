//! A course as a class, a table of reviews, or graded essays.

use gradus_core::Run;
use gradus_grade::Settings;
use gradus_io::{Imported, Loaded, Reading, Sources};

use super::essays::GradedEssays;
use super::imports::as_refusal;
use crate::course::Course;
use crate::error::{CourseError, Result};

impl Course {
    /// Also gives a note for each essay assignment, which is left out.
    fn read_peer_reviews(&self, sources: &Sources) -> Result<(Reading, Vec<String>)> {
        let (records, of_essays) = self.peer_records().map_err(as_refusal)?;
        let notes = of_essays.iter().map(|name| format!("{name} is of essays, and is left out")).collect();
        Ok((sources.read_onto(&records)?, notes))
    }

    /// The peer-reviewed assignments as a class. `sources` may add a table of the teacher's, which outranks the
    /// course's grades, or give other scales or published grades. Its own reviews are not read.
    #[deprecated(note = "use `peer_records`, with `Sources::read_onto`")]
    pub fn load(&self, sources: Sources) -> Result<Loaded> {
        let (reading, notes) = self.read_peer_reviews(&sources)?;
        let mut loaded = Loaded::from_reading(reading, &sources)?;
        loaded.notes.extend(notes);
        Ok(loaded)
    }

    /// The peer-reviewed assignments as the plain table of reviews, with what `sources` adds as in
    /// [`load`](Self::load).
    #[deprecated(note = "use `peer_records`, with `gradus_io::reviews_table`")]
    pub fn reviews(&self, sources: Sources) -> Result<Imported> {
        let (reading, notes) = self.read_peer_reviews(&sources)?;
        let mut imported = Imported::from(reading);
        imported.notes.extend(notes);
        Ok(imported)
    }

    /// Grades an essay assignment: the one that is named, or the only one. The scale and the step are the course's,
    /// unless `settings` has its own.
    #[deprecated(note = "use `essay_records`, with `gradus_grade::grade`")]
    pub fn essays(&self, assignment: Option<&str>, settings: &aea::Settings) -> Result<GradedEssays> {
        let records = self.essay_records(assignment).map_err(as_refusal)?;
        let mut grading = Settings::default();
        grading.essays = settings.clone();
        grading.load_encoder = Some(aea_encoder::load_once);
        let results = gradus_grade::grade(&records, &grading, &Run::new(settings.seed))?;

        let name = records.assignments.keys().next().map_or("", String::as_str);
        let graded = GradedEssays::from_results(results, name);
        if graded.scorer().is_none() {
            return Err(CourseError::Refused(graded.verdict()));
        }
        Ok(graded)
    }
}
