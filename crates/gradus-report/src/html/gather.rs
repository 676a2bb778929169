//! From results to the sections of the report.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Remedy, Severity, quoted};
use gradus_core::evaluate::Status;
use gradus_core::graders::{Record, ties};
use gradus_core::measures::mean;
use gradus_core::queue::Policy;
use gradus_grade::{AssignmentResult, Basis, Queued, Results, SubmissionRef, sort_key};
use rayon::prelude::*;

use super::listing::{Listing, Row};
use super::page::{EssaySection, GraderSection, Page, QueueLine, QueueSection, VerdictLine};
use super::rows::{GRADE_COLUMNS, GradeLine, PASSAGE_COLUMNS, SKIPPED_COLUMNS, passage_row, skipped_row};
use crate::charts::{Charts, common_scale};
use crate::error::ReportError;
use crate::essay_view::{EssayView, class_coverage};
use crate::explain::{Audience, Explanation};
use crate::selection::{Selection, label};
use crate::sentences;

// Past these, the page would be too large for a browser to open. Chosen by hand.
const MAX_EXPLAINED: usize = 30_000;
const MAX_ESSAYS_SHOWN: usize = 3000;
/// How much of each queue the report lists.
const QUEUE_LENGTH: usize = AssignmentResult::NEXT_FEW;

/// The teacher's report on peer reviews and essays alike, as one HTML page with nothing to fetch.
///
/// `input` has the skipped rows, the warnings and the notes of the import.
///
/// # Errors
/// There is no such assignment, or the page cannot be rendered.
pub fn html_report(results: &Results, selection: Selection<'_>, input: &[Diagnostic]) -> Result<String, ReportError> {
    let assignments = selection.assignments(results);
    if let Selection::Assignment(name) = selection
        && assignments.is_empty()
    {
        return Err(ReportError::new(format!("there is no assignment {}", quoted(name))));
    }
    Report { results, selection, assignments }.page(input)?.html()
}

struct Report<'a> {
    results: &'a Results,
    selection: Selection<'a>,
    assignments: Vec<&'a AssignmentResult>,
}

/// The table of grades, and what its rows open.
#[derive(Default)]
struct GradeRows {
    grades: Vec<Row>,
    essay_texts: Vec<String>,
    passages: Vec<Row>,
    /// What the page has no room for.
    warnings: Vec<String>,
}

impl<'a> Report<'a> {
    fn page(&self, input: &[Diagnostic]) -> Result<Page, ReportError> {
        let diagnostics: Vec<&Diagnostic> = self.own_diagnostics().into_iter().chain(input).collect();
        let of_severity =
            |severity| diagnostics.iter().copied().filter(move |diagnostic| diagnostic.severity == severity);
        let rows = self.grade_rows()?;

        let serious = of_severity(Severity::Error).chain(of_severity(Severity::Warning));
        let warnings = serious.map(Diagnostic::to_string).chain(rows.warnings).collect();
        let mut notes = self.settings_notes();
        notes.extend(of_severity(Severity::Note).map(Diagnostic::to_string));
        let essays = EssaySection {
            texts: rows.essay_texts,
            flagged: self.submissions().filter(|work| needs_reading(*work)).count(),
            material: Listing::new("material", PASSAGE_COLUMNS, rows.passages)?,
        };
        Ok(Page {
            title: match self.only_assignment() {
                Some(only) if !only.name.is_empty() => format!("Grades: {}", only.name),
                _ => "Grades".to_owned(),
            },
            counts: self.counts(),
            verdicts: self.verdicts(),
            warnings,
            would_move: sentences::would_move(self.results, self.selection),
            queues: self.queues(),
            grades: Listing::new("grades", GRADE_COLUMNS, rows.grades)?,
            essays: self.has(Basis::Text).then_some(essays),
            charts: self.charts().svg()?,
            graders: self.graders()?,
            skipped: Listing::new("skipped", SKIPPED_COLUMNS, of_severity(Severity::Skipped).map(skipped).collect())?,
            notes,
        })
    }

    fn only_assignment(&self) -> Option<&'a AssignmentResult> {
        if let [only] = self.assignments[..] { Some(only) } else { None }
    }

    fn of_basis(&self, basis: Basis) -> impl Iterator<Item = &'a AssignmentResult> {
        self.assignments.iter().copied().filter(move |assignment| assignment.basis == basis)
    }

    fn has(&self, basis: Basis) -> bool {
        self.of_basis(basis).next().is_some()
    }

    fn submissions(&self) -> impl Iterator<Item = SubmissionRef<'a>> {
        self.assignments.iter().flat_map(|&assignment| assignment.iter())
    }

    /// An assignment's name, where the report must tell it from others.
    fn name_among_others(&self, assignment: &'a AssignmentResult) -> &'a str {
        if self.assignments.len() > 1 { &assignment.name } else { "" }
    }

    fn own_diagnostics(&self) -> Vec<&'a Diagnostic> {
        if self.assignments.len() == self.results.assignments().len() {
            return self.results.diagnostics().iter().collect();
        }
        let mut distinct = Vec::new();
        for diagnostic in self.assignments.iter().flat_map(|assignment| &assignment.diagnostics) {
            if !distinct.contains(&diagnostic) {
                distinct.push(diagnostic);
            }
        }
        distinct
    }

    fn counts(&self) -> String {
        let mut counts = format!("Submissions: {}.", self.submissions().count());
        if self.has(Basis::Reviews) {
            let reviews: usize = self.submissions().map(|work| work.peer_grades().len()).sum();
            counts += &format!(" Peer reviews: {reviews}.");
        }
        let graded = self.submissions().filter(|work| work.submission.is_teachers()).count();
        format!("{counts} Graded by you: {graded}.")
    }

    /// Assignments with the same verdict share a line.
    fn verdicts(&self) -> Vec<VerdictLine> {
        let mut lines: Vec<VerdictLine> = Vec::new();
        for assignment in &self.assignments {
            let text =
                format!("{}. {}", sentences::headline(&assignment.verdict), sentences::verdict(&assignment.verdict));
            match lines.iter_mut().find(|line| line.text == text) {
                Some(line) => line.assignments += &format!(", {}", assignment.name),
                None => lines.push(VerdictLine {
                    assignments: assignment.name.clone(),
                    text,
                    is_doubtful: !assignment.verdict.is_trusted(),
                }),
            }
        }
        if let [only] = &mut lines[..] {
            only.assignments.clear();
        }
        lines
    }

    /// The peer-reviewed assignments have one queue together, unless the report is on one of them.
    fn queues(&self) -> Vec<QueueSection> {
        let has_joint_queue = !matches!(self.selection, Selection::Assignment(_));
        let mut queues = Vec::new();
        if has_joint_queue && self.has(Basis::Reviews) {
            let queue = self.results.queue(Policy::default(), QUEUE_LENGTH);
            queues.push(QueueSection {
                assignment: String::new(),
                is_checked: self
                    .of_basis(Basis::Reviews)
                    .all(|assignment| assignment.verdict.status() == Status::Checked),
                entries: queue.into_iter().map(|entry| queue_line(entry, &self.assignments)).collect(),
                forecast: sentences::forecast(self.results, Policy::default()).unwrap_or_default(),
            });
        }
        for &assignment in &self.assignments {
            if assignment.basis == Basis::Text || !has_joint_queue {
                let queue = assignment.queue().take(QUEUE_LENGTH);
                queues.push(QueueSection {
                    assignment: self.name_among_others(assignment).to_owned(),
                    is_checked: assignment.verdict.status() == Status::Checked,
                    entries: queue.map(|entry| queue_line(entry, &[assignment])).collect(),
                    forecast: sentences::outlook(assignment).unwrap_or_default(),
                });
            }
        }
        queues.retain(|queue| !queue.entries.is_empty());
        queues
    }

    fn grade_rows(&self) -> Result<GradeRows, ReportError> {
        let count = |basis| self.of_basis(basis).map(|assignment| assignment.submissions.len()).sum::<usize>();
        let is_explained = count(Basis::Reviews) <= MAX_EXPLAINED;
        let mut rows = GradeRows::default();
        for &assignment in &self.assignments {
            let works = in_listed_order(assignment);
            if assignment.basis == Basis::Text {
                self.add_essays(assignment, &works, &mut rows)?;
                continue;
            }
            for work in works {
                let explanation = is_explained.then(|| Explanation::of(self.results, work, Audience::Teacher));
                rows.grades.push(Row { explanation, ..grade_row(work) });
            }
        }
        if !is_explained {
            rows.warnings.push(format!("past {MAX_EXPLAINED} submissions, this page has no room for explanations"));
        }
        let essays = count(Basis::Text);
        if essays > MAX_ESSAYS_SHOWN {
            rows.warnings.push(format!("all {essays} essays are listed, but only {MAX_ESSAYS_SHOWN} can be opened"));
        }
        Ok(rows)
    }

    fn add_essays(
        &self,
        assignment: &'a AssignmentResult,
        works: &[SubmissionRef<'a>],
        rows: &mut GradeRows,
    ) -> Result<(), ReportError> {
        let room = MAX_ESSAYS_SHOWN - rows.essay_texts.len();
        let views: Vec<EssayView<'_>> = works.par_iter().take(room).map(|&work| EssayView::of(work)).collect();
        for (index, &work) in works.iter().enumerate() {
            let mut row = grade_row(work);
            if let Some(view) = views.get(index) {
                row.essay = Some(rows.essay_texts.len());
                rows.essay_texts.push(view.html()?);
            }
            rows.grades.push(row);
        }
        if !views.is_empty() {
            let name = self.name_among_others(assignment);
            rows.passages.extend(class_coverage(assignment, &views).iter().map(|passage| passage_row(name, passage)));
        }
        Ok(())
    }

    fn charts(&self) -> Charts {
        let share = |work: SubmissionRef<'_>| Some(work.assignment.scale.share_of(work.submission.given?.value));
        let mut held_out = Vec::new();
        for AssignmentResult { scale, held_out: cases, .. } in &self.assignments {
            held_out.extend(cases.iter().map(|case| (scale.share_of(case.teacher), scale.share_of(case.predicted))));
        }
        Charts {
            grades: self.submissions().filter_map(share).collect(),
            held_out,
            scale: common_scale(self.assignments.iter().map(|assignment| assignment.scale)),
        }
    }

    /// Those who reviewed any of the report's submissions, with their records over the whole class.
    fn graders(&self) -> Result<Option<GraderSection>, ReportError> {
        let Some(peers) = self.results.peers().filter(|_| self.has(Basis::Reviews)) else { return Ok(None) };
        let class = peers.class();
        let mut has_reviewed = vec![false; class.roster().graders().len()];
        for id in self.submissions().filter_map(SubmissionRef::class_id) {
            for review in class.reviews_of(id) {
                has_reviewed[review.grader.index()] = true;
            }
        }
        let name_of = |id: &str| self.results.person(id).into_owned();
        let all = peers.graders();
        let mut shown: Vec<&Record> = all.iter().filter(|record| has_reviewed[record.grader.index()]).collect();
        shown.sort_by_cached_key(|record| sort_key(&name_of(class.roster().grader_name(record.grader))));
        GraderSection::new(class.roster(), shown, all, &ties(class), name_of).map(Some)
    }

    fn settings_notes(&self) -> Vec<String> {
        let settings = self.results.settings();
        let seed = format!("Seed {}.", self.results.seed());
        let mut notes = Vec::new();
        if self.has(Basis::Reviews) {
            notes.push(format!("Model {}: {}. {seed}", settings.method, settings.method.about()));
            if settings.author_history {
                notes.push("An author's other assignments count.".to_owned());
            }
        } else {
            notes.push(seed);
        }
        for &assignment in &self.assignments {
            let note = match assignment.scorer() {
                Some(scorer) => Some(sentences::scorer_description(scorer)),
                None => assignment.step.map(|step| format!("the model's grades are rounded to {step}")),
            };
            let name = self.name_among_others(assignment);
            notes.extend(note.map(|note| if name.is_empty() { note } else { format!("in {name}, {note}") }));
        }
        notes
    }
}

fn needs_reading(work: SubmissionRef<'_>) -> bool {
    !work.submission.flags.is_empty() && !work.submission.is_teachers()
}

/// By name, but those with a flag first.
fn in_listed_order(assignment: &AssignmentResult) -> Vec<SubmissionRef<'_>> {
    let mut works: Vec<SubmissionRef<'_>> = assignment.iter().collect();
    works.sort_by_cached_key(|work| (work.submission.flags.is_empty(), sort_key(work.submission.name_or_id())));
    works
}

fn queue_line(entry: Queued<'_>, among: &[&AssignmentResult]) -> QueueLine {
    QueueLine { name: label(entry.work, among), reason: entry.reason.into_owned() }
}

fn grade_row(work: SubmissionRef<'_>) -> Row {
    let submission = work.submission;
    let line = GradeLine {
        name: submission.name_or_id(),
        id: &submission.id,
        assignment: &work.assignment.name,
        scale: work.assignment.scale,
        grade: submission.given.map(|grade| grade.value),
        letter: submission.letter.as_deref().unwrap_or_default(),
        interval: submission.given.and_then(|grade| grade.uncertainty()),
        source: submission.source_name(),
        reviews: (work.assignment.basis == Basis::Reviews).then(|| work.peer_grades().len()),
        peer_mean: mean(work.peer_grades()),
        self_mean: mean(work.self_grades()),
        flags: submission.flag_names(),
    };
    // A group's work is found by its members' ids too.
    Row { keywords: work.record().authors.join(" "), ..line.row() }
}

fn skipped(diagnostic: &Diagnostic) -> Row {
    let place = diagnostic.place.as_ref();
    let file = place.map(|place| place.file.display().to_string()).unwrap_or_default();
    skipped_row(file, place.and_then(|place| place.row), diagnostic.worded_without_place(Remedy::to_string))
}
