//! The workshops of a Moodle backup.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use quick_xml::events::Event;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::moodle_report::{review_grade, warn_of_outsiders};
use crate::cells;
use crate::file::Members;
use crate::problem::{Findings, Problem, quoted};
use crate::rows::{Entry, Kind, Role, Rows};

const MAX_DEPTH: usize = 64;
const NULL: &str = "$@NULL@$";

/// An element whose children are all of one kind.
#[derive(Deserialize)]
struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize)]
struct Activity {
    #[serde(rename = "@moduleid", default)]
    module: String,
    workshop: Workshop,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workshop {
    name: String,
    grade: String,
    strategy: String,
    examplesubmissions: List<Submission>,
    submissions: List<Submission>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Submission {
    authorid: String,
    gradeover: String,
    gradeoverby: String,
    assessments: List<Assessment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Assessment {
    reviewerid: String,
    weight: String,
    grade: String,
    timemodified: String,
}

/// A user, a role or a role's assignment.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(rename = "@id")]
    id: String,
    email: String,
    archetype: String,
    roleid: String,
    userid: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CourseRoles {
    role_assignments: List<Record>,
}

fn parse<T: DeserializeOwned>(path: &Path, name: &str, xml: &str) -> Result<T, Problem> {
    let refuse = |why: &dyn std::fmt::Display| {
        Problem::new(path, None, format!("{} cannot be read ({why}): make the backup again", quoted(name)))
    };
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0_usize);
    loop {
        match reader.read_event().map_err(|error| refuse(&error))? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(refuse(&format_args!("it is nested over {MAX_DEPTH} deep")));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::DocType(_) => return Err(refuse(&"Moodle writes no DOCTYPE")),
            Event::Eof => return quick_xml::de::from_str(xml).map_err(|error| refuse(&error)),
            _ => {}
        }
    }
}

fn member<T: DeserializeOwned + Default>(path: &Path, members: &Members, name: &str) -> Result<T, Problem> {
    members.get(name).map_or_else(|| Ok(T::default()), |xml| parse(path, name, xml))
}

struct People {
    /// Empty unless everyone has an address of their own.
    emails: HashMap<String, String>,
    teachers: HashSet<String>,
}

impl People {
    fn read(path: &Path, members: &Members, activities: &[Activity]) -> Result<Self, Problem> {
        let (users, roles): (List<Record>, List<Record>) =
            (member(path, members, "users.xml")?, member(path, members, "roles.xml")?);
        let teaching = roles
            .items
            .iter()
            .filter(|role| ["editingteacher", "teacher", "manager"].contains(&role.archetype.as_str()));
        let teaching: HashSet<&String> = teaching.map(|role| &role.id).collect();
        let assigned = member::<CourseRoles>(path, members, "course/roles.xml")?.role_assignments.items;
        let teachers = assigned.into_iter().filter(|a| teaching.contains(&a.roleid)).map(|a| a.userid).collect();

        let submissions = activities.iter().flat_map(|activity| &activity.workshop.submissions.items);
        let involved: HashSet<&String> =
            submissions.flat_map(|s| s.assessments.items.iter().map(|a| &a.reviewerid).chain([&s.authorid])).collect();
        let mut emails: HashMap<String, String> = users
            .items
            .into_iter()
            .filter(|user| user.email.contains('@') && user.email != NULL)
            .map(|u| (u.id, u.email.to_lowercase()))
            .collect();
        if involved.iter().filter_map(|id| emails.get(*id)).collect::<HashSet<_>>().len() < involved.len() {
            emails.clear();
        }
        Ok(Self { emails, teachers })
    }

    fn id<'a>(&'a self, user: &'a str) -> &'a str {
        self.emails.get(user).map_or(if user == NULL { "" } else { user }, String::as_str)
    }
}

/// One `workshop.xml`, without its backup.
pub(super) fn read_alone(path: &Path, xml: String, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    read(path, &Members::from([("workshop.xml".to_owned(), xml)]), rows, findings)
}

pub(super) fn read(path: &Path, members: &Members, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let files = members.iter().filter(|(name, _)| name.ends_with("workshop.xml"));
    let activities: Vec<Activity> = files.map(|(name, xml)| parse(path, name, xml)).collect::<Result<_, _>>()?;
    if activities.is_empty() {
        return Err(Problem::new(path, None, "this archive holds no Moodle workshop: back up a course that has one"));
    }
    if activities.iter().all(|activity| activity.workshop.submissions.items.is_empty()) {
        return Err(Problem::new(
            path,
            None,
            "its workshops have no submissions: make the backup with enrolled users and user data",
        ));
    }
    let people = People::read(path, members, &activities)?;
    findings.note(
        path,
        format_args!(
            "read as a Moodle backup, with {} as ids",
            if people.emails.is_empty() { "user numbers" } else { "e-mail addresses" }
        ),
    );
    rows.read_file(path, Kind::Export, findings, |rows, findings| {
        let first = rows.rows.len();
        for Activity { module, workshop } in &activities {
            let name = workshop.name.trim();
            let is_shared = activities.iter().filter(|other| other.workshop.name.trim() == name).count() > 1;
            let name = if is_shared { format!("{name} ({module})") } else { name.to_owned() };
            let examples = workshop
                .examplesubmissions
                .items
                .iter()
                .map(|_| format!("an example submission in {} is no student's work", quoted(&name)));
            findings.skipped.extend(examples.map(|reason| Problem::new(path, None, reason)));
            read_workshop(&name, workshop, &people, rows, findings);
        }
        if people.teachers.is_empty() {
            warn_of_outsiders(path, first, rows, findings);
        }
    });
    Ok(())
}

fn read_workshop(assignment: &str, workshop: &Workshop, people: &People, rows: &mut Rows, findings: &mut Findings) {
    // Grades are stored in percent.
    let top = cells::value(&workshop.grade).filter(|&top| top > 0.0).unwrap_or(100.0);
    let points = |percent: &str| cells::value(percent).map(|percent| percent * top / 100.0);
    rows.out_of(assignment, Some(top));
    for submission in &workshop.submissions.items {
        let entry = |grader, role, grade| Entry {
            assignment,
            role,
            ..Entry::new(0, people.id(&submission.authorid), people.id(grader), grade)
        };
        let reviews = submission.assessments.items.iter().map(|assessment| {
            let role = if people.teachers.contains(&assessment.reviewerid) { Role::Teacher } else { Role::Peer };
            let grade = review_grade(points(&assessment.grade), cells::value(&assessment.weight));
            let time =
                if cells::value(&assessment.timemodified) > Some(0.0) { assessment.timemodified.as_str() } else { "" };
            Entry { time, ..entry(&assessment.reviewerid, role, grade) }
        });
        let overridden =
            points(&submission.gradeover).map(|grade| entry(&submission.gradeoverby, Role::Override, Ok(grade.into())));
        let mut entries: Vec<Entry<'_>> = reviews.chain(overridden).collect();
        if entries.is_empty() {
            entries.push(entry("", Role::Peer, Err("nobody was allocated to it".to_owned())));
        }
        for entry in entries {
            if workshop.strategy == "comments" {
                rows.leave_out(
                    entry,
                    "the workshop's strategy is `comments`, which gives every review full marks",
                    findings,
                );
            } else {
                rows.add(entry, findings);
            }
        }
    }
}
