//! From the files of a class to its table of reviews, or to the class itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use gradus_core::{Class, ClassBuilder, ClassError, Scale, Scales};

use crate::problem::{Findings, InputError, Problem, quoted};
use crate::rows::{Name, Role, Row, Rows};
use crate::{Imported, Loaded, Sources, Student, Table, cells, formats, groups, results, scales, settle, slips};

/// The rows that count, and the scales that were given for them.
struct Settled {
    rows: Rows,
    scales: BTreeMap<Name, Scales>,
    students: Vec<Student>,
    findings: Findings,
}

impl Sources {
    /// The reviews that the files hold, as the plain table. Grades are not checked against a scale.
    pub fn import(&self) -> Result<Imported, InputError> {
        let Settled { rows, mut findings, .. } = self.settle()?;
        findings.errors.unless_empty()?;
        let mut authors: HashMap<(Name, Name), BTreeSet<String>> = HashMap::new();
        for row in rows.rows.iter().filter(|row| row.author != 0) {
            authors.entry((row.assignment, row.submission)).or_default().extend(cells::ids(rows.name(row.author)));
        }
        let mut graded: Vec<&Row> = rows.rows.iter().filter(|row| row.grade.is_some()).collect();
        graded.sort_by_key(|row| [row.assignment, row.submission, row.grader].map(|name| rows.name(name)));
        let line = |row: &&Row| {
            let (authors, name) = (authors.get(&(row.assignment, row.submission)), |name| rows.name(name).to_owned());
            let is_own =
                authors.map_or(row.grader == row.submission, |authors| authors.contains(rows.name(row.grader)));
            let role = if row.is_teachers() {
                "teacher"
            } else if is_own || row.role == Role::Own {
                "self"
            } else {
                "peer"
            };
            [
                name(row.assignment).into(),
                name(row.submission).into(),
                (if row.named == 0 { role.to_owned() } else { name(row.named) }).into(),
                row.grade.map(|grade| grade.value).into(),
                role.into(),
                authors.map(|authors| authors.iter().cloned().collect::<Vec<_>>().join(";")).into(),
                row.time.and_then(|time| jiff::Timestamp::from_second(time).ok()).map(|time| time.to_string()).into(),
                (row.criteria != 0).then(|| name(row.criteria)).into(),
            ]
        };
        let columns = ["assignment", "submission", "grader", "grade", "role", "author", "time", "criteria"];
        let Findings { skipped, warnings, notes, .. } = findings;
        Ok(Imported { table: Table::new(columns, graded.iter().map(line)), skipped, warnings, notes })
    }

    /// Reads and checks the files. The class does not depend on the order of the files or of their rows.
    pub fn load(&self) -> Result<Loaded, InputError> {
        let Settled { rows, mut scales, students, mut findings } = self.settle()?;
        let assumed_scale = self.fill_scales(&rows, &mut scales, &mut findings);
        let mut builder = Class::builder(Scale::TEN);
        builder.count_self_reviews(self.count_self_reviews);
        let whole = |error: ClassError| Problem::new(self.first_file(), None, error.to_string());
        for (&name, &scales) in &scales {
            builder.scales(rows.name(name), scales).map_err(whole)?;
            for Student { id, group } in &students {
                let submission = if group.is_empty() { id } else { group };
                builder.author(rows.name(name), submission, id).map_err(whole)?;
            }
        }
        for (row, &scales) in rows.rows.iter().filter_map(|row| Some((row, scales.get(&row.assignment)?))) {
            findings.check(enter(&mut builder, &rows, row, scales).map_err(|message| rows.problem(row, message)));
        }
        findings.errors.unless_empty()?;
        let class = builder.build().map_err(whole)?;
        let published =
            self.published.as_ref().map(|path| results::published(path, &class, &mut findings)).unwrap_or_default();
        findings.errors.unless_empty()?;
        slips::in_class(&class, &mut findings.warnings);
        let Findings { skipped, warnings, notes, .. } = findings;
        Ok(Loaded {
            class,
            used: rows.rows.iter().filter(|row| row.grade.is_some()).count(),
            skipped,
            warnings,
            notes,
            published,
            assumed_scale,
        })
    }

    fn first_file(&self) -> &Path {
        self.reviews.first().map_or(Path::new(""), |path| path)
    }

    fn settle(&self) -> Result<Settled, InputError> {
        let (mut rows, mut findings) = (Rows::new(self.name_by_file), Findings::reading(&self.held));
        formats::read_reviews(self, &mut rows, &mut findings);
        self.teacher.iter().for_each(|path| formats::read_teacher(path, self, &mut rows, &mut findings));
        let table = self.scales.as_ref().map(|path| scales::read(path, &mut findings)).unwrap_or_default();
        if findings.errors.problems().is_empty() && rows.rows.iter().all(|row| row.grade.is_none()) {
            let example = findings.skipped.last().map(|skip| format!(" ({})", skip.message)).unwrap_or_default();
            let message = format!("no row has a grade{example}: give a file with scored reviews in it");
            return Err(Problem::new(self.first_file(), None, message).into());
        }
        settle::name_assignments(&mut rows, &mut findings);
        let roster = self.roster.as_ref().filter(|_| findings.errors.problems().is_empty());
        let students = roster.map(|path| groups::apply_roster(path, &mut rows, &mut findings)).unwrap_or_default();

        let assignments: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).collect();
        let given = |&assignment: &Name| {
            let only = table.values().next().filter(|_| assignments.len() == 1 && assignment == 0 && table.len() == 1);
            let stated =
                || self.scale.or(rows.scales.get(&assignment).copied()).or_else(|| self.labels.as_ref()?.own_scale());
            Some((
                assignment,
                table
                    .get(rows.name(assignment))
                    .or(table.get(""))
                    .or(only)
                    .copied()
                    .or_else(|| stated().map(Scales::from))?,
            ))
        };
        let scales = assignments.iter().filter_map(given).collect();
        settle::apply_shares(&mut rows, &scales, &mut findings);
        settle::keep_latest(&mut rows, &mut findings);
        slips::in_rows(&rows, &mut findings.warnings);
        findings.skipped.sort_by(|a, b| (&a.file, a.row).cmp(&(&b.file, b.row)));
        Ok(Settled { rows, scales, students, findings })
    }

    /// Infers a scale for the assignments that have none, unless a table should have given it.
    fn fill_scales(&self, rows: &Rows, scales: &mut BTreeMap<Name, Scales>, findings: &mut Findings) -> Option<Scale> {
        let lacking: Vec<&Row> = rows.rows.iter().filter(|row| !scales.contains_key(&row.assignment)).collect();
        let firsts = lacking.chunk_by(|a, b| a.assignment == b.assignment).map(|own| own[0]);
        match &self.scales {
            // A table with a bad row lacks that row's scale, and saying so would hide the cause.
            Some(path) if findings.errors.problems().iter().any(|problem| problem.file == *path) => {}
            Some(path) => firsts.for_each(|row| {
                let message = format!(
                    "assignment {} has no scale: add it to {}",
                    quoted(rows.name(row.assignment)),
                    path.display()
                );
                findings.errors.push(rows.problem(row, message));
            }),
            None => {
                let inferred = infer_scale(rows, &lacking, findings);
                scales.extend(firsts.filter_map(|row| Some((row.assignment, inferred?.into()))));
                return inferred;
            }
        }
        None
    }
}

fn infer_scale(rows: &Rows, lacking: &[&Row], findings: &mut Findings) -> Option<Scale> {
    let graded = || lacking.iter().filter_map(|row| Some((row, row.grade?.value)));
    let (largest, _) = graded().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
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

fn enter(builder: &mut ClassBuilder, rows: &Rows, row: &Row, scales: Scales) -> Result<(), String> {
    let [assignment, submission, grader, criteria] =
        [row.assignment, row.submission, row.grader, row.criteria].map(|name| rows.name(name));
    let explain = |error: ClassError| {
        let remedy = ": correct that cell, or give the right range with --scale MIN..MAX or --scales";
        format!("{error}{}", if matches!(error, ClassError::OffScale { .. }) { remedy } else { "" })
    };
    cells::ids(rows.name(row.author))
        .try_for_each(|author| builder.author(assignment, submission, &author))
        .map_err(explain)?;
    let Some(grade) = row.grade else { return builder.submission(assignment, submission).map_err(explain) };
    if grade.may_be_thousands && grade.value * 1000.0 <= row.scale(scales).max() {
        return Err("the comma in the grade could mark decimals or thousands: write it without".to_owned());
    }
    if !criteria.is_empty() && !row.is_teachers() {
        builder.criteria(assignment, submission, grader, criteria);
    }
    match row.role {
        Role::Peer => builder.timed_review(assignment, submission, grader, grade.value, row.time),
        Role::Own => builder.self_review(assignment, submission, grader, grade.value),
        _ => builder.teacher_grade(assignment, submission, grade.value),
    }
    .map_err(explain)
}
