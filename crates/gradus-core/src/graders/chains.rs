//! How each grader is tied to the teacher, through work that both marked.

use crate::{Class, GraderId, SubmissionId};

/// The most marks from nearer the teacher that each review of a submission is compared with. Chosen by hand, to keep
/// the work linear where everyone reviews the same submission.
const MAX_COMPARED_MARKS: usize = 32;

/// A grader's last step on a shortest chain from the teacher. Each step joins two people who marked the same work.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// The grader who comes before in the chain. `None` if that is the teacher.
    pub via: Option<GraderId>,
    /// The length of the chain: 1 for a grader who reviewed work that the teacher graded.
    pub steps: usize,
    /// How far apart the two marked that work, as a share of the scale: the least that any such step has.
    pub gap: f64,
}

/// A mark by someone who is already tied to the teacher, or by the teacher.
struct TiedMark {
    /// `None` for the teacher.
    grader: Option<GraderId>,
    share: f64,
}

/// Each grader's tie to the teacher, in the order of their ids. `None` for one whom no chain reaches.
pub fn ties(class: &Class) -> Vec<Option<Tie>> {
    let mut ties = vec![None; class.roster().graders().len()];

    // A breadth-first search from the work that the teacher graded.
    let mut frontier: Vec<SubmissionId> = class.anchors().collect();
    let mut is_seen = vec![false; class.roster().submissions().len()];
    for submission in &frontier {
        is_seen[submission.index()] = true;
    }
    let mut steps = 1;
    while !frontier.is_empty() {
        let mut newly_tied = Vec::new();
        for submission in frontier.drain(..) {
            tie_graders_of(class, submission, steps, &mut ties, &mut newly_tied);
        }
        for review in newly_tied.into_iter().flat_map(|grader| class.reviews_by(grader)) {
            if !is_seen[review.submission.index()] {
                is_seen[review.submission.index()] = true;
                frontier.push(review.submission);
            }
        }
        steps += 1;
    }
    ties
}

/// Ties a submission's graders, at a distance of `steps`, to the closest of its marks from nearer the teacher.
///
/// A grader keeps a tie that is shorter, or as short and as close. Those who had none are added to `newly_tied`.
fn tie_graders_of(
    class: &Class,
    submission: SubmissionId,
    steps: usize,
    ties: &mut [Option<Tie>],
    newly_tied: &mut Vec<GraderId>,
) {
    let reviews = class.reviews_of(submission);
    let peer_marks = reviews
        .iter()
        .filter(|review| ties[review.grader.index()].is_some_and(|tie| tie.steps < steps))
        .map(|review| TiedMark { grader: Some(review.grader), share: review.share });
    let teacher_mark = class.teacher_share(submission).map(|share| TiedMark { grader: None, share });
    let nearer_marks: Vec<TiedMark> = peer_marks.chain(teacher_mark).take(MAX_COMPARED_MARKS).collect();

    for review in reviews {
        let tie = &mut ties[review.grader.index()];
        for mark in &nearer_marks {
            let gap = (review.share - mark.share).abs();
            if tie.is_none() {
                newly_tied.push(review.grader);
            }
            if tie.is_none_or(|tie| tie.steps == steps && gap < tie.gap) {
                *tie = Some(Tie { via: mark.grader, steps, gap });
            }
        }
    }
}
