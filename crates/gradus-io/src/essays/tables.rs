//! Tables of essays, with or without the teacher's grades.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, Remedy};
use gradus_core::records::{Person, Work};
use gradus_core::rounding::tidy;

use super::collection::{Essay, Essays, add};
use super::sources::EssaySources;
use crate::cells;
use crate::findings::{Findings, in_row};
use crate::formats::not_the_teachers;
use crate::schema::{ADDRESS, COMMENT, GRADE, NAME, Schema};

pub(crate) const ID: &[&str] =
    &["id", "essay_id", "submission", "student", "author", "name", "full_name", "username", "email", "email_address"];
const TEXT: &[&str] = &["text", "essay", "answer", "response", "body", "full_text", "essay_text", "online_text"];
pub(super) const TOLERATED: &[&str] =
    &["grade", "assignment", "low", "high", "flags", "reason", "evidence", "reasons", "out_of", "participants"];
/// The sources in gradus's own table of grades that are not the teacher.
const OTHER_SOURCES: [&str; 3] = ["model", "published", "none"];

pub(crate) const TEXTS: Schema<4> =
    Schema { columns: [ID, TEXT, NAME, ADDRESS], required: &["id", "text"], tolerated: TOLERATED };
pub(crate) const SCORED: Schema<7> = Schema {
    columns: [ID, TEXT, GRADE, &["source"], COMMENT, NAME, ADDRESS],
    required: &["id", "grade"],
    tolerated: TOLERATED,
};

fn essay_in_row(id: &str, text: &str, place: Place) -> Result<Essay, Diagnostic> {
    let id = cells::id(id)?;
    if id.is_empty() {
        return Err(Diagnostic::error(Kind::Missing, "the id is empty").with_advice("fill it in, or remove the row"));
    }
    Ok(Essay::new(id.into(), Work::new(text.replace("\r\n", "\n")), place))
}

fn person(id: &str, name: &str, address: &str) -> Person {
    let mut person = Person::default();
    person.name = Some(cells::one_line(cells::unguarded(name))).filter(|name| !name.is_empty() && name != id);
    person.address = Some(address.to_lowercase()).filter(|address| cells::is_address(address));
    person
}

impl EssaySources {
    pub(super) fn read_table_of_texts(&self, path: &Path, essays: &mut Essays, findings: &mut Findings) {
        TEXTS.read_file(
            path,
            &self.held,
            &self.options_for(path),
            findings,
            |row, [id, text, name, address], findings| {
                let mut essay = essay_in_row(id, text, in_row(path, row))?;
                essay.author = person(id, name, address);
                add(essays, essay, findings);
                Ok(())
            },
        );
    }

    /// The rows that have a grade of the teacher's. A row without is listed as skipped, unless it is among `essays`.
    pub(super) fn read_scored(&self, essays: &Essays, findings: &mut Findings) -> Essays {
        let mut scored = Essays::new();
        for path in &self.scored {
            SCORED.read_file(path, &self.held, &self.options_for(path), findings, |row, cells, findings| {
                let [id, text, grade, source, comment, name, address] = cells;
                let mut essay = essay_in_row(id, text, in_row(path, row))?;
                if OTHER_SOURCES.iter().any(|other| source.eq_ignore_ascii_case(other)) {
                    findings.add(not_the_teachers(path, row, source));
                    return Ok(());
                }
                essay.grade = self.parse_grade(grade)?;
                essay.comment = cells::unguarded(comment).to_owned();
                essay.author = person(id, name, address);
                if essay.grade.is_some() {
                    add(&mut scored, essay, findings);
                } else if !essays.contains_key(&essay.id) {
                    findings.add(Diagnostic::skipped(Kind::NoGrade, "it has no grade").at(essay.place));
                }
                Ok(())
            });
        }
        scored
    }

    fn parse_grade(&self, cell: &str) -> Result<Option<f64>, Diagnostic> {
        let Some(number) = cells::grade(cell, self.labels.as_ref())? else { return Ok(None) };
        let grade = match self.scale.or_else(|| self.labels.as_ref()?.own_scale()) {
            Some(scale) => number.on(scale),
            None if number.needs_scale() => return Err(cells::missing_scale()),
            None => number.value,
        };
        if let Some(scale) = self.scale.filter(|scale| !scale.contains(grade)) {
            let error = Diagnostic::error(Kind::OffScale, format!("grade {grade} is outside {scale}"));
            return Err(error.with_advice("correct that cell").with_remedy(Remedy::GiveScale));
        }
        Ok(Some(tidy(grade)))
    }
}
