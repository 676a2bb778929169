//! Tables with a row for each criterion, whose rows are added up to one grade a review.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use crate::cells::{self, folded};
use crate::findings::{Findings, in_row};
use crate::labels::Labels;
use crate::rows::{Entry, Role, Rows, no_grade, points_on};
use crate::schema::TOTALS;
use crate::times;

const MAX_CRITERIA: usize = 1000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReviewKey {
    assignment: String,
    submission: String,
    grader: String,
    role: Role,
    author: String,
}

struct Scored {
    row: u32,
    /// As the file first spells it.
    criterion: String,
    points: Option<f64>,
    time: String,
    comment: String,
}

/// The rows of one file, by review and then by the folded name of their criterion.
#[derive(Default)]
pub(super) struct CriterionRows {
    reviews: BTreeMap<ReviewKey, BTreeMap<String, Scored>>,
    /// By folded name: the row where each criterion first comes, and its spelling there.
    spellings: BTreeMap<String, (u32, String)>,
}

/// Whether the first time is the later one, if both orders of day and month agree.
fn is_later(time: &str, other: &str) -> Option<bool> {
    let readings = times::read(time).into_iter().zip(times::read(other));
    let verdicts: BTreeSet<_> = readings.filter_map(|(time, other)| Some(time?.cmp(&other?))).collect();
    verdicts.first().filter(|order| verdicts.len() == 1 && order.is_ne()).map(|order| order.is_gt())
}

impl CriterionRows {
    /// Keeps a row. `entry` has all but its grade, which is `points`.
    pub fn add(
        &mut self,
        path: &Path,
        entry: &Entry<'_>,
        (criterion, points): (&str, &str),
        labels: Option<&Labels>,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let points = match labels.and_then(|labels| labels.points(points)) {
            Some(points) => Some(points),
            None => cells::number(points)?.map(|number| number.value),
        };
        let id = |cell: &str| cells::id(cell).map(String::from);
        let key = ReviewKey {
            assignment: id(entry.assignment)?,
            submission: id(entry.submission)?,
            grader: id(entry.grader)?,
            role: entry.role,
            author: id(entry.author)?,
        };
        if self.spellings.len() >= MAX_CRITERIA && !self.spellings.contains_key(&folded(criterion)) {
            let error = Diagnostic::error(Kind::TooLarge, format!("a table may have {MAX_CRITERIA} criteria"));
            return Err(error.with_advice("check that this column names them"));
        }
        let (_, spelling) =
            self.spellings.entry(folded(criterion)).or_insert_with(|| (entry.row, criterion.to_owned()));
        let scored = Scored {
            row: entry.row,
            criterion: spelling.clone(),
            points,
            time: entry.time.to_owned(),
            comment: entry.comment.to_owned(),
        };

        let review = self.reviews.entry(key).or_default();
        let Some(earlier) = review.remove(&folded(criterion)) else {
            review.insert(folded(criterion), scored);
            return Ok(());
        };
        let keeps_new = match (scored.points, earlier.points) {
            (None, _) => Some(false),
            (_, None) => Some(true),
            (new, old) => is_later(&scored.time, &earlier.time).or((new == old).then_some(false)),
        };
        let (kept, dropped) = if keeps_new == Some(true) { (scored, earlier) } else { (earlier, scored) };
        let kept_row = kept.row;
        review.insert(folded(criterion), kept);
        if keeps_new.is_none() {
            let message = format!("{} has other points in row {kept_row}, for the same review", quoted(criterion));
            return Err(Diagnostic::error(Kind::Contradiction, message).with_advice("keep one, or give both a `time`"));
        }
        findings.add(
            Diagnostic::skipped(Kind::Superseded, format!("row {kept_row} replaces it")).at(in_row(path, dropped.row)),
        );
        Ok(())
    }

    /// For each assignment, the criteria that some review has points on, in the file's order.
    fn rubrics(&self) -> BTreeMap<&str, Vec<&String>> {
        let mut scored: BTreeMap<&str, BTreeSet<&String>> = BTreeMap::new();
        for (key, review) in &self.reviews {
            let with_points = review.iter().filter(|(_, scored)| scored.points.is_some());
            scored.entry(&key.assignment).or_default().extend(with_points.map(|(name, _)| name));
        }
        let in_order = |names: BTreeSet<_>| {
            let mut names: Vec<&String> = names.into_iter().collect();
            if names.len() > 1 {
                names.retain(|name| !TOTALS.contains(&name.as_str()));
            }
            names.sort_by_key(|name| self.spellings[*name].0);
            names
        };
        scored.into_iter().map(|(assignment, names)| (assignment, in_order(names))).collect()
    }

    /// Adds one entry for each review.
    pub fn sum_into(&self, path: &Path, rows: &mut Rows, findings: &mut Findings) {
        let rubrics = self.rubrics();
        for (key, review) in &self.reviews {
            let rubric = &rubrics[key.assignment.as_str()];
            let row = review.values().map(|scored| scored.row).min().unwrap_or_default();
            let points_of = |name: &String| review.get(name).and_then(|scored| scored.points);
            let given: Vec<f64> = rubric.iter().filter_map(|name| points_of(name)).collect();
            let grade = if given.is_empty() { Err(no_grade()) } else { Ok(given.iter().sum::<f64>().into()) };
            let blank = rubric.iter().find(|name| points_of(name).is_none()).filter(|_| !given.is_empty());
            if let Some(blank) = blank.filter(|_| key.role.is_teachers()) {
                let message = format!("this grade has no points on {}", quoted(&self.spellings[*blank].1));
                let warning =
                    Diagnostic::warning(Kind::Missing, message).with_advice("check that its total is not too low");
                findings.add(warning.at(in_row(path, row)));
            }

            let points = |name: &String| {
                let comment = review.get(name).map_or("", |scored| &scored.comment);
                points_on(&self.spellings[name].1, points_of(name), comment)
            };
            let summed = rubric.iter().filter(|name| points_of(name).is_some()).chain(blank).map(|name| points(name));
            let unscored = review.iter().filter(|(_, scored)| scored.points.is_none() && !scored.comment.is_empty());
            let comments = unscored.filter(|(name, _)| Some(name) != blank);
            let entry = Entry {
                assignment: &key.assignment,
                author: &key.author,
                role: key.role,
                time: review.values().max_by_key(|scored| scored.row).map_or("", |scored| &scored.time),
                ..Entry::new(row, &key.submission, &key.grader, grade)
            };
            let mut entry = entry.with_summed_points(summed);
            entry.points.extend(comments.map(|(_, scored)| points_on(&scored.criterion, None, &scored.comment)));
            rows.add(entry, findings);
        }
    }
}
