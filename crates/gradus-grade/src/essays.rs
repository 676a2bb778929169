//! An assignment that is graded from its text.

use std::sync::Arc;

use aea::{Encoder, Essay, Method, Scorer, Suggestion};
use gradus_core::diagnostic::Kind;
use gradus_core::records::{Assignment, Submission};
use gradus_core::rounding::Step;
use gradus_core::{Diagnostic, Scale};

use crate::outcome::{Flag, FlagKind, Grade};
use crate::settings::Settings;
use crate::verdict::Verdict;

/// A scorer, with its suggestion for each essay of one assignment.
#[derive(Debug)]
pub(crate) struct EssayFit {
    /// Or why there is none.
    scorer: Result<Arc<Scorer>, aea::Error>,
    pub is_scorer_given: bool,
    /// In the order of the submissions.
    pub suggestions: Vec<Suggestion>,
    /// With the assignment's scale and step, and the run's seed.
    pub settings: aea::Settings,
}

/// The scorer's settings for one assignment.
pub(crate) fn scorer_settings(assignment: &Assignment, settings: &Settings, seed: u64) -> aea::Settings {
    let stated_ends = assignment.scales.map(|scales| (scales.teacher.min(), scales.teacher.max()));
    let mut essays = settings.essays.clone();
    essays.scale = essays.scale.or(stated_ends);
    essays.step = essays.step.or(settings.step).or(assignment.step);
    essays.seed = seed;
    if essays.model_answer.is_empty() {
        assignment.model_answer.as_deref().unwrap_or_default().clone_into(&mut essays.model_answer);
    }
    essays
}

/// The encoder that the caller gives, or else the one that the assignment names. The paper's methods take none.
pub(crate) fn encoder_for(
    assignment: &Assignment,
    settings: &Settings,
) -> Result<Option<Arc<dyn Encoder>>, aea::Error> {
    let is_wanted =
        settings.essays.encoder.is_none() && settings.scorer.is_none() && settings.essays.method == Method::Auto;
    let Some(name) = assignment.encoder.as_deref().filter(|_| is_wanted) else {
        return Ok(settings.essays.encoder.clone());
    };
    let cannot_load = || {
        aea::Error::Encoder(format!("the essays are read with the encoder `{name}`, which this program does not load"))
    };
    settings.load_encoder.ok_or_else(cannot_load)?(name).map(Some)
}

/// The stated scale, or else the span of the teacher's grades and of a given scorer's. Nothing until there is a span.
pub(crate) fn known_scale(assignment: &Assignment, essays: &aea::Settings, scorer: Option<&Scorer>) -> Option<Scale> {
    if let Some((min, max)) = essays.scale {
        return Scale::new(min, max).ok();
    }
    let mut grades: Vec<f64> = assignment.submissions.values().filter_map(staff_grade).collect();
    grades.extend(assignment.examples.iter().map(|example| example.grade));
    if let Some((min, max)) = scorer.map(Scorer::scale) {
        grades.extend([min, max]);
    }
    let lowest = grades.iter().copied().reduce(f64::min)?;
    let highest = grades.iter().copied().reduce(f64::max)?;
    Scale::new(lowest, highest).ok()
}

fn staff_grade(submission: &Submission) -> Option<f64> {
    submission.staff_grade.as_ref().map(|staff| staff.grade)
}

/// The staff's grade that a scorer learns from.
fn teaching_grade(submission: &Submission) -> Option<f64> {
    submission.staff_grade.as_ref()?.teaching_grade()
}

fn fit_scorer(assignment: &Assignment, settings: &aea::Settings) -> Result<Scorer, aea::Error> {
    let mut scored = Vec::new();
    for (id, submission) in &assignment.submissions {
        // The teacher's grade of work that was read only in part is not that of its text.
        let whole_work = submission.work.as_ref().filter(|work| work.unread.is_none());
        if let Some((work, grade)) = whole_work.zip(teaching_grade(submission)) {
            scored.push((Essay::new(id, &work.text).with_opinion(assignment.opinions.get(id).copied()), grade));
        }
    }
    for example in &assignment.examples {
        // Where a submission has the same id, the mark is that one's.
        let opinion =
            assignment.opinions.get(&example.id).filter(|_| !assignment.submissions.contains_key(&example.id));
        scored.push((Essay::new(&example.id, &example.text).with_opinion(opinion.copied()), example.grade));
    }
    Scorer::fit(settings, &assignment.material.join("\n\n"), &scored)
}

/// Whether a scorer learns the same from both, and is asked about the same essays.
pub(crate) fn has_same_essays(first: &Arc<Assignment>, second: &Arc<Assignment>) -> bool {
    let is_same = |(a, b): (&Submission, &Submission)| a.work == b.work && teaching_grade(a) == teaching_grade(b);
    Arc::ptr_eq(first, second)
        || (first.material == second.material
            && first.opinions == second.opinions
            && first.encoder == second.encoder
            && first.examples == second.examples
            && first.submissions.keys().eq(second.submissions.keys())
            && first.submissions.values().zip(second.submissions.values()).all(is_same))
}

impl EssayFit {
    /// Fits a scorer, unless one is given, and asks it about every essay.
    pub fn new(assignment: &Assignment, settings: aea::Settings, given_scorer: Option<&Arc<Scorer>>) -> Self {
        let scorer = match given_scorer {
            Some(scorer) => Ok(Arc::clone(scorer)),
            None => fit_scorer(assignment, &settings).map(Arc::new),
        };
        let mut essays = Vec::new();
        for (id, submission) in &assignment.submissions {
            let text = submission.work.as_ref().map_or("", |work| &work.text);
            essays.push(Essay::new(id, text).with_opinion(assignment.opinions.get(id).copied()));
        }
        let suggestions = match &scorer {
            Ok(scorer) => scorer.grade_all(&essays),
            Err(_) => vec![Suggestion::default(); essays.len()],
        };
        Self { scorer, is_scorer_given: given_scorer.is_some(), suggestions, settings }
    }

    /// The fit of an assignment whose scorer cannot even be tried.
    pub fn failed(assignment: &Assignment, settings: aea::Settings, error: aea::Error) -> Self {
        let suggestions = vec![Suggestion::default(); assignment.submissions.len()];
        Self { scorer: Err(error), is_scorer_given: false, suggestions, settings }
    }

    /// Whether the same essays would give this fit again.
    pub fn serves(&self, settings: &aea::Settings, given_scorer: Option<&Arc<Scorer>>) -> bool {
        let is_same_scorer = match (given_scorer, &self.scorer) {
            (Some(given), Ok(used)) => Arc::ptr_eq(given, used),
            (Some(_), Err(_)) => false,
            (None, _) => !self.is_scorer_given,
        };
        // The settings have no `PartialEq`, and a list of their fields here would miss one that is added.
        is_same_scorer && format!("{:?}", self.settings) == format!("{settings:?}")
    }

    pub fn scorer(&self) -> Option<&Scorer> {
        self.scorer.as_deref().ok()
    }

    pub fn verdict(&self) -> Verdict {
        match &self.scorer {
            Ok(scorer) => Verdict::Text(scorer.agreement().clone()),
            Err(error) => Verdict::NoScorer(error.clone()),
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let warnings = self.scorer().map_or(&[][..], Scorer::warnings);
        warnings.iter().map(|warning| Diagnostic::warning(Kind::Model, warning)).collect()
    }

    /// As if nothing were published.
    pub fn fresh_grade(&self, index: usize, submission: &Submission, step: Option<Step>) -> Option<Grade> {
        if let Some(grade) = staff_grade(submission) {
            return Some(Grade::of_teacher(grade));
        }
        let suggestion = &self.suggestions[index];
        let (value, interval) = suggestion.grade.zip(suggestion.interval)?;
        // A scorer rounds to its own step, which differs from the assignment's only if the scorer was given.
        let scorers_step = self.scorer()?.step();
        Some(match step.filter(|step| step.size() != scorers_step) {
            Some(step) => Grade::of_model(step.nearest(value), step.outward(interval)),
            None => Grade::of_model(value, interval),
        })
    }

    pub fn flags(&self, index: usize, submission: &Submission) -> Vec<Flag> {
        let mut flags = Vec::new();
        if let Some(work) = &submission.work
            && let Some(reason) = &work.unread
        {
            flags.push(Flag { kind: FlagKind::Unreadable, evidence: reason.clone() });
            // The scorer would add that the essay is empty, which the student's file is not.
            if work.text.is_empty() {
                return flags;
            }
        }
        for flag in &self.suggestions[index].flags {
            flags.push(Flag { kind: FlagKind::Text(flag.concern), evidence: flag.evidence.clone() });
        }
        flags
    }
}
