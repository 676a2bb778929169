//! Adds a caller's tables to records that come from elsewhere, such as a course.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_core::records::{Assignment, Id};
use gradus_core::{Diagnostic, Records, Scales};

use super::read::finish;
use super::{choose_scales, records, settle, slips};
use crate::cells::folded;
use crate::error::InputError;
use crate::findings::Findings;
use crate::formats;
use crate::rows::{Name, Rows};
use crate::scales::{self, ScaleTable};
use crate::sources::{Reading, Sources};
use crate::term::rubric;

impl Sources {
    /// Starts from `base` in place of [`reviews`](Self::reviews), and adds the other sources to it.
    ///
    /// The teacher's tables outrank its staff's grades, a scale that is given outranks its own, a roster applies, and a
    /// table of published grades replaces its own. Its grades keep their numbers.
    pub fn read_onto(&self, base: &Records) -> Result<Reading, InputError> {
        let mut findings = Findings::default();
        let mut records = base.clone();
        let table = scales::read(self, &mut findings);
        self.replace_scales(&table, &mut records);
        if self.roster.is_some() {
            self.add_roster(&mut records, &mut findings)?;
        }
        rubric::sum_records(self, &mut records, &mut findings);
        self.add_teachers_grades(&table, &mut records, &mut findings);
        check_grades(&records, &mut findings);
        findings.stop_at_errors()?;

        self.add_decisions(&mut records, &mut findings);
        slips::in_records(&records, &mut findings);
        finish(records, findings)
    }

    fn replace_scales(&self, table: &ScaleTable, records: &mut Records) {
        for (name, assignment) in &mut records.assignments {
            let scales = choose_scales::callers_scales(self, table, name, assignment.scales);
            if scales != assignment.scales {
                let assignment = Arc::make_mut(assignment);
                assignment.scales = scales;
                assignment.is_scale_assumed = false;
            }
        }
    }

    fn add_roster(&self, records: &mut Records, findings: &mut Findings) -> Result<(), InputError> {
        let roster = self.read_roster_of(&records.ids())?;
        roster.diagnostics.into_iter().for_each(|diagnostic| findings.add(diagnostic));
        for (id, person) in &roster.records.people {
            records.people.entry(Arc::clone(id)).or_default().update(person);
        }
        for (name, assignment) in &mut records.assignments {
            let listed = &roster.records.assignments;
            let own = listed.iter().find(|(other, _)| folded(other) == folded(name)).map(|(_, students)| students);
            let Some(students) = own.or(listed.get("")) else { continue };
            let assignment = Arc::make_mut(assignment);
            let authors: BTreeSet<Id> = assignment.submissions.values().flat_map(|work| work.authors.clone()).collect();
            for id in students.submissions.keys().filter(|id| !authors.contains(*id)) {
                assignment.submission_mut(Arc::clone(id));
            }
            assignment.groups.extend(students.groups.clone());
            if let Err(conflict) = assignment.form_groups() {
                let error = Diagnostic::error(Kind::Group, format!("in {}, {conflict}", quoted(name)));
                findings.add(error.with_advice("correct the roster"));
            }
        }
        Ok(())
    }

    fn add_teachers_grades(&self, table: &ScaleTable, records: &mut Records, findings: &mut Findings) {
        let incoming = self.read_teachers_grades(table, records, findings);
        let mut strays = Vec::new();
        for (name, graded) in incoming.assignments {
            let assignment = records.assignment_mut(&name);
            assignment.scales = assignment.scales.or(graded.scales);
            for (id, submission) in Arc::unwrap_or_clone(graded).submissions {
                let Some(staff_grade) = submission.staff_grade else { continue };
                if !assignment.submissions.contains_key(&id) {
                    strays.push((Arc::clone(&id), staff_grade.place.clone()));
                }
                assignment.submission_mut(id).staff_grade = Some(staff_grade);
            }
            findings.check(assignment.sum_by_rubric());
        }
        if let Some((id, place)) = strays.first() {
            findings.add(slips::stray_grade(id, strays.len() - 1).at(place.clone()));
        }
    }

    /// The teacher's tables alone, on the scales and in the groups of `base`.
    fn read_teachers_grades(&self, table: &ScaleTable, base: &Records, findings: &mut Findings) -> Records {
        let mut rows = Rows::new(false);
        formats::read_teachers_grades(self, &mut rows, findings);
        findings.check_choices();
        let known: Vec<Name> = base.assignments.keys().map(|name| rows.intern(name)).collect();
        settle::name_assignments(&mut rows, &known, findings);

        let mut scales: BTreeMap<Name, Scales> = BTreeMap::new();
        for index in 0..rows.rows.len() {
            let row = rows.rows[index];
            let name = Arc::clone(rows.name(row.assignment));
            let assignment = base.assignments.get(&*name);
            let own_scales = assignment.and_then(|assignment| assignment.scales);
            match own_scales.or_else(|| choose_scales::callers_scales(self, table, &name, None)) {
                Some(found) => drop(scales.insert(row.assignment, found)),
                None => findings.add(rows.about(&row, unknown_assignment(&name))),
            }
            if let Some(group) = assignment.and_then(|assignment| assignment.groups.get(rows.name(row.submission))) {
                rows.rows[index].submission = rows.intern(group);
            }
        }
        settle::apply_shares(&mut rows, &scales, findings);
        settle::keep_latest(&mut rows, findings);
        records::build(rows, &scales, &BTreeSet::new(), &[])
    }
}

fn unknown_assignment(name: &str) -> Diagnostic {
    let error = Diagnostic::error(Kind::Scale, format!("assignment {} has no scale", quoted(name)));
    error.with_advice("spell it as the course does").with_remedy(Remedy::GiveScale)
}

fn check_grades(records: &Records, findings: &mut Findings) {
    for assignment in records.assignments.values() {
        let Assignment { scales: Some(scales), submissions, .. } = &**assignment else { continue };
        for submission in submissions.values() {
            for review in &submission.reviews {
                if let Some(grade) = review.grade.filter(|&grade| !scales.peer.contains(grade)) {
                    findings.add(choose_scales::off_scale(grade, scales.peer, false).at(review.place.clone()));
                }
            }
            if let Some(staff) = submission.staff_grade.as_ref().filter(|staff| !scales.teacher.contains(staff.grade)) {
                findings.add(choose_scales::off_scale(staff.grade, scales.teacher, true).at(staff.place.clone()));
            }
        }
    }
}
