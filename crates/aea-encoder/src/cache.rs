//! The vectors of the texts that have been read, in memory and perhaps in a folder.
//!
//! They are kept at half precision, and fresh ones are rounded to that too, so no grade depends on what was cached.
//! A file is the values, and then their SHA-256. One that cannot be read or written only costs time.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use half::f16;
use sha2::{Digest, Sha256};

/// Memory is emptied at this size. Chosen by hand: it holds 2,000 short answers.
const MAX_MEMORY_BYTES: usize = 128 << 20;
/// A file is deleted this long after it was written. Chosen by hand: marking is over by then.
const MAX_AGE: Duration = Duration::from_secs(60 * 24 * 60 * 60);
const CHECKSUM_BYTES: usize = 32;
/// It ends the name of every file here, and has the version of their format.
const EXTENSION: &str = "vectors1";

#[derive(Default)]
pub(crate) struct VectorCache {
    memory: Mutex<Memory>,
    folder: Option<PathBuf>,
}

#[derive(Default)]
struct Memory {
    by_key: HashMap<String, Arc<[f16]>>,
    bytes: usize,
}

impl VectorCache {
    pub fn in_folder(folder: &Path) -> Self {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let age =
                entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if entry.path().extension().is_some_and(|extension| extension == EXTENSION) && age > Some(MAX_AGE) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Self { folder: Some(folder.to_owned()), ..Self::default() }
    }

    /// The vectors that this encoder gives this text. They are computed unless they are kept.
    pub fn get<E>(
        &self,
        fingerprint: &str,
        text: &str,
        compute: impl FnOnce() -> Result<Vec<f16>, E>,
    ) -> Result<Arc<[f16]>, E> {
        let key = format!("{:x}", Sha256::new().chain_update(fingerprint).chain_update(text).finalize());
        let memory = || self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = memory().by_key.get(&key) {
            return Ok(Arc::clone(kept));
        }

        let file = self.folder.as_ref().map(|folder| folder.join(&key).with_extension(EXTENSION));
        let values: Arc<[f16]> = match file.as_deref().and_then(read) {
            Some(values) => values,
            None => {
                let values = compute()?;
                if let Some(Err(error)) = file.map(|file| write(&file, &values)) {
                    tracing::debug!(%error, "vectors are not kept");
                }
                values.into()
            }
        };

        let mut memory = memory();
        if memory.bytes > MAX_MEMORY_BYTES {
            *memory = Memory::default();
        }
        memory.bytes += size_of_val(&*values);
        memory.by_key.insert(key, Arc::clone(&values));
        Ok(values)
    }
}

fn read(file: &Path) -> Option<Arc<[f16]>> {
    let bytes = fs::read(file).ok()?;
    let (values, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
    let is_whole = Sha256::digest(values)[..] == checksum[..];
    is_whole.then(|| values.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes)).collect())
}

fn write(file: &Path, values: &[f16]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    bytes.extend(Sha256::digest(&bytes));
    // A temporary file is its owner's alone, as traces of students' work should be.
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    partial.write_all(&bytes)?;
    Ok(partial.persist(file).map(drop)?)
}
