//! Open edX's ORA data report, and the summary that may come beside it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::openedx_blocks::{Assessment, assessments};
use crate::file::{Line, Sheet};
use crate::problem::{Findings, Problem, quoted};
use crate::rows::{Entry, Kind, Role, Rows};
use crate::{cells, times};

#[derive(Default)]
pub(super) struct Files {
    pub reports: Vec<Sheet>,
    pub summaries: Vec<Sheet>,
}

struct Submission<'a> {
    line: &'a Line,
    anonymous: &'a str,
    assessments: Vec<Assessment<'a>>,
}

/// How many scores of each criterion a whole assessment has.
type Rubric<'a> = BTreeMap<&'a str, usize>;

impl Files {
    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
        if let (Some(summary), true) = (self.summaries.first(), self.reports.is_empty()) {
            let message = "the ORA summary holds no reviews: give the ORA data report, from Instructor > Data Download";
            return Err(Problem::new(&summary.path, None, message));
        }
        let mut cancelled = HashSet::new();
        for summary in &self.summaries {
            let [block, student, status] = ["block_name", "student_id", "status"].map(|name| summary.place(name));
            let lines = summary.lines.iter().filter(|line| line.get(status) == "cancelled");
            cancelled.extend(lines.flat_map(|line| [(line.get(block), line.get(student)), ("", line.get(student))]));
        }
        self.reports.iter().try_for_each(|report| read_report(report, &cancelled, rows, findings))
    }
}

fn read_report(
    sheet: &Sheet,
    cancelled: &HashSet<(&str, &str)>,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let [location, title, anonymous, details, scores, possible] = [
        "location",
        "problem_name",
        "anonymized_student_id",
        "assessment_details",
        "assessment_scores",
        "final_score_points_possible",
    ]
    .map(|name| sheet.place(name));
    let mut problems: BTreeMap<&str, Vec<Submission<'_>>> = BTreeMap::new();
    for line in &sheet.lines {
        let assessments = assessments(line.get(details), line.get(scores));
        if assessments.is_empty() && !line.get(details).is_empty() {
            findings
                .errors
                .push(sheet.problem(line, "its assessments cannot be read: give the report as it was downloaded"));
        }
        problems.entry(line.get(location)).or_default().push(Submission {
            line,
            anonymous: line.get(anonymous),
            assessments,
        });
    }
    if let (None, Some(submissions)) = (location, problems.get("")) {
        refuse_mixed(sheet, submissions)?;
    }
    findings.note(&sheet.path, "read as an Open edX ORA data report");
    rows.read_file(&sheet.path, Kind::Export, findings, |rows, findings| {
        for (&location, submissions) in &problems {
            let name = submissions[0].line.get(title);
            let is_shared = problems.values().filter(|other| other[0].line.get(title) == name).count() > 1;
            let assignment = if name.is_empty() || is_shared { location } else { name };
            submissions.iter().for_each(|own| rows.out_of(assignment, cells::value(own.line.get(possible))));
            read_problem(
                sheet,
                assignment,
                submissions,
                &|student| cancelled.contains(&(location, student)),
                rows,
                findings,
            );
        }
    });
    Ok(())
}

/// An old report does not say which problem a row is of. A student has one item for each problem.
fn refuse_mixed(sheet: &Sheet, submissions: &[Submission<'_>]) -> Result<(), Problem> {
    let (item, possible, mut items, mut first) =
        (sheet.place("item_id"), sheet.place("final_score_points_possible"), HashMap::new(), None);
    let rubric = usual_rubric(submissions);
    let differs = |own: &&Submission<'_>| {
        let top = cells::value(own.line.get(possible)).filter(|&top| top > 0.0);
        first = first.or(top);
        let is_foreign = |a: &Assessment<'_>| {
            a.parts.first().is_some_and(|part| !part.follows_feedback && !rubric.contains_key(part.criterion))
        };
        (top.is_some() && top != first)
            || *items.entry(own.anonymous.to_owned()).or_insert(own.line.get(item).to_owned()) != own.line.get(item)
            || own.assessments.iter().any(is_foreign)
    };
    let message = "this old report mixes problems and has no `Location`: generate it anew, or keep one problem's rows";
    submissions.iter().find(differs).map_or(Ok(()), |own| Err(sheet.problem(own.line, message)))
}

fn count<'a>(assessment: &Assessment<'a>) -> Rubric<'a> {
    let mut counts = Rubric::new();
    assessment.parts.iter().for_each(|part| *counts.entry(part.criterion).or_default() += 1);
    counts
}

/// What at least half of a problem's assessments have.
fn usual_rubric<'a>(submissions: &[Submission<'a>]) -> Rubric<'a> {
    let (mut counts, mut all) = (BTreeMap::<&str, Vec<usize>>::new(), 0);
    for assessment in submissions.iter().flat_map(|own| &own.assessments) {
        all += 1;
        count(assessment).into_iter().for_each(|(criterion, count)| counts.entry(criterion).or_default().push(count));
    }
    let median = |(criterion, mut counts): (&'a str, Vec<usize>)| {
        counts.sort_unstable_by(|a, b| b.cmp(a));
        Some((criterion, *counts.get((all - 1) / 2)?))
    };
    counts.into_iter().filter_map(median).collect()
}

/// The scores that are real, and a blank for each that is missing.
fn points<'a>(assessment: &Assessment<'a>, rubric: &Rubric<'a>) -> Result<Vec<(&'a str, Option<f64>)>, String> {
    let (mut points, found) = (Vec::new(), count(assessment));
    for part in &assessment.parts {
        match rubric.get(part.criterion) {
            None if part.follows_feedback => {}
            Some(&usual) if found[part.criterion] > usual => {
                return Err(format!("{} is scored twice, perhaps once in its feedback", quoted(part.criterion)));
            }
            _ => points.push((part.criterion, Some(part.points))),
        }
    }
    if points.is_empty() {
        return Err("it has no points".to_owned());
    }
    points.extend(
        rubric
            .iter()
            .filter(|&(criterion, usual)| found.get(criterion) < Some(usual))
            .map(|(&criterion, _)| (criterion, None)),
    );
    Ok(points)
}

/// Cancelled work has no mark but a final score of 0 that its assessments cannot have given.
fn looks_cancelled(own: &Submission<'_>, rubric: &Rubric<'_>) -> bool {
    let scores = |a: &Assessment<'_>| -> Vec<f64> {
        points(a, rubric).iter().flatten().map(|(_, points)| points.unwrap_or(0.0)).collect()
    };
    let of = |role: Role| own.assessments.iter().filter(move |assessment| assessment.role == Some(role));
    if let Some(staff) = of(Role::Teacher).max_by_key(|assessment| (assessment.time, assessment.id)) {
        return scores(staff).iter().sum::<f64>() > 0.0;
    }
    let peers: Vec<Vec<f64>> = of(Role::Peer).map(scores).collect();
    (0..peers.first().map_or(0, Vec::len)).any(|place| peers.iter().all(|scores| scores.get(place) > Some(&0.0)))
}

fn read_problem(
    sheet: &Sheet,
    assignment: &str,
    submissions: &[Submission<'_>],
    is_cancelled: &dyn Fn(&str) -> bool,
    rows: &mut Rows,
    findings: &mut Findings,
) {
    let [username, submitted, earned] =
        ["username", "date/time_response_submitted", "final_score_points_earned"].map(|name| sheet.place(name));
    let id = |name: &str, anonymous: &str| {
        (if username.is_some() && !name.is_empty() { name } else { anonymous }).to_owned()
    };
    let (rubric, mut latest) = (usual_rubric(submissions), HashMap::new());
    let moment =
        |own: &Submission<'_>| (times::read(own.line.get(submitted))[0], own.assessments.first().map(|a| a.id));
    for own in submissions {
        let entry = latest.entry(id(own.line.get(username), own.anonymous)).or_insert(moment(own));
        *entry = moment(own).max(*entry);
    }
    for own in submissions {
        let (row, author) = (own.line.row, id(own.line.get(username), own.anonymous));
        let dropped = if latest[&author] > moment(own) {
            Some("the student submitted again later")
        } else if is_cancelled(own.anonymous)
            || (cells::value(own.line.get(earned)) == Some(0.0) && looks_cancelled(own, &rubric))
        {
            Some("staff cancelled the submission")
        } else {
            None
        };
        let mut enter = |entry: Entry<'_>| match dropped {
            Some(reason) => rows.leave_out(entry, reason, findings),
            None => rows.add(entry, findings),
        };
        if own.assessments.is_empty() {
            enter(Entry { assignment, ..Entry::new(row, &author, "", Err("it has no assessment yet".to_owned())) });
        }
        for assessment in &own.assessments {
            let points = assessment
                .role
                .ok_or("it is by no peer, author or staff".to_owned())
                .and_then(|_| points(assessment, &rubric));
            let total = points
                .as_ref()
                .map(|points| points.iter().filter_map(|part| part.1).sum::<f64>().into())
                .map_err(Clone::clone);
            let (grader, role) = (id(assessment.username, assessment.anonymous), assessment.role.unwrap_or(Role::Peer));
            let entry = Entry {
                assignment,
                role,
                time: assessment.time,
                sequence: assessment.id,
                ..Entry::new(row, &author, &grader, total)
            };
            enter(entry.rubric(points.unwrap_or_default()));
        }
    }
}
