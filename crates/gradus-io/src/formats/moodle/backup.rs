//! The workshops of a Moodle backup.

use std::collections::HashMap;
use std::path::Path;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Criterion, Points, Work};
use gradus_core::{Diagnostic, Scale};

use super::report::{not_allocated, outsiders_warning, review_grade};
use super::users::Users;
use super::xml::{self, Activity, Assessment, Dimension, Submission, Workshop, or_empty};
use crate::cells;
use crate::file::Members;
use crate::findings::{Findings, in_file};
use crate::formats::shared::{incomplete, read_as};
use crate::html::editor_text;
use crate::rows::{Entry, FileKind, Role, Rows, criterion_out_of, points_on};

/// A backup stores grades in percent.
const PERCENT: f64 = 100.0;
/// A criterion is named by this many characters of its description.
const MAX_CRITERION_CHARS: usize = 80;

/// Reads one `workshop.xml`, without its backup.
pub(crate) fn read_workshop_file(
    path: &Path,
    xml: String,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    read_backup(path, &Members::from([("workshop.xml".to_owned(), xml)]), rows, findings)
}

pub(crate) fn read_backup(
    path: &Path,
    members: &Members,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let at_file = |error: Diagnostic| error.at(in_file(path));
    let files = members.iter().filter(|(name, _)| name.ends_with("workshop.xml"));
    let activities: Vec<Activity> =
        files.map(|(name, text)| xml::parse(name, text)).collect::<Result<_, _>>().map_err(at_file)?;
    if activities.is_empty() {
        return Err(incomplete(path, "this archive holds no Moodle workshop", "back up a course that has one"));
    }
    if activities.iter().all(|activity| activity.workshop.submissions.items.is_empty()) {
        let message = "its workshops have no submissions, and only a manager can make a backup with user data";
        return Err(incomplete(path, message, "save the workshop's grades report page as HTML, and give that"));
    }
    let users = Users::read(members, &activities).map_err(at_file)?;
    users.describe(rows);
    let ids = if users.go_by_address { "e-mail addresses" } else { "user numbers" };
    findings.add(read_as(path, format_args!("a Moodle backup, with {ids} as ids")));

    let first_row = rows.rows.len();
    rows.read_file(path, FileKind::Export, findings, |rows, findings| {
        for activity in &activities {
            let name = assignment_name(activity, &activities);
            for _ in &activity.workshop.examplesubmissions.items {
                let reason = format!("an example submission in {} is no student's work", quoted(&name));
                findings.add(Diagnostic::skipped(Kind::NoGrade, reason).at(in_file(path)));
            }
            WorkshopReader::new(&name, &activity.workshop, &users).read(rows, findings);
        }
    });
    let own_rows = first_row..rows.rows.len();
    if let Some(warning) = outsiders_warning(path, &[own_rows], rows).filter(|_| users.teachers.is_empty()) {
        findings.add(warning);
    }
    Ok(())
}

/// The workshop's name, with its number if another has the same name.
fn assignment_name(activity: &Activity, all: &[Activity]) -> String {
    let name = activity.workshop.name.trim();
    let is_shared = all.iter().filter(|other| other.workshop.name.trim() == name).count() > 1;
    if is_shared { format!("{name} ({})", activity.module_id) } else { name.to_owned() }
}

fn text_of(html: &str) -> String {
    editor_text(or_empty(html))
}

fn criterion_of(dimension: &Dimension) -> Criterion {
    let description = text_of(&dimension.description);
    let name: String = description.lines().next().unwrap_or_default().chars().take(MAX_CRITERION_CHARS).collect();
    let name = if name.is_empty() { format!("criterion {}", dimension.id) } else { name };
    let mut criterion = criterion_out_of(&name, cells::value(&dimension.grade));
    let levels = || dimension.levels.iter().filter_map(|level| cells::value(&level.grade));
    if let Some((lowest, highest)) = levels().reduce(f64::min).zip(levels().reduce(f64::max)) {
        criterion.scale = Scale::new(lowest, highest).ok();
    }
    criterion.weight = cells::value(&dimension.weight);
    criterion
}

struct WorkshopReader<'a> {
    assignment: &'a str,
    workshop: &'a Workshop,
    users: &'a Users,
    top: f64,
    rubric: Vec<Criterion>,
    /// The index in the rubric of each dimension, by its id.
    criterion_indices: HashMap<&'a str, usize>,
}

impl<'a> WorkshopReader<'a> {
    fn new(assignment: &'a str, workshop: &'a Workshop, users: &'a Users) -> Self {
        let dimensions = workshop.dimensions();
        Self {
            assignment,
            workshop,
            users,
            top: cells::value(&workshop.grade).filter(|&top| top > 0.0).unwrap_or(PERCENT),
            rubric: dimensions.iter().map(criterion_of).collect(),
            criterion_indices: dimensions.iter().map(|dimension| dimension.id.as_str()).zip(0..).collect(),
        }
    }

    fn read(&self, rows: &mut Rows, findings: &mut Findings) {
        rows.out_of(self.assignment, Some(self.top));
        rows.set_rubric(self.assignment, self.rubric.clone());
        for submission in &self.workshop.submissions.items {
            self.read_submission(submission, rows, findings);
        }
    }

    fn in_points(&self, percent: &str) -> Option<f64> {
        cells::value(percent).map(|percent| percent * self.top / PERCENT)
    }

    fn read_submission(&self, submission: &Submission, rows: &mut Rows, findings: &mut Findings) {
        let assignment = self.assignment;
        let author = self.users.id(&submission.authorid);
        let mut work = Work::new(text_of(&submission.content));
        work.title = Some(or_empty(&submission.title).trim().to_owned()).filter(|title| !title.is_empty());
        if work != Work::default() {
            rows.set_work(assignment, author, work);
        }

        for assessment in &submission.assessments.items {
            let role = if self.users.teachers.contains(&assessment.reviewerid) { Role::Teacher } else { Role::Peer };
            let grade = review_grade(self.in_points(&assessment.grade), cells::value(&assessment.weight));
            let has_time = cells::value(&assessment.timemodified) > Some(0.0);
            let time = if has_time { assessment.timemodified.as_str() } else { "" };
            let comment = &text_of(&assessment.feedbackauthor);
            let review = Entry::new(0, author, self.users.id(&assessment.reviewerid), grade);
            self.add(
                Entry { assignment, role, time, points: self.points_of(assessment), comment, ..review },
                rows,
                findings,
            );
        }
        if let Some(grade) = self.in_points(&submission.gradeover) {
            let comment = &text_of(&submission.feedbackauthor);
            let entry = Entry::new(0, author, self.users.id(&submission.gradeoverby), Ok(grade.into()));
            self.add(Entry { assignment, role: Role::Override, comment, ..entry }, rows, findings);
        } else if submission.assessments.items.is_empty() {
            self.add(Entry { assignment, ..Entry::new(0, author, "", not_allocated()) }, rows, findings);
        }
    }

    fn points_of(&self, assessment: &Assessment) -> Vec<Points> {
        let mut by_criterion = Vec::new();
        for given in assessment.dimension_grades(&self.workshop.strategy) {
            let Some(&index) = self.criterion_indices.get(given.dimensionid.as_str()) else { continue };
            let points = points_on(&self.rubric[index].name, cells::value(&given.grade), or_empty(&given.peercomment));
            by_criterion.push((index, points));
        }
        by_criterion.sort_by_key(|&(index, _)| index);
        by_criterion.into_iter().map(|(_, points)| points).collect()
    }

    fn add(&self, entry: Entry<'_>, rows: &mut Rows, findings: &mut Findings) {
        if self.workshop.strategy == "comments" {
            rows.leave_out(
                entry,
                "the workshop's strategy is `comments`, which gives every review full marks",
                findings,
            );
        } else {
            rows.add(entry, findings);
        }
    }
}
