//! Feedback on essays, for the teacher and for students.

use aea::Coverage;
use gradus_report::{EssayReport, EssayView, Passage, ReportError};
use rayon::prelude::*;

use super::GradedEssays;
use crate::outcome::{Outcome, Source};

/// Past this many essays, the page would be too large to open.
const MAX_SHOWN: usize = 3000;
const NEXT_IN_REPORT: usize = 10;

fn passage(number: usize, text: &str, covered: f64, words: Vec<String>) -> Passage<'_> {
    let mut passage = Passage::default();
    (passage.number, passage.text, passage.covered, passage.words) = (number, text, covered, words);
    passage
}

impl GradedEssays {
    fn summary(&self, place: usize) -> String {
        match self.outcome(place) {
            None => "no grade".to_owned(),
            Some(Outcome { source: Source::Teacher, grade, .. }) => format!("{grade}, graded by the teacher"),
            Some(Outcome { grade, interval: (low, high), .. }) if low == high => format!("{grade}, suggested"),
            Some(Outcome { grade, interval: (low, high), .. }) => {
                format!("{grade}, suggested; the teacher could give {low} to {high}")
            }
        }
    }

    pub(crate) fn view(&self, place: usize) -> EssayView<'_> {
        let (essay, suggestion, mut view) =
            (&self.loaded.essays[place], &self.suggestions[place], EssayView::default());
        (view.id, view.text, view.summary, view.flags) =
            (&essay.id, &essay.text, self.summary(place), self.flags(place));
        (view.discounted, view.reasons) = (suggestion.discounted.clone(), &suggestion.reasons);
        if let Some(scorer) = self.scorer().filter(|_| suggestion.grade.is_some()) {
            let one = |((text, Coverage { is_covered, used, missed, .. }), number)| {
                passage(number, text, f64::from(is_covered), if is_covered { used } else { missed })
            };
            view.passages = scorer.passages().zip(scorer.coverage(&essay.text)).zip(1..).map(one).collect();
        }
        view
    }

    /// Plain text for the student. It names no other student, and accuses nobody.
    pub(crate) fn feedback(&self, place: usize) -> String {
        let view = self.view(place);
        let mut text = format!("Grade: {}.\n", view.summary);
        if self.outcome(place).is_some_and(|outcome| outcome.source != Source::Teacher) {
            text += "A program suggested it from the essay's length, wording and content, by the teacher's grades of other \
                     essays. It cannot judge whether the essay is right. Ask the teacher to read it if you disagree.\n";
            text.extend(
                (!view.discounted.is_empty())
                    .then_some("Some text that was quoted, repeated or off the topic did not count.\n"),
            );
        }
        for passage in &view.passages {
            let verdict = if passage.covered > 0.5 { "is covered, with" } else { "seems to be missing, which has" };
            text += &format!(
                "Passage {} of the material {verdict} the words {}.\n",
                passage.number,
                passage.words.join(", ")
            );
        }
        text
    }

    /// One self-contained HTML page.
    pub fn report(&self) -> Result<String, ReportError> {
        let (mut report, mut places) = (EssayReport::default(), (0..self.loaded.essays.len()).collect::<Vec<_>>());
        places.sort_by_key(|&place| self.flags(place).is_empty());
        report.essays = places.par_iter().take(MAX_SHOWN).map(|&place| self.view(place)).collect();
        let read: Vec<&EssayView<'_>> = report.essays.iter().filter(|view| !view.passages.is_empty()).collect();
        let share =
            |index: usize| read.iter().map(|view| view.passages[index].covered).sum::<f64>() / read.len().max(1) as f64;
        let passages = self.scorer().into_iter().flat_map(|scorer| scorer.passages()).enumerate();
        report.passages = passages.map(|(index, text)| passage(index + 1, text, share(index), Vec::new())).collect();
        (report.verdict, report.next) = (self.verdict(), self.queue().into_iter().take(NEXT_IN_REPORT).collect());
        report.warnings = [self.warnings(), &self.loaded.warnings].concat();
        if places.len() > MAX_SHOWN {
            report
                .warnings
                .push(format!("only {MAX_SHOWN} of the {} essays are shown: grades.csv has them all", places.len()));
        }
        report.notes = self.description().into_iter().chain(self.loaded.notes.iter().cloned()).collect();
        report.notes.extend(self.loaded.skipped.iter().map(|skip| format!("skipped: {skip}")));
        report.html()
    }
}
