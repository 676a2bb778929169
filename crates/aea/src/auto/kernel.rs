//! The covariance of two essays' grades: a weighted sum of simple kernels.

use crate::features::Features;
use crate::positional::saved_as_vector;
use crate::vector::dot;

/// The prior variance of a shift of all grades, in squared standard deviations: wide enough to leave it free.
const SHIFT_VARIANCE: f64 = 1.0;
/// 2ℓ² of the radial basis function on length, for a length ℓ of 1.2 standard deviations. Chosen by hand.
const LENGTH_BANDWIDTH: f64 = 2.9;
/// 2ℓ² of the radial basis function on the features: the mean squared distance between two essays' z-scores.
const FEATURE_BANDWIDTH: f64 = 2.0 * Features::LEN as f64;

/// One kernel's values of an essay with each scored essay, and last with itself.
pub(super) type Products = Vec<f64>;

/// One number for each simple kernel: its value between two essays, or its weight in the sum.
///
/// The *reference* is the model answer or else the material. With neither, it is everything.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KernelTerms {
    /// The product of the lengths: another slope on length.
    pub length_linear: f64,
    /// A radial basis function of the lengths: a curve in place of a line.
    pub length_rbf: f64,
    /// The mean product of the z-scores: other weights for the features.
    pub features_linear: f64,
    /// The same, of the LSA and PLSA scores alone.
    pub topics_linear: f64,
    /// A radial basis function of the z-scores: similar essays get similar grades.
    pub features_rbf: f64,
    /// The TF-IDF cosine of words and bigrams.
    pub word_cosine: f64,
    /// The TF-IDF cosine of character n-grams, which see spelling and punctuation.
    pub character_cosine: f64,
    /// The number of character n-grams that both have. A mark is a sum over points, which a cosine would divide away.
    pub shared_ngrams: f64,
    /// The same, of the reference's n-grams alone.
    pub reference_ngrams: f64,
    /// The number of the reference's content words that both have.
    pub reference_words: f64,
    /// With an encoder: how alike they are in their best matches with tokens of the scored essays.
    pub token_matches: f64,
    /// The same, of the close matches alone.
    pub close_token_matches: f64,
    /// The same, with tokens of the reference.
    pub reference_token_matches: f64,
    /// With an encoder: how alike their mean vectors are.
    pub mean_vector: f64,
    /// 1 for an essay with itself: the teacher's own noise.
    pub noise: f64,
    /// An essay's length over the mean length, for it with itself: there is more to disagree on in a longer one.
    pub noise_by_length: f64,
}

saved_as_vector!(KernelTerms {
    length_linear,
    length_rbf,
    features_linear,
    topics_linear,
    features_rbf,
    word_cosine,
    character_cosine,
    shared_ngrams,
    reference_ngrams,
    reference_words,
    token_matches,
    close_token_matches,
    reference_token_matches,
    mean_vector,
    noise,
    noise_by_length,
});

/// How much an essay says, in standard deviations: the mean of several measures that move together.
fn length(z_scores: &Features) -> f64 {
    let measures = [
        z_scores.letters,
        z_scores.distinct_content_letters,
        z_scores.distinct_bigrams,
        z_scores.distinct_unquoted_content_words,
        z_scores.distinct_unquoted_long_words,
        z_scores.shared_content,
    ];
    measures.iter().sum::<f64>() / measures.len() as f64
}

impl KernelTerms {
    /// The kernels on two essays' z-scores. The others are 0.
    pub fn of_features(left: &Features, right: &Features) -> Self {
        let left_values = left.to_array();
        let right_values = right.to_array();
        let squared_distance: f64 = left_values.iter().zip(&right_values).map(|(x, y)| (x - y) * (x - y)).sum();
        Self {
            length_linear: length(left) * length(right),
            length_rbf: (-(length(left) - length(right)).powi(2) / LENGTH_BANDWIDTH).exp(),
            features_linear: dot(&left_values, &right_values) / Features::LEN as f64,
            topics_linear: (left.lsa_score * right.lsa_score + left.plsa_score * right.plsa_score) / 2.0,
            features_rbf: (-squared_distance / FEATURE_BANDWIDTH).exp(),
            ..Self::default()
        }
    }

    /// The covariance of two essays' grades under these weights, up to a common factor that each process learns.
    pub fn covariance(&self, terms: &Self) -> f64 {
        SHIFT_VARIANCE + dot(&self.to_array(), &terms.to_array())
    }

    /// The part of an essay's variance that is noise, under these weights.
    pub fn noise_variance(&self, with_itself: &Self) -> f64 {
        self.noise * with_itself.noise + self.noise_by_length * with_itself.noise_by_length
    }

    /// How alike two essays are to a reader: in what they say, and a little in how long they are.
    pub fn likeness(&self) -> f64 {
        const LENGTH_SHARE: f64 = 0.2;
        self.word_cosine + self.character_cosine + LENGTH_SHARE * (self.features_rbf + self.mean_vector)
    }
}
