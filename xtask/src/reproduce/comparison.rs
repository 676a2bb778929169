//! Figure 13: the three models on the half-accurate class, each with its best policy.

use anyhow::{Context, Result};
use gradus_core::{Model, Stream};
use gradus_report::plot::Series;
use sim::{Chooser, Design};

use super::curves::{Classes, Curve, DEVIATION, ENTROPY, ORACLE, RANDOM, Sheet};
use super::findings::{Claim, Findings, Sampling};
use super::paas_curves::{ERROR, ERROR_AXIS, READINGS, TOP_MARK, papers_paas};
use super::{FORMS, Lab, PG1, REVIEWS, STUDENTS};
use crate::repeats::Band;

/// An error within this of another counts as level with it.
const LEVEL: f64 = 0.03;

fn curves(
    classes: &Classes<'_>,
    name: &'static str,
    model: &impl Model,
    policies: &[(Chooser, &'static str)],
) -> Result<Vec<Curve>> {
    policies.iter().map(|&policy| classes.curve(name, model, policy)).collect()
}

/// The curve with the least mean error, with or without the oracle's among them.
fn best(curves: &[Curve], with_oracle: bool) -> Result<&Curve> {
    let area = |curve: &Curve| Band::of(curve.within(ERROR.1, 4.0..=100.0)).mean;
    let allowed = curves.iter().filter(|curve| with_oracle || curve.policy != ORACLE.1);
    allowed.min_by(|a, b| area(a).total_cmp(&area(b))).context("a model has no curve")
}

pub(super) fn figure(lab: &Lab) -> Result<Findings> {
    let caption = "The 50-student classes of figure 12, with predictions rounded to whole marks. On the left, as in the \
                   paper, the Bayesian models may use the oracle, which reads the true grades, while PAAS may not. On the \
                   right each model has the best policy that a teacher could follow.";
    let (mut findings, mut sheet, runs) = (Findings::new(lab, 13, caption), Sheet::default(), lab.pick(8, 4));
    for (reading, reading_name) in READINGS {
        let invent = |rng: &mut Stream| Design::new(STUDENTS, REVIEWS)?.half_accurate(reading, TOP_MARK, rng);
        let (classes, policies) =
            (Classes { lab, runs, schedule: lab.schedule(), invent: &invent }, [RANDOM, DEVIATION, ORACLE]);
        let mut models = vec![
            curves(&classes, PG1, &lab.pg1()?, &policies)?,
            curves(&classes, "PAAS", &papers_paas()?, &[RANDOM, ENTROPY])?,
        ];
        for (form, name) in FORMS {
            models.push(curves(&classes, name, &lab.bivariate(form)?, &policies)?);
        }
        for curves in &models {
            let name = format!("{}, {reading_name}", curves[0].model);
            findings.sampling.extend(Sampling::of(&name, curves.iter().flat_map(Curve::convergence)));
        }
        for (with_oracle, rule) in [(true, "oracle allowed"), (false, "no oracle")] {
            let chosen: Vec<&Curve> = models.iter().map(|curves| best(curves, with_oracle)).collect::<Result<_>>()?;
            for (look, curve) in chosen.iter().enumerate() {
                sheet.add(curve, ERROR, |points| Series::line(curve.model, look, points));
            }
            let panel = format!("{reading_name}, {rule}");
            sheet.panel(&panel, ERROR_AXIS);
            let policies: Vec<String> =
                chosen.iter().map(|curve| format!("{}: {}", curve.model, curve.policy)).collect();
            findings.caption += &format!(" Policies for {panel}: {}.", policies.join("; "));
            findings.claims.extend(claims(&panel, &chosen));
        }
    }
    let subtitle =
        format!("{STUDENTS} students, marks 0..{TOP_MARK}, half accurate; mean of {runs} runs ± 2 standard errors");
    sheet.save(lab, &findings, "The three models, each with its best policy", &subtitle)?;
    Ok(findings)
}

/// The curves are those of PG1-bias, PAAS and the bivariate forms.
fn claims(panel: &str, curves: &[&Curve]) -> Vec<Claim> {
    let (pg1, paas) = (curves[0], curves[1]);
    let scarce = |curve: &Curve| curve.within(ERROR.1, 4.0..=10.0);
    let rival = curves[1..]
        .iter()
        .min_by(|a, b| Band::of(scarce(a)).mean.total_cmp(&Band::of(scarce(b)).mean))
        .unwrap_or(&paas);
    let at_a_fifth = |curve: &Curve| curve.within(ERROR.1, 20.0..=20.0);
    let gap = Band::of_differences(&paas.within(ERROR.1, 20.0..=50.0), &pg1.within(ERROR.1, 20.0..=50.0));
    let mut claims = vec![
        Claim::below(
            format!("{panel}: PG1-bias is best at 4-10% known (the nearest is {})", rival.model),
            "best when grades are scarce",
            &scarce(pg1),
            &scarce(rival),
            "PG1-bias has one noise for all graders, so it cannot discount the random ones.",
        ),
        Claim::new(
            format!(
                "{panel}: PAAS is level with PG1-bias, or better, from 20% known (within {LEVEL}, mean over 20-50%)"
            ),
            "level from 10 to 20%",
            format!("PAAS less PG1-bias: {gap}"),
            gap.mean <= LEVEL,
            if pg1.policy == ORACLE.1 {
                "The oracle removes PG1-bias's wrong marks one by one, which no policy that lacks the truth can match."
            } else {
                "PAAS needs many known grades before it has a trust in each grader."
            },
        ),
    ];
    claims.extend(curves[2..].iter().map(|curve| {
        let error = Band::of(at_a_fifth(curve));
        let why = "Its unknown grades are drawn toward the teacher's mean, so much of the error of a constant remains.";
        Claim::new(
            format!("{panel}: {} is under 20% error at 20% known", curve.model),
            "under 0.20",
            error.to_string(),
            error.mean < 0.2,
            why,
        )
    }));
    claims
}
