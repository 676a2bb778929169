//! Which assignment of the course each assignment in a draft goes into.

use std::collections::BTreeSet;

use gradus_core::Records;
use gradus_core::diagnostic::quoted;
use gradus_core::records::Assignment;
use gradus_io::Content;
use gradus_store::AssignmentKey;

use super::draft::Draft;
use super::recognition::Candidate;
use crate::assignments::checked_name;
use crate::error::{CourseError, Result};
use crate::state::{AssignmentState, State, brings_work};

/// A new assignment takes at most this many characters of its file's name.
const MAX_STEM_CHARS: usize = 60;

/// Why files go where they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Match {
    /// They start a new assignment.
    New,
    /// They are a new version of files that the assignment has, such as a corrected export.
    NewVersion,
    /// They have more of the assignment's students, as the next page of a report has.
    Continuation,
    /// They, or the teacher, name the assignment.
    Named,
    /// They have no work of their own, and go with the latest assignment.
    Latest,
    /// They are the very files of an assignment that was removed, which comes back with its grades.
    Restored,
}

/// Where one assignment of a draft goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// What the files call it, which is its key in [`Draft::assignment_names`]. Empty if they give no name.
    pub name_in_files: String,
    /// What the course calls it, or will.
    pub name: String,
    /// Why it goes there.
    pub matched: Match,
    pub(super) key: AssignmentKey,
}

impl Target {
    /// Whether the course has this assignment already.
    pub fn is_known(&self) -> bool {
        !matches!(self.matched, Match::New | Match::Restored)
    }
}

/// Finds the targets of one draft, so that no two are the same.
struct Finder<'a> {
    state: &'a State,
    draft: &'a Draft,
    taken_names: BTreeSet<String>,
    last_key: AssignmentKey,
}

/// A target for each assignment in `incoming`, in the order of their names in the files.
pub(super) fn find(state: &State, draft: &Draft, incoming: &Records) -> Result<Vec<Target>> {
    let mut finder = Finder { state, draft, taken_names: BTreeSet::new(), last_key: state.last_key() };

    let mut targets = Vec::new();
    for (name_in_files, records) in &incoming.assignments {
        let chosen_name = chosen_name(draft, name_in_files, incoming.assignments.len())?;
        let target = finder.target(name_in_files, records, chosen_name)?;
        if !finder.taken_names.insert(target.name.clone()) {
            let message = format!("two assignments of these files would go into {}", quoted(&target.name));
            return Err(CourseError::unclear_assignment(message));
        }
        targets.push(target);
    }
    Ok(targets)
}

/// The name that the teacher gave to one of the `count` assignments of a draft.
fn chosen_name(draft: &Draft, name_in_files: &str, count: usize) -> Result<Option<String>> {
    let for_draft = draft.assignment.as_ref().filter(|_| count == 1 || name_in_files.is_empty());
    let given = [draft.assignment_names.get(name_in_files), for_draft];
    let typed = given.into_iter().flatten().find(|name| !name.trim().is_empty());
    typed.map(|name| checked_name(name)).transpose()
}

impl<'a> Finder<'a> {
    fn target(&mut self, name_in_files: &str, records: &Assignment, chosen_name: Option<String>) -> Result<Target> {
        let existing = match &chosen_name {
            Some(name) => self
                .state
                .by_name(name)
                .map(|named| (named, relation(self.state, named, records).unwrap_or(Match::Named))),
            None => self.recognise(name_in_files, records),
        };
        let target = |name: String, matched: Match, key: AssignmentKey| Target {
            name_in_files: name_in_files.to_owned(),
            name,
            matched,
            key,
        };
        if let Some((assignment, matched)) = existing {
            return Ok(target(assignment.heading.name.clone(), matched, assignment.heading.key));
        }
        let removed = self.removed_copy(name_in_files, records);
        if let Some((key, name)) = removed.filter(|(_, name)| chosen_name.as_ref().is_none_or(|chosen| chosen == name))
        {
            return Ok(target(name.to_owned(), Match::Restored, key));
        }
        let name = match chosen_name {
            Some(name) => name,
            None => self.new_name(name_in_files, records)?,
        };
        self.last_key.0 += 1;
        Ok(target(name, Match::New, self.last_key))
    }

    fn recognise(&self, name_in_files: &str, records: &Assignment) -> Option<(&'a AssignmentState, Match)> {
        let state = self.state;
        let free = state.assignments().rev().filter(|other| !self.taken_names.contains(&other.heading.name));
        // Files that name their assignment are compared only with assignments that go, or went, by that name.
        let mut possible = free.filter(|other| {
            let heading = &other.heading;
            name_in_files.is_empty() || heading.name == name_in_files || heading.names_in_files.contains(name_in_files)
        });
        let related: Vec<(&AssignmentState, Match)> =
            possible.clone().filter_map(|other| Some((other, relation(state, other, records)?))).collect();
        let best = related.iter().find(|(_, matched)| *matched == Match::NewVersion).or(related.first());
        if let Some(&best) = best {
            return Some(best);
        }

        let named = possible.clone().find(|other| other.heading.name == name_in_files);
        if let Some(named) = named {
            return (!is_namesake(named, records)).then_some((named, Match::Named));
        }
        if brings_work(records) {
            return None;
        }
        let is_material = !records.material.is_empty();
        let latest = possible.find(|other| other.imported.has_essays || !is_material)?;
        Some((latest, if name_in_files.is_empty() { Match::Latest } else { Match::Named }))
    }

    /// An assignment that went with the removal of these very records. Anything less could be another week's work.
    fn removed_copy(&self, name_in_files: &str, records: &Assignment) -> Option<(AssignmentKey, &'a str)> {
        if !brings_work(records) {
            return None;
        }
        let candidate = Candidate::new(records);
        let state = self.state;
        let imports = state.all_imports().rev().filter(|import| !import.is_example);
        imports.flat_map(|import| &import.assignments).find_map(|part| {
            let name = state.dormant_name(part.key).filter(|name| self.is_free(name))?;
            let is_named_alike = name_in_files.is_empty() || part.name_in_files == name_in_files;
            (is_named_alike && candidate.is_copy_of(&part.records)).then_some((part.key, name))
        })
    }

    /// The files' name for the assignment, or else the first file's own, with a number if it is taken.
    fn new_name(&self, name_in_files: &str, records: &Assignment) -> Result<String> {
        let stem = if name_in_files.is_empty() {
            let mut files = self.draft.paths(&[Content::Reviews, Content::Essays, Content::ScoredEssays]);
            // A zip of material may have members that are work.
            files.extend(self.draft.paths(&[Content::Material]));
            let first = files.first().filter(|_| brings_work(records)).ok_or_else(|| {
                CourseError::unclear_assignment("these files have no work, and the course has no assignment for them")
            })?;
            let stem = first.file_stem().unwrap_or_default().to_string_lossy();
            checked_name(&stem.chars().filter(|c| !c.is_control()).take(MAX_STEM_CHARS).collect::<String>())?
        } else {
            name_in_files.to_owned()
        };
        let mut name = stem.clone();
        let mut copy = 1;
        while !self.is_free(&name) {
            copy += 1;
            name = format!("{stem} {copy}");
        }
        Ok(name)
    }

    fn is_free(&self, name: &str) -> bool {
        self.state.by_name(name).is_none() && !self.taken_names.contains(name)
    }
}

/// What the records' contents say of their relation to an assignment.
fn relation(state: &State, assignment: &AssignmentState, records: &Assignment) -> Option<Match> {
    let (grouped, _) = assignment.in_groups(records);
    let in_groups = Candidate::new(&grouped);
    let as_read = Candidate::new(records);
    let mut earlier_files = state.parts_of(assignment.heading.key).map(|part| &*part.records);
    let is_version = in_groups.is_copy_of(&assignment.imported)
        || in_groups.is_version_of(&assignment.imported)
        || earlier_files.any(|earlier| as_read.is_copy_of(earlier) || as_read.is_version_of(earlier));
    if is_version {
        return Some(Match::NewVersion);
    }
    let is_continuation = has_same_peer_scale(assignment, records) && in_groups.continues(&assignment.imported);
    is_continuation.then_some(Match::Continuation)
}

fn has_same_peer_scale(assignment: &AssignmentState, records: &Assignment) -> bool {
    let heading = &assignment.heading;
    heading.is_scale_assumed || records.scales.is_none_or(|scales| scales.peer == heading.scales.peer)
}

/// Whether records only happen to have an assignment's name: they are of other people, on another scale.
fn is_namesake(assignment: &AssignmentState, records: &Assignment) -> bool {
    let is_on_another_scale = records.scales.is_some_and(|scales| scales.peer != assignment.heading.scales.peer);
    brings_work(records) && is_on_another_scale && !Candidate::new(records).shares_people_with(&assignment.imported)
}
