//! What the teacher is told of one essay.

use std::ops::Range;

use crate::{Flag, Similar};

/// A scorer's advice on one essay: a grade with its interval, reasons and flags.
///
/// Pasted, repeated, off-topic and senseless text is *discounted*: the grade is for the text that is left.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// The suggested grade. `None` for an essay that is empty, too long or in another language; a flag says which.
    pub grade: Option<f64>,
    /// The lowest and the highest grade of a range that holds the teacher's about nine times in ten.
    pub interval: Option<(f64, f64)>,
    /// The number that the grade was derived from: `auto`'s expected grade, or the summed similarity to the material.
    pub score: f64,
    /// A standard deviation, in grades: how unsure the scorer is for want of similar scored essays, and because its
    /// models disagree. It leaves out the noise in the teacher's own grading, which the interval includes.
    pub doubt: f64,
    /// The number of words that were not discounted.
    pub words: usize,
    /// The byte ranges of the text that were discounted, in order.
    pub discounted: Vec<Range<usize>>,
    /// Why the teacher should read the essay.
    pub flags: Vec<Flag>,
    /// What the grade rests on, in words for the teacher.
    pub reasons: Vec<String>,
    /// The scored essays that are most like it, the nearest first. Only `auto` names any.
    pub similar: Vec<Similar>,
}
