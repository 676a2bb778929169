//! What a model believes about one grade.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::Scale;

const LEVELS: usize = Estimate::LEVELS.len();

/// A grade on the teacher's scale, with its distribution. Probability beyond an end of the scale lies on that end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    grade: f64,
    sd: f64,
    scale: Scale,
    shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Teacher,
    Normal {
        mean: f64,
    },
    Quantiles(Box<[f64; LEVELS]>),
    /// The probabilities of evenly spaced marks, from the bottom of the scale to the top.
    Marks(Vec<f64>),
}

/// The constructors take shares of the scale: 0 is its bottom and 1 its top.
impl Estimate {
    /// The levels that [`from_quantiles`](Self::from_quantiles) takes.
    pub const LEVELS: [f64; 13] = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

    pub(crate) fn from_teacher(scale: Scale, grade: f64) -> Self {
        Self { grade, sd: 0.0, scale, shape: Shape::Teacher }
    }

    fn new(scale: Scale, grade: f64, sd: f64, shape: Shape) -> Self {
        Self { grade: scale.clamp(scale.grade_at(grade)), sd: sd * scale.range(), scale, shape }
    }

    /// A normal distribution.
    pub fn normal(scale: Scale, mean: f64, sd: f64) -> Self {
        Self::new(scale, mean, sd, Shape::Normal { mean })
    }

    /// Any distribution, by its quantiles at [`LEVELS`](Self::LEVELS).
    pub fn from_quantiles(scale: Scale, grade: f64, sd: f64, quantiles: [f64; LEVELS]) -> Self {
        Self::new(scale, grade, sd, Shape::Quantiles(Box::new(quantiles)))
    }

    /// Those quantiles of Student's t with variance 1. Under 3 degrees of freedom count as 3.
    pub fn student_quantiles(dof: f64) -> [f64; LEVELS] {
        let dof = dof.max(3.0);
        match StudentsT::new(0.0, (1.0 - 2.0 / dof).sqrt(), dof) {
            Ok(student) if dof < 1000.0 => Self::LEVELS.map(|level| student.inverse_cdf(level)),
            _ => Self::LEVELS.map(|level| Normal::standard().inverse_cdf(level)),
        }
    }

    /// The distribution of a sampler's draws, with their mean as the grade. Nothing for no draws.
    pub fn from_draws(scale: Scale, draws: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut draws: Vec<f64> = draws.into_iter().collect();
        let (mean, sd) = crate::measures::mean_and_sd(draws.iter().copied())?;
        draws.sort_unstable_by(f64::total_cmp);
        let quantiles = Self::LEVELS.map(|level| draws[(level * (draws.len() - 1) as f64).round() as usize]);
        Some(Self::from_quantiles(scale, mean, sd, quantiles))
    }

    /// Probabilities of evenly spaced marks from the bottom of the scale to the top, and the mark that is the grade.
    pub fn from_marks(scale: Scale, probabilities: Vec<f64>, mark: usize) -> Self {
        let top = probabilities.len().max(2) as f64 - 1.0;
        let moment =
            |power: i32| probabilities.iter().zip(0..).map(|(p, x)| p * (f64::from(x) / top).powi(power)).sum::<f64>();
        let sd = (moment(2) - moment(1).powi(2)).max(0.0).sqrt();
        Self::new(scale, mark as f64 / top, sd, Shape::Marks(probabilities))
    }
}

impl Estimate {
    /// The grade to give.
    pub fn grade(&self) -> f64 {
        self.grade
    }

    /// The standard deviation, before the ends of the scale cut the distribution.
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

    /// Whether the interval holds a grade, give or take rounding.
    pub fn holds(&self, grade: f64) -> bool {
        let ((low, high), slack) = (self.interval(), 1e-9 * self.scale().range());
        (low - slack..=high + slack).contains(&grade)
    }

    /// The grade with this probability below it. Levels are cut to 0.01..0.99.
    pub fn quantile(&self, level: f64) -> f64 {
        let level = Self::LEVELS[LEVELS - 1].min(Self::LEVELS[0].max(level));
        let share = match &self.shape {
            Shape::Teacher => return self.grade,
            Shape::Normal { mean } => mean + self.sd / self.scale.range() * Normal::standard().inverse_cdf(level),
            Shape::Quantiles(quantiles) => interpolate(&Self::LEVELS, quantiles, level),
            Shape::Marks(probabilities) => {
                let mut below = 0.0;
                let passed = probabilities.iter().take_while(|&p| {
                    below += p;
                    below < level
                });
                passed.count() as f64 / (probabilities.len().max(2) - 1) as f64
            }
        };
        self.scale.clamp(self.scale.grade_at(share))
    }

    /// The probabilities of evenly spaced marks: the model's own, or else of the scale's eleven tenths.
    pub fn marks(&self) -> Vec<f64> {
        let below = |share: f64| match &self.shape {
            Shape::Normal { mean } if self.sd > 0.0 => {
                Normal::standard().cdf((share - mean) * self.scale.range() / self.sd)
            }
            Shape::Quantiles(quantiles) => interpolate(quantiles, &Self::LEVELS, share),
            _ => f64::from(self.scale.share_of(self.grade) <= share),
        };
        if let Shape::Marks(probabilities) = &self.shape {
            return probabilities.clone();
        }
        let inner = (0..10).map(|tenth| below((f64::from(tenth) + 0.5) / 10.0));
        let edges: Vec<f64> = [0.0].into_iter().chain(inner).chain([1.0]).collect();
        edges.windows(2).map(|edge| edge[1] - edge[0]).collect()
    }

    /// −Σ p ln p over the [`marks`](Self::marks): Eq. 21 of the peer-assessment paper, with its lost minus sign.
    pub fn entropy(&self) -> f64 {
        self.marks().iter().filter(|&&p| p > 0.0).map(|p| -p * p.ln()).sum()
    }
}

/// Piecewise linear, and constant beyond the ends.
fn interpolate(xs: &[f64; LEVELS], ys: &[f64; LEVELS], x: f64) -> f64 {
    match xs.partition_point(|&knot| knot <= x) {
        0 => ys[0],
        LEVELS => ys[LEVELS - 1],
        i => ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1]),
    }
}
