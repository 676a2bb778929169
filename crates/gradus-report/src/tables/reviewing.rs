//! Tables about the peer reviews themselves: who gives them, how well, and which model reads them best.

use gradus_core::graders::{Ranged, reliabilities};
use gradus_core::rounding::{hundredths, tidy};
use gradus_grade::{AllocatedReview, Evaluation, Grader, ModelScore, PeerFit, Prediction, RaterAgreement, Results};
use gradus_io::{Cell, Table};

use super::name_column::table_with_names;
use crate::figures::percent_to_tenths;

fn percent(share: impl Into<Option<f64>>) -> Cell<'static> {
    share.into().map(percent_to_tenths).into()
}

/// `grader,reviews,bias,bias_low,bias_high,agreement,agreement_low,agreement_high,mark,flags,evidence`, then
/// `reliability,reliability_low,reliability_high`, and `name` if the class has names. Bias, agreement and mark are in
/// percent, and a reliability of 1 is that at the class's mean noise.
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
        "reliability",
        "reliability_low",
        "reliability_high",
        "name",
    ];
    let reliabilities = results.peers().map(|peers| reliabilities(peers.class())).unwrap_or_default();
    let rows =
        results.graders().into_iter().zip(reliabilities).map(|(grader, reliability)| grader_row(grader, reliability));
    table_with_names::<15, 14>(results, columns, rows)
}

fn grader_row(grader: Grader<'_>, reliability: Option<Ranged>) -> [Cell<'_>; 15] {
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
        reliability.map(|reliability| hundredths(reliability.value)).into(),
        reliability.map(|reliability| hundredths(reliability.low)).into(),
        reliability.map(|reliability| hundredths(reliability.high)).into(),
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

/// `model,assignment,submission,fold,teacher,grade,low,high,out_of`: each of the teacher's grades, with what each model
/// gave when it was hidden.
pub fn predictions_table(evaluation: &Evaluation) -> Table<'_> {
    let columns = ["model", "assignment", "submission", "fold", "teacher", "grade", "low", "high", "out_of"];
    Table::new(columns, evaluation.predictions.iter().map(prediction_row))
}

fn prediction_row(prediction: &Prediction) -> [Cell<'_>; 9] {
    let estimate = &prediction.estimate;
    let (low, high) = estimate.interval();
    [
        prediction.method.name().into(),
        prediction.assignment.as_str().into(),
        prediction.submission.as_str().into(),
        prediction.fold.as_str().into(),
        prediction.teacher.into(),
        tidy(estimate.grade()).into(),
        tidy(low).into(),
        tidy(high).into(),
        estimate.scale().max().into(),
    ]
}

/// `assignment,raters,measure,value,low_95,high_95,submissions,marks`: the intraclass correlations and Krippendorff's
/// alphas.
pub fn agreement_table(results: &Results) -> Table<'_> {
    let columns = ["assignment", "raters", "measure", "value", "low_95", "high_95", "submissions", "marks"];
    Table::new(columns, results.peers().into_iter().flat_map(PeerFit::agreement).map(agreement_row))
}

fn agreement_row(agreement: RaterAgreement<'_>) -> [Cell<'_>; 8] {
    let coefficient = agreement.coefficient;
    [
        agreement.assignment.into(),
        agreement.raters.name().into(),
        agreement.measure.name().into(),
        tidy(coefficient.value).into(),
        coefficient.interval.map(|(low, _)| tidy(low)).into(),
        coefficient.interval.map(|(_, high)| tidy(high)).into(),
        agreement.submissions.into(),
        agreement.marks.into(),
    ]
}

/// `submission,grader,code,grade`. Show a grader the code alone. With the grades filled in, it is a table of reviews.
pub fn allocation_table(allocation: &[AllocatedReview]) -> Table<'_> {
    let rows = allocation
        .iter()
        .map(|review| [(*review.submission).into(), (*review.grader).into(), (*review.code).into(), Cell::Empty]);
    Table::new(["submission", "grader", "code", "grade"], rows)
}
