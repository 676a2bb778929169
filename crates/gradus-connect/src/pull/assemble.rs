//! Makes one submission of each student's or group's part.

use std::collections::BTreeMap;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Adjustment, Assignment, Change, Id, Person, Review, Submission};
use gradus_core::{Diagnostic, Scale, Scales};

use super::Pulled;
use super::files::Downloader;
use crate::activity::Activity;
use crate::api::{Assessment, Contents, Role, StudentPart};
use crate::error::Result;
use crate::json::Key;
use crate::known::{Ids, Known};
use crate::ledger::Ledger;

pub(super) struct Assembler<'a> {
    pub activity: &'a Activity,
    pub contents: &'a Contents,
    pub scales: Scales,
    pub ids: Ids<'a>,
    pub ledger: Ledger,
    known: &'a Known,
    pulled: Pulled,
}

impl<'a> Assembler<'a> {
    pub fn new(activity: &'a Activity, scale: Scale, contents: &'a Contents, known: &'a Known) -> Self {
        Self {
            activity,
            contents,
            scales: Scales::new(contents.peer_scale.unwrap_or(scale), scale),
            ids: Ids::new(activity, known, &contents.people),
            ledger: Ledger::new(&known.deliveries, scale.max()),
            known,
            pulled: Pulled { diagnostics: contents.diagnostics.clone(), ..Pulled::default() },
        }
    }

    pub fn assemble(mut self) -> Result<Pulled> {
        let mut assignment = Assignment::new(self.scales);
        assignment.has_essays = !self.activity.is_peer_reviewed;
        assignment.rubric.clone_from(&self.contents.rubric);

        let authors_by_submission = self.authors_by_submission();
        let works =
            authors_by_submission.values().filter_map(|authors| authors.iter().find_map(|part| part.work.as_ref()));
        let mut downloader = Downloader::new(self.activity, &self.known.files, works);
        for (id, authors) in &authors_by_submission {
            let mut submission = self.submission(id, authors);
            if let Some(remote) = authors.iter().find_map(|part| part.work.as_ref()) {
                let (work, faults) = downloader.work(remote)?;
                submission.work = Some(work);
                faults.into_iter().for_each(|fault| self.skip(Kind::UnreadableFile, id, None, &fault));
            } else if let Some(reason) = authors.iter().find_map(|part| part.unfinished) {
                self.skip(Kind::NoGrade, id, None, reason);
            }
            if authors[0].group.is_some() {
                assignment.groups.extend(submission.authors.iter().map(|author| (author.clone(), id.clone())));
            }
            assignment.submissions.insert(id.clone(), submission);
        }

        if self.ids.hides_authors() {
            let message = "its grading is anonymous, so the work goes by codes, and counts toward nobody's total";
            let note =
                Diagnostic::warning(Kind::Interpretation, message).with_advice("pull again once the names are shown");
            self.pulled.diagnostics.push(note);
        } else {
            self.describe_people(&authors_by_submission);
        }
        self.pulled.deliveries =
            self.contents.students.iter().filter_map(|part| self.ledger.settle(&part.cell)).collect();
        self.pulled.records.assignments.insert(self.activity.name.clone(), assignment.into());
        Ok(Pulled { downloaded: downloader.downloaded, files: downloader.files, ..self.pulled })
    }

    /// No list is empty.
    fn authors_by_submission(&self) -> BTreeMap<Id, Vec<&'a StudentPart>> {
        let mut authors: BTreeMap<Id, Vec<&StudentPart>> = BTreeMap::new();
        for part in &self.contents.students {
            let id = match &part.group {
                Some(group) => self.ids.group_submission(&group.id),
                None => self.ids.own_submission(&part.cell.user),
            };
            authors.entry(id).or_default().push(part);
        }
        authors
    }

    fn describe_people(&mut self, authors_by_submission: &BTreeMap<Id, Vec<&StudentPart>>) {
        let people = &mut self.pulled.records.people;
        for (user, person) in &self.contents.people {
            let mut person = person.clone();
            person.other_ids.insert(self.activity.platform.id_kind(), user.to_string());
            people.insert(self.ids.person(user), person);
        }
        for (id, authors) in authors_by_submission {
            let group = authors[0].group.as_ref().filter(|group| !group.name.is_empty());
            people.extend(group.map(|group| (id.clone(), Person::named(&group.name))));
        }
    }

    /// All but the work itself.
    fn submission(&mut self, id: &Id, authors: &[&StudentPart]) -> Submission {
        let mut submission = Submission::default();
        for author in authors.iter().map(|part| self.ids.author(&part.cell.user)).filter(|author| author != id) {
            submission.add_author(author);
        }

        let assessments = self.latest_assessments(id, authors);
        for assessment in assessments.iter().filter(|assessment| assessment.role != Role::Staff) {
            let is_own = authors.iter().any(|part| part.cell.user == assessment.assessor);
            submission.set_review(self.review(id, assessment, is_own));
        }
        submission.staff_grade = self.staff_grade(id, authors, &assessments).map(Box::new);

        let platform = self.activity.platform;
        if authors.iter().all(|part| part.cell.is_excused) {
            submission.adjustments = [Adjustment::new(Change::Excused, &format!("on {platform}"))].into();
        } else if authors.iter().any(|part| part.cell.is_excused) {
            let reason = format!("a member is excused on {platform}, but here the whole group gets one grade");
            self.skip(Kind::Group, id, None, &reason);
        }
        submission
    }

    /// Each assessor's one that counts. A group's members have copies of each.
    fn latest_assessments<'p>(&mut self, id: &Id, authors: &[&'p StudentPart]) -> Vec<&'p Assessment> {
        let mut by_assessor: BTreeMap<&Key, Vec<&Assessment>> = BTreeMap::new();
        for assessment in authors.iter().flat_map(|part| &part.assessments) {
            by_assessor.entry(&assessment.assessor).or_default().push(assessment);
        }
        let mut latest = Vec::new();
        for (assessor, mut rivals) in by_assessor {
            rivals.sort_by_key(|assessment| (assessment.grade.is_ok(), assessment.order));
            let Some(chosen) = rivals.pop() else { continue };
            if rivals.iter().any(|other| other.grade.is_ok() && other.grade != chosen.grade) {
                self.skip(Kind::Superseded, id, Some(assessor), "a later assessment replaces an earlier one");
            }
            latest.push(chosen);
        }
        latest
    }

    fn review(&mut self, id: &Id, assessment: &Assessment, is_own: bool) -> Review {
        let grade = self.checked_grade(id, assessment);
        // An author's own id on a self-review would tell whose anonymous work it is.
        let grader = if is_own { self.ids.author(&assessment.assessor) } else { self.ids.person(&assessment.assessor) };
        let mut review = Review::new(grader, grade);
        review.is_self_review = assessment.role == Role::Author;
        review.points = assessment.points.as_slice().into();
        review.comment = Some(assessment.comment.trim()).filter(|comment| !comment.is_empty()).map(Into::into);
        review.time = assessment.time;
        review
    }

    /// An assessment's grade, unless it has none on the peers' scale. That is listed.
    pub fn checked_grade(&mut self, id: &Id, assessment: &Assessment) -> Option<f64> {
        let reason = match &assessment.grade {
            Ok(grade) if self.scales.peer.contains(*grade) => return Some(*grade),
            Ok(grade) => format!("its {grade} points are outside {}", self.scales.peer),
            Err(reason) => reason.clone(),
        };
        self.skip(Kind::NoGrade, id, Some(&assessment.assessor), &reason);
        None
    }

    /// Lists something of a submission that is not in the records.
    pub fn skip(&mut self, kind: Kind, submission: &Id, assessor: Option<&Key>, reason: &str) {
        let assessor = assessor.filter(|_| !self.ids.hides_authors());
        let by = assessor.map(|assessor| format!(" by {}", quoted(&self.ids.person(assessor)))).unwrap_or_default();
        self.pulled.diagnostics.push(Diagnostic::skipped(kind, format!("{}{by}: {reason}", quoted(submission))));
    }
}
