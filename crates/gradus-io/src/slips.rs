//! Things that are valid, but more often a slip than meant.

use std::collections::{HashMap, HashSet};

use gradus_core::Class;

use crate::cells::{folded, names_teacher};
use crate::problem::{listed, quoted};
use crate::rows::{Role, Rows};

/// The rows are sorted by submission.
pub(crate) fn in_rows(rows: &Rows, warnings: &mut Vec<String>) {
    let submissions = rows.rows.chunk_by(|a, b| (a.assignment, a.submission) == (b.assignment, b.submission));
    let mut strays = submissions.filter(|group| group.iter().all(|row| row.role == Role::TeachersTable));
    if let Some([row, ..]) = strays.next() {
        let (name, more) = (quoted(rows.name(row.submission)), strays.count());
        let more = if more > 0 { format!(" ({more} more are like it)") } else { String::new() };
        warnings
            .push(rows.problem(row, format!("{name} is in no table of reviews: check its spelling{more}")).to_string());
    }
    if let Some(row) = rows.rows.iter().find(|row| row.role == Role::Peer && names_teacher(rows.name(row.grader))) {
        let message = "this grader counts as a student: for the teacher's grades, add a `role` column or use --teacher";
        warnings.push(rows.problem(row, message).to_string());
    }
    let mut spellings: HashMap<String, &str> = HashMap::with_capacity(rows.names.len());
    if let Some((a, b)) = rows.names.iter().find_map(|name| Some((spellings.insert(folded(name), name)?, name))) {
        warnings.push(format!("{} and {} count as two ids: if they are one, spell them alike", quoted(a), quoted(b)));
    }
}

pub(crate) fn in_class(class: &Class, warnings: &mut Vec<String>) {
    let (roster, reviews) = (class.roster(), class.reviews());
    let is_tiny = |grade: f64, top: f64| grade <= 1.0 && top >= 10.0;
    if reviews.iter().any(|r| r.grade.fract() != 0.0)
        && reviews.iter().all(|r| is_tiny(r.grade, roster.scales(r.submission).peer.max()))
    {
        warnings.push("no review is above 1: if a spreadsheet shows them as percentages, give --scale 0..1".to_owned());
    }
    // A platform copies a group's review to each member.
    let mut seen = HashSet::new();
    let telling = roster.submissions().filter(|&id| class.reviews_of(id).len() >= 2);
    let reviews_of = |id| class.reviews_of(id).iter().map(|r| (r.grader, r.grade.to_bits())).collect::<Vec<_>>();
    let copies: Vec<_> = telling.filter(|&id| !seen.insert((roster.assignment_of(id), reviews_of(id)))).collect();
    if copies.len() >= 2 && 3 * copies.len() >= roster.submissions().len() {
        let names = listed(copies.iter().map(|&id| roster.label(id)));
        warnings.push(format!(
            "{names} have the very reviews of other work: for group work, give --roster with a `group` column"
        ));
    }
}
