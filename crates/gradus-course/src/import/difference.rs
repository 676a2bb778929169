//! What an import does to an assignment's reviews and essays: what is new, changed and gone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::Place;
use gradus_core::records::{Assignment, Id, Submission};

use super::draft::MissingReviews;
use super::recognition::{Pair, review_grades, staff_grades, unweighted};

/// One review that an import adds, changes or withdraws.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewChange {
    /// The submission's id.
    pub submission: Id,
    /// The reviewer's id.
    pub grader: Id,
    /// The grade that counted before.
    pub was: Option<f64>,
    /// The grade that counts after.
    pub now: Option<f64>,
}

/// How an assignment after an import differs from the same before it. The teacher's grades are in the plan's changes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The ids of the submissions that it did not have.
    pub new_submissions: Vec<Id>,
    /// The ids of the submissions that it no longer has. Only a pull takes one away.
    pub gone_submissions: Vec<Id>,
    /// The ids of the submissions whose text is replaced by another.
    pub changed_texts: Vec<Id>,
    /// The reviews that did not count before.
    pub new_reviews: Vec<ReviewChange>,
    /// The reviews that have another grade.
    pub changed_reviews: Vec<ReviewChange>,
    /// The reviews that no longer count: they are blank or struck out in the files, or missing from them.
    pub gone_reviews: Vec<ReviewChange>,
    /// How many reviews are in the files with the grade that they had.
    pub unchanged_reviews: usize,
    /// How many reviews are not in the files, and count all the same.
    pub kept_reviews: usize,
}

impl Difference {
    /// `incoming` is what the files have, with each member's work under their group.
    pub(crate) fn between(before: &Assignment, after: &Assignment, incoming: &Assignment) -> Self {
        let mut difference = Self::default();
        let absent = Submission::default();
        for (id, new) in &after.submissions {
            let old = before.submissions.get(id);
            if old.is_none() {
                difference.new_submissions.push(Arc::clone(id));
            }
            let old = old.unwrap_or(&absent);
            if old.work.as_ref().zip(new.work.as_ref()).is_some_and(|(old, new)| old.text != new.text) {
                difference.changed_texts.push(Arc::clone(id));
            }
            difference.add_reviews(id, old, new, incoming.submissions.get(id).unwrap_or(&absent));
        }
        for (id, old) in before.submissions.iter().filter(|(id, _)| !after.submissions.contains_key(*id)) {
            difference.gone_submissions.push(Arc::clone(id));
            difference.add_reviews(id, old, &absent, &absent);
        }
        difference
    }

    fn add_reviews(&mut self, id: &Id, old: &Submission, new: &Submission, incoming: &Submission) {
        let vanished = old.reviews.iter().filter(|review| new.review_by(&review.grader).is_none());
        for review in new.reviews.iter().chain(vanished) {
            let was = old.review_by(&review.grader).and_then(|review| review.grade);
            let now = new.review_by(&review.grader).and_then(|review| review.grade);
            let change = || ReviewChange { submission: Arc::clone(id), grader: Arc::clone(&review.grader), was, now };
            match (was, now) {
                (None, None) => {}
                (None, Some(_)) => self.new_reviews.push(change()),
                (Some(_), None) => self.gone_reviews.push(change()),
                _ if was != now => self.changed_reviews.push(change()),
                _ if incoming.review_by(&review.grader).is_some() => self.unchanged_reviews += 1,
                _ => self.kept_reviews += 1,
            }
        }
    }
}

/// The grades of an assignment that are to count no longer, because the incoming files lack them.
///
/// `earlier_parts` are the assignment's imports. All three have each member's work under their group.
pub(super) fn missing_grades<'a>(
    current: &'a Assignment,
    earlier_parts: &[Assignment],
    incoming: &Assignment,
    policy: MissingReviews,
) -> Vec<Pair<'a>> {
    let mut incoming_grades = review_grades(incoming);
    let has_reviews = !incoming_grades.is_empty();
    incoming_grades.extend(staff_grades(incoming));

    let mut in_replaced_files = BTreeSet::new();
    for file in earlier_parts.iter().flat_map(grades_by_file) {
        if is_replaced(&file, incoming, &incoming_grades) {
            in_replaced_files.extend(file.into_keys());
        }
    }
    let is_withdrawn = |pair: &Pair<'_>| {
        let is_review = pair.1.is_some();
        match policy {
            MissingReviews::Keep => false,
            MissingReviews::Withdraw if is_review && has_reviews => true,
            _ => in_replaced_files.contains(pair),
        }
    };
    let counted = review_grades(current).into_keys().chain(staff_grades(current).into_keys());
    let mut missing: Vec<Pair<'_>> =
        counted.filter(|pair| !incoming_grades.contains_key(pair) && is_withdrawn(pair)).collect();
    missing.sort_unstable();
    missing
}

/// What a grade was read from. Format 1 kept no places, so there the reviews count as one file and the staff's grades
/// as another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Origin<'a> {
    File(&'a Path),
    UnplacedReviews,
    UnplacedStaffGrades,
}

fn grades_by_file(records: &Assignment) -> Vec<HashMap<Pair<'_>, f64>> {
    fn origin<'a>(place: Option<&'a Place>, otherwise: Origin<'a>) -> Origin<'a> {
        place.map_or(otherwise, |place| Origin::File(&place.file))
    }
    let mut files: BTreeMap<Origin<'_>, HashMap<Pair<'_>, f64>> = BTreeMap::new();
    for (id, submission) in &records.submissions {
        for review in &submission.reviews {
            let file = files.entry(origin(review.place.as_ref(), Origin::UnplacedReviews)).or_default();
            file.extend(unweighted(review).map(|grade| ((&**id, Some(&*review.grader)), grade)));
        }
        if let Some(staff_grade) = &submission.staff_grade {
            let file = files.entry(origin(staff_grade.place.as_ref(), Origin::UnplacedStaffGrades)).or_default();
            file.insert((id, None), staff_grade.grade);
        }
    }
    files.into_values().collect()
}

/// An earlier file is replaced if the incoming ones repeat most of its grades, or have them blank. A few corrected rows
/// or another page repeat few or none, and then replace only the rows that they have.
fn is_replaced(file: &HashMap<Pair<'_>, f64>, incoming: &Assignment, incoming_grades: &HashMap<Pair<'_>, f64>) -> bool {
    let is_blank = |(submission, grader): Pair<'_>| {
        let review = grader.and_then(|grader| incoming.submissions.get(submission)?.review_by(grader));
        review.is_some_and(|review| review.grade.is_none())
    };
    let repeated = file.iter().filter(|&(pair, grade)| incoming_grades.get(pair) == Some(grade) || is_blank(*pair));
    2 * repeated.count() > file.len()
}
