//! A workshop's submissions, assessments and forms, put together by student.

use std::collections::{BTreeMap, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_io::{editor_text, html_text};
use serde_json::{Value, json};

use super::Workshop;
use super::answers::{self, Assessments, Submission};
use crate::api::{Assessment, Contents, RemoteWork, StudentPart};
use crate::error::Result;
use crate::json::{Answers, Key};
use crate::moodle::form::Form;

const ASSESSMENTS: &str = "mod_workshop_get_submission_assessments";
const FORM: &str = "mod_workshop_get_assessment_form_definition";

impl Workshop {
    pub(super) fn read_contents(&self) -> Result<Contents> {
        self.require_rights(&["canviewallassessments", "canviewreviewernames"], "see every review with its reviewer")?;
        let mut answers = Answers::default();
        let submissions = self.submissions(&mut answers)?;
        let calls: Vec<Value> =
            submissions.iter().map(|submission| json!({ "submissionid": submission.id.to_json() })).collect();
        let answer = self.client().read_each("reading the reviews", ASSESSMENTS, &calls)?;
        let assessments: Vec<Assessments> = answers.keep(ASSESSMENTS, answer)?;

        let done: Vec<&answers::Assessment> = assessments
            .iter()
            .flat_map(|list| &list.assessments)
            .filter(|assessment| assessment.grade.0.is_some())
            .collect();
        let forms = self.forms(&done, &mut answers)?;
        let rubric =
            done.iter().find_map(|assessment| forms.get(&assessment.id)).map(Form::criteria).unwrap_or_default();

        let mut parts = BTreeMap::new();
        for (submission, list) in submissions.iter().zip(&assessments) {
            let mut part = StudentPart::new(self.cell(submission));
            part.work = Some(work(submission));
            for assessment in &list.assessments {
                let points = forms.get(&assessment.id).map(|form| form.points(&rubric, &self.settings.strategy.0));
                part.assessments
                    .push(Assessment { points: points.unwrap_or_default(), ..self.assessment(assessment)? });
            }
            parts.insert(submission.authorid.clone(), part);
        }

        let mut contents = Contents { rubric, answers, ..self.enrolment.contents(parts)? };
        if forms.len() < done.len() {
            let message = format!(
                "Moodle does not give the criteria of {} reviews, so only their totals count",
                done.len() - forms.len()
            );
            contents.diagnostics.push(Diagnostic::warning(Kind::Missing, message));
        }
        Ok(contents)
    }

    /// The forms that Moodle gives, by their assessments.
    fn forms(&self, assessments: &[&answers::Assessment], answers: &mut Answers) -> Result<HashMap<Key, Form>> {
        let calls: Vec<Value> =
            assessments.iter().map(|assessment| json!({ "assessmentid": assessment.id.to_json() })).collect();
        let mut by_assessment = serde_json::Map::new();
        self.client().call_each("reading the criteria", FORM, &calls, |index, outcome| {
            by_assessment.extend(outcome.ok().map(|form| (assessments[index].id.to_string(), form)));
        })?;
        answers.keep(FORM, by_assessment.into())
    }

    fn assessment(&self, assessment: &answers::Assessment) -> Result<Assessment> {
        let grade = match assessment.grade.0 {
            None => Err("allocated, not assessed"),
            Some(_) if assessment.weight.0 == Some(0.0) => Err("its weight is 0"),
            Some(_) if self.settings.strategy.0 == "comments" => {
                Err("the workshop's strategy gives every review full marks")
            }
            Some(percent) => Ok(self.in_points(percent)),
        };
        let time = assessment.timemodified.whole().filter(|&time| time > 0);
        Ok(Assessment {
            role: self.enrolment.role_of(&assessment.reviewerid)?,
            comment: editor_text(&assessment.feedbackauthor.0),
            time,
            order: (time.unwrap_or_default(), assessment.id.rank()),
            ..Assessment::new(assessment.reviewerid.clone(), grade.map_err(str::to_owned))
        })
    }
}

fn work(submission: &Submission) -> RemoteWork {
    let details = &submission.details;
    RemoteWork {
        title: html_text(&details.title.0),
        typed: details.content.0.clone(),
        files: details.attachmentfiles.iter().map(|file| file.remote(&submission.id)).collect(),
        ..RemoteWork::default()
    }
}
