//! From records to results.

use std::sync::{Arc, OnceLock};

use gradus_core::diagnostic::quoted;
use gradus_core::records::{Assignment, Submission};
use gradus_core::rounding::Step;
use gradus_core::{Class, Diagnostic, Records, Run, Scale, SubmissionId};

use crate::assignment::{AssignmentResult, Basis, Fitted, HeldOutCase, index_among};
use crate::error::GradeError;
use crate::essays::{EssayFit, encoder_for, has_same_essays, known_scale, scorer_settings};
use crate::names::SharedNames;
use crate::outcome::{Grade, Rules, SubmissionResult};
use crate::peers::{PeerFit, records_of, updated_class, warnings};
use crate::progress::stage;
use crate::results::{Contents, Results};
use crate::settings::Settings;
use crate::staff;
use crate::verdict::Verdict;

/// Grades every assignment. The same records, settings and seed give the same results.
///
/// An essay assignment for which no scorer can be made is no error: its verdict is [`Verdict::NoScorer`].
///
/// # Errors
/// A step does not fit an assignment's scale, the reviews do not make a class, or the model fails or is cancelled.
pub fn grade(records: &Records, settings: &Settings, run: &Run<'_>) -> Result<Results, GradeError> {
    regrade(records, settings, &Results::default(), run)
}

/// Gives what [`grade`] gives, reusing from `earlier` the fits whose input has not changed.
///
/// With [`Settings::warm_start`], a model that samples also starts from its earlier fit.
///
/// # Errors
/// Those of [`grade`].
pub fn regrade(
    records: &Records,
    settings: &Settings,
    earlier: &Results,
    run: &Run<'_>,
) -> Result<Results, GradeError> {
    let markers = staff::markers(records);
    let moderated = staff::moderated(records, &markers);
    let records = moderated.as_ref().unwrap_or(records);

    let is_comparable =
        earlier.0.records_have_reviews && earlier.settings().count_self_reviews == settings.count_self_reviews;
    let mut input = None;
    if let Some(fit) = earlier.0.peers.as_ref().filter(|_| is_comparable)
        && let Some(class) = updated_class(records, earlier.records(), fit.class())?
    {
        let is_current = fit.serves(&class, settings, run.seed());
        input = Some(if is_current { PeerInput::Fitted(Arc::clone(fit)) } else { PeerInput::Class(class) });
    }
    let input = match input {
        Some(input) => input,
        None => PeerInput::Class(records.class(settings.count_self_reviews)?),
    };
    let contents = grade_all(records, input, settings, earlier, run)?;
    Ok(Results(Arc::new(Contents { records_have_reviews: true, markers, ..contents })))
}

/// Grades a bare class, such as a simulated one. The results' records then have its submissions, and not its reviews.
///
/// # Errors
/// The step does not fit an assignment's scale, or the model fails or is cancelled.
pub fn grade_class(class: &Class, settings: &Settings, run: &Run<'_>) -> Result<Results, GradeError> {
    let contents = grade_all(&records_of(class), PeerInput::Class(class.clone()), settings, &Results::default(), run)?;
    Ok(Results(Arc::new(contents)))
}

enum PeerInput {
    Class(Class),
    Fitted(Arc<PeerFit>),
}

/// What is settled about an assignment before any fit, so that a wrong step fails at once.
struct Plan<'a> {
    name: &'a str,
    record: &'a Arc<Assignment>,
    scale: Scale,
    step: Option<Step>,
    /// Nothing for peer reviews.
    essays: Option<aea::Settings>,
}

impl<'a> Plan<'a> {
    fn new(name: &'a str, record: &'a Arc<Assignment>, settings: &Settings, seed: u64) -> Result<Self, Diagnostic> {
        let essays = record.is_graded_from_text().then(|| scorer_settings(record, settings, seed));
        let scale = match &essays {
            Some(essays) => known_scale(record, essays, settings.scorer.as_deref()),
            None => record.scales.map(|scales| scales.teacher),
        };
        let step_size = essays.as_ref().map_or(settings.step.or(record.step), |essays| essays.step);
        let step = step_size.zip(scale).map(|(size, scale)| Step::new(size, scale)).transpose();
        let step = step.map_err(|error| in_assignment(name, error))?;
        Ok(Self { name, record, scale: scale.unwrap_or_else(|| stand_in_scale(record)), step, essays })
    }
}

/// For an assignment with no scale yet, and so with no model's grade: 0..10, stretched to hold the teacher's grades.
fn stand_in_scale(record: &Assignment) -> Scale {
    let grades = record.submissions.values().filter_map(|submission| Some(submission.staff_grade.as_ref()?.grade));
    let lowest = grades.clone().fold(Scale::TEN.min(), f64::min);
    let highest = grades.fold(Scale::TEN.max(), f64::max);
    Scale::new(lowest, highest).unwrap_or(Scale::TEN)
}

fn in_assignment(name: &str, mut diagnostic: Diagnostic) -> Diagnostic {
    if !name.is_empty() {
        diagnostic.message = format!("in {}, {}", quoted(name), diagnostic.message);
    }
    diagnostic
}

fn grade_all(
    records: &Records,
    peer_input: PeerInput,
    settings: &Settings,
    earlier: &Results,
    run: &Run<'_>,
) -> Result<Contents, GradeError> {
    let mut plans = Vec::new();
    for (name, record) in &records.assignments {
        plans.push(Plan::new(name, record, settings, run.seed())?);
    }

    // The peers' fit and each scorer get an equal share of the progress.
    let share = 1.0 / (1 + plans.iter().filter(|plan| plan.essays.is_some()).count()) as f64;
    let peers = match peer_input {
        PeerInput::Fitted(fit) => fit,
        PeerInput::Class(class) => {
            let start = earlier.0.peers.as_deref().filter(|_| settings.warm_start);
            Arc::new(stage(run, 0.0..share, |run| PeerFit::new(class, settings, start, run))?)
        }
    };

    let shared_names = SharedNames::of(records);
    let mut class_ids = peers.class().roster().submissions();
    let mut assignments = Vec::new();
    let mut done = share;
    for plan in &plans {
        let fitted = match &plan.essays {
            Some(essays) => {
                run.progress(done)?;
                done += share;
                Fitted::Text(essay_fit(plan, essays, settings, earlier))
            }
            // The class has the peer-reviewed submissions in the same order as the records.
            None => {
                let ids: Vec<SubmissionId> = class_ids.by_ref().take(plan.record.submissions.len()).collect();
                Fitted::Reviews { fit: Arc::clone(&peers), ids }
            }
        };
        assignments.push(assignment_result(plan, fitted, records, &shared_names, settings));
    }

    let diagnostics = add_diagnostics(&peers, &mut assignments);
    let peers = Some(peers).filter(|peers| peers.class().roster().submissions().len() > 0);
    Ok(Contents {
        records: records.clone(),
        records_have_reviews: false,
        settings: settings.clone(),
        seed: run.seed(),
        shared_names,
        diagnostics,
        peers,
        assignments,
        markers: Vec::new(),
        students: OnceLock::new(),
    })
}

fn essay_fit(plan: &Plan<'_>, essays: &aea::Settings, settings: &Settings, earlier: &Results) -> Arc<EssayFit> {
    let given_scorer = settings.scorer.as_ref();
    let mut essays = essays.clone();
    essays.encoder = match encoder_for(plan.record, settings) {
        Ok(encoder) => encoder,
        Err(error) => return Arc::new(EssayFit::failed(plan.record, essays, error)),
    };
    // Any earlier assignment may serve, since this one may have been renamed.
    for assignment in earlier.assignments() {
        if let Fitted::Text(fit) = &assignment.fitted
            && fit.serves(&essays, given_scorer)
            && has_same_essays(plan.record, &assignment.record)
        {
            return Arc::clone(fit);
        }
    }
    Arc::new(EssayFit::new(plan.record, essays, given_scorer))
}

fn assignment_result(
    plan: &Plan<'_>,
    fitted: Fitted,
    records: &Records,
    shared_names: &SharedNames,
    settings: &Settings,
) -> AssignmentResult {
    let scorers_step = match &fitted {
        Fitted::Text(fit) => fit.scorer().map(aea::Scorer::step),
        Fitted::Reviews { .. } => None,
    };
    let step = plan.step.map(Step::size).or(scorers_step);
    let rules = Rules { scale: plan.scale, has_step: step.is_some(), letters: settings.letters.as_ref() };

    let fresh_grade = |index: usize, record: &Submission| match &fitted {
        Fitted::Reviews { fit, ids } => match &record.staff_grade {
            Some(staff_grade) => Some(Grade::of_teacher(staff_grade.grade)),
            None => fit.fresh_grade(ids[index], plan.step),
        },
        Fitted::Text(fit) => fit.fresh_grade(index, record, plan.step),
    };
    let flags = |index: usize, record: &Submission| match &fitted {
        Fitted::Reviews { .. } => Vec::new(),
        Fitted::Text(fit) => fit.flags(index, record),
    };
    let titles = shared_names.titles(records, plan.record);
    let mut submissions = Vec::with_capacity(titles.len());
    for (index, ((id, record), title)) in plan.record.submissions.iter().zip(titles).enumerate() {
        let mut submission =
            SubmissionResult::new(index, Arc::clone(id), title, fresh_grade(index, record), flags(index, record));
        rules.apply(&mut submission, record);
        submissions.push(submission);
    }

    let verdict = match &fitted {
        Fitted::Reviews { fit, ids } => Verdict::Reviews(fit.check(ids)),
        Fitted::Text(fit) => fit.verdict(),
    };
    let diagnostics = match &fitted {
        Fitted::Reviews { .. } => Vec::new(),
        Fitted::Text(fit) => fit.diagnostics(),
    };
    AssignmentResult {
        name: plan.name.to_owned(),
        scale: plan.scale,
        step,
        basis: if plan.essays.is_some() { Basis::Text } else { Basis::Reviews },
        held_out: held_out_cases(&fitted, &submissions),
        submissions,
        verdict,
        diagnostics,
        record: Arc::clone(plan.record),
        fitted,
        queue: OnceLock::new(),
        forecast: OnceLock::new(),
        criterion_sum: OnceLock::new(),
        criterion_fit: OnceLock::new(),
    }
}

fn held_out_cases(fitted: &Fitted, submissions: &[SubmissionResult]) -> Vec<HeldOutCase> {
    let mut cases = Vec::new();
    match fitted {
        Fitted::Reviews { fit, ids } => {
            for (class_id, teacher, predicted) in fit.held_out().cases() {
                let id = index_among(ids, class_id).map(|index| Arc::clone(&submissions[index].id));
                cases.extend(id.map(|id| HeldOutCase { id, teacher, predicted }));
            }
        }
        Fitted::Text(fit) => {
            for (id, teacher, predicted) in fit.scorer().iter().flat_map(|scorer| &scorer.agreement().held_out) {
                cases.push(HeldOutCase { id: id.as_str().into(), teacher: *teacher, predicted: *predicted });
            }
        }
    }
    cases
}

/// Gives each peer-reviewed assignment the model's diagnostics and its own, and returns those of all, each once.
fn add_diagnostics(peers: &PeerFit, assignments: &mut [AssignmentResult]) -> Vec<Diagnostic> {
    let of_model = peers.diagnostics();
    let parts = peers.class().part_of_each();
    let has_several = assignments.len() > 1;
    let mut all = if peers.class().reviews().is_empty() { Vec::new() } else { of_model.clone() };
    for assignment in assignments {
        let mut own = std::mem::take(&mut assignment.diagnostics);
        if assignment.basis == Basis::Reviews {
            own = warnings::about_assignment(assignment, &parts);
            assignment.diagnostics.clone_from(&of_model);
        }
        let name = if has_several { assignment.name.as_str() } else { "" };
        all.extend(own.iter().map(|diagnostic| in_assignment(name, diagnostic.clone())));
        assignment.diagnostics.extend(own);
    }
    all
}
