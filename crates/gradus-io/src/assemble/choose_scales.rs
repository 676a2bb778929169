//! Which scales each assignment is read on, and the check of every grade against them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_core::{Diagnostic, Scale, Scales};

use crate::findings::Findings;
use crate::rows::{NO_NAME, Name, Row, Rows};
use crate::scales::ScaleTable;
use crate::sources::Sources;
use crate::usual_scales;

/// A teacher whose highest grade is this many times the peers' is on another scale. Chosen by hand.
const MAX_TEACHER_RATIO: f64 = 3.0;

/// What the caller says of an assignment's scales: its row of the table, or else the scales for all.
///
/// `otherwise` is what is known without the caller. It is used where they say nothing, or only the teacher's scale.
pub(super) fn callers_scales(
    sources: &Sources,
    table: &ScaleTable,
    name: &str,
    otherwise: Option<Scales>,
) -> Option<Scales> {
    if let Some(&row) = table.get(name).or(table.get("")) {
        return Some(row);
    }
    let scales = sources.scale.map(Scales::from).or(otherwise)?;
    Some(Scales::new(scales.peer, sources.teacher_scale.unwrap_or(scales.teacher)))
}

/// The scales that the caller, the exports or the labels give. An assignment may be left without.
pub(super) fn stated(sources: &Sources, table: &ScaleTable, rows: &Rows) -> BTreeMap<Name, Scales> {
    let assignments: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).collect();
    let with_reviews: BTreeSet<Name> =
        rows.rows.iter().filter(|row| !row.role.is_teachers()).map(|row| row.assignment).collect();
    let only_row = table.values().next().filter(|_| table.len() == 1 && assignments.len() == 1);
    let of_labels = sources.labels.as_ref().and_then(|labels| labels.own_scale()).map(Scales::from);

    let mut scales = BTreeMap::new();
    for &assignment in &assignments {
        let name = rows.name(assignment);
        let exported = rows.scales.get(&assignment).copied().map(Scales::from);
        let teachers_alone = sources.teacher_scale.filter(|_| !with_reviews.contains(&assignment)).map(Scales::from);
        let known = exported.or(sources.fallback_scales.get(&**name).copied()).or(of_labels).or(teachers_alone);
        let chosen =
            only_row.copied().filter(|_| assignment == NO_NAME).or_else(|| callers_scales(sources, table, name, known));
        scales.extend(chosen.map(|chosen| (assignment, chosen)));
    }
    scales
}

/// Infers one scale for the assignments that have none, unless a table should have given it. Returns those that got it.
pub(super) fn fill_in(
    sources: &Sources,
    rows: &Rows,
    scales: &mut BTreeMap<Name, Scales>,
    findings: &mut Findings,
) -> BTreeSet<Name> {
    let lacking: Vec<&Row> = rows.rows.iter().filter(|row| !scales.contains_key(&row.assignment)).collect();
    let first_rows: Vec<&Row> = lacking.chunk_by(|a, b| a.assignment == b.assignment).map(|chunk| chunk[0]).collect();
    if let Some(path) = &sources.scales {
        report_missing_rows(path, rows, &first_rows, findings);
        return BTreeSet::new();
    }
    let is_on_peer_scale = |row: &&Row| sources.teacher_scale.is_none() || !row.role.is_teachers();
    let on_peer_scale: Vec<&Row> = lacking.into_iter().filter(is_on_peer_scale).collect();
    let Some(inferred) = infer(rows, &on_peer_scale, findings) else { return BTreeSet::new() };
    for row in &first_rows {
        scales.insert(row.assignment, Scales::new(inferred, sources.teacher_scale.unwrap_or(inferred)));
    }
    first_rows.iter().map(|row| row.assignment).collect()
}

fn report_missing_rows(path: &Path, rows: &Rows, first_rows: &[&Row], findings: &mut Findings) {
    // A table with a bad row lacks that row's scale, and saying so would hide the cause.
    if findings.has_error_in(path) {
        return;
    }
    for row in first_rows {
        let error =
            Diagnostic::error(Kind::Scale, format!("assignment {} has no scale", quoted(rows.name(row.assignment))));
        findings.add(rows.about(row, error.with_advice(format!("add it to {}", path.display()))));
    }
}

fn infer(rows: &Rows, lacking: &[&Row], findings: &mut Findings) -> Option<Scale> {
    let graded: Vec<(&Row, f64)> = lacking.iter().filter_map(|&row| Some((row, row.grade?.value))).collect();
    let (extreme_row, extreme) = graded.iter().max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))?;
    let highest = |is_teachers: bool| {
        let of_role = graded.iter().filter(|(row, _)| row.role.is_teachers() == is_teachers);
        of_role.map(|&(_, grade)| grade).reduce(f64::max)
    };
    let are_apart = highest(false)
        .zip(highest(true))
        .is_some_and(|(peers, teacher)| peers > 0.0 && teacher > MAX_TEACHER_RATIO * peers);
    let grades: Vec<f64> = graded.iter().map(|&(_, grade)| grade).collect();
    if let Some(ordinary) = usual_scales::without_typos(&grades).filter(|_| !are_apart) {
        for &(row, grade) in graded.iter().filter(|(_, grade)| !ordinary.contains(*grade)) {
            findings.add(rows.about(row, usual_scales::typo(grade, ordinary)));
        }
        return None;
    }
    let scale = usual_scales::smallest(&grades).filter(|_| !are_apart);
    findings.add(match scale {
        Some(scale) => Diagnostic::warning(Kind::AssumedScale, format!("no scale was given, so {scale} is assumed"))
            .with_remedy(Remedy::GiveScale),
        None => {
            let error = Diagnostic::error(Kind::Scale, format!("grade {extreme} is far above the others"))
                .with_advice("correct it");
            rows.about(extreme_row, error.with_remedy(Remedy::GiveSeparateScales))
        }
    });
    scale
}

/// A wider scale for all would misread the peers' marks, so a teacher's grade asks for a scale of its own.
pub(super) fn off_scale(grade: f64, scale: Scale, is_teachers: bool) -> Diagnostic {
    let remedy = if is_teachers { Remedy::GiveSeparateScales } else { Remedy::GiveScale };
    let error = Diagnostic::error(Kind::OffScale, format!("grade {grade} is outside {scale}"));
    error.with_advice("correct that cell").with_remedy(remedy)
}

/// Files an error for each grade that is off its scale, or that could be read in two ways on it.
pub(super) fn check_grades(rows: &Rows, scales: &BTreeMap<Name, Scales>, findings: &mut Findings) {
    for row in &rows.rows {
        let Some((grade, &scales)) = row.grade.zip(scales.get(&row.assignment)) else { continue };
        let scale = row.scale(scales);
        if grade.is_ambiguous_on(scale) {
            let error = Diagnostic::error(Kind::BadValue, "the comma in the grade could mark decimals or thousands");
            findings.add(rows.about(row, error.with_advice("write it without")));
        } else if !scale.contains(grade.value) {
            findings.add(rows.about(row, off_scale(grade.value, scale, row.role.is_teachers())));
        }
    }
}
