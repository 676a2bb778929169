//! Figure 13: the three models on the half-accurate class, each with its best policy.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use gradus_core::Stream;
use sim::Design;

use super::curve_figure::{CurveFigure, CurveLine};
use super::curves::{Curve, DEVIATION, ENTROPY, Experiment, ORACLE, RANDOM};
use super::findings::{Findings, SamplerHealth};
use super::half_accurate::{MARK_ERROR, MARK_ERROR_LABEL, READINGS, TOP_MARK, published_paas};
use super::setup::{FORMS, PG1, REVIEWS, STUDENTS, Setup};
use crate::claim::Claim;
use crate::repeats::{Band, finite_mean};

/// An error within this share of the top mark of another counts as level with it. Chosen by hand.
const TOLERANCE: f64 = 0.03;
/// The percentages known over which a model's best policy is chosen: all but the start, before any policy has acted.
const PAST_THE_START: RangeInclusive<f64> = 4.0..=100.0;
/// The percentages known that are taken for the paper's "scarce" grades.
const SCARCE: RangeInclusive<f64> = 4.0..=10.0;

/// For each model, its curve under each policy. The order is PG1-bias, PAAS, and the forms of PG-bivariate.
fn curves_by_model(setup: &Setup, experiment: &Experiment<'_>) -> Result<Vec<Vec<Curve>>> {
    let bayesian_policies = [RANDOM, DEVIATION, ORACLE];
    let mut models = vec![
        experiment.curves(PG1, &setup.pg1()?, &bayesian_policies)?,
        experiment.curves("PAAS", &published_paas()?, &[RANDOM, ENTROPY])?,
    ];
    for (form, name) in FORMS {
        models.push(experiment.curves(name, &setup.bivariate(form)?, &bayesian_policies)?);
    }
    Ok(models)
}

/// The curve with the least mean error over a range of known percentages.
fn lowest<'a>(curves: impl Iterator<Item = &'a Curve>, percent_known: RangeInclusive<f64>) -> Option<&'a Curve> {
    let mean_error = |curve: &Curve| finite_mean(curve.run_means(MARK_ERROR, percent_known.clone()));
    curves.min_by(|a, b| mean_error(a).total_cmp(&mean_error(b)))
}

/// The curve of one model's best policy.
fn best_policy(curves: &[Curve], allow_oracle: bool) -> Result<&Curve> {
    let allowed = curves.iter().filter(|curve| allow_oracle || !curve.uses_oracle());
    lowest(allowed, PAST_THE_START).context("a model has no curve")
}

pub(super) fn figure(setup: &Setup) -> Result<Findings> {
    let caption = "The 50-student classes of figure 12, with predictions rounded to whole marks. On the left, as in \
                   the paper, the Bayesian models may use the oracle, which reads the true grades, while PAAS may \
                   not. On the right each model has the best policy that a teacher could follow.";
    let mut findings = Findings::new(setup, 13, caption);
    let mut figure = CurveFigure::default();
    let runs = setup.full_or_quick(8, 4);
    for (reading, reading_name) in READINGS {
        let invent = |rng: &mut Stream| Design::new(STUDENTS, REVIEWS)?.half_accurate(reading, TOP_MARK, rng);
        let experiment = Experiment { seed: setup.seed, runs, schedule: setup.schedule(), invent: &invent };
        let models = curves_by_model(setup, &experiment)?;
        for curves in &models {
            let name = format!("{}, {reading_name}", curves[0].model);
            findings.sampling.extend(SamplerHealth::of(&name, curves.iter().flat_map(Curve::convergence)));
        }
        for (allow_oracle, rule) in [(true, "oracle allowed"), (false, "no oracle")] {
            let best: Vec<&Curve> =
                models.iter().map(|curves| best_policy(curves, allow_oracle)).collect::<Result<_>>()?;
            let panel = format!("{reading_name}, {rule}");
            let lines = best.iter().enumerate().map(|(colour, &curve)| CurveLine { curve, label: curve.model, colour });
            figure.add_panel(&panel, MARK_ERROR_LABEL, MARK_ERROR, lines);
            let policies: Vec<String> = best.iter().map(|curve| format!("{}: {}", curve.model, curve.policy)).collect();
            findings.caption += &format!(" Policies for {panel}: {}.", policies.join("; "));
            findings.claims.extend(claims(&panel, &best)?);
        }
    }
    let subtitle =
        format!("{STUDENTS} students, marks 0..{TOP_MARK}, half accurate; mean of {runs} runs ± 2 standard errors");
    figure.save(&setup.folder, &findings, "The three models, each with its best policy", &subtitle)?;
    Ok(findings)
}

/// The paper's claims for one panel, given a curve for each model in the order of [`curves_by_model`].
fn claims(panel: &str, curves: &[&Curve]) -> Result<Vec<Claim>> {
    let [pg1, paas, bivariate_forms @ ..] = curves else { bail!("a model has no curve") };
    let rivals = [paas].into_iter().chain(bivariate_forms).copied();
    let nearest_rival = lowest(rivals, SCARCE).unwrap_or(paas);
    let mut claims = vec![pg1_is_best_when_scarce(panel, pg1, nearest_rival), paas_catches_up(panel, paas, pg1)];
    claims.extend(bivariate_forms.iter().map(|curve| is_under_a_fifth(panel, curve)));
    Ok(claims)
}

fn pg1_is_best_when_scarce(panel: &str, pg1: &Curve, nearest_rival: &Curve) -> Claim {
    Claim::below(
        format!("{panel}: PG1-bias is best at 4-10% known (the nearest is {})", nearest_rival.model),
        "best when grades are scarce",
        &pg1.run_means(MARK_ERROR, SCARCE),
        &nearest_rival.run_means(MARK_ERROR, SCARCE),
        "PG1-bias has one noise for all graders, so it cannot discount the random ones.",
    )
}

fn paas_catches_up(panel: &str, paas: &Curve, pg1: &Curve) -> Claim {
    let errors = |curve: &Curve| curve.run_means(MARK_ERROR, 20.0..=50.0);
    let difference = Band::of_differences(&errors(paas), &errors(pg1));
    let why_not = if pg1.uses_oracle() {
        "The oracle removes PG1-bias's wrong marks one by one, which no policy that lacks the truth can match."
    } else {
        "PAAS needs many known grades before it has a trust in each grader."
    };
    Claim::new(
        format!(
            "{panel}: PAAS is level with PG1-bias, or better, from 20% known (within {TOLERANCE}, mean over 20-50%)"
        ),
        "level from 10 to 20%",
        format!("PAAS less PG1-bias: {difference}"),
        difference.mean <= TOLERANCE,
        why_not,
    )
}

fn is_under_a_fifth(panel: &str, bivariate: &Curve) -> Claim {
    let error = Band::of(bivariate.run_means(MARK_ERROR, 20.0..=20.0));
    Claim::new(
        format!("{panel}: {} is under 20% error at 20% known", bivariate.model),
        "under 0.20",
        error.to_string(),
        error.mean < 0.2,
        "Its unknown grades are drawn toward the teacher's mean, so much of the error of a constant remains.",
    )
}
