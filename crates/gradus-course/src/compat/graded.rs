//! The first release's graded class.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use gradus_core::diagnostic::{Remedy, Severity};
use gradus_core::evaluate::{HeldOut, Verdict};
use gradus_core::graders::ties;
use gradus_core::queue::{Choice, Policy};
use gradus_core::records::PublishedGrade;
use gradus_core::{Class, Diagnostic, FitError, Grades, Run, SubmissionId};
use gradus_grade::{Basis, GradeError, PeerFit, Queued, Results, SubmissionRef, grade_class};
use gradus_io::{Problem, Published, Table};
use gradus_report::{Audience, ClassReport, Given, ReportError, Selection};

use super::method::Options;

/// Past this many submissions, the explanations would make the report too large to open. Chosen by hand.
const MAX_EXPLAINED: usize = 30_000;

/// Who an explanation is for.
#[deprecated(note = "use `gradus_report::Audience`")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Sees the graders' names.
    Teacher,
    /// Sees no grader's name, and the reviews in the order of their marks.
    Student,
}

/// A class with its grades, whose intervals are for the grade that the teacher would give.
#[deprecated(note = "use `gradus_grade::grade`, and `gradus_report` on its results")]
#[derive(Clone)]
pub struct Graded {
    results: Results,
    class: Class,
    /// The model's grades, with all warnings as text.
    grades: OnceLock<Grades>,
}

/// A diagnostic in the first release's words, which named the command's flags.
pub(super) fn as_first_worded(diagnostic: &Diagnostic) -> String {
    diagnostic.worded(|remedy| match remedy {
        Remedy::GradeNext => "`gradus next` lists such work first".to_owned(),
        Remedy::CompareModels => "compare it by `gradus evaluate`".to_owned(),
        Remedy::ChooseModel(model) => format!("--model {model} brings it in"),
        other => other.to_string(),
    })
}

impl Graded {
    /// Fits the model, and checks it against the teacher's grades by holding them out in turn.
    pub fn new(class: &Class, options: &Options, run: &Run<'_>) -> Result<Self, FitError> {
        match grade_class(class, &options.settings(), run) {
            Ok(results) => Ok(Self { results, class: class.clone(), grades: OnceLock::new() }),
            Err(GradeError::Fit(error)) => Err(error),
            Err(error) => Err(FitError::Unsuited(error.to_string())),
        }
    }

    /// The peer-reviewed assignments of these results. Nothing if there are none.
    pub(crate) fn from_results(results: Results) -> Option<Self> {
        let class = results.peers()?.class().clone();
        Some(Self { results, class, grades: OnceLock::new() })
    }

    /// Keeps the grades that students have seen, unless the teacher has given their own. The model never sees them.
    pub fn keeping(self, published: impl IntoIterator<Item = (SubmissionId, Published)>) -> Self {
        let published: BTreeMap<SubmissionId, Published> = published.into_iter().collect();
        let roster = self.class.roster();
        let results = self.results.with_published(|assignment, submission| {
            let seen = published.get(&roster.submission(assignment, submission)?)?;
            Some(PublishedGrade::new(seen.grade, seen.interval))
        });
        Self { results, ..self }
    }

    /// The model's grades, with their notes and warnings: not rounded, and regardless of what was published.
    pub fn grades(&self) -> &Grades {
        self.grades.get_or_init(|| {
            let Some(peers) = self.results.peers() else { return Grades::new(&self.class, |_, _| None) };
            // The model's own warnings come first, and its grades have them already. The essay scorers' are left out.
            let all = self.results.diagnostics().iter();
            let of_essays = self.results.assignments().iter().filter(|assignment| assignment.basis == Basis::Text);
            let is_of_essays = |diagnostic: &Diagnostic| {
                let mut own = of_essays.clone().flat_map(|assignment| &assignment.diagnostics);
                own.any(|own| diagnostic.message.ends_with(&own.message))
            };
            let warnings =
                all.filter(|diagnostic| diagnostic.severity == Severity::Warning && !is_of_essays(diagnostic));
            let added = warnings.skip(peers.grades().warnings().len()).map(as_first_worded);
            added.fold(peers.grades().clone(), Grades::with_warning)
        })
    }

    /// Whether the grades can be trusted.
    pub fn verdict(&self) -> Verdict {
        let unchecked = || Verdict::new(&self.class, &HeldOut::default(), &HeldOut::default());
        self.results.peers().map_or_else(unchecked, PeerFit::comparison_with_mean)
    }

    /// What to grade next.
    pub fn queue(&self, policy: Policy, count: usize) -> Vec<Choice> {
        self.results.peers().map(|peers| peers.choose(policy, count)).unwrap_or_default()
    }

    /// What 5, 10 and 20 more grades would buy, as a sentence. Nothing if no estimate is left to improve.
    pub fn forecast(&self, policy: Policy) -> Option<String> {
        gradus_report::forecast(&self.results, policy)
    }

    /// In words, each published grade that the evidence would now move, the largest move first. They stay as they are.
    pub fn would_move(&self) -> Vec<String> {
        gradus_report::would_move(&self.results, Selection::PeerReviewed)
    }

    /// The submissions that a name stands for: its own id, an author's, or `assignment/id`.
    pub fn find(&self, name: &str) -> Vec<SubmissionId> {
        self.results.find(name).into_iter().filter_map(SubmissionRef::class_id).collect()
    }

    /// How a grade came about, as plain text in which the figures add up as they are shown.
    pub fn explain(&self, id: SubmissionId, reader: Reader) -> String {
        let audience = match reader {
            Reader::Teacher => Audience::Teacher,
            Reader::Student => Audience::Student,
        };
        let (assignment, submission) = self.class.roster().submission_name(id);
        gradus_report::explanation(&self.results, assignment, submission, audience).unwrap_or_default()
    }

    /// For each author of these submissions, a file's name and its text, which explains their grades and names no grader.
    pub fn handouts(
        &self,
        submissions: impl IntoIterator<Item = SubmissionId>,
    ) -> impl Iterator<Item = (String, String)> {
        let works = submissions.into_iter().filter_map(|id| self.results.of_class(id));
        gradus_report::handouts_of(&self.results, works)
    }

    /// `assignment,submission,grade,low,high,source,reviews,peer_mean,self,authors,out_of,letter,would_be`
    pub fn grades_table(&self) -> Table<'_> {
        gradus_report::grades_table(&self.results, Selection::PeerReviewed)
    }

    /// `assignment,submission,part,points`. A submission's points add up to its grade.
    pub fn parts_table(&self, submissions: &[SubmissionId]) -> Table<'_> {
        let works: Vec<_> = submissions.iter().filter_map(|&id| self.results.of_class(id)).collect();
        gradus_report::parts_table(&self.results, &works)
    }

    /// `assignment,submission,reason,assistant`
    pub fn queue_table<'a>(&'a self, queue: &'a [Choice], assistants: &'a [String]) -> Table<'a> {
        gradus_report::queue_table(&self.results, &self.queued(queue), assistants)
    }

    /// `assignment,submission,assistant,grade`, to fill in and give back. It shows no peer's mark that could sway.
    pub fn sheet<'a>(&'a self, queue: &'a [Choice], assistants: &'a [String]) -> Table<'a> {
        gradus_report::grading_sheet(&self.results, &self.queued(queue), assistants)
    }

    /// Each grader's record. Bias, agreement and mark are in percent.
    pub fn graders_table(&self) -> Table<'_> {
        gradus_report::graders_table(&self.results)
    }

    /// One self-contained HTML page. `warnings` and `notes` are about the input and the call.
    pub fn report(
        &self,
        queue: &[Choice],
        skipped: &[Problem],
        warnings: &[String],
        notes: &[String],
    ) -> Result<String, ReportError> {
        let given = self.class.roster().submissions().map(|id| self.given(id));
        let mut report = ClassReport::new(&self.class, given.collect());
        report.verdict = self.verdict().to_string();
        report.grades_needed = self.verdict().grades_needed();
        report.queue = queue.to_vec();
        report.forecast = self.forecast(Policy::default()).unwrap_or_default();
        report.would_move = self.would_move();
        report.ties = ties(&self.class);
        if let Some(peers) = self.results.peers() {
            report.graders = peers.graders().to_vec();
            report.held_out = peers.held_out().shares().collect();
        }
        report.warnings = [self.grades().warnings(), warnings].concat();
        report.skipped =
            skipped.iter().map(|skip| (skip.file.display().to_string(), skip.row, skip.message.clone())).collect();
        report.settings = [&self.settings_in_words(), notes, self.grades().notes()].concat();
        report.html()
    }

    fn queued(&self, queue: &[Choice]) -> Vec<Queued<'_>> {
        queue.iter().filter_map(|choice| self.results.queued(choice.clone())).collect()
    }

    fn given(&self, id: SubmissionId) -> Given {
        let mut given = Given::default();
        given.explanation = if self.class.roster().submissions().len() <= MAX_EXPLAINED {
            self.explain(id, Reader::Teacher)
        } else {
            "In a class this large, use `gradus explain`.".to_owned()
        };
        if let Some(SubmissionRef { submission, .. }) = self.results.of_class(id) {
            given.grade = submission.given.map(|grade| grade.value);
            given.interval = submission.given.and_then(|grade| grade.uncertainty());
            given.source = submission.source_name();
            given.letter = submission.letter.clone().unwrap_or_default();
        }
        given
    }

    fn settings_in_words(&self) -> Vec<String> {
        let settings = self.results.settings();
        let method = settings.method;
        let mut lines = vec![format!("Model {method}: {}. Seed {}.", method.about(), self.results.seed())];
        lines.extend(settings.step.map(|step| format!("The model's grades are rounded to {step}.")));
        if settings.author_history {
            lines.push("An author's other assignments count.".to_owned());
        }
        lines
    }
}
