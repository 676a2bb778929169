//! What a student is told beside how their grade came about: the comments, and their mark for reviewing.

use gradus_core::records::Review;
use gradus_core::rounding::{hundredths, two_decimals};
use gradus_grade::{CriterionGrade, Results, ReviewingMark, SubmissionRef};

use crate::figures::whole_percent;

/// What stands in a comment for its writer's name.
const IN_PLACE_OF_NAME: &str = "[a reviewer]";
/// A shorter name or id could be any word.
const MIN_NAME_CHARS: usize = 3;

/// The reviews whose comments could reach a submission's authors: those that count, by others than they.
pub fn commented_reviews(work: SubmissionRef<'_>) -> impl Iterator<Item = &Review> {
    let record = work.record();
    let by_peers = record.counted_reviews().filter(move |review| !record.is_self_review(&work.submission.id, review));
    by_peers.filter(|review| review.comments().next().is_some())
}

/// All that one review says, a paragraph for the whole and for each criterion.
pub fn review_text(review: &Review) -> String {
    let paragraph = |(criterion, text): (&str, &str)| {
        if criterion.is_empty() { text.to_owned() } else { format!("{criterion}: {text}") }
    };
    review.comments().map(paragraph).collect::<Vec<_>>().join("\n")
}

/// The staff's comment and the peers' that are not hidden, under headings. It names no reviewer, and may be empty.
pub fn comments(results: &Results, work: SubmissionRef<'_>) -> String {
    let mut sections = Vec::new();
    if let Some(staff_grade) = &work.record().staff_grade {
        let by_criterion = staff_grade
            .points
            .iter()
            .filter_map(|points| Some(format!("{}: {}", points.criterion, points.comment.as_ref()?)));
        let paragraphs: Vec<String> = staff_grade.comment.iter().map(ToString::to_string).chain(by_criterion).collect();
        if !paragraphs.is_empty() {
            sections.push(format!("The teacher's comment\n{}\n", indented(&paragraphs.join("\n"), "  ")));
        }
    }
    let shown = commented_reviews(work).filter(|review| !work.record().hidden_comments.contains(&review.grader));
    let mut texts: Vec<String> = shown.map(|review| indented(&unsigned(results, review), "- ")).collect();
    // The order of the graders' ids could tell a student who wrote what.
    texts.sort();
    if !texts.is_empty() {
        sections.push(format!("What the reviewers wrote\n{}\n", texts.join("\n")));
    }
    sections.join("\n")
}

/// The criteria and the [`comments`], for a gradebook's column of feedback.
pub fn gradebook_feedback(results: &Results, work: SubmissionRef<'_>) -> Option<String> {
    let criteria: String = work.criteria().iter().map(|grade| criterion_line(grade) + "\n").collect();
    let adjustments = work.record().adjustments.iter().map(|adjustment| format!("Adjustment: {adjustment}\n"));
    let mut sections = vec![criteria, adjustments.collect(), comments(results, work)];
    sections.retain(|section| !section.is_empty());
    (!sections.is_empty()).then(|| sections.join("\n"))
}

/// As in `Method: 3.40 of 5 (2.60 to 4.20)`. The interval is of the criterion's own points.
pub(crate) fn criterion_line(grade: &CriterionGrade) -> String {
    if grade.is_given {
        return format!("{}: {} of {}", grade.criterion, hundredths(grade.points), grade.scale.max());
    }
    let (low, high) = grade.points_interval;
    format!(
        "{}: about {} of {} ({} to {})",
        grade.criterion,
        two_decimals(grade.points),
        grade.scale.max(),
        two_decimals(low),
        two_decimals(high)
    )
}

/// How a mark for reviewing came about, in a student's words. Nothing if no review was due.
pub fn reviewing_explanation(assignment: &str, reviewing: &ReviewingMark) -> Option<String> {
    let within = if assignment.is_empty() { String::new() } else { format!(" in {assignment}") };
    let mut text = format!(
        "Your reviewing{within}: {}%\n  Of the {} reviews that were due, {} from you counted.\n",
        whole_percent(reviewing.mark?),
        reviewing.due,
        reviewing.done.min(reviewing.due)
    );
    if let Some(quality) = reviewing.quality {
        let closeness = whole_percent(quality.closeness);
        text += &format!("  For being near the teacher's grades or the other reviews, they earn {closeness}%.\n");
        if quality.variety < 1.0 {
            let kept = whole_percent(quality.variety);
            text += &format!("  You gave the same mark to work that others told apart, so {kept}% of that counts.\n");
        }
    }
    Some(text)
}

fn indented(text: &str, first_indent: &str) -> String {
    format!("{first_indent}{}", text.lines().collect::<Vec<_>>().join("\n  "))
}

/// A review's text without its writer's address, name, parts of that name, and id.
fn unsigned(results: &Results, review: &Review) -> String {
    let person = results.records().people.get(&review.grader);
    let name = results.records().display_name(&review.grader);
    let whole = person.and_then(|person| person.address.as_deref()).into_iter().chain([&*review.grader, name]);
    // A part counts only with its capital, since Will and Mark are words too.
    let parts = name.split([' ', ',']).filter(|part| part.starts_with(char::is_uppercase));
    let signatures =
        whole.chain(parts).filter(|word| word.chars().count() >= MIN_NAME_CHARS && word.contains(char::is_alphabetic));
    signatures.fold(review_text(review), |text, signature| without_word(&text, signature))
}

fn without_word(text: &str, word: &str) -> String {
    let mut kept = String::new();
    let mut copied_up_to = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            kept += &text[copied_up_to..start];
            kept += IN_PLACE_OF_NAME;
            copied_up_to = end;
        }
    }
    kept + &text[copied_up_to..]
}
