//! What the teacher has decided, put into a class or its essays.

use std::collections::BTreeMap;

use gradus_core::{Scale, SubmissionId};
use gradus_io::{Loaded, LoadedEssays, Published};

use super::error::Result;
use super::{Course, CourseError};
use crate::GradedEssays;

/// By assignment, and then by submission.
pub(super) type ByWork<T> = BTreeMap<String, BTreeMap<String, T>>;

fn by_work<T>(rows: impl IntoIterator<Item = (String, String, T)>) -> ByWork<T> {
    let mut all = ByWork::new();
    for (assignment, submission, value) in rows {
        all.entry(assignment).or_default().insert(submission, value);
    }
    all
}

/// All that changes between two imports.
pub(super) struct Decisions {
    pub grades: ByWork<f64>,
    /// Each with its interval.
    pub published: ByWork<[f64; 3]>,
    pub step: Option<f64>,
}

impl Decisions {
    /// Puts the teacher's grades and the published ones into a class.
    pub fn apply(&self, loaded: &mut Loaded) -> Result<()> {
        fn of<'a, T>(all: &'a ByWork<T>, loaded: &Loaded, id: SubmissionId) -> Option<&'a T> {
            let (assignment, submission) = loaded.class.roster().submission_name(id);
            all.get(assignment)?.get(submission)
        }
        for id in loaded.class.roster().submissions() {
            let grade = of(&self.grades, loaded, id).copied();
            loaded.class.set_teacher_grade(id, grade).map_err(|error| CourseError::Refused(error.to_string()))?;
        }
        loaded.published = self.published_in(loaded);
        Ok(())
    }

    pub fn published_in(&self, loaded: &Loaded) -> Vec<(SubmissionId, Published)> {
        let roster = loaded.class.roster();
        let one = |id| {
            let (assignment, submission) = roster.submission_name(id);
            self.published
                .get(assignment)?
                .get(submission)
                .map(|&[grade, low, high]| (id, Published::new(grade, low, high)))
        };
        roster.submissions().filter_map(one).collect()
    }

    fn apply_to_essays(&self, assignment: &str, loaded: &mut LoadedEssays) {
        let grades = self.grades.get(assignment);
        loaded
            .essays
            .iter_mut()
            .for_each(|essay| essay.grade = grades.and_then(|grades| grades.get(&essay.id)).copied());
    }

    /// `earlier` has the same essays and step, and is kept if the teacher's grades are the same too.
    pub fn grade_essays(
        &self,
        name: &str,
        mut loaded: LoadedEssays,
        scale: Scale,
        settings: &aea::Settings,
        earlier: Option<&GradedEssays>,
    ) -> GradedEssays {
        self.apply_to_essays(name, &mut loaded);
        let mut settings = settings.clone();
        (settings.scale, settings.step) =
            (settings.scale.or(Some((scale.min(), scale.max()))), settings.step.or(self.step));
        let kept = earlier.filter(|earlier| earlier.loaded.essays == loaded.essays).cloned();
        let mut graded = kept.unwrap_or_else(|| GradedEssays::so_far(loaded, &settings));
        graded.published = self.published.get(name).cloned().unwrap_or_default();
        graded
    }
}

impl Course {
    pub(super) fn decisions(&self) -> Result<Decisions> {
        let imported =
            self.all("SELECT assignment, submission, grade FROM reviews WHERE role = 'teacher' ORDER BY id", [])?;
        let published: Vec<(_, _, _, _, _)> = self.all("SELECT * FROM published", [])?;
        Ok(Decisions {
            grades: by_work(imported.into_iter().chain(self.all("SELECT * FROM grades", [])?)),
            published: by_work(
                published.into_iter().map(|(assignment, id, grade, low, high)| (assignment, id, [grade, low, high])),
            ),
            step: self.step()?,
        })
    }
}
