//! Labels for the values of a draw, made from names that users chose.

use std::collections::HashSet;

/// Makes labels distinct, as a density's must be: one that came before becomes `name (2)`, `name (3)` and so on.
///
/// Names can meet where they are joined, as `a/b` and `c` do with `a` and `b/c`, or where a student is called
/// `teacher`.
pub fn distinct_labels(labels: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut labels: Vec<String> = labels.into_iter().collect();
    let mut taken = HashSet::new();
    let repeats: Vec<usize> = (0..labels.len()).filter(|&index| !taken.insert(labels[index].clone())).collect();
    for index in repeats {
        let mut numbered = (2..).map(|number| format!("{} ({number})", labels[index]));
        labels[index] = numbered.find(|label| taken.insert(label.clone())).unwrap_or_default();
    }
    labels
}
