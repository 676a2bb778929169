//! Which assignments a course has, with their names, scales and steps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::Scales;
use gradus_core::records::Assignment;
use gradus_core::rounding::Step;
use gradus_store::{AssignmentKey, Decision, Entry, ImportedAssignment};

use super::taken_back::TakenBack;
use crate::scoring::Scoring;

/// Which assignment each one has been joined to.
#[derive(Clone, Debug, Default)]
pub(super) struct Joins(BTreeMap<AssignmentKey, AssignmentKey>);

impl Joins {
    fn among(entries: &[Arc<Entry>], taken_back: &TakenBack) -> Self {
        let mut joins = Self::default();
        for entry in entries.iter().filter(|entry| taken_back.is_in_force(entry.revision)) {
            let Decision::Join { assignment, into } = entry.decision else { continue };
            let joined = joins.root(assignment);
            let root = joins.root(into);
            // A join that is restored may find the two joined already, the other way round.
            if joined != root {
                joins.0.insert(joined, root);
            }
        }
        joins
    }

    /// The assignment that this one is part of now: itself, unless it has been joined to another.
    pub fn root(&self, mut key: AssignmentKey) -> AssignmentKey {
        while let Some(&into) = self.0.get(&key) {
            key = into;
        }
        key
    }
}

/// An assignment apart from its submissions.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub key: AssignmentKey,
    pub name: String,
    /// What imported files have called it.
    pub names_in_files: BTreeSet<String>,
    pub scales: Scales,
    pub is_scale_assumed: bool,
    /// It fits the teacher's scale.
    pub step: Option<f64>,
    pub scoring: Scoring,
}

/// What is known so far of one assignment, while the entries are gone through.
#[derive(Default)]
struct Tally {
    name: Option<String>,
    names_in_files: BTreeSet<String>,
    scales: Option<Scales>,
    is_scale_assumed: bool,
    /// `Some(None)` says not to round, whatever the whole course's step is.
    own_step: Option<Option<f64>>,
    scoring: Scoring,
    has_work: bool,
    has_had_work: bool,
    is_removed: bool,
}

impl Tally {
    fn add_import(&mut self, part: &ImportedAssignment, is_root: bool, is_in_force: bool) {
        if is_root {
            self.name.get_or_insert_with(|| part.name.clone());
        }
        let brings_work = brings_work(&part.records);
        self.has_had_work |= brings_work;
        if !is_in_force {
            return;
        }
        self.has_work |= brings_work;
        self.names_in_files.insert(part.name_in_files.clone());
        let new_scales = part.new_scales.filter(|_| is_root);
        if new_scales.is_some() || self.scales.is_none() {
            self.scales = part.new_scales.or(part.records.scales);
            self.is_scale_assumed = part.records.is_scale_assumed;
        }
    }

    /// An assignment goes with the last of its work, though a file of the teacher's grades may be left. Otherwise those
    /// grades, and the typed ones, would land on the next work that comes under its name.
    fn into_heading(self, key: AssignmentKey, course_step: Option<f64>) -> Option<Heading> {
        if self.is_removed || (self.has_had_work && !self.has_work) {
            return None;
        }
        let scales = self.scales?;
        let step = self.own_step.unwrap_or(course_step).filter(|&step| Step::new(step, scales.teacher).is_ok());
        Some(Heading {
            key,
            name: self.name?,
            names_in_files: self.names_in_files,
            scales,
            is_scale_assumed: self.is_scale_assumed,
            step,
            scoring: self.scoring,
        })
    }
}

/// Whether records have something to grade, and not just the teacher's grades, a roster or material.
pub(crate) fn brings_work(records: &Assignment) -> bool {
    !records.allocation.is_empty()
        || records.submissions.values().any(|submission| submission.work.is_some() || !submission.reviews.is_empty())
}

/// A course's assignments, without what they hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub joins: Joins,
    /// Of the assignments that the course has now, in the order in which they first came.
    pub headings: Vec<Heading>,
    /// The names of those that went with their imports, and so can come back with them.
    pub dormant: BTreeMap<AssignmentKey, String>,
    /// The step of the assignments that have none of their own.
    pub course_step: Option<f64>,
}

impl Layout {
    pub fn of(entries: &[Arc<Entry>], taken_back: &TakenBack) -> Self {
        let mut layout = Self { joins: Joins::among(entries, taken_back), ..Self::default() };
        let mut tallies: BTreeMap<AssignmentKey, Tally> = BTreeMap::new();
        for entry in entries {
            let is_in_force = taken_back.is_in_force(entry.revision);
            if let Decision::Import(import) = &entry.decision {
                for part in &import.assignments {
                    let root = layout.joins.root(part.key);
                    tallies.entry(root).or_default().add_import(part, root == part.key, is_in_force);
                }
            } else if is_in_force {
                layout.follow(&entry.decision, &mut tallies);
            }
        }
        for (key, tally) in tallies {
            let dormant_name = tally.name.clone().filter(|_| !tally.is_removed);
            match tally.into_heading(key, layout.course_step) {
                Some(heading) => layout.headings.push(heading),
                None => layout.dormant.extend(dormant_name.map(|name| (key, name))),
            }
        }
        layout
    }

    /// Only roots have a tally, so a decision about an assignment that is now part of another has no effect.
    fn follow(&mut self, decision: &Decision, tallies: &mut BTreeMap<AssignmentKey, Tally>) {
        if let Decision::SetStep { assignment: None, step } = decision {
            self.course_step = *step;
            tallies.values_mut().for_each(|tally| tally.own_step = None);
        }
        let Some(tally) = decision.assignment().and_then(|key| tallies.get_mut(&key)) else { return };
        match decision {
            Decision::SetStep { step, .. } => tally.own_step = Some(*step),
            Decision::SetScales { scales, .. } => {
                let keeps_peer_scale = tally.scales.is_some_and(|old| old.peer == scales.peer);
                tally.is_scale_assumed &= keeps_peer_scale;
                tally.scales = Some(*scales);
            }
            Decision::SetScoring { model_answer, encoder, .. } => {
                tally.scoring = Scoring { model_answer: model_answer.clone(), encoder: encoder.clone() };
            }
            Decision::Rename { name, .. } => tally.name = Some(name.clone()),
            Decision::RemoveAssignment { .. } => tally.is_removed = true,
            _ => {}
        }
    }
}
