//! The Hugging Face hub, and the cache that its clients share.
//!
//! A model lies in `models--OWNER--NAME`: `refs/main` has a commit, and `snapshots/COMMIT` that commit's files.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};

use crate::error::{EncoderError, Result};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
/// It says how long a text the model was trained on. Not every model has it.
pub(crate) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
/// The weights come last, so that a model of another kind is refused before its largest file.
const FILES: [&str; 4] = [CONFIG, SENTENCE_CONFIG, TOKENIZER, WEIGHTS];

/// Of one file: three times the largest BERT.
pub(crate) const MAX_FILE_BYTES: u64 = 4 << 30;
/// How the name of a file begins until it has come whole.
const PARTIAL_PREFIX: &str = ".partial-";
/// How long the hub may be silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SHA256_DIGITS: usize = 64;

/// Where models are downloaded from, and where they are kept.
#[derive(Clone)]
#[non_exhaustive]
pub struct Hub {
    /// From `HF_ENDPOINT`. Default: `https://huggingface.co`.
    pub endpoint: String,
    /// From `HF_HUB_CACHE`, or else `hub` in `HF_HOME`, which is `huggingface` in `XDG_CACHE_HOME` or `~/.cache`.
    pub cache: PathBuf,
    /// From `HF_HUB_OFFLINE`: whether nothing may be downloaded.
    pub is_offline: bool,
    /// From `HF_HUB_DOWNLOAD_TIMEOUT`, in seconds: how long the hub may be silent. Default: 30 s.
    pub timeout: Duration,
    /// From `HF_TOKEN`, or else the file that the hub's own login writes.
    token: Option<String>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_switched_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

/// The folder for this user's caches.
pub(crate) fn user_cache() -> PathBuf {
    variable("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"), PathBuf::from)
}

/// A part of a name or a commit must not lead out of the cache.
fn is_plain(part: &str) -> bool {
    !part.is_empty()
        && !part.starts_with('.')
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn failed(cause: impl ToString) -> EncoderError {
    EncoderError::Download(cause.to_string())
}

fn header<T>(response: &Response<T>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_matches('"').to_owned())
}

impl Hub {
    /// As the hub's usual variables say.
    pub fn from_environment() -> Self {
        let home = variable("HF_HOME").map_or_else(|| user_cache().join("huggingface"), PathBuf::from);
        let cache = variable("HF_HUB_CACHE").or_else(|| variable("HUGGINGFACE_HUB_CACHE"));
        let token_file = variable("HF_TOKEN_PATH").map_or_else(|| home.join("token"), PathBuf::from);
        let token = variable("HF_TOKEN").or_else(|| fs::read_to_string(token_file).ok());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: cache.map_or_else(|| home.join("hub"), PathBuf::from),
            is_offline: is_switched_on("HF_HUB_OFFLINE"),
            timeout: seconds.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into())),
            token: token
                .map(|token| token.trim().to_owned())
                .filter(|_| !is_switched_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
        }
    }

    fn repository(&self, name: &str) -> Result<PathBuf> {
        if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
            return Err(EncoderError::BadName(name.to_owned()));
        }
        Ok(self.cache.join(format!("models--{}", name.replace('/', "--"))))
    }

    /// The folder with a model's files: the one that is given, or else the one in the cache. It downloads nothing.
    ///
    /// # Errors
    /// It is no folder, and the cache does not have all of it.
    pub fn find(&self, name_or_folder: &str) -> Result<PathBuf> {
        if Path::new(name_or_folder).is_dir() {
            return Ok(name_or_folder.into());
        }
        let repository = self.repository(name_or_folder)?;
        let commit = fs::read_to_string(repository.join("refs/main")).unwrap_or_default();
        let snapshot = repository.join("snapshots").join(commit.trim());
        let is_whole = [CONFIG, TOKENIZER, WEIGHTS].iter().all(|file| snapshot.join(file).is_file());
        if is_whole { Ok(snapshot) } else { Err(EncoderError::NotDownloaded(name_or_folder.to_owned())) }
    }

    /// Downloads a model unless [`find`](Self::find) finds it. `progress` is told the bytes so far of each file, and
    /// its size.
    ///
    /// # Errors
    /// The hub does not have it, cannot be reached or is switched off, or the model is of another kind. A file that
    /// has not come whole is not kept.
    pub fn download(&self, name_or_folder: &str, progress: &dyn Fn(u64, u64)) -> Result<PathBuf> {
        match self.find(name_or_folder) {
            Err(EncoderError::NotDownloaded(_)) if self.is_offline => return Err(failed("HF_HUB_OFFLINE is set")),
            Err(EncoderError::NotDownloaded(_)) => {}
            found => return found,
        }
        let transfer = Transfer { hub: self, agent: self.agent(), name: name_or_folder, progress };
        let commit = header(&transfer.describe("main", CONFIG)?, "x-repo-commit").filter(|commit| is_plain(commit));
        let commit = commit.ok_or_else(|| failed("the answer is not the model hub's"))?;

        let repository = self.repository(name_or_folder)?;
        let snapshot = repository.join("snapshots").join(&commit);
        for file in FILES {
            match transfer.fetch(&commit, file, &snapshot) {
                Err(EncoderError::NotOnHub { .. }) if file == SENTENCE_CONFIG => {}
                Ok(()) if file == CONFIG => drop(crate::bert::Config::read(&snapshot)?),
                other => other?,
            }
        }
        fs::create_dir_all(repository.join("refs")).map_err(failed)?;
        fs::write(repository.join("refs/main"), commit).map_err(failed)?;
        Ok(snapshot)
    }

    fn agent(&self) -> Agent {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("aea-encoder/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(self.timeout))
            .timeout_per_read(Some(self.timeout));
        config.build().into()
    }
}

impl std::fmt::Debug for Hub {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hub").field("endpoint", &self.endpoint).field("cache", &self.cache).finish_non_exhaustive()
    }
}

/// The download of one model.
struct Transfer<'a> {
    hub: &'a Hub,
    agent: Agent,
    name: &'a str,
    progress: &'a dyn Fn(u64, u64),
}

impl Transfer<'_> {
    /// The hub's own answer about a file, before it sends the caller on to where the file lies.
    fn describe(&self, revision: &str, file: &str) -> Result<Response<ureq::Body>> {
        self.send(self.agent.head(self.url(revision, file)).config().max_redirects(0).build(), file)
    }

    fn url(&self, revision: &str, file: &str) -> String {
        format!("{}/{}/resolve/{revision}/{file}", self.hub.endpoint.trim_end_matches('/'), self.name)
    }

    fn send(
        &self,
        request: ureq::RequestBuilder<ureq::typestate::WithoutBody>,
        file: &str,
    ) -> Result<Response<ureq::Body>> {
        let mut request = request.header("accept-encoding", "identity");
        if let Some(token) = &self.hub.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(failed)?;
        match response.status().as_u16() {
            status @ (401 | 403 | 404) => {
                Err(EncoderError::NotOnHub { name: self.name.to_owned(), file: file.to_owned(), status })
            }
            status @ 400.. => Err(failed(format_args!("the hub answers HTTP {status}"))),
            _ => Ok(response),
        }
    }

    fn fetch(&self, commit: &str, file: &str, snapshot: &Path) -> Result<()> {
        if snapshot.join(file).is_file() {
            return Ok(());
        }
        // A large file's tag is its SHA-256.
        let description = self.describe(commit, file)?;
        let tag = header(&description, "x-linked-etag").or_else(|| header(&description, "etag"));
        let response = self.send(self.agent.get(self.url(commit, file)), file)?;
        let size = response.body().content_length().unwrap_or_default();

        fs::create_dir_all(snapshot).map_err(failed)?;
        remove_abandoned_files(snapshot);
        let mut partial = tempfile::NamedTempFile::with_prefix_in(PARTIAL_PREFIX, snapshot).map_err(failed)?;
        // The lock marks the file as in use. On a disk without locks, no file is ever taken for abandoned.
        let _ = partial.as_file().lock();
        let mut body = response.into_body().into_with_config().limit(MAX_FILE_BYTES).reader();
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 20];
        let mut done = 0;
        while let read @ 1.. = body.read(&mut buffer).map_err(failed)? {
            partial.write_all(&buffer[..read]).map_err(failed)?;
            hasher.update(&buffer[..read]);
            done += read as u64;
            (self.progress)(done, size);
        }
        if tag.is_some_and(|tag| tag.len() == SHA256_DIGITS && tag != format!("{:x}", hasher.finalize())) {
            return Err(failed(format_args!("{file} came damaged")));
        }
        partial.as_file().sync_all().map_err(failed)?;
        partial.persist(snapshot.join(file)).map(drop).map_err(failed)
    }
}

/// Removes the partial files of downloads that were stopped. They only take up room, so a failure is ignored.
fn remove_abandoned_files(snapshot: &Path) {
    let Ok(entries) = fs::read_dir(snapshot) else { return };
    for entry in entries.flatten().filter(is_abandoned) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Whether this is a partial file that no running download has locked.
fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let is_partial = entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX);
    is_partial && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
