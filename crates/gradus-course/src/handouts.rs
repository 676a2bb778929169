//! One text file for each student.

use std::collections::{BTreeMap, HashSet};

use gradus_core::SubmissionId;

use crate::{Graded, Reader};

/// A name that is safe in any folder, and that no other has even where letter case is ignored.
fn file_name(id: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "@-_".contains(c) { c } else { '_' };
    let stem: String = id.trim_start_matches('-').chars().take(60).map(safe).collect();
    let names = (1..).map(|copy| if copy == 1 { format!("{stem}.txt") } else { format!("{stem}~{copy}.txt") });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// From each student's id and text, the file's name and content.
pub(crate) fn handouts<'a>(texts: impl Iterator<Item = (&'a str, String)>) -> impl Iterator<Item = (String, String)> {
    let mut taken = HashSet::new();
    texts.map(move |(author, text)| (file_name(author, &mut taken), format!("For {author}\n\n{text}")))
}

impl Graded {
    /// For each author of these submissions, a file's name and its text, which explains their grades and names no grader.
    pub fn handouts(
        &self,
        submissions: impl IntoIterator<Item = SubmissionId>,
    ) -> impl Iterator<Item = (String, String)> {
        let mut work = BTreeMap::<&str, Vec<SubmissionId>>::new();
        for id in submissions {
            self.class.authors(id).for_each(|author| work.entry(author).or_default().push(id));
        }
        let explained =
            |ids: Vec<SubmissionId>| ids.into_iter().map(|id| self.explain(id, Reader::Student)).collect::<Vec<_>>();
        handouts(work.into_iter().map(move |(author, ids)| (author, explained(ids).join("\n\n"))))
    }
}
