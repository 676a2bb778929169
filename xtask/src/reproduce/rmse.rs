//! Figures 10 and 11: the RMSE of the two Bayesian networks as teacher's grades are revealed.

use std::ops::RangeInclusive;

use anyhow::Result;
use gradus_core::{Model, Stream};
use sim::{Design, Invented, Pg1Population};

use super::curve_figure::{CurveFigure, CurveLine};
use super::curves::{Curve, DEVIATION, Experiment, Measure, ORACLE, RANDOM};
use super::findings::{Findings, SamplerHealth};
use super::setup::{FORMS, PG1, REVIEWS, STUDENTS, Setup};
use crate::claim::Claim;

const RMSE_ALL: Measure = Measure { name: "RMSE, all grades", read: |errors| Some(errors.rmse) };
const RMSE_UNKNOWN: Measure = Measure { name: "RMSE, unknown grades", read: |errors| errors.rmse_unknown };
/// The percentages known at which curves are compared. Chosen by hand: past the start, where policies have not yet
/// chosen, and before few grades are left.
const MIDDLE: RangeInclusive<f64> = 10.0..=80.0;

fn invent(rng: &mut Stream) -> Result<Invented, sim::Error> {
    Design::new(STUDENTS, REVIEWS)?.pg1(&Pg1Population::default(), rng)
}

fn experiment(setup: &Setup, runs: usize) -> Experiment<'_> {
    Experiment { seed: setup.seed, runs, schedule: setup.schedule(), invent: &invent }
}

/// One model's curve under each policy.
struct ModelCurves {
    name: &'static str,
    random: Curve,
    oracle: Curve,
    deviation: Curve,
}

impl ModelCurves {
    fn measure(experiment: &Experiment<'_>, name: &'static str, model: &impl Model) -> Result<Self> {
        Ok(Self {
            name,
            random: experiment.curve(name, model, RANDOM)?,
            oracle: experiment.curve(name, model, ORACLE)?,
            deviation: experiment.curve(name, model, DEVIATION)?,
        })
    }

    /// Adds a panel for the RMSE of all grades, and one for that of the unknown grades.
    fn draw(&self, figure: &mut CurveFigure) {
        for (measure, which) in [(RMSE_ALL, "all grades"), (RMSE_UNKNOWN, "unknown grades")] {
            let lines = [
                CurveLine { curve: &self.random, label: RANDOM.name, colour: 1 },
                CurveLine { curve: &self.oracle, label: "oracle (reads the true grades)", colour: 0 },
                CurveLine { curve: &self.deviation, label: DEVIATION.name, colour: 2 },
            ];
            let quantity = if self.name == PG1 { "RMSE" } else { measure.name };
            figure.add_panel(
                &format!("{}, {which}", self.name),
                &format!("{quantity} (marks of 0..10)"),
                measure,
                lines,
            );
        }
    }

    /// Adds the sampler's diagnostics, and the paper's claims about this model.
    fn record(&self, findings: &mut Findings) {
        let Self { name, random, oracle, deviation } = self;
        let fits = [random, oracle, deviation].into_iter().flat_map(Curve::convergence);
        findings.sampling.extend(SamplerHealth::of(name, fits));
        for (measure, which, paper) in
            [(RMSE_ALL, "all", "it falls"), (RMSE_UNKNOWN, "the unknown", "it falls, but slowly")]
        {
            findings.claims.push(Claim::below(
                format!("{name}: the RMSE of {which} grades is lower at 50-80% known than at 4-20% (random policy)"),
                paper,
                &random.run_means(measure, 50.0..=80.0),
                &random.run_means(measure, 4.0..=20.0),
                "More known grades do not reach the unknown ones.",
            ));
            findings.claims.push(Claim::below(
                format!("{name}: the RMSE-decreasing policy, an oracle, beats random on {which} grades"),
                "it does",
                &oracle.run_means(measure, MIDDLE),
                &random.run_means(measure, MIDDLE),
                "The grades that it reveals are not typical, and mislead the model about the rest.",
            ));
        }
        findings.claims.push(Claim::below(
            format!("{name}: the largest posterior deviation, which a teacher can use, beats random on all grades"),
            "the discussion says so",
            &deviation.run_means(RMSE_ALL, MIDDLE),
            &random.run_means(RMSE_ALL, MIDDLE),
            "With five reviews each, the deviations hardly differ, and say little about which grade is wrong.",
        ));
    }
}

fn subtitle(runs: usize) -> String {
    format!("{STUDENTS} students drawn from PG1-bias, {REVIEWS} reviews each; mean of {runs} runs ± 2 standard errors")
}

/// Figure 10.
pub(super) fn pg1(setup: &Setup) -> Result<Findings> {
    let caption = "The paper's RMSE-decreasing policy picks the submission with the largest true error, so no teacher \
                   can follow it; it is labelled as an oracle. Policies are compared on their mean over 10 to 80% \
                   known.";
    let mut findings = Findings::new(setup, 10, caption);
    let mut figure = CurveFigure::default();
    let experiment = experiment(setup, setup.full_or_quick(40, 12));
    let curves = ModelCurves::measure(&experiment, PG1, &setup.pg1()?)?;
    curves.draw(&mut figure);
    curves.record(&mut findings);
    figure.save(&setup.folder, &findings, "RMSE of PG1-bias", &subtitle(experiment.runs))?;
    Ok(findings)
}

/// Figure 11.
pub(super) fn bivariate(setup: &Setup) -> Result<Findings> {
    let caption = "As figure 10. The published form is improper with fewer than two different known grades, so its \
                   curves start there. With none, the repaired form has only its prior for the teacher's level and \
                   spread.";
    let mut findings = Findings::new(setup, 11, caption);
    let mut figure = CurveFigure::default();
    let experiment = experiment(setup, setup.full_or_quick(8, 4));
    let pg1 = experiment.curve(PG1, &setup.pg1()?, RANDOM)?;
    for (form, name) in FORMS {
        let curves = ModelCurves::measure(&experiment, name, &setup.bivariate(form)?)?;
        curves.draw(&mut figure);
        curves.record(&mut findings);
        findings.claims.push(Claim::below(
            format!("PG1-bias is below {name} (unknown grades, random policy)"),
            "slightly below",
            &pg1.run_means(RMSE_UNKNOWN, MIDDLE),
            &curves.random.run_means(RMSE_UNKNOWN, MIDDLE),
            "PG-bivariate is the closer of the two on these classes.",
        ));
    }
    figure.save(&setup.folder, &findings, "RMSE of PG-bivariate", &subtitle(experiment.runs))?;
    Ok(findings)
}
