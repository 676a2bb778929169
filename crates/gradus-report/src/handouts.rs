//! One text file for each student.

use std::collections::{BTreeMap, HashSet};

use gradus_grade::{Basis, Results, Source, SubmissionRef};

use crate::explain::{Audience, Explanation, heading};
use crate::selection::Selection;

/// An id is cut off here, so that at four bytes a character its file's name stays under the usual 255 bytes.
const MAX_STEM_CHARS: usize = 60;

/// For each author, a file's name and its text, which explains their grades and names no grader.
///
/// A published grade that still stands has the text that was published with it. Files are named after the ids.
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
    work_by_author
        .into_iter()
        .map(move |(author, works)| (file_name(author, &mut taken_names), handout(results, author, &works)))
}

fn handout(results: &Results, author: &str, works: &[SubmissionRef<'_>]) -> String {
    let mut sections = Vec::new();
    for &work in works {
        let text = published_text(work)
            .map_or_else(|| Explanation::of(results, work, Audience::Student).to_string(), str::to_owned);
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
    let stands = given.source == Source::Published || (given.value == published.grade && was_exact);
    published.explanation.as_deref().filter(|_| stands)
}

/// A name that is safe in any folder, and that no other has even where letter case is ignored.
fn file_name(id: &str, taken_names: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "@-_".contains(c) { c } else { '_' };
    let stem: String = id.trim_start_matches('-').chars().take(MAX_STEM_CHARS).map(safe).collect();
    let mut name = format!("{stem}.txt");
    let mut copy = 1;
    while !taken_names.insert(name.to_lowercase()) {
        copy += 1;
        name = format!("{stem}~{copy}.txt");
    }
    name
}
