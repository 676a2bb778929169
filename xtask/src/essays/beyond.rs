//! The default scorer, and the paper's future work: other distances, models combined, and disagreement as doubt.

use aea::{Match, Measure, Method, Settings, score_next, spearman};
use anyhow::Result;
use gradus_core::measures::mean_and_sd;
use gradus_io::Table;

use super::{SCORED, Scored, Set, Trial, means, on_every_split};
use crate::folder::Folder;
use crate::repeats::Band;

fn settings(method: Method, measure: Measure) -> Settings {
    let mut settings = Settings::default();
    (settings.method, settings.measure) = (method, measure);
    settings
}

fn scores(trial: &Trial) -> Vec<f64> {
    let (mean, sd) = mean_and_sd(trial.suggestions.iter().map(|one| one.score)).unwrap_or((0.0, 1.0));
    trial.suggestions.iter().map(|one| (one.score - mean) / sd).collect()
}

/// Kappa, the score's rank correlation with the grade, coverage, the share with a flag, and the doubt's rank
/// correlation with the size of the error.
fn figures(trial: &Trial) -> [f64; 5] {
    let pairs = || trial.suggestions.iter().zip(&trial.truth);
    let held =
        pairs().map(|(one, truth)| f64::from(one.interval.is_some_and(|(low, high)| (low..=high).contains(truth))));
    let (doubts, errors): (Vec<f64>, Vec<f64>) =
        pairs().filter_map(|(one, truth)| Some((one.doubt, (one.grade? - truth).abs()))).unzip();
    let (flagged, Match { kappa, .. }) =
        (Band::of(pairs().map(|(one, _)| f64::from(!one.flags.is_empty()))).mean, trial.agreement());
    [kappa, spearman(&scores(trial), &trial.truth), Band::of(held).mean, flagged, spearman(&doubts, &errors)]
}

fn combined(set: &Set, seed: u64) -> Result<[f64; 5]> {
    let [lsa, plsa] = [Method::Lsa, Method::PlsaC]
        .map(|method| set.trial_on_split(&settings(method, Measure::Hellinger), SCORED, seed));
    let (lsa, plsa) = (lsa?, plsa?);
    let sums: Vec<f64> = scores(&lsa).iter().zip(scores(&plsa)).map(|(a, b)| a + b).collect();
    Ok([f64::NAN, spearman(&sums, &lsa.truth), f64::NAN, f64::NAN, f64::NAN])
}

/// The baseline: an essay gets the scored grade that has the same rank as its length.
fn word_count(set: &Set, seed: u64) -> Result<[f64; 5]> {
    let (tested, scored) = set.split_with(SCORED, seed);
    let apart = |essays: &[Scored<'_>]| -> (Vec<f64>, Vec<f64>) {
        essays.iter().map(|(essay, grade)| (essay.text.split_whitespace().count() as f64, *grade)).unzip()
    };
    let ((lengths, truth), (mut known, mut grades)) = (apart(&tested), apart(&scored));
    known.sort_by(f64::total_cmp);
    grades.sort_by(f64::total_cmp);
    let rank = |length: f64| known.windows(2).take_while(|pair| (pair[0] + pair[1]) / 2.0 < length).count();
    let given: Vec<f64> = lengths.iter().map(|&length| grades[rank(length)]).collect();
    Ok([Match::of(&truth, &given, 1.0).kappa, spearman(&lengths, &truth), f64::NAN, f64::NAN, f64::NAN])
}

/// Thirty essays by lot, and then those that the scorer names.
fn chosen(set: &Set, seed: u64) -> Result<[f64; 5]> {
    let (tested, mut scored) = set.split(seed);
    let pool = scored.split_off(30.min(scored.len()));
    let first = set.trial(&Settings::default(), &scored, &pool)?;
    let open: Vec<_> = pool.iter().map(|(essay, _)| essay.id).zip(&first.suggestions).collect();
    scored.extend(score_next(&open, seed).into_iter().take(SCORED - 30).map(|(place, _)| pool[place]));
    Ok(figures(&set.trial(&Settings::default(), &scored, &tested)?))
}

pub fn run(sets: &[Set], splits: u64, folder: &Folder) -> Result<()> {
    let mut rows = Vec::new();
    let mut measure = |name: &'static str, scored: usize, one: &(dyn Fn(&Set, u64) -> Result<[f64; 5]> + Sync)| {
        let runs = on_every_split(name, sets, splits, |set, seed| one(&sets[set], seed))?;
        let [a, b, c, d, e] = means(&runs).map(Into::into);
        rows.push([name.into(), scored.into(), a, b, c, d, e]);
        anyhow::Ok(())
    };
    measure("the word count", SCORED, &word_count)?;
    let (auto, mut without_topics) = (Settings::default(), Settings::default());
    without_topics.topics = false;
    for (name, scored, settings) in [
        ("auto", 30, auto.clone()),
        ("auto", SCORED, auto.clone()),
        ("auto", 300, auto.clone()),
        ("auto without LSA and PLSA", SCORED, without_topics),
        ("lsa", SCORED, settings(Method::Lsa, Measure::Cosine)),
        ("lsa, unscaled as printed", SCORED, settings(Method::Lsa, Measure::FoldedCosine)),
        ("plsa-c", SCORED, settings(Method::PlsaC, Measure::Cosine)),
        ("plsa-c, Hellinger", SCORED, settings(Method::PlsaC, Measure::Hellinger)),
        ("plsa-c, Jensen-Shannon", SCORED, settings(Method::PlsaC, Measure::JensenShannon)),
    ] {
        measure(name, scored, &|set, seed| Ok(figures(&set.trial_on_split(&settings, scored, seed)?)))?;
    }
    measure("lsa + plsa-c, Hellinger", SCORED, &combined)?;
    measure("auto, 40 of them named by it", SCORED, &chosen)?;
    measure("auto without material", SCORED, &|set, seed| {
        let bare =
            Set { name: String::new(), material: String::new(), essays: set.essays.clone(), language: set.language };
        Ok(figures(&bare.trial_on_split(&auto, SCORED, seed)?))
    })?;
    folder.show(
        "beyond",
        &Table::new(["scorer", "scored", "kappa", "score_spearman", "coverage", "flagged", "doubt_and_error"], rows),
    )
}
