//! Marks that are written as words.

use gradus_core::SettingError;

use crate::settings::MAX_TOP_MARK;

/// One label for each mark from 0 to the highest top mark.
const MAX_LABELS: usize = MAX_TOP_MARK + 1;

/// Ordered labels, worst first, that stand for the marks 0, 1, 2 and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels(Vec<String>);

impl Labels {
    /// Takes the labels in order, worst first.
    ///
    /// # Errors
    /// There are under 2 labels or over 101, or two differ only in letter case.
    pub fn new<S: AsRef<str>>(labels: impl IntoIterator<Item = S>) -> Result<Self, SettingError> {
        let labels = Self(labels.into_iter().map(|label| label.as_ref().trim().to_owned()).collect());
        let count = labels.0.len();
        SettingError::require((2..=MAX_LABELS).contains(&count), "the labels", &format!("from 2 to {MAX_LABELS}"))?;
        let are_distinct = labels.0.iter().enumerate().all(|(mark, label)| labels.mark(label) == Some(mark));
        SettingError::require(are_distinct, "the labels", "all different")?;
        Ok(labels)
    }

    /// The mark of the best label.
    pub fn top_mark(&self) -> usize {
        self.0.len() - 1
    }

    /// A label's mark, whatever its letter case. Nothing for an unknown label.
    pub fn mark(&self, label: &str) -> Option<usize> {
        let wanted = label.trim().to_lowercase();
        self.0.iter().position(|label| label.to_lowercase() == wanted)
    }

    /// A mark's label. Nothing above the top mark.
    pub fn label(&self, mark: usize) -> Option<&str> {
        self.0.get(mark).map(String::as_str)
    }
}
