//! A change that has been worked out and checked, and not yet made.

use std::fmt::{self, Write};
use std::sync::Arc;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_store::{Entry, NewEntry, Revision};
use sha2::{Digest, Sha256};

use crate::change::{self, GradeChange};
use crate::error::Result;
use crate::state::{self, State};

/// What a change would do. [`Course::apply`](crate::Course::apply) then does exactly that, or nothing.
#[derive(Clone)]
pub struct Plan {
    /// The revision that it was worked out from.
    basis: Revision,
    entries: Vec<NewEntry>,
    after: Arc<State>,
    changes: Vec<GradeChange>,
    diagnostics: Vec<Diagnostic>,
    objection: Option<String>,
}

impl Plan {
    /// A plan that changes nothing yet.
    pub(crate) fn new(state: &Arc<State>) -> Self {
        Self {
            basis: state.revision(),
            entries: Vec::new(),
            after: Arc::clone(state),
            changes: Vec::new(),
            diagnostics: Vec::new(),
            objection: None,
        }
    }

    /// A plan of one entry.
    pub(crate) fn of(state: &Arc<State>, entry: NewEntry) -> Result<Self> {
        let mut plan = Self::new(state);
        plan.push(entry)?;
        Ok(plan)
    }

    /// Adds an entry, and fills in its history. The plan's changes are those of its last entry.
    pub(crate) fn push(&mut self, mut entry: NewEntry) -> Result<()> {
        let before = Arc::clone(&self.after);
        let tentative = Entry::tentative(before.revision() + 1, &entry);
        let after = before.followed_by([tentative.clone()]);
        // A decision about one submission has been checked on its own, and a large class should not wait for more.
        if entry.decision.work().is_none() {
            state::check(&after)?;
        }
        entry.history = change::history_of(&tentative, &before, &after);
        self.changes = change::largest_first(&entry.history, &[&after, &before]);
        self.diagnostics.extend(steps_that_no_longer_fit(&before, &after));
        self.entries.push(entry);
        self.after = Arc::new(after);
        Ok(())
    }

    pub(crate) fn remark(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn object(&mut self, objection: String) {
        self.objection = Some(objection);
    }

    pub(crate) fn basis(&self) -> Revision {
        self.basis
    }

    pub(crate) fn entries(&self) -> &[NewEntry] {
        &self.entries
    }

    /// The course as it would be.
    pub(crate) fn after(&self) -> &Arc<State> {
        &self.after
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every grade of the teacher's and every published grade that would change, the largest change first.
    pub fn changes(&self) -> &[GradeChange] {
        &self.changes
    }

    /// Whether it bears on a grade that a student has seen, so that the teacher should be asked first.
    pub fn touches_published(&self) -> bool {
        self.changes.iter().any(GradeChange::is_of_published_grade)
    }

    /// What else the teacher should know before saying yes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Why the change may harm students. A front shows it, and applies the plan only once the teacher has accepted it.
    pub fn objection(&self) -> Option<&str> {
        self.objection.as_deref()
    }

    /// A short text that is the same for two plans only if they do the same.
    ///
    /// A front that shows a preview in one request and applies it in the next compares the two plans by this. It is not
    /// stable between versions of gradus.
    pub fn fingerprint(&self) -> String {
        let mut hasher = TextHasher(Sha256::new());
        for NewEntry { decision, history, .. } in &self.entries {
            // Writing to a hasher cannot fail.
            let _ = write!(hasher, "{decision:?}{history:?}");
        }
        format!("{:x}", hasher.0.finalize())
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("basis", &self.basis).field("changes", &self.changes).finish_non_exhaustive()
    }
}

struct TextHasher(Sha256);

impl Write for TextHasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

/// A warning for each assignment whose new scale is too small for its rounding step.
fn steps_that_no_longer_fit(before: &State, after: &State) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for old in before.assignments() {
        let Some(new) = after.by_key(old.heading.key).filter(|new| new.scale() != old.scale()) else { continue };
        if let (Some(step), None) = (old.heading.step, new.heading.step) {
            let name = quoted(&new.heading.name);
            let message = format!("a step of {step} does not fit {}, so {name} is no longer rounded", new.scale());
            warnings.push(Diagnostic::warning(Kind::Step, message));
        }
    }
    warnings
}
