//! What the teacher is told about the results, a sentence at a time.

use aea::{OpinionFit, Scorer};
use gradus_core::Unit;
use gradus_core::evaluate::Status;
use gradus_core::queue::Policy;
use gradus_core::rounding::two_decimals;
use gradus_grade::{AssignmentResult, CriterionSummary, Results, SubmissionRef, Verdict};

use crate::figures::whole_percent;
use crate::selection::{Selection, label};

/// A forecast tells the error after these numbers of further grades. Chosen by hand.
const FORECAST_AFTER: [usize; 3] = [5, 10, 20];

/// Whether an assignment's grades can be trusted, in a sentence or two.
pub fn verdict(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Reviews(check) => check.to_string(),
        Verdict::Text(agreement) => agreement.to_string(),
        Verdict::NoScorer(error) => format!("There are no suggestions yet. {error}."),
        _ if verdict.is_trusted() => "These grades have been checked against yours.".to_owned(),
        _ => "Do not rely on these grades yet.".to_owned(),
    }
}

/// A verdict in a few words, as a heading.
pub fn headline(verdict: &Verdict) -> &'static str {
    match verdict.status() {
        Status::Checked if verdict.is_trusted() => "Checked against your grades",
        Status::Checked => "Checked, but only a rough guide",
        Status::Uninformative => "Uninformative: not shown to beat one grade for everyone",
        Status::Unchecked => "Unchecked: do not rely on these grades yet",
    }
}

/// What ten more grades would buy in one assignment. Nothing until it is checked, or if no estimate is left to improve.
pub fn outlook(assignment: &AssignmentResult) -> Option<String> {
    let errors = assignment.forecast();
    let error_now = assignment.expected_error().filter(|&error| error > 0.0)?;
    let more = AssignmentResult::NEXT_FEW.min(errors.len() - 1);
    let advice = if assignment.buys_little() { " More grading buys little: you can publish." } else { "" };
    Some(format!(
        "A grade is expected to be {} points off yours; after {more} more of your grades, {}.{advice}",
        two_decimals(error_now),
        two_decimals(errors[more])
    ))
}

/// What 5, 10 and 20 more grades would buy over all peer-reviewed work. Nothing if no estimate is left to improve.
pub fn forecast(results: &Results, policy: Policy) -> Option<String> {
    let peers = results.peers()?;
    let [.., furthest] = FORECAST_AFTER;
    let errors = peers.forecast(policy, furthest);
    let error_now = *errors.first().filter(|&&error| error > 0.0)?;
    let mut counts = FORECAST_AFTER.map(|count| count.min(errors.len() - 1)).to_vec();
    counts.dedup();
    let unit = Unit::of(peers.class().roster());
    let later: Vec<String> =
        counts.iter().map(|&count| format!("{} after {count}", unit.show(errors[count]))).collect();
    let mut peer_reviewed = Selection::PeerReviewed.assignments(results).into_iter();
    let are_checked = peer_reviewed.all(|assignment| assignment.verdict.status() == Status::Checked);
    let caveat = if are_checked { "" } else { " That holds only if the reviews are of use, which is not shown yet." };
    Some(format!(
        "The class's expected error is {} now; with more grades of yours, {}.{caveat}",
        unit.show(error_now),
        later.join(", ")
    ))
}

/// A published grade that stands, and what the model would give now.
struct Move<'a> {
    work: SubmissionRef<'a>,
    published: f64,
    now: f64,
}

impl<'a> Move<'a> {
    fn of(work: SubmissionRef<'a>) -> Option<Self> {
        Some(Self { work, published: work.submission.published?, now: work.submission.would_be? })
    }

    fn size(&self) -> f64 {
        (self.now - self.published).abs()
    }
}

/// A line for each published grade that the evidence would now move, the largest move first.
pub fn would_move(results: &Results, selection: Selection<'_>) -> Vec<String> {
    let assignments = selection.assignments(results);
    let mut moves: Vec<Move<'_>> = selection.submissions(results).filter_map(Move::of).collect();
    moves.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let line = |Move { work, published, now }| {
        let name = label(work, &assignments);
        format!("{name} was published as {} and would now be {}", two_decimals(published), two_decimals(now))
    };
    moves.into_iter().map(line).collect()
}

/// How an essay scorer was made, as a note.
pub fn scorer_description(scorer: &Scorer) -> String {
    let (min, max) = scorer.scale();
    let dimensions = scorer.dimension().map(|count| format!(" in {count} dimensions")).unwrap_or_default();
    let passages = if scorer.has_model_answer() { "points of a model answer" } else { "passages of material" };
    let encoder = scorer.encoder_name().map(|name| format!(" and the encoder {name}")).unwrap_or_default();
    let opinion = scorer.opinion().map(opinion_description).unwrap_or_default();
    format!(
        "the scorer is {}{dimensions}, in {}, with {} {passages}{encoder}; it gives {min} to {max} in steps of {}{opinion}",
        scorer.method(),
        scorer.language(),
        scorer.passages().len(),
        scorer.step()
    )
}

fn opinion_description(opinion: &OpinionFit) -> String {
    let effect = if opinion.probability_useful < 0.5 {
        "show little that the text does not, and hardly count".to_owned()
    } else {
        format!("remove {}% of the squared error", whole_percent(1.0 - opinion.variance_share))
    };
    format!("; on the {} scored essays that have one, the other marks {effect}", opinion.cases)
}

/// Where the class is weakest, and on which criterion the peers differ most from the teacher. Nothing without criteria.
pub fn criteria_findings(criteria: &[CriterionSummary]) -> Option<String> {
    let weakest = criteria.iter().min_by(|a, b| a.level.total_cmp(&b.level))?;
    let mut text =
        format!("The class is weakest on {}, at {}% of its range.", weakest.criterion, whole_percent(weakest.level));
    let gaps = criteria.iter().filter_map(|summary| Some((summary, summary.peers_above?)));
    if let Some((summary, gap)) = gaps.max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs())) {
        text += &format!(
            " The peers differ most from you on {}, where they mark {}% {} in the {} that you graded by criterion.",
            summary.criterion,
            whole_percent(gap.abs()),
            if gap > 0.0 { "higher" } else { "lower" },
            summary.compared
        );
    }
    Some(text)
}
