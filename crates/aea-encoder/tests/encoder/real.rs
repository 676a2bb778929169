//! The suggested models, against the vectors that `xtask/peers/encoder.py` gets from PyTorch.

use aea::Encoder;
use aea_encoder::{BertEncoder, Hub, SUGGESTED};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    model: String,
    text: String,
    /// Only one in this many values of a vector is kept.
    stride: usize,
    tokens: Vec<Vec<f32>>,
}

#[test]
#[ignore = "it downloads the models"]
fn the_vectors_are_those_of_the_reference_implementation() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../fixtures/reference.json")).unwrap();
    let hub = Hub::from_environment();
    for model in SUGGESTED {
        hub.download(model.name, &|_, _| {}).unwrap();
        let encoder = BertEncoder::load(model.name, &hub).unwrap();
        let own: Vec<&Case> = cases.iter().filter(|case| case.model == model.name).collect();
        assert_eq!(own.len(), 3);
        for Case { text, stride, tokens, .. } in own {
            let found = encoder.encode(text).unwrap();
            assert_eq!(found.nrows(), tokens.len(), "{}: {text}", model.name);
            for (row, expected) in found.rows().into_iter().zip(tokens) {
                // Vectors are kept at half precision.
                let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() < 2e-4 + 6e-4 * expected.abs();
                assert!(row.iter().step_by(*stride).zip(expected).all(is_near), "{}: {text}", model.name);
            }
        }
    }
}
