//! Reads the files of an essay assignment, from the first byte to the records.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{Assignment, Person, ScoredExample, StaffGrade};
use gradus_core::{Diagnostic, Records, Scales};

use super::bundle::{self, Member, is_archive};
use super::collection::{Essay, Essays, add};
use super::document::{self, is_document};
use super::owners::essays_of;
use super::sources::EssaySources;
use super::tables::TEXTS;
use crate::error::InputError;
use crate::file::open_table;
use crate::findings::{Findings, in_file};
use crate::options::Content;
use crate::people::Aliases;
use crate::sources::Reading;
use crate::usual_scales;

/// The documents among the sources, by the part that they play.
#[derive(Default)]
struct Documents {
    /// Whose a document is shows only beside the others of its folder or zip, so each has a list of its own.
    essays: Vec<Vec<Member>>,
    material: Vec<Member>,
}

impl EssaySources {
    /// Reads and checks the files. A document that cannot be read is listed, and stops nothing.
    ///
    /// The records have one assignment, with no name. Scored essays that are not among the essays are its examples.
    pub fn read(&self) -> Result<Reading, InputError> {
        let mut findings = Findings::default();
        let mut essays = Essays::new();
        let documents = self.read_files(&mut essays, &mut findings);
        for members in documents.essays {
            for essay in essays_of(members, &mut findings) {
                add(&mut essays, essay, &mut findings);
            }
        }
        let has_nothing = essays.is_empty() && !findings.has_errors();
        if let Some(path) = self.essays.first().filter(|path| has_nothing && !self.is_all_material(path)) {
            let error = Diagnostic::error(Kind::Missing, "it has no essay").at(in_file(path));
            return Err(error.with_advice("give rows of id,text, or files of txt, md, docx or pdf").into());
        }

        let mut assignment = Assignment::default();
        assignment.has_essays = true;
        assignment.scales = self.scale.map(Scales::from);
        let scored = self.read_scored(&essays, &mut findings);
        findings.check_choices();
        if self.scale.is_none() {
            refuse_odd_grades(&scored, &mut findings);
        }
        assignment.examples = give_grades(scored, &mut essays, &mut findings);
        self.join_to_known_people(&mut essays, &mut findings);
        assignment.material = texts_of(documents.material, &self.material, &mut findings);
        assignment.model_answer = self.read_model_answer(&mut findings);
        let is_known =
            |id: &str| essays.contains_key(id) || assignment.examples.iter().any(|example| &*example.id == id);
        assignment.opinions = self.read_opinions(is_known, &mut findings);

        let used = essays.len() + assignment.examples.len();
        Ok(Reading { records: records_of(assignment, essays), diagnostics: findings.finish()?, used })
    }

    fn read_model_answer(&self, findings: &mut Findings) -> Option<Arc<str>> {
        let path = self.model_answer.as_ref()?;
        let text = Member::of_file(path, String::new(), &self.held).text.and_then(|text| {
            let empty = || {
                Diagnostic::error(Kind::Missing, "the model answer is empty")
                    .with_advice("write it, or leave the file out")
            };
            text.contains(char::is_alphanumeric).then(|| text.trim().into()).ok_or_else(empty)
        });
        findings.check(text.map_err(|error| error.at(in_file(path))))
    }

    /// A platform's zip goes by names, where its reviews may go by addresses.
    fn join_to_known_people(&self, essays: &mut Essays, findings: &mut Findings) {
        let aliases = Aliases::of(self.known_people.keys().map(|id| &**id), self.known_people.iter());
        for id in essays.keys().cloned().collect::<Vec<_>>() {
            match aliases.resolve(&id) {
                Ok(Some(known)) if !essays.contains_key(known) => {
                    let renamed = essays.remove(&id).map(|essay| Essay { id: known.into(), ..essay });
                    essays.extend(renamed.map(|essay| (Arc::clone(&essay.id), essay)));
                }
                Ok(_) => {}
                Err(doubt) => findings.add(Diagnostic::warning(Kind::Identity, doubt.message)),
            }
        }
    }

    fn is_bundle(&self, path: &Path) -> bool {
        self.held.is_folder(path) || is_archive(path, &self.held)
    }

    /// A spreadsheet saves tab-separated text as .txt, and that is no document.
    fn is_essay_document(&self, path: &Path) -> bool {
        let is_table = || {
            let table = open_table(path, &self.held, None, |_| true, &mut Findings::default());
            table.is_ok_and(|table| TEXTS.fits(&table, &self.options_for(path).columns))
        };
        is_document(path) && self.held.open(path).is_ok() && !(document::ending(path) == "txt" && is_table())
    }

    /// What the caller says that a member of a folder or a zip is.
    fn content_of(&self, bundle: &Path, member: &str) -> Option<Content> {
        self.file_options.get(bundle)?.members.get(member).copied()
    }

    fn is_all_material(&self, path: &Path) -> bool {
        let names = bundle::member_names(path, &self.held);
        !names.is_empty() && names.iter().all(|name| self.content_of(path, name) == Some(Content::Material))
    }

    /// Adds the essays that are in tables, and gives the documents.
    fn read_files(&self, essays: &mut Essays, findings: &mut Findings) -> Documents {
        let mut documents = Documents::default();
        let mut loose_essays = Vec::new();
        for path in &self.essays {
            if self.is_bundle(path) {
                self.read_bundle(path, Content::Essays, &mut documents, findings);
            } else if self.is_essay_document(path) {
                loose_essays.push(Member::of_file(path, path.to_string_lossy().replace('\\', "/"), &self.held));
            } else {
                self.read_table_of_texts(path, essays, findings);
            }
        }
        documents.essays.push(loose_essays);
        // The material and the scores may lie in the essays' folder.
        for members in &mut documents.essays {
            members.retain(|member| {
                let others = self.material.iter().chain(&self.scored);
                !others.chain(&self.model_answer).chain(&self.opinion).any(|path| is_same_file(path, &member.path))
            });
        }
        for path in &self.material {
            if self.is_bundle(path) {
                self.read_bundle(path, Content::Material, &mut documents, findings);
            } else {
                documents.material.push(Member::of_file(path, String::new(), &self.held));
            }
        }
        documents
    }

    /// `content` is what its members are, unless the caller says otherwise of one.
    fn read_bundle(&self, path: &Path, content: Content, documents: &mut Documents, findings: &mut Findings) {
        let members = findings.check(bundle::members(path, &self.held)).unwrap_or_default();
        let is_material = |member: &Member| self.content_of(path, &member.name).unwrap_or(content) == Content::Material;
        let (material, essays): (Vec<Member>, Vec<Member>) = members.into_iter().partition(is_material);
        documents.material.extend(material);
        documents.essays.push(essays);
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The scorer takes its scale from the teacher's grades, so one slip would set it.
fn refuse_odd_grades(scored: &Essays, findings: &mut Findings) {
    let grades: Vec<f64> = scored.values().filter_map(|essay| essay.grade).collect();
    let Some(ordinary) = usual_scales::without_typos(&grades) else { return };
    for essay in scored.values() {
        if let Some(grade) = essay.grade.filter(|&grade| !ordinary.contains(grade)) {
            findings.add(usual_scales::typo(grade, ordinary).at(essay.place.clone()));
        }
    }
}

/// Gives the essays their grades, and returns the scored essays that are not among them.
fn give_grades(scored: Essays, essays: &mut Essays, findings: &mut Findings) -> Vec<ScoredExample> {
    let mut examples = Vec::new();
    let mut clashing_ids = Vec::new();
    for (id, scored) in scored {
        let has_text = !scored.work.text.is_empty();
        match essays.get_mut(&id) {
            Some(essay) if !has_text || essay.has_text_of(&scored) => {
                essay.grade = scored.grade;
                essay.comment = scored.comment;
                essay.author.update(&scored.author);
                essay.place = scored.place;
            }
            None if !has_text => {
                let reason = Diagnostic::skipped(
                    Kind::Missing,
                    format!("{} has no text, here or among the essays", quoted(&id)),
                );
                findings.add(reason.at(scored.place).with_advice("give it, or correct the id"));
            }
            namesake => {
                clashing_ids.extend(namesake.map(|_| Arc::clone(&id)));
                examples.extend(scored.grade.map(|grade| ScoredExample::new(id, scored.work.text, grade)));
            }
        }
    }
    if !clashing_ids.is_empty() {
        let ids = listed(clashing_ids);
        let message = format!("these ids are also scored, but with another text, so that grade is not given: {ids}");
        findings.add(Diagnostic::warning(Kind::Identity, message));
    }
    examples
}

/// In the order of their paths, so that the order of the files changes nothing. A file that the caller has `named`
/// must be readable.
fn texts_of(mut material: Vec<Member>, named: &[PathBuf], findings: &mut Findings) -> Vec<Arc<str>> {
    material.sort_by(|a, b| a.path.cmp(&b.path));
    let mut texts = Vec::new();
    for Member { path, text, .. } in material {
        match text {
            Ok(text) if text.contains(char::is_alphanumeric) => texts.push(text.trim().into()),
            Ok(_) => findings.add(Diagnostic::warning(Kind::Missing, "this material is empty").at(in_file(&path))),
            Err(error) if named.contains(&path) => findings.add(error.at(in_file(&path))),
            Err(error) => findings.skip(error.at(in_file(&path))),
        }
    }
    texts
}

fn records_of(mut assignment: Assignment, essays: Essays) -> Records {
    let mut records = Records::default();
    for Essay { id, work, grade, comment, author, place } in essays.into_values() {
        if author != Person::default() {
            records.people.insert(Arc::clone(&id), author);
        }
        let submission = assignment.submission_mut(id);
        submission.work = Some(work);
        submission.staff_grade = grade.map(|grade| {
            let mut staff_grade = StaffGrade::new(grade);
            staff_grade.comment = (!comment.is_empty()).then(|| comment.into());
            staff_grade.place = Some(place);
            Box::new(staff_grade)
        });
    }
    records.assignments.insert(String::new(), Arc::new(assignment));
    records
}
