//! What the teacher is shown of an import before it is made.

use gradus_core::records::Assignment;
use gradus_core::rounding::hundredths;
use gradus_core::{Diagnostic, Records, Scales};
use gradus_store::Import;

use super::difference::Difference;
use super::target::Target;
use crate::plan::Plan;

/// A preview shows this many rows of the files.
const SAMPLE_ROWS: usize = 5;
/// It shows this many characters of an essay.
const SAMPLE_CHARS: usize = 80;

/// What importing a draft would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportPlan {
    /// What [`Course::apply`](crate::Course::apply) takes, with every grade that would change. It is empty if the course
    /// has all of this already.
    pub plan: Plan,
    /// What the files hold, as in `160 peer reviews, 12 grades of yours`.
    pub summary: String,
    /// Each assignment in the files.
    pub assignments: Vec<PlannedAssignment>,
    /// The first few rows, as they were understood.
    pub sample: Vec<SampleRow>,
    /// The skipped rows, the warnings and the notes, the plan's own among them.
    pub diagnostics: Vec<Diagnostic>,
    /// The course's people with those of the files, for showing names. It has no assignment.
    pub people: Records,
}

/// What an import would do to one assignment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlannedAssignment {
    /// Which assignment, and why.
    pub target: Target,
    /// Its scales after the import.
    pub scales: Scales,
    /// Its scales before, if the import changes them.
    pub earlier_scales: Option<Scales>,
    /// Whether the peers' scale is only inferred from their marks.
    pub is_scale_assumed: bool,
    /// What is new, changed and gone.
    pub difference: Difference,
}

/// One review, grade or essay of a draft.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampleRow {
    /// The course's name for its assignment.
    pub assignment: String,
    /// The submission, by its authors' names where they are known.
    pub submission: String,
    /// The reviewer, likewise. It is `you` for a grade of the teacher's, and empty for an essay.
    pub grader: String,
    /// The grade to two decimals, or the beginning of the essay.
    pub value: String,
}

pub(super) fn sample(import: &Import, people: &Records) -> Vec<SampleRow> {
    let mut rows = Vec::new();
    for part in &import.assignments {
        for (id, submission) in &part.records.submissions {
            let mut add = |grader: &str, value: String| {
                let title = people.submission_title(id, submission);
                rows.push(SampleRow {
                    assignment: part.name.clone(),
                    submission: title,
                    grader: grader.to_owned(),
                    value,
                });
            };
            if let Some(work) = submission.work.as_ref().filter(|_| part.records.has_essays) {
                add("", work.text.chars().take(SAMPLE_CHARS).collect());
            } else if let Some(staff_grade) = &submission.staff_grade {
                add("you", hundredths(staff_grade.grade).to_string());
            }
            for review in &submission.reviews {
                if let Some(grade) = review.grade {
                    add(people.display_name(&review.grader), hundredths(grade).to_string());
                }
            }
            if rows.len() >= SAMPLE_ROWS {
                rows.truncate(SAMPLE_ROWS);
                return rows;
            }
        }
    }
    rows
}

/// How much of each kind some records have.
#[derive(Default)]
struct Counts {
    peer_reviews: usize,
    self_reviews: usize,
    essays: usize,
    /// Work that comes with its reviews, and is only shown.
    works: usize,
    staff_grades: usize,
    adjustments: usize,
    criteria: usize,
    words_of_material: usize,
}

impl Counts {
    fn add(&mut self, records: &Assignment) {
        self.words_of_material += records.material.iter().map(|text| text.split_whitespace().count()).sum::<usize>();
        self.criteria += if records.is_summed_by_rubric { records.rubric.len() } else { 0 };
        for (id, submission) in &records.submissions {
            self.adjustments += submission.adjustments.len();
            self.essays += usize::from(records.has_essays && submission.work.is_some());
            self.works += usize::from(!records.has_essays && submission.work.is_some());
            self.staff_grades += usize::from(submission.staff_grade.is_some());
            let authors = if submission.authors.is_empty() { std::slice::from_ref(id) } else { &submission.authors };
            for review in submission.counted_reviews() {
                if review.is_self_review || authors.contains(&review.grader) {
                    self.self_reviews += 1;
                } else {
                    self.peer_reviews += 1;
                }
            }
        }
    }
}

/// What an import holds, in a few words.
pub(crate) fn summary(import: &Import) -> String {
    let mut counts = Counts::default();
    for part in &import.assignments {
        counts.add(&part.records);
    }
    let mut phrases = vec![
        counted(counts.peer_reviews, "peer review", "peer reviews"),
        counted(counts.self_reviews, "self-review", "self-reviews"),
        counted(counts.essays, "essay", "essays"),
        counted(counts.works, "piece of work", "pieces of work"),
        counted(counts.staff_grades, "grade of yours", "grades of yours"),
        counted(counts.adjustments, "adjustment", "adjustments"),
        counted(counts.criteria, "criterion", "criteria"),
        counted(counts.words_of_material, "word of material", "words of material"),
    ];
    if phrases.iter().all(Option::is_none) {
        let listed_students = import.assignments.iter().map(|part| part.records.submissions.len()).max();
        let students = import.people.len().max(listed_students.unwrap_or(0));
        let scales = import.assignments.iter().filter(|part| part.records.scales.is_some()).count();
        phrases = vec![counted(students, "student", "students"), counted(scales, "scale", "scales")];
    }
    phrases.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn counted(count: usize, singular: &str, plural: &str) -> Option<String> {
    let noun = if count == 1 { singular } else { plural };
    (count > 0).then(|| format!("{count} {noun}"))
}
