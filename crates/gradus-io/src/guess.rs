//! What a file is for, where nobody has said.

use std::collections::HashSet;
use std::path::Path;

use crate::file::{self, Document, Held, Text};
use crate::problem::Findings;
use crate::schema::{ASSIGNMENT, GRADE, Schema};
use crate::{Sources, essays, formats};

/// The part that a file plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Peer reviews, as a table or an export.
    Reviews,
    /// The teacher's grades.
    Grades,
    /// Each assignment's scale.
    Scales,
    /// Everyone in the course.
    Roster,
    /// Essays, as a table, a zip or one document.
    Essays,
    /// A table of essays, some or all with the teacher's grade.
    ScoredEssays,
    /// What essays are written about.
    Material,
}

/// Reviews whose column of graders was not recognised grade each submission several times.
fn grades_each_once(text: &Text) -> bool {
    let schema = Schema { columns: [ASSIGNMENT, essays::ID, GRADE], required: &["id", "grade"], tolerated: &[] };
    let mut works = Vec::new();
    schema.read(text, &[], &mut Findings::default(), |_, [assignment, id, _], _| {
        works.push([assignment, id].map(str::to_owned));
        Ok(())
    });
    schema.fits(text, &[]) && 4 * works.iter().collect::<HashSet<_>>().len() >= 3 * works.len()
}

impl Held {
    fn first_table(&self, path: &Path) -> Option<Text> {
        file::open_table(path, |_| true, &mut Findings::reading(self)).ok()
    }

    /// A guess, for a person to confirm. What is not recognised is taken for reviews, whose reader says what it lacks.
    pub fn guess(&self, path: &Path) -> Content {
        let by_name = || match essays::is_named_by_platform(path) {
            true => Content::Essays,
            false => Content::Material,
        };
        let text = match file::open(path, self) {
            Ok(Document::Backup(_) | Document::Markup(_)) => return Content::Reviews,
            _ if essays::is_archive(path, self) => return Content::Essays,
            _ => self.first_table(path),
        };
        let has = |text: &Text, wanted: &str| {
            text.find(|row| row.names().iter().any(|name| name == wanted).then_some(())).is_some()
        };
        match text {
            Some(text) if formats::holds_reviews(&text, &Sources::default()) => Content::Reviews,
            Some(text) if essays::TEXTS.fits(&text, &[]) && essays::SCORED.fits(&text, &[]) => Content::ScoredEssays,
            Some(text) if essays::TEXTS.fits(&text, &[]) => Content::Essays,
            Some(text) if has(&text, "max") && has(&text, "assignment") => Content::Scales,
            Some(text) if grades_each_once(&text) => Content::Grades,
            Some(text) if has(&text, "group") => Content::Roster,
            _ if essays::is_document(path) => by_name(),
            _ => Content::Reviews,
        }
    }

    /// What may be a table's headers: the first row that is as wide as any near the top. Empty for other files.
    pub fn headers(&self, path: &Path) -> Vec<String> {
        let mut widest = Vec::new();
        let mut consider = |row: &file::Records<'_>| {
            if row.cells().filter(|cell| !cell.is_empty()).count() > widest.len()
                && row.cells().all(|cell| cell.len() < 200)
            {
                widest = row.cells().filter(|cell| !cell.is_empty()).map(str::to_owned).collect();
            }
            None::<()>
        };
        if let Some(text) = self.first_table(path) {
            text.find(&mut consider);
        }
        widest
    }
}
