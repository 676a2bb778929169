//! Keeps how each file was read, and reads a later file with the same headers in the same way.

use std::collections::BTreeMap;
use std::path::Path;

use gradus_io::{ColumnRole, Content, Mapping, Sources};
use serde_json::{Value, json};

use super::draft::Draft;
use crate::course::Course;
use crate::error::Result;

type Choices = Vec<(String, String)>;

/// The earlier choices that a table has columns for, if it is the same form: it has most of them, and all for people.
fn fitting(mut choices: Choices, mapping: &Mapping) -> Option<Choices> {
    let is_for_people = |(role, _): &&(String, String)| {
        matches!(ColumnRole::named(role), Some(ColumnRole::Grader | ColumnRole::Reviewed))
    };
    let count = choices.len();
    let people_count = choices.iter().filter(is_for_people).count();
    choices.retain(|(_, key)| mapping.columns_called(key).len() == 1);
    let has_people = choices.iter().filter(is_for_people).count() == people_count;
    (has_people && 2 * choices.len() > count.max(mapping.columns.len())).then_some(choices)
}

impl Course {
    /// How one of a draft's files is read as reviews, column by column. Nothing for a matrix or a platform's export.
    pub fn mapping(&self, draft: &Draft, file_name: &str) -> Result<Option<Mapping>> {
        let mut sources = Sources::default();
        sources.roster = draft.paths(&[Content::Roster]).pop();
        sources.known_people.clone_from(&self.state()?.people().people);
        // With an allocation, the reviewed may go by codes.
        let state = self.state()?;
        let allocated = state.assignments().flat_map(|assignment| assignment.imported.allocation.first());
        sources.known_allocation = allocated.cloned().collect();
        sources.labels.clone_from(&draft.labels);
        sources.file_options.insert(file_name.into(), draft.options_of(file_name));
        sources.held.clone_from(draft.held());
        // A name that was not added must not reach the disk.
        let path = Path::new(file_name);
        Ok(draft.held().get(path).and_then(|_| sources.mapping(path)))
    }

    /// Gives each table of a draft the columns and labels of the latest imported file with the same headers, unless
    /// the draft says what its columns are.
    pub fn recall_columns(&self, draft: &mut Draft) -> Result<()> {
        let state = self.state()?;
        let earlier_files = state.live_imports().rev().flat_map(|live| &live.import.files);
        let settings: Vec<&Value> =
            earlier_files.map(|file| &file.settings).filter(|settings| settings["mapping"].is_array()).collect();
        for index in 0..draft.files.len() {
            let (name, content) = draft.files[index].clone();
            let is_open = draft.options_of(&name).columns.is_empty()
                && !matches!(content, Content::Essays | Content::Material | Content::Rubric | Content::Adjustments);
            let Some(mapping) =
                (is_open && !settings.is_empty()).then(|| self.mapping(draft, &name)).transpose()?.flatten()
            else {
                continue;
            };
            let recalled = settings.iter().find_map(|settings| {
                let choices = fitting(serde_json::from_value(settings["mapping"].clone()).ok()?, &mapping)?;
                Some((choices, settings["labels"].as_str().and_then(|labels| labels.parse().ok())))
            });
            if let Some((choices, labels)) = recalled {
                draft.files[index].1 = Content::Reviews;
                draft.file_options.entry(name).or_default().columns = choices;
                draft.labels = draft.labels.take().or(labels);
            }
        }
        Ok(())
    }

    /// What the teacher said of a file. With the file's bytes, it is enough to read the file again.
    pub(super) fn file_settings(&self, draft: &Draft, name: &str, content: Content) -> Result<Value> {
        let options = draft.options_of(name);
        let members: BTreeMap<&String, String> =
            options.members.iter().map(|(name, part)| (name, format!("{part:?}"))).collect();
        // A file that needed no choice will need none next time.
        let is_chosen = content == Content::Reviews && (!options.columns.is_empty() || draft.labels.is_some());
        let mapping = if is_chosen { self.mapping(draft, name)? } else { None };
        Ok(json!({
            "content": format!("{content:?}"),
            "sheet": options.sheet,
            "columns": options.columns,
            "mapping": mapping.as_ref().map(Mapping::choices),
            "matrix_rows": options.matrix_rows.map(|rows| format!("{rows:?}")),
            "members": members,
            "labels": draft.labels.as_ref().map(ToString::to_string),
        }))
    }
}
