//! The paper's Table 2, and its claims.

use aea::{Contexts, Match, Method, Settings};
use anyhow::Result;
use gradus_core::measures::median;
use gradus_io::Table;

use super::{SCORED, Set};
use crate::repeats::{Band, repeat};
use crate::reproduce::Claim;

const METHODS: [Method; 3] = [Method::Lsa, Method::Plsa, Method::PlsaC];
const CONTEXTS: [(Contexts, &str); 2] = [(Contexts::Sentences, "sentences"), (Contexts::Paragraphs, "paragraphs")];
/// Two correlations are level if they differ by less than this.
const LEVEL: f64 = 0.03;

struct Row {
    set: String,
    contexts: &'static str,
    method: Method,
    /// For each split.
    runs: Vec<(Option<usize>, Match)>,
}

pub struct Results(Vec<Row>);

impl Results {
    pub fn measure(sets: &[Set], splits: u64) -> Result<Self> {
        let mut rows = Vec::new();
        for set in sets {
            for ((contexts, name), method) in
                CONTEXTS.into_iter().flat_map(|contexts| METHODS.map(|method| (contexts, method)))
            {
                let mut settings = Settings::default();
                (settings.method, settings.contexts, settings.discount) = (method, contexts, false);
                let one = |seed| {
                    set.trial_on_split(&settings, SCORED, seed)
                        .map(|trial| (trial.scorer.dimension(), trial.agreement()))
                };
                let runs = repeat(&format!("{}, {name}, {method}", set.name), splits as usize, one)?;
                rows.push(Row { set: set.name.clone(), contexts: name, method, runs });
            }
        }
        Ok(Self(rows))
    }

    /// The median dimension and the mean of the rest, over the splits. Same and adjacent are in percent.
    pub fn table<'a>(&'a self) -> Table<'a> {
        let line = |row: &'a Row| {
            let mean = |of: fn(&Match) -> f64| Band::of(row.runs.iter().map(|run| of(&run.1))).mean.into();
            let dimension = median(row.runs.iter().filter_map(|run| Some(run.0? as f64))).map(|k| k as usize);
            let [set, contexts, method] = [row.set.as_str(), row.contexts, row.method.name()].map(Into::into);
            [
                set,
                contexts,
                method,
                dimension.into(),
                mean(|m| 100.0 * m.same),
                mean(|m| 100.0 * m.adjacent),
                mean(|m| m.spearman),
                mean(|m| m.kappa),
            ]
        };
        Table::new(
            ["set", "contexts", "method", "dimension", "same", "adjacent", "spearman", "kappa"],
            self.0.iter().map(line),
        )
    }

    /// For each set and split, the mean correlation of the chosen rows.
    fn correlations(&self, is_chosen: impl Fn(&Row) -> bool) -> Vec<f64> {
        let of_set = |rows: &[Row]| -> Vec<f64> {
            let split = |split: usize| {
                Band::of(rows.iter().filter(|row| is_chosen(row)).map(|row| row.runs[split].1.spearman)).mean
            };
            (0..rows[0].runs.len()).map(split).collect()
        };
        self.0.chunks(METHODS.len() * CONTEXTS.len()).flat_map(of_set).collect()
    }

    pub fn claims(&self) -> Vec<Claim> {
        let [lsa, plsa, combined] = METHODS.map(|method| self.correlations(|row| row.method == method));
        let [sentences, paragraphs] = CONTEXTS.map(|(_, name)| self.correlations(|row| row.contexts == name));
        let (gap, reverse) = (Band::of_differences(&combined, &plsa), "On these essays it is the other way round.");
        let mean = |runs: &[f64]| Band::of(runs.iter().copied()).mean;
        vec![
            Claim::below(
                "PLSA's correlation with the teacher is below LSA's".to_owned(),
                "LSA a little above PLSA",
                &plsa,
                &lsa,
                reverse,
            ),
            Claim::below(
                "That of paragraphs is below that of sentences".to_owned(),
                "sentences above paragraphs",
                &paragraphs,
                &sentences,
                reverse,
            ),
            Claim::new(
                format!("PLSA-C's is within {LEVEL} of the best PLSA's"),
                "almost equal in most cases",
                format!("{:.3} against {:.3}; difference {gap}", mean(&combined), mean(&plsa)),
                gap.mean.abs() < LEVEL,
                "The paper chooses PLSA's dimension on the essays that it reports on, and we on the scored ones alone.",
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_can_be_had_from_the_invented_corpus() {
        let results = Results::measure(&Set::all(&[], None).unwrap(), 1).unwrap();
        assert_eq!((results.table().rows().len(), results.claims().len()), (6, 3));
        assert!(results.0.iter().all(|row| row.runs[0].1.spearman > 0.3));
    }
}
