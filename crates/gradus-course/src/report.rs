//! What goes into the teacher's report.

use gradus_core::graders::ties;
use gradus_core::queue::{Choice, Policy};
use gradus_io::Problem;
use gradus_report::{ClassReport, Given, ReportError};

use crate::outcome::Source;
use crate::{Graded, Reader};

/// Past this many submissions, the explanations would make the page too large to open.
const MAX_EXPLAINED: usize = 30_000;

impl Graded {
    /// One self-contained HTML page. `warnings` and `notes` are about the input and the call.
    pub fn report(
        &self,
        queue: &[Choice],
        skipped: &[Problem],
        warnings: &[String],
        notes: &[String],
    ) -> Result<String, ReportError> {
        let (class, method) = (&self.class, self.options.method);
        let is_explained = class.roster().submissions().len() <= MAX_EXPLAINED;
        let given = |id| {
            let mut given = Given::default();
            given.explanation = if is_explained {
                self.explain(id, Reader::Teacher)
            } else {
                "In a class this large, use `gradus explain`.".to_owned()
            };
            if let Some(outcome) = self.outcome(id) {
                (given.grade, given.source) = (Some(outcome.grade), outcome.source.name());
                given.interval = Some(outcome.interval).filter(|_| outcome.source != Source::Teacher);
                given.letter = self.letter(id, outcome.grade).unwrap_or_default().to_owned();
            }
            given
        };
        let mut report = ClassReport::new(class, class.roster().submissions().map(given).collect());
        (report.verdict, report.grades_needed) = (self.verdict.to_string(), self.verdict.grades_needed());
        (report.queue, report.forecast) = (queue.to_vec(), self.forecast(Policy::default()).unwrap_or_default());
        (report.graders, report.ties) = (self.records().to_vec(), ties(class));
        (report.held_out, report.would_move) = (self.held_out.shares().collect(), self.would_move());
        report.warnings = self.grades.warnings().iter().chain(warnings).cloned().collect();
        report.skipped =
            skipped.iter().map(|skip| (skip.file.display().to_string(), skip.row, skip.message.clone())).collect();
        report.settings = vec![format!("Model {method}: {}. Seed {}.", method.about(), self.seed)];
        report.settings.extend(self.options.step.map(|step| format!("The model's grades are rounded to {step}.")));
        report.settings.extend(self.options.author_history.then(|| "An author's other assignments count.".to_owned()));
        report.settings.extend(notes.iter().chain(self.grades.notes()).cloned());
        report.html()
    }
}
