//! The Settings tab: an assignment's name and scales, and joining or removing it.

use aea_encoder::{Hub, SUGGESTED, Suggested};
use askama::Template;
use axum::response::Response;
use gradus_core::Scales;
use gradus_course::{AssignmentSummary, Plan};

use super::empty;
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::proposal::Proposal;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;

#[derive(Template)]
#[template(path = "assignment.html")]
struct SettingsPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    assignment: &'a AssignmentSummary,
}

impl SettingsPage<'_> {
    /// What a box starts with: what was refused, or else the assignment's present value.
    fn value(&self, field: &str, present: impl ToString) -> String {
        self.request.optional(field).map_or_else(|| present.to_string(), str::to_owned)
    }

    fn model_answer(&self) -> String {
        self.value("model-answer", self.assignment.scoring.model_answer.as_deref().unwrap_or_default())
    }

    /// Each encoder that can be chosen, none too: its name, and its label.
    fn encoders(&self) -> Vec<(&str, String)> {
        let mut encoders = vec![("", "None: go by the words".to_owned())];
        for Suggested { name, languages, megabytes, .. } in SUGGESTED {
            let is_here = Hub::from_environment().find(name).is_ok();
            let whereabouts = if is_here { "on this computer".to_owned() } else { format!("downloads {megabytes} MB") };
            encoders.push((name, format!("{languages}: {name} ({whereabouts})")));
        }
        let own = self.assignment.scoring.encoder.as_deref().filter(|own| encoders.iter().all(|(name, _)| name != own));
        encoders.extend(own.map(|own| (own, own.to_owned())));
        encoders
    }

    fn is_chosen(&self, encoder: &str) -> bool {
        self.value("encoder", self.assignment.scoring.encoder.as_deref().unwrap_or_default()) == encoder
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Settings), Wait::Never)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    render(&SettingsPage { layout, request, assignment: layout.summary()? })
}

/// A proposal that leads back to an assignment's settings, and has no words yet.
fn proposal(plan: Plan, assignment: &str) -> Proposal {
    Proposal {
        plan,
        tab: Tab::Settings,
        question: String::new(),
        explanation: Vec::new(),
        button: String::new(),
        cancel_url: settings_url(assignment),
        next_url: settings_url(assignment),
        outcome: String::new(),
        step_kind: StepKind::New,
    }
}

pub(super) fn settings_url(assignment: &str) -> Url {
    Url::new("settings").with("a", assignment)
}

pub fn propose_name(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let old_name = request.text("a");
    let plan = state.course().plan_rename(old_name, request.text("name"))?;
    let new_name = gradus_io::typed_id(request.text("name")).unwrap_or_default();
    Ok(Proposal {
        question: format!("Rename {old_name} to {new_name}?"),
        explanation: vec![
            "Its grades and their history go with it. A published explanation keeps its words.".to_owned(),
        ],
        button: "Rename".to_owned(),
        next_url: settings_url(&new_name),
        outcome: format!("Renamed {old_name} to {new_name}."),
        ..proposal(plan, old_name)
    })
}

/// An assignment of essays has only the teacher's scale, which then stands for both.
pub fn propose_scales(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let name = request.text("a");
    let peer = request.scale("min", "max")?;
    let teacher = request.scale("teacher-min", "teacher-max")?.or(peer);
    let teacher = teacher.ok_or_else(|| HttpError::invalid("give the highest grade"))?;
    let scales = Scales::new(peer.unwrap_or(teacher), teacher);
    let plan = state.course().plan_scales(name, scales)?;
    let explanation = "Your grades and the published ones go onto your new scale as listed here. The model's \
                       grades follow it.";
    Ok(Proposal {
        question: format!("Change the scale of {name}?"),
        explanation: vec![format!("It will be {}.", display::scales(&scales)), explanation.to_owned()],
        button: "Change the scale".to_owned(),
        outcome: format!("The scale of {name} is now {}.", display::scales(&scales)),
        ..proposal(plan, name)
    })
}

pub fn propose_join(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let name = request.text("a");
    let into = request.text("into");
    let plan = state.course().plan_join(name, into)?;
    Ok(Proposal {
        question: format!("Join {name} to {into}?"),
        explanation: vec![format!("The two become one assignment, with the name, scale and rounding of {into}.")],
        button: "Join them".to_owned(),
        next_url: Url::new("class").with("a", into),
        outcome: format!("Joined {name} to {into}."),
        ..proposal(plan, name)
    })
}

pub fn propose_removal(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let name = request.text("a");
    let plan = state.course().plan_removal(name)?;
    let explanation = "Its grades leave the course, and its reviews leave the graders' records. The course keeps its \
                       files and its history, and the log can restore it.";
    Ok(Proposal {
        question: format!("Remove {name}?"),
        explanation: vec![explanation.to_owned()],
        button: "Remove the assignment".to_owned(),
        next_url: Url::new("class"),
        outcome: format!("Removed {name}."),
        ..proposal(plan, name)
    })
}
