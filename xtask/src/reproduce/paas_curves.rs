//! Figure 12: PAAS on the half-accurate class, with the random and the entropy policy.

use anyhow::Result;
use gradus_core::Stream;
use sim::Design;

use super::curve_figure::{CurveFigure, CurveLine};
use super::curves::{Curve, ENTROPY, Experiment, RANDOM};
use super::findings::Findings;
use super::half_accurate::{MARK_ERROR, MARK_ERROR_LABEL, READINGS, TOP_MARK, published_paas};
use super::setup::{REVIEWS, Setup};
use crate::claim::Claim;

/// The percentage known from which the mean error of `curve` stays under that of `other`, if it was above before.
fn crossing(curve: &Curve, other: &Curve) -> Option<f64> {
    let points = curve.points(MARK_ERROR);
    let other_points = other.points(MARK_ERROR);
    let steps = points.len().min(other_points.len());
    let first_below = (1..steps).rev().find(|&step| points[step - 1].error.mean > other_points[step - 1].error.mean)?;
    Some(points[first_below].percent_known)
}

/// The paper's two claims about the policies, for one panel.
fn claims(panel: &str, entropy: &Curve, random: &Curve) -> [Claim; 2] {
    let falls_faster = Claim::below(
        format!("PAAS, {panel}: the error falls faster with entropy than at random (mean over the whole curve)"),
        "it does",
        &entropy.run_means(MARK_ERROR, 0.0..=100.0),
        &random.run_means(MARK_ERROR, 0.0..=100.0),
        "High entropy marks work with poor graders, and grading it builds little trust in the good ones.",
    );
    let crossing = crossing(entropy, random);
    let measured = match crossing {
        Some(percent_known) => format!("entropy stays below from {percent_known:.1}% on"),
        None => "entropy is never above".to_owned(),
    };
    let crosses = Claim::new(
        format!("PAAS, {panel}: entropy is worse at first, and its line crosses the random one at 20-30% known"),
        "20 to 30%",
        measured,
        crossing.is_some_and(|percent_known| (20.0..=30.0).contains(&percent_known)),
        "Where two close lines cross depends on the class and on the step from trust to a mark, which the paper \
         leaves out.",
    );
    [falls_faster, crosses]
}

pub(super) fn figure(setup: &Setup) -> Result<Findings> {
    let caption = "Half of the graders give the teacher's mark, and half a random one. Split: each half of the graders \
                   reviews its own half of the work, as the paper's text says. Mixed: everyone is allocated at random.";
    let mut findings = Findings::new(setup, 12, caption);
    let mut figure = CurveFigure::default();
    let paas = published_paas()?;
    let runs = setup.full_or_quick(100, 24);
    let max_steps = setup.full_or_quick(200, 100);
    for students in [200_usize, 50] {
        let schedule: Vec<usize> = (0..=students).step_by(students.div_ceil(max_steps)).collect();
        for (reading, reading_name) in READINGS {
            let invent = |rng: &mut Stream| Design::new(students, REVIEWS)?.half_accurate(reading, TOP_MARK, rng);
            let experiment = Experiment { seed: setup.seed, runs, schedule: &schedule, invent: &invent };
            let random = experiment.curve("PAAS", &paas, RANDOM)?;
            let entropy = experiment.curve("PAAS", &paas, ENTROPY)?;
            let panel = format!("{students} students, {reading_name}");
            let lines = [
                CurveLine { curve: &random, label: "random", colour: 1 },
                CurveLine { curve: &entropy, label: "highest entropy", colour: 0 },
            ];
            figure.add_panel(&panel, MARK_ERROR_LABEL, MARK_ERROR, lines);
            findings.claims.extend(claims(&panel, &entropy, &random));
        }
    }
    let subtitle =
        format!("Marks 0..{TOP_MARK}, {REVIEWS} reviews each, half accurate; mean of {runs} runs ± 2 standard errors");
    figure.save(&setup.folder, &findings, "Error of PAAS", &subtitle)?;
    Ok(findings)
}
