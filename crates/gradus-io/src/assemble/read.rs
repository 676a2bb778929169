//! Reads the files of a class, from the first byte to the records.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::diagnostic::Kind;
use gradus_core::records::{AllocatedReview, Id};
use gradus_core::{Diagnostic, Records, Scales};

use super::{choose_scales, groups, records, settle, slips};
use crate::error::InputError;
use crate::findings::{Findings, in_file};
use crate::people::{self, Aliases, Student};
use crate::rows::{Name, Rows};
use crate::sources::{Reading, Sources};
use crate::term::allocation::{self, Allocations};
use crate::term::{adjustments, hidden, rubric};
use crate::{formats, results, scales};

/// The rows that count, and the scales that were stated for them.
struct Settled {
    rows: Rows,
    scales: BTreeMap<Name, Scales>,
    students: Vec<Student>,
    allocations: BTreeMap<String, Vec<AllocatedReview>>,
    findings: Findings,
}

impl Sources {
    /// Reads the files, and checks every grade against its scale. The records do not depend on the order of the files.
    ///
    /// A review that is blank, struck out or only allocated is listed as skipped, and kept without a grade.
    pub fn read(&self) -> Result<Reading, InputError> {
        let Settled { rows, mut scales, students, allocations, mut findings } = self.settle()?;
        let assumed = choose_scales::fill_in(self, &rows, &mut scales, &mut findings);
        choose_scales::check_grades(&rows, &scales, &mut findings);
        findings.stop_at_errors()?;

        let mut records = records::build(rows, &scales, &assumed, &students);
        // An assignment with no grade at all has nothing to infer a scale from, and nothing to be graded by.
        records.assignments.retain(|_, assignment| assignment.scales.is_some());
        allocation::add(allocations, &mut records, &mut findings);
        self.add_decisions(&mut records, &mut findings);
        slips::in_records(&records, &mut findings);
        finish(records, findings)
    }

    /// Reads the files as [`read`](Self::read) does, but checks no grade against a scale and infers none.
    pub fn read_unchecked(&self) -> Result<Reading, InputError> {
        let Settled { rows, scales, students, findings, .. } = self.settle()?;
        finish(records::build(rows, &scales, &BTreeSet::new(), &students), findings)
    }

    /// Reads the [`roster`](Self::roster) alone, by the column that best fits these ids.
    ///
    /// The records have its people, and one unnamed assignment with its groups and an empty submission for each student.
    /// Each assignment that it gives groups of its own has the same, under its name.
    pub fn read_roster_of(&self, known_ids: &BTreeSet<&str>) -> Result<Reading, InputError> {
        let mut findings = Findings::default();
        let mut records = Records::default();
        let Some(path) = &self.roster else { return finish(records, findings) };
        let sheet = self.options_for_table(path).sheet;
        let roster = people::read(path, &self.held, sheet.as_deref(), known_ids, &mut findings)?;

        records.people = roster.people;
        let names = roster.students.iter().flat_map(|student| student.groups_by_assignment.keys());
        for name in names.map(String::as_str).chain([""]).collect::<BTreeSet<&str>>() {
            let assignment = records.assignment_mut(name);
            for student in &roster.students {
                let id = Id::from(student.id.as_str());
                let group = if name.is_empty() { &student.group } else { student.group_in(name) };
                assignment.submission_mut(Arc::clone(&id));
                if !group.is_empty() {
                    assignment.groups.insert(id, group.into());
                }
            }
        }
        finish(records, findings)
    }

    /// Adds what the teacher has decided about single submissions: adjustments, hidden comments and published grades.
    pub(super) fn add_decisions(&self, records: &mut Records, findings: &mut Findings) {
        adjustments::add(self, records, findings);
        hidden::add(self, records, findings);
        if let Some(path) = &self.published {
            results::add_published(path, self, records, findings);
        }
    }

    fn settle(&self) -> Result<Settled, InputError> {
        let mut rows = Rows::new(self.name_by_file);
        let mut findings = Findings::default();
        formats::read_reviews(self, &mut rows, &mut findings);
        formats::read_teachers_grades(self, &mut rows, &mut findings);
        let table = scales::read(self, &mut findings);
        findings.check_choices();
        if !findings.has_errors() && rows.rows.iter().all(|row| row.grade.is_none()) {
            return Err(self.no_grades(&findings).into());
        }

        settle::name_assignments(&mut rows, &[], &mut findings);
        if !self.known_people.is_empty() {
            let aliases = Aliases::of(self.known_people.keys().map(|id| &**id), self.known_people.iter());
            groups::join_aliases(&aliases, &mut rows, &mut findings);
        }
        let allocations = Allocations::of(self, &rows, &mut findings);
        allocations.decode(&mut rows, &mut findings);
        let roster = self.roster.as_ref().filter(|_| !findings.has_errors());
        let students =
            roster.map(|path| groups::apply_roster(path, self, &mut rows, &mut findings)).unwrap_or_default();
        allocations.leave_out_others(&mut rows, &mut findings);
        let mut scales = choose_scales::stated(self, &table, &rows);
        rubric::sum_rows(self, &mut rows, &mut scales, &mut findings);
        settle::apply_shares(&mut rows, &scales, &mut findings);
        settle::keep_latest(&mut rows, &mut findings);
        slips::in_rows(&rows, &mut findings);
        Ok(Settled { allocations: allocations.named(&rows), rows, scales, students, findings })
    }

    fn no_grades(&self, findings: &Findings) -> Diagnostic {
        let example = findings.last_skipped().map(|skipped| format!(" ({})", skipped.message)).unwrap_or_default();
        let first_file = self.reviews.first().or(self.teacher.first());
        Diagnostic::error(Kind::NoGrade, format!("no row has a grade{example}"))
            .at(first_file.map(|path| in_file(path)))
            .with_advice("give a file with scored reviews in it")
    }
}

pub(super) fn finish(records: Records, findings: Findings) -> Result<Reading, InputError> {
    let diagnostics = findings.finish()?;
    let submissions = records.assignments.values().flat_map(|assignment| assignment.submissions.values());
    let used = submissions.map(|work| work.counted_reviews().count() + usize::from(work.staff_grade.is_some())).sum();
    Ok(Reading { records, diagnostics, used })
}
