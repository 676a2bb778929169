//! Sends a plan's grades in rounds: note what is about to be sent, send it, read back, and note what has arrived.
//!
//! Nothing is sent that the last reading has not shown to be missing, so no comment is doubled. Nothing is sent that
//! has not been noted, so no grade of gradus's can come back as the teacher's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::thread::sleep;

use gradus_core::records::{Delivery, DeliveryStage};
use gradus_core::rounding::hundredths;

use super::need::{Need, Needs, groups, needs, shows};
use super::plan::{PushPlan, PushRow};
use super::report::{Report, Status};
use super::{MAX_FRUITLESS_ROUNDS, MAX_TRIES};
use crate::api::{Cell, Replies, Write};
use crate::error::ConnectError;
use crate::json::Key;
use crate::ledger::{Owner, is_same_grade};

/// How the site has answered one student's writes so far.
#[derive(Default)]
struct Attempts {
    answered: u32,
    refusal: Option<String>,
}

struct Sender {
    plan: PushPlan,
    /// Of those whose rows were pending. Nobody else is written to.
    attempts: HashMap<Key, Attempts>,
}

impl PushPlan {
    /// Writes the pending rows, and reads each back.
    ///
    /// `keep` is given each step, and must have stored it when it returns: before a write, and after its reading back.
    ///
    /// # Errors
    /// Only those of `keep`. A failure of the platform is in the report.
    pub fn send<E>(self, mut keep: impl FnMut(&[Delivery]) -> Result<(), E>) -> Result<Report<PushRow>, E> {
        let pending = self.rows.iter().filter(|row| row.status == Status::Pending).filter_map(|row| row.user.clone());
        let attempts = pending.map(|user| (user, Attempts::default())).collect();
        let mut sender = Sender { plan: self, attempts };

        let failure = sender.run(&mut keep)?;
        Ok(sender.report(failure))
    }
}

impl Sender {
    fn run<E>(&mut self, keep: &mut impl FnMut(&[Delivery]) -> Result<(), E>) -> Result<Option<ConnectError>, E> {
        let api = self.plan.activity.api.clone();
        let mut fruitless_rounds = 0;
        self.note(self.arrivals(), keep)?;
        loop {
            let due = self.due();
            if due.is_empty() {
                return Ok(None);
            }
            let sending = self.deliveries(&due);
            self.note(sending.clone(), keep)?;

            let mut replies = Replies::new();
            let outcome = api.write(&self.writes(&due), &mut replies);
            fruitless_rounds = if replies.is_empty() { fruitless_rounds + 1 } else { 0 };
            self.count(&replies);
            if matches!(outcome, Err(ConnectError::Network(_))) {
                // The site may still be at work on a write whose answer was lost.
                sleep(api.http().settings.pause(fruitless_rounds + 1));
            }

            api.http().settings.report("reading back", 0, 0);
            let before = match api.cells() {
                Ok(cells) => std::mem::replace(&mut self.plan.cells, cells),
                Err(error) => return Ok(Some(outcome.err().unwrap_or(error))),
            };
            self.note(self.alterations(&before, &sending), keep)?;
            self.note(self.arrivals(), keep)?;
            match outcome {
                Err(ConnectError::Network(_) | ConnectError::Answer(_)) if fruitless_rounds < MAX_FRUITLESS_ROUNDS => {}
                Ok(()) if fruitless_rounds < MAX_FRUITLESS_ROUNDS => {}
                _ => return Ok(outcome.err().filter(|_| !self.due().is_empty())),
            }
        }
    }

    fn note<E>(&mut self, steps: Vec<Delivery>, keep: &mut impl FnMut(&[Delivery]) -> Result<(), E>) -> Result<(), E> {
        if !steps.is_empty() {
            keep(&steps)?;
            self.plan.ledger.extend(&steps);
        }
        Ok(())
    }

    fn needs(&self) -> Needs {
        needs(&self.plan.activity, &self.plan.cells, &self.plan.wanted, &self.plan.ledger)
    }

    /// What is missing, and worth another try.
    fn due(&self) -> BTreeMap<Key, Need> {
        let may_round = self.plan.activity.abilities.may_refuse_decimals;
        let is_worth_a_try = |user: &Key| {
            let attempts = self.attempts.get(user);
            attempts.is_some_and(|attempts| attempts.answered < MAX_TRIES && (attempts.refusal.is_none() || may_round))
        };
        let allowed = self.needs().into_iter().filter_map(|(user, need)| Some((user, need.ok()?)));
        allowed.filter(|(user, need)| !need.is_met() && is_worth_a_try(user)).collect()
    }

    /// The wanted grade or, on the last try with a site that may take no decimals, the nearest whole one.
    fn grade_for(&self, user: &Key) -> f64 {
        let activity = &self.plan.activity;
        let grade = self.plan.wanted[user].grade;
        let is_last_try = self.attempts[user].answered + 1 == MAX_TRIES;
        let highest_whole = activity.scale.map_or(grade, |scale| scale.max().floor());
        if is_last_try && activity.abilities.may_refuse_decimals { grade.round().min(highest_whole) } else { grade }
    }

    fn deliveries(&self, due: &BTreeMap<Key, Need>) -> Vec<Delivery> {
        let delivery = |(user, need): (&Key, &Need)| {
            let wanted = &self.plan.wanted[user];
            let mut delivery = self.plan.ledger.delivery(DeliveryStage::Sending, user, &wanted.submission);
            delivery.grade = need.grade.then(|| self.grade_for(user));
            delivery.unrounded = delivery.grade.filter(|&grade| grade != wanted.grade).map(|_| wanted.grade);
            delivery.feedback = wanted.feedback.as_deref().filter(|_| need.feedback).map(Into::into);
            delivery
        };
        due.iter().map(delivery).collect()
    }

    /// A group whose members all need the same gets one write.
    fn writes<'a>(&'a self, due: &BTreeMap<Key, Need>) -> Vec<Write<'a>> {
        let mut leaders: HashSet<&Key> = HashSet::new();
        let mut followers: HashSet<&Key> = HashSet::new();
        for members in groups(&self.plan.cells).into_values() {
            let task = |cell: &Cell| due.get(&cell.user).zip(self.plan.wanted.get(&cell.user));
            if members.iter().all(|member| task(member) == task(members[0])) {
                leaders.insert(&members[0].user);
                followers.extend(members[1..].iter().map(|member| &member.user));
            }
        }
        let write = |cell: &'a Cell| {
            let user = &cell.user;
            let need = due.get(user).filter(|_| !followers.contains(user))?;
            Some(Write {
                cell,
                grade: need.grade.then(|| self.grade_for(user)),
                feedback: self.plan.wanted[user].feedback.as_deref().filter(|_| need.feedback),
                earlier_feedback: self.plan.ledger.sent_feedback(user),
                is_for_group: leaders.contains(user),
                is_retry: self.attempts[user].answered > 0,
            })
        };
        self.plan.cells.iter().filter_map(write).collect()
    }

    fn count(&mut self, replies: &Replies) {
        for (user, refusal) in replies {
            if let Some(attempts) = self.attempts.get_mut(user) {
                attempts.answered += 1;
                attempts.refusal.clone_from(refusal);
            }
        }
    }

    /// The grades that have changed under a write, and are not the one that was sent.
    fn alterations(&self, before: &[Cell], sending: &[Delivery]) -> Vec<Delivery> {
        let earlier: HashMap<&Key, Option<f64>> = before.iter().map(|cell| (&cell.user, cell.grade)).collect();
        let sent: HashMap<&str, &Delivery> = sending.iter().map(|delivery| (&*delivery.user, delivery)).collect();
        let alteration = |cell: &Cell| {
            let delivery = sent.get(cell.user.as_str())?;
            let (sent_grade, found) = delivery.grade.zip(cell.grade)?;
            let was_answered = self.attempts.get(&cell.user)?.answered > 0;
            let is_new =
                self.plan.ledger.owner(cell) == Some(Owner::Other) && earlier.get(&cell.user) != Some(&cell.grade);
            if !was_answered || !is_new {
                return None;
            }
            let is_cut_off =
                self.plan.activity.abilities.may_refuse_decimals && is_same_grade(found, sent_grade.floor());
            let stage = if is_cut_off { DeliveryStage::Stored } else { DeliveryStage::Altered };
            let mut alteration = self.plan.ledger.delivery(stage, &cell.user, &delivery.submission);
            alteration.grade = Some(found);
            // What is cut off is tried again, unless it is the nearest whole grade.
            alteration.unrounded = Some(sent_grade).filter(|grade| is_cut_off && is_same_grade(found, grade.round()));
            Some(alteration)
        };
        self.plan.cells.iter().filter_map(alteration).collect()
    }

    /// The steps by which the ledger catches up with the last reading.
    fn arrivals(&self) -> Vec<Delivery> {
        let ledger = &self.plan.ledger;
        let mut steps: Vec<Delivery> = self.plan.cells.iter().filter_map(|cell| ledger.settle(cell)).collect();
        for cell in &self.plan.cells {
            let Some(wanted) = self.plan.wanted.get(&cell.user) else { continue };
            let has_arrived = |text: &&str| shows(cell, text) && !ledger.has_stored(&cell.user, text);
            if let Some(text) = wanted.feedback.as_deref().filter(has_arrived) {
                let mut stored = ledger.delivery(DeliveryStage::Stored, &cell.user, &wanted.submission);
                stored.feedback = Some(text.into());
                steps.push(stored);
            }
        }
        steps
    }

    fn report(self, failure: Option<ConnectError>) -> Report<PushRow> {
        let needs = self.needs();
        let cells: HashMap<&Key, &Cell> = self.plan.cells.iter().map(|cell| (&cell.user, cell)).collect();
        let mut rows = self.plan.rows.clone();
        for row in rows.iter_mut().filter(|row| row.status == Status::Pending) {
            let Some(user) = &row.user else { continue };
            row.status = match needs.get(user) {
                Some(Ok(need)) if need.is_met() => Status::Sent,
                Some(Ok(_)) => Status::failed(self.attempts[user].refusal.as_ref(), failure.is_some()),
                Some(Err(reason)) => Status::Failed(reason.clone()),
                None => Status::Failed("they have left the assignment".to_owned()),
            };
            let delivery = cells.get(user).and_then(|cell| self.plan.ledger.source_of(cell));
            if let Some(rounded) =
                delivery.filter(|delivery| row.status == Status::Sent && delivery.unrounded.is_some())
            {
                row.unrounded = rounded.unrounded;
                row.now = rounded.grade.map(hundredths);
            }
        }
        Report { rows, failure }
    }
}
