//! What each column of a form asks, going by the teacher's wording and by the answers.

use std::collections::{BTreeMap, HashSet};

use crate::file::{Sheet, column_name};
use crate::problem::{Problem, quoted};
use crate::{Sources, cells};

const STAMPS: [&str; 7] =
    ["timestamp", "zeitstempel", "marca_temporal", "horodateur", "aikaleima", "tijdstempel", "carimbo_de_data/hora"];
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
const NAMING: [&str; 13] =
    ["who", "whom", "whose", "which", "name", "email", "mail", "id", "number", "select", "choose", "being", "username"];
const RATING: [&str; 10] = ["how", "rate", "rating", "score", "grade", "mark", "points", "total", "did", "was"];
const COMMENTING: [&str; 10] =
    ["comment", "feedback", "remark", "note", "suggest", "why", "explain", "improve", "justif", "reason"];
const RESPONDENT: [&str; 9] = ["your", "email", "mail", "name", "username", "reviewer", "grader", "rater", "assessor"];
const VERDICTS: [&str; 10] = [
    "poor",
    "fair",
    "good",
    "very good",
    "excellent",
    "agree",
    "disagree",
    "neutral",
    "strongly agree",
    "satisfactory",
];

/// Google Forms begins with its time stamp, and Microsoft Forms has two times.
pub(super) fn is_form(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 2 && (STAMPS.contains(&names[0].as_str()) || (has("start_time") && has("completion_time")))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn mentions(name: &str, any: &[&str]) -> bool {
    words(name).any(|word| any.contains(&word) || any.contains(&word.trim_end_matches('s')))
}

fn is_comment(name: &str) -> bool {
    words(name).any(|word| COMMENTING.iter().any(|start| word.starts_with(start)))
}

fn may_ask_who(name: &str) -> bool {
    let is_own = mentions(name, &["your", "reviewer", "grader", "rater", "assessor"]);
    let names_them = mentions(name, &REVIEWED) && !(name.starts_with("who_are_you") && words(name).count() == 3);
    let rates = mentions(name, &RATING) && !["who", "which"].iter().any(|start| name.starts_with(start));
    (names_them || (mentions(name, &MAYBE_REVIEWED) && !is_own)) && !name.ends_with(']') && !is_comment(name) && !rates
}

/// "Your student number" is no criterion wherever it stands, but "Your rating" is.
fn asks_respondent(name: &str) -> bool {
    name.starts_with("your_") && mentions(name, &NAMING)
}

pub(super) fn has_several_blocks(names: &[String]) -> bool {
    names.iter().filter(|name| may_ask_who(name) && mentions(name, &REVIEWED)).count() > 1
}

/// A number, one that an answer begins with as in `3 - Good`, or a label's points.
pub(super) fn points(cell: &str, sources: &Sources) -> Option<f64> {
    let (start, rest) =
        cell.split_at(cell.find(|c: char| !c.is_ascii_digit() && !".,".contains(c)).unwrap_or(cell.len()));
    let leading = || {
        cells::value(start.trim_end_matches(['.', ',']))
            .filter(|_| !rest.starts_with(|c: char| c.is_alphabetic() || c == '@'))
    };
    sources.labels.as_ref().and_then(|labels| labels.points(cell)).or_else(|| cells::value(cell)).or_else(leading)
}

pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cells::number(cell), Ok(None))
}

#[derive(Clone, Copy, PartialEq)]
enum Id {
    Email,
    Number,
    Name,
}

fn kind<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> Id {
    let most = |is: fn(&str) -> bool| 2 * ids.clone().filter(|id| is(id)).count() > ids.clone().count();
    match () {
        () if most(|id| id.contains('@')) => Id::Email,
        () if most(|id| id.chars().filter(char::is_ascii_digit).count() * 2 > id.len()) => Id::Number,
        () => Id::Name,
    }
}

#[derive(Clone, Copy)]
pub(super) enum Whose<'a> {
    Column(usize),
    /// A grid has the person in its headers.
    Named(&'a str),
}

/// The columns about one reviewed person.
pub(super) struct Block<'a> {
    pub whose: Whose<'a>,
    /// Each with its criterion.
    pub scored: Vec<(usize, String)>,
}

pub(super) struct Questions<'a> {
    pub grader: usize,
    pub blocks: Vec<Block<'a>>,
}

fn bracket(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(']')?.rsplit_once('[').map(|(before, inside)| (before.trim(), inside.trim()))
}

impl<'a> Questions<'a> {
    pub fn find(sheet: &'a Sheet, sources: &Sources) -> Result<Self, Problem> {
        let chosen = |ours: &str, place: usize| {
            sources.columns.iter().any(|(a, b)| a == ours && column_name(b.trim()) == sheet.names[place])
        };
        // The form's own number and times come first.
        let first = sheet.place("completion_time").map_or(1, |place| place + 1);
        let answers: Vec<HashSet<String>> =
            (0..sheet.names.len()).map(|place| sheet.filled(place).map(str::to_lowercase).collect()).collect();
        let is_own = |place: usize| mentions(&sheet.names[place], &RESPONDENT) && !may_ask_who(&sheet.names[place]);
        let respondents: HashSet<&String> =
            (first..answers.len()).filter(|&place| is_own(place)).flat_map(|place| &answers[place]).collect();
        let mostly_respondents = |ids: &HashSet<String>| {
            !ids.is_empty() && 2 * ids.iter().filter(|id| respondents.contains(id)).count() >= ids.len()
        };

        let asks_who = |&place: &usize| {
            let name = &sheet.names[place];
            let is_direct = mentions(name, &NAMING)
                || words(name).all(|word| REVIEWED.contains(&word) || MAYBE_REVIEWED.contains(&word));
            let is_short = answers[place].iter().all(|answer| answer.len() <= 120);
            chosen("submission", place)
                || (may_ask_who(name)
                    && !chosen("grader", place)
                    && ((is_direct && is_short) || mostly_respondents(&answers[place])))
        };
        let mut starts: Vec<usize> = (first..answers.len()).filter(asks_who).collect();
        // "Student number" before a column that surely names the reviewed is the respondent's own.
        if starts.iter().any(|&place| mentions(&sheet.names[place], &REVIEWED) || chosen("submission", place)) {
            starts.retain(|&place| mentions(&sheet.names[place], &REVIEWED) || chosen("submission", place));
        }
        let mut grid: BTreeMap<&str, Vec<(usize, String)>> = BTreeMap::new();
        for (place, (criterion, person)) in
            (first..answers.len()).filter_map(|place| Some((place, bracket(sheet.header.get(place))?)))
        {
            grid.entry(person).or_default().push((place, criterion.to_owned()));
        }
        let in_grid: HashSet<String> = grid.keys().map(|person| person.to_lowercase()).collect();
        let is_grid =
            in_grid.iter().filter(|person| respondents.contains(person)).count() >= in_grid.len().div_ceil(4).max(1);

        let (mut blocks, reviewed): (Vec<Block<'a>>, HashSet<String>) = if is_grid {
            (grid.into_iter().map(|(person, scored)| Block { whose: Whose::Named(person), scored }).collect(), in_grid)
        } else {
            let criterion = |place: usize| {
                let header = sheet.header.get(place);
                (place, bracket(header).map_or(header, |(_, inside)| inside).to_owned())
            };
            let ends = starts.iter().skip(1).copied().chain([answers.len()]);
            let block = |(&start, end): (&usize, usize)| {
                let own =
                    (start + 1..end).filter(|&place| !chosen("grader", place) && !asks_respondent(&sheet.names[place]));
                Block { whose: Whose::Column(start), scored: own.map(criterion).collect() }
            };
            (
                starts.iter().zip(ends).map(block).collect(),
                starts.iter().flat_map(|&start| answers[start].iter().cloned()).collect(),
            )
        };
        if blocks.is_empty() {
            return Err(sheet.problem(
                &sheet.header,
                "no column of this form asks who is reviewed: name it with --column submission=HEADER",
            ));
        }
        keep_scored(sheet, sources, &mut blocks)?;

        let wanted = kind(reviewed.iter().map(String::as_str));
        let is_before = |place: usize| starts.first().is_none_or(|&start| place < start);
        let fit = |place: usize| {
            let shared = answers[place].intersection(&reviewed).count();
            let is_id = answers[place].iter().any(|id| id != "anonymous")
                && kind(sheet.filled(place)) == wanted
                && !starts.contains(&place);
            let is_scored = blocks.iter().any(|block| block.scored.iter().any(|(other, _)| *other == place));
            let may_be = is_id && !is_scored && (is_own(place) || (is_before(place) && shared > 0));
            (may_be || chosen("grader", place)).then_some((chosen("grader", place), shared, std::cmp::Reverse(place)))
        };
        let kind = if wanted == Id::Email {
            "e-mail address"
        } else if wanted == Id::Name {
            "name"
        } else {
            "number"
        };
        let nobody = format!(
            "no column gives the respondent's {kind}, so the reviews are anonymous: collect it, or name it with --column grader=HEADER"
        );
        let (_, _, grader) =
            (first..answers.len()).filter_map(fit).max().ok_or_else(|| sheet.problem(&sheet.header, nobody))?;
        Ok(Self { grader: grader.0, blocks })
    }
}

/// Leaves in each block the columns that count. A criterion counts in all blocks if it has points in any.
fn keep_scored(sheet: &Sheet, sources: &Sources, blocks: &mut [Block<'_>]) -> Result<(), Problem> {
    let key = |criterion: &str| words(&column_name(criterion)).collect::<Vec<_>>().join("_");
    let mut answers: BTreeMap<String, Vec<(usize, &str)>> = BTreeMap::new();
    for (place, criterion) in blocks.iter().flat_map(|block| &block.scored) {
        answers
            .entry(key(criterion))
            .or_default()
            .extend(sheet.filled(*place).filter(|cell| !is_blank(cell)).map(|cell| (*place, cell)));
    }
    let (mut scored, mut worded) = (HashSet::new(), Vec::new());
    for (key, cells) in answers.iter().filter(|(_, cells)| !cells.is_empty()) {
        let numeric = cells.iter().filter(|(_, cell)| points(cell, sources).is_some()).count();
        let is_grid = sheet.header.get(cells[0].0).ends_with(']');
        if is_comment(key) {
            // "Quality of feedback" is a criterion, if everyone answers it with a number.
            scored.extend(
                (numeric == cells.len() && 2 * numeric >= sheet.lines.len() && (is_grid || !key.contains("comment")))
                    .then_some(key),
            );
        } else if 2 * numeric > cells.len() {
            scored.insert(key);
        } else {
            let verdicts = cells.iter().filter(|(_, cell)| VERDICTS.contains(&cell.to_lowercase().as_str())).count();
            worded.push((is_grid || 2 * verdicts > cells.len(), cells[0]));
        }
    }
    if let Some((_, (place, cell))) = worded.iter().find(|(is_rating, _)| *is_rating || scored.is_empty()) {
        let (header, cell) = (quoted(sheet.header.get(*place)), quoted(cell));
        let message =
            format!("{header} is answered in words without numbers, such as {cell}: give their points with --labels");
        return Err(sheet.problem(&sheet.header, message));
    }
    for block in blocks {
        block.scored.retain(|(_, criterion)| scored.contains(&key(criterion)));
        if let Some(total) = block.scored.iter().find(|(_, criterion)| key(criterion).starts_with("total")) {
            block.scored = vec![total.clone()];
        }
    }
    Ok(())
}
