//! What the caller has from earlier, and the ids that a platform's people go by there.

use std::collections::{BTreeMap, HashMap, HashSet};

use gradus_core::Records;
use gradus_core::records::{Delivery, Id, Person};
use gradus_io::Held;
use sha2::{Digest, Sha256};

use crate::activity::Activity;
use crate::json::Key;

/// What the id of anonymous work begins with.
const ANONYMOUS: &str = "anonymous-";
/// The hexadecimal digits that follow. Among 10,000 students, two share them once in five million assignments.
const ANONYMOUS_DIGITS: usize = 12;

/// What is known before a pull or a push of one assignment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Known {
    /// The whole course. A platform's user who is among its people, by id, address or name, keeps their id there.
    pub records: Records,
    /// What `records` call this assignment, if they have it.
    pub assignment: Option<String>,
    /// Every step of every earlier push to this assignment, the earliest first.
    pub deliveries: Vec<Delivery>,
    /// The [`files`](crate::Pulled::files) of earlier pulls, which are not downloaded again.
    pub files: Held,
}

/// Gives a platform's users and groups their ids in the records.
pub(crate) struct Ids<'a> {
    activity: &'a Activity,
    by_user: HashMap<Key, Id>,
    /// Whether submissions go by codes. That never changes, so that grades stay with their work.
    has_codes: bool,
}

impl<'a> Ids<'a> {
    /// `people` are those whom the platform names now.
    pub fn new(activity: &'a Activity, known: &Known, people: &BTreeMap<Key, Person>) -> Self {
        let kind = activity.platform.id_kind();
        let tie = |(id, person): (&Id, &Person)| Some((Key::new(person.other_ids.get(&kind)?)?, id.clone()));
        let mut by_user: HashMap<Key, Id> = known.records.people.iter().filter_map(tie).collect();
        join_to_known(&mut by_user, &known.records, people, activity.platform.key());

        let earlier = known.assignment.as_ref().and_then(|name| known.records.assignments.get(name));
        let earlier_id = earlier.and_then(|assignment| assignment.submissions.keys().next());
        let has_codes = earlier_id.map_or(activity.is_anonymous, |id| id.starts_with(ANONYMOUS));
        Self { activity, by_user, has_codes }
    }

    pub fn person(&self, user: &Key) -> Id {
        self.by_user.get(user).cloned().unwrap_or_else(|| user.as_str().into())
    }

    /// Whether nothing may tell who wrote what.
    pub fn hides_authors(&self) -> bool {
        self.has_codes && self.activity.is_anonymous
    }

    pub fn author(&self, user: &Key) -> Id {
        if self.hides_authors() { self.code(user.as_str()) } else { self.person(user) }
    }

    /// Each id that a student may have as an author, since the authors may have been revealed after the last pull.
    pub fn possible_authors(&self, user: &Key) -> [Id; 2] {
        [self.person(user), self.code(user.as_str())]
    }

    pub fn own_submission(&self, user: &Key) -> Id {
        if self.has_codes { self.code(user.as_str()) } else { self.person(user) }
    }

    pub fn group_submission(&self, group: &Key) -> Id {
        let id = format!("group-{group}");
        if self.has_codes { self.code(&id) } else { id.into() }
    }

    fn code(&self, id: &str) -> Id {
        let digest = format!("{:x}", Sha256::digest(format!("{}/{id}", self.activity.id)));
        format!("{ANONYMOUS}{}", &digest[..ANONYMOUS_DIGITS]).into()
    }
}

fn folded(text: &str) -> String {
    let turned = text.split_once(',').map(|(family, given)| format!("{given} {family}"));
    turned.as_deref().unwrap_or(text).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The only one who is called so, by each way to call someone. It is nothing where several are.
fn by_alias<'a, T: Copy + PartialEq>(aliases: impl Iterator<Item = (&'a str, T)>) -> HashMap<String, Option<T>> {
    let mut owners: HashMap<String, Option<T>> = HashMap::new();
    for (alias, owner) in aliases {
        let only = owners.entry(folded(alias)).or_insert(Some(owner));
        only.take_if(|other| *other != owner);
    }
    owners
}

fn aliases_of(person: &Person) -> impl Iterator<Item = &str> {
    [&person.address, &person.name].into_iter().flatten().map(String::as_str)
}

/// Adds the users whom files have brought under another id. An address or a name must be one person's on both sides.
fn join_to_known(by_user: &mut HashMap<Key, Id>, known: &Records, people: &BTreeMap<Key, Person>, prefix: &str) {
    let mut taken: HashSet<Id> = by_user.values().cloned().collect();
    let mut known_ids = known.ids();
    known_ids.extend(known.people.keys().map(|id| &**id));
    let described = known.people.iter().flat_map(|(id, person)| aliases_of(person).map(move |alias| (alias, &**id)));
    let known_by_alias = by_alias(known_ids.iter().map(|&id| (id, id)).chain(described));
    let users_by_alias =
        by_alias(people.iter().flat_map(|(user, person)| aliases_of(person).map(move |alias| (alias, user))));

    for (user, person) in people {
        if by_user.contains_key(user) {
            continue;
        }
        let may_be = |id: &&str| {
            let address = known.people.get(*id).and_then(|other| other.address.as_ref());
            !taken.contains(*id) && address.zip(person.address.as_ref()).is_none_or(|(known, own)| known == own)
        };
        let own_aliases = aliases_of(person).map(folded).filter(|alias| users_by_alias[alias].is_some());
        let by_aliases = own_aliases.filter_map(|alias| *known_by_alias.get(&alias)?);
        let with_same_number = known_ids.get(user.as_str()).copied();
        let id: Id = match with_same_number.into_iter().chain(by_aliases).find(may_be) {
            Some(id) => id.into(),
            None if with_same_number.is_some() => format!("{prefix}-{user}").into(),
            None => user.as_str().into(),
        };
        taken.insert(id.clone());
        by_user.insert(user.clone(), id);
    }
}
