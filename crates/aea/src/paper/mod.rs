//! The paper's system: an essay's summed similarity to the material, cut into grades.

mod limits;
mod lsa;
mod matrix;
mod plsa;
mod svd;
mod topics;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::limits::Limits;
use self::lsa::Space;
pub(crate) use self::topics::Topics;
use self::topics::Training;
use crate::material::Material;
use crate::numbers::{Standard, covariance, mean, ratio, sd, spearman};
use crate::suggestion::Prediction;
use crate::text::Word;
use crate::{Error, Method, Settings};

const COMBINED: [usize; 8] = [16, 32, 48, 64, 80, 96, 112, 128];
/// The paper tries every dimension, with up to 150 contexts. Past that, each is a quarter above the last.
const TRIED_IN_FULL: usize = 150;
const MAX_DIMENSION: usize = 300;
/// Past this many counts in the matrix, PLSA takes such steps from the start.
const SMALL_MATRIX: usize = 2000;
const FOLDS: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Paper {
    topics: Topics,
    pub dimension: Option<usize>,
    limits: Limits,
    /// Each model's scores among the scored essays.
    standards: Vec<Standard>,
    line: Line,
}

/// The regression of the grade on the score. The paper has no intervals, and ours come from this.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    score: Standard,
    grade: f64,
    slope: f64,
    variance: f64,
    count: f64,
}

impl Line {
    fn new(scores: &[f64], grades: &[f64]) -> Self {
        let (score, count) = (Standard::of(scores), scores.len() as f64);
        let slope = ratio(covariance(scores, grades), score.sd);
        let variance = (covariance(grades, grades) - slope * slope).max(0.0) * count / (count - 4.0);
        Self { score, grade: mean(grades), slope, variance, count }
    }
}

fn dimensions(settings: &Settings, most: usize, in_full: usize) -> Result<Vec<usize>, Error> {
    let most = most.min(MAX_DIMENSION);
    match settings.dimension {
        _ if most == 0 => Err(Error::TooLittleMaterial),
        Some(given) if (1..=most).contains(&given) => Ok(vec![given]),
        Some(_) => Err(Error::Setting(format!("with this material, the dimension must be from 1 to {most}"))),
        None => {
            let next = |&k: &usize| (k < most).then(|| most.min(k + if k < in_full { 1 } else { k / 4 }));
            Ok(std::iter::successors(Some(most.min(2)), next).collect())
        }
    }
}

/// The candidate whose grades correlate best with the teacher's on these essays, the first of equals, and its limits.
fn search(candidates: &[Vec<f64>], grades: &[f64], essays: &[usize]) -> (usize, Limits) {
    let teacher: Vec<f64> = essays.iter().map(|&essay| grades[essay]).collect();
    let limits = |scores: &[f64]| Limits::new(essays.iter().map(|&essay| (scores[essay], grades[essay])));
    let correlation = |scores: &Vec<f64>| {
        let limits = limits(scores);
        spearman(&teacher, &essays.iter().map(|&essay| limits.grade(scores[essay])).collect::<Vec<_>>())
    };
    let ranked = candidates.iter().map(correlation).enumerate().rev();
    let best = ranked.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
    (best, limits(&candidates[best]))
}

/// The search and the limits are both redone without each fold.
fn held_out(candidates: &[Vec<f64>], grades: &[f64]) -> Vec<f64> {
    let without = |fold: usize| {
        search(candidates, grades, &(0..grades.len()).filter(|essay| essay % FOLDS != fold).collect::<Vec<_>>())
    };
    let folds: Vec<(usize, Limits)> = (0..FOLDS).into_par_iter().map(without).collect();
    folds
        .iter()
        .cycle()
        .zip(0..grades.len())
        .map(|((best, limits), essay)| limits.grade(candidates[*best][essay]))
        .collect()
}

impl Paper {
    /// Also gives the scored essays' cross-validated grades.
    pub fn fit(
        settings: &Settings,
        material: &Material,
        essays: &[Vec<Word<'_>>],
        grades: &[f64],
    ) -> Result<(Self, Vec<f64>), Error> {
        let training = Training::new(settings, material, essays).ok_or(Error::TooLittleMaterial)?;
        let (matrix, measure, all) = (&training.matrix, settings.measure, (0..grades.len()).collect::<Vec<_>>());
        let scores = |topics: &Topics| essays.par_iter().map(|essay| topics.scores(essay)).collect::<Vec<_>>();
        let means = |topics: &Topics| scores(topics).iter().map(|scores| mean(scores)).collect::<Vec<_>>();
        let (topics, dimension, candidates) = match settings.method {
            Method::Lsa => {
                let space = Space::new(matrix, MAX_DIMENSION, measure);
                let tried = dimensions(settings, space.rank(), TRIED_IN_FULL)?;
                let candidates =
                    space.scores(&essays.iter().map(|essay| training.weighed(essay)).collect::<Vec<_>>(), &tried);
                let best = tried[search(&candidates, grades, &all).0];
                (training.topics(Some(space.cut(best)), &[], measure), Some(best), candidates)
            }
            Method::Plsa => {
                let is_small = matrix.columns.iter().map(Vec::len).sum::<usize>() <= SMALL_MATRIX;
                let tried = dimensions(settings, matrix.columns.len(), if is_small { TRIED_IN_FULL } else { 4 })?;
                let candidates: Vec<_> =
                    tried.par_iter().with_max_len(1).map(|&k| means(&training.topics(None, &[k], measure))).collect();
                let best = tried[search(&candidates, grades, &all).0];
                (training.topics(None, &[best], measure), Some(best), candidates)
            }
            _ => {
                let topics = training.topics(None, &COMBINED, measure);
                let candidates = vec![means(&topics)];
                (topics, None, candidates)
            }
        };
        let ((best, limits), scores) = (search(&candidates, grades, &all), scores(&topics));
        let standard = |model: usize| Standard::of(&scores.iter().map(|essay| essay[model]).collect::<Vec<_>>());
        let standards = (0..scores[0].len()).map(standard).collect();
        Ok((
            Self { topics, dimension, limits, standards, line: Line::new(&candidates[best], grades) },
            held_out(&candidates, grades),
        ))
    }

    pub fn predict(&self, words: &[Word<'_>]) -> Prediction {
        let (scores, line) = (self.topics.scores(words), &self.line);
        let (score, place) = (mean(&scores), line.score.score(mean(&scores)));
        let places: Vec<f64> =
            scores.iter().zip(&self.standards).map(|(&score, standard)| standard.score(score)).collect();
        let unsure = line.variance * (1.0 + place * place) / line.count;
        Prediction {
            grade: self.limits.grade(score),
            score,
            mean: line.grade + line.slope * place,
            variance: line.variance + unsure,
            doubt: (unsure + (line.slope * sd(&places)).powi(2)).sqrt(),
            reasons: vec![format!(
                "its summed similarity to the material is {score:.2}, where the scored essays have {:.2} ± {:.2}",
                line.score.mean, line.score.sd
            )],
        }
    }
}
