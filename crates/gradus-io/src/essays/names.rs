//! Whose a file is, from its path in a download.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Moodle: `Full Name_123_assignsubmission_file_…`, as a folder or a file. Gives the name and the number.
fn moodle(path: &str) -> Option<(&str, &str)> {
    let before = path.split('/').find_map(|part| Some(part.split_once("_assignsubmission_")?.0))?;
    before.rsplit_once('_').filter(|(_, number)| is_number(number))
}

/// Canvas: `familygiven_LATE_user_attachment_name.docx`, or `familygiven_user_text.html`. Gives the user's id.
fn canvas(path: &str) -> Option<&str> {
    let mut parts = path.rsplit('/').next()?.split('_').filter(|part| !part.eq_ignore_ascii_case("late"));
    let name = parts.next()?;
    let user = parts.next()?;
    let attachment = parts.next()?;
    let is_file = is_number(attachment) && attachment.len() > 2 && parts.next().is_some();
    (!name.contains(char::is_uppercase) && is_number(user) && (is_file || attachment == "text.html")).then_some(user)
}

pub(crate) fn is_named_by_platform(path: &Path) -> bool {
    let path = path.to_string_lossy();
    moodle(&path).is_some() || canvas(&path).is_some()
}

/// What systems and editors leave behind.
pub(super) fn is_litter(path: &str) -> bool {
    let is_it = |part: &str| {
        part.starts_with(['.']) || part.starts_with("~$") || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').filter(|part| !matches!(*part, "." | "..")).any(is_it)
}

pub(super) fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

/// The owner of each path: by a platform's naming; else the folder, where the folders hold few files each; else the
/// file's own name.
pub(super) fn owners(paths: &[&str]) -> Vec<String> {
    let folder = |path: &str| path.rsplit_once('/').map_or(String::new(), |(folder, _)| folder.to_owned());
    let folders: BTreeSet<String> = paths.iter().map(|path| folder(path)).collect();
    let stems: BTreeSet<&str> = paths.iter().map(|path| stem(path)).collect();
    let by_folder = folders.len() > 1
        && (paths.len() < 2 * folders.len() || stems.len() < folders.len() || 2 * stems.len() <= paths.len());
    let mut numbers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, number) in paths.iter().filter_map(|path| moodle(path)) {
        numbers.entry(name).or_default().insert(number);
    }
    // Names such as `essay_2026_101_a` all have the same "user", which no download has.
    let users: BTreeSet<&str> = paths.iter().filter_map(|path| canvas(path)).collect();
    let is_canvas = 3 * users.len() >= paths.len();
    let owner = |path: &&str| match (moodle(path), canvas(path).filter(|_| is_canvas)) {
        (Some((name, number)), _) if numbers[name].len() > 1 => format!("{name} ({number})"),
        (Some((name, _)), _) => name.to_owned(),
        (_, Some(user)) => user.to_owned(),
        _ => path.rsplit('/').nth(1).filter(|_| by_folder).unwrap_or(stem(path)).to_owned(),
    };
    paths.iter().map(owner).collect()
}

#[cfg(test)]
mod tests {
    use super::owners;

    #[test]
    fn owners_follow_the_platform_or_the_layout() {
        let moodle = [
            "A B_7_assignsubmission_file_/x.pdf",
            "C_8_assignsubmission_file_y.docx",
            "C_9_assignsubmission_onlinetext_/onlinetext.html",
        ];
        assert_eq!(owners(&moodle), ["A B", "C (8)", "C (9)"]);
        assert_eq!(owners(&["ba_LATE_41_9001_my_essay.docx", "dc_42_text.html"]), ["41", "42"]);
        assert_eq!(owners(&["week/s1/essay.txt", "week/s2/essay.txt", "week/s2/more.txt"]), ["s1", "s2", "s2"]);
        assert_eq!(owners(&["a/s1.txt", "a/s2.md", "b/s3.txt", "b/007.txt"]), ["s1", "s2", "s3", "007"]);
    }
}
