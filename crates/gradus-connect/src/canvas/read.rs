//! An assignment's submissions, peer reviews and rubric, put together by student.

use std::collections::{HashMap, HashSet};

use gradus_core::Scale;
use gradus_core::diagnostic::quoted;
use gradus_core::records::{Criterion, Person, Rubric};

use super::answers::{self, PeerReview, Submission};
use super::assignment::{Assignment, PEER_REVIEWS, SUBMISSIONS, without_repeats};
use crate::api::{Assessment, Contents, Group, RemoteFile, RemoteWork, Role, StudentPart, add_criterion, points_on};
use crate::error::{ConnectError, Result};
use crate::json::{Answers, Key, unexpected};

const RUBRIC: &str = "the rubric";

/// A rubric's criteria, with Canvas's ids.
#[derive(Default)]
struct Form {
    criteria: Vec<Criterion>,
    ids: Vec<String>,
    /// Those whose points make up the score. One that nobody gave points on is not among them.
    summed: Vec<Criterion>,
}

impl Assignment {
    pub fn read_contents(&self) -> Result<Contents> {
        let options = &self.settings.options;
        let mut answers = Answers::default();
        let submissions = without_repeats(answers.keep(SUBMISSIONS, self.submissions()?)?);
        let assessments = self.assessments(&submissions, &mut answers)?;
        let reviews: Vec<PeerReview> =
            if options.peer_reviews.0 { answers.keep(PEER_REVIEWS, self.peer_reviews()?)? } else { Vec::new() };

        let form = self.form(&assessments);
        let mut assessments_of: HashMap<&Key, Vec<Assessment>> = HashMap::new();
        for assessment in &assessments {
            if let Some((submission, read)) = assessment.artifact_id.as_ref().zip(form.read(assessment)) {
                assessments_of.entry(submission).or_default().push(read);
            }
        }
        let mut asked_of: HashMap<&Key, Vec<Assessment>> = HashMap::new();
        for review in &reviews {
            asked_of.entry(&review.user_id).or_default().push(without_points(review));
        }

        let mut contents = Contents { answers, teacher: self.client.teacher()?, ..Contents::default() };
        for submission in &submissions {
            let mut part = self.part(submission);
            // Of each assessor's, the one with points counts.
            part.assessments = asked_of.remove(&submission.user_id).unwrap_or_default();
            part.assessments.extend(assessments_of.remove(&submission.id).unwrap_or_default());
            add_comments(&mut part);
            contents.students.push(part);
            contents.people.extend(person(submission).map(|person| (submission.user_id.clone(), person)));
        }
        let top = options.rubric_settings.as_ref().and_then(|rubric| rubric.points_possible.0);
        contents.peer_scale = top.and_then(|top| Scale::new(0.0, top).ok());
        contents.rubric = form.criteria;
        Ok(contents)
    }

    /// Those of this assignment's submissions. The others are of other assignments with the same rubric.
    fn assessments(&self, submissions: &[Submission], answers: &mut Answers) -> Result<Vec<answers::Assessment>> {
        let Some(rubric) = &self.settings.options.rubric_settings else { return Ok(Vec::new()) };
        let path = format!("courses/{}/rubrics/{}", self.course, rubric.id);
        let query = [("include[]", "assessments"), ("include[]", "associations"), ("style", "full")];
        let answer = self.client.get(RUBRIC, &path, &query).map_err(|error| match error {
            ConnectError::Forbidden(_) => ConnectError::Forbidden(format!(
                "Canvas does not give the rubric of {}, which has the points: check that you may manage rubrics, \
                 and that it is on the course's Rubrics page",
                quoted(&self.settings.name)
            )),
            other => other,
        })?;
        let rubric: answers::Rubric = answers.keep(RUBRIC, answer)?;
        if rubric.id.is_none() && rubric.assessments.is_none() {
            return Err(unexpected(RUBRIC, "it is no rubric"));
        }

        let own: HashSet<&Key> = submissions.iter().map(|submission| &submission.id).collect();
        let is_own = |assessment: &answers::Assessment| {
            ["", "Submission"].contains(&assessment.artifact_type.0.as_str())
                && assessment.artifact_id.as_ref().is_some_and(|id| own.contains(id))
        };
        Ok(rubric.assessments.into_iter().flatten().filter(is_own).collect())
    }

    fn form(&self, assessments: &[answers::Assessment]) -> Form {
        let ratings = assessments.iter().flat_map(|assessment| assessment.data.iter().flatten());
        let scored = ratings.filter(|rating| rating.points.0.is_some());
        let ever_scored: HashSet<&String> = scored.map(|rating| &rating.criterion_id.0).collect();

        let mut form = Form::default();
        for line in self.settings.options.rubric.iter().flatten() {
            let criterion = add_criterion(&mut form.criteria, &line.description.0);
            criterion.scale = line.points.0.and_then(|top| Scale::new(0.0, top).ok());
            if !line.ignore_for_scoring.0 && criterion.scale.is_some() && ever_scored.contains(&line.id.0) {
                form.summed.push(criterion.clone());
            }
            form.ids.push(line.id.0.clone());
        }
        form
    }

    fn part(&self, submission: &Submission) -> StudentPart {
        let details = &submission.details;
        let mut part = StudentPart::new(self.cell(submission));
        let group_name = details.group.as_ref().map(|group| group.name.0.clone()).unwrap_or_default();
        part.group = part.cell.shared_with.clone().map(|id| Group { id, name: group_name });

        let file = |attachment: &answers::Attachment| RemoteFile {
            version: attachment.id.to_string(),
            name: attachment.display_name.0.clone(),
            bytes: attachment.size.0.map(|size| size as u64),
            address: attachment.url.0.clone(),
        };
        // An address comes with a picture of its page, and a quiz with a line about itself.
        let kind = details.submission_type.0.as_str();
        let work = RemoteWork {
            typed: if kind == "online_quiz" { String::new() } else { details.body.0.clone() },
            link: details.url.0.clone(),
            files: details.attachments.iter().flatten().filter(|_| kind != "online_url").map(file).collect(),
            ..RemoteWork::default()
        };
        let has_work = !kind.is_empty() || !work.typed.is_empty() || !work.files.is_empty();
        part.work = has_work.then_some(work);
        part
    }
}

impl Form {
    /// Nothing for an assessment by nobody.
    fn read(&self, assessment: &answers::Assessment) -> Option<Assessment> {
        let mut points = Vec::new();
        for (criterion, id) in self.criteria.iter().zip(&self.ids) {
            let rating = assessment.data.iter().flatten().find(|rating| rating.criterion_id.0 == *id);
            let comment = rating.map_or("", |rating| &rating.comments.0);
            if self.summed.contains(criterion) {
                points.push(points_on(criterion, rating.and_then(|rating| rating.points.0), comment));
            } else if !comment.trim().is_empty() {
                points.push(points_on(criterion, None, comment));
            }
        }

        let score = assessment.score.0.ok_or_else(|| "it has comments and no points".to_owned());
        // Canvas sums a half-filled rubric, and takes points above a criterion's maximum.
        let fault = Rubric::new(&self.summed).and_then(|rubric| rubric.total(&points).err());
        let students_score = fault.map_or_else(|| score.clone(), |fault| Err(fault.message));
        let (role, grade) = match assessment.assessment_type.as_str() {
            "peer_review" => (Role::Peer, students_score),
            "self_assessment" => (Role::Author, students_score),
            "grading" => (Role::Staff, score),
            other => (Role::Staff, Err(format!("its type is {}, which is no final grade", quoted(other)))),
        };
        let order = (assessment.artifact_attempt.whole().unwrap_or_default(), assessment.id.rank());
        Some(Assessment { role, points, order, ..Assessment::new(assessment.assessor_id.clone()?, grade) })
    }
}

fn without_points(review: &PeerReview) -> Assessment {
    let reason = if review.workflow_state.0 == "assigned" { "assigned, not done" } else { "done without the rubric" };
    Assessment::new(review.assessor_id.clone(), Err(reason.to_owned()))
}

/// A peer's comment is one whose author is an assessor of the submission. An author's own is a reply, and no review.
fn add_comments(part: &mut StudentPart) {
    for assessment in part.assessments.iter_mut().filter(|assessment| assessment.role == Role::Peer) {
        let own = part.cell.comments.iter().filter(|comment| comment.author.as_ref() == Some(&assessment.assessor));
        assessment.comment = own.map(|comment| comment.text.as_str()).collect::<Vec<_>>().join("\n\n");
    }
}

fn person(submission: &Submission) -> Option<Person> {
    let user = submission.details.user.as_ref()?;
    let mut person = Person::default();
    person.name = [&user.name.0, &user.display_name.0].into_iter().find(|name| !name.is_empty()).cloned();
    person.address = Some(user.login_id.0.to_lowercase()).filter(|login| login.contains('@'));
    for (kind, id) in [("username", &user.login_id.0), ("id number", &user.sis_user_id.0)] {
        if !id.is_empty() {
            person.other_ids.insert(kind.to_owned(), id.clone());
        }
    }
    Some(person)
}
