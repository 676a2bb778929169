//! The scale that grades are likely on, where nothing states one.

use gradus_core::diagnostic::{Kind, Remedy};
use gradus_core::{Diagnostic, Scale};

/// The tops of the scales that teachers use.
const USUAL_TOPS: [f64; 10] = [1.0, 3.0, 4.0, 5.0, 10.0, 20.0, 25.0, 30.0, 50.0, 100.0];
/// With fewer grades, none can be told from the rest. This and the next four are chosen by hand.
const MIN_GRADES: usize = 6;
/// One grade, and one more in this many, may be a typo.
const GRADES_PER_TYPO: usize = 50;
/// A grade is a typo if it is this many times the top of the scale of the rest.
const MIN_TYPO_RATIO: f64 = 1.5;
/// Among whole marks it must also be over this many above that top: on a hard question, few earn a 2 or a 3.
const MAX_RARE_MARKS: f64 = 3.0;
/// So is any grade above a top that this many times as many grades stand exactly at.
const MIN_CROWD_AT_TOP: usize = 5;

/// The smallest usual scale that holds the grades. It starts at 0 unless a grade is negative.
pub(crate) fn smallest(grades: &[f64]) -> Option<Scale> {
    let lowest = grades.iter().copied().fold(0.0, f64::min);
    let highest = grades.iter().copied().fold(0.0, f64::max);
    let top = USUAL_TOPS.into_iter().find(|&top| top >= highest).unwrap_or(highest.ceil());
    Scale::new(lowest.floor(), top).ok()
}

/// The scale of nearly all the grades, if a few others lie so far outside that they look like typos.
pub(crate) fn without_typos(grades: &[f64]) -> Option<Scale> {
    let count = |is_so: &dyn Fn(f64) -> bool| grades.iter().filter(|&&grade| is_so(grade)).count();
    let are_few =
        |count: usize| grades.len() >= MIN_GRADES && (1..=1 + grades.len() / GRADES_PER_TYPO).contains(&count);
    let are_whole = grades.iter().all(|grade| grade.fract() == 0.0);
    let leaves_only_typos = |&top: &f64| {
        let above = count(&|grade| grade > top);
        let far = f64::max(MIN_TYPO_RATIO * top, if are_whole { top + MAX_RARE_MARKS } else { top });
        let are_far = count(&|grade| grade > far) == above && count(&|grade| 2.0 * grade > top) > above;
        // Marks crowd at 3 or at 4 on many a scale that goes on.
        let is_crowded = top >= 10.0 && count(&|grade| grade == top) >= MIN_CROWD_AT_TOP * above;
        are_few(above) && (are_far || is_crowded)
    };
    let whole = smallest(grades)?;
    let top = USUAL_TOPS.into_iter().find(leaves_only_typos).unwrap_or(whole.max());
    let is_sign_typo = are_few(count(&|grade| grade < 0.0)) && whole.min() <= -whole.max() / 4.0;
    Scale::new(if is_sign_typo { 0.0 } else { whole.min() }, top).ok().filter(|&ordinary| ordinary != whole)
}

pub(crate) fn typo(grade: f64, ordinary: Scale) -> Diagnostic {
    let message =
        format!("grade {grade} is far from the others, which fit {ordinary}, and would set the scale for all");
    Diagnostic::error(Kind::Scale, message).with_advice("correct it").with_remedy(Remedy::GiveScale)
}
