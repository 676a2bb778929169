//! The courses in a folder, and the servers of those that have been opened.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gradus_core::diagnostic::quoted;
use gradus_course::{Course, CourseError};
use gradus_grade::sort_key;
use gradus_io::is_portable_name;

use crate::http_error::{HttpError, HttpResult};
use crate::server::Server;
use crate::settings::Settings;
use crate::state::AppState;
use crate::sync::lock;

/// The longest name of a course. Chosen by hand, so that its files stay well within Windows's 260 characters a path.
pub(super) const MAX_NAME_CHARS: usize = 60;

pub(super) struct Courses {
    pub folder: PathBuf,
    who: Option<String>,
    settings: Settings,
    start_address: String,
    /// The running servers, by the canonical path of their course.
    opened: Mutex<BTreeMap<PathBuf, Arc<AppState>>>,
}

impl Courses {
    pub fn new(folder: &Path, who: Option<String>, settings: Settings, start_address: String) -> Self {
        Self { folder: folder.to_owned(), who, settings, start_address, opened: Mutex::default() }
    }

    /// The names of the folder's own courses, and then the paths of those that were opened from elsewhere.
    /// [`open`](Self::open) takes either.
    pub fn list(&self) -> HttpResult<Vec<String>> {
        let mut names = self.entries()?;
        names.retain(|name| Course::is_in(&self.folder.join(name)));
        names.sort_by_cached_key(|name| sort_key(name));

        let own: BTreeSet<PathBuf> =
            names.iter().filter_map(|name| self.folder.join(name).canonicalize().ok()).collect();
        for (path, state) in lock(&self.opened).iter() {
            if !own.contains(path) && Course::is_in(path) {
                names.push(state.course().folder().display().to_string());
            }
        }
        Ok(names)
    }

    /// The name of every file and folder among the courses.
    fn entries(&self) -> HttpResult<Vec<String>> {
        match std::fs::read_dir(&self.folder) {
            Ok(entries) => Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(CourseError::from(error).into()),
        }
    }

    /// Makes an empty course, and gives the address of its page.
    pub fn create(&self, name: &str) -> HttpResult<String> {
        check_name(name)?;
        // On Windows and on a Mac, names that differ only in letter case are one folder.
        if let Some(taken) = self.entries()?.iter().find(|other| other.to_lowercase() == name.to_lowercase()) {
            return Err(HttpError::invalid(format!(
                "there is a {} already: open it, or choose another name",
                quoted(taken)
            )));
        }
        self.start(Course::create(&self.folder.join(name))?)
    }

    /// The address of a course's page. `place` is its name, or the path of its folder or of a file in that.
    pub fn open(&self, place: &str) -> HttpResult<String> {
        // Windows copies a path with quotes around it.
        let path = self.folder.join(place.trim_matches('"'));
        let folder = if path.is_file() { path.parent().unwrap_or(&path) } else { &path };
        if !Course::is_in(folder) {
            return Err(HttpError::not_found(format!(
                "there is no course in {}: give the whole path of a folder that has a file course.sqlite",
                folder.display()
            )));
        }
        let course = Course::open(folder)?;
        let running = lock(&self.opened).get(&key(&course)?).cloned();
        // A copy may have been put back meanwhile, and the running server would still have the old file.
        let revision = course.revision()?;
        match running.filter(|state| state.course().revision().is_ok_and(|served| served == revision)) {
            Some(state) => Ok(state.guard.start_url()),
            None => self.start(course),
        }
    }

    /// Serves a course on the runtime of the start page, so that Quit ends it too.
    fn start(&self, mut course: Course) -> HttpResult<String> {
        if let Some(who) = &self.who {
            course.sign_as(who);
        }
        let key = key(&course)?;
        let server = Server::bind_under(course, self.settings.clone(), Some(self.start_address.clone()));
        let state = server.and_then(Server::spawn).map_err(HttpError::internal)?;
        let address = state.guard.start_url();
        lock(&self.opened).insert(key, state);
        Ok(address)
    }
}

fn key(course: &Course) -> Result<PathBuf, CourseError> {
    Ok(course.folder().canonicalize()?)
}

fn check_name(name: &str) -> HttpResult<()> {
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(HttpError::invalid(format!("give the course a name of at most {MAX_NAME_CHARS} characters")));
    }
    if name.starts_with('.') || !is_portable_name(name) {
        return Err(HttpError::invalid(format!(
            "a folder cannot be called {} on every computer: leave out / \\ : * ? \" < > | and a full stop at either end, \
             and add a word to a short name",
            quoted(name)
        )));
    }
    Ok(())
}
