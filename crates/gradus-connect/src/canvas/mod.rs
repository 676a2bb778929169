//! Canvas's REST interface.

mod answers;
mod assignment;
mod client;
mod read;
mod write;

use std::sync::Arc;

use self::answers::{AssignmentSettings, Course};
use self::assignment::Assignment;
use self::client::Client;
use crate::activity::Activity;
use crate::api::SiteApi;
use crate::error::Result;
use crate::http::Http;
use crate::json::{Key, parse};
use crate::session::PlatformCourse;

pub(crate) struct Canvas(Arc<Client>);

impl Canvas {
    pub fn new(http: Http) -> Self {
        Self(Arc::new(Client::new(http)))
    }
}

impl SiteApi for Canvas {
    fn courses(&self) -> Result<Vec<PlatformCourse>> {
        const SUBJECT: &str = "your courses";
        let mut courses = Vec::new();
        for role in ["teacher", "ta"] {
            let answer = self.0.list(SUBJECT, "courses", &[("enrollment_type", role)])?;
            for Course { id, name } in parse::<Vec<Course>>(SUBJECT, &answer)? {
                let course = PlatformCourse { id: id.to_string(), name: name.0 };
                if !courses.contains(&course) {
                    courses.push(course);
                }
            }
        }
        Ok(courses)
    }

    fn activities(&self, course: &Key) -> Result<Vec<Activity>> {
        const SUBJECT: &str = "the course's assignments";
        let answer = self.0.list(SUBJECT, &format!("courses/{course}/assignments"), &[])?;
        let all: Vec<AssignmentSettings> = parse(SUBJECT, &answer)?;
        let assignment = |settings| Assignment { client: Arc::clone(&self.0), course: course.clone(), settings };
        Ok(all
            .into_iter()
            .filter(AssignmentSettings::takes_work)
            .map(assignment)
            .map(Assignment::into_activity)
            .collect())
    }
}
