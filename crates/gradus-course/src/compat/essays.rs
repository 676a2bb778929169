//! The first release's graded essays.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use aea::{Scorer, Suggestion, score_next};
use gradus_core::records::{ScoredExample, StaffGrade, Work};
use gradus_core::{Records, Run};
use gradus_grade::{AssignmentResult, GradeError, Results, Settings, SubmissionRef, Verdict, grade};
use gradus_io::{LoadedEssays, Table};
use gradus_report::{EssayReport, EssayView, ReportError, class_coverage, essay_tables};

/// Past this many essays, the report would be too large to open. Chosen by hand.
const MAX_SHOWN: usize = 3000;

/// Essays, each with the teacher's grade or the scorer's suggestion.
#[deprecated(note = "use `gradus_grade::grade`, and `gradus_report` on its results")]
#[derive(Clone, Debug)]
pub struct GradedEssays {
    results: Results,
    /// The name of the assignment, which `results` has.
    name: String,
    input_warnings: Vec<String>,
    input_notes: Vec<String>,
}

// The first release's type had these. Results never change, so a panic cannot leave them half changed.
impl UnwindSafe for GradedEssays {}
impl RefUnwindSafe for GradedEssays {}

/// As one assignment with no name.
fn records_of(loaded: &LoadedEssays) -> Records {
    let mut records = Records::default();
    let assignment = records.assignment_mut("");
    assignment.has_essays = true;
    assignment.material.push(loaded.material.as_str().into());
    for essay in &loaded.essays {
        let mut work = Work::new(essay.text.as_str());
        work.unread.clone_from(&essay.unread);
        let submission = assignment.submission_mut(essay.id.as_str());
        submission.work = Some(work);
        submission.staff_grade = essay.grade.map(|grade| StaffGrade::new(grade).into());
    }
    for other in loaded.others.iter().filter(|other| other.unread.is_none()) {
        let example = other.grade.map(|grade| ScoredExample::new(other.id.as_str(), other.text.as_str(), grade));
        assignment.examples.extend(example);
    }
    records
}

impl GradedEssays {
    /// Fits a scorer to the essays that the teacher has scored, and grades the others.
    pub fn new(loaded: LoadedEssays, settings: &aea::Settings) -> Result<Self, aea::Error> {
        let mut all_settings = Settings::default();
        all_settings.essays = settings.clone();
        let graded = Self::of_loaded(loaded, &all_settings, settings.seed);
        let graded = graded.map_err(|error| aea::Error::Setting(error.to_string()))?;
        match &graded.assignment().verdict {
            Verdict::NoScorer(error) => Err(error.clone()),
            _ => Ok(graded),
        }
    }

    /// Grades with a scorer that was fitted earlier.
    pub fn with_scorer(loaded: LoadedEssays, scorer: Scorer, seed: u64) -> Self {
        let mut settings = Settings::default();
        settings.scorer = Some(Arc::new(scorer));
        Self::of_loaded(loaded, &settings, seed).expect("with no step, no review and no watcher, nothing can fail")
    }

    /// One assignment of these results, which must have it.
    pub(crate) fn from_results(results: Results, assignment: &str) -> Self {
        Self { results, name: assignment.to_owned(), input_warnings: Vec::new(), input_notes: Vec::new() }
    }

    fn of_loaded(loaded: LoadedEssays, settings: &Settings, seed: u64) -> Result<Self, GradeError> {
        let results = grade(&records_of(&loaded), settings, &Run::new(seed))?;
        let mut input_notes = loaded.notes;
        input_notes.extend(loaded.skipped.iter().map(|skip| format!("skipped: {skip}")));
        Ok(Self { input_warnings: loaded.warnings, input_notes, ..Self::from_results(results, "") })
    }

    fn assignment(&self) -> &AssignmentResult {
        self.results.assignment(&self.name).expect("the results have the assignment that they were made for")
    }

    /// The scorer. Nothing in a course whose teacher has scored too few essays yet.
    pub fn scorer(&self) -> Option<&Scorer> {
        self.assignment().scorer()
    }

    /// Whether the suggestions can be trusted, in words.
    pub fn verdict(&self) -> String {
        gradus_report::verdict(&self.assignment().verdict)
    }

    /// How the scorer was made, as a sentence.
    pub fn description(&self) -> Option<String> {
        self.scorer().map(gradus_report::scorer_description)
    }

    /// What the teacher must know of the scorer.
    pub fn warnings(&self) -> &[String] {
        self.scorer().map_or(&[], Scorer::warnings)
    }

    /// The essays that the teacher has not scored, the most useful first, each with the reason.
    pub fn queue(&self) -> Vec<(&str, &'static str)> {
        // The assignment's own queue has the same order, but lends its reasons for a shorter time.
        let open = self.assignment().iter().filter(|work| !work.submission.is_teachers());
        let open: Vec<(&str, &Suggestion)> =
            open.filter_map(|work| Some((&*work.submission.id, work.suggestion()?))).collect();
        score_next(&open, self.results.seed()).into_iter().map(|(place, reason)| (open[place].0, reason)).collect()
    }

    /// `id,grade,low,high,flags,source,evidence,reasons`: a row for each essay that was to be graded.
    pub fn grades_table(&self) -> Table<'_> {
        essay_tables::grades(self.assignment())
    }

    /// The table of grades with the scored essays too, for the gradebook.
    pub fn class_table(&self) -> Table<'_> {
        essay_tables::grades_with_examples(self.assignment())
    }

    /// `id,reason,grade`: the first `count` of the queue, to fill in and give back as scored essays.
    pub fn queue_table(&self, count: usize) -> Table<'_> {
        essay_tables::queue(self.assignment(), count)
    }

    /// `assignment,submission,grader,grade,role`: the scorer as one more grader, and the teacher's grades.
    pub fn reviews_table<'a>(&'a self, assignment: &'a str) -> Table<'a> {
        essay_tables::reviews(self.assignment(), assignment)
    }

    /// One self-contained HTML page.
    pub fn report(&self) -> Result<String, ReportError> {
        let mut works: Vec<SubmissionRef<'_>> = self.assignment().iter().collect();
        works.sort_by_key(|work| work.submission.flags.is_empty());
        let mut report = EssayReport::default();
        report.essays = works.iter().take(MAX_SHOWN).map(|&work| EssayView::of(work)).collect();
        report.passages = class_coverage(self.assignment(), &report.essays);
        report.verdict = self.verdict();
        report.next = self.queue().into_iter().take(AssignmentResult::NEXT_FEW).collect();
        report.warnings = [self.warnings(), &self.input_warnings].concat();
        if works.len() > MAX_SHOWN {
            let count = works.len();
            report.warnings.push(format!("only {MAX_SHOWN} of the {count} essays are shown: grades.csv has them all"));
        }
        report.notes = self.description().into_iter().chain(self.input_notes.iter().cloned()).collect();
        report.html()
    }
}
