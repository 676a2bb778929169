//! The report's tables as data. The page's script shows a hundred rows at a time, which keeps a large class quick.

use gradus_core::graders::Ranged;
use gradus_core::measures::mean;
use serde_json::{Value, json};

use super::ClassReport;

pub(super) struct Listing {
    pub id: &'static str,
    /// Each with whether it holds numbers.
    pub columns: Vec<(&'static str, bool)>,
    pub count: usize,
    /// JSON in which no `<` is left, so that it cannot end its element.
    pub data: String,
}

impl Listing {
    /// Each row is its cells and what else the script shows. Columns that are empty throughout are left out.
    fn new<const N: usize>(
        id: &'static str,
        columns: [(&'static str, bool); N],
        rows: Vec<([String; N], Value)>,
    ) -> Self {
        let used: Vec<usize> =
            (0..N).filter(|&column| rows.iter().any(|(cells, _)| !cells[column].is_empty())).collect();
        let row = |(cells, more): &([String; N], Value)| {
            json!([used.iter().map(|&column| &cells[column]).collect::<Vec<_>>(), more]).to_string()
        };
        let data = format!("[{}]", rows.iter().map(row).collect::<Vec<_>>().join(",\n")).replace('<', "\\u003c");
        Self { id, columns: used.iter().map(|&column| columns[column]).collect(), count: rows.len(), data }
    }
}

pub(super) fn grades(report: &ClassReport<'_>) -> Listing {
    let (class, roster) = (report.class, report.class.roster());
    let rows = roster.submissions().zip(&report.given).map(|(id, given)| {
        let ((assignment, name), scale) = (roster.submission_name(id), roster.scales(id).teacher);
        let shown = |value: Option<f64>| value.map(|value| format!("{value:.2}")).unwrap_or_default();
        let cells = [
            name.to_owned(),
            assignment.to_owned(),
            shown(given.grade),
            given.letter.clone(),
            given.interval.map(|(low, high)| format!("{low:.1} to {high:.1}")).unwrap_or_default(),
            (if given.grade.is_some() { given.source } else { "no grade" }).to_owned(),
            class.reviews_of(id).len().to_string(),
            shown(mean(class.reviews_of(id).iter().map(|review| review.grade))),
            shown(mean(class.self_reviews_of(id).iter().map(|review| review.grade))),
        ];
        let bar = given.grade.map(|grade| {
            let (low, high) = given.interval.unwrap_or((grade, grade));
            [low, high, grade].map(|value| (100.0 * scale.share_of(value)).round() as i32)
        });
        (cells, json!({ "bar": bar, "why": given.explanation }))
    });
    let columns = [
        ("Submission", false),
        ("Assignment", false),
        ("Grade", true),
        ("Letter", false),
        ("90% interval", true),
        ("From", false),
        ("Reviews", true),
        ("Peer mean", true),
        ("Self", true),
    ];
    Listing::new("grades", columns, rows.collect())
}

/// Those with a flag come first.
pub(super) fn graders(report: &ClassReport<'_>) -> Listing {
    let percent = |share: f64| (100.0 * share).round() + 0.0;
    let ranged = |Ranged { value, low, high, .. }: Ranged| {
        format!("{}% ({} to {})", percent(value), percent(low), percent(high))
    };
    let mut records: Vec<_> = report.graders.iter().collect();
    records.sort_by_key(|record| record.flags.is_empty());
    let rows = records.into_iter().map(|record| {
        let flags = record.flags.iter().map(|flag| format!("{}: {}", flag.concern.name(), flag.evidence));
        let cells = [
            report.class.roster().grader_name(record.grader).to_owned(),
            record.reviews.to_string(),
            ranged(record.bias),
            record.agreement.map(ranged).unwrap_or_default(),
            record.mark.map(|mark| format!("{}%", percent(mark))).unwrap_or_default(),
            flags.collect::<Vec<_>>().join("; "),
        ];
        (cells, Value::Null)
    });
    let columns = [
        ("Grader", false),
        ("Reviews", true),
        ("Bias", true),
        ("Agreement", true),
        ("Suggested mark", true),
        ("Flags", false),
    ];
    Listing::new("graders", columns, rows.collect())
}

pub(super) fn skipped(report: &ClassReport<'_>) -> Listing {
    let row = |(file, row, why): &(String, Option<u32>, String)| {
        ([file.clone(), row.map(|row| row.to_string()).unwrap_or_default(), why.clone()], Value::Null)
    };
    Listing::new(
        "skipped",
        [("File", false), ("Row", true), ("Reason", false)],
        report.skipped.iter().map(row).collect(),
    )
}
