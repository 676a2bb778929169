//! Who is grading what, so that the queue gives no two people the same submission.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::sync::lock;

/// Work that has been on someone's screen this long goes back into the queue. Chosen by hand, as a long essay's reading.
const CLAIM_TIME: Duration = Duration::from_secs(45 * 60);

struct Claim {
    submission: String,
    since: Instant,
}

/// The submission that each marker has on screen in each assignment.
#[derive(Default)]
pub(crate) struct ClaimTable(HashMap<(String, String), Claim>);

#[derive(Default)]
pub(crate) struct Claims(Mutex<ClaimTable>);

impl Claims {
    /// Hold it from looking for free work until that is claimed.
    pub fn lock(&self) -> MutexGuard<'_, ClaimTable> {
        lock(&self.0)
    }
}

impl ClaimTable {
    /// The one who has this work on screen, unless that is `marker`.
    pub fn other_holder(&self, marker: &str, assignment: &str, submission: &str) -> Option<&str> {
        let mut current =
            self.0.iter().filter(|(_, claim)| claim.submission == submission && claim.since.elapsed() < CLAIM_TIME);
        current
            .find(|((holder, within), _)| holder != marker && within == assignment)
            .map(|((holder, _), _)| holder.as_str())
    }

    /// Gives up the marker's earlier claim in this assignment.
    pub fn claim(&mut self, marker: &str, assignment: &str, submission: &str) {
        let claim = Claim { submission: submission.to_owned(), since: Instant::now() };
        self.0.insert((marker.to_owned(), assignment.to_owned()), claim);
    }
}
