//! The grade that a student is given: the model's, unless the teacher's or a published one stands.

use gradus_core::records::{Adjustment, Change, Id, PublishedGrade, Submission};
use gradus_core::rounding::hundredths;
use gradus_core::{LetterScale, Scale};

use crate::names::Title;

/// Grades with no step always move a little, so a published one would move only by this share of the scale or more.
/// Chosen by hand: a fifth of a point out of ten.
const NOTICEABLE_SHARE: f64 = 0.02;

/// Where a grade comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The teacher or an assistant gave it.
    Teacher,
    /// The student has seen it, so it stays.
    Published,
    /// The model of peer reviews or the essay scorer gave it.
    Model,
}

impl Source {
    /// `teacher`, `published` or `model`, as in the `source` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Teacher => "teacher",
            Self::Published => "published",
            Self::Model => "model",
        }
    }
}

/// A grade on the teacher's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grade {
    /// In points.
    pub value: f64,
    /// The 90% interval for the grade that the teacher would give. For the teacher's own, both ends are the grade.
    pub interval: (f64, f64),
    /// Who gave it.
    pub source: Source,
}

impl Grade {
    pub(crate) fn of_teacher(value: f64) -> Self {
        Self { value, interval: (value, value), source: Source::Teacher }
    }

    pub(crate) fn of_model(value: f64, interval: (f64, f64)) -> Self {
        Self { value, interval, source: Source::Model }
    }

    /// The interval, unless the grade is the teacher's own.
    pub fn uncertainty(self) -> Option<(f64, f64)> {
        (self.source != Source::Teacher).then_some(self.interval)
    }
}

/// What a flag on a submission is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlagKind {
    /// One of its files could not be read.
    Unreadable,
    /// The essay scorer noticed this in its text.
    Text(aea::Concern),
}

impl FlagKind {
    /// One word, as in the `flags` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Text(concern) => concern.name(),
        }
    }
}

/// A reason for the teacher to read a submission. It proves nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flag {
    /// What it is about.
    pub kind: FlagKind,
    /// What was found, in words. It may name other students.
    pub evidence: String,
}

/// What one submission is given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubmissionResult {
    /// The submission's id.
    pub id: Id,
    /// Its [title](gradus_core::Records::submission_title), followed by its id where that is another's too.
    pub title: String,
    /// What the student gets. Nothing for work that nobody has graded, or that is excused.
    pub given: Option<Grade>,
    /// The same before any adjustment.
    pub before: Option<Grade>,
    /// What the work is worth if nothing had been published, before any adjustment.
    pub fresh: Option<Grade>,
    /// The same after its adjustments.
    pub fresh_adjusted: Option<Grade>,
    /// The grade that the student has seen, even if the teacher has since given another.
    pub published: Option<f64>,
    /// The model's grade, where it differs noticeably from a published one that stands.
    pub would_be: Option<f64>,
    /// The letter of the given grade, if the teacher uses letters.
    pub letter: Option<String>,
    /// Why the teacher should read it.
    pub flags: Vec<Flag>,
    has_name: bool,
    /// The zero or the excusal that decides its grade, whatever the work is worth.
    overruling: Option<Change>,
    /// Among its assignment's submissions.
    pub(crate) index: usize,
}

impl SubmissionResult {
    pub(crate) fn new(index: usize, id: Id, title: Title, fresh: Option<Grade>, flags: Vec<Flag>) -> Self {
        Self {
            id,
            title: title.text,
            given: fresh,
            before: fresh,
            fresh_adjusted: fresh,
            overruling: None,
            fresh,
            published: None,
            would_be: None,
            letter: None,
            flags,
            has_name: title.has_name,
            index,
        }
    }

    /// The title, if the name of an author is known.
    pub fn name(&self) -> Option<&str> {
        self.has_name.then_some(&self.title)
    }

    /// The title if the name of an author is known, and otherwise the bare id.
    pub fn name_or_id(&self) -> &str {
        self.name().unwrap_or(&self.id)
    }

    /// Whether the staff have graded the work.
    pub fn is_teachers(&self) -> bool {
        self.fresh.is_some_and(|grade| grade.source == Source::Teacher)
    }

    /// Whether its authors are excused from the assignment.
    pub fn is_excused(&self) -> bool {
        self.overruling == Some(Change::Excused)
    }

    /// Whether grading it could change what its authors get: the staff have not, and it is neither zeroed nor excused.
    pub fn is_open(&self) -> bool {
        !self.is_teachers() && self.overruling.is_none()
    }

    /// `teacher`, `published`, `model` or `none`, as in the `source` column.
    pub fn source_name(&self) -> &'static str {
        self.given.map_or("none", |grade| grade.source.name())
    }

    /// The names of its flags, each once, in alphabetical order.
    pub fn flag_names(&self) -> Vec<&'static str> {
        let mut names: Vec<&str> = self.flags.iter().map(|flag| flag.kind.name()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// What decides the given grade in one assignment, whatever the fresh grade came from.
pub(crate) struct Rules<'a> {
    pub scale: Scale,
    pub has_step: bool,
    pub letters: Option<&'a LetterScale>,
}

impl Rules<'_> {
    /// Sets all that follows from a submission's fresh grade, its published one and its adjustments.
    pub fn apply(&self, submission: &mut SubmissionResult, record: &Submission) {
        let fresh = submission.fresh;
        let published = record.published.as_deref();
        // Moderation moves with every grade of the staff's, and a published grade must not.
        let is_same_mark = |published: &&PublishedGrade| {
            published.unmoderated.is_some()
                && published.unmoderated == record.staff_grade.as_ref().and_then(|staff| staff.unmoderated)
        };
        let standing = published
            .filter(|published| !published.is_bare_zero && (!submission.is_teachers() || is_same_mark(published)));
        let adjust = |grade: Option<Grade>| adjusted(grade, &record.adjustments, self.scale);
        let has = |change: &Change| record.adjustments.iter().any(|adjustment| adjustment.change == *change);

        submission.published = published.map(|published| published.grade);
        submission.before = standing.map(|published| standing_grade(published, fresh)).or(fresh);
        submission.given = adjust(submission.before);
        submission.fresh_adjusted = adjust(fresh);
        submission.overruling = [Change::Excused, Change::Zero].into_iter().find(has);
        let values = submission.given.zip(submission.fresh_adjusted).map(|(given, now)| (given.value, now.value));
        submission.would_be =
            values.filter(|&(given, now)| standing.is_some() && self.differs(given, now)).map(|(_, now)| now);
        submission.letter = submission.given.and_then(|grade| self.letter(grade.value)).map(str::to_owned);
    }

    fn letter(&self, grade: f64) -> Option<&str> {
        self.letters.map(|letters| letters.letter(grade, self.scale))
    }

    fn differs(&self, published: f64, now: f64) -> bool {
        let number_differs = if self.has_step {
            hundredths(published) != hundredths(now)
        } else {
            (now - published).abs() >= NOTICEABLE_SHARE * self.scale.range()
        };
        number_differs || self.letter(published) != self.letter(now)
    }
}

/// A zero for work that has no grade is the teacher's.
fn adjusted(before: Option<Grade>, adjustments: &[Adjustment], scale: Scale) -> Option<Grade> {
    let adjust = |value: Option<f64>| Adjustment::apply(adjustments, value, scale);
    let Some(before) = before else { return adjust(None).map(Grade::of_teacher) };
    let (low, high) = before.interval;
    Some(Grade { value: adjust(Some(before.value))?, interval: adjust(Some(low)).zip(adjust(Some(high)))?, ..before })
}

fn standing_grade(published: &PublishedGrade, fresh: Option<Grade>) -> Grade {
    let value = published.before.unwrap_or(published.grade);
    let known_interval = published.interval.or(fresh.map(|grade| grade.interval));
    let (low, high) = known_interval.unwrap_or((value, value));
    Grade { value, interval: (low.min(value), high.max(value)), source: Source::Published }
}
