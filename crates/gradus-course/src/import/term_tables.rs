//! Reads the tables that are about assignments which the course has: a rubric, adjustments, and one week's groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::Rubric;
use gradus_core::{Diagnostic, Scales};

use super::reading::{Incoming, Reader};
use crate::error::{CourseError, Result};

impl Reader<'_> {
    /// The assignment of rows that name none.
    fn default_assignment(&self) -> Option<&str> {
        self.draft.assignment.as_deref().map(str::trim).or(self.latest)
    }

    /// The course's own spelling of an assignment's name.
    fn known_name(&self, name: &str) -> Option<&String> {
        let mut names = self.course.assignments.keys();
        names
            .clone()
            .find(|known| *known == name)
            .or_else(|| names.find(|known| known.to_lowercase() == name.to_lowercase()))
    }

    pub fn read_adjustments(&self) -> Result<Incoming> {
        let reading = self.sources(&BTreeMap::new()).read_adjustments(self.course, self.default_assignment())?;
        let mut incoming = Incoming { records: reading.records, diagnostics: reading.diagnostics };
        for (name, adjusted) in &incoming.records.assignments {
            let earlier = self.course.assignments[name].submissions.iter();
            let lacking =
                earlier.filter(|(id, work)| !work.adjustments.is_empty() && !adjusted.submissions.contains_key(*id));
            let lacking = listed(lacking.map(|(id, _)| id));
            if !lacking.is_empty() {
                let message =
                    format!("these are not in this file, and keep their adjustments in {}: {lacking}", quoted(name));
                let advice = "if they should not, take those back in each student's history";
                incoming.diagnostics.push(Diagnostic::warning(Kind::Superseded, message).with_advice(advice));
            }
        }
        Ok(incoming)
    }

    pub fn read_rubric(&self) -> Result<Incoming> {
        let (table, diagnostics) = self.sources(&BTreeMap::new()).read_rubric()?;
        let mut incoming = Incoming { diagnostics, ..Incoming::default() };
        for (name, criteria) in table {
            let wanted = if name.is_empty() { self.default_assignment().unwrap_or_default() } else { &name };
            let Some((name, scale)) = self.known_name(wanted).zip(Rubric::new(&criteria).map(Rubric::scale)) else {
                let skipped =
                    Diagnostic::skipped(Kind::Assignment, format!("the course has no assignment {}", quoted(wanted)));
                incoming.diagnostics.push(skipped.with_advice("give its rubric with or after its reviews"));
                continue;
            };
            let current = &self.course.assignments[name];
            let own_scale = current.scales.filter(|scales| scales.teacher != scales.peer).map(|scales| scales.teacher);
            let assignment = incoming.records.assignment_mut(name);
            assignment.scales = Some(Scales::new(scale, self.draft.teacher_scale.or(own_scale).unwrap_or(scale)));
            assignment.rubric = criteria;
            assignment.is_summed_by_rubric = true;
        }
        if incoming.records.assignments.is_empty() {
            return Err(CourseError::unclear_assignment("the rubric is for no assignment that the course has"));
        }
        Ok(incoming)
    }

    /// A roster that gives some assignments groups of their own is about those assignments alone.
    pub fn keep_weekly_groups(&self, incoming: &mut Incoming) {
        if incoming.records.assignments.len() < 2 {
            return;
        }
        for (name, students) in std::mem::take(&mut incoming.records.assignments) {
            match self.known_name(&name) {
                Some(known) => drop(incoming.records.assignments.insert(known.clone(), Arc::clone(&students))),
                None if name.is_empty() => {}
                None => {
                    let message = format!("the course has no assignment {}, so its groups are not used", quoted(&name));
                    incoming.diagnostics.push(
                        Diagnostic::warning(Kind::Group, message).with_advice("give the roster with its reviews"),
                    );
                }
            }
        }
    }
}
