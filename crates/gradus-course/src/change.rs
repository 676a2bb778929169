//! What a decision does to students' grades: the difference between the course before it and after.
//!
//! Previews and histories both come from here, whatever the decision, so no grade can change without a line.

use std::collections::BTreeSet;

use gradus_core::records::{Adjustment, Id};
use gradus_core::rounding::tidy;
use gradus_grade::sort_key;
use gradus_store::{Decision, Entry, GradeKind, HistoryRow, PastGrade, WorkKey};

use crate::state::State;

/// One change to one submission's grade.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradeChange {
    /// The assignment's name.
    pub assignment: String,
    /// The submission's id.
    pub submission: Id,
    /// What to call the submission: by its authors' names, where they are known.
    pub title: String,
    /// Whether the teacher's grade changes, or the published one.
    pub kind: GradeKind,
    /// That grade before.
    pub was: Option<PastGrade>,
    /// That grade after.
    pub now: Option<PastGrade>,
    /// Where the teacher's grade changes: the grade that the student has seen, which stays until it is published anew.
    pub published: Option<PastGrade>,
    /// Where its adjustments change: all that it had, and all that it has, in words. Either may be empty.
    pub adjustments: Option<(String, String)>,
}

impl GradeChange {
    /// Names are those of the first of the `states` that has the submission.
    pub(crate) fn new(row: &HistoryRow, states: &[&State]) -> Self {
        let assignment = states.iter().find_map(|state| state.by_key(row.work.assignment));
        let title = states.iter().find_map(|state| state.title(&row.work));
        Self {
            assignment: assignment.map_or(&row.assignment, |assignment| &assignment.heading.name).clone(),
            submission: row.work.submission.clone(),
            title: title.unwrap_or_else(|| row.work.submission.to_string()),
            kind: row.kind,
            was: row.was,
            now: row.now,
            published: row.published,
            adjustments: row.adjustments.clone(),
        }
    }

    /// The student's grade before the change. Without one of the teacher's, that is the published one.
    pub fn before(&self) -> Option<PastGrade> {
        self.was.or(self.published)
    }

    /// The student's grade after the change. Without one of the teacher's, that is the published one.
    pub fn after(&self) -> Option<PastGrade> {
        self.now.or(self.published)
    }

    /// Whether the student had been shown a grade before this change.
    pub fn is_of_published_grade(&self) -> bool {
        self.published.is_some() || (self.kind == GradeKind::Published && self.was.is_some())
    }

    /// How far the grade moves, as a share of the scale. A grade that goes counts as more than any move, and a new one
    /// as less.
    fn size(&self) -> f64 {
        let share = |grade: PastGrade| grade.scale.map_or(0.0, |scale| scale.share_of(grade.value));
        match (self.before(), self.after()) {
            (Some(before), Some(after)) => tidy((share(after) - share(before)).abs()),
            (Some(_), None) => f64::INFINITY,
            (None, _) => f64::NEG_INFINITY,
        }
    }
}

/// The rows as changes, the largest first, and those of one size by name.
pub(crate) fn largest_first(rows: &[HistoryRow], states: &[&State]) -> Vec<GradeChange> {
    let mut changes: Vec<GradeChange> = rows.iter().map(|row| GradeChange::new(row, states)).collect();
    changes.sort_by_cached_key(|change| sort_key(&change.title));
    changes.sort_by(|a, b| b.size().total_cmp(&a.size()));
    changes
}

/// The two grades of a submission that a course keeps.
#[derive(Clone, Copy, Default)]
struct KeptGrades {
    teacher: Option<PastGrade>,
    published: Option<PastGrade>,
}

impl KeptGrades {
    fn of(state: &State, work: &WorkKey) -> Self {
        let Some(assignment) = state.by_key(work.assignment) else { return Self::default() };
        let past = |value: f64| PastGrade { value, scale: Some(assignment.scale()) };
        Self {
            teacher: assignment.teacher_grade(&work.submission).map(past),
            published: assignment.published_grade(&work.submission).map(past),
        }
    }
}

/// What `entry` did, which is the last one of `after` and the only one that `before` lacks.
pub(crate) fn history_of(entry: &Entry, before: &State, after: &State) -> Vec<HistoryRow> {
    let decision = &after.original(entry).decision;
    if let Decision::Adjust { work, .. } = decision {
        return vec![row(GradeKind::Adjustment, work, before, after)];
    }
    if let Decision::Grade { work, .. } = decision {
        // A typed grade has a row even if it equals the one before, since its reason belongs in the history.
        return vec![row(GradeKind::Teacher, work, before, after)];
    }
    let mut rows = Vec::new();
    for work in all_work(before).union(&all_work(after)) {
        for kind in [GradeKind::Teacher, GradeKind::Published, GradeKind::Adjustment] {
            let row = row(kind, work, before, after);
            if row.was != row.now || row.adjustments.as_ref().is_some_and(|(was, now)| was != now) {
                rows.push(row);
            }
        }
    }
    rows
}

/// The submissions that have a grade of the teacher's, a published one or an adjustment.
fn all_work(state: &State) -> BTreeSet<WorkKey> {
    let mut all = BTreeSet::new();
    for assignment in state.assignments() {
        let has_grade = |id: &&Id| {
            assignment.teacher_grade(id).or(assignment.published_grade(id)).is_some()
                || !assignment.adjustments(id).is_empty()
        };
        let graded = assignment.imported.submissions.keys().filter(has_grade);
        all.extend(graded.filter_map(|id| assignment.work_key(id)));
    }
    all
}

fn row(kind: GradeKind, work: &WorkKey, before: &State, after: &State) -> HistoryRow {
    let assignment = after.by_key(work.assignment).or(before.by_key(work.assignment));
    let name = assignment.map_or("", |assignment| &assignment.heading.name);
    let old = KeptGrades::of(before, work);
    let new = KeptGrades::of(after, work);

    let mut row = HistoryRow::new(work.clone(), name, kind);
    if kind == GradeKind::Teacher {
        row.was = old.teacher;
        row.now = new.teacher;
        // A published grade that changes too has a row of its own.
        row.published = new.published.filter(|_| old.published == new.published);
    } else if kind == GradeKind::Adjustment {
        let words = |state: &State| {
            let adjustments = state.by_key(work.assignment).map(|assignment| assignment.adjustments(&work.submission));
            Adjustment::summary(&adjustments.unwrap_or_default())
        };
        row.adjustments = Some((words(before), words(after)));
        row.published = new.published;
    } else {
        row.was = old.published;
        row.now = new.published;
    }
    row
}
