//! Which course of which site this one is tied to. The token is the caller's to keep.

use std::fs::{File, TryLockError};

use gradus_connect::{Activity, Platform, PlatformCourse, Session, Settings, Site, Token};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_store::{Action, Decision, NewEntry, PlatformLink, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// An empty file beside the course's, which is locked during a pull or a push.
const LOCK_NAME: &str = "platform.lock";

/// Where a course is on its platform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connection {
    /// Canvas or Moodle.
    pub platform: Platform,
    /// Its address.
    pub site: Site,
    /// The platform's id for the course.
    pub course: String,
    /// What the platform called the course.
    pub course_name: String,
}

impl Connection {
    /// Asks the platform for the course's assignments.
    pub fn activities(&self, token: Token, settings: Settings) -> Result<Vec<Activity>> {
        Ok(Session::new(self.platform, &self.site, token, settings).activities(&self.course)?)
    }
}

fn link_in_force(state: &State) -> Option<&PlatformLink> {
    let mut in_force = state.entries().rev().filter(|entry| state.is_in_force(entry.revision));
    in_force.find_map(|entry| match &entry.decision {
        Decision::Connect(link) => Some(Some(&**link)),
        Decision::Disconnect => Some(None),
        _ => None,
    })?
}

/// The connection under which the latest pull was made, even one that has been removed.
fn link_of_last_pull(state: &State) -> Option<&PlatformLink> {
    let is_pull = |decision: &Decision| matches!(decision, Decision::Import(import) if import.source.is_some());
    let up_to_pull = state.entries().rev().skip_while(|entry| !is_pull(&entry.decision));
    up_to_pull.into_iter().find_map(|entry| match &entry.decision {
        Decision::Connect(link) => Some(&**link),
        _ => None,
    })
}

impl Course {
    /// Where the course is on its platform, if it is tied to one.
    pub fn connection(&self) -> Result<Option<Connection>> {
        let state = self.state()?;
        let Some(link) = link_in_force(&state) else { return Ok(None) };
        Ok(Some(Connection {
            platform: link.platform.parse()?,
            site: Site::parse(&link.site)?,
            course: link.course.clone(),
            course_name: link.course_name.clone(),
        }))
    }

    /// The [`connection`](Self::connection), which a caller takes to exist.
    pub fn require_connection(&self) -> Result<Connection> {
        let none = Diagnostic::error(Kind::Missing, "the course is connected to no platform");
        self.connection()?.ok_or_else(|| none.with_remedy(Remedy::Connect).into())
    }

    /// Ties the course to one on a platform, and returns the revision. It changes nothing if it is so tied already.
    ///
    /// # Errors
    /// The course has pulled from another platform, or from a course with another id. The site's address may change.
    pub fn connect(&self, platform: Platform, site: &Site, course: &PlatformCourse) -> Result<Revision> {
        let mut link = PlatformLink::default();
        platform.key().clone_into(&mut link.platform);
        link.site = site.to_string();
        link.course.clone_from(&course.id);
        link.course_name.clone_from(&course.name);
        self.decide("", |state| {
            if link_in_force(state) == Some(&link) {
                return Ok(Plan::new(state));
            }
            let is_another =
                |earlier: &&PlatformLink| earlier.platform != link.platform || earlier.course != link.course;
            if let Some(earlier) = link_of_last_pull(state).filter(is_another) {
                let name = quoted(&earlier.course_name);
                let message = format!("this course has pulled from {name}: keep another course in a folder of its own");
                return Err(CourseError::Refused(message));
            }
            let mut line = self.log_line(Action::Connected, "");
            line.summary = format!("to {} at {site}", course.name);
            Plan::of(state, NewEntry::new(line, Decision::Connect(link.into())))
        })
    }

    /// Ends the tie to the platform, and returns the revision. What has been pulled and pushed stays.
    pub fn disconnect(&self) -> Result<Revision> {
        self.decide("", |state| {
            let Some(link) = link_in_force(state) else { return Ok(Plan::new(state)) };
            let mut line = self.log_line(Action::Disconnected, "");
            line.summary = format!("from {} at {}", link.course_name, link.site);
            Plan::of(state, NewEntry::new(line, Decision::Disconnect))
        })
    }

    /// Keeps other pulls and pushes out until the file is dropped, or its program dies.
    ///
    /// Two pushes at once would each add their comments, and a pull during a push could not tell whose a grade is.
    pub(super) fn lock_platform(&self) -> Result<File> {
        self.check_allowed(&Decision::Disconnect)?;
        self.require_connection()?;
        let file = File::options().create(true).append(true).read(true).open(self.folder().join(LOCK_NAME))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => {
                Err(CourseError::Conflict("another pull or push of this course is under way: wait for it".to_owned()))
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}
