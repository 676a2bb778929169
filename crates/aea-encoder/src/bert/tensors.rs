//! A model's weights, checked against the sizes in its configuration.

use std::path::Path;

use faer::MatRef;
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use super::config::Config;
use super::layers::{LayerNorm, Linear};
use crate::error::{EncoderError, Result};

pub(super) struct Tensors<'a> {
    file: &'a Path,
    tensors: SafeTensors<'a>,
}

fn decode<const SIZE: usize>(bytes: &[u8], value_of: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| value_of(bytes)).collect()
}

impl<'a> Tensors<'a> {
    pub fn new(file: &'a Path, bytes: &'a [u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| EncoderError::damaged(file, error))?;
        Ok(Self { file, tensors })
    }

    /// Row by row.
    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        // A model with a head has its encoder under `bert.`, and the first ones call a norm's parameters otherwise.
        let older = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let spellings = [name.to_owned(), format!("bert.{name}"), format!("bert.{older}")];
        let tensor =
            spellings.iter().find_map(|name| self.tensors.tensor(name).ok()).filter(|tensor| tensor.shape() == shape);
        let tensor = tensor
            .ok_or_else(|| EncoderError::damaged(self.file, format_args!("it has no {name} of the size {shape:?}")))?;

        let values = match tensor.dtype() {
            Dtype::F32 => decode(tensor.data(), f32::from_le_bytes),
            Dtype::F16 => decode(tensor.data(), |bytes| f16::from_le_bytes(bytes).into()),
            Dtype::BF16 => decode(tensor.data(), |bytes| bf16::from_le_bytes(bytes).into()),
            other => return Err(EncoderError::Unsupported(format!("its weights are of the type {other}"))),
        };
        if values.iter().any(|value| !value.is_finite()) {
            return Err(EncoderError::damaged(self.file, format_args!("{name} has a value that is no number")));
        }
        Ok(values)
    }

    pub fn linear(&self, name: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        let weights = self.values(&format!("{name}.weight"), &[outputs, inputs])?;
        let weights = MatRef::from_row_major_slice(&weights, outputs, inputs).to_owned();
        Ok(Linear { weights, biases: self.values(&format!("{name}.bias"), &[outputs])? })
    }

    pub fn layer_norm(&self, name: &str, config: &Config) -> Result<LayerNorm> {
        let values = |part: &str| self.values(&format!("{name}.{part}"), &[config.hidden_size]);
        Ok(LayerNorm { weights: values("weight")?, biases: values("bias")?, epsilon: config.layer_norm_eps })
    }
}
