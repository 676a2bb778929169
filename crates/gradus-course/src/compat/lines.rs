//! An assignment's result with plain fields.

use gradus_core::Scale;
use gradus_grade::{AssignmentResult, Basis, Grade, Source, SubmissionRef};

/// One submission.
#[deprecated(note = "use `gradus_grade::SubmissionResult`")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// Its id.
    pub name: String,
    /// What the student is given.
    pub grade: Option<f64>,
    /// The 90% interval, unless the grade is the teacher's.
    pub interval: Option<(f64, f64)>,
    /// `teacher`, `published`, `model` or `none`.
    pub source: &'static str,
    /// What the model would give now, where that differs from a published grade.
    pub would_be: Option<f64>,
    /// The grade that the student has seen.
    pub published: Option<f64>,
    /// The peers' grades.
    pub reviews: Vec<f64>,
    /// An essay's flags.
    pub flags: Vec<String>,
}

impl Line {
    fn of(work: SubmissionRef<'_>) -> Self {
        let submission = work.submission;
        Self {
            name: submission.id.to_string(),
            grade: submission.given.map(|grade| grade.value),
            interval: submission.given.and_then(Grade::uncertainty),
            source: submission.source_name(),
            would_be: submission.would_be,
            published: submission.published,
            reviews: work.peer_grades().collect(),
            flags: submission.flag_names().into_iter().map(str::to_owned).collect(),
        }
    }

    /// Whether the grade is the teacher's own.
    pub fn is_teachers(&self) -> bool {
        self.source == Source::Teacher.name()
    }
}

/// An assignment's grades, and what to do about them.
#[deprecated(note = "use `gradus_grade::AssignmentResult`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// Its name.
    pub name: String,
    /// The teacher's scale.
    pub scale: Scale,
    /// Whether its grades come from the text, and not from peers.
    pub is_of_essays: bool,
    /// In the order of their names.
    pub lines: Vec<Line>,
    /// Whether the grades can be trusted, in words.
    pub verdict: String,
    /// Whether the grades can be trusted.
    pub is_trusted: bool,
    /// What the teacher must know.
    pub warnings: Vec<String>,
    /// What the teacher has not graded, the most useful first, as places in `lines`.
    pub queue: Vec<usize>,
    /// The expected error of a grade, in points: now, and after each more from the queue. It may be empty.
    pub forecast: Vec<f64>,
    /// The teacher's grades, each with its prediction from a fit without it.
    pub held_out: Vec<(f64, f64)>,
    buys_little: bool,
    outlook: Option<String>,
}

impl Assignment {
    pub(super) fn of(result: &AssignmentResult) -> Self {
        let index_of =
            |work: SubmissionRef<'_>| result.submissions.partition_point(|other| other.id < work.submission.id);
        Self {
            name: result.name.clone(),
            scale: result.scale,
            is_of_essays: result.basis == Basis::Text,
            lines: result.iter().map(Line::of).collect(),
            verdict: gradus_report::verdict(&result.verdict),
            is_trusted: result.verdict.is_trusted(),
            warnings: result.diagnostics.iter().map(ToString::to_string).collect(),
            queue: result.queue().map(|queued| index_of(queued.work)).collect(),
            forecast: result.forecast().to_vec(),
            held_out: result.held_out.iter().map(|case| (case.teacher, case.predicted)).collect(),
            buys_little: result.buys_little(),
            outlook: gradus_report::outlook(result),
        }
    }

    /// The submission of this name.
    pub fn line(&self, name: &str) -> Option<&Line> {
        let index = self.lines.binary_search_by(|line| line.name.as_str().cmp(name)).ok()?;
        Some(&self.lines[index])
    }

    /// Whether the grades are trusted, all that needs the teacher is done, and ten more would lower the error by under 5%.
    pub fn buys_little(&self) -> bool {
        self.buys_little
    }

    /// What more grading would buy, as a sentence.
    pub fn outlook(&self) -> Option<String> {
        self.outlook.clone()
    }
}
