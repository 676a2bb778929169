//! The weights that this release has. `docs/essay-methods.md` has the commands that write them.

#![allow(clippy::approx_constant, reason = "a fitted weight may come near one")]

mod on_words;
mod with_encoder;

pub(super) use self::on_words::ON_WORDS;
pub(super) use self::with_encoder::WITH_ENCODER;
use super::kernel::KernelTerms;
use super::weights::{Teacher, Weights};
use crate::features::Features;
