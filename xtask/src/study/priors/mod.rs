//! Chooses the default model's constants, and tests that choice on classes that had no say in it.
//!
//! The search is Newton's method, with each constant's slope and curvature taken from one step to either side. A
//! penalty on the squared steps holds a constant at its starting guess unless the classes gain from moving it.
//!
//! To leave a class out, the search goes on from its end with the other classes alone.

mod knobs;
mod trial;

use anyhow::Result;
use gradus_core::measures::mean;
use gradus_io::Table;

use self::knobs::{KNOBS, defaults, model_at};
use self::trial::{Score, Trial};
use super::context::Study;
use super::holdout::RealClass;
use crate::repeats::repeat;

const ROUNDS: usize = 5;
/// The penalty on a constant's squared steps, in points of the mean loss.
const PENALTY: f64 = 0.02;
/// The share of Newton's step that a round of the search takes, since constants that do the same each take theirs.
const DAMPING: f64 = 0.5;
/// The most steps that a constant moves at once: as far as its effect was measured.
const MAX_MOVE: f64 = 1.0;

/// Each class's loss at a point, and one step to either side of it for each knob.
struct Neighbourhood {
    point: Vec<f64>,
    centre: Vec<Score>,
    /// By knob, and then by class.
    below: Vec<Vec<Score>>,
    above: Vec<Vec<Score>>,
}

fn scores_at(point: &[f64], trials: &[Trial<'_>]) -> Result<Vec<Score>> {
    let model = model_at(point)?;
    trials.iter().map(|trial| trial.score(&model)).collect()
}

impl Neighbourhood {
    fn measure(point: Vec<f64>, trials: &[Trial<'_>]) -> Result<Self> {
        let moved_by = |steps: f64| {
            repeat("constants", KNOBS.len(), |knob| {
                let mut moved = point.clone();
                moved[knob as usize] += steps;
                scores_at(&moved, trials)
            })
        };
        Ok(Self { centre: scores_at(&point, trials)?, below: moved_by(-1.0)?, above: moved_by(1.0)?, point })
    }

    /// The point after a share of Newton's step, on the mean loss of the classes under these weights.
    fn next_point(&self, weights: &[f64], share: f64) -> Vec<f64> {
        let total_weight: f64 = weights.iter().sum();
        let loss = |scores: &[Score]| {
            scores.iter().zip(weights).map(|(score, weight)| weight * score.loss).sum::<f64>() / total_weight
        };
        let next_steps = |(index, &steps): (usize, &f64)| {
            let below = loss(&self.below[index]);
            let above = loss(&self.above[index]);
            let slope = (above - below) / 2.0 + 2.0 * PENALTY * steps;
            let curvature = (above + below - 2.0 * loss(&self.centre)).max(0.0) + 2.0 * PENALTY;
            KNOBS[index].within_range(steps - share * (slope / curvature).clamp(-MAX_MOVE, MAX_MOVE))
        };
        self.point.iter().enumerate().map(next_steps).collect()
    }
}

pub(super) fn run(study: &Study, classes: &[RealClass]) -> Result<()> {
    let trials = classes.iter().map(|real| Trial::new(study, real)).collect::<Result<Vec<_>>>()?;
    let weights = RealClass::weights(classes);
    let mut neighbourhood = Neighbourhood::measure(vec![0.0; KNOBS.len()], &trials)?;
    let at_start = neighbourhood.centre.clone();
    for _ in 1..ROUNDS {
        neighbourhood = Neighbourhood::measure(neighbourhood.next_point(&weights, DAMPING), &trials)?;
    }

    let chosen = KNOBS.iter().zip(&neighbourhood.point).zip(defaults()?);
    let rows = chosen.map(|((knob, &steps), default)| {
        [
            knob.name.into(),
            knob.value(0.0).to_string().into(),
            knob.value(steps).to_string().into(),
            default.map(|value| value.to_string()).into(),
        ]
    });
    study.folder.show_table("constants", &Table::new(["constant", "start", "chosen", "default"], rows))?;

    let left_out = repeat("left out", trials.len(), |index| {
        let trial = &trials[index as usize];
        let weight_without =
            |(real, &weight): (&RealClass, &f64)| if real.is_same_class(trial.real) { 0.0 } else { weight };
        let others: Vec<f64> = classes.iter().zip(&weights).map(weight_without).collect();
        trial.score(&model_at(&neighbourhood.next_point(&others, 1.0))?)
    })?;
    show_scores(study, classes, [&at_start, &neighbourhood.centre, &left_out])
}

fn show_scores(study: &Study, classes: &[RealClass], [at_start, chosen, left_out]: [&[Score]; 3]) -> Result<()> {
    let figures = |index: usize| {
        let Score { against_mean, coverage, worst_third, .. } = left_out[index];
        [at_start[index].against_mean, chosen[index].against_mean, against_mean, coverage, worst_third]
    };
    let row = |name: &str, [start, chosen, left_out, coverage, third]: [f64; 5]| {
        [name.to_owned().into(), start.into(), chosen.into(), left_out.into(), coverage.into(), third.into()]
    };
    let mut rows: Vec<_> = classes.iter().enumerate().map(|(index, real)| row(&real.name, figures(index))).collect();
    let column_mean = |column: usize| {
        let of_sets: Vec<_> = classes.iter().enumerate().map(|(index, real)| (real, figures(index)[column])).collect();
        mean(RealClass::once_each(&of_sets)).unwrap_or(f64::NAN)
    };
    rows.push(row("mean", std::array::from_fn(column_mean)));
    let columns = ["set", "start_vs_mean", "chosen_vs_mean", "left_out_vs_mean", "left_out_coverage", "left_out_third"];
    study.folder.show_table("priors", &Table::new(columns, rows))
}
