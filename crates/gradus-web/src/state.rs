//! What all requests share.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::response::Response;
use gradus_course::{Course, Revision};
use gradus_io::Held;

use crate::access::AccessGuard;
use crate::cache::Cache;
use crate::claims::Claims;
use crate::decisions::{Subject, find_entry};
use crate::encoder_download::EncoderDownload;
use crate::http_error::HttpResult;
use crate::jobs::Job;
use crate::layout::{Layout, Tab};
use crate::notice::{Notice, Tone};
use crate::pages::attachment::Attachment;
use crate::refit::{LatestFit, Refitter};
use crate::request::{Request, UploadedFile};
use crate::step::{Step, StepKind};
use crate::sync::lock;
use crate::tokens::Tokens;
use crate::upload::Upload;
use crate::url::Url;

/// Chosen by hand: a delay that someone who is typing does not notice.
const UNNOTICED_WAIT: Duration = Duration::from_millis(80);
/// Chosen by hand: a delay that passes for a page's loading.
const SHORT_WAIT: Duration = Duration::from_millis(400);
/// Chosen by hand: far longer than a fit takes, so that only a stuck one is given up.
const LONGEST_WAIT: Duration = Duration::from_secs(900);

/// Chosen by hand: a few tabs' worth, and no more, since each may hold a whole upload.
const CACHED_DRAFTS: usize = 6;
/// Chosen by hand: a few tabs' worth, and no more, since each may hold a whole upload.
const CACHED_GRADEBOOKS: usize = 4;
/// Chosen by hand: more than can be on their way to a page at once.
const CACHED_NOTICES: usize = 100;
/// Chosen by hand: more than are shown in a day. An older form still works, but may conflict with its own grade.
const CACHED_GRADE_FORMS: usize = 10_000;

/// Chosen by hand: more than a few people have open.
const CACHED_ATTACHMENTS: usize = 500;

/// Chosen by hand: a few tabs' worth of previews and reports.
const CACHED_JOBS: usize = 20;

/// How long a page waits for grades that are being refitted, before it shows the earlier ones.
///
/// It holds while only single grades have changed. After an import, or a new name or scale, every page waits.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Never,
    /// Only if the fit will be done before the teacher notices.
    Unnoticed,
    /// Only if the fit will be done in a fraction of a second.
    Short,
    /// For grades that are published or downloaded, which must be current.
    UntilFitted,
}

impl Wait {
    /// The next fit is taken to last as long as the previous one.
    fn timeout(self, previous_fit: Duration) -> Duration {
        match self {
            Self::Unnoticed if previous_fit < UNNOTICED_WAIT => UNNOTICED_WAIT,
            Self::Short if previous_fit < SHORT_WAIT => SHORT_WAIT,
            Self::UntilFitted => LONGEST_WAIT,
            _ => Duration::ZERO,
        }
    }
}

/// The course, its latest grades, and what is kept in memory between requests.
pub(crate) struct AppState {
    course: Mutex<Course>,
    refitter: Arc<Refitter>,
    pub guard: AccessGuard,
    /// The address of the start page, if that opened the course.
    start_address: Option<String>,
    /// Who is grading what.
    pub claims: Claims,
    /// The students' files that pages have shown.
    pub attachments: Cache<Attachment>,
    /// The files of the example class.
    pub example: Held,
    /// Dropped files that have not been added to the course yet.
    pub drafts: Cache<Arc<Upload>>,
    /// Dropped gradebooks, which are filled in when they are shown or downloaded.
    pub gradebooks: Cache<Arc<UploadedFile>>,
    /// For each form for a grade that has been shown, the revision that it last made.
    pub grade_forms: Cache<Option<i64>>,
    /// The tokens of platforms.
    pub tokens: Tokens,
    /// The pulls and pushes, those that have ended too.
    pub jobs: Cache<Arc<Job>>,
    /// The downloads of encoders, those that have ended too.
    pub encoder_downloads: Cache<Arc<EncoderDownload>>,
    /// Notices that have not been shown yet, by the field `done`.
    notices: Cache<Notice>,
}

impl AppState {
    pub fn new(
        course: Course,
        refitter: Arc<Refitter>,
        guard: AccessGuard,
        example: Held,
        start_address: Option<String>,
    ) -> Self {
        Self {
            course: Mutex::new(course),
            refitter,
            guard,
            start_address,
            claims: Claims::default(),
            attachments: Cache::new(CACHED_ATTACHMENTS),
            example,
            drafts: Cache::new(CACHED_DRAFTS),
            gradebooks: Cache::new(CACHED_GRADEBOOKS),
            grade_forms: Cache::new(CACHED_GRADE_FORMS),
            tokens: Tokens::default(),
            jobs: Cache::new(CACHED_JOBS),
            encoder_downloads: Cache::new(CACHED_JOBS),
            notices: Cache::new(CACHED_NOTICES),
        }
    }

    /// Locks the course. Drop the guard before calling [`Self::layout`], which locks it too.
    pub fn course(&self) -> MutexGuard<'_, Course> {
        let mut course = lock(&self.course);
        course.act_as(None);
        course
    }

    /// Locks the course for whoever sent the request, who may be an assistant.
    pub fn course_for(&self, request: &Request) -> MutexGuard<'_, Course> {
        let mut course = self.course();
        course.act_as(request.assistant_name());
        course
    }

    /// The grades, and what every page shows around its own content.
    pub fn layout(&self, request: &Request, tab: Option<Tab>, wait: Wait) -> HttpResult<Layout> {
        let course = self.course();
        let revision = course.revision()?;
        let folder = course.folder().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let platform = course.connection()?.map(|connection| connection.platform);
        let may_show_earlier_fit = are_single_grades(&course, self.refitter.fitted_revision() + 1..=revision)?;
        drop(course);

        let wait = if may_show_earlier_fit { wait } else { Wait::UntilFitted };
        let fit = self.refitter.wait_for(revision, |fit: &LatestFit| wait.timeout(fit.duration));

        let latest_assignment = fit.snapshot.assignments().last().map(|assignment| assignment.name.as_str());
        let assignment_name = request.assignment().or(latest_assignment).unwrap_or_default().to_owned();
        let notice = request.failure.clone().or_else(|| self.notices.get(request.text("done")));
        Ok(Layout {
            fit,
            revision,
            assignment_name,
            tab,
            folder,
            platform,
            notice,
            undo_origin: None,
            assistant: request.assistant_name().map(str::to_owned),
            is_public: self.guard.is_public(),
            start_address: self.start_address.clone().filter(|_| request.assistant.is_none()),
        })
    }

    /// The response to an action that changed nothing: it leads to a page, which says so.
    pub fn redirect_with_notice(&self, url: Url, text: String) -> Response {
        self.redirect(url, Notice::new(Tone::Success, text))
    }

    /// The response to an action that made this revision: it leads to a page, which says what was done and offers to
    /// undo it. It locks the course.
    pub fn redirect_after_step(
        &self,
        url: Url,
        text: String,
        revision: Revision,
        kind: StepKind,
    ) -> HttpResult<Response> {
        let step = Some(self.step(revision, kind)?);
        Ok(self.redirect(url, Notice { step, ..Notice::new(Tone::Success, text) }))
    }

    /// The change that made this revision, as a browser's tab can undo it. It locks the course.
    pub fn step(&self, revision: Revision, kind: StepKind) -> HttpResult<Step> {
        let course = self.course();
        let entry = find_entry(&course, revision)?;
        let subject = Subject::of(&course, &entry)?;
        let is_new_take_back = kind == StepKind::New && subject.is_reversed;
        let label = if is_new_take_back { format!("taking back {}", subject.name) } else { subject.name };
        Ok(Step { revision, label, kind })
    }

    /// Leads to a page, which shows the notice.
    pub fn redirect(&self, url: Url, notice: Notice) -> Response {
        let id = self.notices.insert(notice);
        url.with("done", id).redirect()
    }

    /// Drops the notice of a page that has been shown, so that going back to the page does not show it again.
    pub fn forget_notice(&self, request: &Request) {
        self.notices.remove(request.text("done"));
    }
}

/// Whether each of these revisions is a decision about one submission.
fn are_single_grades(course: &Course, revisions: RangeInclusive<Revision>) -> HttpResult<bool> {
    for revision in revisions {
        if course.log_entry(revision)?.is_none_or(|entry| entry.submission.is_empty()) {
            return Ok(false);
        }
    }
    Ok(true)
}
