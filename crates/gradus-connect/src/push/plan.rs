//! What a push of grades would change.

use std::collections::{BTreeMap, HashMap, HashSet};

use gradus_core::diagnostic::quoted;
use gradus_core::records::Id;
use gradus_core::rounding::hundredths;

use super::need::{Need, Wanted, needs};
use super::report::Status;
use crate::activity::Activity;
use crate::api::Cell;
use crate::error::{ConnectError, Result};
use crate::feedback::with_heading;
use crate::json::Key;
use crate::known::{Ids, Known};
use crate::ledger::{Ledger, Owner};

/// One submission's grade, on its way to a platform.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutgoingGrade {
    /// Its id in the pulled records.
    pub submission: Id,
    /// Everyone who gets the grade.
    pub authors: Vec<Id>,
    /// On the [`Activity::scale`]. It is sent in hundredths.
    pub grade: f64,
    /// What the authors are told with it, as plain text.
    pub feedback: Option<String>,
}

impl OutgoingGrade {
    /// The grade of a submission that goes by its only author's id, with no feedback.
    pub fn new(submission: impl Into<Id>, grade: f64) -> Self {
        let submission = submission.into();
        Self { authors: vec![submission.clone()], submission, grade, feedback: None }
    }
}

/// What a push does to one student.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PushRow {
    /// The id of their submission.
    pub submission: Id,
    /// Their id as its author.
    pub student: Id,
    /// What the platform had before the push.
    pub was: Option<f64>,
    /// What they are to have. After a push that had to round it, what they have.
    pub now: Option<f64>,
    /// The grade that was meant, if the platform took only whole points.
    pub unrounded: Option<f64>,
    /// The feedback that is written, if the platform does not have it yet.
    pub feedback: Option<String>,
    /// Where it stands.
    pub status: Status,
    /// Nothing if the platform has no place for them.
    pub(super) user: Option<Key>,
}

/// What a push of grades would change, on the platform as it was just read.
///
/// [`send`](Self::send) does not read it again first. After a wait for someone's consent, plan again and compare.
#[derive(Clone, Debug)]
pub struct PushPlan {
    pub(super) activity: Activity,
    pub(super) rows: Vec<PushRow>,
    pub(super) cells: Vec<Cell>,
    pub(super) wanted: HashMap<Key, Wanted>,
    pub(super) ledger: Ledger,
}

impl Activity {
    /// Reads the platform's grades, and works out which of these to write. It writes nothing.
    ///
    /// It leaves an excused student, and a grade that is not among the known deliveries.
    ///
    /// # Errors
    /// The assignment's settings rule out the grades or the feedback, a grade is off its scale, or a request fails.
    pub fn plan_push(&self, grades: &[OutgoingGrade], known: &Known) -> Result<PushPlan> {
        let ledger = Ledger::new(&known.deliveries, self.check_outgoing(grades)?);
        self.api.http().settings.report(&format!("reading the grades of {}", self.name), 0, 0);
        let cells = self.api.cells()?;
        let mut plan = PushPlan { activity: self.clone(), rows: Vec::new(), cells, wanted: HashMap::new(), ledger };
        plan.add_rows(grades, &Ids::new(self, known, &BTreeMap::new()));
        plan.set_statuses();
        Ok(plan)
    }

    /// Gives the highest grade.
    fn check_outgoing(&self, grades: &[OutgoingGrade]) -> Result<f64> {
        let scale = self.usable_scale()?;
        if let Some(obstacle) = &self.abilities.grades_obstacle {
            return Err(self.unsuited("takes no grades", obstacle));
        }
        let has_feedback = grades.iter().any(|outgoing| outgoing.feedback.is_some());
        if let Some(obstacle) = self.abilities.feedback_obstacle.as_ref().filter(|_| has_feedback) {
            return Err(self.unsuited("takes no feedback", obstacle));
        }
        match grades.iter().find(|outgoing| !scale.contains(outgoing.grade)) {
            Some(OutgoingGrade { submission, grade, .. }) => {
                Err(ConnectError::Unsuited(format!("the grade {grade} of {} is outside {scale}", quoted(submission))))
            }
            None => Ok(scale.max()),
        }
    }
}

impl PushPlan {
    /// A row for each author, and for each other student who has a grade that gradus wrote.
    pub fn rows(&self) -> &[PushRow] {
        &self.rows
    }

    /// When students will see what is written, as a sentence in lower case.
    pub fn visibility(&self) -> String {
        let pending = self.rows.iter().filter(|row| row.status == Status::Pending);
        let users: HashSet<&Key> = pending.filter_map(|row| row.user.as_ref()).collect();
        let cells: Vec<&Cell> = self.cells.iter().filter(|cell| users.contains(&cell.user)).collect();
        self.activity.api.visibility(&cells)
    }

    fn add_rows(&mut self, grades: &[OutgoingGrade], ids: &Ids<'_>) {
        let mut cells: HashMap<Id, &Cell> = HashMap::new();
        for cell in &self.cells {
            cells.extend(ids.possible_authors(&cell.user).map(|author| (author, cell)));
        }
        let top = self.activity.scale.map_or(f64::INFINITY, |scale| scale.max());
        let no_place = format!("{} has no submission of theirs to grade", self.activity.platform);

        for outgoing in grades {
            let grade = hundredths(outgoing.grade).min(top);
            for author in &outgoing.authors {
                let cell = cells.get(author).copied();
                self.rows
                    .push(PushRow { now: Some(grade), ..PushRow::left(&outgoing.submission, author, cell, &no_place) });
                let feedback = outgoing.feedback.as_deref().map(with_heading);
                let wanted = Wanted { submission: outgoing.submission.clone(), grade, feedback };
                self.wanted.extend(cell.map(|cell| (cell.user.clone(), wanted)));
            }
        }
        for cell in self.cells.iter().filter(|cell| !self.wanted.contains_key(&cell.user)) {
            let Some(delivery) = self.ledger.source_of(cell) else { continue };
            if self.ledger.owner(cell) == Some(Owner::Gradus) {
                let reason = "there is no grade to send now, and the one that gradus wrote stays: remove it there";
                self.rows.push(PushRow::left(&delivery.submission, &ids.author(&cell.user), Some(cell), reason));
            }
        }
    }

    fn set_statuses(&mut self) {
        let needs = needs(&self.activity, &self.cells, &self.wanted, &self.ledger);
        for row in &mut self.rows {
            let Some((user, need)) = row.user.as_ref().and_then(|user| needs.get_key_value(user)) else { continue };
            row.status = match need {
                Ok(need) if need.is_met() => Status::Unchanged,
                Ok(_) => Status::Pending,
                Err(reason) => Status::Left(reason.clone()),
            };
            if let Ok(Need { feedback: true, .. }) = need {
                row.feedback.clone_from(&self.wanted[user].feedback);
            }
        }
    }
}

impl PushRow {
    fn left(submission: &Id, student: &Id, cell: Option<&Cell>, reason: &str) -> Self {
        Self {
            submission: submission.clone(),
            student: student.clone(),
            was: cell.and_then(|cell| cell.grade).map(hundredths),
            now: None,
            unrounded: None,
            feedback: None,
            status: Status::Left(reason.to_owned()),
            user: cell.map(|cell| cell.user.clone()),
        }
    }
}
