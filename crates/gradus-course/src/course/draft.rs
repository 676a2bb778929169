//! Files on their way into a course.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gradus_core::{Scale, Scales};
use gradus_io::{Content, EssaySources, EssayText, Held, Labels, MatrixRows, Problem, Sources};

use super::CourseError;
use super::error::Result;

/// Files to import, and what cannot be told from them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draft {
    held: Held,
    /// Each file's name, and the part that it plays.
    pub files: Vec<(String, Content)>,
    /// For rows that name no assignment. Default: a new one, called as the first file is.
    pub assignment: Option<String>,
    /// Default: the files' own, the assignment's earlier one, or one that is inferred and announced.
    pub scale: Option<Scale>,
    /// Which column is which: our name for it, and its header.
    pub columns: Vec<(String, String)>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// Who is down the side of a matrix.
    pub matrix_rows: Option<MatrixRows>,
    /// The sheet with the reviews, in a workbook that has several.
    pub sheet: Option<String>,
    /// An example is removed, with its grades, when anything else is imported.
    pub is_example: bool,
}

/// One row of the table `reviews`.
#[derive(Default)]
pub(super) struct Review {
    pub assignment: String,
    pub submission: String,
    pub grader: String,
    pub grade: Option<f64>,
    pub role: String,
    pub author: String,
    pub time: String,
    pub criteria: String,
}

/// What a draft's files hold. The assignment is empty where they name none.
#[derive(Default)]
pub(super) struct Reading {
    pub reviews: Vec<Review>,
    pub essays: Vec<EssayText>,
    pub material: String,
    /// Each assignment's scales, if known, and whether they are only assumed.
    pub scales: Vec<(String, Option<Scales>, bool)>,
    pub skipped: Vec<Problem>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Draft {
    /// Adds a file, with a guess at its part. A name that is taken gets a number.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        let numbered = (1..).map(|copy| if copy == 1 { name.to_owned() } else { format!("({copy}) {name}") });
        let name = numbered.into_iter().find(|name| self.files.iter().all(|file| file.0 != *name)).unwrap_or_default();
        self.held.insert(&name, bytes);
        let content = self.held.guess(Path::new(&name));
        self.files.push((name, content));
        // Many loose documents are a class's essays, and not its reading.
        if self.named(&[Content::Material]).len() > 3 || self.named(&[Content::Essays]).len() > 3 {
            let loose = self.files.iter_mut().filter(|file| file.1 == Content::Material);
            loose.for_each(|file| file.1 = Content::Essays);
        }
    }

    /// The headers of its tables, for choosing among.
    pub fn headers(&self) -> Vec<String> {
        let tables = self.named(&[Content::Reviews, Content::Grades, Content::Essays, Content::ScoredEssays]);
        let mut seen = BTreeSet::new();
        tables
            .iter()
            .take(5)
            .flat_map(|path| self.held.headers(path))
            .filter(|header| seen.insert(header.clone()))
            .take(200)
            .collect()
    }

    /// Whether it brings essays or their material, and not peer reviews.
    pub fn is_of_essays(&self) -> bool {
        !self.named(&[Content::Essays, Content::ScoredEssays, Content::Material]).is_empty()
    }

    pub(super) fn named(&self, parts: &[Content]) -> Vec<PathBuf> {
        let files = self.files.iter().filter(|(_, content)| parts.contains(content));
        // A name that was not added must not reach the disk.
        files.map(|(name, _)| PathBuf::from(name)).filter(|name| self.bytes(name).is_some()).collect()
    }

    pub(super) fn bytes(&self, name: &Path) -> Option<&[u8]> {
        self.held.get(name)
    }

    pub(super) fn read(&self) -> Result<Reading> {
        let refuse = |message: &str| Err(CourseError::Refused(message.to_owned()));
        match (self.is_of_essays(), self.named(&[Content::Reviews, Content::Roster, Content::Scales]).is_empty()) {
            _ if self.files.is_empty() => refuse("no file was given: choose one"),
            _ if self.named(&[Content::Roster]).len() > 1 || self.named(&[Content::Scales]).len() > 1 => {
                refuse("give one roster and one table of scales at a time")
            }
            (true, true) => self.read_essays(),
            (true, false) => {
                refuse("give essays and peer reviews one after the other, or correct what each file is taken for")
            }
            (false, _) if self.named(&[Content::Reviews, Content::Grades]).is_empty() => {
                refuse("give the reviews together with this file")
            }
            (false, _) => self.read_reviews(),
        }
    }

    fn read_essays(&self) -> Result<Reading> {
        let mut sources = EssaySources::default();
        sources.essays = self.named(&[Content::Essays, Content::ScoredEssays]);
        (sources.scored, sources.material) =
            (self.named(&[Content::ScoredEssays, Content::Grades]), self.named(&[Content::Material]));
        (sources.columns, sources.scale, sources.labels, sources.held) =
            (self.columns.clone(), self.scale, self.labels.clone(), self.held.clone());
        let loaded = sources.load()?;
        let graded = |essay: &EssayText| {
            let (submission, role) = (essay.id.clone(), "teacher".to_owned());
            Some(Review { submission, role, grade: Some(essay.grade?), ..Review::default() })
        };
        if let Some(other) = loaded.others.iter().find(|other| loaded.essays.iter().any(|essay| essay.id == other.id)) {
            return Err(CourseError::Refused(format!(
                "{} has two different texts: keep one, or change an id",
                other.id
            )));
        }
        let essays = [loaded.essays, loaded.others].concat();
        Ok(Reading {
            reviews: essays.iter().filter_map(graded).collect(),
            essays,
            material: loaded.material,
            scales: vec![(String::new(), self.scale.map(Scales::from), false)],
            skipped: loaded.skipped,
            warnings: loaded.warnings,
            notes: loaded.notes,
        })
    }

    fn read_reviews(&self) -> Result<Reading> {
        let mut sources = Sources::new(self.named(&[Content::Reviews]));
        (sources.teacher, sources.scales, sources.roster) = (
            self.named(&[Content::Grades]),
            self.named(&[Content::Scales]).pop(),
            self.named(&[Content::Roster]).pop(),
        );
        (sources.columns, sources.scale, sources.labels, sources.held) =
            (self.columns.clone(), self.scale, self.labels.clone(), self.held.clone());
        (sources.matrix_rows, sources.sheet) = (self.matrix_rows, self.sheet.clone());
        let (loaded, table) = (sources.load()?, sources.import()?.table);
        let (class, roster) = (&loaded.class, loaded.class.roster());

        let review = |row: &[gradus_io::Cell<'_>]| {
            let [assignment, submission, grader, _, role, author, time, criteria] =
                std::array::from_fn(|column| row[column].text().unwrap_or_default().to_owned());
            let grader = if role == "teacher" { String::new() } else { grader };
            Review { assignment, submission, grader, grade: row[3].number(), role, author, time, criteria }
        };
        // The table lacks a roster's members, and work that nobody has graded.
        let mut reviews: Vec<Review> = table.rows().map(review).collect();
        let authors = |id| {
            let is_named = class.authors(id).any(|author| author != roster.submission_name(id).1);
            if is_named { class.authors(id).collect::<Vec<_>>().join(";") } else { String::new() }
        };
        for review in &mut reviews {
            review.author = roster.submission(&review.assignment, &review.submission).map(authors).unwrap_or_default();
        }
        for id in
            roster.submissions().filter(|&id| class.reviews_of(id).is_empty() && class.teacher_grade(id).is_none())
        {
            let (assignment, submission) = roster.submission_name(id);
            reviews.push(Review {
                assignment: assignment.to_owned(),
                submission: submission.to_owned(),
                author: authors(id),
                ..Review::default()
            });
        }
        let mut scales: Vec<_> =
            roster.submissions().map(|id| (roster.submission_name(id).0, roster.scales(id))).collect();
        scales.dedup_by_key(|scales| scales.0);
        let scales = scales
            .into_iter()
            .map(|(name, scales)| (name.to_owned(), Some(scales), loaded.assumed_scale == Some(scales.teacher)))
            .collect();
        // The preview says which scale is assumed.
        let warnings =
            loaded.warnings.iter().filter(|warning| !warning.starts_with("no scale was given")).cloned().collect();
        Ok(Reading { reviews, scales, skipped: loaded.skipped, warnings, notes: loaded.notes, ..Reading::default() })
    }
}
