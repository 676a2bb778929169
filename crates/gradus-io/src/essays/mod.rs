//! Essays, the teacher's grades of some, and the course material.

mod bundle;
mod document;
mod names;
mod pdf;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use gradus_core::Scale;

pub(crate) use self::bundle::is_archive;
pub(crate) use self::document::is_document;
pub(crate) use self::names::is_named_by_platform;
pub use self::pdf::PDF_THREAD;
use crate::file::{Held, open_table};
use crate::problem::{Findings, InputError, Problem, listed, quoted};
use crate::schema::{GRADE, Schema};
use crate::{Labels, cells};

pub(crate) const ID: &[&str] =
    &["id", "essay_id", "submission", "student", "author", "name", "full_name", "username", "email", "email_address"];
const TEXT: &[&str] = &["text", "essay", "answer", "response", "body", "full_text", "essay_text", "online_text"];
const TOLERATED: &[&str] = &["grade", "assignment", "low", "high", "flags", "reason", "evidence", "reasons", "out_of"];
pub(crate) const TEXTS: Schema<2> = Schema { columns: [ID, TEXT], required: &["id", "text"], tolerated: TOLERATED };
pub(crate) const SCORED: Schema<4> =
    Schema { columns: [ID, TEXT, GRADE, &["source"]], required: &["id", "grade"], tolerated: TOLERATED };

/// The files of one essay assignment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EssaySources {
    /// Tables of `id,text`; folders or zips of documents; or documents.
    pub essays: Vec<PathBuf>,
    /// Tables of `id,text,grade`. Without a text, the id is that of one of the essays.
    pub scored: Vec<PathBuf>,
    /// Documents, or folders or zips of them.
    pub material: Vec<PathBuf>,
    /// Which column is which: `id`, `text` or `grade`, and its header in the file.
    pub columns: Vec<(String, String)>,
    /// Grades are checked against it, and percentages and labels are put on it.
    pub scale: Option<Scale>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// Those of the files that are in memory.
    pub held: Held,
}

/// One student's essay.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EssayText {
    /// Whose it is.
    pub id: String,
    /// What could be read of it.
    pub text: String,
    /// Which of its files could not be read, and why.
    pub unread: Option<String>,
    /// The teacher's.
    pub grade: Option<f64>,
}

/// The essays, and an account of what was not read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadedEssays {
    /// Those to be graded, in the order of their ids. The teacher may have graded some.
    pub essays: Vec<EssayText>,
    /// The scored essays that are not among them, likewise.
    pub others: Vec<EssayText>,
    /// All the material, with an empty line between files.
    pub material: String,
    /// The rows and files that were not used, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each column was taken for.
    pub notes: Vec<String>,
}

/// By id, each with where it came from.
type Found = BTreeMap<String, (EssayText, Problem)>;

/// As it is compared: a table and a document may break lines differently.
fn same_text(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

fn add(found: &mut Found, essay: EssayText, place: Problem, findings: &mut Findings) {
    match found.entry(essay.id.clone()) {
        Entry::Vacant(free) => drop(free.insert((essay, place))),
        Entry::Occupied(taken) => {
            let (first, Problem { file, row, .. }) = taken.get();
            let other = format!("{}{}", row.map(|row| format!("row {row} of ")).unwrap_or_default(), file.display());
            if same_text(&first.text, &essay.text) && first.grade == essay.grade {
                findings.skipped.push(Problem { message: format!("it repeats {other}"), ..place });
            } else {
                let message =
                    format!("{} has another text or grade in {other}: keep one, or change an id", quoted(&essay.id));
                findings.errors.push(Problem { message, ..place });
            }
        }
    }
}

fn essay(id: &str, text: &str) -> Result<EssayText, String> {
    let id =
        Some(cells::id(id)?).filter(|id| !id.is_empty()).ok_or("the id is empty: fill it in, or remove the row")?;
    Ok(EssayText { id: id.into_owned(), text: text.replace("\r\n", "\n"), ..EssayText::default() })
}

impl EssaySources {
    /// Reads and checks the files. A document that cannot be read is listed, and stops nothing.
    pub fn load(&self) -> Result<LoadedEssays, InputError> {
        let mut findings = Findings::reading(&self.held);
        let mut essays = self.read_essays(&mut findings);
        if let Some(path) = self.essays.first().filter(|_| essays.is_empty() && findings.errors.problems().is_empty()) {
            return Err(Problem::new(
                path,
                None,
                "it has no essay: give rows of id,text, or files of txt, md, docx or pdf",
            )
            .into());
        }
        let (mut others, mut clashes) = (Vec::new(), Vec::new());
        for (id, (scored, place)) in self.read_scored(&essays, &mut findings) {
            match essays.get_mut(&id) {
                Some((own, _)) if scored.text.is_empty() || same_text(&own.text, &scored.text) => {
                    own.grade = scored.grade
                }
                None if scored.text.is_empty() => {
                    let message =
                        format!("{} has no text, here or among the essays: give it, or correct the id", quoted(&id));
                    findings.skipped.push(Problem { message, ..place });
                }
                own => {
                    clashes.extend(own.map(|_| id));
                    others.push(scored);
                }
            }
        }
        if !clashes.is_empty() {
            let ids = listed(clashes);
            findings
                .warnings
                .push(format!("these ids are also scored, but with another text, so that grade is not given: {ids}"));
        }
        let material = self.read_material(&mut findings);
        findings.errors.unless_empty()?;
        let Findings { skipped, warnings, notes, .. } = findings;
        Ok(LoadedEssays {
            essays: essays.into_values().map(|found| found.0).collect(),
            others,
            material,
            skipped,
            warnings,
            notes,
        })
    }

    fn is_bundle(&self, path: &Path) -> bool {
        self.held.is_folder(path) || is_archive(path, &self.held)
    }

    fn read_essays(&self, findings: &mut Findings) -> Found {
        let (mut found, mut bundles, mut singles) = (Found::new(), Vec::new(), Vec::new());
        for path in &self.essays {
            // A spreadsheet saves tab-separated text as .txt.
            let is_table = || {
                let table = open_table(path, |_| true, &mut Findings::reading(&self.held));
                document::ending(path) == "txt" && table.is_ok_and(|text| TEXTS.fits(&text, &self.columns))
            };
            if self.is_bundle(path) {
                bundles.extend(findings.check(bundle::members(path, &self.held)));
            } else if is_document(path) && self.held.open(path).is_ok() && !is_table() {
                singles.push(bundle::single(path, path.to_string_lossy().replace('\\', "/"), &self.held));
            } else {
                TEXTS.read_file(path, &self.columns, findings, |row, [id, text], findings| {
                    add(&mut found, essay(id, text)?, Problem::new(path, row, ""), findings);
                    Ok(())
                });
            }
        }
        for members in bundles.into_iter().chain([singles]) {
            // The material and the scores may lie in the essays' folder.
            let is_essay = |member: &bundle::Member| {
                !self.material.iter().chain(&self.scored).any(|path| is_same(path, &member.shown))
            };
            for (essay, place) in bundle::essays(members.into_iter().filter(is_essay).collect(), findings) {
                add(&mut found, essay, place, findings);
            }
        }
        found
    }

    fn read_scored(&self, essays: &Found, findings: &mut Findings) -> Found {
        let mut found = Found::new();
        for path in &self.scored {
            SCORED.read_file(path, &self.columns, findings, |row, [id, text, grade, source], findings| {
                let (mut scored, place) = (essay(id, text)?, |message: &str| Problem::new(path, row, message));
                // Our own grades.csv may come back here, and its suggestions are not the teacher's.
                if ["model", "published", "none"].iter().any(|ours| source.eq_ignore_ascii_case(ours)) {
                    findings.skipped.push(place(&format!("its source is {}, not `teacher`", quoted(source))));
                    return Ok(());
                }
                scored.grade = self.grade(grade)?;
                match scored.grade {
                    Some(_) => add(&mut found, scored, place(""), findings),
                    None if essays.contains_key(&scored.id) => {}
                    None => findings.skipped.push(place("it has no grade")),
                }
                Ok(())
            });
        }
        found
    }

    fn grade(&self, cell: &str) -> Result<Option<f64>, String> {
        let Some(number) = cells::grade(cell, self.labels.as_ref())? else { return Ok(None) };
        let grade = match self.scale.or_else(|| self.labels.as_ref()?.own_scale()) {
            Some(scale) => number.on(scale),
            None if number.is_share => {
                return Err("a percentage or a fraction needs the scale: give --scale MIN..MAX".to_owned());
            }
            None => number.value,
        };
        match self.scale.filter(|scale| !scale.contains(grade)) {
            Some(scale) => {
                Err(format!("grade {grade} is outside {scale}: correct that cell, or give the right --scale"))
            }
            None => Ok(Some(crate::tidy(grade))),
        }
    }

    /// In the order of their names, so that the order of the files changes nothing.
    fn read_material(&self, findings: &mut Findings) -> String {
        let mut texts = Vec::new();
        for path in &self.material {
            let members = if self.is_bundle(path) {
                findings.check(bundle::members(path, &self.held)).unwrap_or_default()
            } else {
                vec![bundle::single(path, String::new(), &self.held)]
            };
            for bundle::Member { shown, text, .. } in members {
                match text {
                    Ok(text) if text.contains(char::is_alphanumeric) => texts.push((shown, text.trim().to_owned())),
                    Ok(_) => findings.warn(&shown, "this material is empty"),
                    Err(why) if shown == *path => findings.errors.push(Problem::new(path, None, why)),
                    Err(why) => findings.skipped.push(Problem::new(&shown, None, why)),
                }
            }
        }
        texts.sort();
        texts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n\n")
    }
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
