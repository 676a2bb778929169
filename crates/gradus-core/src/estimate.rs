//! What a model believes about one grade.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::Scale;
use crate::measures::{mean_and_sd, sorted};

const LEVEL_COUNT: usize = Estimate::LEVELS.len();
/// The fewest degrees of freedom of Student's t that are used: the least whole number with a finite variance.
const MIN_DEGREES_OF_FREEDOM: f64 = 3.0;
/// The degrees of freedom from which Student's t is taken for the normal distribution. Chosen by hand.
const NORMAL_DEGREES_OF_FREEDOM: f64 = 1000.0;
/// How far outside an interval a grade may lie and be held, as a share of the scale. Chosen by hand, for rounding
/// noise.
const INTERVAL_TOLERANCE: f64 = 1e-9;
/// A grade is surprising beyond this many deviations, which Student's t with 6 degrees of freedom passes once in 200.
const SURPRISING_SDS: f64 = 3.5;
/// It must also lie this share of the scale away, as a slip of a digit or of the decimal point does.
const SURPRISING_SHARE: f64 = 0.25;
/// The number of steps that a continuous distribution's scale is cut into for its marks: those of the peer-assessment
/// paper's scale, 0..10.
const MARK_STEPS: u32 = 10;

/// A grade on the teacher's scale, with its distribution. Probability beyond an end of the scale lies on that end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    grade: f64,
    sd: f64,
    scale: Scale,
    shape: Shape,
}

/// The distribution of a grade, in shares of the scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    /// The teacher's own grade, which is certain.
    Teacher,
    Normal {
        mean: f64,
    },
    /// The quantiles at [`Estimate::LEVELS`].
    Quantiles(Box<[f64; LEVEL_COUNT]>),
    /// The probabilities of evenly spaced marks, from the bottom of the scale to the top.
    Marks(Vec<f64>),
}

/// The constructors take shares of the scale: 0 is its bottom and 1 its top.
impl Estimate {
    /// The probabilities at which [`from_quantiles`](Self::from_quantiles) takes quantiles. Saved fits depend on them.
    pub const LEVELS: [f64; 13] = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

    pub(crate) fn from_teacher(scale: Scale, grade: f64) -> Self {
        Self { grade, sd: 0.0, scale, shape: Shape::Teacher }
    }

    fn from_shares(scale: Scale, grade_share: f64, sd_share: f64, shape: Shape) -> Self {
        Self { grade: scale.clamp(scale.grade_at(grade_share)), sd: sd_share * scale.range(), scale, shape }
    }

    /// A normal distribution with its mean as the grade. `mean` and `sd` are shares of the scale.
    pub fn normal(scale: Scale, mean: f64, sd: f64) -> Self {
        Self::from_shares(scale, mean, sd, Shape::Normal { mean })
    }

    /// Any distribution, by its quantiles at [`LEVELS`](Self::LEVELS). All numbers are shares of the scale.
    pub fn from_quantiles(scale: Scale, grade: f64, sd: f64, quantiles: [f64; LEVEL_COUNT]) -> Self {
        Self::from_shares(scale, grade, sd, Shape::Quantiles(Box::new(quantiles)))
    }

    /// The quantiles at [`LEVELS`](Self::LEVELS) of Student's t with `dof` degrees of freedom, scaled to variance 1.
    ///
    /// Under 3 degrees of freedom count as 3.
    pub fn student_quantiles(dof: f64) -> [f64; LEVEL_COUNT] {
        let dof = dof.max(MIN_DEGREES_OF_FREEDOM);
        let unit_variance_scale = (1.0 - 2.0 / dof).sqrt();
        match StudentsT::new(0.0, unit_variance_scale, dof) {
            Ok(student) if dof < NORMAL_DEGREES_OF_FREEDOM => Self::LEVELS.map(|level| student.inverse_cdf(level)),
            _ => Self::LEVELS.map(|level| Normal::standard().inverse_cdf(level)),
        }
    }

    /// The distribution of a sampler's draws, given as shares of the scale, with their mean as the grade. `None` for
    /// none.
    pub fn from_draws(scale: Scale, draws: impl IntoIterator<Item = f64>) -> Option<Self> {
        let draws: Vec<f64> = draws.into_iter().collect();
        let (mean, sd) = mean_and_sd(draws.iter().copied())?;
        let draws = sorted(draws);
        let last_rank = (draws.len() - 1) as f64;
        let quantiles = Self::LEVELS.map(|level| draws[(level * last_rank).round() as usize]);
        Some(Self::from_quantiles(scale, mean, sd, quantiles))
    }

    /// A distribution over evenly spaced marks, from the bottom of the scale to the top. `mark` is the index of the
    /// grade.
    pub fn from_marks(scale: Scale, probabilities: Vec<f64>, mark: usize) -> Self {
        let share_of = |mark: usize| mark_share(mark, probabilities.len());
        let moment = |power: i32| -> f64 {
            probabilities.iter().enumerate().map(|(mark, probability)| probability * share_of(mark).powi(power)).sum()
        };
        let sd = (moment(2) - moment(1).powi(2)).max(0.0).sqrt();
        Self::from_shares(scale, share_of(mark), sd, Shape::Marks(probabilities))
    }
}

impl Estimate {
    /// The grade to give.
    pub fn grade(&self) -> f64 {
        self.grade
    }

    /// The standard deviation in points, before the ends of the scale cut the distribution.
    pub fn sd(&self) -> f64 {
        self.sd
    }

    /// The scale that the grade is on.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// Whether the teacher gave this grade.
    pub fn is_teachers(&self) -> bool {
        self.shape == Shape::Teacher
    }

    /// The central 90% interval, stretched if need be to hold the grade.
    pub fn interval(&self) -> (f64, f64) {
        (self.quantile(0.05).min(self.grade), self.quantile(0.95).max(self.grade))
    }

    /// Whether the 90% [`interval`](Self::interval) holds a grade, give or take rounding.
    pub fn holds(&self, grade: f64) -> bool {
        let (low, high) = self.interval();
        let tolerance = INTERVAL_TOLERANCE * self.scale.range();
        (low - tolerance..=high + tolerance).contains(&grade)
    }

    /// Whether a grade of the teacher's lies so far from this estimate that it may be a slip of the hand.
    pub fn is_surprised_by(&self, grade: f64) -> bool {
        let distance = (grade - self.grade).abs();
        distance > SURPRISING_SDS * self.sd && distance > SURPRISING_SHARE * self.scale.range()
    }

    /// The grade with this probability below it. Levels are cut to 0.01..0.99.
    pub fn quantile(&self, level: f64) -> f64 {
        let [lowest_level, .., highest_level] = Self::LEVELS;
        let level = highest_level.min(lowest_level.max(level));
        let share = match &self.shape {
            Shape::Teacher => return self.grade,
            Shape::Normal { mean } => mean + self.sd / self.scale.range() * Normal::standard().inverse_cdf(level),
            Shape::Quantiles(quantiles) => interpolate(&Self::LEVELS, quantiles, level),
            Shape::Marks(probabilities) => mark_share(mark_at_level(probabilities, level), probabilities.len()),
        };
        self.scale.clamp(self.scale.grade_at(share))
    }

    /// The probabilities of evenly spaced marks: the model's own, or else of the eleven at 0%, 10%, …, 100% of the
    /// scale.
    pub fn marks(&self) -> Vec<f64> {
        if let Shape::Marks(probabilities) = &self.shape {
            return probabilities.clone();
        }
        let mut probabilities = Vec::with_capacity(MARK_STEPS as usize + 1);
        let mut below_mark = 0.0;
        for mark in 0..MARK_STEPS {
            let halfway_to_next = (f64::from(mark) + 0.5) / f64::from(MARK_STEPS);
            let up_to_mark = self.cumulative_probability(halfway_to_next);
            probabilities.push(up_to_mark - below_mark);
            below_mark = up_to_mark;
        }
        probabilities.push(1.0 - below_mark);
        probabilities
    }

    /// The probability of a grade up to this share of the scale, for any shape but [`Shape::Marks`].
    fn cumulative_probability(&self, share: f64) -> f64 {
        match &self.shape {
            Shape::Normal { mean } if self.sd > 0.0 => {
                Normal::standard().cdf((share - mean) * self.scale.range() / self.sd)
            }
            Shape::Quantiles(quantiles) => interpolate(quantiles, &Self::LEVELS, share),
            _ => f64::from(self.scale.share_of(self.grade) <= share),
        }
    }

    /// The entropy in nats, −Σ p ln p over the [`marks`](Self::marks).
    ///
    /// It is Eq. 21 of the peer-assessment paper, with the minus sign that is missing there.
    pub fn entropy(&self) -> f64 {
        self.marks().iter().filter(|&&p| p > 0.0).map(|p| -p * p.ln()).sum()
    }
}

/// The share of the scale at which a mark lies, if `mark_count` marks are spread evenly over it.
fn mark_share(mark: usize, mark_count: usize) -> f64 {
    let top_mark = mark_count.max(2) - 1;
    mark as f64 / top_mark as f64
}

/// The first mark at which the cumulative probability reaches a level, or one past the last if it never does.
fn mark_at_level(probabilities: &[f64], level: f64) -> usize {
    let cumulative = probabilities.iter().scan(0.0, |sum, probability| {
        *sum += probability;
        Some(*sum)
    });
    cumulative.take_while(|&probability| probability < level).count()
}

/// The value at x of the piecewise linear function through the points (xs, ys). It is constant beyond the ends.
fn interpolate(xs: &[f64; LEVEL_COUNT], ys: &[f64; LEVEL_COUNT], x: f64) -> f64 {
    match xs.partition_point(|&knot| knot <= x) {
        0 => ys[0],
        LEVEL_COUNT => ys[LEVEL_COUNT - 1],
        i => ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1]),
    }
}
