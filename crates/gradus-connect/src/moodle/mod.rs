//! Moodle's web service, as its mobile app uses it.

mod assignment;
mod client;
mod comment;
mod files;
mod form;
mod login;
mod people;
mod workshop;

use std::sync::Arc;

use gradus_io::html_text;
use serde::Deserialize;
use serde_json::json;

use self::client::Client;
pub use self::login::{moodle_login, moodle_sign_on_address};
use self::people::Enrolment;
use crate::activity::Activity;
use crate::api::SiteApi;
use crate::error::Result;
use crate::http::Http;
use crate::json::{Key, parse};
use crate::session::PlatformCourse;

pub(crate) struct Moodle(Arc<Client>);

#[derive(Deserialize)]
struct Course {
    id: Key,
    fullname: String,
}

impl Moodle {
    pub fn new(http: Http) -> Self {
        Self(Arc::new(Client::new(http)))
    }
}

impl SiteApi for Moodle {
    fn courses(&self) -> Result<Vec<PlatformCourse>> {
        const FUNCTION: &str = "core_enrol_get_users_courses";
        let arguments = json!({ "userid": self.0.site_info()?.userid.to_json() });
        let courses: Vec<Course> = parse(FUNCTION, &self.0.call(FUNCTION, &arguments)?)?;
        let plain = |course: Course| PlatformCourse { id: course.id.to_string(), name: html_text(&course.fullname) };
        Ok(courses.into_iter().map(plain).collect())
    }

    fn activities(&self, course: &Key) -> Result<Vec<Activity>> {
        let enrolment = Arc::new(Enrolment::new(Arc::clone(&self.0), course.clone()));
        let mut activities = workshop::list(&enrolment)?;
        activities.extend(assignment::list(&enrolment)?);
        Ok(activities)
    }
}
