//! Whether a file is about work that the course has: a new version of it, or more of it.
//!
//! Only contents count. A platform gives every week's export the same file name, and a browser gives the same export a
//! new one.

use std::collections::{BTreeSet, HashMap};

use gradus_core::records::{Assignment, Review};
use gradus_core::rounding::tidy;

// These are chosen by hand. They lean toward a new assignment, since that proposal replaces nothing.

/// A new version shares at least this part of the reviews, or essays, of the smaller of the two.
const MIN_OVERLAP: f64 = 0.5;
/// At least this part of the shared reviews has the same grade.
const MIN_UNCHANGED: f64 = 0.75;
/// The chance that a correction leaves a review as it was.
const UNCHANGED_IN_CORRECTION: f64 = 0.95;
/// The grades must be this many times likelier for a correction than for other work with the same reviewers.
const MIN_LIKELIHOOD_RATIO: f64 = 200.0;
/// A further page may repeat this part of its students, where the class list has shifted between two saves.
const MAX_REPEATED_ON_PAGE: f64 = 0.1;

/// Who graded what. The grader is `None` for the staff.
pub(super) type Pair<'a> = (&'a str, Option<&'a str>);

/// The grade of each review that counts or, since a rubric may weigh those, the plain sum of its points.
pub(super) fn review_grades(records: &Assignment) -> HashMap<Pair<'_>, f64> {
    let mut grades = HashMap::new();
    for (id, submission) in &records.submissions {
        for review in &submission.reviews {
            grades.extend(unweighted(review).map(|grade| ((&**id, Some(&*review.grader)), grade)));
        }
    }
    grades
}

pub(super) fn unweighted(review: &Review) -> Option<f64> {
    let points = review.points.iter().filter_map(|points| points.points).reduce(|sum, points| sum + points);
    review.grade.map(|grade| points.map_or(grade, tidy))
}

pub(super) fn staff_grades(records: &Assignment) -> HashMap<Pair<'_>, f64> {
    let mut grades = HashMap::new();
    for (id, submission) in &records.submissions {
        grades.extend(submission.staff_grade.as_ref().map(|staff_grade| ((&**id, None), staff_grade.grade)));
    }
    grades
}

fn texts(records: &Assignment) -> HashMap<&str, &str> {
    let works = records.submissions.iter().filter_map(|(id, submission)| Some((&**id, submission.work.as_ref()?)));
    works.map(|(id, work)| (id, &*work.text)).filter(|(_, text)| !text.is_empty()).collect()
}

/// What a file is recognised by: its reviews or, without any, its essays or else its grades of the teacher's.
#[derive(PartialEq)]
enum Signature<'a> {
    Reviews(HashMap<Pair<'a>, f64>),
    Essays(HashMap<&'a str, &'a str>),
    StaffGrades(HashMap<Pair<'a>, f64>),
    Nothing,
}

/// Incoming records, ready to be compared with one assignment after another.
pub(crate) struct Candidate<'a> {
    records: &'a Assignment,
    signature: Signature<'a>,
}

impl<'a> Candidate<'a> {
    pub fn new(records: &'a Assignment) -> Self {
        let signatures = [
            Some(review_grades(records)).filter(|grades| !grades.is_empty()).map(Signature::Reviews),
            Some(texts(records)).filter(|texts| !texts.is_empty()).map(Signature::Essays),
            Some(staff_grades(records)).filter(|grades| !grades.is_empty()).map(Signature::StaffGrades),
        ];
        Self { records, signature: signatures.into_iter().flatten().next().unwrap_or(Signature::Nothing) }
    }

    /// Whether earlier records have the very same reviews, essays or grades.
    pub fn is_copy_of(&self, earlier: &Assignment) -> bool {
        match &self.signature {
            Signature::Reviews(grades) => *grades == review_grades(earlier),
            Signature::Essays(essays) => *essays == texts(earlier),
            Signature::StaffGrades(grades) => *grades == staff_grades(earlier),
            Signature::Nothing => false,
        }
    }

    /// Whether it is the same work as earlier records, with corrections, additions or omissions.
    pub fn is_version_of(&self, earlier: &Assignment) -> bool {
        match &self.signature {
            Signature::Reviews(grades) => grades_agree(grades, &review_grades(earlier)),
            Signature::StaffGrades(grades) => grades_agree(grades, &staff_grades(earlier)),
            Signature::Essays(essays) => {
                let earlier_essays = texts(earlier);
                let same = essays.iter().filter(|&(id, text)| earlier_essays.get(id) == Some(text)).count();
                same > 0 && same as f64 >= MIN_OVERLAP * essays.len().min(earlier_essays.len()) as f64
            }
            Signature::Nothing => false,
        }
    }

    /// Whether it has the reviews of other students of the same round, as the next page of a report has.
    ///
    /// The two then have different authors, and the authors of each are among the reviewers. Next week's export has the
    /// same authors, another class has no reviewer in common, and groups or anonymous codes never review.
    pub fn continues(&self, earlier: &Assignment) -> bool {
        let here = Participants::of(self.records);
        let there = Participants::of(earlier);
        let repeated = here.authors.intersection(&there.authors).count();
        let are_apart = repeated as f64 <= MAX_REPEATED_ON_PAGE * here.authors.len().min(there.authors.len()) as f64;
        let reviews =
            |authors: &BTreeSet<&str>| !authors.is_disjoint(&here.graders) || !authors.is_disjoint(&there.graders);
        let are_linked = !here.authors.is_disjoint(&there.graders) || !there.authors.is_disjoint(&here.graders);
        are_apart && are_linked && reviews(&here.authors) && reviews(&there.authors)
    }

    /// Whether anyone writes or reviews in both.
    pub fn shares_people_with(&self, earlier: &Assignment) -> bool {
        let everyone = |records: &'_ Assignment| -> BTreeSet<String> {
            let participants = Participants::of(records);
            let ids = records.submissions.keys().map(|id| &**id);
            ids.chain(participants.authors).chain(participants.graders).map(str::to_owned).collect()
        };
        !everyone(self.records).is_disjoint(&everyone(earlier))
    }
}

/// Those who wrote the reviewed work of some records, and those who reviewed it.
struct Participants<'a> {
    authors: BTreeSet<&'a str>,
    graders: BTreeSet<&'a str>,
}

impl<'a> Participants<'a> {
    fn of(records: &'a Assignment) -> Self {
        let mut participants = Self { authors: BTreeSet::new(), graders: BTreeSet::new() };
        for (id, submission) in records.submissions.iter().filter(|(_, submission)| !submission.reviews.is_empty()) {
            let authors = if submission.authors.is_empty() { std::slice::from_ref(id) } else { &submission.authors };
            participants.authors.extend(authors.iter().map(|author| &**author));
            participants.graders.extend(submission.reviews.iter().map(|review| &*review.grader));
        }
        participants
    }
}

/// Whether two sets of grades agree too well to be of different work.
///
/// A class may keep its allocation from week to week, and where marks crowd at the top many then agree by chance.
fn grades_agree(incoming: &HashMap<Pair<'_>, f64>, earlier: &HashMap<Pair<'_>, f64>) -> bool {
    let mut unchanged = 0.0;
    let mut changed = 0.0;
    for (pair, grade) in incoming {
        match earlier.get(pair) {
            Some(earlier_grade) if earlier_grade == grade => unchanged += 1.0,
            Some(_) => changed += 1.0,
            None => {}
        }
    }
    let shared = unchanged + changed;
    let smaller = incoming.len().min(earlier.len()) as f64;
    if shared == 0.0 || shared < MIN_OVERLAP * smaller || unchanged < MIN_UNCHANGED * shared {
        return false;
    }
    let chance = chance_of_same_grade(earlier.values().copied());
    if chance >= UNCHANGED_IN_CORRECTION {
        return false;
    }
    // The log likelihood ratio of two binomials.
    let evidence = unchanged * (UNCHANGED_IN_CORRECTION / chance).ln()
        + changed * ((1.0 - UNCHANGED_IN_CORRECTION) / (1.0 - chance)).ln();
    evidence >= MIN_LIKELIHOOD_RATIO.ln()
}

/// Σ p², over the shares p of the different grades.
fn chance_of_same_grade(grades: impl ExactSizeIterator<Item = f64>) -> f64 {
    let total = grades.len();
    let mut counts: HashMap<u64, usize> = HashMap::new();
    for grade in grades {
        *counts.entry(grade.to_bits()).or_default() += 1;
    }
    let same_pairs: usize = counts.values().map(|count| count * count).sum();
    same_pairs as f64 / (total * total) as f64
}
