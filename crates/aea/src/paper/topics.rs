//! LSA and PLSA models of the material, ready to score essays.

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lsa::{Lsa, Space};
use super::matrix::{Column, Matrix, Vocabulary};
use super::plsa::{HeldOut, Plsa};
use crate::material::Material;
use crate::numbers::stream;
use crate::text::{Word, content};
use crate::{Measure, Settings};

/// This many scored essays stop EM (section 3.1).
const HELD_OUT: usize = 20;
/// What `auto` takes, with no search.
const AUTO_LSA: usize = 30;
const AUTO_PLSA: [usize; 3] = [8, 16, 24];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Topics {
    vocabulary: Vocabulary,
    lsa: Option<Lsa>,
    plsa: Vec<Plsa>,
    measure: Measure,
}

impl Topics {
    /// LSA first, and then PLSA by the Hellinger distance. Nothing with too little material.
    pub fn combined(settings: &Settings, material: &Material, essays: &[Vec<Word<'_>>]) -> Option<Self> {
        let training = Training::new(settings, material, essays)?;
        let space = Space::new(&training.matrix, AUTO_LSA, Measure::Cosine);
        Some(training.topics(Some(space.cut(space.rank())), &AUTO_PLSA, Measure::Hellinger))
    }

    /// Each model's summed similarity.
    pub fn scores(&self, words: &[Word<'_>]) -> Vec<f64> {
        let counts = self.vocabulary.counts(content(words));
        let lsa = self.lsa.iter().map(|lsa| lsa.score(&self.vocabulary.weigh(&counts)));
        lsa.chain(self.plsa.iter().map(|plsa| plsa.score(&counts, self.measure))).collect()
    }
}

pub(super) struct Training {
    pub matrix: Matrix,
    held_out: Vec<HeldOut>,
    seed: u64,
}

impl Training {
    pub fn new(settings: &Settings, material: &Material, essays: &[Vec<Word<'_>>]) -> Option<Self> {
        let matrix = Matrix::new(&material.contexts(settings.contexts))?;
        let split = |essay: &Vec<Word<'_>>| {
            let [shown, hidden] = [0, 1].map(|half| matrix.vocabulary.counts(content(essay).skip(half).step_by(2)));
            HeldOut { shown, hidden }
        };
        let held_out = essays.choose_multiple(&mut stream(settings.seed, 0), HELD_OUT).map(split).collect();
        Some(Self { matrix, held_out, seed: settings.seed })
    }

    pub fn weighed(&self, words: &[Word<'_>]) -> Column {
        self.matrix.vocabulary.weigh(&self.matrix.vocabulary.counts(content(words)))
    }

    /// With a PLSA model of each of these sizes.
    pub fn topics(&self, lsa: Option<Lsa>, sizes: &[usize], measure: Measure) -> Topics {
        let Matrix { vocabulary, columns } = &self.matrix;
        let plsa = sizes.par_iter().map(|&size| Plsa::fit(columns, vocabulary.len(), size, &self.held_out, self.seed));
        Topics { vocabulary: vocabulary.clone(), lsa, plsa: plsa.collect(), measure }
    }
}
