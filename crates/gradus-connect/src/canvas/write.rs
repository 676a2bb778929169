//! Writes grades and comments.
//!
//! Grades go in one job where they can, since writing a grade twice does no harm. Comments never do: a job may still be
//! waiting when a push that was cut off is run again, and would then add them a second time.

use std::thread::sleep;
use std::time::Instant;

use super::answers::Job;
use super::assignment::Assignment;
use crate::api::{Replies, Write};
use crate::error::{ConnectError, Result};
use crate::http::{Credential, Fields, Request};
use crate::json::parse;

/// A job takes a request to start and some to watch, so fewer grades than this go one by one.
const MIN_GRADES_IN_JOB: usize = 4;
/// Well below the 4,096 fields that Canvas's server takes in a form.
const MAX_GRADES_IN_JOB: usize = 1000;
/// The pauses between two looks at a job double this many times.
const MAX_PAUSE_DOUBLINGS: u32 = 4;
/// A job may take this many times as long as the site may be silent.
const TIMEOUTS_PER_JOB: u32 = 10;
const UNFINISHED_STATES: [&str; 3] = ["queued", "running", "waiting_for_external_tool"];
const JOB: &str = "the writing of grades";

impl Assignment {
    pub fn write_grades(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()> {
        // A job cannot say that its numbers are points, and a grading scheme may have a level called `4`.
        let takes_job = ["", "points", "percent"].contains(&self.settings.options.grading_type.0.as_str());
        let first_tries: Vec<&Write<'_>> =
            writes.iter().filter(|write| write.grade.is_some() && !write.is_retry).collect();
        if takes_job && first_tries.len() >= MIN_GRADES_IN_JOB {
            return first_tries.chunks(MAX_GRADES_IN_JOB).try_for_each(|part| self.write_in_job(part, replies));
        }
        for (done, write) in writes.iter().enumerate() {
            self.client.http.settings.report("writing", done, writes.len());
            let refusal = match self.write_one(write) {
                Ok(()) => None,
                Err(ConnectError::Forbidden(refusal)) => Some(refusal),
                Err(error) => return Err(error),
            };
            replies.insert(write.cell.user.clone(), refusal);
        }
        Ok(())
    }

    /// A job that fails is half done. Reading back shows what is left, and single writes then say why.
    fn write_in_job(&self, writes: &[&Write<'_>], replies: &mut Replies) -> Result<()> {
        self.client.http.settings.report("writing the grades", 0, 0);
        let field = |write: &&Write<'_>| {
            Some((format!("grade_data[{}][posted_grade]", write.cell.user), write.grade?.to_string()))
        };
        let url = self.client.url(&self.path("submissions/update_grades"));
        let request = Request::post(url, writes.iter().filter_map(field).collect(), Credential::Bearer);
        match self.client.call(JOB, request) {
            Ok(answer) => self.wait_for(parse(JOB, &answer)?)?,
            Err(ConnectError::Forbidden(_)) => {}
            Err(error) => return Err(error),
        }
        replies.extend(writes.iter().map(|write| (write.cell.user.clone(), None)));
        Ok(())
    }

    fn wait_for(&self, mut job: Job) -> Result<()> {
        let http = &self.client.http;
        let url = http.resolve(&job.url)?;
        let started = Instant::now();
        let mut looks = 0;
        while UNFINISHED_STATES.contains(&job.workflow_state.as_str()) {
            if started.elapsed() > http.settings.timeout.saturating_mul(TIMEOUTS_PER_JOB) {
                return Err(ConnectError::Throttled { seconds: started.elapsed().as_secs() });
            }
            sleep(http.settings.pause(looks.min(MAX_PAUSE_DOUBLINGS)) / 2);
            looks += 1;
            job = parse(JOB, &self.client.call(JOB, Request::get(url.clone(), Credential::Bearer))?)?;
        }
        Ok(())
    }

    fn write_one(&self, write: &Write<'_>) -> Result<()> {
        let mut fields = Fields::new();
        let mut add = |name: &str, value: String| fields.push((name.to_owned(), value));
        if let Some(grade) = write.grade {
            add("submission[posted_grade]", grade.to_string());
            add("prefer_points_over_scheme", true.to_string());
        }
        if let Some(feedback) = write.feedback {
            add("comment[text_comment]", feedback.to_owned());
        }
        if write.feedback.is_some() && write.is_for_group {
            add("comment[group_comment]", true.to_string());
        }
        let url = self.client.url(&self.path(&format!("submissions/{}", write.cell.user)));
        let request = Request::put(url, fields, Credential::Bearer);
        // Each call adds its comment anew.
        self.client.call("this grade", if write.feedback.is_some() { request.once() } else { request }).map(drop)
    }
}
