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
}
