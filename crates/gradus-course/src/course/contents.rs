//! What the imports add up to: a class, and essay assignments.

use std::collections::BTreeMap;

use gradus_core::Scale;
use gradus_io::{EssayText, Imported, Loaded, LoadedEssays, Sources, Table};

use super::decisions::Decisions;
use super::error::Result;
use super::{Course, CourseError};
use crate::GradedEssays;

/// The assignments that have essays and no student's review. Where there are both, the reviews give the grades.
const OF_ESSAYS: &str =
    "SELECT DISTINCT assignment FROM essays EXCEPT SELECT assignment FROM reviews WHERE grader <> ''";
const LATEST_SCALES: &str = "SELECT assignment, min, max, teacher_min, teacher_max FROM scales \
                             WHERE id IN (SELECT max(id) FROM scales GROUP BY assignment)";

impl Course {
    /// Each assignment with the teacher's scale, in the order in which they first came.
    pub(super) fn assignments(&self) -> Result<Vec<(String, Scale)>> {
        let names: Vec<(String,)> =
            self.all("SELECT assignment FROM scales GROUP BY assignment ORDER BY min(id)", [])?;
        names.into_iter().map(|(name,)| self.teacher_scale(&name).map(|scale| (name, scale))).collect()
    }

    pub(super) fn teacher_scale(&self, assignment: &str) -> Result<Scale> {
        let query = "SELECT teacher_min, teacher_max FROM scales WHERE assignment = ? ORDER BY id";
        let scale = self.all(query, [assignment])?.pop().and_then(|(min, max)| Scale::new(min, max).ok());
        scale.ok_or_else(|| CourseError::Refused(format!("the course has no assignment {assignment}")))
    }

    pub(super) fn has_work(&self, assignment: &str, submission: &str) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM reviews WHERE assignment = ?1 AND submission = ?2) \
                     OR EXISTS (SELECT 1 FROM essays WHERE assignment = ?1 AND submission = ?2)";
        self.one(query, [assignment, submission])
    }

    pub(super) fn essay_assignments(&self) -> Result<Vec<String>> {
        Ok(self.all(OF_ESSAYS, [])?.into_iter().map(|(name,)| name).collect())
    }

    /// Fails if a grade of the teacher's, or a published one, is off its assignment's scale.
    pub(super) fn check(&self) -> Result<()> {
        let Decisions { grades, published, .. } = self.decisions()?;
        for (assignment, scale) in self.assignments()? {
            let seen = published.get(&assignment).into_iter().flatten().map(|(id, seen)| (id, &seen[0]));
            for (submission, grade) in grades.get(&assignment).into_iter().flatten().chain(seen) {
                if !scale.contains(*grade) && self.has_work(&assignment, submission)? {
                    let cause = format!("{submission} has the grade {grade} in {assignment}, which is outside {scale}");
                    return Err(CourseError::Refused(format!(
                        "{cause}: give another scale, or another assignment's name"
                    )));
                }
            }
        }
        Ok(())
    }

    /// Adds the course, as plain tables in memory, to the caller's other sources. Says whether it has any reviews.
    pub(super) fn add_to(&self, sources: &mut Sources, decisions: &Decisions) -> Result<bool> {
        type Review = (String, String, String, Option<f64>, String, String, String, String);
        let query = format!(
            "SELECT assignment, submission, grader, iif(role = 'teacher', NULL, grade), iif(role = 'teacher', '', role), \
             author, time, criteria FROM reviews WHERE id IN (SELECT max(id) FROM reviews GROUP BY assignment, submission, grader) \
             AND assignment NOT IN ({OF_ESSAYS}) ORDER BY id"
        );
        let mut reviews: Vec<Review> = self.all(&query, [])?;
        let unreviewed = format!(
            "SELECT DISTINCT assignment, submission, '', NULL, '', '', '', '' FROM essays WHERE assignment NOT IN ({OF_ESSAYS})"
        );
        reviews.extend(self.all::<Review>(&unreviewed, [])?);
        let graded = |review: &Review| {
            Some(((review.0.clone(), review.1.clone()), *decisions.grades.get(&review.0)?.get(&review.1)?))
        };
        for ((assignment, submission), grade) in reviews.iter().filter_map(graded).collect::<BTreeMap<_, _>>() {
            let [grader, author, time, criteria] = [const { String::new() }; 4];
            reviews.push((assignment, submission, grader, Some(grade), "teacher".to_owned(), author, time, criteria));
        }
        let has_grades = reviews.iter().any(|review| review.3.is_some());
        let row = |(a, b, c, d, e, f, g, h): Review| {
            [a.into(), b.into(), c.into(), d.into(), e.into(), f.into(), g.into(), h.into()]
        };
        let columns = ["assignment", "submission", "grader", "grade", "role", "author", "time", "criteria"];
        let mut hold = |name: &str, table: Table<'_>| {
            let (path, mut bytes) = (self.folder.join(format!("({name})")), Vec::new());
            table.write_csv(&mut bytes)?;
            sources.held.insert(&path, bytes);
            Result::Ok(path)
        };
        let reviews = hold("reviews", Table::new(columns, reviews.into_iter().map(row)))?;
        let row =
            |(name, a, b, c, d): (String, f64, f64, f64, f64)| [name.into(), a.into(), b.into(), c.into(), d.into()];
        let columns = ["assignment", "min", "max", "teacher_min", "teacher_max"];
        let scales = hold("scales", Table::new(columns, self.all(LATEST_SCALES, [])?.into_iter().map(row)))?;
        sources.reviews = vec![reviews];
        if sources.scale.is_none() && sources.scales.is_none() {
            sources.scales = Some(scales);
        }
        Ok(has_grades)
    }

    /// Runs `read` on the course's tables. Also gives a note for each essay assignment, which they leave out.
    fn through<T>(
        &self,
        mut sources: Sources,
        read: impl FnOnce(&Sources, &Decisions) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let (decisions, has_reviews, essays) = self.reading(|| {
            let decisions = self.decisions()?;
            self.add_to(&mut sources, &decisions)
                .and_then(|has_reviews| Ok((decisions, has_reviews, self.essay_assignments()?)))
        })?;
        let folder = self.folder.display();
        let notes: Vec<String> =
            essays.iter().map(|name| format!("{name} is graded by `gradus essays grade {folder}`")).collect();
        if !has_reviews {
            let remedy = notes.first().map_or("add some in `gradus serve`", String::as_str);
            return Err(CourseError::Refused(format!("the course in {folder} has no peer reviews: {remedy}")));
        }
        Ok((read(&sources, &decisions)?, notes))
    }

    /// The peer-reviewed assignments as a class. `sources` may add a table of the teacher's, which outranks the course's
    /// grades, or give other scales or published grades. Its own reviews are not read.
    pub fn load(&self, sources: Sources) -> Result<Loaded> {
        let (mut loaded, notes) = self.through(sources, |sources, decisions| {
            let mut loaded = sources.load()?;
            if sources.published.is_none() {
                loaded.published = decisions.published_in(&loaded);
            }
            loaded.skipped.retain(|skip| skip.file != sources.reviews[0]);
            Ok(loaded)
        })?;
        loaded.notes.extend(notes);
        Ok(loaded)
    }

    /// The same as the plain table of reviews.
    pub fn reviews(&self, sources: Sources) -> Result<Imported> {
        let (mut imported, notes) = self.through(sources, |sources, _| {
            let mut imported = sources.import()?;
            imported.skipped.retain(|skip| skip.file != sources.reviews[0]);
            Ok(imported)
        })?;
        imported.notes.extend(notes);
        Ok(imported)
    }

    /// The text of a submission, if the course has it.
    pub fn text(&self, assignment: &str, submission: &str) -> Result<Option<String>> {
        let query = "SELECT text FROM essays WHERE assignment = ? AND submission = ? ORDER BY id";
        Ok(self.all(query, [assignment, submission])?.pop().map(|(text,)| text))
    }

    /// Without the teacher's grades.
    pub(super) fn essays_of(&self, assignment: &str) -> Result<LoadedEssays> {
        let query = "SELECT submission, text, unread FROM essays \
                     WHERE id IN (SELECT max(id) FROM essays WHERE assignment = ? GROUP BY submission) ORDER BY submission";
        let mut loaded = LoadedEssays::default();
        for row in self.all(query, [assignment])? {
            let mut essay = EssayText::default();
            (essay.id, essay.text, essay.unread) = row;
            loaded.essays.push(essay);
        }
        let query = "SELECT text FROM materials WHERE assignment = ? GROUP BY text ORDER BY min(import)";
        loaded.material =
            self.all(query, [assignment])?.into_iter().map(|(text,): (String,)| text).collect::<Vec<_>>().join("\n\n");
        Ok(loaded)
    }

    /// Grades an essay assignment: the one that is named, or the only one. The scale and the step are the course's,
    /// unless `settings` has its own.
    pub fn essays(&self, assignment: Option<&str>, settings: &aea::Settings) -> Result<GradedEssays> {
        let (name, loaded, scale, decisions) = self.reading(|| {
            let all = self.essay_assignments()?;
            let name = all.iter().find(|name| assignment.map_or(all.len() == 1, |wanted| wanted == *name));
            let unclear =
                || format!("the course's essay assignments are [{}]: name one with --assignment", all.join(", "));
            let name = name.ok_or_else(|| CourseError::Refused(unclear()))?;
            Ok((name.clone(), self.essays_of(name)?, self.teacher_scale(name)?, self.decisions()?))
        })?;
        let graded = decisions.grade_essays(&name, loaded, scale, settings, None);
        graded.scorer.as_ref().map_err(|error| CourseError::Refused(error.to_string()))?;
        Ok(graded)
    }
}
