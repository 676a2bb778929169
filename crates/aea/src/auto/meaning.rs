//! What an essay says, by an encoder's vectors of its tokens.
//!
//! *Landmarks* are tokens of the scored essays and of the reference. An essay's *match* with a landmark is the best
//! cosine of any of its own tokens with it, after centring: it is high if the essay says that thing anywhere, in any
//! words. A mean vector would dilute each point by the essay's length.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};
use gradus_core::stream;
use ndarray::{Array1, Array2, ArrayViewMut1, Axis};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kernel::Products;
use crate::text::{Word, hash_bytes};
use crate::{Encoder, Error};

/// The numbers of landmarks from the scored essays, and from the reference. Chosen by hand: more add time and no
/// accuracy.
const ESSAY_LANDMARKS: usize = 1000;
const REFERENCE_LANDMARKS: usize = 250;
/// The most paragraphs of a long material that are read, spread evenly. Chosen by hand, to bound the time.
const MAX_REFERENCE_PARAGRAPHS: usize = 60;
/// A match under this is no close one. Chosen by hand.
const CLOSE_MATCH: f32 = 0.45;
/// A match with the reference counts as at least this, since weaker ones are chance. Chosen by hand.
const MIN_REFERENCE_MATCH: f32 = 0.3;
/// It is added to a match's standard deviation before dividing by that, for matches that hardly vary.
const SD_OFFSET: f32 = 0.01;
/// An essay's tokens are matched this many at a time, to bound the memory.
const TOKENS_AT_A_TIME: usize = 512;

/// One value for each kernel on meaning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ByKernel<T> {
    pub matches: T,
    pub close_matches: T,
    pub reference_matches: T,
    pub mean_vector: T,
}

/// Vectors of the scored essays, centred and scaled so that their mean squared length is 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Block {
    means: Array1<f32>,
    factors: Array1<f32>,
    scored: Array2<f32>,
}

impl Block {
    fn new<'a>(vectors: impl ExactSizeIterator<Item = &'a Array1<f32>> + Clone, is_standardised: bool) -> Self {
        let width = vectors.clone().next().map_or(0, Array1::len);
        let mut scored = Array2::zeros((vectors.len(), width));
        scored.rows_mut().into_iter().zip(vectors).for_each(|(mut row, vector)| row.assign(vector));
        let means = scored.mean_axis(Axis(0)).unwrap_or_default();
        scored -= &means;

        let variances = scored.var_axis(Axis(0), 0.0);
        let mut factors =
            variances.mapv(|variance| if is_standardised { 1.0 / (variance.sqrt() + SD_OFFSET) } else { 1.0 });
        let total_variance = (&variances * &factors * &factors).sum();
        factors *= if total_variance > f32::EPSILON { 1.0 / total_variance.sqrt() } else { 0.0 };
        scored *= &factors;
        Self { means, factors, scored }
    }

    /// It is empty if a damaged saved scorer has vectors of other lengths.
    fn products(&self, vector: &Array1<f32>) -> Products {
        if [self.means.len(), self.factors.len(), self.scored.ncols()] != [vector.len(); 3] {
            return Products::new();
        }
        let scaled = (vector - &self.means) * &self.factors;
        self.scored.dot(&scaled).into_iter().chain([scaled.dot(&scaled)]).map(f64::from).collect()
    }
}

/// The landmarks, and the centre that all tokens are measured from.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Landmarks {
    centre: Array1<f32>,
    /// Each row has length 1. Those of the essays come first.
    vectors: Array2<f32>,
    from_essays: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct MeaningIndex {
    pub encoder_name: String,
    pub encoder_fingerprint: String,
    landmarks: Landmarks,
    blocks: ByKernel<Block>,
}

/// The words that count, with their punctuation.
fn text_of(words: &[Word<'_>]) -> String {
    words.iter().flat_map(|word| [word.written, word.separator]).collect::<String>().trim_end().to_owned()
}

/// Tokens that are drawn by lot from some texts, and the sum of all of their tokens.
#[derive(Default)]
struct Draw {
    /// Each with its lot.
    tokens: Vec<(u64, Array1<f32>)>,
    sum: Array1<f32>,
    count: usize,
}

impl Draw {
    /// A text's lots depend on it alone, so one more scored essay changes few landmarks.
    fn from(texts: &[String], count: usize, encoder: &dyn Encoder) -> Result<Self, Error> {
        const TEXTS_AT_A_TIME: usize = 64;
        let mut draw = Self::default();
        for texts in texts.chunks(TEXTS_AT_A_TIME) {
            let encoded: Vec<Array2<f32>> =
                texts.par_iter().map(|text| encoder.encode(text)).collect::<Result<_, _>>()?;
            for (text, tokens) in texts.iter().zip(encoded) {
                let mut rng = stream(0, hash_bytes(text.as_bytes()));
                let sum = tokens.sum_axis(Axis(0));
                draw.sum = if draw.sum.len() == sum.len() { draw.sum + sum } else { sum };
                draw.count += tokens.nrows();
                draw.tokens.extend(tokens.rows().into_iter().map(|token| (rng.random(), token.to_owned())));
                draw.tokens.sort_by_key(|&(lot, _)| lot);
                draw.tokens.truncate(count);
            }
        }
        Ok(draw)
    }
}

fn to_unit_length(mut vector: ArrayViewMut1<'_, f32>) {
    let length = vector.dot(&vector).sqrt();
    vector /= length.max(f32::EPSILON);
}

fn as_matrix(rows: &Array2<f32>) -> MatRef<'_, f32> {
    rows.as_slice().map_or(MatRef::from_row_major_slice(&[], 0, rows.ncols()), |values| {
        MatRef::from_row_major_slice(values, rows.nrows(), rows.ncols())
    })
}

impl Landmarks {
    fn draw(essays: &[String], reference: &[&str], encoder: &dyn Encoder) -> Result<Self, Error> {
        let stride = reference.len().div_ceil(MAX_REFERENCE_PARAGRAPHS).max(1);
        let paragraphs: Vec<String> = reference.iter().step_by(stride).map(|&text| text.to_owned()).collect();
        let of_essays = Draw::from(essays, ESSAY_LANDMARKS, encoder)?;
        let of_reference = Draw::from(&paragraphs, REFERENCE_LANDMARKS, encoder)?;

        let centre = &of_essays.sum / of_essays.count.max(1) as f32;
        let tokens: Vec<&Array1<f32>> =
            of_essays.tokens.iter().chain(&of_reference.tokens).map(|(_, token)| token).collect();
        let mut vectors = Array2::zeros((tokens.len(), centre.len()));
        for (mut row, token) in vectors.rows_mut().into_iter().zip(tokens) {
            row.assign(&(token - &centre));
            to_unit_length(row);
        }
        Ok(Self { centre, vectors, from_essays: of_essays.tokens.len() })
    }

    fn measure(&self, text: &str, encoder: &dyn Encoder) -> Result<ByKernel<Array1<f32>>, Error> {
        let mut tokens = encoder.encode(text)?;
        if [self.centre.len(), self.vectors.ncols()] != [tokens.ncols(); 2] || self.from_essays > self.vectors.nrows() {
            return Err(Error::Encoder("the encoder's vectors do not fit the scorer: fit it again".to_owned()));
        }
        tokens = tokens.as_standard_layout().into_owned() - &self.centre;
        tokens.rows_mut().into_iter().for_each(to_unit_length);

        let mut best = vec![0.0_f32; self.vectors.nrows()];
        for start in (0..tokens.nrows()).step_by(TOKENS_AT_A_TIME) {
            let some_tokens = as_matrix(&tokens).subrows(start, TOKENS_AT_A_TIME.min(tokens.nrows() - start));
            let mut cosines = Mat::zeros(best.len(), some_tokens.nrows());
            matmul(&mut cosines, Accum::Replace, as_matrix(&self.vectors), some_tokens.transpose(), 1.0, Par::Seq);
            for token in 0..cosines.ncols() {
                best.iter_mut().zip(cosines.col_as_slice(token)).for_each(|(best, &cosine)| *best = best.max(cosine));
            }
        }

        let (with_essays, with_reference) = best.split_at(self.from_essays);
        let with_reference = if with_reference.is_empty() { with_essays } else { with_reference };
        let mut mean_vector = tokens.sum_axis(Axis(0));
        to_unit_length(mean_vector.view_mut());
        Ok(ByKernel {
            matches: with_essays.iter().copied().collect(),
            close_matches: with_essays.iter().map(|cosine| cosine.max(CLOSE_MATCH)).collect(),
            reference_matches: with_reference.iter().map(|cosine| cosine.max(MIN_REFERENCE_MATCH)).collect(),
            mean_vector,
        })
    }
}

impl MeaningIndex {
    pub fn new(essays: &[Vec<Word<'_>>], reference: &[&str], encoder: &dyn Encoder) -> Result<Self, Error> {
        let texts: Vec<String> = essays.iter().map(|words| text_of(words)).collect();
        let landmarks = Landmarks::draw(&texts, reference, encoder)?;
        let measured: Vec<_> =
            texts.par_iter().map(|text| landmarks.measure(text, encoder)).collect::<Result<_, _>>()?;
        let blocks = ByKernel {
            matches: Block::new(measured.iter().map(|essay| &essay.matches), true),
            close_matches: Block::new(measured.iter().map(|essay| &essay.close_matches), false),
            reference_matches: Block::new(measured.iter().map(|essay| &essay.reference_matches), false),
            mean_vector: Block::new(measured.iter().map(|essay| &essay.mean_vector), false),
        };
        Ok(Self {
            encoder_name: encoder.name().to_owned(),
            encoder_fingerprint: encoder.fingerprint().to_owned(),
            landmarks,
            blocks,
        })
    }

    pub fn products(&self, words: &[Word<'_>], encoder: Option<&dyn Encoder>) -> Result<ByKernel<Products>, Error> {
        let missing = || Error::Encoder(format!("the scorer needs the encoder `{}`: give it that", self.encoder_name));
        let measured = self.landmarks.measure(&text_of(words), encoder.ok_or_else(missing)?)?;
        Ok(ByKernel {
            matches: self.blocks.matches.products(&measured.matches),
            close_matches: self.blocks.close_matches.products(&measured.close_matches),
            reference_matches: self.blocks.reference_matches.products(&measured.reference_matches),
            mean_vector: self.blocks.mean_vector.products(&measured.mean_vector),
        })
    }
}
