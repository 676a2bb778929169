//! The encoder that a command is asked to use.

use std::cell::Cell;
use std::sync::Arc;

use aea::Encoder;
use aea_encoder::{EncoderError, Hub};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::failure::Failure;
use crate::stderr;

/// Where no terminal shows a bar, a line is written for each of this many bytes.
const BYTES_PER_LINE: u64 = 32 << 20;

/// Loads an encoder that the user has named, after downloading it if need be.
pub fn fetch(name_or_folder: &str) -> Result<Arc<dyn Encoder>, Failure> {
    let hub = Hub::from_environment();
    if let Err(EncoderError::NotDownloaded(_)) = hub.find(name_or_folder) {
        download(&hub, name_or_folder).map_err(|error| match error {
            EncoderError::Download(_) => Failure::Other(error.to_string()),
            _ => Failure::Input(error.to_string()),
        })?;
    }
    Ok(aea_encoder::load_once(name_or_folder)?)
}

fn download(hub: &Hub, name: &str) -> Result<(), EncoderError> {
    if !hub.is_offline {
        stderr::note(format_args!("downloading {name} from {} into {}", hub.endpoint, hub.cache.display()));
    }
    let style = ProgressStyle::with_template("downloading {wide_bar} {bytes} of {total_bytes}");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let lines_written = Cell::new(0);
    let outcome = hub.download(name, &|done, total| {
        bar.set_length(total);
        bar.set_position(done);
        let lines_due = done / BYTES_PER_LINE;
        if bar.is_hidden() && lines_written.replace(lines_due) < lines_due {
            stderr::labelled("downloading", format_args!("{} of {}", HumanBytes(done), HumanBytes(total)));
        }
    });
    bar.finish_and_clear();
    outcome.map(drop)
}
