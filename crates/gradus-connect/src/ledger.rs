//! Whose a grade on the platform is, by what gradus has sent there.

use std::collections::HashMap;
use std::sync::Arc;

use gradus_core::records::{Delivery, DeliveryStage, Id};

use crate::api::Cell;
use crate::json::Key;

/// Grades are sent in hundredths, and a Moodle workshop gives them back in percent to five decimals.
const READ_BACK_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Gradus,
    /// It appeared in place of one that gradus had just sent. It is neither overwritten nor learnt from.
    Unclear,
    /// A person, or a program other than gradus.
    Other,
}

/// What may stand in one student's cell that gradus has put there.
#[derive(Clone, Debug, Default)]
struct Account {
    /// The grade that was last read back, and those that have been sent since, the earliest first.
    grades: Vec<Delivery>,
    sent_feedback: Vec<Arc<str>>,
    stored_feedback: Vec<Arc<str>>,
}

/// The deliveries of one assignment, summed up by student.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    accounts: HashMap<Id, Account>,
    /// The platform's highest grade now.
    out_of: f64,
}

pub(crate) fn is_same_grade(first: f64, second: f64) -> bool {
    (first - second).abs() <= READ_BACK_TOLERANCE
}

impl Ledger {
    pub fn new(deliveries: &[Delivery], out_of: f64) -> Self {
        let mut ledger = Self { accounts: HashMap::new(), out_of };
        ledger.extend(deliveries);
        ledger
    }

    pub fn extend(&mut self, deliveries: &[Delivery]) {
        for delivery in deliveries {
            let account = self.accounts.entry(delivery.user.clone()).or_default();
            let is_stored = delivery.stage == DeliveryStage::Stored;
            if delivery.stage == DeliveryStage::Replaced || (is_stored && delivery.grade.is_some()) {
                account.grades.clear();
            }
            if delivery.grade.is_some() && delivery.stage != DeliveryStage::Replaced {
                account.grades.push(delivery.clone());
            }
            let feedback = if is_stored { &mut account.stored_feedback } else { &mut account.sent_feedback };
            feedback.extend(delivery.feedback.clone());
        }
    }

    /// A step for a cell, with neither a grade nor feedback yet.
    pub fn delivery(&self, stage: DeliveryStage, user: &Key, submission: &Id) -> Delivery {
        Delivery::new(stage, user.as_str(), submission.clone(), self.out_of)
    }

    /// Whether gradus has ever sent anything to this student.
    pub fn knows(&self, user: &Key) -> bool {
        self.accounts.contains_key(user.as_str())
    }

    /// The latest delivery that accounts for a cell's grade.
    pub fn source_of(&self, cell: &Cell) -> Option<&Delivery> {
        let grade = cell.grade?;
        // When the highest grade is changed, Canvas keeps a grade's points, and a workshop its share.
        let matches = |delivery: &&Delivery| {
            let rescaled = delivery.grade.map(|sent| sent * self.out_of / delivery.out_of);
            [delivery.grade, rescaled].into_iter().flatten().any(|sent| is_same_grade(sent, grade))
        };
        self.accounts.get(cell.user.as_str())?.grades.iter().rfind(matches)
    }

    /// Nothing if the cell has no grade.
    pub fn owner(&self, cell: &Cell) -> Option<Owner> {
        cell.grade?;
        Some(match self.source_of(cell).map(|delivery| delivery.stage) {
            None => Owner::Other,
            Some(DeliveryStage::Altered) => Owner::Unclear,
            Some(_) => Owner::Gradus,
        })
    }

    /// The step by which the ledger catches up with a cell: a grade that has arrived, or one that someone has replaced.
    ///
    /// From then on a replaced grade is theirs, even if they go back to the number that gradus had written.
    pub fn settle(&self, cell: &Cell) -> Option<Delivery> {
        let latest = self.accounts.get(cell.user.as_str())?.grades.last()?;
        if self.owner(cell) == Some(Owner::Other) {
            let mut replaced = self.delivery(DeliveryStage::Replaced, &cell.user, &latest.submission);
            replaced.grade = cell.grade;
            return Some(replaced);
        }
        let has_arrived = latest.stage == DeliveryStage::Sending && self.source_of(cell) == Some(latest);
        let mut stored = has_arrived.then(|| latest.clone())?;
        stored.stage = DeliveryStage::Stored;
        stored.feedback = None;
        Some(stored)
    }

    /// Whether this feedback has once been read back. If it is gone now, someone has removed it on purpose.
    pub fn has_stored(&self, user: &Key, feedback: &str) -> bool {
        let account = self.accounts.get(user.as_str());
        account.and_then(|account| account.stored_feedback.last()).is_some_and(|stored| **stored == *feedback)
    }

    pub fn sent_feedback(&self, user: &Key) -> Vec<&str> {
        let account = self.accounts.get(user.as_str());
        account.into_iter().flat_map(|account| &account.sent_feedback).map(|feedback| &**feedback).collect()
    }
}
