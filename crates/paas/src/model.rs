//! The model, and how it plays a whole [`Class`] through a [`Classroom`].

use gradus_core::{Class, Estimate, FitError, FormatVersion, Grades, Model, Review, Run, SettingError, SubmissionId};

use crate::agent::{Agent, Assessment, TEACHER};
use crate::classroom::{Classroom, Error};
use crate::fit::PaasFit;
use crate::settings::{MAX_TOP_MARK, PaasSettings};
use crate::trust::difference_count;

/// The top mark that finer scales are binned to. Chosen by hand, to match the 0..10 of the paper's other models.
const DEFAULT_TOP_MARK: usize = 10;
/// The most rounds of Eq. 7. Chosen by hand: every round is kept in memory.
const MAX_ROUNDS: usize = 32;
/// The most probabilities that the direct trusts may hold. Chosen by hand: this many take 8 GB.
const MAX_STORED_PROBABILITIES: usize = 1_000_000_000;
/// The most meetings, of two graders on one submission, that a fit plays through. Chosen by hand, to bound the time.
const MAX_MEETINGS: usize = 1_000_000_000;

/// The number of reviews that are played between two reports of progress. Chosen by hand.
const REVIEWS_PER_REPORT: usize = 1024;
/// The share of the work that is reported as done after the direct trusts. A rough guess.
const PROGRESS_AFTER_DIRECT: f64 = 0.6;
/// The share of the work that is reported as done after the indirect trusts. A rough guess.
const PROGRESS_AFTER_INDIRECT: f64 = 0.9;

/// PAAS, Personalized Automated Assessments: predicts the teacher's marks by the teacher's trust in each student.
///
/// Marks are 0..=M. The trust T of one grader in another is a distribution over the difference of their marks. It
/// starts flat, and learns from each submission that both have marked. The teacher's trust t in a student whom they
/// never met comes along the best path through other students.
///
/// ```text
/// direct trust, on seeing the difference d:  T ← (1 − γ)·T, then T(d) ← T(d) + γ    Eq. 5 and 6
/// indirect trust in the student j:           t_j ← ⊕_i (t_i ⊗ T_ij)                 Eq. 7
/// the teacher's mark x, given marks z_j:     P(x) ∝ 1 − Π_j (1 − I_j·t_j(x − z_j))
/// ```
///
/// γ is the learning rate. ⊗ is convolution (Eq. 3), and ⊕ picks the trust that is nearest to agreement by the earth
/// mover's distance (Eq. 4). I is a trust's [information](crate::Trust::information). The prediction is the mode.
///
/// It fits a whole [`Class`], as below, or opens a [`Classroom`] that takes one mark at a time.
///
/// # Source
/// The model is that of Gutierrez et al., as section 3.1.1 of *Probabilistic Models for Competence Assessment in
/// Education* states it. That paper leaves out the last formula, which follows its authors' code. `docs/models.md`
/// lists the other points that it leaves open.
///
/// # Example
/// Ann marks one above the teacher on three essays, so her 4 for a fourth is read as a 3.
///
/// ```
/// use paas::Paas;
/// use paas::gradus_core::{Class, Fit, Model, Run, Scale};
///
/// let mut class = Class::builder(Scale::new(0.0, 5.0)?);
/// for (essay, teacher_mark) in [("a", 1.0), ("b", 2.0), ("c", 4.0)] {
///     class.teacher_grade("week 1", essay, teacher_mark)?;
///     class.review("week 1", essay, "ann", teacher_mark + 1.0)?;
/// }
/// class.review("week 1", "d", "ann", 4.0)?;
///
/// let fit = Paas::default().fit(&class.build()?, &Run::default())?;
/// let estimate = fit.grades().find("week 1", "d").ok_or("no grade")?;
/// assert_eq!(estimate.grade(), 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Paas {
    settings: PaasSettings,
}

impl PaasSettings {
    /// Makes the model that has these settings.
    ///
    /// # Errors
    /// A setting is outside its range. The error names it.
    pub fn check(self) -> Result<Paas, SettingError> {
        let Self { learning_rate, decay, top_mark, rounds, .. } = self;
        SettingError::require(learning_rate > 0.0 && learning_rate < 1.0, "learning_rate", "between 0 and 1")?;
        SettingError::require((0.0..=1.0).contains(&decay.rate), "decay.rate", "from 0 to 1")?;
        SettingError::require(decay.grace > 0, "decay.grace", "positive")?;
        let top_mark_is_valid = top_mark.is_none_or(|top_mark| (1..=MAX_TOP_MARK).contains(&top_mark));
        SettingError::require(top_mark_is_valid, "top_mark", &format!("from 1 to {MAX_TOP_MARK}"))?;
        SettingError::require(rounds <= MAX_ROUNDS, "rounds", &format!("at most {MAX_ROUNDS}"))?;
        Ok(Paas { settings: self })
    }
}

impl Paas {
    /// Opens an empty classroom with marks from 0 to `top_mark`.
    ///
    /// # Errors
    /// `top_mark` is 0 or above 100.
    pub fn classroom(&self, top_mark: usize) -> Result<Classroom, Error> {
        Classroom::new(self.settings, top_mark)
    }

    /// Plays the reviews by time, and those without one first, by id. The teacher marks right after the last peer.
    fn replay(&self, class: &Class, top_mark: usize, run: &Run<'_>) -> Result<Classroom, FitError> {
        let roster = class.roster();
        let mut classroom = self.classroom(top_mark).map_err(|error| FitError::Failed(error.to_string()))?;
        let agents: Vec<Agent> = roster.graders().map(|grader| classroom.enrol(roster.grader_name(grader))).collect();
        let mark_of = |share: f64| (share.clamp(0.0, 1.0) * top_mark as f64).round() as usize;

        let mut reviews: Vec<&Review> = class.reviews().iter().collect();
        reviews.sort_by_key(|review| review.time);
        let mut reviews_left: Vec<usize> = roster.submissions().map(|id| class.reviews_of(id).len()).collect();
        for (played, review) in reviews.iter().enumerate() {
            let submission = review.submission.index();
            let by_peer = Assessment { agent: agents[review.grader.index()], mark: mark_of(review.share) };
            classroom.record(submission, by_peer, review.time);
            reviews_left[submission] -= 1;
            if reviews_left[submission] == 0
                && let Some(share) = class.teacher_share(review.submission)
            {
                let by_teacher = Assessment { agent: TEACHER, mark: mark_of(share) };
                classroom.record(submission, by_teacher, review.time);
            }
            if played.is_multiple_of(REVIEWS_PER_REPORT) {
                run.progress(PROGRESS_AFTER_DIRECT * played as f64 / reviews.len() as f64)?;
            }
        }

        match reviews.last().and_then(|review| review.time) {
            Some(last_time) => classroom.advance_to(last_time),
            None => classroom.update_paths(),
        }
        run.progress(PROGRESS_AFTER_INDIRECT)?;
        Ok(classroom)
    }
}

impl Model for Paas {
    type Fit = PaasFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<PaasFit, FitError> {
        let top_mark = self.settings.top_mark.or_else(|| top_mark_of_class(class)).unwrap_or(DEFAULT_TOP_MARK);
        let meetings = count_meetings(class);
        check_size(class, meetings, top_mark)?;
        tracing::debug!(top_mark, meetings, "fitting PAAS");

        let classroom = self.replay(class, top_mark, run)?;
        let grades = predict_grades(class, &classroom);
        let roster = class.roster();
        let trusts = roster.graders().map(|grader| classroom.trust_in(roster.grader_name(grader))).collect();
        Ok(PaasFit { format: FormatVersion, settings: self.settings, top_mark, grades, trusts })
    }
}

/// The class's own top mark, if it uses whole marks on a single short scale.
fn top_mark_of_class(class: &Class) -> Option<usize> {
    let roster = class.roster();
    let first_submission = roster.submissions().next()?;
    let range = roster.scales(first_submission).peer.range();
    let is_short_and_whole = range.fract() == 0.0 && range <= DEFAULT_TOP_MARK as f64;
    let has_whole_marks_in_that_range = |id: SubmissionId| {
        let scales = roster.scales(id);
        let is_whole = |review: &Review| (review.grade - scales.peer.min()).fract() == 0.0;
        class.reviews_of(id).iter().all(is_whole) && scales.peer.range() == range && scales.teacher.range() == range
    };
    (is_short_and_whole && roster.submissions().all(has_whole_marks_in_that_range)).then_some(range as usize)
}

/// How often two graders meet on a submission, if the teacher marks every one.
fn count_meetings(class: &Class) -> usize {
    let peer_counts = class.roster().submissions().map(|id| class.reviews_of(id).len());
    peer_counts.map(|peers| peers * (peers + 1) / 2).sum()
}

/// Refuses a class whose direct trusts would take too much memory or time.
fn check_size(class: &Class, meetings: usize, top_mark: usize) -> Result<(), FitError> {
    let agents = class.roster().graders().len() + 1;
    let most_pairs = meetings.min(agents.pow(2) / 2);
    let pair_limit = MAX_STORED_PROBABILITIES / difference_count(top_mark);
    if most_pairs > pair_limit || meetings > MAX_MEETINGS {
        return Err(FitError::Unsuited(format!(
            "PAAS compares every two graders of a submission, and {meetings} such pairs are too many: use another model"
        )));
    }
    Ok(())
}

/// Each submission's predicted marks, with a warning if some rest on no trust at all.
fn predict_grades(class: &Class, classroom: &Classroom) -> Grades {
    let mut uninformed = 0;
    let grades = Grades::new(class, |submission, scale| {
        let prediction = classroom.predict_at(submission.index());
        uninformed += usize::from(!prediction.informed);
        Some(Estimate::from_marks(scale, prediction.probabilities, prediction.mark))
    });
    if uninformed == 0 {
        return grades;
    }
    grades.with_warning(format!(
        "PAAS has no trust in any grader of {uninformed} of the submissions, so their intervals span the scale: \
         grade some of them yourself"
    ))
}
