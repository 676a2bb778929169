//! An assignment's submissions, put together by student.

use std::collections::{BTreeMap, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_io::html_text;

use super::Assignment;
use super::answers::{Submission, Submissions};
use crate::api::{Contents, Group, RemoteWork, StudentPart};
use crate::error::Result;
use crate::json::{Answers, Key};

const SUBMISSIONS: &str = "mod_assign_get_submissions";

impl Assignment {
    /// The earlier attempts first.
    pub(super) fn submissions(&self, answers: &mut Answers) -> Result<Vec<Submission>> {
        let own: Option<Submissions> = self.own_part(SUBMISSIONS, answers)?;
        let mut submissions = own.map(|own| own.submissions).unwrap_or_default();
        submissions.sort_by_key(|submission| submission.attemptnumber.whole());
        Ok(submissions)
    }

    pub(super) fn read_contents(&self) -> Result<Contents> {
        let mut answers = Answers::default();
        let submissions = self.submissions(&mut answers)?;
        let cells = self.cells_of(&submissions, &mut answers)?;
        let mut parts: BTreeMap<Key, StudentPart> =
            cells.into_iter().map(|(user, cell)| (user, StudentPart::new(cell))).collect();

        let mut diagnostics = Vec::new();
        if self.settings.options.teamsubmission.0 {
            diagnostics = self.add_groups_work(&submissions, &mut parts)?;
        } else {
            for submission in &submissions {
                parts.entry(submission.userid.clone()).and_modify(|part| add_work(submission, part));
            }
        }
        Ok(Contents { answers, diagnostics, ..self.enrolment.contents(parts)? })
    }

    /// Lists the work whose authors are not known, and the students who could be authors of several.
    fn add_groups_work(
        &self,
        submissions: &[Submission],
        parts: &mut BTreeMap<Key, StudentPart>,
    ) -> Result<Vec<Diagnostic>> {
        let of_groups = submissions.iter().filter(|submission| !submission.userid.is_person());
        let mut unclaimed: BTreeMap<&Key, &Submission> =
            of_groups.filter_map(|submission| Some((submission.groupid.as_ref()?, submission))).collect();
        let by_group: HashMap<&Key, &Submission> = unclaimed.clone().into_iter().collect();

        let mut unclear = 0;
        for (student, user) in self.enrolment.students()? {
            let mut groups = user.groups.iter().filter_map(|group| Some((group, *by_group.get(&group.id)?)));
            let Some(part) = parts.get_mut(student) else { continue };
            match (groups.next(), groups.next()) {
                (Some((group, submission)), None) => {
                    part.group = Some(Group { id: group.id.clone(), name: html_text(&group.name.0) });
                    add_work(submission, part);
                    unclaimed.remove(&group.id);
                }
                (Some(_), Some(_)) => unclear += 1,
                (None, _) => {}
            }
        }

        let mut diagnostics = Vec::new();
        for submission in unclaimed.values().filter(|submission| submission.status == "submitted") {
            let message =
                format!("Moodle's submission {} is of its default group, or of one with no student", submission.id);
            diagnostics.push(Diagnostic::skipped(Kind::Group, message).with_advice("grade it in Moodle"));
        }
        if unclear > 0 {
            let message = format!("{unclear} students are in several groups with a submission, and count as in none");
            diagnostics.push(Diagnostic::warning(Kind::Group, message).with_advice("correct their groups in Moodle"));
        }
        Ok(diagnostics)
    }
}

fn add_work(submission: &Submission, part: &mut StudentPart) {
    part.work = (submission.status == "submitted").then(|| work(submission));
    part.unfinished = match submission.status.as_str() {
        "draft" => Some("it is a draft, and has not been handed in"),
        "reopened" => Some("it has been reopened, and not handed in again"),
        _ => None,
    };
}

fn work(submission: &Submission) -> RemoteWork {
    let plugins = |kind: &'static str| submission.plugins.iter().filter(move |plugin| plugin.kind.0 == kind);
    let typed = plugins("onlinetext").flat_map(|plugin| &plugin.editorfields).next();
    let files = plugins("file").flat_map(|plugin| &plugin.fileareas).flat_map(|area| &area.files);
    RemoteWork {
        typed: typed.map(|field| field.text.0.clone()).unwrap_or_default(),
        files: files.map(|file| file.remote(&submission.id)).collect(),
        ..RemoteWork::default()
    }
}
