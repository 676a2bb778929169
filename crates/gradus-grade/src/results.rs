//! The results of a whole class.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::graders::Record;
use gradus_core::measures::median;
use gradus_core::queue::{Choice, Policy};
use gradus_core::records::{Id, PublishedGrade};
use gradus_core::{Diagnostic, Records, SubmissionId};

use crate::assignment::{AssignmentResult, Fitted, Queued, SubmissionRef, index_among};
use crate::names::SharedNames;
use crate::outcome::Rules;
use crate::peers::PeerFit;
use crate::search::Query;
use crate::settings::Settings;
use crate::staff::Marker;

/// Every assignment of a class with its grades. It never changes, and a clone shares it.
#[derive(Clone, Debug, Default)]
pub struct Results(pub(crate) Arc<Contents>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub records: Records,
    /// False if grading started from a bare class, whose reviews the records then lack.
    pub records_have_reviews: bool,
    pub settings: Settings,
    pub seed: u64,
    pub shared_names: SharedNames,
    /// Nothing without a peer-reviewed submission.
    pub peers: Option<Arc<PeerFit>>,
    pub assignments: Vec<AssignmentResult>,
    pub diagnostics: Vec<Diagnostic>,
    pub markers: Vec<Marker>,
    pub students: OnceLock<Vec<Id>>,
}

/// One grader, over all peer-reviewed assignments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grader<'a> {
    /// Their id.
    pub id: &'a str,
    /// What to call them: see [`Results::person`].
    pub name: Cow<'a, str>,
    /// Their bias, agreement and flags.
    pub record: &'a Record,
}

/// One review that a grader gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GivenReview<'a> {
    /// What they reviewed.
    pub work: SubmissionRef<'a>,
    /// Their grade, on the peers' scale.
    pub grade: f64,
    /// The other reviews of that work that count, from the lowest up.
    pub other_grades: Vec<f64>,
    /// Whether the teacher has struck it out.
    pub is_struck_out: bool,
}

impl GivenReview<'_> {
    /// The median of the other reviews.
    pub fn others_median(&self) -> Option<f64> {
        median(self.other_grades.iter().copied())
    }

    /// The teacher's grade of that work, on the teacher's scale. An exception is none.
    pub fn teachers_grade(&self) -> Option<f64> {
        self.work.record().staff_grade.as_ref()?.teaching_grade()
    }
}

impl Results {
    /// How each of the staff marks, in the order of their names. Empty unless two or more have graded.
    pub fn markers(&self) -> &[Marker] {
        &self.0.markers
    }

    /// The records that were graded, with the staff's grades moderated if they name a standard.
    pub fn records(&self) -> &Records {
        &self.0.records
    }

    /// The settings that they were graded with.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The seed of the run.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// One result for each assignment, in the order of their names.
    pub fn assignments(&self) -> &[AssignmentResult] {
        &self.0.assignments
    }

    /// The assignment of this name.
    pub fn assignment(&self, name: &str) -> Option<&AssignmentResult> {
        let index = self.assignments().binary_search_by(|assignment| assignment.name.as_str().cmp(name)).ok()?;
        Some(&self.assignments()[index])
    }

    /// One submission of one assignment.
    pub fn get(&self, assignment: &str, submission: &str) -> Option<SubmissionRef<'_>> {
        self.assignment(assignment)?.get(submission)
    }

    /// The notes and warnings of all fits, each once.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The fit that all peer-reviewed assignments share. Nothing if there is none with a submission.
    pub fn peers(&self) -> Option<&PeerFit> {
        self.0.peers.as_deref()
    }

    /// The submission that has this id in [`PeerFit::class`].
    pub fn of_class(&self, id: SubmissionId) -> Option<SubmissionRef<'_>> {
        let roster = self.peers()?.class().roster();
        if id.index() >= roster.submissions().len() {
            return None;
        }
        let assignment = self.assignment(roster.submission_name(id).0)?;
        let Fitted::Reviews { ids, .. } = &assignment.fitted else { return None };
        Some(SubmissionRef { assignment, submission: &assignment.submissions[index_among(ids, id)?] })
    }

    /// What to call a person: their name, followed by their id if another has the same name; or their id alone.
    pub fn person<'a>(&'a self, id: &'a str) -> Cow<'a, str> {
        self.0.shared_names.person(self.records(), id)
    }

    /// What to call a submission among all of the class: `ana`, or `hw1/ana` if there are several assignments.
    pub fn label(&self, work: SubmissionRef<'_>) -> String {
        let name = work.submission.name_or_id();
        if self.assignments().len() == 1 { name.to_owned() } else { format!("{}/{name}", work.assignment.name) }
    }

    /// The submissions that a text stands for: an id, an author's id or address, or `assignment/id`. Failing those, it
    /// is searched for in the authors' names.
    pub fn find(&self, text: &str) -> Vec<SubmissionRef<'_>> {
        let by_id = self.find_by(text, |wanted| {
            let lower_case = wanted.to_lowercase();
            move |id: &str| {
                let address = self.records().people.get(id).and_then(|person| person.address.as_deref());
                id == wanted || (id.contains('@') && id == lower_case) || address == Some(&lower_case)
            }
        });
        if !by_id.is_empty() {
            return by_id;
        }
        self.find_by(text, |wanted| {
            let query = Query::new(wanted);
            move |id: &str| {
                let name = self.records().people.get(id).and_then(|person| person.name.as_deref());
                !query.is_empty() && name.is_some_and(|name| query.matches(name))
            }
        })
    }

    /// What [`find`](Self::find) gives, if that is anything.
    ///
    /// # Errors
    /// The text stands for no submission. The message has an example of one that does.
    pub fn require_work(&self, text: &str) -> Result<Vec<SubmissionRef<'_>>, Diagnostic> {
        let found = self.find(text);
        if !found.is_empty() {
            return Ok(found);
        }
        let first = self.assignments().iter().flat_map(AssignmentResult::iter).next();
        let example = first.map(|work| self.label(work)).unwrap_or_default();
        let error =
            Diagnostic::error(Kind::Identity, format!("{} is no submission or author of this class", quoted(text)));
        Err(error.with_advice(format!("give an id or a name such as {}", quoted(&example))))
    }

    /// `matcher` turns what is wanted into a test of a submission's or an author's id.
    fn find_by<'t, M: Fn(&str) -> bool>(
        &self,
        text: &'t str,
        matcher: impl Fn(&'t str) -> M,
    ) -> Vec<SubmissionRef<'_>> {
        let matches_whole = matcher(text);
        let mut found = Vec::new();
        for assignment in self.assignments() {
            let rest = text.strip_prefix(&assignment.name).and_then(|rest| rest.strip_prefix('/'));
            let matches_rest = rest.map(&matcher);
            let matches = |id: &Id| matches_whole(id) || matches_rest.as_ref().is_some_and(|matches| matches(id));
            for (work, record) in assignment.iter().zip(assignment.record().submissions.values()) {
                if matches(&work.submission.id) || record.authors.iter().any(matches) {
                    found.push(work);
                }
            }
        }
        found
    }

    /// Up to `count` peer-reviewed submissions of any assignment for the teacher to grade, the most useful first.
    pub fn queue(&self, policy: Policy, count: usize) -> Vec<Queued<'_>> {
        // The model takes work that is zeroed, excused or graded as an exception for ungraded.
        let works = self.assignments().iter().flat_map(AssignmentResult::iter);
        let closed = works.filter(|work| work.is_exception() || !work.record().adjustments.is_empty()).count();
        self.open_choices(policy, count.saturating_add(closed)).take(count).collect()
    }

    /// The same [`queue`](Self::queue), held to one assignment.
    pub fn queue_in(&self, assignment: &str, policy: Policy, count: usize) -> Vec<Queued<'_>> {
        let all = self.assignments().iter().map(|assignment| assignment.submissions.len()).sum();
        self.open_choices(policy, all).filter(|queued| queued.work.assignment.name == assignment).take(count).collect()
    }

    fn open_choices(&self, policy: Policy, count: usize) -> impl Iterator<Item = Queued<'_>> {
        let choices = self.peers().map(|peers| peers.choose(policy, count)).unwrap_or_default();
        choices.into_iter().filter_map(|choice| self.queued(choice)).filter(|queued| queued.work.submission.is_open())
    }

    /// A choice among [`PeerFit::class`] as an entry of a queue.
    pub fn queued(&self, choice: Choice) -> Option<Queued<'_>> {
        Some(Queued { work: self.of_class(choice.submission)?, reason: choice.reason.into() })
    }

    /// Everyone who gave a review that counts, in the order of their ids. The records are worked out on first use.
    pub fn graders(&self) -> Vec<Grader<'_>> {
        let Some(peers) = self.peers() else { return Vec::new() };
        peers.graders().iter().map(|record| self.named_grader(peers, record)).collect()
    }

    /// The grader with this id.
    pub fn grader(&self, id: &str) -> Option<Grader<'_>> {
        let peers = self.peers()?;
        let grader = peers.class().roster().grader(id)?;
        Some(self.named_grader(peers, &peers.graders()[grader.index()]))
    }

    fn named_grader<'a>(&'a self, peers: &'a PeerFit, record: &'a Record) -> Grader<'a> {
        let id = peers.class().roster().grader_name(record.grader);
        Grader { id, name: self.person(id), record }
    }

    /// The reviews that a grader gave, struck ones too, by assignment and submission.
    pub fn reviews_by(&self, grader: &str) -> Vec<GivenReview<'_>> {
        let mut given = Vec::new();
        for work in self.assignments().iter().flat_map(AssignmentResult::iter) {
            let counted = work.reviews().find(|review| review.grader == grader).map(|review| review.grade);
            let struck = || work.record().struck_reviews.iter().find(|review| *review.grader == *grader)?.grade;
            let Some(grade) = counted.or_else(struck) else { continue };
            let mut other_grades: Vec<f64> =
                work.reviews().filter(|other| other.grader != grader).map(|other| other.grade).collect();
            other_grades.sort_by(f64::total_cmp);
            given.push(GivenReview { work, grade, other_grades, is_struck_out: counted.is_none() });
        }
        given
    }

    /// The same fits with other published grades. `published` is asked about each assignment's name and submission's id.
    #[must_use]
    pub fn with_published(self, mut published: impl FnMut(&str, &str) -> Option<PublishedGrade>) -> Self {
        let mut contents = Arc::unwrap_or_clone(self.0);
        for assignment in &mut contents.assignments {
            let letters = contents.settings.letters.as_ref();
            let rules = Rules { scale: assignment.scale, has_step: assignment.step.is_some(), letters };
            let records = Arc::make_mut(&mut assignment.record).submissions.values_mut();
            for (submission, record) in assignment.submissions.iter_mut().zip(records) {
                record.published = published(&assignment.name, &submission.id).map(Box::new);
                rules.apply(submission, record);
            }
            contents.records.assignments.insert(assignment.name.clone(), Arc::clone(&assignment.record));
        }
        Self(Arc::new(contents))
    }
}
