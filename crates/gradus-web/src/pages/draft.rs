//! What was read from dropped files, and the settling of what is doubtful.

use askama::Template;
use axum::response::Response;
use gradus_course::{Draft, Preview};
use gradus_io::{Content, MatrixRows, Sources};

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, render};
use crate::words;

const PARTS: [(Content, &str); 7] = [
    (Content::Reviews, "Peer reviews"),
    (Content::Grades, "My own grades"),
    (Content::Roster, "Roster"),
    (Content::Scales, "Scales"),
    (Content::Essays, "Essays"),
    (Content::ScoredEssays, "Essays with my grades"),
    (Content::Material, "Course material"),
];
const ESSAY_COLUMNS: [&str; 3] = ["id", "text", "grade"];
const SIDES: [(MatrixRows, &str); 2] = [(MatrixRows::Graders, "graders"), (MatrixRows::Authors, "authors")];
const SKIPPED_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "draft.html")]
struct Page<'a> {
    frame: Frame,
    ask: &'a Ask,
    draft: &'a Draft,
    preview: Result<Preview, String>,
    headers: Vec<String>,
    columns: &'a [&'a str],
}

impl Page<'_> {
    fn name(&self) -> &str {
        self.preview.as_ref().ok().and_then(|preview| preview.given_name.as_deref()).unwrap_or(self.ask.text("name"))
    }

    fn is_known(&self) -> bool {
        self.preview.as_ref().is_ok_and(|preview| preview.is_known)
    }

    fn needs_name(&self) -> bool {
        self.preview.as_ref().ok().is_none_or(|preview| preview.given_name.is_some())
    }

    fn is_chosen(&self, column: &str, header: &str) -> bool {
        self.draft.columns.iter().any(|(ours, theirs)| ours == column && theirs == header)
    }
}

/// The dropped files, with what the form says of them.
fn settled(desk: &Desk, ask: &Ask) -> Outcome<(Draft, Outcome<()>)> {
    let mut draft = desk
        .drafts
        .get(ask.text("id"))
        .ok_or_else(|| Trouble::missing("those files are no longer held: drop them again"))?;
    for (file, part) in draft.files.iter_mut().zip(ask.all("part")) {
        file.1 = PARTS.iter().find(|(_, name)| *name == part).map_or(file.1, |(content, _)| *content);
    }
    let chosen = |ours: &str| Some((ours.to_owned(), ask.given(&format!("column-{ours}"))?.to_owned()));
    draft.columns = columns(&draft).iter().copied().filter_map(chosen).collect();
    (draft.assignment, draft.sheet) = (ask.given("name").map(str::to_owned), ask.given("sheet").map(str::to_owned));
    draft.matrix_rows = SIDES.iter().find(|(_, name)| *name == ask.text("side")).map(|(side, _)| *side);
    let mut parse = || {
        let scale =
            ask.given("max").map(|max| format!("{}..{max}", ask.given("min").unwrap_or("0")).parse()).transpose();
        draft.scale = scale.map_err(|_| Trouble::refused("give the scale as two numbers, the lower first"))?;
        draft.labels = ask.given("labels").map(str::parse).transpose().map_err(Trouble::refused)?;
        Ok(())
    };
    let parsed = parse();
    Ok((draft, parsed))
}

fn columns(draft: &Draft) -> &'static [&'static str] {
    if draft.is_of_essays() { &ESSAY_COLUMNS } else { &Sources::COLUMNS }
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let (mut frame, (draft, parsed)) = (desk.frame(ask, "files", Wait::Blink)?, settled(desk, ask)?);
    let preview = parsed.and_then(|()| Ok(desk.course().preview(&draft)?)).map_err(|trouble| trouble.message);
    frame.notice.take_if(|_| preview.is_err());
    render(&Page { frame, ask, draft: &draft, preview, headers: draft.headers(), columns: columns(&draft) })
}

pub fn settle(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let (draft, parsed) = settled(desk, ask)?;
    parsed?;
    super::files::import(desk, &draft)
}
