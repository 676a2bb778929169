//! What people and submissions are called: by name, and with the id where a name is missing or shared.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use gradus_core::Records;
use gradus_core::records::Assignment;

/// The names that two or more people have.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedNames(HashSet<String>);

/// What one submission is called.
pub(crate) struct Title {
    pub text: String,
    /// Whether it holds someone's name, and not ids alone.
    pub has_name: bool,
}

impl SharedNames {
    pub fn of(records: &Records) -> Self {
        let mut seen = HashSet::new();
        let names = records.people.values().filter_map(|person| person.name.as_deref());
        Self(names.filter(|name| !seen.insert(*name)).map(str::to_owned).collect())
    }

    pub fn person<'a>(&self, records: &'a Records, id: &'a str) -> Cow<'a, str> {
        let name = records.display_name(id);
        if name != id && self.0.contains(name) { format!("{name} ({id})").into() } else { name.into() }
    }

    /// One for each submission, in the order of their ids. No two are the same for want of an id.
    pub fn titles(&self, records: &Records, assignment: &Assignment) -> Vec<Title> {
        let has_name = |id: &str| records.display_name(id) != id;
        let mut titles = Vec::with_capacity(assignment.submissions.len());
        for (id, submission) in &assignment.submissions {
            let has_name = has_name(id) || submission.authors.iter().any(|author| has_name(author));
            titles.push(Title { text: records.submission_title(id, submission), has_name });
        }

        // One author may have handed in twice.
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for title in titles.iter().filter(|title| title.has_name) {
            *uses.entry(&title.text).or_default() += 1;
        }
        let needs_id = |title: &Title| title.has_name && (uses[&*title.text] > 1 || self.0.contains(&title.text));
        let needs_id: Vec<bool> = titles.iter().map(needs_id).collect();
        for ((title, id), needs_id) in titles.iter_mut().zip(assignment.submissions.keys()).zip(needs_id) {
            if needs_id {
                title.text = format!("{} ({id})", title.text);
            }
        }
        titles
    }
}
