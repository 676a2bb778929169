//! The names of parameters and of reported values.

/// What a parameter is called, and how many elements it has.
///
/// `"mu"` is a scalar, `("beta", 3)` gives `beta[1]` to `beta[3]`, and `("b", labels)` gives `b[ana]` and so on.
#[derive(Clone, Debug)]
pub struct Name {
    stem: String,
    elements: Elements,
    is_reported: bool,
}

/// How the elements are told apart.
#[derive(Clone, Debug)]
enum Elements {
    Scalar,
    Numbered(usize),
    Labelled(Vec<String>),
}

impl Name {
    /// A parameter that is left out of the draws, such as the raw form of a non-centred one.
    pub fn unreported(name: impl Into<Self>) -> Self {
        Self { is_reported: false, ..name.into() }
    }

    pub(super) fn is_reported(&self) -> bool {
        self.is_reported
    }

    /// The name without any index.
    pub(super) fn stem(&self) -> &str {
        &self.stem
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self.elements, Elements::Scalar)
    }

    /// The same stem, with elements numbered from 1 to `len`.
    pub(super) fn numbered(self, len: usize) -> Self {
        Self { elements: Elements::Numbered(len), ..self }
    }

    pub(super) fn len(&self) -> usize {
        match &self.elements {
            Elements::Scalar => 1,
            Elements::Numbered(len) => *len,
            Elements::Labelled(labels) => labels.len(),
        }
    }

    /// The full name of the element at an index from 0, such as `beta[1]`.
    pub(super) fn of_element(&self, index: usize) -> String {
        match &self.elements {
            Elements::Scalar => self.stem.clone(),
            Elements::Numbered(_) => format!("{}[{}]", self.stem, index + 1),
            Elements::Labelled(labels) => format!("{}[{}]", self.stem, labels[index]),
        }
    }
}

impl From<&str> for Name {
    fn from(stem: &str) -> Self {
        Self { stem: stem.to_owned(), elements: Elements::Scalar, is_reported: true }
    }
}

impl From<(&str, usize)> for Name {
    fn from((stem, len): (&str, usize)) -> Self {
        Self::from(stem).numbered(len)
    }
}

impl From<(&str, Vec<String>)> for Name {
    fn from((stem, labels): (&str, Vec<String>)) -> Self {
        Self { elements: Elements::Labelled(labels), ..stem.into() }
    }
}
