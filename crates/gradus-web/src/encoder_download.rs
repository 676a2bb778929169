//! An encoder's download, which runs on a thread of its own while a page shows how far it has come.

use std::sync::{Arc, Mutex};

use aea_encoder::Hub;
use gradus_course::{CourseError, Revision};

use crate::sync::lock;
use crate::url::Url;

#[derive(Clone, Default)]
pub(crate) struct DownloadStatus {
    /// Of the file that is coming.
    pub bytes_done: u64,
    pub bytes_in_all: u64,
    /// The revision that chose the encoder, or why there is none.
    pub outcome: Option<Arc<Result<Revision, CourseError>>>,
}

pub(crate) struct EncoderDownload {
    /// The action and the fields that started it.
    pub origin: Url,
    status: Mutex<DownloadStatus>,
}

impl EncoderDownload {
    /// Downloads the model of this name, and then calls `choose`.
    pub fn start(
        origin: Url,
        name: String,
        choose: impl FnOnce() -> Result<Revision, CourseError> + Send + 'static,
    ) -> std::io::Result<Arc<Self>> {
        let download = Arc::new(Self { origin, status: Mutex::default() });
        let running = Arc::clone(&download);
        std::thread::Builder::new().name("encoder".to_owned()).spawn(move || {
            let report = |bytes_done: u64, bytes_in_all: u64| {
                *lock(&running.status) = DownloadStatus { bytes_done, bytes_in_all, outcome: None };
            };
            let downloaded = Hub::from_environment().download(&name, &report);
            let outcome = downloaded.map_err(|error| CourseError::Refused(error.to_string())).and_then(|_| choose());
            lock(&running.status).outcome = Some(outcome.into());
        })?;
        Ok(download)
    }

    pub fn status(&self) -> DownloadStatus {
        lock(&self.status).clone()
    }
}
