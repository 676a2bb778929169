//! Figure 12: PAAS on the half-accurate class, with the random and the entropy policy.

use anyhow::Result;
use gradus_core::Stream;
use gradus_report::plot::Series;
use paas::{Paas, PaasSettings, Ties};
use sim::{Design, Reading};

use super::curves::{Classes, Curve, ENTROPY, Measure, RANDOM, Sheet};
use super::findings::{Claim, Findings};
use super::{Lab, REVIEWS};

pub const TOP_MARK: u32 = 3;
pub const READINGS: [(Reading, &str); 2] = [(Reading::Split, "split"), (Reading::Mixed, "mixed")];
pub const ERROR: (&str, Measure) = ("Eq. 22 over the top mark", |errors| Some(errors.mark_error / f64::from(TOP_MARK)));
pub const ERROR_AXIS: &str = "mean error (share of the top mark)";

/// PAAS as the paper has it, with no help from the peers' mean.
pub fn papers_paas() -> Result<Paas> {
    let mut settings = PaasSettings::default();
    (settings.ties, settings.top_mark) = (Ties::Middle, Some(TOP_MARK as usize));
    Ok(settings.check()?)
}

/// The percentage known from which the mean of `a` stays under that of `b`, if it was above before.
fn crossing(a: &Curve, b: &Curve) -> Option<f64> {
    let gaps: Vec<(f64, f64)> =
        a.bands(ERROR.1).zip(b.bands(ERROR.1)).map(|((x, a), (_, b))| (x, a.mean - b.mean)).collect();
    gaps.windows(2).rev().find(|pair| pair[0].1 > 0.0).map(|pair| pair[1].0)
}

pub(super) fn figure(lab: &Lab) -> Result<Findings> {
    let caption = "Half of the graders give the teacher's mark, and half a random one. Split: each half of the graders \
                   reviews its own half of the work, as the paper's text says. Mixed: everyone is allocated at random.";
    let (mut findings, mut sheet, runs) = (Findings::new(lab, 12, caption), Sheet::default(), lab.pick(100, 24));
    for students in [200_usize, 50] {
        for (reading, reading_name) in READINGS {
            let schedule: Vec<usize> = (0..=students).step_by(students.div_ceil(lab.pick(200, 100))).collect();
            let invent = |rng: &mut Stream| Design::new(students, REVIEWS)?.half_accurate(reading, TOP_MARK, rng);
            let classes = Classes { lab, runs, schedule: &schedule, invent: &invent };
            let (random, entropy) =
                (classes.curve("PAAS", &papers_paas()?, RANDOM)?, classes.curve("PAAS", &papers_paas()?, ENTROPY)?);
            let panel = format!("{students} students, {reading_name}");
            sheet.add(&random, ERROR, |points| Series::line("random", 1, points));
            sheet.add(&entropy, ERROR, |points| Series::line("highest entropy", 0, points));
            sheet.panel(&panel, ERROR_AXIS);

            findings.claims.push(Claim::below(
                format!(
                    "PAAS, {panel}: the error falls faster with entropy than at random (mean over the whole curve)"
                ),
                "it does",
                &entropy.within(ERROR.1, 0.0..=100.0),
                &random.within(ERROR.1, 0.0..=100.0),
                "High entropy marks work with poor graders, and grading it builds little trust in the good ones.",
            ));
            let crossing = crossing(&entropy, &random);
            findings.claims.push(Claim::new(
                format!("PAAS, {panel}: entropy is worse at first, and its line crosses the random one at 20-30% known"),
                "20 to 30%",
                crossing.map_or("entropy is never above".to_owned(), |known| format!("entropy stays below from {known:.1}% on")),
                crossing.is_some_and(|known| (20.0..=30.0).contains(&known)),
                "Where two close lines cross depends on the class and on the step from trust to a mark, which the paper \
                 leaves out.",
            ));
        }
    }
    let subtitle =
        format!("Marks 0..{TOP_MARK}, {REVIEWS} reviews each, half accurate; mean of {runs} runs ± 2 standard errors");
    sheet.save(lab, &findings, "Error of PAAS", &subtitle)?;
    Ok(findings)
}
