//! One essay with its flags, its reasons and what it covers of the material, as a part of a page.

use std::ops::Range;

use aea::Scorer;
use askama::Template;
use gradus_grade::{AssignmentResult, ScoredEssay, SubmissionRef, SubmissionResult};

use crate::error::ReportError;

// Chosen by hand, to keep an essay's feedback to about one screen.
const OPENING_WORDS: usize = 14;
const POINT_WORDS: usize = 60;
const SIMILAR_ESSAY_WORDS: usize = 120;
pub(crate) const MAX_LISTED_PASSAGES: usize = 40;

/// A point of the model answer or a passage of the material, as one essay or the whole class covers it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Passage<'a> {
    /// Its place in the material, from 1.
    pub number: usize,
    /// The passage.
    pub text: &'a str,
    /// The share of the class that covers it; for one essay, 1 or 0.
    pub covered: f64,
    /// The words of it that an essay uses if it covers it, and otherwise those that it lacks.
    pub words: Vec<String>,
    /// For one essay that covers it, the student's sentence that has most of it.
    pub sentence: Option<&'a str>,
}

impl Passage<'_> {
    pub(crate) fn is_covered(&self) -> bool {
        self.covered > 0.5
    }
}

/// The first few words of a text, on one line.
fn opening(text: &str, word_count: usize) -> String {
    let mut words = text.split_whitespace();
    let first: Vec<&str> = words.by_ref().take(word_count).collect();
    let ellipsis = if words.next().is_some() { "…" } else { "" };
    format!("{}{ellipsis}", first.join(" "))
}

/// One essay, with its feedback for the teacher.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "essay.html")]
#[non_exhaustive]
pub struct EssayView<'a> {
    /// The submission's id.
    pub id: &'a str,
    /// Its grade, interval and source, in words.
    pub summary: String,
    /// The essay.
    pub text: &'a str,
    /// The bytes of it that did not count, in order.
    pub discounted: Vec<Range<usize>>,
    /// Each flag's name and evidence.
    pub flags: Vec<(&'a str, &'a str)>,
    /// What the suggestion rests on.
    pub reasons: &'a [String],
    /// What it has of each passage. Empty without material.
    pub passages: Vec<Passage<'a>>,
    /// Whether the passages are the points of a model answer.
    pub has_model_answer: bool,
    /// The scored essays that are most like it.
    pub similar: Vec<ScoredEssay<'a>>,
}

/// A stretch of an essay.
struct Stretch<'a> {
    text: &'a str,
    counts: bool,
}

/// The passages that an essay covers, or those that it misses.
struct PassageList<'a> {
    title: &'static str,
    count: usize,
    shown: Vec<&'a Passage<'a>>,
}

impl<'a> EssayView<'a> {
    /// The rules of CSS that its HTML needs.
    pub const STYLE: &'static str = include_str!("../templates/essay.css");

    /// The view of a submission. For peer-reviewed work it has only the text, if that is known.
    pub fn of(work: SubmissionRef<'a>) -> Self {
        let essay = work.work().map_or("", |work| &work.text);
        let mut passages = Vec::new();
        for (index, (text, coverage)) in work.coverage().into_iter().enumerate() {
            let words = if coverage.is_covered { coverage.used } else { coverage.missed };
            let sentence = coverage.sentence.and_then(|bytes| essay.get(bytes));
            passages.push(Passage {
                number: index + 1,
                text,
                covered: f64::from(coverage.is_covered),
                words,
                sentence,
            });
        }
        let suggestion = work.suggestion();
        Self {
            id: &work.submission.id,
            summary: summary(work.submission),
            text: essay,
            discounted: suggestion.map(|suggestion| suggestion.discounted.clone()).unwrap_or_default(),
            flags: work.submission.flags.iter().map(|flag| (flag.kind.name(), flag.evidence.as_str())).collect(),
            reasons: suggestion.map_or(&[], |suggestion| &suggestion.reasons),
            passages,
            has_model_answer: work.assignment.scorer().is_some_and(Scorer::has_model_answer),
            similar: work.similar(),
        }
    }

    /// The essay as a part of a page, in which all text stays text.
    ///
    /// # Errors
    /// The template cannot be rendered.
    pub fn html(&self) -> Result<String, ReportError> {
        self.render().map_err(ReportError::new)
    }

    fn stretches(&self) -> Vec<Stretch<'_>> {
        let mut stretches = Vec::new();
        let mut start = 0;
        for bytes in &self.discounted {
            let Some(before) = self.text.get(start..bytes.start) else { break };
            let Some(discounted) = self.text.get(bytes.clone()) else { break };
            stretches.push(Stretch { text: before, counts: true });
            stretches.push(Stretch { text: discounted, counts: false });
            start = bytes.end;
        }
        stretches.push(Stretch { text: &self.text[start..], counts: true });
        stretches.retain(|stretch| !stretch.text.is_empty());
        stretches
    }

    fn passage_lists(&self) -> [PassageList<'_>; 2] {
        let list = |title, is_covered: bool| {
            let passages = self.passages.iter().filter(|passage| passage.is_covered() == is_covered);
            let count = passages.clone().count();
            PassageList { title, count, shown: passages.take(MAX_LISTED_PASSAGES).collect() }
        };
        [list(if self.has_model_answer { "Makes" } else { "Covers" }, true), list("Misses", false)]
    }

    fn excerpt(essay: &ScoredEssay<'_>) -> String {
        opening(essay.text, SIMILAR_ESSAY_WORDS)
    }

    /// A point in full, or the opening of a passage.
    pub(crate) fn name_of(&self, passage: &Passage<'_>) -> String {
        opening(passage.text, if self.has_model_answer { POINT_WORDS } else { OPENING_WORDS })
    }
}

fn summary(submission: &SubmissionResult) -> String {
    let Some(given) = submission.given else { return "no grade".to_owned() };
    let grade = match &submission.letter {
        Some(letter) => format!("{} ({letter})", given.value),
        None => given.value.to_string(),
    };
    match given.uncertainty() {
        None => format!("{grade}, graded by the teacher"),
        Some((low, high)) if low == high => format!("{grade}, suggested"),
        Some((low, high)) => format!("{grade}, suggested; the teacher could give {low} to {high}"),
    }
}

/// Each passage of an assignment's material, with the share that cover it of those `essays` that could be graded.
pub fn class_coverage<'a>(assignment: &'a AssignmentResult, essays: &[EssayView<'_>]) -> Vec<Passage<'a>> {
    let Some(scorer) = assignment.scorer() else { return Vec::new() };
    let passage = |(index, text): (usize, &'a str)| {
        let covered = essays.iter().filter_map(|essay| Some(essay.passages.get(index)?.covered));
        let share = gradus_core::measures::mean(covered).unwrap_or_default();
        Passage { number: index + 1, text, covered: share, ..Passage::default() }
    };
    scorer.passages().enumerate().map(passage).collect()
}
