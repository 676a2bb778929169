//! The default scorer: a fixed guess from an essay's measures, corrected by a committee of Gaussian processes.

mod features;
mod likeness;
mod process;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::features::{COUNT, Features, PRIOR_WEIGHTS};
use self::likeness::{Likeness, Terms, letter_terms, word_terms};
use self::process::{Kernel, Parts, Process};
use crate::material::Material;
use crate::numbers::{Standard, dot, ratio, sd};
use crate::paper::Topics;
use crate::screen::{Among, Usage};
use crate::suggestion::Prediction;
use crate::text::Word;
use crate::{Error, Settings};

/// The guess explains this much of a standardised grade, before any is seen.
const GUESS_SLOPE: f64 = 0.7;
/// Each with its prior probability. The weights are those of [`Auto::parts`].
const COMMITTEE: [(f64, Kernel); 4] = [
    // The teacher grades as most do.
    (0.85, Kernel { weights: [1.0, 0.02, 0.001, 0.0, 0.3, 0.2, 0.1, 0.17], noise: 0.55 }),
    // The teacher weighs the measures otherwise.
    (0.05, Kernel { weights: [1.0, 0.4, 0.02, 0.0, 0.1, 0.2, 0.2, 0.2], noise: 0.45 }),
    // The teacher grades by likeness to the material, as in the paper.
    (0.05, Kernel { weights: [1.0, 0.4, 0.001, 0.4, 0.1, 0.05, 0.05, 0.05], noise: 0.45 }),
    // The teacher looks for certain words.
    (0.05, Kernel { weights: [1.0, 0.4, 0.003, 0.0, 0.1, 0.1, 2.5, 2.5], noise: 0.3 }),
];
/// A member with less weight than this is left out.
const NEGLIGIBLE: f64 = 1e-3;
/// Regression pulls toward the middle, so that nobody would get the best grade or the worst. Suggestions are stretched
/// to this multiple of the teacher's spread, but by no more than `MAX_STRETCH`, which would only enlarge noise.
const SPREAD: f64 = 1.06;
const MAX_STRETCH: f64 = 1.8;
/// No measure counts for more than this many standard deviations.
const FURTHEST: f64 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Point {
    features: Features,
    guess: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Auto {
    usage: Usage,
    topics: Option<Topics>,
    standards: [Standard; COUNT],
    /// The guess, as weights of the standardised features.
    weights: Features,
    points: Vec<Point>,
    words: Likeness,
    letters: Likeness,
    grade: Standard,
    slope: f64,
    committee: Vec<(f64, Process)>,
    stretch: f64,
}

impl Auto {
    /// Also gives the scored essays' grades as the others predict them, not yet rounded.
    pub fn fit(
        settings: &Settings,
        material: &Material,
        essays: &[Vec<Word<'_>>],
        grades: &[f64],
    ) -> Result<(Self, Vec<f64>), Error> {
        let (usage, topics) =
            (Usage::new(essays), settings.topics.then(|| Topics::combined(settings, material, essays)).flatten());
        let measure =
            |essay: &Vec<Word<'_>>| features::measure(essay, material, &usage, topics.as_ref(), Among::Scored);
        let measured: Vec<Features> = essays.par_iter().map(measure).collect();
        let terms = |of: fn(&[Word<'_>]) -> Terms| essays.par_iter().map(|essay| of(essay)).collect::<Vec<_>>();
        let (words, letters) = (terms(word_terms), terms(letter_terms));
        let mut auto = Self {
            usage,
            topics,
            standards: std::array::from_fn(|k| {
                Standard::of(&measured.iter().map(|essay| essay[k]).collect::<Vec<_>>())
            }),
            weights: PRIOR_WEIGHTS,
            points: Vec::new(),
            words: Likeness::new(&words),
            letters: Likeness::new(&letters),
            grade: Standard::of(grades),
            slope: GUESS_SLOPE,
            committee: Vec::new(),
            stretch: 1.0,
        };
        // Among essays that hardly differ, the guess is left small.
        let spread = sd(&measured.iter().map(|essay| auto.point(essay).guess).collect::<Vec<_>>()).max(0.3);
        auto.weights = PRIOR_WEIGHTS.map(|weight| weight / spread);
        auto.points = measured.iter().map(|essay| auto.point(essay)).collect();

        let row = |essay: usize| auto.parts(&auto.points[essay], &words[essay], &letters[essay]);
        let parts: Vec<Vec<Parts>> = (0..essays.len()).into_par_iter().map(row).collect();
        let mut left_out: Vec<f64> = auto.points.iter().map(|point| auto.slope * point.guess).collect();
        let targets: Vec<f64> =
            grades.iter().zip(&left_out).map(|(&grade, guess)| auto.grade.score(grade) - guess).collect();
        let fits: Option<Vec<_>> =
            COMMITTEE.par_iter().map(|(_, kernel)| Process::fit(*kernel, &parts, &targets)).collect();
        let fits = fits.ok_or(Error::TooFewScored(essays.len()))?;
        let best = fits.iter().map(|fit| fit.ln_evidence).fold(f64::MIN, f64::max);
        let odds: Vec<f64> =
            fits.iter().zip(COMMITTEE).map(|(fit, (prior, _))| prior * (fit.ln_evidence - best).exp()).collect();
        tracing::debug!(?odds, "the committee");
        let least = NEGLIGIBLE * odds.iter().sum::<f64>();
        let total: f64 = odds.iter().filter(|&&odds| odds >= least).sum();
        for (fit, odds) in fits.into_iter().zip(odds).filter(|(_, odds)| *odds >= least) {
            crate::numbers::add_scaled(&mut left_out, odds / total, &fit.left_out);
            auto.committee.push((odds / total, fit.process));
        }
        auto.stretch = ratio(SPREAD, sd(&left_out)).clamp(1.0, MAX_STRETCH);
        let left_out = left_out.into_iter().map(|score| auto.suggest(score)).collect();
        Ok((auto, left_out))
    }

    fn point(&self, measured: &Features) -> Point {
        let features: Features =
            std::array::from_fn(|k| self.standards[k].score(measured[k]).clamp(-FURTHEST, FURTHEST));
        Point { guess: dot(&self.weights, &features), features }
    }

    /// With each scored essay: a constant; the product of the guesses, of the features, and of LSA's and PLSA's scores;
    /// the nearness of the guesses, and of the features; and the likeness in words, and in letters.
    fn parts(&self, point: &Point, words: &Terms, letters: &Terms) -> Vec<Parts> {
        let likeness = self.words.cosines(words).into_iter().zip(self.letters.cosines(letters));
        self.points
            .iter()
            .zip(likeness)
            .map(|(other, (words, letters))| Self::between(point, other, words, letters))
            .collect()
    }

    fn between(a: &Point, b: &Point, words: f64, letters: f64) -> Parts {
        let distance: f64 = a.features.iter().zip(&b.features).map(|(a, b)| (a - b) * (a - b)).sum();
        let (near_guess, near) = ((-(a.guess - b.guess).powi(2) / 2.9).exp(), (-distance / (2 * COUNT) as f64).exp());
        let topics = dot(&a.features[features::TOPICS..], &b.features[features::TOPICS..]);
        [1.0, a.guess * b.guess, dot(&a.features, &b.features), topics, near_guess, near, words, letters]
    }

    fn suggest(&self, score: f64) -> f64 {
        self.grade.mean + self.grade.sd * self.stretch * score
    }

    /// `scored` has the scored essays' ids and grades, for the reasons.
    pub fn predict(&self, material: &Material, words: &[Word<'_>], scored: &[(String, f64, f64)]) -> Prediction {
        let point = self.point(&features::measure(words, material, &self.usage, self.topics.as_ref(), Among::New));
        let (others, own) =
            (self.parts(&point, &word_terms(words), &letter_terms(words)), Self::between(&point, &point, 1.0, 1.0));
        let beliefs: Vec<_> =
            self.committee.iter().map(|(weight, process)| (*weight, process.predict(&others, &own))).collect();
        let average = |of: &dyn Fn(&process::Belief) -> f64| {
            beliefs.iter().map(|(weight, belief)| weight * of(belief)).sum::<f64>()
        };
        let correction = average(&|belief| belief.mean);
        let doubt = average(&|belief| belief.unknown + (belief.mean - correction).powi(2));
        let score = self.slope * point.guess + correction;
        let mean = self.grade.mean + self.grade.sd * score;
        Prediction {
            grade: self.suggest(score),
            score: mean,
            mean,
            variance: self.grade.sd.powi(2) * (doubt + average(&|belief| belief.noise)),
            doubt: self.grade.sd * doubt.sqrt(),
            reasons: self.reasons(&point, &others, scored),
        }
    }

    fn reasons(&self, point: &Point, others: &[Parts], scored: &[(String, f64, f64)]) -> Vec<String> {
        let above = |k: usize| {
            let fewer = self.points.iter().filter(|other| other.features[k] < point.features[k]).count();
            100 * fewer / self.points.len().max(1)
        };
        let mut nearest: Vec<_> =
            others.iter().map(|[.., near, words, letters]| near + words + letters).zip(scored).collect();
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        let nearest: Vec<String> =
            nearest.iter().take(3).map(|(_, (id, grade, _))| format!("{id} ({grade})")).collect();
        vec![
            format!("it is longer than {}% of the scored essays", above(features::LENGTH)),
            format!("it has more different words of its own than {}%", above(features::OWN_WORDS)),
            format!("it has more of the content that they share than {}%", above(features::SHARED_CONTENT)),
            format!("it is most like {}", nearest.join(", ")),
        ]
    }
}
