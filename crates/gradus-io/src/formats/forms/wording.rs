//! What a form's question asks, going by its words. Headers are spelled here as `column_name` spells them.

/// The header of Google Forms' first column, in several languages.
const STAMPS: &[&str] = &[
    "timestamp",
    "zeitstempel",
    "marca_temporal",
    "horodateur",
    "aikaleima",
    "tijdstempel",
    "carimbo_de_data/hora",
    "informazioni_cronologiche",
];
/// Words for the person who is reviewed.
const REVIEWED: &[&str] = &[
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
    "teammate",
    "member",
    "evaluating",
    "autor",
    "autore",
    "auteur",
    "compañero",
    "compagno",
    "camarade",
    "wen",
    "wessen",
    "quién",
    "quem",
];
/// These name the reviewed only in a question that is not about the respondent's own.
const MAYBE_REVIEWED: &[&str] = &["student", "group", "team", "submission", "person", "code"];
/// Words for work that no respondent goes by.
const NO_PERSON: &[&str] = &["group", "team", "code", "gruppe", "grupo", "gruppo", "groupe", "équipe", "equipo"];
/// Words of a question that asks for a person.
const NAMING: &[&str] = &[
    "who", "whom", "whose", "which", "name", "email", "mail", "id", "number", "select", "choose", "being", "username",
];
/// Words of a question that asks for a mark.
const RATING: &[&str] = &["how", "rate", "rating", "score", "grade", "mark", "points", "total", "did", "was"];
/// How the words of a question that asks for a comment begin.
const COMMENTING: &[&str] = &[
    "comment", "feedback", "remark", "note", "suggest", "why", "explain", "improve", "justif", "reason", "komment",
    "coment", "anmerk", "bemerk", "observa", "osserva", "opmerk", "palaute",
];
/// Words that say that a question is about the one who is answering.
const OWN: &[&str] = &[
    "your",
    "reviewer",
    "grader",
    "rater",
    "assessor",
    "evaluator",
    "dein",
    "deine",
    "ihr",
    "ihre",
    "tu",
    "tuo",
    "tua",
    "votre",
    "ton",
    "seu",
    "teu",
    "jouw",
    "din",
    "ditt",
    "nimesi",
];
/// Words for a name or an address.
const IDENTITY: &[&str] = &[
    "email",
    "mail",
    "name",
    "username",
    "nombre",
    "nome",
    "nom",
    "naam",
    "nimi",
    "namn",
    "navn",
    "correo",
    "courriel",
    "sähköposti",
    "sähköpostiosoite",
    "mailadres",
    "nutzername",
];
/// Words of a question whose number is no mark.
const COUNTING: &[&str] = &[
    "week",
    "round",
    "session",
    "minute",
    "min",
    "hour",
    "duration",
    "many",
    "long",
    "number",
    "id",
    "year",
    "age",
    "confidence",
    "confident",
    "group",
    "team",
    "woche",
    "minuten",
    "dauer",
    "semana",
    "minuto",
    "semaine",
    "settimana",
    "minuti",
];
/// Words for the round that a review is of.
const ROUNDS: &[&str] = &["week", "round", "session", "assignment", "woche", "semana", "semaine", "settimana"];
/// The first word of a header over a sum.
const TOTALS: &[&str] = &["total", "totale", "totaal", "gesamt", "gesamtpunktzahl", "summe", "sum", "yhteensä"];

/// Google Forms begins with its time stamp, and Microsoft Forms has two times.
pub(crate) fn is_form(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 2 && (is_stamp(&names[0]) || (has("start_time") && has("completion_time")))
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

/// The same for a question in every block, whatever number its header carries.
pub(super) fn without_numbers(name: &str) -> String {
    words(name).collect::<Vec<_>>().join("_")
}

/// Whether it has a word that can only mean the reviewed person.
pub(super) fn names_reviewed(name: &str) -> bool {
    mentions(name, REVIEWED)
}

/// Whether it asks for a group or a code, which is not what any respondent is called.
pub(super) fn names_no_person(name: &str) -> bool {
    mentions(name, NO_PERSON)
}

/// Whether it could ask who is reviewed.
pub(super) fn may_ask_who(name: &str) -> bool {
    let is_who_are_you = name.starts_with("who_are_you") && words(name).count() == 3;
    let names_someone =
        (names_reviewed(name) && !is_who_are_you) || (mentions(name, MAYBE_REVIEWED) && !mentions(name, OWN));
    let asks_for_mark = mentions(name, RATING) && !["who", "which"].iter().any(|start| name.starts_with(start));
    let is_in_grid = name.ends_with(']');
    names_someone && !is_in_grid && !asks_for_comment(name) && !asks_for_mark
}

/// Whether it asks for a person in so many words, as "Which classmate?" and "Author" do.
pub(super) fn asks_directly(name: &str) -> bool {
    mentions(name, NAMING) || mentions(name, IDENTITY) || is_only_naming(name)
}

/// Whether it can ask for nothing but a person or a group, even where the answers are small numbers.
pub(super) fn is_only_naming(name: &str) -> bool {
    let is_question = ["who", "which"].iter().any(|start| name.starts_with(start)) && !mentions(name, RATING);
    is_question || words(name).all(|word| [REVIEWED, MAYBE_REVIEWED, NAMING].iter().any(|list| list.contains(&word)))
}

/// Whether it is about the one who is answering, as "Your student number" and "Reviewer" are.
pub(super) fn is_about_respondent(name: &str) -> bool {
    let is_who_are_you = name.starts_with("who_are_you") && words(name).count() == 3;
    (mentions(name, OWN) || is_who_are_you) && !may_ask_who(name) && !asks_for_comment(name)
}

/// Whether it asks who is answering, even where the answers are small numbers, as "Your student number" does.
pub(super) fn asks_own_number(name: &str) -> bool {
    is_about_respondent(name) && asks_directly(name) && !mentions(name, RATING) && !name.contains("_of_")
}

/// Whether it asks for a name or an address, and does not say whose.
pub(super) fn asks_identity(name: &str) -> bool {
    mentions(name, IDENTITY) && !may_ask_who(name)
}

/// Whether it may ask for a number that is no mark.
pub(super) fn may_count(name: &str) -> bool {
    mentions(name, COUNTING)
}

pub(super) fn may_ask_round(name: &str) -> bool {
    mentions(name, ROUNDS)
}

pub(super) fn is_total(name: &str) -> bool {
    words(name).next().is_some_and(|word| TOTALS.contains(&word))
}

pub(super) fn is_stamp(name: &str) -> bool {
    STAMPS.contains(&name)
}
