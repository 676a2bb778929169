//! Adding files to a course, and taking them out again.

use std::collections::HashMap;
use std::path::Path;

use gradus_core::{Scale, Scales};
use gradus_io::{Content, Problem, Sources};
use rusqlite::params;
use sha2::{Digest, Sha256};

use super::draft::Reading;
use super::error::Result;
use super::{Course, CourseError, Draft};

const MAX_NAME: usize = 200;

/// What importing a draft does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Preview {
    /// The course has all these files already, so nothing changes.
    pub is_known: bool,
    /// What the files hold, as in `160 reviews, 12 grades of yours`.
    pub summary: String,
    /// Each assignment in them, with the teacher's scale and whether the course has it already.
    pub assignments: Vec<(String, Scale, bool)>,
    /// The name that was given to rows that name no assignment.
    pub given_name: Option<String>,
    /// Whether a scale had to be guessed.
    pub is_scale_assumed: bool,
    /// The first few rows: assignment, submission, grader, and the grade or an essay's beginning.
    pub sample: Vec<[String; 4]>,
    /// The rows that are not used, each with the reason.
    pub skipped: Vec<Problem>,
    /// What looks like a slip, and what is replaced.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
}

/// Files that were imported together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// What [`Course::remove`] takes.
    pub id: i64,
    /// In UTC.
    pub time: String,
    /// Their names.
    pub files: Vec<String>,
    /// Those that they went into.
    pub assignments: Vec<String>,
    /// What they held.
    pub summary: String,
    /// The rows that were skipped, and the warnings.
    pub remarks: Vec<String>,
}

fn summary(reading: &Reading) -> String {
    let of_role = |role: &str| reading.reviews.iter().filter(|review| review.role == role).count();
    let counts = [
        (of_role("peer"), "peer review", "peer reviews"),
        (of_role("self"), "self-review", "self-reviews"),
        (reading.essays.len(), "essay", "essays"),
        (of_role("teacher"), "grade of yours", "grades of yours"),
        (reading.material.split_whitespace().count(), "word of material", "words of material"),
    ];
    let words = counts
        .iter()
        .filter(|part| part.0 > 0)
        .map(|&(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }));
    words.collect::<Vec<_>>().join(", ")
}

fn sample(reading: &Reading, name: &str) -> Vec<[String; 4]> {
    let essays = reading
        .essays
        .iter()
        .map(|essay| [name, &essay.id, "", &essay.text.chars().take(80).collect::<String>()].map(str::to_owned));
    let reviews = reading.reviews.iter().filter_map(|review| {
        let grader = if review.grader.is_empty() { "you" } else { &review.grader };
        Some([review.assignment.as_str(), &review.submission, grader, &review.grade?.to_string()].map(str::to_owned))
    });
    essays.chain(reviews).take(5).collect()
}

fn digest(draft: &Draft, name: &Path) -> Vec<u8> {
    Sha256::digest(draft.bytes(name).unwrap_or_default()).to_vec()
}

impl Course {
    /// What [`import`](Self::import) would do. It changes nothing.
    pub fn preview(&self, draft: &Draft) -> Result<Preview> {
        let (reading, _rolled_back) = (draft.read(), self.begin()?);
        self.add(draft, reading)
    }

    /// Adds the files' rows. Where the course has a row for the same work and grader, the new one counts.
    pub fn import(&self, draft: &Draft) -> Result<Preview> {
        let reading = draft.read();
        self.changing(|| self.add(draft, reading))
    }

    /// For each file with grades or essays in it, the assignment that it went into before.
    fn earlier_homes(&self, draft: &Draft) -> Result<Vec<Option<String>>> {
        let query = "SELECT max(assignment) FROM files JOIN scales USING (import) WHERE digest = ?";
        let mut files = draft.named(&[Content::Reviews, Content::Essays, Content::ScoredEssays, Content::Grades]);
        if files.is_empty() {
            files = draft.named(&[Content::Material]);
        }
        files.iter().map(|name| self.one(query, [digest(draft, name)])).collect()
    }

    /// Grades and material join the latest assignment. Anything else starts a new one, so that it replaces nothing.
    fn name_for(&self, draft: &Draft, earlier: Option<&String>, known: &[(String, Scale)]) -> Result<String> {
        let given = draft.assignment.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let first = draft.named(&[Content::Reviews, Content::Essays, Content::ScoredEssays]).into_iter().next();
        let fresh = |file: &Path| {
            let stem: String =
                file.file_stem()?.to_string_lossy().chars().filter(|c| !c.is_control()).take(60).collect();
            let names = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem} {copy}") });
            names.into_iter().find(|name| known.iter().all(|other| other.0 != *name))
        };
        let default =
            || earlier.cloned().or_else(|| first.as_deref().map_or_else(|| Some(known.last()?.0.clone()), fresh));
        let name = given.map(str::to_owned).or_else(default).filter(|name| name.len() <= MAX_NAME);
        name.and_then(|name| gradus_io::typed_id(&name)).ok_or_else(|| {
            CourseError::Refused(
                "give the assignment a short name; grades and material come with or after the work".to_owned(),
            )
        })
    }

    fn add(&self, draft: &Draft, reading: Result<Reading>) -> Result<Preview> {
        let homes = self.earlier_homes(draft)?;
        let has_all = |name: &String| {
            self.one("SELECT EXISTS (SELECT 1 FROM files WHERE digest = ?)", [digest(draft, Path::new(name))])
        };
        let all_known = draft.files.iter().map(|file| has_all(&file.0)).collect::<Result<Vec<bool>>>()?;
        if !all_known.is_empty() && all_known.iter().all(|&is_known| is_known) {
            return Ok(Preview { is_known: true, ..Preview::default() });
        }
        let (mut reading, mut preview) = (reading?, Preview::default());
        for (example,) in self.all("SELECT id FROM imports WHERE is_example", [])? {
            self.delete(example)?;
            preview.notes.push("the example class is removed, with the grades that you gave in it".to_owned());
        }
        let known = self.assignments()?;
        if reading.scales.iter().any(|scales| scales.0.is_empty()) {
            let name = self.name_for(draft, homes.iter().flatten().next(), &known)?;
            let unnamed = reading.reviews.iter_mut().map(|review| &mut review.assignment);
            unnamed
                .chain(reading.scales.iter_mut().map(|scales| &mut scales.0))
                .filter(|own| own.is_empty())
                .for_each(|own| own.clone_from(&name));
            preview.given_name = Some(name);
        }
        let name = preview.given_name.clone().unwrap_or_default();
        (preview.summary, preview.sample) = (summary(&reading), sample(&reading, &name));
        reading.warnings.extend(self.replacements(&reading, &name)?);

        self.execute(
            "INSERT INTO imports (is_example, summary) VALUES (?, ?)",
            params![draft.is_example, preview.summary],
        )?;
        let import = self.connection.last_insert_rowid();
        self.insert_scales(import, &reading, &known, &mut preview)?;
        self.insert(import, draft, &reading, &name)?;
        self.check_whole()?;
        let files: Vec<&str> = draft.files.iter().take(5).map(|file| file.0.as_str()).collect();
        self.record("imported", ["", ""], [None; 2], &format!("{}: {}", files.join(", "), preview.summary))?;
        preview.notes.extend(reading.notes);
        Ok(Preview { skipped: reading.skipped, warnings: reading.warnings, ..preview })
    }

    /// Says what the new rows replace, and which of them the teacher's typed grades outrank.
    fn replacements(&self, reading: &Reading, name: &str) -> Result<Vec<String>> {
        let mut old: HashMap<(String, String, String), f64> = HashMap::new();
        for (assignment, ..) in &reading.scales {
            let query = "SELECT assignment, submission, grader, grade FROM reviews WHERE assignment = ? AND grade NOT NULL ORDER BY id";
            old.extend(self.all(query, [assignment])?.into_iter().map(|(a, b, c, grade)| ((a, b, c), grade)));
        }
        let (mut grades, mut essays, mut outranked, mut strays) = (0, 0, 0, 0);
        let is_alone = reading.essays.is_empty() && reading.reviews.iter().all(|review| review.role != "peer");
        for review in reading.reviews.iter().filter(|review| review.grade.is_some()) {
            let key = (review.assignment.clone(), review.submission.clone(), review.grader.clone());
            grades += usize::from(old.get(&key).is_some_and(|&old| Some(old) != review.grade));
            if review.role == "teacher" {
                outranked += usize::from(self.own_grade(&key.0, &key.1)?.is_some_and(|own| Some(own) != review.grade));
                strays += usize::from(is_alone && !self.has_work(&key.0, &key.1)?);
            }
        }
        for essay in &reading.essays {
            essays += usize::from(self.text(name, &essay.id)?.is_some_and(|old| old != essay.text));
        }
        let counts = [
            (grades, "grades differ from those imported before, and replace them"),
            (essays, "essays differ from those imported before, and replace them; grades that you gave stay"),
            (outranked, "grades of yours differ from those that you typed here, which stay"),
            (
                strays,
                "grades of yours are for work that the assignment does not have: check the ids and the assignment",
            ),
        ];
        Ok(counts.iter().filter(|part| part.0 > 0).map(|(count, what)| format!("{count} {what}")).collect())
    }

    /// An assignment keeps its scale, unless the files or the teacher state another.
    fn insert_scales(
        &self,
        import: i64,
        reading: &Reading,
        known: &[(String, Scale)],
        preview: &mut Preview,
    ) -> Result<()> {
        for (name, scales, is_assumed) in &reading.scales {
            let is_known = known.iter().any(|other| other.0 == *name);
            let columns = "INSERT INTO scales (import, assignment, min, max, teacher_min, teacher_max)";
            match scales.filter(|_| !(is_known && *is_assumed)) {
                Some(Scales { peer, teacher, .. }) => {
                    preview.is_scale_assumed |= is_assumed;
                    let row = params![import, name, peer.min(), peer.max(), teacher.min(), teacher.max()];
                    self.execute(&format!("{columns} VALUES (?, ?, ?, ?, ?, ?)"), row)?
                }
                None if is_known => {
                    let same = "SELECT ?, assignment, min, max, teacher_min, teacher_max FROM scales WHERE assignment = ? ORDER BY id DESC LIMIT 1";
                    self.execute(&format!("{columns} {same}"), params![import, name])?
                }
                None if reading.essays.is_empty() => {
                    return Err(CourseError::Refused("give the material with or after the essays".to_owned()));
                }
                None => {
                    return Err(CourseError::Refused(
                        "essays do not say what they are graded out of: give the scale".to_owned(),
                    ));
                }
            };
            preview.assignments.push((name.clone(), self.teacher_scale(name)?, is_known));
        }
        Ok(())
    }

    fn insert(&self, import: i64, draft: &Draft, reading: &Reading, name: &str) -> Result<()> {
        for (file, _) in &draft.files {
            self.execute("INSERT INTO files VALUES (?, ?, ?)", params![import, file, digest(draft, Path::new(file))])?;
        }
        for remark in
            reading.warnings.iter().cloned().chain(reading.skipped.iter().map(|skip| format!("skipped: {skip}")))
        {
            self.execute("INSERT INTO remarks VALUES (?, ?)", params![import, remark])?;
        }
        for r in &reading.reviews {
            let row =
                params![import, r.assignment, r.submission, r.grader, r.grade, r.role, r.author, r.time, r.criteria];
            self.execute("INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        for essay in &reading.essays {
            self.execute(
                "INSERT INTO essays VALUES (NULL, ?, ?, ?, ?, ?)",
                params![import, name, essay.id, essay.text, essay.unread],
            )?;
        }
        if !reading.material.is_empty() {
            self.execute("INSERT INTO materials VALUES (?, ?, ?)", params![import, name, reading.material])?;
        }
        Ok(())
    }

    /// Fails unless the imports still make a class.
    fn check_whole(&self) -> Result<()> {
        self.check()?;
        let mut sources = Sources::default();
        if self.add_to(&mut sources, &self.decisions()?)? {
            let first = |error: gradus_io::InputError| {
                error.problems().first().map(|problem| problem.message.clone()).unwrap_or_default()
            };
            sources.load().map_err(|error| {
                CourseError::Refused(format!("this does not fit the course's other imports: {}", first(error)))
            })?;
        }
        Ok(())
    }

    fn delete(&self, import: i64) -> Result<()> {
        let of_example = "assignment IN (SELECT assignment FROM scales JOIN imports ON import = imports.id WHERE import = ? AND is_example)";
        for change in ["DELETE FROM grades", "DELETE FROM published", "UPDATE log SET is_undone = 1"] {
            self.execute(&format!("{change} WHERE {of_example}"), [import])?;
        }
        let files: Option<String> = self
            .one("SELECT group_concat(name, ', ') FROM (SELECT name FROM files WHERE import = ? LIMIT 5)", [import])?;
        let files = files
            .ok_or_else(|| CourseError::Conflict("that has been removed already, perhaps in another tab".to_owned()))?;
        self.execute("DELETE FROM imports WHERE id = ?", [import])?;
        self.record("removed", ["", ""], [None; 2], &files).map(drop)
    }

    /// Takes an import's rows out. Typed and published grades are kept, and count again if the work comes back.
    pub fn remove(&self, import: i64) -> Result<()> {
        self.changing(|| self.delete(import).and_then(|()| self.check_whole()))
    }

    /// The latest first.
    pub fn imports(&self) -> Result<Vec<Import>> {
        let texts = |query: &str, id: i64| Result::Ok(self.all(query, [id])?.into_iter().map(|(text,)| text).collect());
        let one = |(id, time, summary)| {
            let (files, assignments, remarks) = (
                texts("SELECT name FROM files WHERE import = ?", id)?,
                texts("SELECT assignment FROM scales WHERE import = ? ORDER BY id", id)?,
                texts("SELECT text FROM remarks WHERE import = ?", id)?,
            );
            Ok(Import { id, time, files, assignments, summary, remarks })
        };
        self.reading(|| {
            self.all("SELECT id, time, summary FROM imports ORDER BY id DESC", [])?.into_iter().map(one).collect()
        })
    }
}
