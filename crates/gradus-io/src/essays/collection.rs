//! Essays by id, each once.

use std::collections::BTreeMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, quoted};
use gradus_core::records::{Id, Person, Work};

use crate::findings::Findings;

pub(super) struct Essay {
    pub id: Id,
    pub work: Work,
    /// The teacher's.
    pub grade: Option<f64>,
    pub comment: String,
    pub author: Person,
    pub place: Place,
}

impl Essay {
    pub fn new(id: Id, work: Work, place: Place) -> Self {
        Self { id, work, grade: None, comment: String::new(), author: Person::default(), place }
    }

    /// A table and a document may break lines differently, so only the words are compared.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.work.text.split_whitespace().eq(other.work.text.split_whitespace())
    }
}

pub(super) type Essays = BTreeMap<Id, Essay>;

/// Adds an essay. A second one of the same id is skipped if it says the same, and an error if it does not.
pub(super) fn add(essays: &mut Essays, essay: Essay, findings: &mut Findings) {
    let Some(first) = essays.get(&essay.id) else {
        essays.insert(Id::clone(&essay.id), essay);
        return;
    };
    let row = first.place.row.map(|row| format!("row {row} of ")).unwrap_or_default();
    let there = format!("{row}{}", first.place.file.display());
    let diagnostic = if first.has_text_of(&essay) && first.grade == essay.grade {
        Diagnostic::skipped(Kind::Superseded, format!("it repeats {there}"))
    } else {
        Diagnostic::error(Kind::Contradiction, format!("{} has another text or grade in {there}", quoted(&essay.id)))
            .with_advice("keep one, or change an id")
    };
    findings.add(diagnostic.at(essay.place));
}
