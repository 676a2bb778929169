//! A tiny model with random weights.

use std::path::Path;

use rand::Rng;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Map, Value, json};

pub const WIDTH: usize = 8;
/// The most tokens that it takes, with the two special ones.
pub const WINDOW: usize = 8;
const VOCABULARY: [&str; 8] = ["[UNK]", "[CLS]", "[SEP]", "bees", "carry", "pollen", "fruit", "grows"];

fn weights(seed: u64) -> Vec<u8> {
    let mut shapes = Vec::new();
    for (name, rows) in [("word", VOCABULARY.len()), ("position", WINDOW), ("token_type", 1)] {
        shapes.push((format!("embeddings.{name}_embeddings.weight"), vec![rows, WIDTH]));
    }
    let linear = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ];
    for name in linear {
        shapes.push((format!("encoder.layer.0.{name}.weight"), vec![WIDTH, WIDTH]));
        shapes.push((format!("encoder.layer.0.{name}.bias"), vec![WIDTH]));
    }
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        shapes.extend(["weight", "bias"].map(|part| (format!("{name}.LayerNorm.{part}"), vec![WIDTH])));
    }
    let mut rng = gradus_core::stream(seed, 0);
    let mut values = |shape: &[usize]| {
        (0..shape.iter().product()).flat_map(|_| rng.random_range(-1.0..1.0_f32).to_le_bytes()).collect()
    };
    let bytes: Vec<Vec<u8>> = shapes.iter().map(|(_, shape)| values(shape)).collect();
    let tensors = shapes
        .iter()
        .zip(&bytes)
        .map(|((name, shape), bytes)| (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap()));
    safetensors::serialize(tensors, None).unwrap()
}

/// Each file's name and bytes.
pub fn files(seed: u64) -> [(&'static str, Vec<u8>); 3] {
    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 2,
        "num_hidden_layers": 1, "max_position_embeddings": WINDOW, "type_vocab_size": 1,
        "vocab_size": VOCABULARY.len(), "layer_norm_eps": 1e-12,
    });
    let vocabulary: Map<String, Value> =
        VOCABULARY.iter().zip(0..).map(|(word, id)| (word.to_string(), json!(id))).collect();
    let tokenizer = json!({
        "version": "1.0", "truncation": null, "padding": null, "added_tokens": [], "normalizer": null, "decoder": null,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    [
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", weights(seed)),
    ]
}

pub fn write(folder: &Path, seed: u64) {
    for (name, bytes) in files(seed) {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}
