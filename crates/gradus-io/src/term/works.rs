//! Finds the submission that a row of a table is about.

use std::collections::BTreeSet;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::Id;
use gradus_core::{Diagnostic, Records};

use crate::cells::{self, folded};
use crate::people::Aliases;

pub(super) struct WorkFinder<'a> {
    records: &'a Records,
    known_ids: BTreeSet<&'a str>,
    aliases: Aliases<'a>,
    /// The assignment of rows that name none.
    default: Option<&'a str>,
}

impl<'a> WorkFinder<'a> {
    /// Without a `default`, rows that name no assignment are of the only one.
    pub fn new(records: &'a Records, default: Option<&'a str>) -> Self {
        let only = records.assignments.keys().next().filter(|_| records.assignments.len() == 1);
        let known_ids = records.ids();
        let aliases = Aliases::of(known_ids.iter().copied(), records.people.iter());
        Self { records, known_ids, aliases, default: default.or(only.map(String::as_str)) }
    }

    /// The id of the person or the group whom a cell calls by id, name or address.
    pub fn id(&self, cell: &str) -> Result<Id, Diagnostic> {
        let written = cells::id(cell)?;
        Ok(self.aliases.resolve(&written)?.unwrap_or(&written).into())
    }

    /// The assignment's name and the submission's id. For a known student who handed in nothing, that is their own id.
    pub fn find(&self, assignment_cell: &str, submission_cell: &str) -> Result<(&'a str, Id), Diagnostic> {
        let name = self.assignment(assignment_cell)?;
        let submissions = &self.records.assignments[name].submissions;
        let id = self.id(submission_cell)?;
        if submissions.contains_key(&id) {
            return Ok((name, id));
        }
        let error = |message: String| Diagnostic::error(Kind::Identity, message);
        match submissions.iter().find(|(_, submission)| submission.authors.contains(&id)) {
            Some((work, submission)) if submission.authors.len() == 1 => Ok((name, Arc::clone(work))),
            Some((group, _)) => Err(error(format!("{} shares the grade of the group {}", quoted(&id), quoted(group)))
                .with_advice("name the group")),
            None if self.known_ids.contains(&*id) || self.records.people.contains_key(&id) => Ok((name, id)),
            None => Err(error(format!("there is no submission of {}", quoted(&id)))
                .with_advice("check the spelling, or give a roster that lists those who handed in nothing")),
        }
    }

    fn assignment(&self, cell: &str) -> Result<&'a str, Diagnostic> {
        let mut names = self.records.assignments.keys().map(String::as_str);
        let written = cells::id(cell)?;
        let wanted = if written.is_empty() { self.default } else { Some(&*written) };
        let exact = names.clone().find(|name| Some(*name) == wanted);
        // Reviews that name no assignment are of whichever one the table names.
        let is_alike = |name: &&str| name.is_empty() || wanted.is_some_and(|wanted| folded(name) == folded(wanted));
        exact.or_else(|| names.find(is_alike)).ok_or_else(|| {
            let fault = if written.is_empty() {
                "it names no assignment".to_owned()
            } else {
                format!("there is no assignment {}", quoted(&written))
            };
            let advice = format!("write one of {} under `assignment`", listed(self.records.assignments.keys()));
            Diagnostic::error(Kind::Assignment, fault).with_advice(advice)
        })
    }
}
