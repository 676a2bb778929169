//! A snapshot with plain fields, and what was made from it.

use gradus_core::Run;
use gradus_core::graders::Record;
use gradus_grade::{Basis, GivenReview, Results};
use gradus_io::{Filled, Gradebook};
use gradus_report::{Audience, EssayView, Selection, essay_tables, explanation, grades_table, html_report};

use super::graded::Graded;
use super::lines::Assignment;
use crate::course::Course;
use crate::downloads::Download;
use crate::error::{CourseError, Result};
use crate::publishing::PublishScope;
use crate::snapshot::Snapshot;

/// Every assignment of a course, graded by the default models. It never changes.
#[deprecated(note = "use `Snapshot`")]
#[derive(Clone, Default)]
pub struct Standing {
    snapshot: Snapshot,
    assignments: Vec<Assignment>,
    peers: Option<Graded>,
}

/// One grader over the whole course.
#[deprecated(note = "use `gradus_grade::Grader`")]
#[derive(Clone)]
#[non_exhaustive]
pub struct GraderRecord<'a> {
    /// Their id.
    pub name: &'a str,
    /// Their bias, agreement and flags.
    pub record: &'a Record,
    results: &'a Results,
}

impl<'a> GraderRecord<'a> {
    /// Each review: the assignment, the submission, and then their mark, the other reviews' median and the given grade.
    pub fn reviews(&self) -> Vec<(&'a str, &'a str, [Option<f64>; 3])> {
        let as_tuple = |review: GivenReview<'a>| {
            let submission = review.work.submission;
            let marks = [Some(review.grade), review.others_median(), submission.given.map(|grade| grade.value)];
            (review.work.assignment.name.as_str(), &*submission.id, marks)
        };
        self.results.reviews_by(self.name).into_iter().filter(|review| !review.is_struck_out).map(as_tuple).collect()
    }
}

impl Course {
    /// Fits the models. What has not changed since `earlier` is not fitted again.
    #[deprecated(note = "use `snapshot`")]
    pub fn standing(&self, earlier: &Standing, run: &Run<'_>) -> Result<Standing> {
        let snapshot = self.snapshot(&earlier.snapshot, run)?;
        let results = snapshot.results();
        let in_order = snapshot.assignments().iter().filter_map(|summary| results.assignment(&summary.name));
        let assignments = in_order.map(Assignment::of).collect();
        let peers = Graded::from_results(results.clone());
        Ok(Standing { snapshot, assignments, peers })
    }

    /// Records an assignment's grades as seen by students, after which no model moves them. With `afresh`, those that
    /// were published before become what the model gives now. Nothing is published if the course has changed since
    /// the revision `seen`, which must be that of `standing`. Returns the number of grades that are new or changed.
    #[deprecated(note = "use `plan_publication`, and then `apply`")]
    pub fn publish(&self, standing: &Standing, assignment: &str, afresh: bool, seen: i64) -> Result<usize> {
        let scope = if afresh { PublishScope::All } else { PublishScope::Pending };
        let plan = self.plan_publication(&standing.snapshot, assignment, scope)?;
        if standing.revision() != seen {
            return Err(CourseError::changed_meanwhile());
        }
        self.apply(&plan, "")?;
        Ok(plan.changes().len())
    }
}

impl Standing {
    fn results(&self) -> &Results {
        self.snapshot.results()
    }

    /// An essay assignment stands alone, and the peer-reviewed ones together.
    fn selection<'a>(&self, assignment: &'a str) -> Result<Selection<'a>> {
        let is_of_essays = self.snapshot.result(assignment)?.basis == Basis::Text;
        Ok(if is_of_essays { Selection::Assignment(assignment) } else { Selection::PeerReviewed })
    }

    /// The course's revision that it shows.
    pub fn revision(&self) -> i64 {
        self.snapshot.revision()
    }

    /// In the order in which they first came.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The assignment of this name.
    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        let found = self.assignments.iter().find(|assignment| assignment.name == name);
        found.ok_or_else(|| CourseError::no_assignment(name))
    }

    /// What the model's grades are rounded to, in the assignments that have no step of their own.
    pub fn step(&self) -> Option<f64> {
        self.snapshot.state().course_step()
    }

    /// The peer-reviewed assignments, which are fitted together so that graders' records carry over.
    pub fn peers(&self) -> Option<&Graded> {
        self.peers.as_ref()
    }

    /// How a peer-reviewed submission's grade came about.
    pub fn explain(&self, assignment: &str, submission: &str) -> Option<String> {
        self.results().assignment(assignment).filter(|result| result.basis == Basis::Reviews)?;
        explanation(self.results(), assignment, submission, Audience::Teacher)
    }

    /// An essay with its flags, reasons and coverage.
    pub fn essay(&self, assignment: &str, submission: &str) -> Option<EssayView<'_>> {
        let work = self.results().get(assignment, submission)?;
        (work.assignment.basis == Basis::Text).then(|| EssayView::of(work))
    }

    /// Those who reviewed a submission.
    pub fn graders_of(&self, assignment: &str, submission: &str) -> Vec<&str> {
        let reviews = self.results().get(assignment, submission).into_iter().flat_map(|work| work.reviews());
        reviews.map(|review| review.grader).collect()
    }

    /// Every grader, in the order of their ids.
    pub fn graders(&self) -> Vec<GraderRecord<'_>> {
        let results = self.results();
        let graders = results.graders().into_iter();
        graders.map(|grader| GraderRecord { name: grader.id, record: grader.record, results }).collect()
    }

    /// The `grades.csv` that the commands write: of an essay assignment, or of all the peer-reviewed ones.
    pub fn grades_csv(&self, assignment: &str) -> Result<Vec<u8>> {
        let result = self.snapshot.result(assignment)?;
        let table = match result.basis {
            Basis::Text => essay_tables::grades_with_examples(result),
            _ => grades_table(self.results(), Selection::PeerReviewed),
        };
        let mut bytes = Vec::new();
        table.write_csv(&mut bytes)?;
        Ok(bytes)
    }

    /// Fills an assignment's grades into a platform's gradebook, given by its name and its bytes.
    pub fn gradebook(&self, assignment: &str, name: &str, bytes: &[u8], column: Option<&str>) -> Result<Filled> {
        let mut gradebook = Gradebook::new(name);
        gradebook.held.insert(name, bytes);
        gradebook.column = column.map(str::to_owned);
        Ok(self.snapshot.fill_gradebook(assignment, &gradebook)?.into())
    }

    /// The teacher's report: of an essay assignment, or of all the peer-reviewed ones.
    pub fn report(&self, assignment: &str) -> Result<String> {
        let selection = self.selection(assignment)?;
        let only = matches!(selection, Selection::Assignment(_)).then_some(assignment);
        Ok(html_report(self.results(), selection, &self.snapshot.import_diagnostics(only))?)
    }

    /// A zip with a text file for each student, which explains their grade and names no other student.
    pub fn explanations(&self, assignment: &str) -> Result<Vec<u8>> {
        self.snapshot.download(assignment, Download::Explanations)
    }
}
