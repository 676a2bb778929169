//! Figures 10 and 11: the RMSE of the two Bayesian networks as teacher's grades are revealed.

use std::ops::RangeInclusive;

use anyhow::Result;
use gradus_core::{Model, Stream};
use gradus_report::plot::Series;
use sim::{Design, Invented, Pg1Population};

use super::curves::{Classes, Curve, DEVIATION, Measure, ORACLE, RANDOM, Sheet};
use super::findings::{Claim, Findings, Sampling};
use super::{FORMS, Lab, PG1, REVIEWS, STUDENTS};

const ALL: (&str, Measure) = ("RMSE, all grades", |errors| Some(errors.rmse));
const UNKNOWN: (&str, Measure) = ("RMSE, unknown grades", |errors| errors.rmse_unknown);
/// Where curves are compared: past the start, where policies have not yet chosen, and before few grades are left.
const MIDDLE: RangeInclusive<f64> = 10.0..=80.0;

fn invent(rng: &mut Stream) -> Result<Invented, sim::Error> {
    Design::new(STUDENTS, REVIEWS)?.pg1(&Pg1Population::default(), rng)
}

fn classes(lab: &Lab, runs: usize) -> Classes<'_> {
    Classes { lab, runs, schedule: lab.schedule(), invent: &invent }
}

/// Draws one model's two panels, states its claims, and returns its curve under the random policy.
fn study(
    classes: &Classes<'_>,
    name: &'static str,
    model: &impl Model,
    sheet: &mut Sheet,
    findings: &mut Findings,
) -> Result<Curve> {
    let [random, oracle, deviation] = [RANDOM, ORACLE, DEVIATION].map(|policy| classes.curve(name, model, policy));
    let curves = [random?, oracle?, deviation?];
    for (measure, which) in [(ALL, "all grades"), (UNKNOWN, "unknown grades")] {
        for (curve, look) in curves.iter().zip([1, 0, 2]) {
            let label = if curve.policy == ORACLE.1 { "oracle (reads the true grades)" } else { curve.policy };
            sheet.add(curve, measure, |points| Series::line(label, look, points));
        }
        sheet.panel(
            &format!("{name}, {which}"),
            &format!("{} (marks of 0..10)", if name == PG1 { "RMSE" } else { measure.0 }),
        );
    }
    findings.sampling.extend(Sampling::of(name, curves.iter().flat_map(Curve::convergence)));

    let [random, oracle, deviation] = curves;
    for ((_, measure), which, paper) in [(ALL, "all", "it falls"), (UNKNOWN, "the unknown", "it falls, but slowly")] {
        findings.claims.push(Claim::below(
            format!("{name}: the RMSE of {which} grades is lower at 50-80% known than at 4-20% (random policy)"),
            paper,
            &random.within(measure, 50.0..=80.0),
            &random.within(measure, 4.0..=20.0),
            "More known grades do not reach the unknown ones.",
        ));
        findings.claims.push(Claim::below(
            format!("{name}: the RMSE-decreasing policy, an oracle, beats random on {which} grades"),
            "it does",
            &oracle.within(measure, MIDDLE),
            &random.within(measure, MIDDLE),
            "The grades that it reveals are not typical, and mislead the model about the rest.",
        ));
    }
    findings.claims.push(Claim::below(
        format!("{name}: the largest posterior deviation, which a teacher can use, beats random on all grades"),
        "the discussion says so",
        &deviation.within(ALL.1, MIDDLE),
        &random.within(ALL.1, MIDDLE),
        "With five reviews each, the deviations hardly differ, and say little about which grade is wrong.",
    ));
    Ok(random)
}

fn subtitle(runs: usize) -> String {
    format!("{STUDENTS} students drawn from PG1-bias, {REVIEWS} reviews each; mean of {runs} runs ± 2 standard errors")
}

pub(super) fn pg1(lab: &Lab) -> Result<Findings> {
    let caption = "The paper's RMSE-decreasing policy picks the submission with the largest true error, so no teacher can \
                   follow it; it is labelled as an oracle. Policies are compared on their mean over 10 to 80% known.";
    let (mut findings, mut sheet, classes) =
        (Findings::new(lab, 10, caption), Sheet::default(), classes(lab, lab.pick(40, 12)));
    study(&classes, PG1, &lab.pg1()?, &mut sheet, &mut findings)?;
    sheet.save(lab, &findings, "RMSE of PG1-bias", &subtitle(classes.runs))?;
    Ok(findings)
}

pub(super) fn bivariate(lab: &Lab) -> Result<Findings> {
    let caption = "As figure 10. The published form is improper with fewer than two different known grades, so its curves \
                   start there. With none, the repaired form has only its prior for the teacher's level and spread.";
    let (mut findings, mut sheet, classes) =
        (Findings::new(lab, 11, caption), Sheet::default(), classes(lab, lab.pick(8, 4)));
    let pg1 = classes.curve(PG1, &lab.pg1()?, RANDOM)?;
    for (form, name) in FORMS {
        let random = study(&classes, name, &lab.bivariate(form)?, &mut sheet, &mut findings)?;
        findings.claims.push(Claim::below(
            format!("PG1-bias is below {name} (unknown grades, random policy)"),
            "slightly below",
            &pg1.within(UNKNOWN.1, MIDDLE),
            &random.within(UNKNOWN.1, MIDDLE),
            "PG-bivariate is the closer of the two on these classes.",
        ));
    }
    sheet.save(lab, &findings, "RMSE of PG-bivariate", &subtitle(classes.runs))?;
    Ok(findings)
}
