//! The people of a Moodle backup.

use std::collections::{BTreeSet, HashMap, HashSet};

use gradus_core::Diagnostic;
use gradus_core::records::Person;
use serde::de::DeserializeOwned;

use super::xml::{self, Activity, CourseRoles, List, RoleDefinition, User, or_empty};
use crate::cells::one_line;
use crate::file::Members;
use crate::rows::Rows;

/// The kinds of role whose assessments are the teacher's.
const TEACHING_ARCHETYPES: [&str; 3] = ["editingteacher", "teacher", "manager"];

/// Those who wrote or assessed a submission, by Moodle's number for them.
pub(super) struct Users {
    people: HashMap<String, Person>,
    /// Whether everyone has an address of their own, which is then their id, as in the gradebook.
    pub go_by_address: bool,
    /// It is empty for a backup of one activity, which has no roles.
    pub teachers: HashSet<String>,
}

fn parse_member<T: DeserializeOwned + Default>(members: &Members, name: &str) -> Result<T, Diagnostic> {
    members.get(name).map_or_else(|| Ok(T::default()), |text| xml::parse(name, text))
}

fn teachers_in(members: &Members) -> Result<HashSet<String>, Diagnostic> {
    let roles: List<RoleDefinition> = parse_member(members, "roles.xml")?;
    let teaching_roles = roles.items.iter().filter(|role| TEACHING_ARCHETYPES.contains(&role.archetype.as_str()));
    let teaching_roles: HashSet<&String> = teaching_roles.map(|role| &role.id).collect();
    let course: CourseRoles = parse_member(members, "course/roles.xml")?;
    let teaching = course.role_assignments.items.into_iter().filter(|given| teaching_roles.contains(&given.roleid));
    Ok(teaching.map(|given| given.userid).collect())
}

fn person_of(user: &User) -> Person {
    let mut person = Person::default();
    let name = one_line(&format!("{} {}", or_empty(&user.firstname), or_empty(&user.lastname)));
    person.name = Some(name).filter(|name| !name.is_empty());
    person.address = Some(or_empty(&user.email).to_lowercase()).filter(|address| address.contains('@'));
    for (kind, id) in [("username", &user.username), ("id number", &user.idnumber)] {
        if !or_empty(id).is_empty() {
            person.other_ids.insert(kind.to_owned(), id.clone());
        }
    }
    person
}

impl Users {
    pub fn read(members: &Members, activities: &[Activity]) -> Result<Self, Diagnostic> {
        let mut involved = HashSet::new();
        let mut overriders = HashSet::new();
        for submission in activities.iter().flat_map(|activity| &activity.workshop.submissions.items) {
            involved.insert(&submission.authorid);
            involved.extend(submission.assessments.items.iter().map(|assessment| &assessment.reviewerid));
            overriders.insert(&submission.gradeoverby);
        }
        let users: List<User> = parse_member(members, "users.xml")?;
        let users = users.items.iter().filter(|user| involved.contains(&user.id) || overriders.contains(&user.id));
        let people: HashMap<String, Person> = users.map(|user| (user.id.clone(), person_of(user))).collect();
        let addresses: BTreeSet<&String> =
            involved.iter().filter_map(|&user| people.get(user)?.address.as_ref()).collect();
        let go_by_address = addresses.len() == involved.len();
        Ok(Self { people, go_by_address, teachers: teachers_in(members)? })
    }

    /// The id that a user goes by. It is empty for null.
    pub fn id<'a>(&'a self, user: &'a str) -> &'a str {
        let address = self.people.get(user).and_then(|person| person.address.as_deref());
        address.filter(|_| self.go_by_address).unwrap_or(or_empty(user))
    }

    pub fn describe(&self, rows: &mut Rows) {
        for (user, person) in &self.people {
            rows.describe(self.id(user), person);
        }
    }
}
