//! A course with its grades, at one revision.

use std::collections::BTreeMap;

use gradus_core::Run;
use gradus_core::queue::Policy;
use gradus_io::{Loaded, Sources};

use super::error::Result;
use super::{Assignment, Course, CourseError};
use crate::{Graded, GradedEssays, Options};

/// Every assignment of a course, graded by the default models. It never changes.
#[derive(Clone, Default)]
pub struct Standing {
    revision: i64,
    /// The imports and the step that it was made from.
    basis: (Vec<(i64,)>, Option<f64>),
    assignments: Vec<Assignment>,
    pub(super) peers: Option<(Loaded, Graded)>,
    pub(super) essays: BTreeMap<String, GradedEssays>,
}

impl Course {
    /// Fits the models. What has not changed since `earlier` is not read again.
    pub fn standing(&self, earlier: &Standing, run: &Run<'_>) -> Result<Standing> {
        let (mut standing, mut sources, mut essays) = (Standing::default(), None, BTreeMap::new());
        let (decisions, names) = self.reading(|| {
            let decisions = self.decisions()?;
            (standing.revision, standing.basis) =
                (self.revision()?, (self.all("SELECT id FROM imports", [])?, decisions.step));
            if standing.basis == earlier.basis {
                essays.extend(earlier.essays.iter().map(|(name, graded)| (name.clone(), graded.loaded.clone())));
            } else {
                let mut own = Sources::default();
                sources = self.add_to(&mut own, &decisions)?.then_some(own);
                for name in self.essay_assignments()? {
                    essays.insert(name.clone(), self.essays_of(&name)?);
                }
            }
            Ok((decisions, self.assignments()?))
        })?;
        let kept = Some(earlier).filter(|earlier| earlier.basis == standing.basis);
        let loaded =
            sources.map(|sources| sources.load()).transpose()?.or_else(|| Some(kept?.peers.as_ref()?.0.clone()));
        if let Some(mut loaded) = loaded {
            decisions.apply(&mut loaded)?;
            let graded = Graded::new(&loaded.class, &Options { step: decisions.step, ..Options::default() }, run)?;
            standing.peers = Some((loaded.clone(), graded.keeping(loaded.published)));
        }
        let mut settings = aea::Settings::default();
        settings.seed = run.seed();
        let queue = standing
            .peers
            .as_ref()
            .map(|(loaded, graded)| graded.queue(Policy::default(), loaded.class.roster().submissions().len()));
        for (name, scale) in names {
            if let Some(loaded) = essays.remove(&name) {
                let graded = decisions.grade_essays(
                    &name,
                    loaded,
                    scale,
                    &settings,
                    kept.and_then(|kept| kept.essays.get(&name)),
                );
                standing.assignments.push(Assignment::of_essays(&graded, &name, scale));
                standing.essays.insert(name, graded);
            } else if let Some(((_, graded), queue)) = standing.peers.as_ref().zip(queue.as_ref()) {
                let roster = graded.class.roster();
                let id = roster.assignments().find(|&id| roster.assignment_name(id) == name);
                standing.assignments.extend(id.map(|id| Assignment::of_peers(graded, id, scale, queue)));
            }
        }
        Ok(standing)
    }
}

impl Standing {
    /// The course's revision that it shows.
    pub fn revision(&self) -> i64 {
        self.revision
    }

    /// In the order in which they first came.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The assignment of this name.
    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        let found = self.assignments.iter().find(|assignment| assignment.name == name);
        found.ok_or_else(|| CourseError::Refused(format!("the course has no assignment {name}")))
    }

    /// What the models' grades are rounded to.
    pub fn step(&self) -> Option<f64> {
        self.basis.1
    }

    /// The peer-reviewed assignments, which are fitted together so that graders' records carry over.
    pub fn peers(&self) -> Option<&Graded> {
        self.peers.as_ref().map(|(_, graded)| graded)
    }
}
