//! The libraries' diagnostics and errors in the page's words: each remedy names the control that applies it.

use gradus_core::diagnostic::{Kind, Remedy, Span, spans};
use gradus_core::{Diagnostic, Records};
use gradus_course::CourseError;

/// Which controls the teacher has at hand where a message is shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Controls {
    /// The form that says how to read dropped files is under the message.
    Draft,
    /// Only the tabs.
    Tabs,
}

/// The kinds of diagnostic whose quoted values are ids and names. Others quote grades, which may look like an id.
const KINDS_ABOUT_PEOPLE: [Kind; 4] = [Kind::NoGrade, Kind::Superseded, Kind::Identity, Kind::Group];

/// A diagnostic as a sentence: its place, what happened, and what to do.
pub(crate) fn diagnostic(diagnostic: &Diagnostic, controls: Controls) -> String {
    diagnostic_with_names(diagnostic, controls, &Records::default())
}

/// A [`diagnostic`] in which each quoted id of one of these people is followed by their name.
pub(crate) fn diagnostic_with_names(diagnostic: &Diagnostic, controls: Controls, people: &Records) -> String {
    let is_about_people = KINDS_ABOUT_PEOPLE.contains(&diagnostic.kind);
    let text = diagnostic.worded_without_place(|remedy| word_remedy(remedy, controls));
    let text = with_quotation_marks(&text, Some(people).filter(|_| is_about_people));
    match &diagnostic.place {
        Some(place) => format!("{place}: {}", with_full_stop(text)),
        None => with_full_stop(with_capital(text)),
    }
}

/// An error as a sentence, or as one line for each fault in the files.
pub(crate) fn error(error: &CourseError, controls: Controls) -> String {
    match error {
        CourseError::Invalid(fault) => diagnostic(fault, controls),
        CourseError::Platform(fault) => diagnostic(&fault.clone().into(), controls),
        CourseError::Input(input) => {
            let mut lines: Vec<String> = input.diagnostics().iter().map(|fault| diagnostic(fault, controls)).collect();
            if input.omitted() > 0 {
                lines.push(format!("And {} more.", input.omitted()));
            }
            lines.join("\n")
        }
        other => sentence(&other.to_string()),
    }
}

/// A message with a capital, a full stop, and the values that it quotes in quotation marks.
pub(crate) fn sentence(message: &str) -> String {
    with_full_stop(with_capital(with_quotation_marks(message, None)))
}

fn with_quotation_marks(message: &str, people: Option<&Records>) -> String {
    let show = |span| match span {
        Span::Plain(words) => words.to_owned(),
        Span::Quoted(value) => match people.map(|people| people.display_name(value)) {
            Some(name) if name != value => format!("“{value}” ({name})"),
            _ => format!("“{value}”"),
        },
    };
    spans(message).into_iter().map(show).collect()
}

fn with_capital(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

fn with_full_stop(mut text: String) -> String {
    if !text.ends_with(['.', '?']) {
        text.push('.');
    }
    text
}

fn word_remedy(remedy: &Remedy, controls: Controls) -> String {
    let in_draft = |step: &str| match controls {
        Controls::Draft => format!("{step} below"),
        Controls::Tabs => format!("drop the file again under Files, and {step}"),
    };
    match remedy {
        Remedy::GiveScale if controls == Controls::Draft => in_draft("give the scale"),
        Remedy::GiveScale => "change the scale under Settings".to_owned(),
        Remedy::GiveSeparateScales if controls == Controls::Draft => in_draft("give your own scale beside the peers'"),
        Remedy::GiveSeparateScales => "give your own scale beside the peers' under Settings".to_owned(),
        Remedy::GiveLabels => in_draft("fill in “Grades that are words”"),
        Remedy::ChooseColumn(column) => in_draft(&format!("choose the file's `{column}` column")),
        Remedy::ChooseRole(_) => in_draft("say what it holds in its menu"),
        Remedy::GiveRoster => {
            "drop a roster with names and addresses under Files, with this file or before it".to_owned()
        }
        Remedy::ChooseSheet => in_draft("choose the file's sheet"),
        Remedy::ChooseMatrixRows => in_draft("choose who is down the side of the matrix"),
        Remedy::ChooseAssignment if controls == Controls::Draft => in_draft("give the assignment's name"),
        Remedy::ChooseAssignment => "choose another assignment".to_owned(),
        Remedy::ChooseGradebookColumn => "choose the column below".to_owned(),
        Remedy::GiveGroups => "drop a roster with a `group` column under Files".to_owned(),
        Remedy::GiveTeachersGrades => "drop a table of your own grades under Files".to_owned(),
        Remedy::SeparateFiles => "drop the files one at a time".to_owned(),
        Remedy::AddToCourse => "drop files under Files".to_owned(),
        Remedy::GradeNext => "grade the work that comes first under Grade".to_owned(),
        Remedy::Connect => "give one on the platform's page, under Files".to_owned(),
        Remedy::Pull => "pull it on the platform's page, under Files".to_owned(),
        Remedy::Publish => "publish them first".to_owned(),
        // The page always uses the default model, and gives no letters.
        Remedy::ChooseModel(_) | Remedy::CompareModels | Remedy::GiveLetters => {
            format!("{remedy}, with the gradus command")
        }
        _ => remedy.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use gradus_core::diagnostic::Place;
    use gradus_core::records::Person;

    use super::*;

    #[test]
    fn a_remedy_names_the_control_that_is_at_hand() {
        let fault = Diagnostic::error(Kind::OffScale, "`85` is outside 0..10").with_remedy(Remedy::GiveScale);
        assert_eq!(diagnostic(&fault, Controls::Draft), "“85” is outside 0..10: give the scale below.");
        assert_eq!(diagnostic(&fault, Controls::Tabs), "“85” is outside 0..10: change the scale under Settings.");
    }

    #[test]
    fn an_id_gets_its_name_and_a_grade_that_looks_like_an_id_does_not() {
        let mut people = Records::default();
        people.people.insert("85".into(), Person::named("Ana Lima"));
        let worded = |kind| diagnostic_with_names(&Diagnostic::skipped(kind, "`85` is odd"), Controls::Tabs, &people);
        assert_eq!(worded(Kind::NoGrade), "“85” (Ana Lima) is odd.");
        assert_eq!(worded(Kind::OffScale), "“85” is odd.");
    }

    #[test]
    fn the_teachers_own_words_stay_as_they_are() {
        let place = Place::new(Path::new("my `file`.csv"), 2);
        let fault = Diagnostic::error(Kind::BadValue, "`--scale` is no number").at(place);
        assert_eq!(diagnostic(&fault, Controls::Draft), "my `file`.csv, row 2: “--scale” is no number.");
        assert_eq!(sentence("there is no such page"), "There is no such page.");
    }
}
