//! What each table of the report shows.

use gradus_core::Scale;
use gradus_core::graders::{Ranged, Record};
use gradus_core::rounding::two_decimals;

use super::listing::{Column, Row};
use crate::essay_view::Passage;
use crate::figures::whole_percent;

pub(crate) const GRADE_COLUMNS: &[Column] = &[
    Column::text("Submission"),
    Column::text("Id"),
    Column::text("Assignment"),
    Column::number("Grade"),
    Column::text("Letter"),
    Column::number("90% interval"),
    Column::text("From"),
    Column::number("Reviews"),
    Column::number("Peer mean"),
    Column::number("Self"),
    Column::text("Flags"),
];
pub(crate) const GRADER_COLUMNS: &[Column] = &[
    Column::text("Grader"),
    Column::text("Id"),
    Column::number("Reviews"),
    Column::number("Bias"),
    Column::number("Agreement"),
    Column::number("Suggested mark"),
    Column::text("Flags"),
];
pub(crate) const PASSAGE_COLUMNS: &[Column] =
    &[Column::text("Assignment"), Column::number("No."), Column::text("Passage"), Column::number("Covered by")];
pub(crate) const SKIPPED_COLUMNS: &[Column] = &[Column::text("File"), Column::number("Row"), Column::text("Reason")];

/// One submission in the table of grades.
pub(crate) struct GradeLine<'a> {
    pub name: &'a str,
    pub id: &'a str,
    pub assignment: &'a str,
    pub scale: Scale,
    pub grade: Option<f64>,
    pub letter: &'a str,
    /// Nothing for the teacher's own grade.
    pub interval: Option<(f64, f64)>,
    pub source: &'a str,
    /// Nothing for an essay.
    pub reviews: Option<usize>,
    pub peer_mean: Option<f64>,
    pub self_mean: Option<f64>,
    pub flags: Vec<&'a str>,
}

impl GradeLine<'_> {
    pub fn row(&self) -> Row {
        let shown = |value: Option<f64>| value.map(two_decimals).unwrap_or_default();
        let interval = self.interval.map(|(low, high)| format!("{} to {}", two_decimals(low), two_decimals(high)));
        let cells = [
            self.name.to_owned(),
            id_beside(self.name, self.id),
            self.assignment.to_owned(),
            shown(self.grade),
            self.letter.to_owned(),
            interval.unwrap_or_default(),
            if self.grade.is_some() { self.source } else { "no grade" }.to_owned(),
            self.reviews.map(|count| count.to_string()).unwrap_or_default(),
            shown(self.peer_mean),
            shown(self.self_mean),
            self.flags.join(", "),
        ];
        let bar = self.grade.map(|grade| {
            let (low, high) = self.interval.unwrap_or((grade, grade));
            [low, high, grade].map(|value| whole_percent(self.scale.share_of(value)) as i32)
        });
        Row { bar, ..Row::new(cells) }
    }
}

fn id_beside(name: &str, id: &str) -> String {
    if name == id { String::new() } else { id.to_owned() }
}

pub(crate) fn grader_row(name: &str, id: &str, record: &Record) -> Row {
    let with_interval = |Ranged { value, low, high, .. }: Ranged| {
        format!("{}% ({} to {})", whole_percent(value), whole_percent(low), whole_percent(high))
    };
    let flags: Vec<String> =
        record.flags.iter().map(|flag| format!("{}: {}", flag.concern.name(), flag.evidence)).collect();
    Row::new([
        name.to_owned(),
        id_beside(name, id),
        record.reviews.to_string(),
        with_interval(record.bias),
        record.agreement.map(with_interval).unwrap_or_default(),
        record.mark.map(|mark| format!("{}%", whole_percent(mark))).unwrap_or_default(),
        flags.join("; "),
    ])
}

pub(crate) fn passage_row(assignment: &str, passage: &Passage<'_>) -> Row {
    let covered = format!("{}%", whole_percent(passage.covered));
    Row::new([assignment.to_owned(), passage.number.to_string(), passage.text.to_owned(), covered])
}

pub(crate) fn skipped_row(file: String, row: Option<u32>, reason: String) -> Row {
    Row::new([file, row.map(|row| row.to_string()).unwrap_or_default(), reason])
}
