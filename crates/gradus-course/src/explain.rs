//! How a grade came about, in words that a student can follow.

use std::fmt::Write;

use gradus_core::measures::mean;
use gradus_core::{Account, Hearing, Review, SubmissionId};
use gradus_io::{Table, tidy};

use crate::Graded;
use crate::outcome::{Outcome, Source};

/// Who an explanation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Sees the graders' names.
    Teacher,
    /// Sees no grader's name, and the reviews in the order of their marks.
    Student,
}

impl Graded {
    /// The submissions that a name stands for: its own id, an author's, or `assignment/id`.
    pub fn find(&self, name: &str) -> Vec<SubmissionId> {
        let roster = self.class.roster();
        let is_it = |&id: &SubmissionId| {
            let (assignment, own) = roster.submission_name(id);
            let bare = name.strip_prefix(assignment).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
            self.class
                .authors(id)
                .chain([own])
                .any(|id| id == name || id == bare || (id.contains('@') && id == bare.to_lowercase()))
        };
        roster.submissions().filter(is_it).collect()
    }

    /// Nothing where the model gave no grade.
    fn account(&self, id: SubmissionId) -> Option<Account> {
        self.grades.get(id).filter(|estimate| !estimate.is_teachers())?;
        Some(self.fit.as_ref()?.account(&self.class, id))
    }

    /// The parts of a grade on the teacher's scale, which add up to it.
    fn parts(&self, id: SubmissionId, outcome: Outcome, account: Option<&Account>) -> Vec<(&'static str, f64)> {
        let (reviews, scales) = (self.class.reviews_of(id), self.class.roster().scales(id));
        let (plain, scale) = (mean(reviews.iter().map(|review| review.share)), scales.teacher);
        let start = if scales.peer == scale {
            "the plain mean of the reviews"
        } else {
            "the plain mean of the reviews, on the teacher's scale"
        };
        let mut parts: Vec<_> = plain.map(|plain| (start, scale.grade_at(plain))).into_iter().collect();
        let reach = |parts: &mut Vec<(&'static str, f64)>, words, total: f64| {
            parts.push((words, total - parts.iter().map(|part| part.1).sum::<f64>()))
        };
        if let Some(((account, estimate), plain)) = account.zip(self.grades.get(id)).zip(plain) {
            let total: f64 = account.hearings.iter().map(|hearing| hearing.weight).sum();
            let weighted = |of: fn(&Review, &Hearing) -> f64| {
                reviews.iter().zip(&account.hearings).map(|(r, h)| h.weight * of(r, h)).sum::<f64>() / total
            };
            if total > 0.0 {
                parts.push((
                    "some reviews count for less than others",
                    (weighted(|review, _| review.share) - plain) * scale.range(),
                ));
                parts.push((
                    "the corrections for the graders",
                    weighted(|_, hearing| hearing.correction) * scale.range(),
                ));
            }
            parts.extend(account.steps.iter().map(|&(words, share)| (words, share * scale.range())));
            reach(&mut parts, self.options.method.remainder, estimate.grade());
        }
        let last = match outcome.source {
            Source::Teacher => "the teacher graded it, and that grade is final",
            Source::Published => "the grade that was published stays",
            Source::Model => "rounding to the teacher's step",
        };
        reach(&mut parts, last, outcome.grade);
        parts
    }

    /// `assignment,submission,part,points`. A submission's points add up to its grade.
    pub fn parts_table(&self, submissions: &[SubmissionId]) -> Table<'_> {
        let rows = submissions.iter().flat_map(|&id| {
            let parts =
                self.outcome(id).map(|outcome| self.parts(id, outcome, self.account(id).as_ref())).unwrap_or_default();
            let (assignment, name) = self.class.roster().submission_name(id);
            let felt = parts.into_iter().enumerate().filter(|&(place, (_, points))| place == 0 || points.abs() > 1e-9);
            felt.map(move |(_, (words, points))| [assignment.into(), name.into(), words.into(), tidy(points).into()])
        });
        Table::new(["assignment", "submission", "part", "points"], rows)
    }

    /// Plain text, in which the figures add up as they are shown.
    pub fn explain(&self, id: SubmissionId, reader: Reader) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = self.write_explanation(&mut text, id, reader);
        text
    }

    fn write_explanation(&self, text: &mut String, id: SubmissionId, reader: Reader) -> std::fmt::Result {
        let ((assignment, name), scale) =
            (self.class.roster().submission_name(id), self.class.roster().scales(id).teacher);
        let title = if assignment.is_empty() { name.to_owned() } else { format!("{name} in {assignment}") };
        let Some(outcome @ Outcome { grade, interval: (low, high), source, .. }) = self.outcome(id) else {
            return writeln!(text, "{title} has no grade yet: neither a peer nor the teacher has graded it.");
        };
        let hundredths = |value: f64| (100.0 * value).round() / 100.0 + 0.0;
        let letter = self.letter(id, grade).map(|letter| format!(", which is {letter}")).unwrap_or_default();
        writeln!(text, "{title}: {:.2} on a scale of {} to {}{letter}", hundredths(grade), scale.min(), scale.max())?;
        let account = self.account(id);
        self.write_reviews(text, id, account.as_ref(), reader)?;

        writeln!(text, "\nHow it adds up")?;
        let (mut exact, mut shown) = (0.0, 0.0);
        for (place, (words, points)) in self.parts(id, outcome, account.as_ref()).into_iter().enumerate() {
            exact += points;
            let step = hundredths(tidy(exact)) - shown;
            shown += step;
            if place == 0 {
                writeln!(text, "{step:>8.2}  {words}")?;
            } else if step.abs() > 0.001 {
                writeln!(text, "{step:>+8.2}  {words}")?;
            }
        }
        writeln!(text, "{shown:>8.2}  the grade")?;
        if source != Source::Teacher && low < high {
            writeln!(
                text,
                "\nThe teacher has not graded this work. Nine times in ten, their grade would be from {low:.2} to {high:.2}."
            )?;
        }
        if source == Source::Model && self.class.anchors().next().is_none() {
            writeln!(text, "The teacher has graded no reviewed work yet, so their standard is a guess.")?;
        }
        Ok(())
    }

    fn write_reviews(
        &self,
        text: &mut String,
        id: SubmissionId,
        account: Option<&Account>,
        reader: Reader,
    ) -> std::fmt::Result {
        let (class, scales) = (&self.class, self.class.roster().scales(id));
        let mut lines: Vec<(f64, String, &str)> = Vec::new();
        for (place, review) in class.reviews_of(id).iter().enumerate() {
            let mut line = format!("gave {}", tidy(review.grade));
            class.criteria(review).map_or(Ok(()), |criteria| write!(line, " ({criteria})"))?;
            if let Some(Hearing { weight, correction, basis, .. }) = account.map(|account| &account.hearings[place]) {
                if !basis.is_empty() {
                    write!(
                        line,
                        "; corrected by {:+.2}: this grader {basis}",
                        correction * scales.teacher.range() + 0.0
                    )?;
                }
                if *weight < 0.95 {
                    write!(line, "; it counts {:.0}%", 100.0 * weight)?;
                }
            }
            lines.push((review.grade, line, class.roster().grader_name(review.grader)));
        }
        if reader == Reader::Student {
            lines.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        }
        if !lines.is_empty() {
            writeln!(text, "\nThe reviews, on a scale of {} to {}", scales.peer.min(), scales.peer.max())?;
        }
        for ((_, line, name), number) in lines.iter().zip(1..) {
            let who = if reader == Reader::Teacher { (*name).to_owned() } else { format!("Reviewer {number}") };
            writeln!(text, "  {who} {line}")?;
        }
        let is_counted = class
            .reviews_of(id)
            .iter()
            .any(|r| class.authors(id).any(|author| author == class.roster().grader_name(r.grader)));
        let counts = if is_counted { "is among these" } else { "does not count" };
        class
            .self_reviews_of(id)
            .iter()
            .try_for_each(|own| writeln!(text, "  The author's own mark, {}, {counts}.", tidy(own.grade)))
    }
}
