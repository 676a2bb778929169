//! From the rows of several files to one class.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use gradus_core::{Class, ClassBuilder, ClassError, Scale, Scales};

use crate::plain::{Name, Role, Row, Rows};
use crate::problem::{Findings, InputError, Problem, quoted};
use crate::scales;

/// The files that make up a class.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sources {
    /// Tables of `assignment,submission,grader,grade`, and optionally `author`, `role` and `time`.
    pub reviews: Vec<PathBuf>,
    /// Tables of `assignment,submission,grade`. They outrank teacher's rows among the reviews.
    pub teacher: Vec<PathBuf>,
    /// A table of `assignment,min,max,teacher_min,teacher_max`.
    pub scales: Option<PathBuf>,
    /// The scale of assignments that have no row in that table. With neither, one is inferred and announced.
    pub scale: Option<Scale>,
    /// Whether self-reviews count as peer reviews.
    pub count_self_reviews: bool,
}

/// A class, and an account of every row that is not in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The class.
    pub class: Class,
    /// The rows that gave it a grade.
    pub used: usize,
    /// The other rows, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
}

impl Sources {
    /// These tables of reviews, and nothing else yet.
    pub fn new(reviews: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { reviews: reviews.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Reads and checks the files. The class does not depend on the order of the files or of their rows.
    pub fn load(&self) -> Result<Loaded, InputError> {
        let (mut rows, mut findings) = (Rows::new(), Findings::default());
        self.reviews.iter().for_each(|path| rows.read_reviews(path, &mut findings));
        self.teacher.iter().for_each(|path| rows.read_teacher(path, &mut findings));
        let table = self.scales.as_ref().map(|path| scales::read(path, &mut findings));
        let first_file = self.reviews.first().cloned().unwrap_or_default();
        if findings.errors.problems().is_empty() && rows.rows.iter().all(|row| row.grade.is_none()) {
            return Err(
                Problem::new(&first_file, None, "no row has a grade: give a table with the reviews in it").into()
            );
        }

        name_assignments(&mut rows, &mut findings);
        let scales = self.choose_scales(table, &rows, &mut findings);
        let mut builder = Class::builder(Scale::TEN);
        builder.count_self_reviews(self.count_self_reviews);
        let whole = |error: ClassError| Problem::new(&first_file, None, error.to_string());
        scales.iter().try_for_each(|(&name, &scales)| builder.scales(rows.name(name), scales)).map_err(whole)?;

        rows.rows.sort_by_key(|row| (row.assignment, row.submission, row.grader));
        let mut used = 0;
        for group in
            rows.rows.chunk_by(|a, b| (a.assignment, a.submission, a.grader) == (b.assignment, b.submission, b.grader))
        {
            if let Some(&scales) = scales.get(&group[0].assignment) {
                match enter(&mut builder, &rows, group, scales, &mut findings.skipped) {
                    Ok(graded) => used += usize::from(graded),
                    Err(problem) => findings.errors.push(problem),
                }
            }
        }
        findings.errors.unless_empty()?;
        warn_of_slips(&rows, &mut findings.warnings);
        let Findings { warnings, mut skipped, .. } = findings;
        skipped.sort_by(|a, b| (&a.file, a.row).cmp(&(&b.file, b.row)));
        Ok(Loaded { class: builder.build().map_err(whole)?, used, skipped, warnings })
    }

    fn choose_scales(
        &self,
        table: Option<BTreeMap<String, Scales>>,
        rows: &Rows,
        findings: &mut Findings,
    ) -> BTreeMap<Name, Scales> {
        let mut first_rows = BTreeMap::new();
        for row in &rows.rows {
            first_rows.entry(row.assignment).or_insert(row);
        }
        let fallback = if table.is_some() { self.scale } else { self.scale.or_else(|| infer_scale(rows, findings)) };
        let (table, alone) = (table.unwrap_or_default(), first_rows.len() == 1);
        // A table with a bad row lacks that row's scale, and saying so would hide the cause.
        let intact = self.scales.as_ref().filter(|&path| findings.errors.problems().iter().all(|p| p.file != *path));
        let of = |(&assignment, row): (&Name, &&Row)| {
            let only = table.values().next().filter(|_| alone && assignment == 0 && table.len() == 1);
            let found =
                table.get(rows.name(assignment)).or(table.get("")).or(only).copied().or(fallback.map(Scales::from));
            if let (None, Some(path)) = (found, intact) {
                let name = quoted(rows.name(assignment));
                findings
                    .errors
                    .push(rows.problem(row, format!("assignment {name} has no scale: add it to {}", path.display())));
            }
            Some((assignment, found?))
        };
        first_rows.iter().filter_map(of).collect()
    }
}

fn infer_scale(rows: &Rows, findings: &mut Findings) -> Option<Scale> {
    let graded = || rows.rows.iter().filter_map(|row| Some((row, row.grade?.value)));
    let &(largest, _) = &graded().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let top = |teachers: bool| {
        graded().filter(|(row, _)| row.is_teachers() == teachers).map(|(_, grade)| grade).reduce(f64::max)
    };
    let apart = top(false).zip(top(true)).is_some_and(|(peers, teacher)| peers > 0.0 && teacher > 3.0 * peers);
    let scale = scales::infer(graded().map(|(_, grade)| grade)).filter(|_| !apart);
    match scale {
        Some(scale) => {
            findings.warnings.push(format!("no scale was given, so {scale} is assumed: set it with --scale MIN..MAX"))
        }
        None => findings.errors.push(rows.problem(
            largest,
            "this grade is far above the others: correct it, or give the scales with --scale or --scales",
        )),
    }
    scale
}

/// A file with no assignments speaks of the class's only one.
fn name_assignments(rows: &mut Rows, findings: &mut Findings) {
    let named: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).filter(|&name| name != 0).collect();
    let naming_files: BTreeSet<u32> = rows.rows.iter().filter(|row| row.assignment != 0).map(|row| row.file).collect();
    let is_unclear = |row: &Row| row.assignment == 0 && (named.len() > 1 || naming_files.contains(&row.file));
    for row in rows.rows.iter().filter(|row| is_unclear(row) && row.grade.is_some()) {
        findings.errors.push(rows.problem(row, "it names no assignment, though other rows do: fill in `assignment`"));
    }
    rows.rows.retain(|row| !is_unclear(row));
    let only = named.first().copied().unwrap_or(0);
    rows.rows.iter_mut().filter(|row| row.assignment == 0).for_each(|row| row.assignment = only);
}

/// Enters what one grader gave one submission, and says whether that was a grade. Of several rows the latest counts.
fn enter(
    builder: &mut ClassBuilder,
    rows: &Rows,
    group: &[Row],
    scales: Scales,
    skipped: &mut Vec<Problem>,
) -> Result<bool, Problem> {
    let (assignment, submission) = (rows.name(group[0].assignment), rows.name(group[0].submission));
    let at = |row: &Row, error: ClassError| {
        let remedy = ": correct that cell, or give the right range with --scale MIN..MAX or --scales";
        rows.problem(row, format!("{error}{}", if matches!(error, ClassError::OffScale { .. }) { remedy } else { "" }))
    };
    for row in group.iter().filter(|row| row.author != 0) {
        builder.author(assignment, submission, rows.name(row.author)).map_err(|error| at(row, error))?;
    }
    let graded = || group.iter().filter_map(|row| Some((row, row.grade?)));
    let Some((chosen, grade)) =
        graded().max_by_key(|(row, _)| (row.role, row.time, std::cmp::Reverse((row.file, row.row))))
    else {
        return builder.submission(assignment, submission).map(|()| false).map_err(|error| at(&group[0], error));
    };
    for (row, other) in graded().filter(|(row, _)| !std::ptr::eq(*row, chosen)) {
        let place = format!("row {} of {}", chosen.row, rows.files[chosen.file as usize].display());
        let outranked = row.role == Role::Teacher && chosen.role == Role::TeachersTable;
        if other.value == grade.value {
            skipped.push(rows.problem(row, format!("it repeats {place}")));
        } else if outranked || (row.time.is_some() && row.time < chosen.time) {
            skipped.push(rows.problem(row, format!("{place} replaces it")));
        } else {
            let who = if row.is_teachers() { "the teacher".to_owned() } else { quoted(rows.name(row.grader)) };
            let (a, b, name) = (other.value, grade.value, quoted(submission));
            let message = format!("{who} gives {name} {a} here and {b} in {place}: keep one, or give both a `time`");
            return Err(rows.problem(row, message));
        }
    }
    let scale = if chosen.is_teachers() { scales.teacher } else { scales.peer };
    if grade.may_be_thousands && grade.value * 1000.0 <= scale.max() {
        return Err(rows.problem(chosen, "the comma in the grade could mark decimals or thousands: write it without"));
    }
    let grader = rows.name(chosen.grader);
    match chosen.role {
        Role::Peer => builder.timed_review(assignment, submission, grader, grade.value, chosen.time),
        Role::Own => builder.self_review(assignment, submission, grader, grade.value),
        Role::Teacher | Role::TeachersTable => builder.teacher_grade(assignment, submission, grade.value),
    }
    .map(|()| true)
    .map_err(|error| at(chosen, error))
}

/// Things that are valid, but more often a slip than meant. The rows are sorted by submission.
fn warn_of_slips(rows: &Rows, warnings: &mut Vec<String>) {
    let submissions = rows.rows.chunk_by(|a, b| (a.assignment, a.submission) == (b.assignment, b.submission));
    let mut strays = submissions.filter(|group| group.iter().all(|row| row.role == Role::TeachersTable));
    if let Some([row, ..]) = strays.next() {
        let (name, more) = (quoted(rows.name(row.submission)), strays.count());
        let more = if more > 0 { format!(" ({more} more are like it)") } else { String::new() };
        warnings
            .push(rows.problem(row, format!("{name} is in no table of reviews: check its spelling{more}")).to_string());
    }
    let is_staff = |name: Name| ["teacher", "instructor"].iter().any(|word| rows.name(name).eq_ignore_ascii_case(word));
    if let Some(row) = rows.rows.iter().find(|row| row.role == Role::Peer && is_staff(row.grader)) {
        let message = "this grader counts as a student: for the teacher's grades, add a `role` column or use --teacher";
        warnings.push(rows.problem(row, message).to_string());
    }
    let mut spellings: HashMap<String, &str> = HashMap::with_capacity(rows.names.len());
    if let Some((a, b)) = rows.names.iter().find_map(|name| Some((spellings.insert(name.to_lowercase(), name)?, name)))
    {
        warnings.push(format!("{} and {} count as two ids: if they are one, spell them alike", quoted(a), quoted(b)));
    }
}
