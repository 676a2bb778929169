//! Real classes with some of the teacher's grades hidden, and how well those are predicted.

use std::path::Path;

use anyhow::{Result, ensure};
use gradus_core::measures::{mean, rmse};
use gradus_core::{Class, Grades, SubmissionId, stream};
use gradus_io::Sources;
use rand::seq::SliceRandom;

use crate::folder::name_of;

/// Random choices of the grades to show, for each class. Chosen by hand.
pub const SPLITS: usize = 20;
/// The fewest teacher's grades of a class that is tested on. Chosen by hand, so that a tenth of them is one.
const MIN_TEACHER_GRADES: usize = 10;

/// A real class, with all of its teacher's grades.
pub struct RealClass {
    pub name: String,
    pub class: Class,
}

/// One prediction of a grade that was hidden.
#[derive(Clone, Copy)]
pub struct Prediction {
    pub submission: SubmissionId,
    /// The predicted grade less the teacher's, in percent of the teacher's scale.
    pub error: f64,
    /// Whether the teacher's grade lies in the predicted interval.
    pub is_covered: bool,
}

/// The RMSE of the predictions, in percent of the teacher's scale.
pub fn rmse_of(predictions: &[Prediction]) -> f64 {
    rmse(predictions.iter().map(|prediction| prediction.error)).unwrap_or(f64::NAN)
}

/// The percentage of the predicted intervals that hold the teacher's grade.
pub fn coverage_of(predictions: &[Prediction]) -> f64 {
    100.0 * mean(predictions.iter().map(|prediction| f64::from(prediction.is_covered))).unwrap_or(f64::NAN)
}

pub fn percent_change(from: f64, to: f64) -> f64 {
    100.0 * (to / from - 1.0)
}

impl RealClass {
    pub fn load(folder: &Path) -> Result<Self> {
        let mut sources = Sources::new([folder.join("reviews.csv")]);
        sources.teacher.push(folder.join("teacher.csv"));
        sources.scales = Some(folder.join("scales.csv")).filter(|path| path.exists());
        let class = sources.read()?.records.class(false)?;
        let graded = class.anchors().count();
        ensure!(
            graded >= MIN_TEACHER_GRADES,
            "{} has under {MIN_TEACHER_GRADES} teacher's grades to test on",
            folder.display()
        );
        Ok(Self { name: name_of(folder)?, class })
    }

    /// Two sets with the same teacher's grades are one class.
    pub fn is_same_class(&self, other: &Self) -> bool {
        self.class.anchors().all(|id| {
            let (assignment, name) = self.class.roster().submission_name(id);
            let in_other = other.class.roster().submission(assignment, name);
            in_other.and_then(|id| other.class.teacher_grade(id)) == self.class.teacher_grade(id)
        })
    }

    /// A weight for each set, by which every class counts once.
    pub fn weights(sets: &[Self]) -> Vec<f64> {
        sets.iter().map(|set| 1.0 / sets.iter().filter(|other| set.is_same_class(other)).count() as f64).collect()
    }

    /// One figure for each class, from one for each set: the mean of the sets that are that class.
    pub fn once_each(figures: &[(&Self, f64)]) -> Vec<f64> {
        let mut by_class = Vec::new();
        for (index, (set, _)) in figures.iter().enumerate() {
            if !figures[..index].iter().any(|(earlier, _)| set.is_same_class(earlier)) {
                let same_class = figures.iter().filter(|(other, _)| set.is_same_class(other));
                by_class.extend(mean(same_class.map(|&(_, figure)| figure)));
            }
        }
        by_class
    }

    /// For each submission, 0, 1 or 2: which third of the teacher's graded work it is in, by its peer mean.
    pub fn thirds(&self) -> Vec<usize> {
        let peer_mean = |id| mean(self.class.reviews_of(id).iter().map(|review| review.share)).unwrap_or_default();
        let mut ranked: Vec<SubmissionId> = self.class.anchors().collect();
        ranked.sort_by(|&a, &b| peer_mean(a).total_cmp(&peer_mean(b)));
        let mut thirds = vec![0; self.class.roster().submissions().len()];
        for (rank, id) in ranked.iter().enumerate() {
            thirds[id.index()] = 3 * rank / ranked.len();
        }
        thirds
    }

    /// The class with these of the teacher's grades alone.
    pub fn showing(&self, shown: &[SubmissionId]) -> Result<Class> {
        let mut class = self.class.clone();
        for id in self.class.roster().submissions() {
            class.set_teacher_grade(id, None)?;
        }
        for &id in shown {
            class.set_teacher_grade(id, self.class.teacher_grade(id))?;
        }
        Ok(class)
    }

    /// The class with a random share of each assignment's grades, rounded, and at least one unless the share is 0.
    pub fn split(&self, percent: usize, seed: u64, split: u64) -> Result<Class> {
        let roster = self.class.roster();
        let mut graded: Vec<SubmissionId> = self.class.anchors().collect();
        let mut rng = stream(seed, split);
        let mut shown = Vec::new();
        for assignment in graded.chunk_by_mut(|&a, &b| roster.assignment_of(a) == roster.assignment_of(b)) {
            assignment.shuffle(&mut rng);
            let rounded_count = (percent * assignment.len() + 50) / 100;
            let least_count = usize::from(percent > 0);
            shown.extend(&assignment[..rounded_count.max(least_count)]);
        }
        self.showing(&shown)
    }

    /// How a model's grades compare with those of the teacher that it was not shown.
    pub fn predictions(&self, grades: &Grades) -> Vec<Prediction> {
        let prediction = |id: SubmissionId| {
            let estimate = grades.get(id).filter(|estimate| !estimate.is_teachers())?;
            let truth = self.class.teacher_grade(id)?;
            let error = 100.0 * (estimate.grade() - truth) / estimate.scale().range();
            Some(Prediction { submission: id, error, is_covered: estimate.holds(truth) })
        };
        self.class.anchors().filter_map(prediction).collect()
    }
}
