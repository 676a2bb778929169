//! What the commands that talk to a platform share: the course, the token, and progress.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gradus_connect::{Activity, Platform, Progress, Settings, Site, Token, moodle_login, moodle_sign_on_address};
use gradus_course::Course;
use indicatif::ProgressBar;

use crate::failure::Failure;
use crate::{prompt, stderr};

/// A course that is connected, and its platform's assignments.
pub struct Connected {
    pub course: Course,
    pub activities: Vec<Activity>,
    pub status_line: StatusLine,
}

impl Connected {
    pub fn open(folder: &Path) -> Result<Self, Failure> {
        let course = open_course(folder)?;
        let connection = course.require_connection()?;
        let token = match Token::from_environment()? {
            Some(token) => token,
            None => {
                kept_token(&connection.site).map_or_else(|| ask_for_token(connection.platform, &connection.site), Ok)?
            }
        };
        let status_line = StatusLine::default();
        let activities = connection.activities(token, status_line.settings())?;
        Ok(Self { course, activities, status_line })
    }
}

pub fn open_course(folder: &Path) -> Result<Course, Failure> {
    if !Course::is_in(folder) {
        return Err(Failure::Input(format!("{} is no course: start one with `gradus connect`", folder.display())));
    }
    Ok(signed(Course::open(folder)?))
}

/// The user's login on Unix or Windows.
pub fn login() -> Option<String> {
    ["USER", "USERNAME"].into_iter().find_map(|variable| std::env::var(variable).ok())
}

/// The course, with the user's login as the name in its log.
pub fn signed(mut course: Course) -> Course {
    if let Some(login) = login() {
        course.sign_as(&login);
    }
    course
}

/// A keyring that fails is as good as an empty one: the teacher is asked.
pub fn kept_token(site: &Site) -> Option<Token> {
    Token::from_keyring(site).inspect_err(|error| tracing::debug!(%error)).ok().flatten()
}

pub fn ask_for_token(platform: Platform, site: &Site) -> Result<Token, Failure> {
    if !prompt::can_ask() {
        let message = format!("there is no token for {site}: set GRADUS_TOKEN, or run `gradus connect` in a terminal");
        return Err(Failure::Input(message));
    }
    if platform == Platform::Canvas {
        stderr::line(format!("Open {site}profile/settings, choose New Access Token, and copy the token."));
        return Ok(Token::new(&prompt::ask_secret("Token (not shown):")?)?);
    }
    stderr::line("Moodle gives a token for your name and password. The password is used once, and not kept.");
    let username = prompt::ask("Username, or nothing if you have a single sign-on or a token:")?;
    if !username.is_empty() {
        let password = prompt::ask_secret("Password (not shown):")?;
        return Ok(moodle_login(site, &username, &password, Settings::default())?);
    }
    stderr::line(format!("Log in at {}", moodle_sign_on_address(site)));
    stderr::line("Then copy the address of that page's link, which begins with moodlemobile://");
    Ok(Token::new(&prompt::ask_secret("Link or token (not shown):")?)?)
}

/// What is being done: on one line of a terminal that goes when it is cleared, or as a line of a log for each task.
#[derive(Clone, Default)]
pub struct StatusLine(Arc<Mutex<Shown>>);

#[derive(Default)]
struct Shown {
    spinner: Option<ProgressBar>,
    task: String,
}

impl StatusLine {
    pub fn settings(&self) -> Settings {
        let status_line = self.clone();
        let mut settings = Settings::default();
        settings.watcher = Some(Arc::new(move |progress| status_line.show(progress)));
        settings
    }

    fn show(&self, progress: &Progress) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let task = stderr::printable(&progress.task);
        if io::stderr().is_terminal() {
            let count =
                if progress.total > 0 { format!(": {} of {}", progress.done, progress.total) } else { String::new() };
            shown.spinner.get_or_insert_with(ProgressBar::new_spinner).set_message(format!("{task}{count}"));
        } else if progress.is_waiting || shown.task != task {
            stderr::line(format!("{task}…"));
        }
        shown.task = task;
    }

    /// Call it before anything else is printed.
    pub fn clear(&self) {
        if let Some(spinner) = self.0.lock().unwrap_or_else(PoisonError::into_inner).spinner.take() {
            spinner.finish_and_clear();
        }
    }
}
