//! The names that columns go by. In each list, ours comes first.

pub(crate) const ASSIGNMENT: &[&str] = &["assignment", "homework", "task", "exercise", "activity", "workshop"];
pub(crate) const SUBMISSION: &[&str] = &[
    "submission",
    "author",
    "reviewee",
    "assessee",
    "gradee",
    "presenter",
    "reviewed",
    "reviewed_student",
    "student_reviewed",
];
pub(crate) const GRADER: &[&str] =
    &["grader", "reviewer", "rater", "assessor", "marker", "evaluator", "graded_by", "reviewed_by", "peer_reviewer"];
pub(crate) const GRADE: &[&str] = &[
    "grade",
    "score",
    "mark",
    "points",
    "rating",
    "total",
    "marks",
    "total_score",
    "peer_grade",
    "teacher_grade",
    "final_grade",
];
/// These stand for whichever of submission and grader has no other column.
pub(super) const PERSON: &[&str] =
    &["student", "name", "full_name", "id", "user", "username", "email", "email_address"];
pub(crate) const NAME: &[&str] = &["name", "full_name", "student_name"];
pub(crate) const ADDRESS: &[&str] = &["email", "email_address", "e_mail"];
pub(crate) const CRITERION: &[&str] = &[
    "criterion",
    "rubric_criterion",
    "rubric_item",
    "dimension",
    "aspect",
    "kriterium",
    "critère",
    "criterio",
    "critério",
    "criterium",
    "kriteeri",
];
/// A row under one of these names, in place of a criterion's, holds the sum of the others.
pub(crate) const TOTALS: [&str; 3] = ["total", "sum", "total score"];
pub(crate) const COMMENT: &[&str] = &["comment", "comments", "feedback"];

/// What gradus writes beside a grade, in the tables that may come back as input.
pub(crate) const RESULT_COLUMNS: &[&str] = &[
    "low",
    "high",
    "source",
    "reviews",
    "peer_mean",
    "self",
    "authors",
    "out_of",
    "letter",
    "would_be",
    "reason",
    "assistant",
    "flags",
    "evidence",
    "reasons",
    "name",
    "verdict",
    "participants",
    "before",
    "adjustment",
    "feedback",
];

/// A column's name without what only qualifies it: `reviewer_id` is `reviewer`, and `score_(of_10)` is `score`.
pub(crate) fn stem(name: &str) -> &str {
    let name = name.split(['(', '[', '/']).next().unwrap_or(name).trim_end_matches(['_', ':']);
    ["_id", "_name", "_email", "_number"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}
