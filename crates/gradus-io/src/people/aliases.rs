//! Finds the person whom a file calls by their name or address, where they go by another id.

use std::collections::HashMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Id, Person};

use super::columns::turned_round;
use crate::cells::folded;

/// The ids of some people, by each folded way to call them.
#[derive(Default)]
pub(crate) struct Aliases<'a>(HashMap<String, Vec<&'a str>>);

impl<'a> Aliases<'a> {
    pub fn of(ids: impl Iterator<Item = &'a str>, people: impl Iterator<Item = (&'a Id, &'a Person)>) -> Self {
        let mut aliases = Self::default();
        for (id, person) in people {
            let names = person.name.iter().flat_map(|name| [name.clone(), turned_round(name)]);
            names.chain(person.address.clone()).for_each(|alias| aliases.add(&alias, id));
        }
        ids.for_each(|id| aliases.add(id, id));
        aliases
    }

    fn add(&mut self, alias: &str, id: &'a str) {
        let ids = self.0.entry(folded(alias)).or_default();
        // Two are enough to show that an alias is shared.
        if !ids.contains(&id) && (ids.len() < 2 || alias == id) {
            ids.push(id);
        }
    }

    /// The id of the person whom a file calls so. Nothing if that is their id, or if nobody is called so.
    pub fn resolve(&self, alias: &str) -> Result<Option<&'a str>, Diagnostic> {
        let found = self.0.get(&folded(alias)).or_else(|| self.0.get(&folded(&turned_round(alias))));
        match found.map_or(&[][..], Vec::as_slice) {
            ids if ids.is_empty() || ids.contains(&alias) => Ok(None),
            [id] => Ok(Some(id)),
            ids => {
                let message = format!("{} may be {} or {}", quoted(alias), quoted(ids[0]), quoted(ids[1]));
                Err(Diagnostic::error(Kind::Identity, message).with_advice("write the address of the one who is meant"))
            }
        }
    }
}
