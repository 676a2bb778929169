//! What a form's question asks, going by its words. Headers are spelled here as `column_name` spells them.

/// The header of Google Forms' first column, in several languages.
const STAMPS: [&str; 7] =
    ["timestamp", "zeitstempel", "marca_temporal", "horodateur", "aikaleima", "tijdstempel", "carimbo_de_data/hora"];
/// Words for the person who is reviewed.
const REVIEWED: [&str; 13] = [
    "author",
    "classmate",
    "peer",
    "presenter",
    "whose",
    "who",
    "whom",
    "reviewee",
    "reviewed",
    "reviewing",
    "speaker",
    "partner",
    "assessee",
];
/// These name the reviewed only in a question that is not about the respondent's own.
const MAYBE_REVIEWED: [&str; 5] = ["student", "group", "team", "submission", "person"];
/// Words of a question that asks for a person.
const NAMING: [&str; 13] =
    ["who", "whom", "whose", "which", "name", "email", "mail", "id", "number", "select", "choose", "being", "username"];
/// Words of a question that asks for a mark.
const RATING: [&str; 10] = ["how", "rate", "rating", "score", "grade", "mark", "points", "total", "did", "was"];
/// How the words of a question that asks for a comment begin.
const COMMENTING: [&str; 10] =
    ["comment", "feedback", "remark", "note", "suggest", "why", "explain", "improve", "justif", "reason"];
/// Words of a question that asks who is answering.
const RESPONDENT: [&str; 9] = ["your", "email", "mail", "name", "username", "reviewer", "grader", "rater", "assessor"];

/// Google Forms begins with its time stamp, and Microsoft Forms has two times.
pub(crate) fn is_form(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 2 && (STAMPS.contains(&names[0].as_str()) || (has("start_time") && has("completion_time")))
}

/// Whether a response holds reviews of several people.
pub(crate) fn has_several_blocks(names: &[String]) -> bool {
    names.iter().filter(|name| may_ask_who(name) && names_reviewed(name)).count() > 1
}

pub(super) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn mentions(name: &str, any: &[&str]) -> bool {
    words(name).any(|word| any.contains(&word) || any.contains(&word.trim_end_matches('s')))
}

pub(super) fn asks_for_comment(name: &str) -> bool {
    words(name).any(|word| COMMENTING.iter().any(|start| word.starts_with(start)))
}

/// Whether it has a word that can only mean the reviewed person.
pub(super) fn names_reviewed(name: &str) -> bool {
    mentions(name, &REVIEWED)
}

/// Whether it could ask who is reviewed.
pub(super) fn may_ask_who(name: &str) -> bool {
    let is_about_respondent = mentions(name, &["your", "reviewer", "grader", "rater", "assessor"]);
    let is_who_are_you = name.starts_with("who_are_you") && words(name).count() == 3;
    let names_someone =
        (names_reviewed(name) && !is_who_are_you) || (mentions(name, &MAYBE_REVIEWED) && !is_about_respondent);
    let asks_for_mark = mentions(name, &RATING) && !["who", "which"].iter().any(|start| name.starts_with(start));
    let is_in_grid = name.ends_with(']');
    names_someone && !is_in_grid && !asks_for_comment(name) && !asks_for_mark
}

/// Whether it asks for a person in so many words, as "Which classmate?" and "Author" do.
pub(super) fn asks_directly(name: &str) -> bool {
    mentions(name, &NAMING) || words(name).all(|word| REVIEWED.contains(&word) || MAYBE_REVIEWED.contains(&word))
}

/// Whether it could ask who is answering.
pub(super) fn may_ask_respondent(name: &str) -> bool {
    mentions(name, &RESPONDENT) && !may_ask_who(name)
}

/// "Your student number" is no criterion wherever it stands, but "Your rating" is.
pub(super) fn asks_respondent(name: &str) -> bool {
    name.starts_with("your_") && mentions(name, &NAMING)
}
