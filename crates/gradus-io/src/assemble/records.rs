//! Makes records of rows that have been settled.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use gradus_core::records::{Assignment, Criterion, Id, Review, StaffGrade, Submission};
use gradus_core::{Records, Scales};

use crate::cells;
use crate::people::Student;
use crate::rows::{NO_NAME, Name, Role, Row, Rows};

/// The rows are sorted, with the one that counts first among each grader's for a submission.
pub(super) fn build(
    mut rows: Rows,
    scales: &BTreeMap<Name, Scales>,
    assumed: &BTreeSet<Name>,
    students: &[Student],
) -> Records {
    let mut records = Records::default();
    records.people = std::mem::take(&mut rows.people);
    for assignment_rows in rows.rows.chunk_by(|a, b| a.assignment == b.assignment) {
        let name = assignment_rows[0].assignment;
        let works = assignment_rows.chunk_by(|a, b| a.submission == b.submission);
        let mut assignment = Assignment::default();
        assignment.scales = scales.get(&name).copied();
        assignment.is_scale_assumed = assumed.contains(&name);
        assignment.submissions =
            works.map(|work| (Arc::clone(rows.name(work[0].submission)), submission(&rows, work))).collect();
        assignment.rubric = rows.rubrics.get(&name).cloned().unwrap_or_else(|| criteria_in(&rows, assignment_rows));
        assignment.is_summed_by_rubric = rows.summed_by_rubric.contains(&name);
        add_students(&mut assignment, rows.name(name), students);
        records.assignments.insert(rows.name(name).to_string(), Arc::new(assignment));
    }
    records
}

fn submission(rows: &Rows, work: &[Row]) -> Submission {
    let mut submission = Submission::default();
    let mut authors: Vec<Name> = work.iter().map(|row| row.author).filter(|&author| author != NO_NAME).collect();
    authors.dedup();
    for author in authors.iter().flat_map(|&authors| cells::ids(rows.name(authors))) {
        submission.add_author(author.into());
    }
    // A group's work came under the id of one of its members.
    let mut owners = std::iter::once(work[0].submission).chain(authors);
    submission.work = owners.find_map(|owner| rows.works.get(&(work[0].assignment, owner))).cloned();

    submission.reviews.reserve_exact(work.iter().filter(|row| row.grader != NO_NAME).count());
    for rivals in work.chunk_by(|a, b| a.grader == b.grader) {
        let row = &rivals[0];
        if row.grader != NO_NAME {
            submission.reviews.push(review(rows, row));
        } else if let Some(grade) = row.grade {
            submission.staff_grade = Some(Box::new(staff_grade(rows, row, grade.value)));
        }
    }
    submission.reviews.sort_unstable_by(|a, b| a.grader.cmp(&b.grader));
    submission
}

fn review(rows: &Rows, row: &Row) -> Review {
    let details = rows.details[row.details as usize].clone();
    let mut review = Review::new(Arc::clone(rows.name(row.grader)), row.grade.map(|grade| grade.value));
    review.is_self_review = row.role == Role::Author;
    review.points = details.points;
    review.comment = details.comment;
    review.time = row.time;
    review.place = Some(rows.place(row));
    review
}

fn staff_grade(rows: &Rows, row: &Row, grade: f64) -> StaffGrade {
    let details = rows.details[row.details as usize].clone();
    let mut staff_grade = StaffGrade::new(grade);
    staff_grade.grader = (row.given_by != NO_NAME).then(|| Arc::clone(rows.name(row.given_by)));
    staff_grade.points = details.points;
    staff_grade.comment = details.comment;
    staff_grade.time = row.time;
    staff_grade.place = Some(rows.place(row));
    staff_grade
}

/// The criteria that some rows give points on, in the order in which they were read.
fn criteria_in(rows: &Rows, assignment_rows: &[Row]) -> Vec<Criterion> {
    let indices: BTreeSet<u32> = assignment_rows.iter().map(|row| row.details).filter(|&index| index > 0).collect();
    let all_points = indices.into_iter().flat_map(|index| &rows.details[index as usize].points);
    let mut seen = BTreeSet::new();
    let firsts = all_points.filter(|points| !points.criterion.is_empty() && seen.insert(&points.criterion));
    firsts.map(|points| Criterion::new(Arc::clone(&points.criterion))).collect()
}

/// Gives every student of a roster a submission: their own or their group's, unless the reviews name them as authors.
fn add_students(assignment: &mut Assignment, name: &str, students: &[Student]) {
    let mut works = HashMap::new();
    for (id, submission) in assignment.submissions.iter().filter(|_| !students.is_empty()) {
        works.extend(submission.authors.iter().map(|author| (Arc::clone(author), Arc::clone(id))));
    }
    let has_no_other_work =
        |student: &&Student| works.get(student.id.as_str()).is_none_or(|work| **work == *student.group_in(name));
    for student in students.iter().filter(has_no_other_work) {
        let id = Id::from(student.id.as_str());
        let group = student.group_in(name);
        if group.is_empty() {
            assignment.submission_mut(id);
        } else {
            assignment.submission_mut(group).add_author(Arc::clone(&id));
            assignment.groups.insert(id, group.into());
        }
    }
}
