//! What each student's cell lacks, and whether gradus may write to it.

use std::collections::{BTreeMap, HashMap};

use gradus_core::records::Id;
use gradus_core::rounding::hundredths;

use crate::activity::Activity;
use crate::api::Cell;
use crate::feedback;
use crate::json::Key;
use crate::ledger::{Ledger, Owner};

/// Two grades are the same to a student if they differ by no more than the rounding to hundredths.
const HALF_HUNDREDTH: f64 = 0.0051;

/// What one student is to have.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Wanted {
    pub submission: Id,
    /// In hundredths of the platform's points.
    pub grade: f64,
    /// Under its heading.
    pub feedback: Option<String>,
}

/// What is to be written to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Need {
    pub grade: bool,
    pub feedback: bool,
}

impl Need {
    pub fn is_met(self) -> bool {
        !self.grade && !self.feedback
    }
}

/// For each student who is to have something, their need or why it is left unmet.
pub(super) type Needs = BTreeMap<Key, Result<Need, String>>;

pub(super) fn needs(activity: &Activity, cells: &[Cell], wanted: &HashMap<Key, Wanted>, ledger: &Ledger) -> Needs {
    let of_cell = |cell: &Cell| Some((cell.user.clone(), need(activity, cell, wanted.get(&cell.user)?, ledger)));
    let mut needs: Needs = cells.iter().filter_map(of_cell).collect();

    for members in groups(cells).into_values() {
        let grade_for = |cell: &Cell| wanted.get(&cell.user).map(|wanted| wanted.grade);
        let may_be_written =
            |cell: &&Cell| needs.get(&cell.user).is_some_and(Result::is_ok) && grade_for(cell) == grade_for(members[0]);
        if members.iter().all(may_be_written) {
            continue;
        }
        let reason = format!(
            "{} would copy the grade to the whole group, of which a member is excused, graded otherwise or new",
            activity.platform
        );
        for member in members {
            if let Some(need) = needs.get_mut(&member.user).filter(|need| need.as_ref().is_ok_and(|need| need.grade)) {
                *need = Err(reason.clone());
            }
        }
    }
    needs
}

/// The cells that share whatever grade is written to one of them, by their group.
pub(super) fn groups(cells: &[Cell]) -> BTreeMap<&Key, Vec<&Cell>> {
    let mut groups: BTreeMap<&Key, Vec<&Cell>> = BTreeMap::new();
    for cell in cells {
        if let Some(group) = &cell.shared_with {
            groups.entry(group).or_default().push(cell);
        }
    }
    groups
}

pub(super) fn shows(cell: &Cell, text: &str) -> bool {
    cell.comments.iter().any(|comment| feedback::is_in(text, &comment.text))
}

fn need(activity: &Activity, cell: &Cell, wanted: &Wanted, ledger: &Ledger) -> Result<Need, String> {
    let platform = activity.platform;
    if cell.is_excused {
        return Err(format!("excused on {platform}"));
    }
    let unrounded = ledger.source_of(cell).and_then(|delivery| delivery.unrounded);
    let has_grade =
        [cell.grade, unrounded].into_iter().flatten().any(|grade| (grade - wanted.grade).abs() <= HALF_HUNDREDTH);
    let lacks = |text: &String| !shows(cell, text) && !ledger.has_stored(&cell.user, text);
    let need = Need { grade: !has_grade, feedback: wanted.feedback.as_ref().is_some_and(lacks) };

    let there = cell.grade.map(hundredths).unwrap_or_default();
    match ledger.owner(cell) {
        Some(Owner::Other) if need.grade => Err(format!("{platform} has {there}, which gradus did not write")),
        Some(Owner::Unclear) if need.grade => {
            Err(format!("{platform} has {there} in place of the grade that gradus sent: correct it there"))
        }
        Some(Owner::Other) if need.feedback && !activity.abilities.takes_feedback_alone => {
            Err(format!("the grade is the staff's own, and {platform} takes no feedback without writing it again"))
        }
        _ => Ok(need),
    }
}
