//! Makes one essay of each student's or group's documents.

use std::collections::BTreeMap;
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{Id, Work};

use super::bundle::Member;
use super::collection::Essay;
use super::document::is_plain_text;
use super::errors::unreadable;
use super::names::{self, Origin};
use crate::cells;
use crate::file::Held;
use crate::findings::{Findings, in_file};
use crate::html::editor_text;

/// What stands in Blackboard's receipt for a student who typed nothing.
const NOTHING_TYPED: &str = "There is no student submission text data";

struct File {
    member: Member,
    origin: Origin,
}

/// One essay for each owner, of all their files. An owner with none that can be read still gets one, with no text.
pub(super) fn essays_of(mut members: Vec<Member>, findings: &mut Findings) -> Vec<Essay> {
    members.sort_by(|a, b| a.name.cmp(&b.name));
    let origins = names::origins(&members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>());
    let mut by_owner: BTreeMap<Id, Vec<File>> = BTreeMap::new();
    for (origin, member) in origins.into_iter().zip(members) {
        match cells::id(origin.owner.trim()).map(Id::from) {
            Ok(id) if id.is_empty() => {
                pass_over(&member, Kind::Identity, "it is no student's work".to_owned(), findings)
            }
            Ok(id) => by_owner.entry(id).or_default().push(File { member, origin }),
            Err(error) => findings.skip(error.at(in_file(&member.path))),
        }
    }
    let essays = by_owner.into_iter().map(|(id, files)| essay_of(id, files, findings)).collect();
    join_group_copies(essays, findings)
}

/// One student's work, from what they typed into a platform's editor, as HTML, and from the files that they attached.
///
/// The diagnostics name each file that could not be read, or that another stands for.
pub fn read_work(typed: &str, attached: &Held) -> (Work, Vec<Diagnostic>) {
    let file_of = |(path, _): (&Path, &[u8])| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        File { member: Member::of_file(path, name, attached), origin: Origin::default() }
    };
    let files: Vec<File> = attached.iter().map(file_of).collect();
    let mut findings = Findings::default();
    let mut work =
        if files.is_empty() { Work::default() } else { essay_of("one student".into(), files, &mut findings).work };

    let typed = editor_text(typed);
    if !typed.is_empty() {
        work.text = [typed.as_str(), &work.text].join("\n\n").trim_end().into();
    }
    (work, findings.finish().unwrap_or_default())
}

fn pass_over(member: &Member, kind: Kind, reason: String, findings: &mut Findings) {
    findings.add(Diagnostic::skipped(kind, reason).at(in_file(&member.path)));
}

/// What a student typed into Blackboard's own box.
fn typed_in_receipt(receipt: &str) -> Option<&str> {
    let (_, after) = receipt.split_once("Submission Field:")?;
    let typed = after.rsplit_once("\nComments:").map_or(after, |(typed, _)| typed).trim();
    Some(typed).filter(|typed| !typed.is_empty() && !typed.starts_with(NOTHING_TYPED))
}

/// Of two files that differ only in their ending, the first that can be read stands for both.
fn essay_of(id: Id, mut files: Vec<File>, findings: &mut Findings) -> Essay {
    let last_attempt = files.iter().map(|file| file.origin.attempt.clone()).max().unwrap_or_default();
    for File { member, .. } in files.extract_if(.., |file| file.origin.attempt != last_attempt) {
        pass_over(&member, Kind::Superseded, "the student submitted again later".to_owned(), findings);
    }
    let has_own_file = files.iter().any(|file| !file.origin.is_receipt);

    let mut links = Vec::new();
    for File { member, .. } in &mut files {
        if let Some(link) =
            member.text.as_deref().ok().map(str::trim).filter(|text| Work::is_link(text)).map(str::to_owned)
        {
            let message = format!("it is only a web address, {}", quoted(&link));
            member.text = Err(unreadable(&message, "open that, and grade it yourself"));
            links.push(link);
        }
    }

    let mut read_names: Vec<&str> = Vec::new();
    let mut texts = Vec::new();
    let mut unread = Vec::new();
    for File { member, origin } in &files {
        let twin = read_names.iter().find(|other| names::stem(other) == names::stem(&member.name));
        match (twin, &member.text) {
            (_, Ok(receipt)) if origin.is_receipt => texts.extend(typed_in_receipt(receipt).filter(|_| !has_own_file)),
            (Some(twin), _) => pass_over(member, Kind::Superseded, format!("{twin} is read in its place"), findings),
            (None, Ok(text)) => {
                read_names.push(&member.name);
                texts.push(text.trim());
            }
            (None, Err(error)) => {
                unread.push(format!("{}: {error}", member.name));
                findings.skip(error.clone().at(in_file(&member.path)));
            }
        }
    }
    let place = in_file(&files[0].member.path);
    if texts.len() > 1 {
        let message = format!("the {} files of {id} are read as one essay", texts.len());
        findings.add(Diagnostic::note(Kind::Interpretation, message).at(place.clone()));
    }
    let mut work = Work::new(texts.join("\n\n"));
    work.unread = (!unread.is_empty()).then(|| unread.join("; "));
    work.links = links;
    let paths = files.iter().map(|file| &file.member.path).filter(|path| !is_plain_text(path));
    work.files = paths.map(|path| path.to_string_lossy().into_owned()).collect();
    work.participants = files.iter().find_map(|file| file.origin.participant.clone()).into_iter().collect();
    Essay::new(id, work, place)
}

/// The group in `Team Red-Ada Lund` and `Team Red-Bo Roy`: the longest start that all share, up to a hyphen.
fn shared_group(essays: &[Essay]) -> Option<&str> {
    let first = &essays.first()?.id;
    let mut starts = first.rmatch_indices('-').map(|(index, _)| &first[..=index]);
    let start = starts.find(|start| essays.iter().all(|essay| essay.id.starts_with(start)))?;
    start.strip_suffix('-').filter(|group| !group.is_empty() && essays.len() > 1)
}

/// An older Moodle has a copy of a group's work for each member. Those become one essay, under the group's name.
fn join_group_copies(essays: Vec<Essay>, findings: &mut Findings) -> Vec<Essay> {
    let could_be_copy = |essay: &Essay| !essay.work.participants.is_empty() && !essay.work.text.is_empty();
    let (candidates, mut joined): (Vec<Essay>, Vec<Essay>) = essays.into_iter().partition(could_be_copy);
    let mut alike: BTreeMap<_, Vec<Essay>> = BTreeMap::new();
    for essay in candidates {
        let start = essay.id.split('-').next().unwrap_or_default().to_owned();
        alike.entry((start, essay.work.text.clone())).or_default().push(essay);
    }
    for mut copies in alike.into_values() {
        if let Some(group) = shared_group(&copies).map(Id::from) {
            let members = listed(copies.iter().map(|copy| &copy.id));
            let message =
                format!("{members} are copies of one group's work, which is graded once as {}", quoted(&group));
            findings.add(Diagnostic::note(Kind::Group, message));
            copies[0].work.participants = copies.iter().flat_map(|copy| copy.work.participants.clone()).collect();
            copies[0].id = group;
            copies.truncate(1);
        }
        joined.append(&mut copies);
    }
    joined
}
