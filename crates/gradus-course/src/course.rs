//! A course on disk: opening it, reading it, and applying a plan to it.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use gradus_core::Records;
use gradus_core::records::{Id, Submission};
use gradus_store::{Action, LogLine, Revision, Store};

use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// The longest reason that the teacher can give for a decision, in characters.
const MAX_REASON_CHARS: usize = 2000;

/// A course's imported files and the teacher's decisions, of which none is ever overwritten.
///
/// A change that can move many grades comes in two steps: a `plan_…` method says what it would do, and
/// [`apply`](Self::apply) does it. Each change is one transaction, and is on the disk when its call returns. Several
/// programs may have the course open.
pub struct Course {
    store: Store,
    who: String,
    /// The assistant who makes the changes, if it is not the teacher.
    assistant: Option<Id>,
    /// The state when the file was last read.
    cached_state: RefCell<Arc<State>>,
}

impl Course {
    /// Whether this is a course's folder.
    pub fn is_in(folder: &Path) -> bool {
        Store::is_in(folder)
    }

    /// Opens a course that exists. One of an earlier format is copied, and then migrated.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::new(Store::open(folder)?))
    }

    /// Opens a course, or starts an empty one.
    pub fn create(folder: &Path) -> Result<Self> {
        let name = folder.file_name().map(|name| name.to_string_lossy());
        if let Some(name) = name.filter(|name| cfg!(windows) && !gradus_io::is_portable_name(name)) {
            return Err(CourseError::Refused(format!("Windows allows no folder called {name}: choose another name")));
        }
        Ok(Self::new(Store::create(folder)?))
    }

    fn new(store: Store) -> Self {
        Self { store, who: "teacher".to_owned(), assistant: None, cached_state: RefCell::default() }
    }

    /// Opens the course once more, under the same name in the log, for work on another thread.
    pub fn reopen(&self) -> Result<Self> {
        Ok(Self { who: self.who.clone(), assistant: self.assistant.clone(), ..Self::open(self.folder())? })
    }

    /// Sets the name that the log gives to later changes.
    pub fn sign_as(&mut self, who: &str) {
        who.clone_into(&mut self.who);
    }

    /// Makes later changes an assistant's, or with nothing the teacher's again. An assistant can only grade work that
    /// nobody else has graded, give second marks, and take their own back.
    pub fn act_as(&mut self, assistant: Option<&str>) {
        self.assistant = assistant.map(Id::from);
    }

    pub(crate) fn acting_assistant(&self) -> Option<&Id> {
        self.assistant.as_ref()
    }

    /// Where it is kept.
    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    /// The number of the last change. It rises with every change, by whichever program.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.store.revision()?)
    }

    /// Everything that grading starts from: the imports, with the typed grades, published grades and steps in them.
    pub fn records(&self) -> Result<Records> {
        Ok(self.state()?.records())
    }

    /// One submission as [`records`](Self::records) has it, or nothing if the course has no such one.
    pub fn submission(&self, assignment: &str, submission: &str) -> Result<Option<Submission>> {
        let state = self.state()?;
        Ok(state.by_name(assignment).and_then(|assignment| assignment.submission(submission)))
    }

    /// What to call a submission: by its authors' names, where they are known.
    pub fn title(&self, assignment: &str, submission: &str) -> Result<String> {
        let state = self.state()?;
        let work = state.require_work(assignment, submission)?;
        Ok(state.title(&work).unwrap_or_else(|| submission.to_owned()))
    }

    /// The text of a submission, if the course has it.
    pub fn text(&self, assignment: &str, submission: &str) -> Result<Option<String>> {
        let work = self.submission(assignment, submission)?.and_then(|submission| submission.work);
        Ok(work.map(|work| work.text.to_string()))
    }

    /// Makes a planned change, with the teacher's reason for it, and returns the new revision.
    ///
    /// # Errors
    /// [`CourseError::Conflict`] if the course has changed since the plan was made.
    pub fn apply(&self, plan: &Plan, reason: &str) -> Result<Revision> {
        if reason.chars().count() > MAX_REASON_CHARS {
            return Err(CourseError::Refused(format!("a note may have {MAX_REASON_CHARS} characters: shorten it")));
        }
        self.store.transaction(|| {
            let mut revision = self.store.revision()?;
            if revision != plan.basis() {
                return Err(CourseError::changed_meanwhile());
            }
            for entry in plan.entries() {
                let mut entry = entry.clone();
                self.check_entry_allowed(&entry.decision)?;
                reason.trim().clone_into(&mut entry.line.reason);
                revision = self.store.append(&entry)?;
            }
            Ok(revision)
        })
    }

    /// Plans and applies a change while no other program can make one.
    pub(crate) fn decide(&self, reason: &str, plan: impl FnOnce(&Arc<State>) -> Result<Plan>) -> Result<Revision> {
        self.store.transaction(|| {
            let plan = plan(&self.state()?)?;
            self.apply(&plan, reason)
        })
    }

    /// The present state, with whatever other programs have added.
    pub(crate) fn state(&self) -> Result<Arc<State>> {
        let mut cached = self.cached_state.borrow_mut();
        let later = self.store.entries_after(cached.revision())?;
        if !later.is_empty() {
            *cached = Arc::new(cached.followed_by(later));
        }
        Ok(Arc::clone(&cached))
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// A signed line for the log. The assignment's name is empty for a decision about the whole course.
    pub(crate) fn log_line(&self, action: Action, assignment: &str) -> LogLine {
        let mut line = LogLine::new(self.assistant.as_deref().unwrap_or(&self.who), action);
        assignment.clone_into(&mut line.assignment);
        line
    }
}

impl fmt::Debug for Course {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Course").field("folder", &self.folder()).field("who", &self.who).finish_non_exhaustive()
    }
}
