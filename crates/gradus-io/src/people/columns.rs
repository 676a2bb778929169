//! What the columns of a roster or a gradebook say of a person.

use gradus_core::records::Person;

use crate::cells::{self, one_line};
use crate::file::{Line, Sheet};
use crate::schema::ADDRESS;

/// Headers of ids, the best first.
pub(super) const IDS: [&str; 14] = [
    "id",
    "student_id",
    "user_id",
    "email",
    "email_address",
    "e_mail",
    "username",
    "id_number",
    "student_number",
    "student",
    "name",
    "full_name",
    "submission",
    "first_name",
];
pub(super) const GIVEN_NAME: [&str; 2] = ["first_name", "firstname"];
pub(super) const FAMILY_NAME: [&str; 2] = ["last_name", "surname"];
const FULL_NAME: [&str; 4] = ["name", "full_name", "student_name", "student"];
const OTHER_IDS: [&str; 9] = [
    "student_id",
    "user_id",
    "username",
    "id_number",
    "student_number",
    "sis_user_id",
    "sis_login_id",
    "integration_id",
    "identifier",
];
const AFFILIATION: [&str; 5] = ["group", "team", "section", "institution", "department"];
/// Canvas's gradebook has rows with these cells, which are no students.
const NO_STUDENT: [&str; 5] = ["Manual Posting", "Muted", "Points Possible", "Student, Test", "Test Student"];

/// Whether a column of this name says who someone is, and so takes no grade.
pub(crate) fn is_about_person(name: &str) -> bool {
    let lists: [&[&str]; 6] = [&IDS, &GIVEN_NAME, &FAMILY_NAME, &FULL_NAME, &OTHER_IDS, &AFFILIATION];
    lists.iter().any(|list| list.contains(&name))
}

pub(crate) fn is_student(line: &Line) -> bool {
    let is_test_student = line.get(0) == "Student" && line.get(1) == "Test";
    !is_test_student && !line.cells.iter().any(|cell| NO_STUDENT.contains(&cell.as_str()))
}

/// `Family, Given` as `Given Family`.
pub(super) fn turned_round(name: &str) -> String {
    name.rsplit(", ").collect::<Vec<_>>().join(" ")
}

/// What a line says of the person who goes by `id`, beside that id.
pub(crate) fn person(sheet: &Sheet, line: &Line, id: &str) -> Person {
    let cell = |names: &[&str]| cells::unguarded(line.get(sheet.first_column(names)));
    let in_parts = one_line(&format!("{} {}", cell(&GIVEN_NAME), cell(&FAMILY_NAME)));
    let name = if in_parts.is_empty() { one_line(cell(&FULL_NAME)) } else { in_parts };

    let mut person = Person::default();
    person.name = Some(name).filter(|name| !name.is_empty() && name != id);
    person.address = Some(cell(ADDRESS).to_lowercase()).filter(|address| cells::is_address(address));
    for kind in OTHER_IDS {
        let other_id = cell(&[kind]);
        if !other_id.is_empty() && other_id != id {
            person.other_ids.insert(kind.replace('_', " "), other_id.to_owned());
        }
    }
    person
}
