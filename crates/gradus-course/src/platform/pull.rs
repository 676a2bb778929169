//! Pulls assignments from the platform: first all the reading, and then one transaction.

use gradus_connect::{Activity, Known, Pulled};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_io::Held;

use super::outcome::Pull;
use super::pull_import::{ANSWERS_FILE, PullImporter};
use super::sources::pull_of;
use crate::course::Course;
use crate::error::Result;
use crate::state::State;

/// Which of a platform's assignments to pull.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PullChoice {
    /// All that can be pulled, but for those that the teacher has removed from the course.
    All,
    /// These, each as [`Activity::find`] takes it, or by its name in the course.
    Only(Vec<String>),
}

fn chosen<'a>(state: &State, activities: &'a [Activity], choice: &PullChoice) -> Result<Vec<&'a Activity>> {
    let PullChoice::Only(names) = choice else { return Ok(activities.iter().collect()) };
    let mut found: Vec<&Activity> = Vec::new();
    for name in names {
        let is_called_so =
            |activity: &&Activity| pull_of(state, activity).is_some_and(|pull| pull.assignment.heading.name == *name);
        let activity =
            Activity::find(activities, name).or_else(|error| activities.iter().find(is_called_so).ok_or(error))?;
        if !found.iter().any(|other| other.id == activity.id) {
            found.push(activity);
        }
    }
    Ok(found)
}

/// Why a pull of all leaves an activity out.
fn reason_to_pass_over(state: &State, activity: &Activity) -> Option<String> {
    let was_pulled = state.all_imports().any(|import| import.source.as_ref() == Some(&activity.id));
    let was_removed = was_pulled && pull_of(state, activity).is_none();
    activity.obstacle.clone().or_else(|| was_removed.then(|| "you have removed it from the course".to_owned()))
}

impl Course {
    /// Reads assignments from the platform, and adds what has changed. `activities` are those of the connection.
    ///
    /// A pull stands in place of the earlier pulls of its assignment. Typed and published grades stay, but a grade that
    /// the teacher has changed on the platform after a push replaces the typed one that was pushed.
    ///
    /// # Errors
    /// Any failure leaves the whole course as it was.
    pub fn pull(&self, activities: &[Activity], choice: &PullChoice) -> Result<Vec<Pull>> {
        let _lock = self.lock_platform()?;
        let start = self.plan_without_example()?;
        let state = start.after();

        let mut passed_over = Vec::new();
        let mut fetched: Vec<(&Activity, Pulled)> = Vec::new();
        for activity in chosen(state, activities, choice)? {
            if let Some(reason) = reason_to_pass_over(state, activity).filter(|_| *choice == PullChoice::All) {
                let note = Diagnostic::warning(Kind::Assignment, format!("it is not pulled, since {reason}"));
                passed_over.push(Pull { diagnostics: vec![note], ..Pull::unchanged(activity) });
                continue;
            }
            let mut known = self.known_with_files(state, activity)?;
            // Each user must have one id in all of them.
            known.records.people.extend(fetched.iter().flat_map(|(_, earlier)| earlier.records.people.clone()));
            fetched.push((activity, activity.pull(&known)?));
        }

        // The teacher may have gone on grading meanwhile, so the plan is made only now.
        let mut pulls = self.store().transaction(|| self.add_pulled(fetched))?;
        pulls.append(&mut passed_over);
        Ok(pulls)
    }

    fn known_with_files(&self, state: &State, activity: &Activity) -> Result<Known> {
        let mut known = self.known_of(state, activity)?;
        let latest = state.all_imports().rfind(|import| import.source.as_ref() == Some(&activity.id));
        let mut files = Held::default();
        for file in latest.iter().flat_map(|import| &import.files).filter(|file| file.name != ANSWERS_FILE) {
            if let Some(bytes) = self.store().file(file.digest)? {
                files.insert(&file.name, bytes);
            }
        }
        known.files = files;
        Ok(known)
    }

    fn add_pulled(&self, fetched: Vec<(&Activity, Pulled)>) -> Result<Vec<Pull>> {
        let mut pulls = Vec::new();
        for (activity, pulled) in fetched {
            self.store().append_deliveries(&activity.id, &pulled.deliveries)?;
            let (pull, plan) = PullImporter { course: self, activity, pulled: &pulled }.plan()?;
            if let Some(plan) = plan {
                self.apply(&plan, "")?;
            }
            pulls.push(pull);
        }
        Ok(pulls)
    }
}
