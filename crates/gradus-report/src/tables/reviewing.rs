//! Tables about the peer reviews themselves: who gives them, how well, and which model reads them best.

use gradus_core::rounding::tidy;
use gradus_grade::{AllocatedReview, Evaluation, Grader, ModelScore, Results};
use gradus_io::{Cell, Table};

use super::name_column::table_with_names;
use crate::figures::percent_to_tenths;

fn percent(share: impl Into<Option<f64>>) -> Cell<'static> {
    share.into().map(percent_to_tenths).into()
}

/// `grader,reviews,bias,bias_low,bias_high,agreement,agreement_low,agreement_high,mark,flags,evidence`, and `name` if the
/// class has names. Bias, agreement and mark are in percent.
pub fn graders_table(results: &Results) -> Table<'_> {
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
        "name",
    ];
    table_with_names::<12, 11>(results, columns, results.graders().into_iter().map(grader_row))
}

fn grader_row(grader: Grader<'_>) -> [Cell<'_>; 12] {
    let record = grader.record;
    let flag_names: Vec<&str> = record.flags.iter().map(|flag| flag.concern.name()).collect();
    let evidence: Vec<&str> = record.flags.iter().map(|flag| flag.evidence.as_str()).collect();
    [
        grader.id.into(),
        record.reviews.into(),
        percent(record.bias.value),
        percent(record.bias.low),
        percent(record.bias.high),
        percent(record.agreement.map(|agreement| agreement.value)),
        percent(record.agreement.map(|agreement| agreement.low)),
        percent(record.agreement.map(|agreement| agreement.high)),
        percent(record.mark),
        flag_names.join(";").into(),
        evidence.join("; ").into(),
        if grader.name == grader.id { Cell::Empty } else { Cell::Text(grader.name) },
    ]
}

/// `model,rmse,mae,coverage,n,unit,vs_mean,vs_mean_low,vs_mean_high`. The last three are the change in RMSE from the peer
/// mean's, in percent, and its 90% interval.
pub fn evaluation_table(evaluation: &Evaluation) -> Table<'static> {
    let unit = evaluation.unit;
    let row = |&ModelScore { method, score, change_from_mean: change, .. }: &ModelScore| {
        [
            method.name().into(),
            score.map(|score| tidy(unit.measure(score.rmse))).into(),
            score.map(|score| tidy(unit.measure(score.mae))).into(),
            score.map(|score| tidy(score.coverage)).into(),
            score.map_or(0, |score| score.count).into(),
            unit.name().into(),
            percent(change.map(|change| change.estimate)),
            percent(change.map(|change| change.interval.0)),
            percent(change.map(|change| change.interval.1)),
        ]
    };
    let columns = ["model", "rmse", "mae", "coverage", "n", "unit", "vs_mean", "vs_mean_low", "vs_mean_high"];
    Table::new(columns, evaluation.models.iter().map(row))
}

/// `submission,grader,code,grade`. Show a grader the code alone. With the grades filled in, it is a table of reviews.
pub fn allocation_table(allocation: &[AllocatedReview]) -> Table<'_> {
    let rows = allocation
        .iter()
        .map(|review| [(*review.submission).into(), (*review.grader).into(), (*review.code).into(), Cell::Empty]);
    Table::new(["submission", "grader", "code", "grade"], rows)
}
