//! A teacher's way into a site.

use std::fmt;

use gradus_core::diagnostic::quoted;

use crate::activity::Activity;
use crate::api::SiteApi;
use crate::canvas::Canvas;
use crate::error::{ConnectError, Result};
use crate::http::Http;
use crate::json::Key;
use crate::moodle::Moodle;
use crate::settings::Settings;
use crate::site::{Platform, Site};
use crate::token::Token;

/// A course on a platform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlatformCourse {
    /// The number in the course's address.
    pub id: String,
    /// As plain text.
    pub name: String,
}

/// A site and a token. It makes one request at a time, and none until it is asked for something.
pub struct Session {
    platform: Platform,
    api: Box<dyn SiteApi>,
}

impl Session {
    /// A session with a site of this platform.
    pub fn new(platform: Platform, site: &Site, token: Token, settings: Settings) -> Self {
        let http = Http::new(site, Some(token), settings);
        let api: Box<dyn SiteApi> = match platform {
            Platform::Canvas => Box::new(Canvas::new(http)),
            Platform::Moodle => Box::new(Moodle::new(http)),
        };
        Self { platform, api }
    }

    /// The courses that the token's user teaches or assists in. On Moodle, all that they are enrolled in.
    pub fn courses(&self) -> Result<Vec<PlatformCourse>> {
        self.api.courses()
    }

    /// The one of the [`courses`](Self::courses) that has this id.
    ///
    /// # Errors
    /// [`ConnectError::Forbidden`] if there is none. The message lists those that there are.
    pub fn course(&self, id: &str) -> Result<PlatformCourse> {
        let courses = self.courses()?;
        let found = courses.iter().find(|course| course.id == id.trim()).cloned();
        found.ok_or_else(|| {
            let choices: Vec<String> =
                courses.iter().map(|course| format!("{} {}", course.id, quoted(&course.name))).collect();
            let choices = if choices.is_empty() { "none".to_owned() } else { choices.join(", ") };
            ConnectError::Forbidden(format!("you teach no course {} on this site. Yours are: {choices}", quoted(id)))
        })
    }

    /// A course's assignments that students hand work in to, with their settings as they are now.
    pub fn activities(&self, course: &str) -> Result<Vec<Activity>> {
        let no_id = || ConnectError::Address(format!("{} is no id of a course", quoted(course)));
        self.api.activities(&Key::new(course).ok_or_else(no_id)?)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("platform", &self.platform).finish_non_exhaustive()
    }
}
