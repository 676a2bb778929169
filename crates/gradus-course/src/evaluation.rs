//! Every model against the teacher's grades that it was not shown.

use gradus_core::evaluate::{HeldOut, Verdict};
use gradus_core::{Class, FitError, Run, Unit};
use gradus_io::{Cell, Table, tidy};

use crate::graded::stage;
use crate::tables::percent;
use crate::{Method, Options};

/// The answer to "should I trust this in my class?".
#[derive(Clone, Debug)]
pub struct Evaluation {
    results: Vec<(Method, HeldOut)>,
    peer_mean: HeldOut,
    unit: Unit,
    verdict: Verdict,
    notes: Vec<String>,
}

impl Evaluation {
    /// Cross-validates every model on the same folds. The verdict is on the model in `options`.
    pub fn new(class: &Class, options: &Options, run: &Run<'_>) -> Result<Self, FitError> {
        let (mut results, mut notes) = (Vec::new(), Vec::new());
        // The samplers take nearly all of the time.
        let cost = |method: &Method| if method.samples() { 20.0 } else { 1.0 };
        let (methods, slow): (Vec<Method>, Vec<Method>) =
            Method::ALL.iter().partition(|&&method| method == options.method || method.is_quick_on(class));
        notes.extend(slow.iter().map(|method| {
            format!("{method} is left out, as it is slow on a class this large: --model {method} brings it in")
        }));
        let (total, mut done) = (methods.iter().map(cost).sum::<f64>(), 0.0);
        for method in methods {
            let (model, start) = (method.model(options)?, done / total);
            done += cost(&method);
            match stage(run, start, done / total, |run| HeldOut::of(&model, class, run, usize::MAX)) {
                Err(FitError::Unsuited(why)) if method != options.method => {
                    notes.push(format!("{method} is left out: {why}"))
                }
                held_out if method.widened => results.push((method, held_out?.widened())),
                held_out => results.push((method, held_out?)),
            }
        }
        let of =
            |wanted: Method| results.iter().find(|(method, _)| *method == wanted).map(|(_, held_out)| held_out.clone());
        let peer_mean = of(Method::MEAN).unwrap_or_default();
        let verdict = Verdict::new(class, &of(options.method).unwrap_or_default(), &peer_mean);
        Ok(Self { results, peer_mean, unit: Unit::of(class.roster()), verdict, notes })
    }

    /// In one sentence.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Which models were left out, and why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `model,rmse,mae,coverage,n`; the errors' unit; and the change in RMSE from the mean's in percent, with its 90%
    /// interval.
    pub fn table(&self) -> Table<'static> {
        let row = |(method, held_out): &(Method, HeldOut)| -> [Cell<'static>; 9] {
            let (score, change) = (held_out.score(), held_out.change_from(&self.peer_mean));
            [
                method.name().into(),
                score.map(|score| tidy(self.unit.measure(score.rmse))).into(),
                score.map(|score| tidy(self.unit.measure(score.mae))).into(),
                score.map(|score| tidy(score.coverage)).into(),
                score.map_or(0, |score| score.count).into(),
                self.unit.name().into(),
                change.map(|change| percent(change.estimate)).into(),
                change.map(|change| percent(change.interval.0)).into(),
                change.map(|change| percent(change.interval.1)).into(),
            ]
        };
        let columns = ["model", "rmse", "mae", "coverage", "n", "unit", "vs_mean", "vs_mean_low", "vs_mean_high"];
        Table::new(columns, self.results.iter().map(row))
    }
}
