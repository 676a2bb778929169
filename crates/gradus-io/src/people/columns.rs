//! What the columns of a roster or a gradebook say of a person.

use gradus_core::records::Person;

use crate::cells::{self, one_line};
use crate::file::{Line, Sheet};
use crate::schema::{ADDRESS, stem};

/// Headers of ids, the best first.
pub(super) const IDS: [&str; 15] = [
    "id",
    "student_id",
    "user_id",
    "email",
    "email_address",
    "e_mail",
    "username",
    "id_number",
    "student_number",
    "orgdefinedid",
    "student",
    "name",
    "full_name",
    "submission",
    "first_name",
];
const GIVEN_NAME: [&str; 11] = [
    "first_name",
    "firstname",
    "given_name",
    "vorname",
    "prénom",
    "nombre",
    "nome",
    "voornaam",
    "etunimi",
    "förnamn",
    "fornavn",
];
const FAMILY_NAME: [&str; 16] = [
    "last_name",
    "surname",
    "lastname",
    "family_name",
    "nachname",
    "nom_de_famille",
    "nom",
    "apellido(s)",
    "apellidos",
    "cognome",
    "sobrenome",
    "apelido",
    "achternaam",
    "sukunimi",
    "efternamn",
    "etternavn",
];
const FULL_NAME: [&str; 13] = [
    "name",
    "full_name",
    "student_name",
    "student",
    "vollständiger_name",
    "nom_complet",
    "nombre_completo",
    "nome_completo",
    "volledige_naam",
    "koko_nimi",
    "nombre",
    "nome",
    "nom",
];
const GROUP: [&str; 9] = ["group", "team", "groups", "gruppe", "groupe", "grupo", "gruppo", "groep", "ryhmä"];
const OTHER_IDS: [&str; 10] = [
    "orgdefinedid",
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
const AFFILIATION: [&str; 3] = ["section", "institution", "department"];
/// Canvas's gradebook has rows with these cells, which are no students.
const NO_STUDENT: [&str; 4] = ["Muted", "Points Possible", "Student, Test", "Test Student"];
/// It has one more, whose cells begin so.
const MANUAL_POSTING: &str = "Manual Posting";

/// Whether a column of this name says who someone is, and so takes no grade.
pub(crate) fn is_about_person(name: &str) -> bool {
    let lists: [&[&str]; 7] = [&GROUP, &IDS, &GIVEN_NAME, &FAMILY_NAME, &FULL_NAME, &OTHER_IDS, &AFFILIATION];
    lists.iter().any(|list| list.contains(&name))
}

pub(crate) fn is_student(line: &Line) -> bool {
    let is_test_student = line.get(0) == "Student" && line.get(1) == "Test";
    !is_test_student
        && !line.cells.iter().any(|cell| NO_STUDENT.contains(&cell.as_str()) || cell.starts_with(MANUAL_POSTING))
}

/// `Family, Given` as `Given Family`.
pub(super) fn turned_round(name: &str) -> String {
    name.rsplit(", ").collect::<Vec<_>>().join(" ")
}

/// Brightspace puts a `#` before each id, so that a spreadsheet keeps it as text.
pub(super) fn without_hash(cell: &str) -> &str {
    cell.strip_prefix('#').unwrap_or(cell)
}

/// The columns of one table that say who someone is.
pub(crate) struct PersonColumns {
    /// Those of the given name and of the family name.
    pub name_parts: Option<(usize, usize)>,
    pub full_name: Option<usize>,
    pub address: Option<usize>,
    pub group: Option<usize>,
    other_ids: Vec<(&'static str, usize)>,
}

impl PersonColumns {
    /// A column of addresses shows by its cells, in any language.
    pub fn of(sheet: &Sheet) -> Self {
        let has_addresses = |&column: &usize| {
            2 * sheet.filled(column).filter(|cell| cells::is_address(cell)).count() > sheet.filled(column).count()
        };
        let name_parts = sheet.first_column(&GIVEN_NAME).zip(sheet.first_column(&FAMILY_NAME));
        Self {
            name_parts,
            full_name: sheet
                .first_column(&FULL_NAME)
                .or(sheet.first_column(&GIVEN_NAME))
                .filter(|_| name_parts.is_none()),
            address: sheet.first_column(ADDRESS).or_else(|| (0..sheet.names.len()).find(has_addresses)),
            group: sheet.names.iter().position(|name| GROUP.contains(&stem(name))),
            other_ids: OTHER_IDS.iter().filter_map(|&kind| Some((kind, sheet.column(kind)?))).collect(),
        }
    }

    pub fn name(&self, line: &Line) -> String {
        let cell = |column: usize| cells::unguarded(line.get(column));
        match self.name_parts {
            Some((given, family)) => one_line(&format!("{} {}", cell(given), cell(family))),
            None => self.full_name.map(|column| one_line(cell(column))).unwrap_or_default(),
        }
    }

    /// What a line says of the person who goes by `id`, beside that id.
    pub fn person(&self, line: &Line, id: &str) -> Person {
        let mut person = Person::default();
        person.name = Some(self.name(line)).filter(|name| !name.is_empty() && name != id);
        person.address = Some(line.get(self.address).to_lowercase()).filter(|address| cells::is_address(address));
        for &(kind, column) in &self.other_ids {
            let other_id = without_hash(cells::unguarded(line.get(column)));
            if !other_id.is_empty() && other_id != id {
                person.other_ids.insert(kind.replace('_', " "), other_id.to_owned());
            }
        }
        person
    }
}
