//! The names of parameters and of reported values.

/// What a variable is called, and how its elements are laid out.
///
/// `"mu"` is a scalar, `("beta", 3)` gives `beta[1]` to `beta[3]`, and `("b", labels)` gives `b[ana]` and so on. With
/// two counts or two lists of labels it is a table, row by row: `("theta", 2, 3)` gives `theta[1,1]` to `theta[2,3]`.
#[derive(Clone, Debug)]
pub struct Name {
    stem: String,
    /// None for a scalar. The last one varies fastest.
    axes: Vec<Axis>,
    is_reported: bool,
}

/// How the elements are told apart in one direction.
#[derive(Clone, Debug)]
enum Axis {
    Numbered(usize),
    Labelled(Vec<String>),
}

impl Axis {
    fn len(&self) -> usize {
        match self {
            Self::Numbered(len) => *len,
            Self::Labelled(labels) => labels.len(),
        }
    }

    fn label(&self, index: usize) -> String {
        match self {
            Self::Numbered(_) => (index + 1).to_string(),
            Self::Labelled(labels) => labels[index].clone(),
        }
    }
}

impl Name {
    /// A parameter that is left out of the draws, such as the raw form of a non-centred one. It is still diagnosed.
    pub fn unreported(name: impl Into<Self>) -> Self {
        Self { is_reported: false, ..name.into() }
    }

    pub(super) fn is_reported(&self) -> bool {
        self.is_reported
    }

    /// The name without any index.
    pub(crate) fn stem(&self) -> &str {
        &self.stem
    }

    pub(super) fn is_scalar(&self) -> bool {
        self.axes.is_empty()
    }

    /// The same stem, with elements numbered from 1 to `len`.
    pub(super) fn numbered(self, len: usize) -> Self {
        Self { axes: vec![Axis::Numbered(len)], ..self }
    }

    /// The number of elements.
    pub(crate) fn len(&self) -> usize {
        self.axes.iter().map(Axis::len).fold(1, usize::saturating_mul)
    }

    /// The number of elements in a row. A vector is one row.
    pub(super) fn row_len(&self) -> usize {
        self.axes.last().map_or(1, Axis::len)
    }

    /// The labels along each axis.
    pub(crate) fn labels(&self) -> Vec<Vec<String>> {
        self.axes.iter().map(|axis| (0..axis.len()).map(|index| axis.label(index)).collect()).collect()
    }

    /// The full name of the element at an index from 0, such as `beta[1]`.
    pub(super) fn of_element(&self, index: usize) -> String {
        let stem = &self.stem;
        match &self.axes[..] {
            [] => stem.clone(),
            [axis] => format!("{stem}[{}]", axis.label(index)),
            [rows, columns, ..] => {
                format!("{stem}[{},{}]", rows.label(index / columns.len()), columns.label(index % columns.len()))
            }
        }
    }

    /// Reads the variables back from their elements' names: neighbours with one stem make a vector.
    pub(crate) fn group(elements: &[String]) -> Vec<Self> {
        fn split(element: &str) -> Option<(&str, &str)> {
            element.strip_suffix(']')?.split_once('[')
        }
        let share_stem = |a: &String, b: &String| split(a).zip(split(b)).is_some_and(|(a, b)| a.0 == b.0);
        let name_of = |group: &[String]| match split(&group[0]) {
            Some((stem, _)) => {
                let labels = group.iter().filter_map(|element| Some(split(element)?.1.to_owned()));
                (stem, labels.collect::<Vec<String>>()).into()
            }
            None => group[0].as_str().into(),
        };
        elements.chunk_by(share_stem).map(name_of).collect()
    }
}

impl From<&str> for Name {
    fn from(stem: &str) -> Self {
        Self { stem: stem.to_owned(), axes: Vec::new(), is_reported: true }
    }
}

impl From<(&str, usize)> for Name {
    fn from((stem, len): (&str, usize)) -> Self {
        Self::from(stem).numbered(len)
    }
}

impl From<(&str, Vec<String>)> for Name {
    fn from((stem, labels): (&str, Vec<String>)) -> Self {
        Self { axes: vec![Axis::Labelled(labels)], ..stem.into() }
    }
}

impl From<(&str, usize, usize)> for Name {
    fn from((stem, rows, columns): (&str, usize, usize)) -> Self {
        Self { axes: vec![Axis::Numbered(rows), Axis::Numbered(columns)], ..stem.into() }
    }
}

impl From<(&str, Vec<String>, Vec<String>)> for Name {
    fn from((stem, rows, columns): (&str, Vec<String>, Vec<String>)) -> Self {
        Self { axes: vec![Axis::Labelled(rows), Axis::Labelled(columns)], ..stem.into() }
    }
}
