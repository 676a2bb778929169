//! Figures 8 and 9: observed peer grades beside posterior predictive ones.

use anyhow::{Context, Result};
use bayes_core::Posterior;
use gradus_core::{Class, Convergence, Run, Stream, SubmissionId, stream};
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel};
use ndarray::Array2;
use pg_bivariate::Form;
use sim::{Design, Invented, Pg1Population};

use super::findings::{Findings, SamplerHealth};
use super::setup::{FORMS, PG1, REVIEWS, STUDENTS, Setup};
use crate::claim::Claim;
use crate::repeats::{Band, PlotPoint, finite_mean, line, repeat};

/// Grades run from 0 to this.
const TOP_GRADE: f64 = 10.0;
/// The bins of a histogram, half a mark each. Chosen by hand: the paper does not say how many it used.
const BINS: usize = 20;
/// A second number of bins, which shows how much the overlap depends on that choice.
const FINE_BINS: usize = 50;

/// The overlap of the two histograms that the paper reports, in percent.
struct PublishedOverlap {
    least: f64,
    typical: f64,
    most: f64,
}

/// What the paper reports for its figure 8.
const PG1_OVERLAP: PublishedOverlap = PublishedOverlap { least: 76.0, typical: 82.0, most: 84.0 };
/// What the paper reports for its figure 9.
const BIVARIATE_OVERLAP: PublishedOverlap = PublishedOverlap { least: 73.0, typical: 77.0, most: 81.0 };

/// One class, and one predictive replicate of its reviews.
struct Replicate {
    observed: Vec<f64>,
    predicted: Vec<f64>,
    convergence: Convergence,
}

/// Each bin's share of the grades. Those beyond 0..10 fall in the end bins, as the observed ones were cut there.
fn histogram(grades: &[f64], bins: usize) -> Vec<f64> {
    let mut shares = vec![0.0; bins];
    for grade in grades {
        let bin = (grade / TOP_GRADE * bins as f64) as usize;
        shares[bin.min(bins - 1)] += 1.0 / grades.len() as f64;
    }
    shares
}

impl Replicate {
    fn new(class: &Class, predicted: &Array2<f64>, posterior: &Posterior) -> Self {
        Self {
            observed: class.reviews().iter().map(|review| review.grade).collect(),
            predicted: predicted.iter().copied().collect(),
            convergence: gradus_nuts::convergence(&posterior.health()),
        }
    }

    /// The sum of the bins' minima, in percent.
    fn overlap(&self, bins: usize) -> f64 {
        let observed = histogram(&self.observed, bins);
        let predicted = histogram(&self.predicted, bins);
        100.0 * observed.iter().zip(predicted).map(|(a, b)| a.min(b)).sum::<f64>()
    }
}

/// For each bin, the mean percentage of the grades over the runs, at the bin's centre.
fn mean_histogram<'a>(grades_by_run: impl Iterator<Item = &'a Vec<f64>>) -> Vec<PlotPoint> {
    let histograms: Vec<Vec<f64>> = grades_by_run.map(|grades| histogram(grades, BINS)).collect();
    let point = |bin: usize| {
        let centre = (bin as f64 + 0.5) * TOP_GRADE / BINS as f64;
        Band::of(histograms.iter().map(|shares| 100.0 * shares[bin])).at(centre)
    };
    (0..BINS).map(point).collect()
}

/// One model's posterior predictive check, on repeated classes.
struct Check {
    model: &'static str,
    runs: Vec<Replicate>,
}

impl Check {
    /// Calls `replicate` on each run's class. All models get the same classes.
    fn run(
        setup: &Setup,
        model: &'static str,
        replicate: impl Fn(&Invented, &Run<'_>, &mut Stream) -> Result<Replicate> + Sync,
    ) -> Result<Self> {
        let runs = repeat(model, setup.full_or_quick(20, 8), |index| {
            let mut rng = stream(setup.seed, index);
            let invented = Design::new(STUDENTS, REVIEWS)?.pg1(&Pg1Population::default(), &mut rng)?;
            replicate(&invented, &Run::new(setup.seed.wrapping_add(index)), &mut rng)
        })?;
        Ok(Self { model, runs })
    }

    fn overlaps(&self, bins: usize) -> impl Iterator<Item = f64> {
        self.runs.iter().map(move |run| run.overlap(bins))
    }

    /// The panel of the two histograms. Their numbers are appended to `rows`.
    fn panel(&self, rows: &mut Vec<[Cell<'static>; 6]>) -> Panel {
        let observed = mean_histogram(self.runs.iter().map(|run| &run.observed));
        let predicted = mean_histogram(self.runs.iter().map(|run| &run.predicted));
        for (kind, points) in [("observed", &observed), ("predicted", &predicted)] {
            for &PlotPoint { x, y, low, high } in points {
                rows.push([self.model.into(), kind.into(), x.into(), y.into(), low.into(), high.into()]);
            }
        }
        let title = format!("{}: overlap {:.0}%", self.model, finite_mean(self.overlaps(BINS)));
        let series = vec![line("observed", 0, &observed).bars(), line("predicted", 1, &predicted)];
        Panel::new(title, "peer grade", "share of reviews (%)", series)
    }

    fn claim(&self, PublishedOverlap { least, typical, most }: &PublishedOverlap) -> Claim {
        let overlap = finite_mean(self.overlaps(BINS));
        let fine_overlap = finite_mean(self.overlaps(FINE_BINS));
        let low = self.overlaps(BINS).fold(100.0, f64::min);
        let high = self.overlaps(BINS).fold(0.0, f64::max);
        Claim::new(
            format!("{}: the histograms' mean overlap lies in the paper's range", self.model),
            &format!("{typical}% ({least} to {most})"),
            format!("{overlap:.1}% ({low:.0} to {high:.0}) with {BINS} bins; {fine_overlap:.1}% with {FINE_BINS}"),
            (*least..=*most).contains(&overlap),
            "Two samples of 250 overlap less the more bins they are cut into, and the paper does not give its number. \
             The figure mostly measures that choice.",
        )
    }
}

/// Figure 8.
pub(super) fn pg1(setup: &Setup) -> Result<Findings> {
    let check = Check::run(setup, PG1, |invented, run, rng| {
        let draws = setup.pg1()?.draws(invented.class(), run)?;
        Ok(Replicate::new(invented.class(), &draws.predict_reviews(1, rng), draws.posterior()))
    })?;
    let caption =
        "Each run draws a class from PG1-bias, fits it with no teacher's grade, and predicts all 250 reviews once.";
    draw(setup, Findings::new(setup, 8, caption), PG1, &[check], &PG1_OVERLAP)
}

/// The first submission, and the first whose true grade differs from its.
fn two_different_grades(invented: &Invented) -> Result<Vec<SubmissionId>> {
    let submissions = || invented.class().roster().submissions();
    let first = submissions().next().context("the class is empty")?;
    let second = submissions().find(|&id| invented.truth(id) != invented.truth(first));
    Ok([first].into_iter().chain(second).collect())
}

/// Figure 9.
pub(super) fn bivariate(setup: &Setup) -> Result<Findings> {
    let mut checks = Vec::new();
    for (form, name) in FORMS {
        checks.push(Check::run(setup, name, |invented, run, rng| {
            let known = if form == Form::Paper { two_different_grades(invented)? } else { Vec::new() };
            let class = invented.revealing(known)?;
            let draws = setup.bivariate(form)?.draws(&class, run)?;
            Ok(Replicate::new(&class, &draws.predict_reviews_of_new_work(1, rng), draws.posterior()))
        })?);
    }
    let caption = "The classes of figure 8. The repaired form has no teacher's grade. The published form is improper \
                   without two different ones, so it is given two. As in the paper, a predicted grade follows its \
                   grader's mean and spread alone (Eq. 14), and not its submission's quality. A histogram of all \
                   grades cannot tell the two apart.";
    draw(setup, Findings::new(setup, 9, caption), "PG-bivariate", &checks, &BIVARIATE_OVERLAP)
}

/// Writes the figure with a panel for each check, and adds their claims to the findings.
fn draw(
    setup: &Setup,
    mut findings: Findings,
    family: &str,
    checks: &[Check],
    published: &PublishedOverlap,
) -> Result<Findings> {
    let mut panels = Vec::new();
    let mut rows = Vec::new();
    for check in checks {
        panels.push(check.panel(&mut rows));
        findings.claims.push(check.claim(published));
        findings.sampling.extend(SamplerHealth::of(check.model, check.runs.iter().map(|run| run.convergence)));
    }
    let title = format!("Figure {}. Posterior predictive check of {family}", findings.figure);
    let runs = checks[0].runs.len();
    let subtitle = format!("{STUDENTS} students, {REVIEWS} reviews each; mean of {runs} runs ± 2 standard errors");
    setup.folder.write_figure(&findings.stem(), &plot::figure(&title, &subtitle, &panels, panels.len())?)?;
    let columns = ["model", "grades", "bin_centre", "percent", "low", "high"];
    setup.folder.write_table(&findings.stem(), &Table::new(columns, rows))?;
    Ok(findings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_is_the_sum_of_the_lesser_shares() {
        let replicate = Replicate {
            observed: vec![0.0, 4.0, 6.0, 10.0],
            predicted: vec![-3.0, 4.2, 4.4, 12.0],
            convergence: Convergence::new(0, 0, 1.0, 0.0),
        };
        assert_eq!(replicate.overlap(BINS), 75.0);
    }
}
