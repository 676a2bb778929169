//! People, and the ids that stand for them.

use std::collections::BTreeMap;
use std::sync::Arc;

/// What the files call a person, a group or a submission. It is text, so `007` and `7` differ. A clone shares the text.
pub type Id = Arc<str>;

/// What is known of a student or a member of staff, beside the id that they go by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Person {
    /// Their full name, as the file spells it.
    pub name: Option<String>,
    /// Their e-mail address, in lower case.
    pub address: Option<String>,
    /// Their other ids, each under the name of its kind, such as `username` or `student number`.
    pub other_ids: BTreeMap<String, String>,
}

impl Person {
    /// Someone of whom only the name is known.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Takes on what a later file says, and keeps what that file leaves out.
    pub fn update(&mut self, later: &Self) {
        if later.name.is_some() {
            self.name.clone_from(&later.name);
        }
        if later.address.is_some() {
            self.address.clone_from(&later.address);
        }
        self.other_ids.extend(later.other_ids.clone());
    }
}
