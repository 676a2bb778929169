//! Who is enrolled in a course, with their roles and groups.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use gradus_core::records::Person;
use gradus_io::html_text;
use serde::Deserialize;
use serde_json::json;

use super::client::Client;
use crate::api::{Cell, Contents, Role, StudentPart};
use crate::error::{ConnectError, Result};
use crate::json::{Key, Text, parse};

const FUNCTION: &str = "core_enrol_get_enrolled_users";
/// Moodle takes some milliseconds for each user, and a page must come within a time-out.
const USERS_ON_PAGE: usize = 500;
const MAX_USERS: usize = 100_000;
const STAFF_ROLES: [&str; 3] = ["editingteacher", "teacher", "manager"];

#[derive(Deserialize)]
pub(super) struct User {
    id: Key,
    fullname: String,
    #[serde(default)]
    email: Text,
    #[serde(default)]
    roles: Vec<UserRole>,
    #[serde(default)]
    pub groups: Vec<UserGroup>,
}

#[derive(Deserialize)]
struct UserRole {
    shortname: String,
}

#[derive(Deserialize)]
pub(super) struct UserGroup {
    pub id: Key,
    #[serde(default)]
    pub name: Text,
}

impl User {
    fn is_staff(&self) -> bool {
        self.roles.iter().any(|role| STAFF_ROLES.contains(&role.shortname.as_str()))
    }

    fn is_student(&self) -> bool {
        !self.is_staff() && self.roles.iter().any(|role| role.shortname == "student")
    }

    fn person(&self) -> Person {
        let mut person = Person::named(html_text(&self.fullname));
        person.address = Some(self.email.0.to_lowercase()).filter(|address| address.contains('@'));
        person
    }
}

/// A course's users, which are read once for all its activities.
pub(super) struct Enrolment {
    pub client: Arc<Client>,
    pub course: Key,
    users: OnceLock<BTreeMap<Key, User>>,
}

impl Enrolment {
    pub fn new(client: Arc<Client>, course: Key) -> Self {
        Self { client, course, users: OnceLock::new() }
    }

    fn users(&self) -> Result<&BTreeMap<Key, User>> {
        if let Some(known) = self.users.get() {
            return Ok(known);
        }
        let mut users = BTreeMap::new();
        while users.len() < MAX_USERS {
            let read = users.len();
            let options =
                json!([{ "name": "limitfrom", "value": read }, { "name": "limitnumber", "value": USERS_ON_PAGE }]);
            let answer =
                self.client.call(FUNCTION, &json!({ "courseid": self.course.to_json(), "options": options }))?;
            users.extend(parse::<Vec<User>>(FUNCTION, &answer)?.into_iter().map(|user| (user.id.clone(), user)));
            if users.len() < read + USERS_ON_PAGE {
                return Ok(self.users.get_or_init(|| users));
            }
        }
        Err(ConnectError::Answer(format!("the course has over {MAX_USERS} users")))
    }

    pub fn students(&self) -> Result<impl Iterator<Item = (&Key, &User)>> {
        Ok(self.users()?.iter().filter(|(_, user)| user.is_student()))
    }

    /// The role in which someone assesses another's work. The token's user is staff even if they are not enrolled.
    pub fn role_of(&self, assessor: &Key) -> Result<Role> {
        let is_staff = self.users()?.get(assessor).is_some_and(User::is_staff);
        Ok(if is_staff || *assessor == self.client.site_info()?.userid { Role::Staff } else { Role::Peer })
    }

    /// Contents with these parts, an empty one for every other student, and the names of all who take part.
    pub fn contents(&self, mut parts: BTreeMap<Key, StudentPart>) -> Result<Contents> {
        for (student, _) in self.students()? {
            parts.entry(student.clone()).or_insert_with(|| StudentPart::new(Cell::new(student.clone())));
        }
        let teacher = &self.client.site_info()?.userid;
        let users = self.users()?;
        let mut people = BTreeMap::new();
        for part in parts.values() {
            let graders = part.assessments.iter().map(|assessment| &assessment.assessor).chain(&part.cell.grader);
            for id in graders.filter(|&grader| grader != teacher).chain([&part.cell.user]) {
                if let Some(user) = users.get(id) {
                    people.entry(id.clone()).or_insert_with(|| user.person());
                }
            }
        }
        Ok(Contents {
            teacher: Some(teacher.clone()),
            people,
            students: parts.into_values().collect(),
            ..Contents::default()
        })
    }
}
