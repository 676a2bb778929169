//! Each grader's record. It is worked out after the grades and never feeds back, so no flag can lower a grade.

mod chains;
mod flags;
mod gaps;

pub use self::chains::{Tie, ties};
use self::gaps::Gaps;
use crate::measures::mean;
use crate::{Bias, Class, GraderId, Grades};

/// The 95% point of the normal distribution.
const Z: f64 = 1.644_853_626_951_472_7;
/// A grader's agreement is pulled toward the class's by this many reviews before it becomes a mark.
const BENEFIT_OF_DOUBT: f64 = 4.0;
/// The prior deviation of a bias, for models that have none of their own.
const BIAS_SD: f64 = 0.08;

/// A value with its 90% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranged {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// What a flag is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concern {
    /// One mark for work that the others tell apart.
    SameMark,
    /// Marks that lie far from everyone else's.
    FarFromEveryone,
    /// One of a group whose members mark each other far above the rest of the class's view.
    FavoursOwn,
}

impl Concern {
    /// `same-mark`, `far-from-everyone` or `favours-own`.
    pub fn name(self) -> &'static str {
        match self {
            Self::SameMark => "same-mark",
            Self::FarFromEveryone => "far-from-everyone",
            Self::FavoursOwn => "favours-own",
        }
    }
}

/// Advice to look at a grader's reviews. It is no proof.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flag {
    /// What it is about.
    pub concern: Concern,
    /// The marks behind it, in words.
    pub evidence: String,
}

/// One grader's reviewing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Who.
    pub grader: GraderId,
    /// The reviews given.
    pub reviews: usize,
    /// How far above the others they mark, as a share of the scale.
    pub bias: Ranged,
    /// The share of their reviews that are near the teacher's grade or, without one, the other reviews' median.
    /// Nothing if no review of theirs can be compared.
    pub agreement: Option<Ranged>,
    /// A suggested mark for the reviewing, from 0 to 1. Agreeing as often as the class does earns it in full.
    pub mark: Option<f64>,
    /// What looks wrong.
    pub flags: Vec<Flag>,
}

/// Wilson's interval.
fn proportion(hits: f64, count: f64) -> Ranged {
    let (centre, margin) = (hits + Z * Z / 2.0, Z * (hits * (count - hits) / count + Z * Z / 4.0).sqrt());
    let (value, end) = (hits / count, |end: f64| (end / (count + Z * Z)).clamp(0.0, 1.0));
    Ranged { value, low: end(centre - margin).min(value), high: end(centre + margin).max(value) }
}

/// The record of each grader, in the order of their ids.
pub fn records(class: &Class, grades: &Grades) -> Vec<Record> {
    let gaps = Gaps::new(class);
    let usual = mean(gaps.by_grader.iter().flatten().map(|gap| f64::from(gap.is_near()))).unwrap_or_default();
    let record = |(grader, flags): (GraderId, Vec<Flag>)| {
        let own = &gaps.by_grader[grader.index()];
        let (count, hits) = (own.len() as f64, own.iter().filter(|gap| gap.is_near()).count() as f64);
        let bias = grades.bias(grader).unwrap_or_else(|| {
            let precision = count + (gaps.sd / BIAS_SD).powi(2);
            Bias::new(own.iter().map(|gap| gap.size).sum::<f64>() / precision, gaps.sd / precision.sqrt())
        });
        let pulled = (hits + BENEFIT_OF_DOUBT * usual) / (count + BENEFIT_OF_DOUBT);
        Record {
            grader,
            reviews: class.reviews_by(grader).len(),
            bias: Ranged { value: bias.mean, low: bias.mean - Z * bias.sd, high: bias.mean + Z * bias.sd },
            agreement: (count > 0.0).then(|| proportion(hits, count)),
            mark: (count > 0.0 && usual > 0.0).then(|| (pulled / usual).min(1.0)),
            flags,
        }
    };
    class.roster().graders().zip(flags::raise(class, &gaps)).map(record).collect()
}
