//! Figures 8 and 9: observed peer grades beside posterior predictive ones.

use anyhow::{Context, Result};
use bayes_core::Posterior;
use gradus_core::{Class, Convergence, Run, Stream, stream};
use gradus_io::Table;
use gradus_report::plot::{self, Panel, Series};
use ndarray::Array2;
use pg_bivariate::Form;
use sim::{Design, Invented, Pg1Population};

use super::findings::{Claim, Findings, Sampling};
use super::{FORMS, Lab, PG1, REVIEWS, STUDENTS};
use crate::repeats::{Band, repeat};

/// Half a mark each. The paper does not say how many it used.
const BINS: usize = 20;
const FINE_BINS: usize = 50;

/// One class, and one predictive replicate of its reviews.
struct Replicate {
    observed: Vec<f64>,
    predicted: Vec<f64>,
    convergence: Convergence,
}

/// Shares of the grades. Those beyond 0..10 fall in the end bins, as the observed ones were cut there.
fn histogram(grades: &[f64], bins: usize) -> Vec<f64> {
    let mut shares = vec![0.0; bins];
    grades
        .iter()
        .for_each(|grade| shares[((grade / 10.0 * bins as f64) as usize).min(bins - 1)] += 1.0 / grades.len() as f64);
    shares
}

impl Replicate {
    fn new(class: &Class, predicted: &Array2<f64>, posterior: &Posterior) -> Self {
        let health = posterior.health();
        Self {
            observed: class.reviews().iter().map(|review| review.grade).collect(),
            predicted: predicted.iter().copied().collect(),
            convergence: Convergence::new(health.draws, health.divergences, health.max_rhat, health.min_ess_bulk),
        }
    }

    /// The sum of the bins' minima, in percent.
    fn overlap(&self, bins: usize) -> f64 {
        100.0
            * histogram(&self.observed, bins)
                .iter()
                .zip(histogram(&self.predicted, bins))
                .map(|(a, b)| a.min(b))
                .sum::<f64>()
    }
}

fn replicates(
    lab: &Lab,
    label: &str,
    one: impl Fn(&Invented, &Run<'_>, &mut Stream) -> Result<Replicate> + Sync,
) -> Result<Vec<Replicate>> {
    repeat(label, lab.pick(20, 8), |index| {
        let mut rng = stream(lab.seed, index);
        let invented = Design::new(STUDENTS, REVIEWS)?.pg1(&Pg1Population::default(), &mut rng)?;
        one(&invented, &Run::new(lab.seed.wrapping_add(index)), &mut rng)
    })
}

pub(super) fn pg1(lab: &Lab) -> Result<Findings> {
    let runs = replicates(lab, PG1, |invented, run, rng| {
        let draws = lab.pg1()?.draws(invented.class(), run)?;
        Ok(Replicate::new(invented.class(), &draws.predict_reviews(1, rng), draws.posterior()))
    })?;
    let caption =
        "Each run draws a class from PG1-bias, fits it with no teacher's grade, and predicts all 250 reviews once.";
    draw(lab, Findings::new(lab, 8, caption), PG1, &[(PG1, runs)], [76.0, 82.0, 84.0])
}

pub(super) fn bivariate(lab: &Lab) -> Result<Findings> {
    let mut forms = Vec::new();
    for (form, name) in FORMS {
        let runs = replicates(lab, name, |invented, run, rng| {
            let ids = || invented.class().roster().submissions();
            let first = ids().next().context("the class is empty")?;
            let second = ids().find(|&id| invented.truth(id) != invented.truth(first));
            let class = invented.revealing([first].into_iter().chain(second).filter(|_| form == Form::Paper))?;
            let draws = lab.bivariate(form)?.draws(&class, run)?;
            Ok(Replicate::new(&class, &draws.predict_reviews(1, rng), draws.posterior()))
        })?;
        forms.push((name, runs));
    }
    let caption = "The classes of figure 8. The repaired form has no teacher's grade. The published form is improper \
                   without two different ones, so it is given two.";
    draw(lab, Findings::new(lab, 9, caption), "PG-bivariate", &forms, [73.0, 77.0, 81.0])
}

fn draw(
    lab: &Lab,
    mut findings: Findings,
    family: &str,
    models: &[(&str, Vec<Replicate>)],
    paper: [f64; 3],
) -> Result<Findings> {
    let (mut panels, mut rows, [least, centre, most]) = (Vec::new(), Vec::new(), paper);
    for (name, runs) in models {
        let mut series = Vec::new();
        for (look, kind) in ["observed", "predicted"].into_iter().enumerate() {
            let shares: Vec<_> =
                runs.iter().map(|run| histogram([&run.observed, &run.predicted][look], BINS)).collect();
            let bin = |bin: usize| {
                Band::of(shares.iter().map(|run| 100.0 * run[bin])).at((bin as f64 + 0.5) * 10.0 / BINS as f64)
            };
            rows.extend(
                (0..BINS).map(bin).map(|[x, y, low, high]| {
                    [(*name).into(), kind.into(), x.into(), y.into(), low.into(), high.into()]
                }),
            );
            let line = Series::line(kind, look, (0..BINS).map(bin));
            series.push(if look == 0 { line.bars() } else { line });
        }
        let overlaps = |bins: usize| runs.iter().map(move |run| run.overlap(bins));
        let (overlap, fine) = (Band::of(overlaps(BINS)).mean, Band::of(overlaps(FINE_BINS)).mean);
        let (low, high) = (overlaps(BINS).fold(100.0, f64::min), overlaps(BINS).fold(0.0, f64::max));
        panels.push(Panel::new(format!("{name}: overlap {overlap:.0}%"), "peer grade", "share of reviews (%)", series));
        findings.claims.push(Claim::new(
            format!("{name}: the histograms' mean overlap lies in the paper's range"),
            &format!("{centre}% ({least} to {most})"),
            format!("{overlap:.1}% ({low:.0} to {high:.0}) with {BINS} bins; {fine:.1}% with {FINE_BINS}"),
            (least..=most).contains(&overlap),
            "Two samples of 250 overlap less the more bins they are cut into, and the paper does not give its number. \
             The figure mostly measures that choice.",
        ));
        findings.sampling.extend(Sampling::of(name, runs.iter().map(|run| run.convergence)));
    }
    let title = format!("Figure {}. Posterior predictive check of {family}", findings.figure);
    let subtitle =
        format!("{STUDENTS} students, {REVIEWS} reviews each; mean of {} runs ± 2 standard errors", models[0].1.len());
    lab.folder.figure(&findings.stem(), &plot::figure(&title, &subtitle, &panels, panels.len())?)?;
    lab.folder
        .table(&findings.stem(), &Table::new(["model", "grades", "bin_centre", "percent", "low", "high"], rows))?;
    Ok(findings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_is_the_sum_of_the_lesser_shares() {
        let (observed, predicted) = (vec![0.0, 4.0, 6.0, 10.0], vec![-3.0, 4.2, 4.4, 12.0]);
        assert_eq!(
            Replicate { observed, predicted, convergence: Convergence::new(0, 0, 1.0, 0.0) }.overlap(BINS),
            75.0
        );
    }
}
