//! Makes one essay of each student's documents.

use std::collections::BTreeMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_core::records::{Id, Work};

use super::bundle::Member;
use super::collection::Essay;
use super::names;
use crate::cells;
use crate::findings::{Findings, in_file};

/// One essay for each owner, of all their files. An owner with none that can be read still gets one, with no text.
pub(super) fn essays_of(mut members: Vec<Member>, findings: &mut Findings) -> Vec<Essay> {
    members.sort_by(|a, b| a.name.cmp(&b.name));
    let owners = names::owners(&members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>());
    let mut by_owner: BTreeMap<Id, Vec<Member>> = BTreeMap::new();
    for (owner, member) in owners.iter().zip(members) {
        match cells::id(owner.trim()) {
            Ok(id) => by_owner.entry(id.into()).or_default().push(member),
            Err(error) => findings.skip(error.at(in_file(&member.path))),
        }
    }
    by_owner.into_iter().map(|(id, files)| essay_of(id, &files, findings)).collect()
}

/// Of two files that differ only in their ending, the first that can be read stands for both.
fn essay_of(id: Id, files: &[Member], findings: &mut Findings) -> Essay {
    let mut read_names: Vec<&str> = Vec::new();
    let mut texts = Vec::new();
    let mut unread = Vec::new();
    for file in files {
        let twin = read_names.iter().find(|other| names::stem(other) == names::stem(&file.name));
        match (twin, &file.text) {
            (Some(twin), _) => {
                findings.add(
                    Diagnostic::skipped(Kind::Superseded, format!("{twin} is read in its place"))
                        .at(in_file(&file.path)),
                );
            }
            (None, Ok(text)) => {
                read_names.push(&file.name);
                texts.push(text.trim());
            }
            (None, Err(error)) => {
                unread.push(format!("{}: {error}", file.name));
                findings.skip(error.clone().at(in_file(&file.path)));
            }
        }
    }
    let place = in_file(&files[0].path);
    if texts.len() > 1 {
        let message = format!("the {} files of {id} are read as one essay", texts.len());
        findings.add(Diagnostic::note(Kind::Interpretation, message).at(place.clone()));
    }
    let mut work = Work::new(texts.join("\n\n"));
    work.unread = (!unread.is_empty()).then(|| unread.join("; "));
    Essay::new(id, work, place)
}
