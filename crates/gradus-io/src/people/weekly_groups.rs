//! A roster's groups that hold for one assignment.

use std::collections::{BTreeMap, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use super::columns::PersonColumns;
use crate::cells::{self, folded};
use crate::file::Sheet;
use crate::findings::{Findings, in_row};
use crate::schema::ASSIGNMENT;

/// By the number of a student's first row: their group in each assignment.
pub(super) type WeeklyGroups = HashMap<u32, BTreeMap<String, String>>;

/// Leaves one row for each student, whose group is the one for all assignments, and gives the other groups.
pub(super) fn take_weekly_groups(sheet: &mut Sheet, columns: &PersonColumns, findings: &mut Findings) -> WeeklyGroups {
    let mut weekly_groups = WeeklyGroups::new();
    let Some((assignment_column, group_column)) = sheet.first_column(ASSIGNMENT).zip(columns.group) else {
        return weekly_groups;
    };
    let mut first_lines: HashMap<Vec<String>, usize> = HashMap::new();
    for mut line in std::mem::take(&mut sheet.lines) {
        line.cells.resize(sheet.names.len(), String::new());
        let assignment = cells::one_line(&std::mem::take(&mut line.cells[assignment_column]));
        let group = cells::one_line(cells::unguarded(&std::mem::take(&mut line.cells[group_column])));
        let place = in_row(&sheet.path, line.row);
        let index =
            *first_lines.entry(line.cells.iter().map(|cell| folded(cell)).collect()).or_insert(sheet.lines.len());
        if index == sheet.lines.len() {
            sheet.lines.push(line);
        }

        let first = &mut sheet.lines[index];
        let kept = match assignment.as_str() {
            "" => &mut first.cells[group_column],
            _ => weekly_groups.entry(first.row).or_default().entry(assignment).or_default(),
        };
        if kept.is_empty() {
            *kept = group;
        } else if *kept != group && !group.is_empty() {
            let message = format!("this student is in both {} and {} for one assignment", quoted(kept), quoted(&group));
            findings.add(Diagnostic::error(Kind::Group, message).with_advice("keep one row").at(place));
        }
    }
    weekly_groups
}
