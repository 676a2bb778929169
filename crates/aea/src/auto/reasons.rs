//! Tells the teacher how an essay compares with the scored ones.

use super::features::Features;
use super::kernel::{KernelTerms, Point};

/// The number of similar scored essays that are named. Chosen by hand, for a short sentence.
const SIMILAR_ESSAYS_NAMED: usize = 3;

/// The reasons for an essay's grade.
///
/// The three slices each have an entry for each scored essay: its point, its kernel terms with this essay, and its case
/// in [`Agreement::held_out`](crate::Agreement::held_out).
pub(super) fn reasons(
    point: &Point,
    scored_points: &[Point],
    with_scored: &[KernelTerms],
    scored_cases: &[(String, f64, f64)],
) -> Vec<String> {
    let percentile = |feature: fn(&Features) -> f64| {
        let value = feature(&point.z_scores);
        let lower = scored_points.iter().filter(|scored| feature(&scored.z_scores) < value).count();
        100 * lower / scored_points.len().max(1)
    };
    let length = percentile(|features| features.letters);
    let vocabulary = percentile(|features| features.distinct_unquoted_content_words);
    let shared_content = percentile(|features| features.shared_content);
    vec![
        format!("it is longer than {length}% of the scored essays"),
        format!("it has more different words of its own than {vocabulary}%"),
        format!("it has more of the content that they share than {shared_content}%"),
        format!("it is most like {}", most_similar(with_scored, scored_cases).join(", ")),
    ]
}

/// The scored essays that are nearest in features and wording, each as its id with the teacher's grade.
fn most_similar(with_scored: &[KernelTerms], scored_cases: &[(String, f64, f64)]) -> Vec<String> {
    let similarities = with_scored.iter().map(|terms| terms.features_rbf + terms.word_cosine + terms.character_cosine);
    let mut ranked: Vec<_> = similarities.zip(scored_cases).collect();
    ranked.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    let nearest = ranked.into_iter().take(SIMILAR_ESSAYS_NAMED);
    nearest.map(|(_similarity, (id, teacher_grade, _predicted))| format!("{id} ({teacher_grade})")).collect()
}
