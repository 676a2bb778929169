//! One text file for each student.

use std::collections::{BTreeMap, HashMap, HashSet};

use gradus_core::records::Id;
use gradus_grade::{AssignmentResult, Basis, Results, ReviewingMark, Source, SubmissionRef};

use crate::explain::{Audience, Explanation, heading};
use crate::feedback::{comments, reviewing_explanation};
use crate::selection::Selection;

/// A file's name is cut off here, so that at four bytes a character it stays under the usual 255 bytes.
const MAX_STEM_CHARS: usize = 60;

/// For each author, a file's name and its text, which explains their grades, has the comments, and names no grader.
///
/// A published grade that still stands has the explanation that was published with it. A file is named after its
/// student's name, if that is known, and id.
pub fn handouts(results: &Results, selection: Selection<'_>) -> Vec<(String, String)> {
    handouts_of(results, selection.submissions(results)).collect()
}

/// The [`handouts`] of any submissions, each written only when it is asked for.
pub fn handouts_of<'a, I>(results: &'a Results, submissions: I) -> impl Iterator<Item = (String, String)> + use<'a, I>
where
    I: IntoIterator<Item = SubmissionRef<'a>>,
{
    let mut work_by_author: BTreeMap<&str, Vec<SubmissionRef<'_>>> = BTreeMap::new();
    for work in submissions {
        for author in work.authors() {
            work_by_author.entry(author).or_default().push(work);
        }
    }
    let mut taken_names = HashSet::new();
    let mut reviewing = ReviewingTexts::new();
    work_by_author.into_iter().map(move |(author, works)| {
        let name = results.records().display_name(author);
        let stem = if name == author { safe(author) } else { format!("{}_{}", safe(name), safe(author)) };
        (file_name(&stem, &mut taken_names), handout(results, author, &works, &mut reviewing))
    })
}

/// By assignment and student, worked out when an assignment first comes.
type ReviewingTexts<'a> = HashMap<&'a str, HashMap<Id, String>>;

/// Students are told of a mark for reviewing only where the teacher has said that reviews are due or count.
fn reviewing_texts(results: &Results, assignment: &AssignmentResult) -> HashMap<Id, String> {
    let weighting = &results.records().weighting;
    if weighting.reviewing_share == 0.0 && weighting.reviews_each.is_none() {
        return HashMap::new();
    }
    let explain = |mark: ReviewingMark| reviewing_explanation(&assignment.name, &mark).map(|text| (mark.grader, text));
    results.reviewing(assignment).into_iter().filter_map(explain).collect()
}

fn handout<'a>(
    results: &Results,
    author: &str,
    works: &[SubmissionRef<'a>],
    reviewing: &mut ReviewingTexts<'a>,
) -> String {
    let mut sections = Vec::new();
    for &work in works {
        let explanation = published_text(work)
            .map_or_else(|| Explanation::of(results, work, Audience::Student).to_string(), str::to_owned);
        let texts = reviewing.entry(&work.assignment.name).or_insert_with(|| reviewing_texts(results, work.assignment));
        let mut parts = vec![explanation, comments(results, work), texts.remove(author).unwrap_or_default()];
        parts.retain(|part| !part.is_empty());
        let text = parts.join("\n");
        // An essay's feedback does not say which assignment it is about.
        let needs_heading = works.len() > 1 && work.assignment.basis == Basis::Text;
        sections.push(if needs_heading { format!("{}\n{text}", heading(work)) } else { text });
    }
    format!("For {}\n\n{}", results.person(author), sections.join("\n\n"))
}

/// The text that was published with a grade, if that grade still stands.
fn published_text(work: SubmissionRef<'_>) -> Option<&str> {
    let published = work.record().published.as_ref()?;
    let given = work.submission.given?;
    // A model's grade that the teacher has since confirmed was published with words that are no longer true.
    let was_exact = published.interval.is_none_or(|(low, high)| low == high);
    let stands = given.value == published.grade && (given.source == Source::Published || was_exact);
    published.explanation.as_deref().filter(|_| stands)
}

/// A text as a part of a name that is safe in any folder.
fn safe(text: &str) -> String {
    let safe_char = |c: char| if c.is_alphanumeric() || "@-_".contains(c) { c } else { '_' };
    text.trim_start_matches('-').chars().map(safe_char).collect()
}

/// A name that no other has, even where letter case is ignored, and that Windows does not keep for a device.
fn file_name(whole_stem: &str, taken_names: &mut HashSet<String>) -> String {
    let stem: String = whole_stem.chars().take(MAX_STEM_CHARS).collect();
    let mut name = format!("{stem}.txt");
    let mut copy = 1;
    while !gradus_io::is_portable_name(&name) || !taken_names.insert(name.to_lowercase()) {
        copy += 1;
        name = format!("{stem}~{copy}.txt");
    }
    name
}
