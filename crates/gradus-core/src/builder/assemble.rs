//! Turns the collected rows into a class, with every id in the text order of the names.

use std::collections::HashMap;
use std::sync::Arc;

use super::names::SortedNames;
use super::{AuthorRow, ClassBuilder, CriteriaRow, ReviewRow, SubmissionKey};
use crate::class::{Author, PeerData};
use crate::roster::{AssignmentEntry, SubmissionEntry};
use crate::{AssignmentId, Class, ClassError, GraderId, Review, Roster, Scales, SelfReview, SubmissionId};

/// A submission, ready to be sorted by its assignment's name and then its own.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedSubmission {
    assignment_rank: u32,
    name_rank: u32,
    arrival_index: u32,
    assignment_arrival_index: u32,
}

impl ClassBuilder {
    /// Makes the class from the rows that were added.
    ///
    /// # Errors
    /// [`ClassError::Twice`] if a grader reviewed a submission more than once.
    pub fn build(self) -> Result<Class, ClassError> {
        let assignments = self.assignments.into_sorted();
        let people = self.people.into_sorted();
        let submissions = sort_submissions(&self.submissions, &assignments, &people);
        let mut roster = roster_without_graders(&submissions, &assignments, &people, &self.scales_by_assignment);
        let teacher_grades =
            submissions.iter().map(|submission| self.teacher_grades.get(&submission.arrival_index).copied()).collect();

        // From here on, rows hold the ids of submissions and the ranks of people.
        let mut ids_by_arrival = vec![0; submissions.len()];
        for (submission, id) in submissions.iter().zip(0..) {
            ids_by_arrival[submission.arrival_index as usize] = id;
        }
        let author_rows = renumber_authors(self.authors, &ids_by_arrival, &people);
        let mut review_rows = renumber_reviews(self.reviews, &ids_by_arrival, &people);
        check_no_review_is_repeated(&review_rows, &roster, &people)?;

        mark_self_reviews(&mut review_rows, &author_rows, &submissions);
        let self_reviews = self_reviews(&review_rows);
        if !self.count_self_reviews {
            review_rows.retain(|row| !row.is_self_review);
        }
        let grader_ids = enter_graders(&review_rows, &people, &mut roster);
        let reviews = reviews(&review_rows, &grader_ids, &roster);
        let authors = authors(&author_rows, &people);
        let criteria = criteria_by_review(self.criteria, &roster);

        let peers = PeerData::new(&roster, reviews, self_reviews, authors, criteria);
        Ok(Class { roster: Arc::new(roster), peers: Arc::new(peers), teacher_grades })
    }
}

/// The submissions in the order of their ids.
fn sort_submissions(
    arrival_indices: &HashMap<SubmissionKey, u32>,
    assignments: &SortedNames,
    people: &SortedNames,
) -> Vec<RankedSubmission> {
    let ranked = |(key, &arrival_index): (&SubmissionKey, &u32)| RankedSubmission {
        assignment_rank: assignments.rank(key.assignment),
        name_rank: people.rank(key.name),
        arrival_index,
        assignment_arrival_index: key.assignment,
    };
    let mut submissions: Vec<RankedSubmission> = arrival_indices.iter().map(ranked).collect();
    submissions.sort_unstable();
    submissions
}

/// A roster of the sorted submissions and their assignments. An assignment with no submission is left out.
fn roster_without_graders(
    submissions: &[RankedSubmission],
    assignments: &SortedNames,
    people: &SortedNames,
    scales_by_arrival: &[Scales],
) -> Roster {
    let mut roster = Roster { assignments: Vec::new(), submissions: Vec::new(), graders: Vec::new() };
    for group in submissions.chunk_by(|left, right| left.assignment_rank == right.assignment_rank) {
        let assignment = AssignmentId(roster.assignments.len() as u32);
        roster.assignments.push(AssignmentEntry {
            name: assignments.name(group[0].assignment_rank).to_owned(),
            scales: scales_by_arrival[group[0].assignment_arrival_index as usize],
        });
        for submission in group {
            roster.submissions.push(SubmissionEntry { assignment, name: people.name(submission.name_rank).to_owned() });
        }
    }
    roster
}

/// The distinct rows with submissions' ids and authors' ranks, sorted by those.
fn renumber_authors(mut rows: Vec<AuthorRow>, ids_by_arrival: &[u32], people: &SortedNames) -> Vec<AuthorRow> {
    for row in &mut rows {
        row.submission = ids_by_arrival[row.submission as usize];
        row.author = people.rank(row.author);
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// The rows with submissions' ids and graders' ranks, sorted by those.
fn renumber_reviews(mut rows: Vec<ReviewRow>, ids_by_arrival: &[u32], people: &SortedNames) -> Vec<ReviewRow> {
    for row in &mut rows {
        row.submission = ids_by_arrival[row.submission as usize];
        row.grader = people.rank(row.grader);
    }
    rows.sort_unstable_by_key(|row| (row.submission, row.grader));
    rows
}

fn check_no_review_is_repeated(
    sorted_rows: &[ReviewRow],
    roster: &Roster,
    people: &SortedNames,
) -> Result<(), ClassError> {
    for (row, next) in sorted_rows.iter().zip(sorted_rows.iter().skip(1)) {
        if row.submission == next.submission && row.grader == next.grader {
            let submission = roster.label(SubmissionId(row.submission));
            return Err(ClassError::Twice { submission, grader: people.name(row.grader).to_owned() });
        }
    }
    Ok(())
}

/// Marks the reviews by a submission's own authors. Both lists of rows are sorted, and are walked side by side.
fn mark_self_reviews(reviews: &mut [ReviewRow], authors: &[AuthorRow], submissions: &[RankedSubmission]) {
    let mut author_groups = authors.chunk_by(|left, right| left.submission == right.submission).peekable();
    for review_group in reviews.chunk_by_mut(|left, right| left.submission == right.submission) {
        let submission = review_group[0].submission;
        // Skip the authors of work that has no review.
        while author_groups.next_if(|group| group[0].submission < submission).is_some() {}
        let named_authors = author_groups.next_if(|group| group[0].submission == submission);
        let is_author = |person: u32| match named_authors {
            Some(rows) => rows.binary_search_by_key(&person, |row| row.author).is_ok(),
            None => person == submissions[submission as usize].name_rank,
        };
        for review in review_group {
            review.is_self_review |= is_author(review.grader);
        }
    }
}

fn self_reviews(rows: &[ReviewRow]) -> Vec<SelfReview> {
    let self_review = |row: &ReviewRow| SelfReview { submission: SubmissionId(row.submission), grade: row.grade };
    rows.iter().filter(|row| row.is_self_review).map(self_review).collect()
}

/// Enters in the roster the people who gave a review, and returns each person's id as a grader, by rank.
fn enter_graders(rows: &[ReviewRow], people: &SortedNames, roster: &mut Roster) -> Vec<Option<GraderId>> {
    let mut has_reviewed = vec![false; people.len()];
    for row in rows {
        has_reviewed[row.grader as usize] = true;
    }
    let mut grader_ids = vec![None; people.len()];
    for rank in (0..people.len()).filter(|&rank| has_reviewed[rank]) {
        grader_ids[rank] = Some(GraderId(roster.graders.len() as u32));
        roster.graders.push(people.name(rank as u32).to_owned());
    }
    grader_ids
}

fn reviews(rows: &[ReviewRow], grader_ids: &[Option<GraderId>], roster: &Roster) -> Vec<Review> {
    let review = |row: &ReviewRow| {
        let submission = SubmissionId(row.submission);
        let grader = grader_ids[row.grader as usize]?;
        let share = roster.scales(submission).peer.share_of(row.grade);
        Some(Review { submission, grader, grade: row.grade, share, time: row.time })
    };
    rows.iter().filter_map(review).collect()
}

fn authors(rows: &[AuthorRow], people: &SortedNames) -> Vec<Author> {
    let author =
        |row: &AuthorRow| Author { submission: SubmissionId(row.submission), name: people.name(row.author).to_owned() };
    rows.iter().map(author).collect()
}

/// The texts of the rows whose submission and grader are in the roster.
fn criteria_by_review(rows: Vec<CriteriaRow>, roster: &Roster) -> HashMap<(SubmissionId, GraderId), String> {
    let mut criteria = HashMap::new();
    for row in rows {
        let Some(submission) = roster.submission(&row.assignment, &row.submission) else { continue };
        let Some(grader) = roster.grader(&row.grader) else { continue };
        criteria.insert((submission, grader), row.text);
    }
    criteria
}
