//! Whose a file is, from its path in a download.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::civil::DateTime;

/// A number of up to this many digits may end a group's name, as in `team_12`.
const MAX_GROUP_DIGITS: usize = 3;
/// The length of Blackboard's `2025-03-10-09-15-00`.
const BLACKBOARD_TIME_LENGTH: usize = 19;

/// What a file's path says of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Origin {
    /// The id of its student or group. It is empty for a file of the platform's own, such as an index.
    pub owner: String,
    /// Moodle's number for the owner in this assignment.
    pub participant: Option<String>,
    /// Of two uploads, the later has the greater text. It is empty where the platform keeps only one.
    pub attempt: String,
    /// Whether it is Blackboard's record of an attempt, and not the student's own file.
    pub is_receipt: bool,
}

impl Origin {
    fn of(owner: impl Into<String>) -> Self {
        Self { owner: owner.into(), ..Self::default() }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

/// Gives each name its number, if the name alone would be several people's or nobody's.
fn told_apart<'a>(people: &[Option<(&'a str, &'a str)>]) -> Vec<Option<String>> {
    let mut numbers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for &(name, number) in people.iter().flatten() {
        numbers.entry(name).or_default().insert(number);
    }
    let id = |(name, number): (&str, &str)| {
        if numbers[name].len() > 1 || name == "Participant" { format!("{name} ({number})") } else { name.to_owned() }
    };
    people.iter().map(|person| person.map(id)).collect()
}

/// `Full Name_123_assignsubmission_file_…`, as a folder or a file. Gives the name and the number.
fn split_moodle(path: &str) -> Option<(&str, &str)> {
    let before = path.split('/').find_map(|part| Some(part.split_once("_assignsubmission_")?.0))?;
    before.rsplit_once('_').filter(|(_, number)| is_number(number))
}

fn moodle(paths: &[&str]) -> Vec<Option<Origin>> {
    let people: Vec<_> = paths.iter().map(|path| split_moodle(path)).collect();
    let origin = |(owner, person): (Option<String>, &Option<(&str, &str)>)| {
        Some(Origin { participant: person.map(|(_, number)| number.to_owned()), ..Origin::of(owner?) })
    };
    told_apart(&people).into_iter().zip(&people).map(origin).collect()
}

/// The two pages that Canvas writes in place of a file.
pub(super) enum CanvasEntry {
    Text,
    Link,
}

pub(super) fn canvas_entry(path: &str) -> Option<CanvasEntry> {
    let (before, last) = file_name(path).rsplit_once('_')?;
    let has_owner = before.rsplit('_').next().is_some_and(is_number) || anonymous_code(file_name(path)).is_some();
    match last {
        "text.html" if has_owner => Some(CanvasEntry::Text),
        "link.html" if has_owner => Some(CanvasEntry::Link),
        _ => None,
    }
}

/// `LATE_anon_Zx9Qw_90020_essay.txt`
fn anonymous_code(name: &str) -> Option<&str> {
    let (code, rest) = name.strip_prefix("LATE_").unwrap_or(name).strip_prefix("anon_")?.split_once('_')?;
    let has_attachment = rest.split_once('_').is_some_and(|(number, _)| is_number(number));
    (has_attachment || ["text.html", "link.html"].contains(&rest)).then_some(code)
}

/// `familygiven_LATE_user_attachment_name.docx` or `familygiven_user_text.html`. Gives each number that could be the
/// user's, the likeliest first: both a group's name and a file's may put more numbers beside it.
fn canvas_users(name: &str) -> Vec<&str> {
    let parts: Vec<&str> = name.split('_').collect();
    if parts[0].contains(char::is_uppercase) {
        return Vec::new();
    }
    let is_entry = canvas_entry(name).is_some();
    let could_be_user = |&index: &usize| {
        let has_attachment = index + 2 < parts.len() && is_number(parts[index + 1]) && parts[index + 1].len() > 2;
        is_number(parts[index]) && (has_attachment || (is_entry && index + 2 == parts.len()))
    };
    let mut indices: Vec<usize> = (1..parts.len()).filter(could_be_user).collect();
    if let Some(&index) = indices.iter().find(|&&index| parts[index - 1].eq_ignore_ascii_case("late")) {
        return vec![parts[index]];
    }
    // A short number before a longer one that could be the user's is likelier a group's.
    let all = indices.clone();
    indices.sort_by_key(|&index| {
        parts[index].len() <= MAX_GROUP_DIGITS
            && all.contains(&(index + 1))
            && parts[index + 1].len() > parts[index].len()
    });
    indices.into_iter().map(|index| parts[index]).collect()
}

fn canvas(paths: &[&str]) -> Vec<Option<Origin>> {
    let candidates: Vec<Vec<&str>> = paths.iter().map(|path| canvas_users(file_name(path))).collect();
    let sure_users: BTreeSet<&str> = candidates.iter().filter(|users| users.len() == 1).map(|users| users[0]).collect();
    let sure_lengths: BTreeSet<usize> = sure_users.iter().map(|user| user.len()).collect();
    let mut names_with: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (path, users) in paths.iter().zip(&candidates) {
        for &user in users {
            let name = file_name(path).split(&format!("_{user}_")).next().unwrap_or_default();
            names_with.entry(user).or_default().insert(name.trim_end_matches("_LATE"));
        }
    }
    // A number that stands after several names, such as a year, is nobody's own.
    let likeliest = |users: &[&str]| {
        let rank = |user: &&&str| {
            (names_with[**user].len() > 1, !sure_users.contains(**user), !sure_lengths.contains(&user.len()))
        };
        users.iter().min_by_key(rank).map(|&user| user.to_owned())
    };
    let users: Vec<Option<String>> = candidates.iter().map(|users| likeliest(users)).collect();

    // Names such as `essay_2026_101_a` all have the same "user", which no download of a class has.
    let different: BTreeSet<&String> = users.iter().flatten().collect();
    let is_download = 2 * users.iter().flatten().count() >= paths.len() && (different.len() > 1 || paths.len() <= 3);
    let origin = |(path, user): (&&str, Option<String>)| {
        anonymous_code(file_name(path)).map(str::to_owned).or(user.filter(|_| is_download)).map(Origin::of)
    };
    paths.iter().zip(users).map(origin).collect()
}

/// `Essay 1_user_attempt_2025-03-10-09-15-00_essay.docx`. Gives what stands before the attempt, its time, and the rest.
fn split_blackboard(path: &str) -> Option<(&str, &str, &str)> {
    let (before, after) = file_name(path).split_once("_attempt_")?;
    let (time, rest) = after.split_at_checked(BLACKBOARD_TIME_LENGTH)?;
    (time.split('-').all(is_number) && before.contains('_')).then_some((before, time, rest))
}

/// Both the assignment's name and a username may hold `_`, but only the first is the same in every file.
fn blackboard(paths: &[&str]) -> Vec<Option<Origin>> {
    let starts: Vec<&str> = paths.iter().filter_map(|path| Some(split_blackboard(path)?.0)).collect();
    let first = starts.first().copied().unwrap_or_default();
    let mut prefixes = first.rmatch_indices('_').map(|(index, _)| &first[..=index]);
    let assignment = prefixes.find(|prefix| starts.iter().all(|start| start.starts_with(prefix)));
    let origin = |path: &&str| {
        let (start, time, rest) = split_blackboard(path)?;
        let user = assignment.map_or_else(|| start.rsplit('_').next(), |assignment| start.strip_prefix(assignment))?;
        Some(Origin { attempt: time.to_owned(), is_receipt: rest == ".txt", ..Origin::of(user) })
    };
    paths.iter().map(origin).collect()
}

/// `123-456 - Full Name - Mar 10, 2025 915 AM`, as a folder or before a file's name. Gives name, number and time.
fn split_brightspace(path: &str) -> Option<(&str, &str, &str)> {
    path.split('/').find_map(|part| {
        let mut fields = part.split(" - ");
        let (user, folder) = fields.next()?.split_once('-')?;
        (is_number(user) && is_number(folder)).then_some((fields.next()?, user, fields.next()?))
    })
}

/// A time that sorts as text. One in another language is empty, so that all of a student's uploads are read.
fn brightspace_time(time: &str) -> Option<String> {
    let (rest, half) = time.rsplit_once(' ')?;
    let (date, clock) = rest.rsplit_once(' ')?;
    let padded = format!("{date} {:0>4} {half}", clock.replace([':', '_'], ""));
    Some(DateTime::strptime("%b %d, %Y %I%M %p", padded).ok()?.to_string())
}

fn brightspace(paths: &[&str]) -> Vec<Option<Origin>> {
    let uploads: Vec<_> = paths.iter().map(|path| split_brightspace(path)).collect();
    let people: Vec<_> = uploads.iter().map(|upload| upload.map(|(name, number, _)| (name, number))).collect();
    let is_download = uploads.iter().any(Option::is_some);
    let mut origins = Vec::new();
    for ((path, upload), owner) in paths.iter().zip(&uploads).zip(told_apart(&people)) {
        origins.push(match upload.zip(owner) {
            Some(((_, _, time), owner)) => {
                Some(Origin { attempt: brightspace_time(time).unwrap_or_default(), ..Origin::of(owner) })
            }
            None => (is_download && file_name(path) == "index.html").then(Origin::default),
        });
    }
    origins
}

fn by_platform(paths: &[&str]) -> Vec<Option<Origin>> {
    let mut origins = moodle(paths);
    for platform in [blackboard, brightspace, canvas] {
        for (origin, by_this) in origins.iter_mut().zip(platform(paths)) {
            *origin = origin.take().or(by_this);
        }
    }
    origins
}

pub(crate) fn is_named_by_platform(path: &Path) -> bool {
    by_platform(&[&path.to_string_lossy()]).iter().any(Option::is_some)
}

/// The origin of each path: by a platform's naming; else the folder, where the folders hold few files each; else the
/// file's own name.
pub(super) fn origins(paths: &[&str]) -> Vec<Origin> {
    let folder = |path: &str| path.rsplit_once('/').map_or(String::new(), |(folder, _)| folder.to_owned());
    let folders: BTreeSet<String> = paths.iter().map(|path| folder(path)).collect();
    let stems: BTreeSet<&str> = paths.iter().map(|path| stem(path)).collect();
    let by_folder = folders.len() > 1
        && (paths.len() < 2 * folders.len() || stems.len() < folders.len() || 2 * stems.len() <= paths.len());
    let by_layout = |path: &str| Origin::of(path.rsplit('/').nth(1).filter(|_| by_folder).unwrap_or(stem(path)));
    paths.iter().zip(by_platform(paths)).map(|(path, origin)| origin.unwrap_or_else(|| by_layout(path))).collect()
}

#[cfg(test)]
mod tests {
    fn owners(paths: &[&str]) -> Vec<String> {
        super::origins(paths).into_iter().map(|origin| origin.owner).collect()
    }

    #[test]
    fn owners_follow_the_platform_or_the_layout() {
        let moodle = [
            "A B_7_assignsubmission_file_/x.pdf",
            "C_8_assignsubmission_file_y.docx",
            "C_9_assignsubmission_onlinetext_/onlinetext.html",
        ];
        assert_eq!(owners(&moodle), ["A B", "C (8)", "C (9)"]);
        assert_eq!(owners(&["week/s1/essay.txt", "week/s2/essay.txt", "week/s2/more.txt"]), ["s1", "s2", "s2"]);
        assert_eq!(owners(&["a/s1.txt", "a/s2.md", "b/s3.txt", "b/007.txt"]), ["s1", "s2", "s3", "007"]);
        let blackboard =
            ["Lab_2_a_lund_attempt_2026-01-02-03-04-05.txt", "Lab_2_roy_attempt_2026-01-02-03-04-06_a_b.pdf"];
        assert_eq!(owners(&blackboard), ["a_lund", "roy"]);
        let brightspace =
            ["31-7 - Ada Lund - Mar 9, 2026 915 AM/a.txt", "32-7 - Bo Roy - Mar 9, 2026 916 AM - b.txt", "index.html"];
        assert_eq!(owners(&brightspace), ["Ada Lund", "Bo Roy", ""]);
    }

    #[test]
    fn canvas_users_are_told_from_other_numbers() {
        assert_eq!(owners(&["ba_LATE_41_9001_my_essay.docx", "dc_42_text.html", "e_43_link.html"]), ["41", "42", "43"]);
        assert_eq!(owners(&["red_team_12_5501_77001_a.txt", "red_team_13_5502_text.html"]), ["5501", "5502"]);
        assert_eq!(owners(&["ab_41_9001_2026_draft.txt", "cd_42_9002_a.txt"]), ["41", "42"]);
        assert_eq!(owners(&["red_2026_5501_77001_a.txt", "blue_2026_5502_77002_a.txt"]), ["5501", "5502"]);
        assert_eq!(owners(&["LATE_anon_Qq1Ww_900_a.txt", "anon_12345_text.html"]), ["Qq1Ww", "12345"]);
    }
}
