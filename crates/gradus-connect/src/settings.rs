//! The limits of a session, and who is told of its progress.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// What a session is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// In lower case, as in `downloading files`.
    pub task: String,
    /// How many of the task's items are done.
    pub done: usize,
    /// How many it has, or 0 if that is not known.
    pub total: usize,
    /// Whether it is a wait for a site that turns requests away, which the user should be told of at once.
    pub is_waiting: bool,
}

/// Is told of each step of a session, on the thread that takes it.
pub type Watcher = Arc<dyn Fn(&Progress) + Send + Sync>;

/// How long a [`Session`](crate::Session) waits, and how much it takes. The defaults are chosen by hand.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How long the site may be silent. Default: 60 s. A whole request may take ten times that.
    pub timeout: Duration,
    /// The pause before a request is first repeated. Each later one is twice as long. Default: 0.5 s.
    ///
    /// A request that fails is repeated 3 times, and one that is turned away as one too many 8 times.
    pub first_pause: Duration,
    /// The most bytes in one answer, or in all the pages of a list. Default: 128 MiB.
    pub max_answer_bytes: u64,
    /// A larger file is not downloaded. Default: 64 MiB.
    pub max_file_bytes: u64,
    /// The most bytes of files that one pull of an assignment downloads. Default: 1 GiB.
    pub max_download_bytes: u64,
    /// Default: nobody.
    pub watcher: Option<Watcher>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            first_pause: Duration::from_millis(500),
            max_answer_bytes: 128 << 20,
            max_file_bytes: 64 << 20,
            max_download_bytes: 1 << 30,
            watcher: None,
        }
    }
}

impl Settings {
    pub(crate) fn report(&self, task: &str, done: usize, total: usize) {
        self.tell(&Progress { task: task.to_owned(), done, total, is_waiting: false });
    }

    pub(crate) fn tell(&self, progress: &Progress) {
        if let Some(watcher) = &self.watcher {
            watcher(progress);
        }
    }

    /// The pause after this many earlier ones.
    pub(crate) fn pause(&self, earlier_pauses: u32) -> Duration {
        self.first_pause.saturating_mul(2_u32.saturating_pow(earlier_pauses))
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}
