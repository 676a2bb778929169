//! The rows of an ORA data report.

use std::collections::{BTreeMap, HashMap, HashSet};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_core::records::{Points, Work};
use serde_json::Value;

use super::blocks::{Assessment, assessments};
use super::rubric::Rubric;
use crate::file::{Line, Sheet, items};
use crate::findings::Findings;
use crate::formats::shared::{incomplete, read_as};
use crate::html::editor_text;
use crate::rows::{Entry, FileKind, Role, Rows};
use crate::{cells, times};

#[derive(Default)]
pub(crate) struct Files {
    pub reports: Vec<Sheet>,
    pub summaries: Vec<Sheet>,
}

/// The work that the summaries call cancelled, by its problem's location and its author's anonymous id. It is there
/// under the empty location too, for a report that has none.
type Cancelled<'a> = HashSet<(&'a str, &'a str)>;

impl Files {
    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
        if let Some(summary) = self.summaries.first().filter(|_| self.reports.is_empty()) {
            let advice = "give the ORA data report, from Instructor > Data Download";
            return Err(incomplete(&summary.path, "the ORA summary holds no reviews", advice));
        }
        let mut cancelled = Cancelled::new();
        for summary in &self.summaries {
            let [location, student, status] = ["block_name", "student_id", "status"].map(|name| summary.column(name));
            for line in summary.lines.iter().filter(|line| line.get(status) == "cancelled") {
                cancelled.insert((line.get(location), line.get(student)));
                cancelled.insert(("", line.get(student)));
            }
        }
        self.reports.iter().try_for_each(|report| read_report(report, &cancelled, rows, findings))
    }
}

/// One row of a report.
struct Submission<'a> {
    line: &'a Line,
    location: &'a str,
    problem_name: &'a str,
    /// A number for each student and problem.
    item: &'a str,
    username: &'a str,
    anonymous_id: &'a str,
    time: &'a str,
    response: &'a str,
    /// The platform's own aggregate.
    points_earned: Option<f64>,
    points_possible: Option<f64>,
    assessments: Vec<Assessment<'a>>,
}

impl<'a> Submission<'a> {
    fn in_line(sheet: &Sheet, line: &'a Line) -> Self {
        let cell = |name: &str| line.get(sheet.column(name));
        Self {
            line,
            location: cell("location"),
            problem_name: cell("problem_name"),
            item: cell("item_id"),
            username: cell("username"),
            anonymous_id: cell("anonymized_student_id"),
            time: cell("date/time_response_submitted"),
            response: cell("response"),
            points_earned: cells::value(cell("final_score_points_earned")),
            points_possible: cells::value(cell("final_score_points_possible")),
            assessments: assessments(cell("assessment_details"), cell("assessment_scores")),
        }
    }

    /// Tells which of one student's submissions is the later.
    fn order(&self) -> (Option<i64>, Option<i64>) {
        (times::read(self.time)[0], self.assessments.first().map(|assessment| assessment.id))
    }

    /// Cancelled work has no mark but a final score of 0 that its assessments cannot have given.
    fn looks_cancelled(&self, rubric: &Rubric<'_>) -> bool {
        if self.points_earned != Some(0.0) {
            return false;
        }
        let scores_of = |assessment: &Assessment<'_>| -> Vec<f64> {
            rubric.points(assessment).iter().flatten().map(|points| points.points.unwrap_or(0.0)).collect()
        };
        let by = |role: Role| self.assessments.iter().filter(move |assessment| assessment.role == Some(role));
        if let Some(staff) = by(Role::Teacher).max_by_key(|assessment| (assessment.time, assessment.id)) {
            return scores_of(staff).iter().sum::<f64>() > 0.0;
        }
        let peers: Vec<Vec<f64>> = by(Role::Peer).map(scores_of).collect();
        let criterion_count = peers.first().map_or(0, Vec::len);
        (0..criterion_count).any(|criterion| peers.iter().all(|scores| scores.get(criterion) > Some(&0.0)))
    }

    /// The response is JSON, `{"parts": [{"text": …}]}`. In any other form it is kept as it stands.
    fn text(&self) -> String {
        let Ok(response) = serde_json::from_str::<Value>(self.response) else { return self.response.to_owned() };
        let texts = items(&response["parts"]).iter().chain([&response]).filter_map(|part| part["text"].as_str());
        texts.map(editor_text).collect::<Vec<_>>().join("\n\n")
    }
}

fn usual_rubric<'a>(submissions: &[Submission<'a>]) -> Rubric<'a> {
    Rubric::usual(submissions.iter().flat_map(|submission| &submission.assessments))
}

fn read_report(
    sheet: &Sheet,
    cancelled: &Cancelled<'_>,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let details_column = sheet.column("assessment_details");
    let mut problems: BTreeMap<&str, Vec<Submission<'_>>> = BTreeMap::new();
    for line in &sheet.lines {
        let submission = Submission::in_line(sheet, line);
        if submission.assessments.is_empty() && !line.get(details_column).is_empty() {
            let error = Diagnostic::error(Kind::BadValue, "its assessments cannot be read").at(sheet.place(line));
            findings.add(error.with_advice("give the report as it was downloaded"));
        }
        problems.entry(submission.location).or_default().push(submission);
    }
    if let Some(submissions) = problems.get("").filter(|_| sheet.column("location").is_none()) {
        refuse_mixed(sheet, submissions)?;
    }
    findings.add(read_as(&sheet.path, "an Open edX ORA data report"));
    let has_usernames = sheet.column("username").is_some();
    rows.read_file(&sheet.path, FileKind::Export, findings, |rows, findings| {
        for (&location, submissions) in &problems {
            let name = submissions[0].problem_name;
            let is_shared = problems.values().filter(|other| other[0].problem_name == name).count() > 1;
            let assignment = if name.is_empty() || is_shared { location } else { name };
            let problem = Problem { assignment, rubric: usual_rubric(submissions), has_usernames };
            problem.read(submissions, cancelled, rows, findings);
        }
    });
    Ok(())
}

/// An old report does not say which problem a row is of. Rows of two show by their maximum, item or rubric.
fn refuse_mixed(sheet: &Sheet, submissions: &[Submission<'_>]) -> Result<(), Diagnostic> {
    let rubric = usual_rubric(submissions);
    let mut first_top = None;
    let mut items_by_student = HashMap::new();
    for submission in submissions {
        let top = submission.points_possible.filter(|&top| top > 0.0);
        first_top = first_top.or(top);
        let has_other_top = top.is_some() && top != first_top;
        let has_other_item =
            *items_by_student.entry(submission.anonymous_id).or_insert(submission.item) != submission.item;
        if has_other_top
            || has_other_item
            || submission.assessments.iter().any(|assessment| rubric.is_foreign(assessment))
        {
            return Err(Diagnostic::error(Kind::Assignment, "this old report mixes problems and has no `Location`")
                .at(sheet.place(submission.line))
                .with_advice("generate it anew, or keep one problem's rows"));
        }
    }
    Ok(())
}

/// One assignment of a report.
struct Problem<'a> {
    assignment: &'a str,
    rubric: Rubric<'a>,
    has_usernames: bool,
}

impl Problem<'_> {
    fn id<'b>(&self, username: &'b str, anonymous_id: &'b str) -> &'b str {
        if self.has_usernames && !username.is_empty() { username } else { anonymous_id }
    }

    fn read(
        &self,
        submissions: &[Submission<'_>],
        cancelled: &Cancelled<'_>,
        rows: &mut Rows,
        findings: &mut Findings,
    ) {
        let mut latest = HashMap::new();
        for submission in submissions {
            rows.out_of(self.assignment, submission.points_possible);
            let order =
                latest.entry(self.id(submission.username, submission.anonymous_id)).or_insert(submission.order());
            *order = submission.order().max(*order);
        }
        for submission in submissions {
            let author = self.id(submission.username, submission.anonymous_id);
            let is_cancelled = cancelled.contains(&(submission.location, submission.anonymous_id))
                || submission.looks_cancelled(&self.rubric);
            let why_dropped = if latest[author] > submission.order() {
                Some("the student submitted again later")
            } else {
                is_cancelled.then_some("staff cancelled the submission")
            };
            for entry in self.entries(submission, author) {
                match why_dropped {
                    Some(reason) => rows.leave_out(entry, reason, findings),
                    None => rows.add(entry, findings),
                }
            }
            let text = submission.text();
            if why_dropped.is_none() && !text.is_empty() {
                rows.set_work(self.assignment, author, Work::new(text));
            }
        }
    }

    fn entries<'b>(&'b self, submission: &Submission<'b>, author: &'b str) -> Vec<Entry<'b>> {
        let assignment = self.assignment;
        let row = submission.line.row;
        if submission.assessments.is_empty() {
            return vec![Entry {
                assignment,
                ..Entry::new(row, author, "", Err("it has no assessment yet".to_owned()))
            }];
        }
        let entry = |assessment: &Assessment<'b>| {
            let points = match assessment.role {
                Some(_) => self.rubric.points(assessment),
                None => Err("it is by no peer, author or staff".to_owned()),
            };
            let sum = |points: &Vec<Points>| points.iter().filter_map(|points| points.points).sum::<f64>().into();
            let grade = points.as_ref().map(sum).map_err(String::clone);
            let entry = Entry {
                assignment,
                role: assessment.role.unwrap_or(Role::Peer),
                time: assessment.time,
                sequence: assessment.id,
                comment: assessment.comment,
                ..Entry::new(row, author, self.id(assessment.username, assessment.anonymous_id), grade)
            };
            entry.with_summed_points(points.unwrap_or_default())
        };
        submission.assessments.iter().map(entry).collect()
    }
}
