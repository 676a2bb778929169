//! The paper's Table 2, and its claims.

use aea::{Contexts, Match, Method, Settings};
use anyhow::Result;
use gradus_core::measures::median;
use gradus_io::{Cell, Table};

use super::set::{EssaySet, SCORED_ESSAYS};
use crate::claim::{Claim, describe_difference};
use crate::repeats::{Band, finite_mean, repeat};

const METHODS: [Method; 3] = [Method::Lsa, Method::Plsa, Method::PlsaC];
const CONTEXTS: [(Contexts, &str); 2] = [(Contexts::Sentences, "sentences"), (Contexts::Paragraphs, "paragraphs")];
/// Two correlations count as equal if they differ by less than this. Chosen by hand for the paper's "almost equal".
const TOLERANCE: f64 = 0.03;

/// A scorer's result on one split.
struct SplitResult {
    /// The number of latent dimensions, if the method chooses one.
    dimension: Option<usize>,
    agreement: Match,
}

/// One method with one kind of context, on one set.
struct Row {
    set: String,
    contexts: &'static str,
    method: Method,
    splits: Vec<SplitResult>,
}

/// The paper's Table 2, measured anew: each method with each kind of context, set by set.
pub struct Table2 {
    rows: Vec<Row>,
}

impl Row {
    fn measure(
        set: &EssaySet,
        (contexts, contexts_name): (Contexts, &'static str),
        method: Method,
        splits: u64,
    ) -> Result<Self> {
        let mut settings = Settings::default();
        settings.method = method;
        settings.contexts = contexts;
        settings.discount = false;
        let label = format!("{}, {contexts_name}, {method}", set.name);
        let splits = repeat(&label, splits as usize, |seed| {
            let trial = set.trial_on_split(&settings, SCORED_ESSAYS, seed)?;
            Ok(SplitResult { dimension: trial.scorer.dimension(), agreement: trial.agreement() })
        })?;
        Ok(Self { set: set.name.clone(), contexts: contexts_name, method, splits })
    }

    fn cells(&self) -> [Cell<'_>; 8] {
        let dimensions = self.splits.iter().filter_map(|split| split.dimension);
        let median_dimension = median(dimensions.map(|dimension| dimension as f64));
        let agreements = || self.splits.iter().map(|split| &split.agreement);
        [
            self.set.as_str().into(),
            self.contexts.into(),
            self.method.name().into(),
            median_dimension.map(|dimension| dimension as usize).into(),
            finite_mean(agreements().map(|agreement| 100.0 * agreement.same)).into(),
            finite_mean(agreements().map(|agreement| 100.0 * agreement.adjacent)).into(),
            finite_mean(agreements().map(|agreement| agreement.spearman)).into(),
            finite_mean(agreements().map(|agreement| agreement.kappa)).into(),
        ]
    }
}

impl Table2 {
    pub fn measure(sets: &[EssaySet], splits: u64) -> Result<Self> {
        let mut rows = Vec::new();
        for set in sets {
            for contexts in CONTEXTS {
                for method in METHODS {
                    rows.push(Row::measure(set, contexts, method, splits)?);
                }
            }
        }
        Ok(Self { rows })
    }

    /// The median dimension and the mean of the rest, over the splits. Same and adjacent are in percent.
    pub fn table(&self) -> Table<'_> {
        let columns = ["set", "contexts", "method", "dimension", "same", "adjacent", "spearman", "kappa"];
        Table::new(columns, self.rows.iter().map(Row::cells))
    }

    /// For each set and split, the mean correlation of the chosen rows.
    fn correlations(&self, is_chosen: impl Fn(&Row) -> bool) -> Vec<f64> {
        let mut correlations = Vec::new();
        for rows_of_set in self.rows.chunks(METHODS.len() * CONTEXTS.len()) {
            for split in 0..rows_of_set[0].splits.len() {
                let chosen = rows_of_set.iter().filter(|row| is_chosen(row));
                correlations.push(finite_mean(chosen.map(|row| row.splits[split].agreement.spearman)));
            }
        }
        correlations
    }

    /// The paper's three claims about the table, each with its verdict.
    pub fn claims(&self) -> Vec<Claim> {
        let [lsa, plsa, plsa_c] = METHODS.map(|method| self.correlations(|row| row.method == method));
        let [sentences, paragraphs] = CONTEXTS.map(|(_, name)| self.correlations(|row| row.contexts == name));
        let why_reversed = "On these essays it is the other way round.";
        vec![
            Claim::below(
                "PLSA's correlation with the teacher is below LSA's".to_owned(),
                "LSA a little above PLSA",
                &plsa,
                &lsa,
                why_reversed,
            ),
            Claim::below(
                "That of paragraphs is below that of sentences".to_owned(),
                "sentences above paragraphs",
                &paragraphs,
                &sentences,
                why_reversed,
            ),
            Claim::new(
                format!("PLSA-C's is within {TOLERANCE} of the best PLSA's"),
                "almost equal in most cases",
                describe_difference(&plsa_c, &plsa),
                Band::of_differences(&plsa_c, &plsa).mean.abs() < TOLERANCE,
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
        let results = Table2::measure(&EssaySet::load_all(&[], None).unwrap(), 1).unwrap();
        assert_eq!(results.table().rows().len(), 6);
        assert_eq!(results.claims().len(), 3);
        assert!(results.rows.iter().all(|row| row.splits[0].agreement.spearman > 0.3));
    }
}
