//! The three flags. Each is set so that well under one honest grader in a hundred gets it.

use std::cmp::Ordering;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::gaps::{Gap, Gaps};
use super::{Concern, Flag};
use crate::measures::mean;
use crate::{Class, GraderId};

/// A favour lies this many deviations above the other reviews, and above the grader's own habit.
const FAVOUR: f64 = 2.0;
const FAR_CHANCE: f64 = 0.001;
const SAME_CHANCE: f64 = 0.05;

pub(super) fn raise(class: &Class, gaps: &Gaps<'_>) -> Vec<Vec<Flag>> {
    let flags = |(own, favours): (&Vec<Gap<'_>>, Option<String>)| {
        let same = same_mark(class, own, gaps.sd);
        let far = if same.is_none() && favours.is_none() { far_from_everyone(own, gaps.sd) } else { None };
        let found = [(Concern::SameMark, same), (Concern::FarFromEveryone, far), (Concern::FavoursOwn, favours)];
        found.into_iter().filter_map(|(concern, evidence)| Some(Flag { concern, evidence: evidence? })).collect()
    };
    gaps.by_grader.iter().zip(favours_own(class, gaps)).map(flags).collect()
}

/// Whether gaps of these sizes, squared and summed, are rarer than `chance`.
fn is_rare(squares: f64, dof: usize, sd: f64, chance: f64) -> bool {
    squares > dof as f64 * sd * sd && ChiSquared::new(dof as f64).is_ok_and(|chi| chi.sf(squares / (sd * sd)) < chance)
}

/// The reference as a grade on the peers' scale.
fn others_gave(class: &Class, gap: &Gap<'_>) -> f64 {
    class.roster().scales(gap.review.submission).peer.grade_at(gap.reference())
}

/// Three or more equal marks in an assignment, on work that did not deserve them.
fn same_mark(class: &Class, own: &[Gap<'_>], sd: f64) -> Option<String> {
    let assignment = |gap: &Gap<'_>| class.roster().assignment_of(gap.review.submission);
    let batch = own.chunk_by(|a, b| assignment(a) == assignment(b)).find(|batch| {
        let is_uniform = batch.len() >= 3 && batch.iter().all(|gap| gap.review.share == batch[0].review.share);
        let mut all_given = class
            .reviews_by(batch[0].review.grader)
            .filter(|r| class.roster().assignment_of(r.submission) == assignment(&batch[0]));
        is_uniform
            && is_rare(batch.iter().map(|gap| gap.size * gap.size).sum(), batch.len(), sd, SAME_CHANCE)
            && all_given.all(|review| review.share == batch[0].review.share)
    })?;
    let others = || batch.iter().map(|gap| others_gave(class, gap));
    let (least, most, name) = (
        others().fold(f64::MAX, f64::min),
        others().fold(f64::MIN, f64::max),
        class.roster().assignment_name(assignment(&batch[0])),
    );
    let place = if name.is_empty() { String::new() } else { format!(" in {name}") };
    Some(format!(
        "gave {} to all {}{place}, where others gave {least:.1} to {most:.1}",
        batch[0].review.grade,
        batch.len()
    ))
}

/// Gaps that are too large together, at least two of them large alone.
fn far_from_everyone(own: &[Gap<'_>], sd: f64) -> Option<String> {
    let sizes: Vec<f64> = own.iter().filter(|gap| gap.firm).map(|gap| gap.size.abs()).collect();
    let large = sizes.iter().filter(|&&size| size > 2.0 * sd).count();
    // A grader's bias is in all their gaps, so together they vary more than independent ones would.
    let is_far = large >= 2.max(sizes.len().div_ceil(3))
        && is_rare(sizes.iter().map(|size| size * size).sum(), sizes.len(), 1.25 * sd, FAR_CHANCE);
    let distance = 100.0 * mean(sizes.iter().copied())?;
    is_far.then(|| {
        format!(
            "{} reviews lie on average {distance:.0}% of the scale from the others; {:.0}% is usual",
            sizes.len(),
            80.0 * sd
        )
    })
}

/// For each grader who both gives and gets favours, and is tied by one to another such grader: the evidence.
fn favours_own(class: &Class, gaps: &Gaps<'_>) -> Vec<Option<String>> {
    let roster = class.roster();
    let mut favours: Vec<(&Gap<'_>, GraderId)> = Vec::new();
    for own in &gaps.by_grader {
        let mut sizes: Vec<f64> = own.iter().map(|gap| gap.size).collect();
        sizes.sort_by(f64::total_cmp);
        // Low among their gaps, since some of the others may be favours too.
        let habit = sizes.get(sizes.len() / 3).map_or(0.0, |&size| size.max(0.0));
        for gap in own.iter().filter(|gap| gap.firm && gap.size - habit > FAVOUR * gaps.sd) {
            favours
                .extend(class.authors(gap.review.submission).filter_map(|author| Some((gap, roster.grader(author)?))));
        }
    }
    let (mut given, mut got) = (vec![Vec::new(); gaps.by_grader.len()], vec![Vec::new(); gaps.by_grader.len()]);
    for &(gap, author) in &favours {
        given[gap.review.grader.index()].push(gap);
        got[author.index()].push(gap);
    }
    // With more reviews, more favours come by chance: ask for a tenth of them.
    let is_member = |grader: GraderId| {
        let needed = gaps.by_grader[grader.index()].len().div_ceil(10).max(1);
        given[grader.index()].len() >= needed && got[grader.index()].len() >= needed
    };
    let mut tied = vec![false; given.len()];
    for &(gap, author) in favours.iter().filter(|(gap, author)| is_member(gap.review.grader) && is_member(*author)) {
        (tied[gap.review.grader.index()], tied[author.index()]) = (true, true);
    }
    let larger = |a: &&&Gap<'_>, b: &&&Gap<'_>| -> Ordering { a.size.total_cmp(&b.size) };
    let evidence = |index: usize| {
        let (gave, received) = (given[index].iter().max_by(larger)?, got[index].iter().max_by(larger)?);
        tied[index].then(|| {
            format!(
                "gave {} to {}, where others gave {:.1}, and got {} from {}, where others gave {:.1}",
                gave.review.grade,
                roster.label(gave.review.submission),
                others_gave(class, gave),
                received.review.grade,
                roster.grader_name(received.review.grader),
                others_gave(class, received),
            )
        })
    };
    (0..given.len()).map(evidence).collect()
}
