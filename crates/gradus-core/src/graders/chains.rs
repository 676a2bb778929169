//! How each grader is tied to the teacher, through work that both marked.

use crate::{Class, GraderId, SubmissionId};

/// A submission's graders are each compared with at most this many who are nearer the teacher.
const MAX_COMPARED: usize = 32;

/// A grader's last step on a shortest way from the teacher.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// Who comes before. Nothing for the teacher.
    pub via: Option<GraderId>,
    /// 1 for one who reviewed work that the teacher graded.
    pub steps: usize,
    /// How far apart the two marked that work, as a share of the scale: the least that any such step has.
    pub gap: f64,
}

/// For each grader, in the order of their ids. Nothing for one whom no chain reaches.
pub fn ties(class: &Class) -> Vec<Option<Tie>> {
    let mut ties: Vec<Option<Tie>> = vec![None; class.roster().graders().len()];
    let (mut open, mut seen): (Vec<SubmissionId>, _) =
        (class.anchors().collect(), vec![false; class.roster().submissions().len()]);
    open.iter().for_each(|id| seen[id.index()] = true);
    for steps in 1.. {
        let mut reached = Vec::new();
        for id in std::mem::take(&mut open) {
            let earlier =
                class.reviews_of(id).iter().filter(|r| ties[r.grader.index()].is_some_and(|tie| tie.steps < steps));
            let teacher = class.teacher_share(id).map(|share| (None, share));
            let nearer: Vec<_> = earlier.map(|r| (Some(r.grader), r.share)).chain(teacher).take(MAX_COMPARED).collect();
            for (review, &(via, share)) in
                class.reviews_of(id).iter().flat_map(|r| nearer.iter().map(move |other| (r, other)))
            {
                let (tie, gap) = (&mut ties[review.grader.index()], (review.share - share).abs());
                reached.extend(tie.is_none().then_some(review.grader));
                if tie.is_none_or(|tie| tie.steps == steps && gap < tie.gap) {
                    *tie = Some(Tie { via, steps, gap });
                }
            }
        }
        let next = reached.iter().flat_map(|&grader| class.reviews_by(grader)).map(|review| review.submission);
        open.extend(next.filter(|id| !std::mem::replace(&mut seen[id.index()], true)));
        if open.is_empty() {
            break;
        }
    }
    ties
}
