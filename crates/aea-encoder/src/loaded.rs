//! The encoders that a program has loaded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aea::Encoder;

use crate::{BertEncoder, Hub};

static LOADED: Mutex<BTreeMap<String, Arc<dyn Encoder>>> = Mutex::new(BTreeMap::new());

/// Loads a model from its folder or from the hub's usual cache, with its vectors kept in the
/// [usual folder](BertEncoder::usual_cache_folder). Later calls give the same encoder. It downloads nothing.
///
/// # Errors
/// Those of [`BertEncoder::load`]. The next call tries again.
pub fn load_once(name_or_folder: &str) -> Result<Arc<dyn Encoder>, aea::Error> {
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(encoder) = loaded.get(name_or_folder) {
        return Ok(Arc::clone(encoder));
    }
    let encoder = BertEncoder::load(name_or_folder, &Hub::from_environment())?;
    let encoder: Arc<dyn Encoder> = Arc::new(encoder.with_cache_in(&BertEncoder::usual_cache_folder()));
    loaded.insert(name_or_folder.to_owned(), Arc::clone(&encoder));
    Ok(encoder)
}
