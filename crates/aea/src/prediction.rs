//! What every scoring method gives back to the scorer.

/// A method's model, just fitted.
pub(crate) struct Fitted<Model> {
    pub model: Model,
    /// Each scored essay's grade as it is predicted without the teacher's grade for it, not yet rounded.
    pub held_out_grades: Vec<f64>,
}

/// What a method makes of one essay, before rounding.
pub(crate) struct Prediction {
    /// The grade to suggest.
    pub grade: f64,
    /// The number that the grade was derived from, in the method's own unit.
    pub score: f64,
    /// The mean of the predictive distribution of the teacher's grade.
    pub mean: f64,
    /// The variance of that distribution, in squared grades.
    pub variance: f64,
    /// The standard deviation, in grades, that comes from uncertainty about the model and not from the teacher's noise.
    pub model_sd: f64,
    /// What the grade rests on, in words for the teacher.
    pub reasons: Vec<String>,
    /// The indices of the scored essays that are most like it, the nearest first.
    pub similar: Vec<usize>,
}

/// The predictive distribution of one essay's standardised grade.
#[derive(Clone, Copy)]
pub(crate) struct Predictive {
    pub mean: f64,
    /// The variance that more scored essays would remove.
    pub model_variance: f64,
    /// The variance of the teacher's own noise, which they would not.
    pub noise_variance: f64,
}

impl Predictive {
    /// The mixture of several, each with its weight. Disagreement among them adds to the model's variance.
    pub fn mixture(members: &[(f64, Self)]) -> Self {
        let weighted_mean = |quantity: &dyn Fn(&Self) -> f64| -> f64 {
            members.iter().map(|(weight, member)| weight * quantity(member)).sum()
        };
        let mean = weighted_mean(&|member| member.mean);
        Self {
            mean,
            model_variance: weighted_mean(&|member| member.model_variance + (member.mean - mean).powi(2)),
            noise_variance: weighted_mean(&|member| member.noise_variance),
        }
    }
}
