//! What the teacher reads and takes away.

use gradus_core::SubmissionId;
use gradus_core::graders::Record;
use gradus_core::measures::median;
use gradus_core::queue::Policy;
use gradus_io::{Export, Filled, zipped};
use gradus_report::{EssayView, ReportError};

use super::error::Result;
use super::{CourseError, Standing};
use crate::handouts::handouts;
use crate::{Graded, Reader};

const GRADES: &str = "the course's grades";
const QUEUE_IN_REPORT: usize = 10;

/// One grader over the whole course.
#[derive(Clone)]
#[non_exhaustive]
pub struct GraderRecord<'a> {
    /// Their id.
    pub name: &'a str,
    /// Their bias, agreement and flags.
    pub record: &'a Record,
    graded: &'a Graded,
}

impl<'a> GraderRecord<'a> {
    /// Each review: the assignment, the submission, and then their mark, the other reviews' median and the given grade.
    pub fn reviews(&self) -> Vec<(&'a str, &'a str, [Option<f64>; 3])> {
        let class = &self.graded.class;
        let one = |review: &gradus_core::Review| {
            let (assignment, submission) = class.roster().submission_name(review.submission);
            let others = class.reviews_of(review.submission).iter().filter(|other| other.grader != review.grader);
            let given = self.graded.outcome(review.submission).map(|outcome| outcome.grade);
            (assignment, submission, [Some(review.grade), median(others.map(|other| other.grade)), given])
        };
        class.reviews_by(self.record.grader).map(one).collect()
    }
}

fn unrendered(error: ReportError) -> CourseError {
    CourseError::Refused(error.to_string())
}

impl Standing {
    fn graded(&self, assignment: &str) -> Result<&Graded> {
        self.assignment(assignment)?;
        self.peers().ok_or_else(|| CourseError::Refused("the course has no peer reviews".to_owned()))
    }

    /// How a peer-reviewed submission's grade came about.
    pub fn explain(&self, assignment: &str, submission: &str) -> Option<String> {
        let graded = self.peers()?;
        Some(graded.explain(graded.class.roster().submission(assignment, submission)?, Reader::Teacher))
    }

    /// An essay with its flags, reasons and coverage.
    pub fn essay(&self, assignment: &str, submission: &str) -> Option<EssayView<'_>> {
        let graded = self.essays.get(assignment)?;
        Some(graded.view(graded.place(submission)?))
    }

    /// Those who reviewed a submission.
    pub fn graders_of(&self, assignment: &str, submission: &str) -> Vec<&str> {
        let Some(class) = self.peers().map(|graded| &graded.class) else { return Vec::new() };
        let reviews = class.roster().submission(assignment, submission).map_or(&[][..], |id| class.reviews_of(id));
        reviews.iter().map(|review| class.roster().grader_name(review.grader)).collect()
    }

    /// In the order of their names.
    pub fn graders(&self) -> Vec<GraderRecord<'_>> {
        let Some(graded) = self.peers() else { return Vec::new() };
        let name = |record: &Record| graded.class.roster().grader_name(record.grader);
        graded.records().iter().map(|record| GraderRecord { name: name(record), record, graded }).collect()
    }

    /// The `grades.csv` that the commands write: of an essay assignment, or of all the peer-reviewed ones.
    pub fn grades_csv(&self, assignment: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.essays.get(assignment) {
            Some(essays) => essays.class_table().write_csv(&mut bytes),
            None => self.graded(assignment)?.grades_table().write_csv(&mut bytes),
        }?;
        Ok(bytes)
    }

    /// Fills an assignment's grades into a platform's gradebook, given by its name and its bytes.
    pub fn gradebook(&self, assignment: &str, name: &str, bytes: &[u8], column: Option<&str>) -> Result<Filled> {
        let mut export = Export::new(GRADES, name);
        export.held.insert(name, bytes);
        export.held.insert(GRADES, self.grades_csv(assignment)?);
        (export.assignment, export.column) = (Some(assignment.to_owned()), column.map(str::to_owned));
        Ok(export.fill()?)
    }

    /// The teacher's report: of an essay assignment, or of all the peer-reviewed ones.
    pub fn report(&self, assignment: &str) -> Result<String> {
        if let Some(essays) = self.essays.get(assignment) {
            return essays.report().map_err(unrendered);
        }
        let graded = self.graded(assignment)?;
        let notes = [format!(
            "Revision {} of the course. Its page of files lists the rows that were skipped.",
            self.revision()
        )];
        graded.report(&graded.queue(Policy::default(), QUEUE_IN_REPORT), &[], &[], &notes).map_err(unrendered)
    }

    /// A zip with a text file for each student, which explains their grade and names no other student.
    pub fn explanations(&self, assignment: &str) -> Result<Vec<u8>> {
        if let Some(graded) = self.essays.get(assignment) {
            let texts = graded
                .loaded
                .essays
                .iter()
                .enumerate()
                .map(|(place, essay)| (essay.id.as_str(), graded.feedback(place)));
            return Ok(zipped(handouts(texts))?);
        }
        let graded = self.graded(assignment)?;
        let is_here = |&id: &SubmissionId| graded.class.roster().submission_name(id).0 == assignment;
        Ok(zipped(graded.handouts(graded.class.roster().submissions().filter(is_here)))?)
    }
}
