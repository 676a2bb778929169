//! What a file is for and what is in it, for a person who is to say how to read it.

use std::collections::HashSet;
use std::path::Path;

use crate::file::{self, Cursor, Document, Held, RawTable};
use crate::findings::Findings;
use crate::options::{Content, ReadOptions};
use crate::people::is_about_person;
use crate::scales::SCALES;
use crate::schema::{ASSIGNMENT, CRITERION, GRADE, Schema};
use crate::term::adjustments::ADJUSTMENTS;
use crate::term::rubric::RUBRIC;
use crate::{essays, formats, gradebook};

/// A table of the teacher's grades has at least this many different submissions, or criteria of them, a row.
/// Chosen by hand.
const MIN_DISTINCT_SHARE: f64 = 0.75;

/// Reviews whose column of graders was not recognised grade each submission several times.
fn grades_each_once(table: &RawTable) -> bool {
    let schema =
        Schema { columns: [ASSIGNMENT, essays::ID, GRADE, CRITERION], required: &["id", "grade"], tolerated: &[] };
    let mut rows = 0;
    let mut works = HashSet::new();
    schema.read(table, &[], &mut Findings::default(), |_, [assignment, id, _, criterion], _| {
        rows += 1;
        works.insert([assignment, id, criterion].map(str::to_owned));
        Ok(())
    });
    schema.fits(table, &[]) && works.len() as f64 >= MIN_DISTINCT_SHARE * f64::from(rows)
}

/// Whether it is a gradebook, or has a header with `group` or with only columns that say who someone is.
fn is_roster(table: &RawTable) -> bool {
    let is_header = |row: &Cursor<'_>| {
        let mut names = row.names();
        names.retain(|name| !name.is_empty());
        let is_about_people = names.len() >= 2 && names.iter().all(|name| is_about_person(name));
        (is_about_people || names.iter().any(|name| name == "group")).then_some(())
    };
    table.find(is_header).is_some() || gradebook::is_gradebook(table)
}

fn content_of(table: &RawTable) -> Option<Content> {
    if formats::surely_holds_reviews(table) {
        Some(Content::Reviews)
    } else if ADJUSTMENTS.fits(table, &[]) && !grades_each_once(table) {
        Some(Content::Adjustments)
    } else if RUBRIC.fits(table, &[]) && !essays::SCORED.fits(table, &[]) {
        Some(Content::Rubric)
    } else if essays::TEXTS.fits(table, &[]) {
        Some(if essays::SCORED.fits(table, &[]) { Content::ScoredEssays } else { Content::Essays })
    } else if SCALES.fits(table, &[]) {
        Some(Content::Scales)
    } else if grades_each_once(table) {
        Some(Content::Grades)
    } else if formats::holds_reviews(table, &ReadOptions::default()) {
        Some(Content::Reviews)
    } else {
        is_roster(table).then_some(Content::Roster)
    }
}

impl Held {
    /// The sheet of this name, or the file's only table.
    fn table(&self, path: &Path, sheet: Option<&str>) -> Option<RawTable> {
        file::open_table(path, self, sheet, |_| true, &mut Findings::default()).ok()
    }

    /// A guess, for a person to confirm. What is not recognised is taken for reviews, whose reader says what it lacks.
    pub fn guess(&self, path: &Path) -> Content {
        self.guess_sheet(path, None)
    }

    /// The [`guess`](Self::guess) for one sheet of a workbook.
    pub fn guess_sheet(&self, path: &Path, sheet: Option<&str>) -> Content {
        if matches!(file::open(path, self), Ok(Document::Backup(_) | Document::Markup(_))) {
            return Content::Reviews;
        }
        if essays::is_archive(path, self) {
            return Content::Essays;
        }
        match self.table(path, sheet).as_ref().and_then(content_of) {
            Some(content) => content,
            None if !essays::is_document(path) => Content::Reviews,
            None if essays::is_named_by_platform(path) => Content::Essays,
            None => Content::Material,
        }
    }

    /// The names of a workbook's sheets that are not empty. Other files have none.
    pub fn sheets(&self, path: &Path) -> Vec<String> {
        let Ok(Document::Tables(sheets)) = file::open(path, self) else { return Vec::new() };
        sheets.into_iter().map(|(name, _)| name).filter(|name| !name.is_empty()).collect()
    }

    /// The names of the files in a zip of documents, in text order. Other files have none.
    pub fn members(&self, path: &Path) -> Vec<String> {
        essays::member_names(path, self)
    }

    /// The bytes of one of those [`members`](Self::members). Nothing if there is none, or it is over 64 MiB.
    pub fn member(&self, path: &Path, name: &str) -> Option<Vec<u8>> {
        essays::member_bytes(path, self, name)
    }

    /// What may be a table's headers: the first row that is as wide as any near the top. Empty for other files.
    pub fn headers(&self, path: &Path) -> Vec<String> {
        self.headers_of(path, None)
    }

    /// The [`headers`](Self::headers) of one sheet of a workbook.
    pub fn headers_of(&self, path: &Path, sheet: Option<&str>) -> Vec<String> {
        self.table(path, sheet).map(|table| table.likely_headers()).unwrap_or_default()
    }
}
