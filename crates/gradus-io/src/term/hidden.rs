//! The table of comments, given back with a mark beside those that students are not to see.

use std::collections::BTreeSet;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::Id;
use gradus_core::{Diagnostic, Records};

use super::works::WorkFinder;
use crate::findings::Findings;
use crate::schema::{ASSIGNMENT, GRADER, SUBMISSION, Schema};
use crate::sources::Sources;

const COMMENTS: Schema<4> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, GRADER, &["hide"]],
    required: &["submission", "grader", "hide"],
    tolerated: &["comment"],
};
/// Any other cell under `hide` hides the comment.
const SHOWN: [&str; 4] = ["", "no", "0", "false"];

pub(crate) fn add(sources: &Sources, records: &mut Records, findings: &mut Findings) {
    let Some(path) = &sources.hidden_comments else { return };
    let finder = WorkFinder::new(records, None);
    let mut hidden = Vec::new();
    COMMENTS.read_file(path, &sources.held, &sources.options_for_table(path), findings, |_, cells, _| {
        let [assignment, submission, grader, hide] = cells;
        if SHOWN.iter().any(|word| hide.eq_ignore_ascii_case(word)) {
            return Ok(());
        }
        let (name, id) = finder.find(assignment, submission)?;
        let grader = finder.id(grader)?;
        if records.assignments[name].submissions.get(&id).and_then(|work| work.review_by(&grader)).is_none() {
            let error =
                Diagnostic::error(Kind::Identity, format!("{} has no review by {}", quoted(&id), quoted(&grader)));
            return Err(error.with_advice("check the spelling"));
        }
        hidden.push((name.to_owned(), id, grader));
        Ok(())
    });
    for (name, id, grader) in hidden {
        let submission = records.assignment_mut(&name).submission_mut(id);
        let graders: BTreeSet<Id> = submission.hidden_comments.iter().cloned().chain([grader]).collect();
        submission.hidden_comments = graders.into_iter().collect();
    }
}
