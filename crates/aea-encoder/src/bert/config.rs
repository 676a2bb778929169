//! A model's `config.json`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{EncoderError, Result};
use crate::hub::{CONFIG, SENTENCE_CONFIG};

/// The fewest tokens in a window: two special ones, and some text.
const MIN_WINDOW: usize = 4;

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    /// The most tokens that the model can take.
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub vocab_size: usize,
    pub layer_norm_eps: f32,
    /// The most tokens that it is given at a time, which is what it was last trained on.
    #[serde(skip)]
    pub window: usize,
}

fn read_json(file: &Path) -> Result<Value> {
    let bytes = std::fs::read(file).map_err(|error| EncoderError::damaged(file, error))?;
    serde_json::from_slice(&bytes).map_err(|error| EncoderError::damaged(file, error))
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let file = &folder.join(CONFIG);
        let json = read_json(file)?;
        for (setting, supported) in
            [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
        {
            if let Some(other) = json.get(setting).filter(|&value| value != supported) {
                return Err(EncoderError::Unsupported(format!("its {setting} is {other}")));
            }
        }
        let mut config = Self::deserialize(json).map_err(|error| EncoderError::damaged(file, error))?;

        let trained_on = read_json(&folder.join(SENTENCE_CONFIG)).ok().and_then(|json| json["max_seq_length"].as_u64());
        config.window = config.max_position_embeddings.min(trained_on.map_or(usize::MAX, |tokens| tokens as usize));
        let has_heads = config.num_attention_heads > 0 && config.hidden_size.is_multiple_of(config.num_attention_heads);
        if !has_heads || config.hidden_size == 0 || config.type_vocab_size == 0 || config.window < MIN_WINDOW {
            return Err(EncoderError::damaged(file, "its sizes make no model"));
        }
        Ok(config)
    }
}
