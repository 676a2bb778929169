//! An assignment on a platform.

use std::fmt;
use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::diagnostic::quoted;

use crate::api::{Abilities, ActivityApi};
use crate::error::{ConnectError, Result};
use crate::json::Key;
use crate::site::Platform;

/// A name takes at most this many bytes, which leaves room for a number behind it in a course.
const MAX_NAME_BYTES: usize = 180;

/// A Canvas assignment, or a Moodle workshop or assignment, with its settings as they were when it was listed.
#[derive(Clone)]
#[non_exhaustive]
pub struct Activity {
    /// No other of the site has it: Canvas's number, or `workshop-3` or `assignment-3` on Moodle.
    pub id: String,
    /// As plain text, on one line.
    pub name: String,
    /// Whose it is.
    pub platform: Platform,
    /// What its grades are on. Nothing if they are not points.
    pub scale: Option<Scale>,
    /// Whether students give each other points in it. Otherwise its work comes as essays.
    pub is_peer_reviewed: bool,
    /// Whether graders are not to know the authors.
    pub is_anonymous: bool,
    /// Why it cannot be pulled.
    pub obstacle: Option<String>,
    /// The platform's own number for it.
    pub(crate) number: Key,
    /// The number in the address of its page, where that is another.
    pub(crate) page_number: Option<Key>,
    pub(crate) abilities: Abilities,
    pub(crate) api: Arc<dyn ActivityApi>,
}

impl Activity {
    /// One that is graded out of `top` points, and has nothing special yet.
    pub(crate) fn new(
        platform: Platform,
        number: &Key,
        name: &str,
        top: Option<f64>,
        api: Arc<dyn ActivityApi>,
    ) -> Self {
        let scale = top.and_then(|top| Scale::new(0.0, top).ok());
        let line = name.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
        let name = line[..line.floor_char_boundary(MAX_NAME_BYTES)].to_owned();
        Self {
            id: number.to_string(),
            name: if name.is_empty() { number.to_string() } else { name },
            platform,
            scale,
            is_peer_reviewed: false,
            is_anonymous: false,
            obstacle: scale.is_none().then(|| "it is not graded in points".to_owned()),
            number: number.clone(),
            page_number: None,
            abilities: Abilities::default(),
            api,
        }
    }

    /// The one that a teacher means: by its id, its number, its name in any letter case, or the number in its address.
    ///
    /// # Errors
    /// None is called so, or several are. The message lists the choices.
    pub fn find<'a>(activities: &'a [Self], wanted: &str) -> Result<&'a Self> {
        let wanted = wanted.trim();
        let tests: [&dyn Fn(&Self) -> bool; 4] = [
            &|activity| activity.id == wanted,
            &|activity| activity.name.to_lowercase() == wanted.to_lowercase(),
            &|activity| activity.number.as_str() == wanted,
            &|activity| activity.page_number.as_ref().is_some_and(|number| number.as_str() == wanted),
        ];
        for test in tests {
            let found: Vec<&Self> = activities.iter().filter(|activity| test(activity)).collect();
            match found[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let message =
                        format!("{} may mean several assignments: give one of {}", quoted(wanted), choices(found));
                    return Err(ConnectError::Unsuited(message));
                }
            }
        }
        Err(ConnectError::Unsuited(format!(
            "there is no assignment {}. There are: {}",
            quoted(wanted),
            choices(activities)
        )))
    }

    /// The scale, unless there is an obstacle.
    pub(crate) fn usable_scale(&self) -> Result<Scale> {
        let usable = self.scale.filter(|_| self.obstacle.is_none());
        usable.ok_or_else(|| self.unsuited("cannot be used", self.obstacle.as_deref().unwrap_or_default()))
    }

    pub(crate) fn unsuited(&self, what: &str, reason: &str) -> ConnectError {
        ConnectError::Unsuited(format!("{} {what}, since {reason}", quoted(&self.name)))
    }
}

fn choices<'a>(activities: impl IntoIterator<Item = &'a Activity>) -> String {
    let choices: Vec<String> =
        activities.into_iter().map(|activity| format!("{} {}", activity.id, quoted(&activity.name))).collect();
    if choices.is_empty() { "none".to_owned() } else { choices.join(", ") }
}

impl fmt::Debug for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Activity").field("id", &self.id).field("name", &self.name).finish_non_exhaustive()
    }
}
