//! The two kinds of layer that have weights.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use super::activation::sum;

/// y = W x + b
pub(super) struct Linear {
    pub weights: Mat<f32>,
    pub biases: Vec<f32>,
}

impl Linear {
    pub fn apply(&self, input: &Mat<f32>) -> Mat<f32> {
        let mut output = Mat::from_fn(self.biases.len(), input.ncols(), |row, _| self.biases[row]);
        // Texts run side by side on the threads, so one text's sums never depend on how many there are.
        matmul(&mut output, Accum::Add, &self.weights, input, 1.0, Par::Seq);
        output
    }
}

/// y = w · (x − mean) / √(variance + ε) + b, over each token's vector.
pub(super) struct LayerNorm {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    pub epsilon: f32,
}

impl LayerNorm {
    pub fn apply(&self, hidden: &mut Mat<f32>) {
        let width = hidden.nrows() as f32;
        for token in 0..hidden.ncols() {
            let vector = hidden.col_as_slice_mut(token);
            let mean = sum(vector, |value| value) / width;
            let variance = sum(vector, |value| (value - mean) * (value - mean)) / width;
            let factor = 1.0 / (variance + self.epsilon).sqrt();
            for ((value, weight), bias) in vector.iter_mut().zip(&self.weights).zip(&self.biases) {
                *value = weight * (*value - mean) * factor + bias;
            }
        }
    }
}
