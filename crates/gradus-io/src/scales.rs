//! The scales table, and the scale that is inferred without one.

use std::collections::BTreeMap;
use std::path::Path;

use gradus_core::{Scale, Scales};

use crate::cells;
use crate::problem::{Findings, quoted};
use crate::schema::{ASSIGNMENT, Schema};

const SCALES: Schema<5> = Schema {
    columns: [ASSIGNMENT, &["min", "minimum"], &["max", "maximum"], &["teacher_min"], &["teacher_max"]],
    required: &["min", "max"],
    tolerated: &[],
};
const USUAL_TOPS: [f64; 10] = [1.0, 3.0, 4.0, 5.0, 10.0, 20.0, 25.0, 30.0, 50.0, 100.0];

/// By assignment. A row with no assignment is for all the others.
pub(crate) fn read(path: &Path, findings: &mut Findings) -> BTreeMap<String, Scales> {
    let mut table = BTreeMap::new();
    SCALES.read_file(path, &[], findings, |_, [assignment, min, max, teacher_min, teacher_max], _| {
        let peer = scale(min, max)?.ok_or("the scale is empty: fill in min and max")?;
        let scales = Scales::new(peer, scale(teacher_min, teacher_max)?.unwrap_or(peer));
        if *table.entry(cells::id(assignment)?.into_owned()).or_insert(scales) != scales {
            let whose = if assignment.is_empty() { "the class".to_owned() } else { quoted(assignment) };
            return Err(format!("{whose} already has another scale: keep one row, or give each its `assignment`"));
        }
        Ok(())
    });
    table
}

fn scale(min: &str, max: &str) -> Result<Option<Scale>, String> {
    match (cells::number(min)?, cells::number(max)?) {
        (None, None) => Ok(None),
        (Some(_), Some(top)) if top.may_be_thousands && top.value * 1000.0 % 10.0 == 0.0 => {
            Err(format!("{} could be a decimal or thousands: write it without the comma", quoted(max)))
        }
        (Some(min), Some(max)) => Scale::new(min.value, max.value).map(Some).map_err(|error| error.to_string()),
        _ => Err("a scale has only one end: fill in both".to_owned()),
    }
}

/// The smallest usual scale that holds the grades. It starts at 0 unless a grade is negative.
pub(crate) fn infer(grades: impl Iterator<Item = f64>) -> Option<Scale> {
    let (least, most) = grades.fold((0.0, 0.0), |(least, most), grade| (grade.min(least), grade.max(most)));
    Scale::new(least.floor(), USUAL_TOPS.into_iter().find(|&top| top >= most).unwrap_or(most.ceil())).ok()
}
