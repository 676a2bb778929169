//! BERT's forward pass (Devlin, Chang, Lee and Toutanova, 2019). A matrix has a column for each token.

mod activation;
mod config;
mod layers;
mod tensors;

use std::path::Path;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use self::activation::{gelu, softmax};
pub(crate) use self::config::Config;
use self::layers::{LayerNorm, Linear};
use self::tensors::Tensors;
use crate::error::Result;

struct Block {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

pub(crate) struct Bert {
    /// A row of `hidden_size` for each token of the vocabulary, and for each position.
    word_embeddings: Vec<f32>,
    position_embeddings: Vec<f32>,
    /// That of the first segment, which every token here is in.
    type_embedding: Vec<f32>,
    embedding_norm: LayerNorm,
    blocks: Vec<Block>,
    pub config: Config,
}

impl Block {
    fn read(tensors: &Tensors<'_>, config: &Config, index: usize) -> Result<Self> {
        let Config { hidden_size: hidden, intermediate_size: intermediate, .. } = *config;
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        Ok(Self {
            query: tensors.linear(&name("attention.self.query"), hidden, hidden)?,
            key: tensors.linear(&name("attention.self.key"), hidden, hidden)?,
            value: tensors.linear(&name("attention.self.value"), hidden, hidden)?,
            attention_output: tensors.linear(&name("attention.output.dense"), hidden, hidden)?,
            attention_norm: tensors.layer_norm(&name("attention.output.LayerNorm"), config)?,
            intermediate: tensors.linear(&name("intermediate.dense"), intermediate, hidden)?,
            output: tensors.linear(&name("output.dense"), hidden, intermediate)?,
            output_norm: tensors.layer_norm(&name("output.LayerNorm"), config)?,
        })
    }

    fn attend(&self, input: &Mat<f32>, heads: usize) -> Mat<f32> {
        let queries = self.query.apply(input);
        let keys = self.key.apply(input);
        let values = self.value.apply(input);
        let head_size = input.nrows() / heads;
        let scale = 1.0 / (head_size as f32).sqrt();

        let mut context = Mat::zeros(input.nrows(), input.ncols());
        // A column holds one token's attention to every token.
        let mut attention = Mat::zeros(input.ncols(), input.ncols());
        for start in (0..input.nrows()).step_by(head_size) {
            let [queries, keys, values] = [&queries, &keys, &values].map(|all| all.subrows(start, head_size));
            matmul(&mut attention, Accum::Replace, keys.transpose(), queries, scale, Par::Seq);
            (0..attention.ncols()).for_each(|token| softmax(attention.col_as_slice_mut(token)));
            matmul(context.subrows_mut(start, head_size), Accum::Replace, values, &attention, 1.0, Par::Seq);
        }
        context
    }

    fn apply(&self, input: &Mat<f32>, heads: usize) -> Mat<f32> {
        let mut attended = self.attention_output.apply(&self.attend(input, heads));
        attended += input;
        self.attention_norm.apply(&mut attended);

        let mut intermediate = self.intermediate.apply(&attended);
        (0..intermediate.ncols()).for_each(|token| gelu(intermediate.col_as_slice_mut(token)));
        let mut output = self.output.apply(&intermediate);
        output += &attended;
        self.output_norm.apply(&mut output);
        output
    }
}

impl Bert {
    /// `bytes` are those of the safetensors at `file`.
    pub fn read(config: Config, file: &Path, bytes: &[u8]) -> Result<Self> {
        let tensors = Tensors::new(file, bytes)?;
        let table =
            |name: &str, rows: usize| tensors.values(&format!("embeddings.{name}.weight"), &[rows, config.hidden_size]);
        let mut type_embedding = table("token_type_embeddings", config.type_vocab_size)?;
        type_embedding.truncate(config.hidden_size);
        Ok(Self {
            word_embeddings: table("word_embeddings", config.vocab_size)?,
            position_embeddings: table("position_embeddings", config.max_position_embeddings)?,
            type_embedding,
            embedding_norm: tensors.layer_norm("embeddings.LayerNorm", &config)?,
            blocks: (0..config.num_hidden_layers)
                .map(|index| Block::read(&tensors, &config, index))
                .collect::<Result<_>>()?,
            config,
        })
    }

    /// The last layer's vector of each token. Nothing if there are too many tokens, or one is not in the vocabulary.
    pub fn forward(&self, tokens: &[u32]) -> Option<Mat<f32>> {
        let width = self.config.hidden_size;
        let mut hidden = Mat::zeros(width, tokens.len());
        for (position, &token) in tokens.iter().enumerate() {
            let of_word = self.word_embeddings.chunks(width).nth(token as usize)?;
            let of_position = self.position_embeddings.chunks(width).nth(position)?;
            for (row, value) in hidden.col_as_slice_mut(position).iter_mut().enumerate() {
                *value = of_word[row] + self.type_embedding[row] + of_position[row];
            }
        }
        self.embedding_norm.apply(&mut hidden);
        Some(self.blocks.iter().fold(hidden, |hidden, block| block.apply(&hidden, self.config.num_attention_heads)))
    }
}
