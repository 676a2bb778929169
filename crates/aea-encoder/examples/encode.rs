//! Downloads an encoder unless it is there, and turns a text into a vector for each token.
//!
//! `cargo run --release -p aea-encoder --example encode -- NAME`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use aea::Encoder;
use aea_encoder::{BertEncoder, Hub};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).ok_or("give an encoder's name, such as intfloat/e5-small-v2, or its folder")?;
    let hub = Hub::from_environment();
    hub.download(&name, &|_, _| {})?;
    let encoder = BertEncoder::load(&name, &hub)?;
    let vectors = encoder.encode("Bees carry pollen between flowers.")?;
    println!("{} tokens, each with {} numbers", vectors.nrows(), vectors.ncols());
    Ok(())
}
