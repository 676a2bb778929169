//! Asks students for their reviews. Each request notifies a student, so none is made that the platform has already.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::thread::sleep;

use gradus_core::records::{Assignment, Id};

use super::report::{Report, Status};
use super::{MAX_FRUITLESS_ROUNDS, MAX_TRIES};
use crate::activity::Activity;
use crate::api::{AskedReview, RemoteAllocation};
use crate::error::{ConnectError, Result};
use crate::json::Key;
use crate::known::{Ids, Known};

/// One review that a student is to be asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AllocationRow {
    /// The id of the work.
    pub submission: Id,
    /// The id of the reviewer.
    pub grader: Id,
    /// Where it stands.
    pub status: Status,
}

/// The platform's ids for a row, and how the site has answered it.
#[derive(Clone, Debug)]
struct Target {
    row: usize,
    reviewer: Key,
    /// A review of any member's submission is one of the group's work.
    authors: Vec<Key>,
    submission: Key,
    tries: u32,
    refusal: Option<String>,
}

impl Target {
    fn is_among(&self, asked: &HashSet<AskedReview>) -> bool {
        let review_of = |author: &Key| AskedReview { author: author.clone(), reviewer: self.reviewer.clone() };
        self.authors.iter().any(|author| asked.contains(&review_of(author)))
    }
}

/// Which reviews a push of an allocation would ask for, on the platform as it was just read.
#[derive(Clone, Debug)]
pub struct AllocationPlan {
    activity: Activity,
    rows: Vec<AllocationRow>,
    /// Those of the pending rows.
    targets: Vec<Target>,
    others: usize,
}

impl Activity {
    /// Reads which reviews the platform has asked for, and works out which of an assignment's allocation it lacks.
    ///
    /// # Errors
    /// The platform is not Canvas, the assignment has no peer reviews there, or a request fails.
    pub fn plan_allocation(&self, assignment: &Assignment, known: &Known) -> Result<AllocationPlan> {
        let RemoteAllocation { submissions, reviews } = self.api.allocation()?;
        let asked: HashSet<AskedReview> = reviews.into_iter().collect();
        let ids = Ids::new(self, known, &BTreeMap::new());
        let mut users: HashMap<Id, &Key> = HashMap::new();
        for user in submissions.keys() {
            users.extend(ids.possible_authors(user).map(|id| (id, user)));
        }

        let mut plan =
            AllocationPlan { activity: self.clone(), rows: Vec::new(), targets: Vec::new(), others: asked.len() };
        for (row, review) in assignment.allocation.iter().enumerate() {
            let work = assignment.submissions.get(&review.submission);
            let author_ids = work.map(|work| work.authors_or(&review.submission)).unwrap_or_default();
            let authors: Vec<Key> = author_ids.iter().filter_map(|id| users.get(id).copied().cloned()).collect();
            let target = users.get(&review.grader).zip(authors.first()).map(|(&reviewer, first_author)| Target {
                row,
                reviewer: reviewer.clone(),
                submission: submissions[first_author].clone(),
                authors: authors.clone(),
                tries: 0,
                refusal: None,
            });
            let status = match target {
                None => Status::Left(format!("{} does not have the reviewer or the author", self.platform)),
                Some(target) if target.is_among(&asked) => {
                    plan.others = plan.others.saturating_sub(1);
                    Status::Unchanged
                }
                Some(target) => {
                    plan.targets.push(target);
                    Status::Pending
                }
            };
            plan.rows.push(AllocationRow {
                submission: review.submission.clone(),
                grader: review.grader.clone(),
                status,
            });
        }
        Ok(plan)
    }
}

impl AllocationPlan {
    /// A row for each allocated review.
    pub fn rows(&self) -> &[AllocationRow] {
        &self.rows
    }

    /// How many other reviews the platform has asked for. They stay.
    pub fn other_reviews(&self) -> usize {
        self.others
    }

    /// Asks for the pending reviews, and reads them back.
    pub fn send(mut self) -> Report<AllocationRow> {
        let failure = self.send_in_rounds().err();
        for target in &self.targets {
            self.rows[target.row].status = Status::failed(target.refusal.as_ref(), failure.is_some());
        }
        Report { rows: self.rows, failure }
    }

    fn send_in_rounds(&mut self) -> Result<()> {
        let api = self.activity.api.clone();
        let mut fruitless_rounds = 0;
        while self.targets.iter().any(is_due) {
            let missing = self.targets.len();
            let outcome = self.ask_for_due();
            if outcome.is_err() {
                // The site may still be at work on a request whose answer was lost.
                sleep(api.http().settings.pause(fruitless_rounds + 1));
            }

            let asked: HashSet<AskedReview> = api.allocation()?.reviews.into_iter().collect();
            for target in self.targets.extract_if(.., |target| target.is_among(&asked)) {
                self.rows[target.row].status = Status::Sent;
            }
            fruitless_rounds = if self.targets.len() == missing { fruitless_rounds + 1 } else { 0 };
            match outcome {
                Err(ConnectError::Network(_) | ConnectError::Answer(_)) if fruitless_rounds < MAX_FRUITLESS_ROUNDS => {}
                other => other?,
            }
        }
        Ok(())
    }

    fn ask_for_due(&mut self) -> Result<()> {
        let api = &self.activity.api;
        let total = self.targets.len();
        for (done, target) in self.targets.iter_mut().enumerate().filter(|(_, target)| is_due(target)) {
            api.http().settings.report("asking for reviews", done, total);
            match api.allocate(&target.submission, &target.reviewer) {
                Ok(()) => target.tries += 1,
                Err(ConnectError::Forbidden(refusal)) => target.refusal = Some(refusal),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

fn is_due(target: &Target) -> bool {
    target.tries < MAX_TRIES && target.refusal.is_none()
}
