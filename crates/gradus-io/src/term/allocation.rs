//! An allocation of reviews, by which the codes in a form's answers are turned back into submissions.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::AllocatedReview;
use gradus_core::{Diagnostic, Records};

use crate::cells::{self, folded};
use crate::error::InputError;
use crate::findings::{Findings, in_file};
use crate::rows::{Name, Role, Rows};
use crate::schema::{ASSIGNMENT, GRADER, SUBMISSION, Schema};
use crate::sources::Sources;

const ALLOCATION: Schema<4> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, GRADER, &["code"]],
    required: &["submission", "grader", "code"],
    tolerated: &["grade"],
};

/// `W07`, `w 7` and `7` are one code.
pub fn code_key(code: &str) -> String {
    let compact: String = folded(code).split([' ', '-']).collect();
    compact.trim_start_matches('w').trim_start_matches('0').to_owned()
}

/// The allocated reviews of each assignment of some rows.
#[derive(Default)]
pub(crate) struct Allocations(BTreeMap<Name, Vec<AllocatedReview>>);

impl Allocations {
    /// The caller's table, or else the allocation that is known. One that names no assignment is of the only one.
    pub fn of(sources: &Sources, rows: &Rows, findings: &mut Findings) -> Self {
        let mut table = read(sources, findings);
        if sources.allocation.is_none() && !sources.known_allocation.is_empty() {
            table.insert(String::new(), sources.known_allocation.clone());
        }
        let assignments: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).collect();
        let is_one_each = assignments.len() == 1 && table.len() == 1;
        let mut allocations = Self::default();
        for (name, reviews) in table {
            match assignments.iter().find(|&&assignment| is_one_each || **rows.name(assignment) == *name) {
                Some(&assignment) => drop(allocations.0.insert(assignment, reviews)),
                None if name.is_empty() => {
                    let error = Diagnostic::error(
                        Kind::Assignment,
                        "the allocation names no assignment, and the reviews have several",
                    );
                    findings.add(
                        error
                            .with_advice("give it a column `assignment`")
                            .at(sources.allocation.as_deref().map(in_file)),
                    );
                }
                None => findings
                    .add(Diagnostic::warning(Kind::Assignment, format!("there are no reviews of {}", quoted(&name)))),
            }
        }
        allocations
    }

    /// Puts each submission's id in place of its code. A review under a code that nobody has is left out.
    pub fn decode(&self, rows: &mut Rows, findings: &mut Findings) {
        for (&assignment, reviews) in &self.0 {
            let ids: HashSet<&str> = reviews.iter().map(|review| &*review.submission).collect();
            let by_code: HashMap<String, &str> =
                reviews.iter().map(|review| (code_key(&review.code), &*review.submission)).collect();
            let mut kept = Vec::with_capacity(rows.rows.len());
            for mut row in std::mem::take(&mut rows.rows) {
                let written = Arc::clone(rows.name(row.submission));
                let is_coded = row.assignment == assignment && !ids.contains(&*written);
                let key = code_key(&written);
                match by_code.get(&key).filter(|_| is_coded) {
                    Some(id) => row.submission = rows.intern(id),
                    None if is_coded && row.role == Role::Peer && key.bytes().all(|byte| byte.is_ascii_digit()) => {
                        findings.add(rows.about(
                            &row,
                            Diagnostic::skipped(Kind::Identity, format!("no work has the code {}", quoted(&written))),
                        ));
                        continue;
                    }
                    None => {}
                }
                kept.push(row);
            }
            rows.rows = kept;
        }
    }

    /// A mistyped code would give another student the grade, so a review that was not allocated does not count.
    pub fn leave_out_others(&self, rows: &mut Rows, findings: &mut Findings) {
        for (&assignment, reviews) in &self.0 {
            let pairs: HashSet<(&str, &str)> =
                reviews.iter().map(|review| (&*review.submission, &*review.grader)).collect();
            let graders: HashSet<&str> = reviews.iter().map(|review| &*review.grader).collect();
            let mut strangers = BTreeSet::new();
            for index in 0..rows.rows.len() {
                let row = rows.rows[index];
                let grader = rows.name(row.grader);
                let is_review = row.assignment == assignment && row.role == Role::Peer && row.grade.is_some();
                if !is_review || pairs.contains(&(&**rows.name(row.submission), &**grader)) {
                    continue;
                }
                if !graders.contains(&**grader) {
                    strangers.insert(Arc::clone(grader));
                    continue;
                }
                let reason = Diagnostic::skipped(Kind::Identity, "this work was not allocated to this reviewer");
                findings.add(rows.about(&row, reason.with_advice("ask them which code they meant")));
                rows.rows[index].grade = None;
            }
            if !strangers.is_empty() {
                let warning = Diagnostic::warning(
                    Kind::Identity,
                    format!("these reviewers are not in the allocation: {}", listed(strangers)),
                );
                findings.add(warning.with_advice("give a roster that joins the two kinds of id"));
            }
        }
    }

    /// By the assignment's name.
    pub fn named(self, rows: &Rows) -> BTreeMap<String, Vec<AllocatedReview>> {
        self.0.into_iter().map(|(assignment, reviews)| (rows.name(assignment).to_string(), reviews)).collect()
    }
}

/// Gives the assignments their allocations, and says who has not yet reviewed.
pub(crate) fn add(allocations: BTreeMap<String, Vec<AllocatedReview>>, records: &mut Records, findings: &mut Findings) {
    for (name, reviews) in allocations {
        let Some(assignment) = records.assignments.get_mut(&name).map(Arc::make_mut) else { continue };
        for review in &reviews {
            assignment.submission_mut(Arc::clone(&review.submission));
        }
        assignment.allocation = reviews;
        let late: BTreeSet<&str> = assignment.outstanding_reviews().map(|review| &*review.grader).collect();
        if !late.is_empty() {
            findings.add(Diagnostic::warning(
                Kind::NoGrade,
                format!("these have not yet given all their reviews: {}", listed(late)),
            ));
        }
    }
}

/// Reads a table of `submission,grader,code`, which is the allocation of one assignment.
///
/// # Errors
/// It is no such table, has no row, or names several assignments.
pub fn read_allocation(path: &Path) -> Result<Vec<AllocatedReview>, InputError> {
    let sources = Sources { allocation: Some(path.to_owned()), ..Sources::default() };
    let mut findings = Findings::default();
    let mut assignments = read(&sources, &mut findings).into_values();
    findings.stop_at_errors()?;
    let only = assignments.next().filter(|_| assignments.next().is_none());
    let error = Diagnostic::error(Kind::Assignment, "it has no reviews, or those of several assignments");
    Ok(only.ok_or_else(|| error.at(in_file(path)).with_advice("give those of one"))?)
}

fn read(sources: &Sources, findings: &mut Findings) -> BTreeMap<String, Vec<AllocatedReview>> {
    let mut table: BTreeMap<String, Vec<AllocatedReview>> = BTreeMap::new();
    let Some(path) = &sources.allocation else { return table };
    let mut owners = HashMap::new();
    ALLOCATION.read_file(path, &sources.held, &sources.options_for_table(path), findings, |_, cells, _| {
        let [assignment, submission, grader, code] = cells;
        let name = cells::id(assignment)?.into_owned();
        let review = AllocatedReview::new(cells::id(submission)?, cells::id(grader)?, cells::id(code)?);
        let owner = owners.entry((name.clone(), code_key(code))).or_insert_with(|| Arc::clone(&review.submission));
        if [submission, grader, code].contains(&"") || *owner != review.submission {
            let error = Diagnostic::error(Kind::Contradiction, "a cell is empty, or the code is another work's too");
            return Err(error.with_advice("give the allocation as it was made"));
        }
        table.entry(name).or_default().push(review);
        Ok(())
    });
    for reviews in table.values_mut() {
        reviews.sort_by(|a, b| (&a.grader, &a.code).cmp(&(&b.grader, &b.code)));
        reviews.dedup();
    }
    table
}
