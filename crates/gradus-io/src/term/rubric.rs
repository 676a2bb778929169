//! The table of a rubric, whose weighted sum is the grade.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{Criterion, Rubric};
use gradus_core::{Diagnostic, Records, Scale, Scales};

use crate::cells;
use crate::error::InputError;
use crate::findings::{Findings, in_file, in_row};
use crate::rows::{Name, Rows};
use crate::scales::scale_between;
use crate::schema::{ASSIGNMENT, Schema, TOTALS};
use crate::sources::Sources;

const MAX_CRITERIA: usize = 1000;

pub(crate) const RUBRIC: Schema<5> = Schema {
    columns: [
        ASSIGNMENT,
        &["criterion", "criteria", "dimension", "aspect"],
        &["min", "minimum"],
        &["max", "maximum", "out_of"],
        &["weight"],
    ],
    required: &["criterion", "max"],
    tolerated: &["description"],
};

/// Each assignment's criteria. The empty name stands for all the others.
pub(crate) type RubricTable = BTreeMap<String, Vec<Criterion>>;

impl Sources {
    /// Reads the [`rubric`](Self::rubric) alone, by assignment. The empty name stands for all the others.
    pub fn read_rubric(&self) -> Result<(RubricTable, Vec<Diagnostic>), InputError> {
        let mut findings = Findings::default();
        let table = read(self, &mut findings);
        Ok((table, findings.finish()?))
    }
}

/// It is empty if no table is given, or the table has an error.
pub(crate) fn read(sources: &Sources, findings: &mut Findings) -> RubricTable {
    let mut table = RubricTable::new();
    let Some(path) = &sources.rubric else { return table };
    RUBRIC.read_file(path, &sources.held, &sources.options_for_table(path), findings, |row, cells, findings| {
        let [assignment, name, min, max, weight] = cells;
        if TOTALS.contains(&cells::folded(name).as_str()) {
            findings.add(Diagnostic::skipped(Kind::NoGrade, "it sums up the other rows").at(in_row(path, row)));
            return Ok(());
        }
        let mut criterion = Criterion::new(cells::one_line(cells::unguarded(name)));
        criterion.scale = scale_between(if min.is_empty() { "0" } else { min }, max)?;
        criterion.weight = parse_weight(weight)?;
        let criteria = table.entry(cells::id(assignment)?.into_owned()).or_default();
        if criterion.name.is_empty() || criteria.iter().any(|other| other.is_called(&criterion.name)) {
            let error = Diagnostic::error(
                Kind::Contradiction,
                format!("the criterion {} is empty or stands twice", quoted(name)),
            );
            return Err(error.with_advice("keep one row for each"));
        }
        if criterion.scale.is_none() || criteria.len() >= MAX_CRITERIA {
            let error = Diagnostic::error(
                Kind::Scale,
                format!("a rubric has up to {MAX_CRITERIA} criteria, each with a range"),
            );
            return Err(error.with_advice("fill in min and max"));
        }
        criteria.push(criterion);
        Ok(())
    });
    let has_no_sum = table.is_empty() || table.values().any(|criteria| Rubric::new(criteria).is_none());
    if has_no_sum && !findings.has_error_in(path) {
        let error = Diagnostic::error(Kind::Missing, "the rubric has no criterion, or its sum is no scale");
        findings.add(error.with_advice("give a row for each criterion").at(in_file(path)));
    }
    if findings.has_error_in(path) { RubricTable::new() } else { table }
}

/// `40%` is 0.4.
fn parse_weight(cell: &str) -> Result<Option<f64>, Diagnostic> {
    let weight = match cell.strip_suffix('%') {
        Some(percent) => cells::number(percent.trim())?.map(|number| number.value / 100.0),
        None => cells::number(cell)?.map(|number| number.value),
    };
    if weight.is_some_and(|weight| weight <= 0.0) {
        return Err(
            Diagnostic::error(Kind::BadValue, format!("{} is no weight", quoted(cell))).with_advice("give more than 0")
        );
    }
    Ok(weight)
}

/// A rubric for all leaves out the assignments in which nothing has points.
fn rubric_for<'a>(table: &'a RubricTable, name: &str, has_points: bool) -> Option<&'a Vec<Criterion>> {
    let only = table.values().next().filter(|_| table.len() == 1 && name.is_empty());
    table.get(name).or(table.get("").filter(|_| has_points)).or(only)
}

fn check_use(sources: &Sources, table: &RubricTable, used: &[&Vec<Criterion>], findings: &mut Findings) {
    let Some(path) = &sources.rubric else { return };
    let is_unused =
        |(_, criteria): &(&String, &Vec<Criterion>)| !used.iter().any(|other| std::ptr::eq(*other, *criteria));
    let unused: Vec<&String> = table.iter().filter(is_unused).map(|(name, _)| name).collect();
    if unused.len() == table.len() && !table.is_empty() {
        let error = Diagnostic::error(Kind::Assignment, "the rubric fits no assignment that has points by criterion");
        findings.add(
            error
                .with_advice("spell its `assignment` as the reviews do, and give those by criterion")
                .at(in_file(path)),
        );
    } else if unused.iter().any(|name| !name.is_empty()) {
        let warning = Diagnostic::warning(Kind::Assignment, format!("there are no reviews of {}", listed(unused)));
        findings.add(warning.with_advice("check the spelling").at(in_file(path)));
    }
}

/// Makes each row's grade the sum of its rubric, which also gives its assignment the peers' scale. `scales` are those
/// that were stated otherwise.
pub(crate) fn sum_rows(
    sources: &Sources,
    rows: &mut Rows,
    scales: &mut BTreeMap<Name, Scales>,
    findings: &mut Findings,
) {
    let table = read(sources, findings);
    let has_points = |details: u32| rows.details[details as usize].points.iter().any(|points| points.points.is_some());
    let with_points: BTreeSet<Name> =
        rows.rows.iter().filter(|row| has_points(row.details)).map(|row| row.assignment).collect();
    let mut rubrics = BTreeMap::new();
    let mut used = Vec::new();
    for assignment in rows.rows.iter().map(|row| row.assignment).collect::<BTreeSet<Name>>() {
        let name = rows.name(assignment);
        let given = rubric_for(&table, name, with_points.contains(&assignment));
        used.extend(given);
        let Some(criteria) = given.or(sources.known_rubrics.get(&**name)) else { continue };
        let Some(rubric) = Rubric::new(criteria) else { continue };
        let stated = scales.get(&assignment).copied();
        let is_callers = sources.scale.is_some() || sources.scales.is_some();
        if let Some(stated) = stated.filter(|stated| is_callers && stated.peer != rubric.scale()) {
            findings.add(scale_clash(rubric.scale(), stated.peer).at(sources.rubric.as_deref().map(in_file)));
        }
        scales.insert(assignment, scales_under(rubric, stated, sources.teacher_scale));
        rubrics.insert(assignment, rubric);
        rows.rubrics.insert(assignment, criteria.clone());
        rows.summed_by_rubric.insert(assignment);
    }
    check_use(sources, &table, &used, findings);

    for index in 0..rows.rows.len() {
        let row = rows.rows[index];
        let Some(rubric) = rubrics.get(&row.assignment).filter(|_| row.grade.is_some()) else { continue };
        match rubric.total_on(&rows.details[row.details as usize].points, row.scale(scales[&row.assignment])) {
            Ok(total) => rows.rows[index].grade = total.map(Into::into).or(row.grade),
            Err(error) => findings.add(rows.about(&row, error)),
        }
    }
}

fn scale_clash(of_rubric: Scale, stated: Scale) -> Diagnostic {
    let error = Diagnostic::error(
        Kind::Scale,
        format!("the rubric adds up to {of_rubric}, and the scale is given as {stated}"),
    );
    error.with_advice("give no scale beside a rubric, or only the teacher's")
}

/// The teacher keeps a scale of their own.
fn scales_under(rubric: Rubric<'_>, earlier: Option<Scales>, teacher_scale: Option<Scale>) -> Scales {
    let own = earlier.filter(|scales| scales.teacher != scales.peer).map(|scales| scales.teacher);
    Scales::new(rubric.scale(), own.or(teacher_scale).unwrap_or(rubric.scale()))
}

/// The same for records that come from elsewhere.
pub(crate) fn sum_records(sources: &Sources, records: &mut Records, findings: &mut Findings) {
    let table = read(sources, findings);
    let mut used = Vec::new();
    for (name, assignment) in &mut records.assignments {
        let Some(criteria) = rubric_for(&table, name, !assignment.rubric.is_empty()) else { continue };
        let Some(rubric) = Rubric::new(criteria) else { continue };
        used.push(criteria);
        let assignment = Arc::make_mut(assignment);
        assignment.scales = Some(scales_under(rubric, assignment.scales, sources.teacher_scale));
        assignment.rubric.clone_from(criteria);
        assignment.is_summed_by_rubric = true;
        findings.check(assignment.sum_by_rubric());
    }
    check_use(sources, &table, &used, findings);
}
