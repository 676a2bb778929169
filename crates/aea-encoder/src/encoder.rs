//! A tokenizer and a BERT, which read a text of any length.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};

use half::f16;
use half::slice::HalfFloatSliceExt;
use ndarray::Array2;
use sha2::{Digest, Sha256};
use tokenizers::{EncodeOptions, Override, Tokenizer};

use crate::bert::{Bert, Config};
use crate::cache::VectorCache;
use crate::error::{EncoderError, Result};
use crate::hub::{Hub, MAX_FILE_BYTES, TOKENIZER, WEIGHTS, user_cache};

/// A pretrained BERT, as an [`aea::Encoder`]. It keeps the vectors that it has made.
pub struct BertEncoder {
    name: String,
    fingerprint: String,
    /// It is only read from, but for caches of its own.
    tokenizer: AssertUnwindSafe<Tokenizer>,
    /// The special tokens before a window, and after it.
    frame: [u32; 2],
    bert: Bert,
    cache: VectorCache,
}

fn read_file(file: &Path) -> Result<Vec<u8>> {
    let size = file.metadata().map_err(|error| EncoderError::damaged(file, error))?.len();
    if size > MAX_FILE_BYTES {
        return Err(EncoderError::Unsupported("a file of it is over the limit of 4 GiB".to_owned()));
    }
    std::fs::read(file).map_err(|error| EncoderError::damaged(file, error))
}

/// The hub's own client links to a large file that is named by its SHA-256.
fn check_digest(file: &Path, digest: &str) -> Result<()> {
    let target = file.read_link().unwrap_or_default();
    let stated = target.file_name().and_then(|name| name.to_str()).filter(|name| name.len() == digest.len());
    if stated.is_some_and(|stated| stated != digest) {
        return Err(EncoderError::damaged(file, "it has changed since it was downloaded"));
    }
    Ok(())
}

/// Nothing is cut off or padded, and a student who types `[SEP]` has typed five characters.
fn tokenise(tokenizer: &Tokenizer, text: &str, add_special_tokens: bool) -> tokenizers::Result<Vec<u32>> {
    let mut options = EncodeOptions::default();
    options.add_special_tokens = add_special_tokens;
    options.encode_special_tokens = true;
    options.padding = Override::Off;
    options.truncation = Override::Off;
    let encodings = tokenizer.encode(text, &options).wait()?;
    Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
}

impl BertEncoder {
    /// Loads a model from a folder, or by its name from the hub's cache. It downloads nothing.
    ///
    /// # Errors
    /// The model is missing, damaged or of another kind.
    pub fn load(name_or_folder: &str, hub: &Hub) -> Result<Self> {
        let folder = hub.find(name_or_folder)?;
        let config = Config::read(&folder)?;

        let tokenizer_file = &folder.join(TOKENIZER);
        let bad_tokenizer = |error: tokenizers::Error| EncoderError::damaged(tokenizer_file, error);
        let tokenizer_bytes = read_file(tokenizer_file)?;
        let tokenizer = tokenizers::from_bytes(&tokenizer_bytes).map_err(bad_tokenizer)?;
        let frame = tokenise(&tokenizer, "", true).map_err(bad_tokenizer)?.try_into();
        let frame = frame.map_err(|_| {
            EncoderError::Unsupported("it does not put one token before a text and one after".to_owned())
        })?;

        let weights_file = &folder.join(WEIGHTS);
        let weights = read_file(weights_file)?;
        let digest = format!("{:x}", Sha256::digest(&weights));
        check_digest(weights_file, &digest)?;
        let fingerprint =
            Sha256::new().chain_update(digest).chain_update(tokenizer_bytes).chain_update(config.window.to_string());

        // A saved scorer must find a folder again from anywhere.
        let absolute = std::path::absolute(&folder).ok().filter(|_| folder == Path::new(name_or_folder));
        Ok(Self {
            name: absolute.map_or_else(|| name_or_folder.to_owned(), |folder| folder.display().to_string()),
            fingerprint: format!("{:x}", fingerprint.finalize()),
            tokenizer: AssertUnwindSafe(tokenizer),
            frame,
            bert: Bert::read(config, weights_file, &weights)?,
            cache: VectorCache::default(),
        })
    }

    /// The same encoder, which also keeps its vectors in this folder, for 60 days. They are traces of the texts.
    #[must_use]
    pub fn with_cache_in(self, folder: &Path) -> Self {
        Self { cache: VectorCache::in_folder(folder), ..self }
    }

    /// `gradus/vectors` in `XDG_CACHE_HOME`, or else in `~/.cache`.
    pub fn usual_cache_folder() -> PathBuf {
        user_cache().join("gradus").join("vectors")
    }

    /// The windows are of equal length, so that the last is never a few tokens with no context.
    fn compute(&self, text: &str) -> std::result::Result<Vec<f16>, String> {
        let tokens = tokenise(&self.tokenizer, text, false).map_err(|error| error.to_string())?;
        let window_count = tokens.len().div_ceil(self.bert.config.window - self.frame.len());
        let [opening, closing] = self.frame;

        let mut values = Vec::with_capacity(tokens.len() * self.bert.config.hidden_size);
        for window in 0..window_count {
            let own = &tokens[window * tokens.len() / window_count..(window + 1) * tokens.len() / window_count];
            let hidden = self.bert.forward(&[&[opening], own, &[closing]].concat());
            let hidden = hidden.ok_or("its tokenizer does not fit its weights")?;
            values.extend(
                (1..=own.len()).flat_map(|token| hidden.col_as_slice(token)).map(|&value| f16::from_f32(value)),
            );
        }
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err("it gives values that are no numbers".to_owned())
        }
    }
}

impl aea::Encoder for BertEncoder {
    fn name(&self) -> &str {
        &self.name
    }

    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn encode(&self, text: &str) -> std::result::Result<Array2<f32>, aea::Error> {
        let damaged = |reason: String| aea::Error::from(EncoderError::damaged(Path::new(&self.name), reason));
        let values = self.cache.get(&self.fingerprint, text, || self.compute(text)).map_err(damaged)?;
        let width = self.bert.config.hidden_size;
        let rows = Array2::from_shape_vec((values.len() / width, width), values.to_f32_vec());
        rows.map_err(|error| damaged(error.to_string()))
    }
}

impl fmt::Debug for BertEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BertEncoder")
            .field("name", &self.name)
            .field("fingerprint", &self.fingerprint)
            .finish_non_exhaustive()
    }
}
