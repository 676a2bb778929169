//! A roster, applied to the rows.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed, quoted};

use crate::cells;
use crate::findings::{Findings, in_file};
use crate::people::{self, Aliases, Roster, Student};
use crate::rows::{NO_NAME, Name, Row, Rows};
use crate::sources::Sources;

/// The ids in the rows, by what they stand for.
struct UsedIds {
    submissions: BTreeSet<String>,
    graders: BTreeSet<String>,
    /// From the column `author`.
    authors: BTreeSet<String>,
}

impl UsedIds {
    fn of(rows: &Rows) -> Self {
        let texts = |name_in: fn(&Row) -> Name| -> BTreeSet<String> {
            let names: BTreeSet<Name> = rows.rows.iter().map(name_in).filter(|&name| name != NO_NAME).collect();
            names.into_iter().map(|name| rows.name(name).to_string()).collect()
        };
        Self {
            submissions: texts(|row| row.submission),
            graders: texts(|row| if row.grade.is_some() { row.grader } else { NO_NAME }),
            authors: texts(|row| row.author).iter().flat_map(|authors| cells::ids(authors)).collect(),
        }
    }

    fn all(&self) -> BTreeSet<&str> {
        self.submissions.iter().chain(&self.graders).chain(&self.authors).map(String::as_str).collect()
    }

    fn has_work_of(&self, student: &Student) -> bool {
        self.submissions.contains(&student.id)
            || self.authors.contains(&student.id)
            || student.groups().any(|group| self.submissions.contains(group))
    }
}

/// Puts each member's rows under their group, takes on the roster's names, and says who is missing on either side.
///
/// Gives the roster's students.
pub(super) fn apply_roster(path: &Path, sources: &Sources, rows: &mut Rows, findings: &mut Findings) -> Vec<Student> {
    let used = UsedIds::of(rows);
    let options = sources.options_for_table(path);
    let roster = people::read(path, &sources.held, options.sheet.as_deref(), &used.all(), findings);
    let Some(Roster { students, people }) = findings.check(roster) else { return Vec::new() };
    join_aliases(&Aliases::of(students.iter().map(|student| student.id.as_str()), people.iter()), rows, findings);
    warn_of_absentees(path, &students, &UsedIds::of(rows), findings);
    for (id, person) in &people {
        rows.describe(id, person);
    }

    let assignments: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).collect();
    let mut groups: HashMap<(Name, Name), Name> = HashMap::new();
    for student in students.iter().filter(|student| student.groups().next().is_some()) {
        for &assignment in &assignments {
            let group = student.group_in(rows.name(assignment));
            if !group.is_empty() {
                groups.insert((assignment, rows.intern(&student.id)), rows.intern(group));
            }
        }
    }
    for row in rows.rows.iter_mut().filter(|row| row.author == NO_NAME || row.author == row.submission) {
        if let Some(&group) = groups.get(&row.work()) {
            row.author = row.submission;
            row.submission = group;
        }
    }

    let known: BTreeSet<String> = assignments.iter().map(|&assignment| cells::folded(rows.name(assignment))).collect();
    let named = students.iter().flat_map(|student| student.groups_by_assignment.keys());
    let unknown: BTreeSet<&String> =
        named.filter(|name| !known.contains("") && !known.contains(&cells::folded(name))).collect();
    if !unknown.is_empty() {
        let warning = Diagnostic::warning(
            Kind::Group,
            format!("it has groups for {}, of which there are no reviews", listed(unknown)),
        );
        findings.add(warning.with_advice("check the spelling").at(in_file(path)));
    }
    students
}

/// Gives one id to each person whom the rows call in several ways.
pub(super) fn join_aliases(aliases: &Aliases<'_>, rows: &mut Rows, findings: &mut Findings) {
    let mut first_rows: BTreeMap<Name, Row> = BTreeMap::new();
    for row in &rows.rows {
        for name in [row.submission, row.grader, row.author].into_iter().filter(|&name| name != NO_NAME) {
            first_rows.entry(name).or_insert(*row);
        }
    }
    let mut ids = HashMap::new();
    for (name, row) in first_rows {
        match aliases.resolve(rows.name(name)) {
            Ok(id) => ids.extend(id.map(|id| (name, rows.intern(id)))),
            Err(error) => findings.add(rows.about(&row, error)),
        }
    }
    if let Some((&alias, &id)) = ids.iter().min() {
        let message = format!(
            "{} ids are joined to known people, such as {} to {}",
            ids.len(),
            quoted(rows.name(alias)),
            quoted(rows.name(id))
        );
        findings.add(Diagnostic::note(Kind::Interpretation, message));
    }
    rows.rename(&ids);
}

fn warn_of_absentees(path: &Path, students: &[Student], used: &UsedIds, findings: &mut Findings) {
    let mut warn = |what: &str, ids: Vec<&String>| {
        if !ids.is_empty() {
            findings.add(Diagnostic::warning(Kind::Identity, format!("{what} {}", listed(ids))).at(in_file(path)));
        }
    };
    let groups_with_work: BTreeSet<&String> =
        students.iter().filter(|student| used.has_work_of(student)).flat_map(Student::groups).collect();
    let without_work = students.iter().filter(|student| {
        !used.has_work_of(student) && !student.groups().any(|group| groups_with_work.contains(group))
    });
    warn("no submission from", without_work.map(|student| &student.id).collect());

    let ids = students.iter().map(|student| &student.id);
    warn("no review by", ids.filter(|id| !used.graders.contains(*id)).collect());

    let in_roster: BTreeSet<&String> =
        students.iter().flat_map(|student| student.groups().chain([&student.id])).collect();
    let owners = if used.authors.is_empty() { &used.submissions } else { &used.authors };
    warn("it does not list", used.graders.union(owners).filter(|id| !in_roster.contains(id)).collect());
}
