//! The default scorer, and the paper's future work: other distances, models combined, and their disagreement as a
//! sign of error.

use aea::{Match, Measure, Method, Settings, Suggestion, score_next, spearman};
use anyhow::Result;
use gradus_core::measures::mean_and_sd;
use gradus_io::Table;

use super::set::{EssaySet, Example, SCORED_ESSAYS, Split, Trial, on_every_split};
use crate::folder::Folder;
use crate::repeats::finite_mean;

/// The essays that are scored by lot before the scorer names the rest. Chosen by hand, as the table's smallest fit.
const FIRST_BY_LOT: usize = 30;

/// How a scorer did on one split. A figure that does not apply to it is NaN.
struct Performance {
    kappa: f64,
    /// The rank correlation of the score with the teacher's grade.
    score_spearman: f64,
    /// The share of the teacher's grades that lie in the suggested interval.
    coverage: f64,
    /// The share of essays with a flag.
    flagged: f64,
    /// The rank correlation of the scorer's uncertainty with the size of its error.
    uncertainty_spearman: f64,
}

impl Performance {
    const UNMEASURED: Self = Self {
        kappa: f64::NAN,
        score_spearman: f64::NAN,
        coverage: f64::NAN,
        flagged: f64::NAN,
        uncertainty_spearman: f64::NAN,
    };

    fn of(trial: &Trial) -> Self {
        let with_truth = || trial.suggestions.iter().zip(&trial.truth);
        let covers = |suggestion: &Suggestion, truth: &f64| {
            suggestion.interval.is_some_and(|(low, high)| (low..=high).contains(truth))
        };
        let mut uncertainties = Vec::new();
        let mut errors = Vec::new();
        for (suggestion, truth) in with_truth() {
            if let Some(grade) = suggestion.grade {
                uncertainties.push(suggestion.doubt);
                errors.push((grade - truth).abs());
            }
        }
        Self {
            kappa: trial.agreement().kappa,
            score_spearman: spearman(&standardised_scores(trial), &trial.truth),
            coverage: finite_mean(with_truth().map(|(suggestion, truth)| f64::from(covers(suggestion, truth)))),
            flagged: finite_mean(trial.suggestions.iter().map(|suggestion| f64::from(!suggestion.flags.is_empty()))),
            uncertainty_spearman: spearman(&uncertainties, &errors),
        }
    }
}

fn settings(method: Method, measure: Measure) -> Settings {
    let mut settings = Settings::default();
    settings.method = method;
    settings.measure = measure;
    settings
}

/// The tested essays' scores, with mean 0 and standard deviation 1.
fn standardised_scores(trial: &Trial) -> Vec<f64> {
    let scores = trial.suggestions.iter().map(|suggestion| suggestion.score);
    let (mean, sd) = mean_and_sd(scores.clone()).unwrap_or((0.0, 1.0));
    scores.map(|score| (score - mean) / sd).collect()
}

/// The sum of LSA's and PLSA-C's standardised scores. It gives no grade, so only its ranking is measured.
fn lsa_plus_plsa(set: &EssaySet, seed: u64) -> Result<Performance> {
    let lsa = set.trial_on_split(&settings(Method::Lsa, Measure::Hellinger), SCORED_ESSAYS, seed)?;
    let plsa = set.trial_on_split(&settings(Method::PlsaC, Measure::Hellinger), SCORED_ESSAYS, seed)?;
    let sums: Vec<f64> = standardised_scores(&lsa).iter().zip(standardised_scores(&plsa)).map(|(a, b)| a + b).collect();
    Ok(Performance { score_spearman: spearman(&sums, &lsa.truth), ..Performance::UNMEASURED })
}

fn word_counts(examples: &[Example<'_>]) -> Vec<f64> {
    examples.iter().map(|(essay, _)| essay.text.split_whitespace().count() as f64).collect()
}

fn grades(examples: &[Example<'_>]) -> Vec<f64> {
    examples.iter().map(|&(_, grade)| grade).collect()
}

/// The baseline: an essay gets the scored grade that has the same rank as its length.
fn by_word_count(set: &EssaySet, seed: u64) -> Result<Performance> {
    let Split { scored, tested } = set.split_with(SCORED_ESSAYS, seed);
    let mut scored_lengths = word_counts(&scored);
    scored_lengths.sort_by(f64::total_cmp);
    let mut scored_grades = grades(&scored);
    scored_grades.sort_by(f64::total_cmp);
    let nearest_rank =
        |length: f64| scored_lengths.windows(2).take_while(|pair| (pair[0] + pair[1]) / 2.0 < length).count();

    let lengths = word_counts(&tested);
    let truth = grades(&tested);
    let suggested: Vec<f64> = lengths.iter().map(|&length| scored_grades[nearest_rank(length)]).collect();
    Ok(Performance {
        kappa: Match::of(&truth, &suggested, 1.0).kappa,
        score_spearman: spearman(&lengths, &truth),
        ..Performance::UNMEASURED
    })
}

/// The default scorer, when the teacher scores some essays by lot and then those that it names.
fn with_named_essays(set: &EssaySet, seed: u64) -> Result<Performance> {
    let Split { mut scored, tested } = set.split(seed);
    let candidates = scored.split_off(FIRST_BY_LOT.min(scored.len()));
    let first_trial = set.trial(&Settings::default(), &scored, &candidates)?;
    let suggestions: Vec<_> = candidates.iter().map(|(essay, _)| essay.id).zip(&first_trial.suggestions).collect();
    let named = score_next(&suggestions, seed).into_iter().take(SCORED_ESSAYS - FIRST_BY_LOT);
    scored.extend(named.map(|(index, _)| candidates[index]));
    Ok(Performance::of(&set.trial(&Settings::default(), &scored, &tested)?))
}

/// The default scorer, with no course material.
fn without_material(set: &EssaySet, seed: u64) -> Result<Performance> {
    let trial = set.without_material().trial_on_split(&Settings::default(), SCORED_ESSAYS, seed)?;
    Ok(Performance::of(&trial))
}

/// A row of the table that differs from the others in its settings alone.
struct Variant {
    name: &'static str,
    scored_count: usize,
    settings: Settings,
}

fn variants() -> [Variant; 9] {
    let auto = |scored_count| Variant { name: "auto", scored_count, settings: Settings::default() };
    let named = |name, settings| Variant { name, scored_count: SCORED_ESSAYS, settings };
    let mut without_topics = Settings::default();
    without_topics.topics = false;
    [
        auto(30),
        auto(SCORED_ESSAYS),
        auto(300),
        named("auto without LSA and PLSA", without_topics),
        named("lsa", settings(Method::Lsa, Measure::Cosine)),
        named("lsa, unscaled as printed", settings(Method::Lsa, Measure::FoldedCosine)),
        named("plsa-c", settings(Method::PlsaC, Measure::Cosine)),
        named("plsa-c, Hellinger", settings(Method::PlsaC, Measure::Hellinger)),
        named("plsa-c, Jensen-Shannon", settings(Method::PlsaC, Measure::JensenShannon)),
    ]
}

/// Measures one way of scoring on a set, with the seed of a split.
type Experiment<'a> = &'a (dyn Fn(&EssaySet, u64) -> Result<Performance> + Sync);

pub fn run(sets: &[EssaySet], splits: u64, folder: &Folder) -> Result<()> {
    let mut rows = Vec::new();
    let mut add_row = |name: &'static str, scored_count: usize, experiment: Experiment<'_>| {
        let runs = on_every_split(name, sets, splits, |set, seed| experiment(&sets[set], seed))?;
        rows.push([
            name.into(),
            scored_count.into(),
            finite_mean(runs.iter().map(|run| run.kappa)).into(),
            finite_mean(runs.iter().map(|run| run.score_spearman)).into(),
            finite_mean(runs.iter().map(|run| run.coverage)).into(),
            finite_mean(runs.iter().map(|run| run.flagged)).into(),
            finite_mean(runs.iter().map(|run| run.uncertainty_spearman)).into(),
        ]);
        anyhow::Ok(())
    };
    add_row("the word count", SCORED_ESSAYS, &by_word_count)?;
    for Variant { name, scored_count, settings } in variants() {
        add_row(name, scored_count, &|set, seed| {
            Ok(Performance::of(&set.trial_on_split(&settings, scored_count, seed)?))
        })?;
    }
    add_row("lsa + plsa-c, Hellinger", SCORED_ESSAYS, &lsa_plus_plsa)?;
    add_row("auto, 40 of them named by it", SCORED_ESSAYS, &with_named_essays)?;
    add_row("auto without material", SCORED_ESSAYS, &without_material)?;
    let columns = ["scorer", "scored", "kappa", "score_spearman", "coverage", "flagged", "doubt_and_error"];
    folder.show_table("beyond", &Table::new(columns, rows))
}
