//! A model in a folder.

use std::fs;
use std::path::Path;

use aea::Encoder;
use aea_encoder::{BertEncoder, EncoderError, Hub};
use ndarray::s;

use crate::invented::{self, WIDTH, WINDOW};

fn load(folder: &Path) -> Result<BertEncoder, EncoderError> {
    BertEncoder::load(folder.to_str().unwrap(), &Hub::from_environment())
}

fn encoder(seed: u64) -> BertEncoder {
    let folder = tempfile::tempdir().unwrap();
    invented::write(folder.path(), seed);
    load(folder.path()).unwrap()
}

#[test]
fn a_long_text_is_read_to_its_end_in_windows() {
    let encoder = encoder(1);
    for count in [0, 1, WINDOW - 2, WINDOW - 1, 100] {
        assert_eq!(encoder.encode(&"bees ".repeat(count)).unwrap().dim(), (count, WIDTH));
    }
    let ending = "fruit grows bees carry pollen fruit";
    let whole = encoder.encode(&format!("{}{ending}", "bees ".repeat(12))).unwrap();
    assert_eq!(whole.slice(s![12.., ..]), encoder.encode(ending).unwrap());
}

#[test]
fn cached_vectors_are_the_fresh_ones_of_the_same_model_even_if_a_file_is_damaged() {
    let cache = tempfile::tempdir().unwrap();
    let cached = |seed: u64| encoder(seed).with_cache_in(cache.path()).encode("bees carry pollen").unwrap();
    let fresh = cached(1);
    let file = fs::read_dir(cache.path()).unwrap().next().unwrap().unwrap().path();
    let written = || file.metadata().unwrap().modified().unwrap();
    let first_written = written();
    assert_eq!(cached(1), fresh);
    assert_eq!(written(), first_written);
    assert_ne!(cached(2), fresh);

    let mut bytes = fs::read(&file).unwrap();
    bytes[1] ^= 0x20;
    fs::write(&file, bytes).unwrap();
    assert_eq!(cached(1), fresh);
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    for (name, bytes) in invented::files(1) {
        for damaged in [None, Some(&bytes[..bytes.len() / 2]), Some(b"{}")] {
            let folder = tempfile::tempdir().unwrap();
            invented::write(folder.path(), 1);
            let path = folder.path().join(name);
            damaged.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            let message = load(folder.path()).unwrap_err().to_string();
            assert!(message.contains(name) && message.contains("download it again"), "{message}");
        }
    }
}

#[test]
fn a_model_of_another_kind_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.json"), r#"{"model_type": "llama"}"#).unwrap();
    assert!(matches!(load(folder.path()), Err(EncoderError::Unsupported(reason)) if reason.contains("llama")));
}
