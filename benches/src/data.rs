//! The fields of a `data.json`.

use std::path::Path;

use anyhow::{Context, Result};
use ndarray::Array2;
use serde_json::Value;

pub(crate) struct Data(Value);

impl Data {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("data.json");
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(serde_json::from_slice(&bytes)?))
    }

    fn field(&self, key: &str) -> Result<Value> {
        self.0.get(key).cloned().with_context(|| format!("data.json has no `{key}`"))
    }

    pub fn number(&self, key: &str) -> Result<f64> {
        Ok(serde_json::from_value(self.field(key)?)?)
    }

    pub fn count(&self, key: &str) -> Result<usize> {
        Ok(self.number(key)? as usize)
    }

    pub fn vector(&self, key: &str) -> Result<Vec<f64>> {
        Ok(serde_json::from_value(self.field(key)?)?)
    }

    /// Indices that the file counts from 1, counted from 0.
    pub fn indices(&self, key: &str) -> Result<Vec<usize>> {
        let from_one: Vec<usize> = serde_json::from_value(self.field(key)?)?;
        from_one
            .iter()
            .map(|index| index.checked_sub(1).with_context(|| format!("`{key}` has an index of 0")))
            .collect()
    }

    pub fn matrix(&self, key: &str) -> Result<Array2<f64>> {
        let rows: Vec<Vec<f64>> = serde_json::from_value(self.field(key)?)?;
        Ok(Array2::from_shape_vec((rows.len(), rows.first().map_or(0, Vec::len)), rows.concat())?)
    }
}
