//! The results as tables.

use gradus_core::SubmissionId;
use gradus_core::graders::{Ranged, Record};
use gradus_core::measures::mean;
use gradus_core::queue::Choice;
use gradus_io::{Cell, Table, tidy};

use crate::Graded;

/// To one decimal.
pub(crate) fn percent(share: f64) -> Cell<'static> {
    ((1000.0 * share).round() / 10.0).into()
}

/// Dealt out in turn, so that everyone gets some of the most useful work.
fn dealt<'a>(assistants: &'a [String], place: usize) -> Cell<'a> {
    place.checked_rem(assistants.len()).map(|turn| assistants[turn].as_str()).into()
}

impl Graded {
    /// `assignment,submission,grade,low,high,source,reviews,peer_mean,self,authors,out_of,letter,would_be`
    pub fn grades_table(&self) -> Table<'_> {
        let class = &self.class;
        let row = |id: SubmissionId| {
            let ((assignment, name), outcome) = (class.roster().submission_name(id), self.outcome(id));
            let authors =
                class.authors(id).any(|author| author != name).then(|| class.authors(id).collect::<Vec<_>>().join(";"));
            [
                assignment.into(),
                name.into(),
                outcome.map(|outcome| outcome.grade).into(),
                outcome.map(|outcome| outcome.interval.0).into(),
                outcome.map(|outcome| outcome.interval.1).into(),
                outcome.map_or("none", |outcome| outcome.source.name()).into(),
                class.reviews_of(id).len().into(),
                mean(class.reviews_of(id).iter().map(|review| review.grade)).map(tidy).into(),
                mean(class.self_reviews_of(id).iter().map(|review| review.grade)).map(tidy).into(),
                authors.into(),
                class.roster().scales(id).teacher.max().into(),
                outcome.and_then(|outcome| self.letter(id, outcome.grade)).into(),
                outcome.and_then(|outcome| outcome.would_be).into(),
            ]
        };
        let columns = [
            "assignment",
            "submission",
            "grade",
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
        ];
        Table::new(columns, class.roster().submissions().map(row))
    }

    /// `assignment,submission,reason,assistant`
    pub fn queue_table<'a>(&'a self, queue: &'a [Choice], assistants: &'a [String]) -> Table<'a> {
        let row = |(place, choice): (usize, &'a Choice)| {
            let (assignment, name) = self.class.roster().submission_name(choice.submission);
            [assignment.into(), name.into(), choice.reason.as_str().into(), dealt(assistants, place)]
        };
        Table::new(["assignment", "submission", "reason", "assistant"], queue.iter().enumerate().map(row))
    }

    /// `assignment,submission,assistant,grade`, to fill in and give back. It shows no peer's mark that could sway.
    pub fn sheet<'a>(&'a self, queue: &'a [Choice], assistants: &'a [String]) -> Table<'a> {
        let row = |(place, choice): (usize, &'a Choice)| {
            let (assignment, name) = self.class.roster().submission_name(choice.submission);
            [assignment.into(), name.into(), dealt(assistants, place), Cell::Empty]
        };
        Table::new(["assignment", "submission", "assistant", "grade"], queue.iter().enumerate().map(row))
    }

    /// Each grader's record. Bias, agreement and mark are in percent.
    pub fn graders_table(&self) -> Table<'_> {
        let ranged = |ranged: Option<Ranged>| {
            ranged.map_or([const { Cell::Empty }; 3], |r| [r.value, r.low, r.high].map(percent))
        };
        let row = |record: &Record| {
            let ([bias, bias_low, bias_high], [agreement, low, high]) =
                (ranged(Some(record.bias)), ranged(record.agreement));
            let flags = record.flags.iter().map(|flag| flag.concern.name()).collect::<Vec<_>>().join(";").into();
            let evidence = record.flags.iter().map(|flag| flag.evidence.as_str()).collect::<Vec<_>>().join("; ").into();
            let (name, mark) =
                (self.class.roster().grader_name(record.grader).into(), record.mark.map_or(Cell::Empty, percent));
            [name, record.reviews.into(), bias, bias_low, bias_high, agreement, low, high, mark, flags, evidence]
        };
        let columns = [
            "grader",
            "reviews",
            "bias",
            "bias_low",
            "bias_high",
            "agreement",
            "agreement_low",
            "agreement_high",
            "mark",
            "flags",
            "evidence",
        ];
        Table::new(columns, self.records().iter().map(row))
    }
}
