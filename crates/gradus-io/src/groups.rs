//! A roster, applied to the rows.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::problem::{Findings, listed};
use crate::rows::{Name, Row, Rows};
use crate::{Student, cells, people};

/// Puts each member's rows under their group, and says who is missing on either side.
/// Gives the students whose work goes by their own id or their group's.
pub(crate) fn apply_roster(path: &Path, rows: &mut Rows, findings: &mut Findings) -> Vec<Student> {
    let used = |of: fn(&Row) -> Name| -> BTreeSet<String> {
        rows.rows.iter().map(of).collect::<BTreeSet<_>>().into_iter().map(|name| rows.name(name).to_owned()).collect()
    };
    let (submissions, graders) =
        (used(|row| row.submission), used(|row| if row.grade.is_some() { row.grader } else { 0 }));
    let named: BTreeSet<String> = used(|row| row.author).iter().flat_map(|authors| cells::ids(authors)).collect();
    let known: BTreeSet<&str> =
        submissions.iter().chain(&graders).chain(&named).map(String::as_str).filter(|id| !id.is_empty()).collect();
    let students = people::roster(path, &known, findings);
    let mut students = findings.check(students).unwrap_or_default();
    let listed_ids: BTreeSet<&str> =
        students.iter().flat_map(|student| [student.id.as_str(), &student.group]).collect();
    let own_ids = graders.iter().chain(if named.is_empty() { &submissions } else { &named });
    let has_work = |student: &&Student| {
        submissions.contains(&student.id) || named.contains(&student.id) || submissions.contains(&student.group)
    };
    let working: BTreeSet<&str> = students
        .iter()
        .filter(has_work)
        .map(|student| student.group.as_str())
        .filter(|group| !group.is_empty())
        .collect();
    for (what, names) in [
        (
            "no submission from",
            listed(students.iter().filter(|s| !has_work(s) && !working.contains(s.group.as_str())).map(|s| &s.id)),
        ),
        ("no review by", listed(students.iter().map(|student| &student.id).filter(|id| !graders.contains(*id)))),
        (
            "it does not list",
            listed(own_ids.filter(|id| !id.is_empty() && !listed_ids.contains(id.as_str())).collect::<BTreeSet<_>>()),
        ),
    ] {
        if !names.is_empty() && !students.is_empty() {
            findings.warn(path, format_args!("{what} {names}"));
        }
    }
    students.retain(|student| !named.contains(&student.id));
    let members = students.iter().filter(|student| !student.group.is_empty());
    let groups: HashMap<Name, Name> =
        members.map(|student| (rows.intern(&student.id), rows.intern(&student.group))).collect();
    for row in &mut rows.rows {
        if let Some(&group) = groups.get(&row.submission) {
            (row.author, row.submission) = (row.submission, group);
        }
    }
    students
}
