//! Downloads the files of each piece of work, and reads their text.

use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::{Severity, quoted};
use gradus_core::records::Work;
use gradus_io::{Held, read_work};

use crate::activity::Activity;
use crate::api::{RemoteFile, RemoteWork};
use crate::error::{ConnectError, Result};

/// A file's name is cut to this many characters at its end, where its kind stands.
const MAX_NAME_CHARS: usize = 120;

pub(super) struct Downloader<'a> {
    activity: &'a Activity,
    known: &'a Held,
    /// Every file of the work so far.
    pub files: Held,
    pub downloaded: usize,
    downloaded_bytes: u64,
    seen: usize,
    total: usize,
}

/// The bytes of a file, or why it is left on the platform.
type Fetched = std::result::Result<Arc<[u8]>, String>;

impl<'a> Downloader<'a> {
    pub fn new<'w>(activity: &'a Activity, known: &'a Held, works: impl Iterator<Item = &'w RemoteWork>) -> Self {
        let total = works.map(|work| work.files.len()).sum();
        Self { activity, known, files: Held::default(), downloaded: 0, downloaded_bytes: 0, seen: 0, total }
    }

    /// The work, and a sentence for each of its files that is missing from it.
    pub fn work(&mut self, remote: &RemoteWork) -> Result<(Work, Vec<String>)> {
        let mut attached = Held::default();
        let mut faults = Vec::new();
        for file in &remote.files {
            let path = format!("{}/{}/{}", self.activity.id, file.version, safe_name(&file.name));
            match self.fetch(file, &path)? {
                Ok(bytes) => {
                    attached.insert(&path, Arc::clone(&bytes));
                    self.files.insert(path, bytes);
                }
                Err(reason) => faults.push(format!("{} {reason}", quoted(&file.name))),
            }
        }

        let (mut work, remarks) = read_work(&remote.typed, &attached);
        let unread: Vec<&str> = work.unread.iter().chain(&faults).map(String::as_str).collect();
        work.unread = (!unread.is_empty()).then(|| unread.join("; "));
        work.title = Some(remote.title.trim().to_owned()).filter(|title| !title.is_empty());
        work.links.extend(Some(remote.link.clone()).filter(|link| Work::is_link(link)));

        // Reviewed work is shown as it came, so it does not matter that a file of it has no text to score.
        let skipped = remarks.iter().filter(|remark| remark.severity == Severity::Skipped);
        for remark in skipped.filter(|_| !self.activity.is_peer_reviewed) {
            let name = remark.place.as_ref().and_then(|place| place.file.file_name()).unwrap_or_default();
            faults.push(format!("{}: {}", quoted(&name.to_string_lossy()), remark.message));
        }
        Ok((work, faults))
    }

    fn fetch(&mut self, file: &RemoteFile, path: &str) -> Result<Fetched> {
        let settings = &self.activity.api.http().settings;
        settings.report(&format!("getting the files of {}", self.activity.name), self.seen, self.total);
        self.seen += 1;
        if let Some(bytes) = self.known.shared(Path::new(path)) {
            return Ok(Ok(bytes));
        }
        let stated_bytes = file.bytes.unwrap_or_default();
        if stated_bytes > settings.max_file_bytes {
            return Ok(Err(format!("is over the limit of {} MiB", settings.max_file_bytes >> 20)));
        }
        if self.downloaded_bytes + stated_bytes > settings.max_download_bytes {
            let limit = settings.max_download_bytes >> 20;
            return Ok(Err(format!("is past the {limit} MiB that one pull downloads, and comes with the next")));
        }

        let Some(bytes) = self.activity.api.download(file)? else {
            return Ok(Err(format!("is not to be had from {}", self.activity.platform)));
        };
        // A login page or an error may come in a file's place, with the status 200.
        if file.bytes.is_some_and(|stated| stated != bytes.len() as u64) {
            let name = quoted(&file.name);
            return Err(ConnectError::Answer(format!(
                "{} bytes came for {name}, which has {stated_bytes}",
                bytes.len()
            )));
        }
        self.downloaded += 1;
        self.downloaded_bytes += bytes.len() as u64;
        Ok(Ok(bytes.into()))
    }
}

/// A student's name for a file, as the last part of a path.
fn safe_name(name: &str) -> String {
    let skipped = name.chars().count().saturating_sub(MAX_NAME_CHARS);
    let safe = |c: char| if c.is_control() || c == '/' || c == '\\' { '_' } else { c };
    let name: String = name.chars().skip(skipped).map(safe).collect();
    if name.trim_matches('.').is_empty() { "file".to_owned() } else { name }
}
