//! Collects a class row by row, and checks it once.

use std::collections::HashMap;
use std::sync::Arc;

use crate::class::Peers;
use crate::{AssignmentId, Class, GraderId, Review, Roster, Scale, Scales, SelfReview, SubmissionId};

/// A class holds at most this many rows of any kind.
const MAX_ROWS: usize = 100_000_000;

/// Why a row does not fit into a class.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ClassError {
    /// A grade is outside its scale, or not a number.
    #[error("grade {grade} is outside {scale}")]
    #[non_exhaustive]
    OffScale {
        /// The grade.
        grade: f64,
        /// Its scale.
        scale: Scale,
    },
    /// Someone graded one submission twice.
    #[error("{grader} graded `{submission}` twice")]
    #[non_exhaustive]
    Twice {
        /// The submission's name.
        submission: String,
        /// The grader's name, or "the teacher".
        grader: String,
    },
    /// An assignment's scales were set after its first row.
    #[error("the scales of `{0}` must be set before its first row")]
    LateScales(String),
    /// The class is past the limit of size.
    #[error("a class holds at most {MAX_ROWS} rows")]
    TooLarge,
    /// The assignment of this name has reviews, and no scales to read them on.
    #[error("`{0}` has no scale")]
    NoScales(String),
}

impl ClassError {
    pub(crate) fn check(grade: f64, scale: Scale) -> Result<(), Self> {
        if scale.contains(grade) { Ok(()) } else { Err(Self::OffScale { grade, scale }) }
    }
}

#[derive(Clone, Debug, Default)]
struct Names(HashMap<Box<str>, u32>);

impl Names {
    fn intern(&mut self, name: &str) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(name).copied().unwrap_or_else(|| {
            self.0.insert(name.into(), next);
            next
        })
    }

    /// The names in text order, and each old index's place among them.
    fn sorted(self) -> (Vec<String>, Vec<u32>) {
        let mut entries: Vec<(Box<str>, u32)> = self.0.into_iter().collect();
        entries.sort_unstable();
        let mut places = vec![0; entries.len()];
        entries.iter().zip(0..).for_each(|((_, old), place)| places[*old as usize] = place);
        (entries.into_iter().map(|(name, _)| name.into()).collect(), places)
    }
}

#[derive(Clone, Copy, Debug)]
struct Row {
    submission: u32,
    person: u32,
    grade: f64,
    time: Option<i64>,
    own: bool,
}

/// Collects rows in any order; see [`Class::builder`]. With one assignment, its name may be empty.
#[derive(Clone, Debug)]
pub struct ClassBuilder {
    default_scales: Scales,
    assignments: Names,
    scales: Vec<Scales>,
    /// Submissions, graders and authors share these, since a submission usually bears its author's name.
    people: Names,
    submissions: HashMap<(u32, u32), u32>,
    reviews: Vec<Row>,
    teacher: HashMap<u32, f64>,
    authors: Vec<(u32, u32)>,
    criteria: Vec<[String; 4]>,
    count_self_reviews: bool,
}

impl ClassBuilder {
    pub(crate) fn new(default_scales: Scales) -> Self {
        Self {
            default_scales,
            assignments: Names::default(),
            scales: Vec::new(),
            people: Names::default(),
            submissions: HashMap::new(),
            reviews: Vec::new(),
            teacher: HashMap::new(),
            authors: Vec::new(),
            criteria: Vec::new(),
            count_self_reviews: false,
        }
    }

    /// Gives one assignment its own scales, before its first row.
    pub fn scales(&mut self, assignment: &str, scales: impl Into<Scales>) -> Result<(), ClassError> {
        if (self.assignments.intern(assignment) as usize) < self.scales.len() {
            return Err(ClassError::LateScales(assignment.to_owned()));
        }
        self.scales.push(scales.into());
        Ok(())
    }

    /// Lets authors' grades for their own work count as peer reviews too. By default they are only kept to be shown.
    pub fn count_self_reviews(&mut self, count: bool) {
        self.count_self_reviews = count;
    }

    /// Adds a submission that may have no grade at all. Any other row adds its own.
    pub fn submission(&mut self, assignment: &str, submission: &str) -> Result<(), ClassError> {
        self.locate(assignment, submission).map(drop)
    }

    /// Names an author of a submission; a group has several. Without any, the submission's name is its author's.
    pub fn author(&mut self, assignment: &str, submission: &str, author: &str) -> Result<(), ClassError> {
        let entry = (self.locate(assignment, submission)?.0, self.people.intern(author));
        if self.authors.last() != Some(&entry) {
            self.authors.push(entry);
        }
        Ok(())
    }

    /// Adds a review. One by the submission's own author is a self-review.
    pub fn review(&mut self, assignment: &str, submission: &str, grader: &str, grade: f64) -> Result<(), ClassError> {
        self.timed_review(assignment, submission, grader, grade, None)
    }

    /// Adds a review with its time, in seconds since 1970.
    pub fn timed_review(
        &mut self,
        assignment: &str,
        submission: &str,
        grader: &str,
        grade: f64,
        time: Option<i64>,
    ) -> Result<(), ClassError> {
        let (submission, scales) = self.locate(assignment, submission)?;
        ClassError::check(grade, scales.peer)?;
        self.reviews.push(Row { submission, person: self.people.intern(grader), grade, time, own: false });
        Ok(())
    }

    /// Adds a self-review, whatever the grader's name.
    pub fn self_review(
        &mut self,
        assignment: &str,
        submission: &str,
        grader: &str,
        grade: f64,
    ) -> Result<(), ClassError> {
        self.review(assignment, submission, grader, grade)?;
        self.reviews.last_mut().into_iter().for_each(|row| row.own = true);
        Ok(())
    }

    /// Keeps a review's points by criterion, in words, to be shown with it. No model reads them.
    pub fn criteria(&mut self, assignment: &str, submission: &str, grader: &str, text: &str) {
        self.criteria.push([assignment, submission, grader, text].map(str::to_owned));
    }

    /// Adds the teacher's own grade.
    pub fn teacher_grade(&mut self, assignment: &str, submission: &str, grade: f64) -> Result<(), ClassError> {
        let (index, scales) = self.locate(assignment, submission)?;
        ClassError::check(grade, scales.teacher)?;
        if *self.teacher.entry(index).or_insert(grade) != grade {
            return Err(ClassError::Twice { submission: submission.to_owned(), grader: "the teacher".to_owned() });
        }
        Ok(())
    }

    fn locate(&mut self, assignment: &str, submission: &str) -> Result<(u32, Scales), ClassError> {
        if self.reviews.len().max(self.submissions.len()).max(self.authors.len()) >= MAX_ROWS {
            return Err(ClassError::TooLarge);
        }
        let assignment = self.assignments.intern(assignment);
        self.scales.resize(self.assignments.0.len(), self.default_scales);
        let (key, next) = ((assignment, self.people.intern(submission)), self.submissions.len() as u32);
        Ok((*self.submissions.entry(key).or_insert(next), self.scales[assignment as usize]))
    }

    /// Sorts and groups the rows.
    ///
    /// # Errors
    /// [`ClassError::Twice`] if a grader reviewed a submission more than once.
    pub fn build(self) -> Result<Class, ClassError> {
        let (assignment_names, assignment_places) = self.assignments.sorted();
        let (people, person_places) = self.people.sorted();
        let person = |old: u32| person_places[old as usize];

        let sort_key = |(&(assignment, name), &old): (&(u32, u32), &u32)| {
            (assignment_places[assignment as usize], person(name), old, assignment)
        };
        let mut keys: Vec<(u32, u32, u32, u32)> = self.submissions.iter().map(sort_key).collect();
        keys.sort_unstable();
        let mut roster = Roster { assignments: Vec::new(), submissions: Vec::new(), graders: Vec::new() };
        let (mut places, mut teacher) = (vec![0; keys.len()], Vec::with_capacity(keys.len()));
        for group in keys.chunk_by(|a, b| a.0 == b.0) {
            let (id, (place, _, _, old)) = (AssignmentId(roster.assignments.len() as u32), group[0]);
            roster.assignments.push((assignment_names[place as usize].clone(), self.scales[old as usize]));
            for &(_, name, old, _) in group {
                places[old as usize] = roster.submissions.len() as u32;
                roster.submissions.push((id, people[name as usize].clone()));
                teacher.push(self.teacher.get(&old).copied());
            }
        }

        let mut authors: Vec<(u32, u32)> = self.authors.iter().map(|&(s, a)| (places[s as usize], person(a))).collect();
        authors.sort_unstable();
        authors.dedup();
        let mut rows = self.reviews;
        for row in &mut rows {
            (row.submission, row.person) = (places[row.submission as usize], person(row.person));
        }
        rows.sort_unstable_by_key(|row| (row.submission, row.person));
        if let Some(pair) = rows.windows(2).find(|w| (w[0].submission, w[0].person) == (w[1].submission, w[1].person)) {
            let (submission, grader) = (SubmissionId(pair[0].submission), &people[pair[0].person as usize]);
            return Err(ClassError::Twice { submission: roster.label(submission), grader: grader.clone() });
        }
        let mut rest = &authors[..];
        for group in rows.chunk_by_mut(|a, b| a.submission == b.submission) {
            let submission = group[0].submission;
            rest = &rest[rest.iter().take_while(|author| author.0 < submission).count()..];
            let named = &rest[..rest.iter().take_while(|author| author.0 == submission).count()];
            let implied = [(submission, keys[submission as usize].1)];
            let own = if named.is_empty() { &implied[..] } else { named };
            group.iter_mut().for_each(|row| row.own |= own.binary_search(&(submission, row.person)).is_ok());
        }

        let own = rows.iter().filter(|row| row.own);
        let self_reviews = own.map(|row| SelfReview { submission: SubmissionId(row.submission), grade: row.grade });
        let self_reviews = self_reviews.collect();
        rows.retain(|row| self.count_self_reviews || !row.own);
        let reviews = number_graders(&rows, &people, &mut roster);
        let authors = authors.iter().map(|&(s, author)| (SubmissionId(s), people[author as usize].clone())).collect();
        let mut peers = Peers::new(&roster, reviews, self_reviews, authors);
        let locate = |[assignment, submission, grader, text]: [String; 4]| {
            Some(((roster.submission(&assignment, &submission)?, roster.grader(&grader)?), text))
        };
        peers.criteria = self.criteria.into_iter().filter_map(locate).collect();
        Ok(Class { roster: Arc::new(roster), peers: Arc::new(peers), teacher })
    }
}

/// Enters in the roster the people who gave a review, and turns the rows into reviews.
fn number_graders(rows: &[Row], people: &[String], roster: &mut Roster) -> Vec<Review> {
    let mut ids = vec![None; people.len()];
    rows.iter().for_each(|row| ids[row.person as usize] = Some(GraderId(0)));
    for (id, name) in ids.iter_mut().zip(people).filter(|(id, _)| id.is_some()) {
        *id = Some(GraderId(roster.graders.len() as u32));
        roster.graders.push(name.clone());
    }
    let review = |&Row { submission, person, grade, time, .. }: &Row| {
        let submission = SubmissionId(submission);
        let share = roster.scales(submission).peer.share_of(grade);
        Some(Review { submission, grader: ids[person as usize]?, grade, share, time })
    };
    rows.iter().filter_map(review).collect()
}
