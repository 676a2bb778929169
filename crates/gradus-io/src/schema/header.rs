//! Matches a row of headers to the columns of a kind of table.

use super::names::{PERSON, stem};
use crate::file::RawTable;
use crate::mapping::columns_called;

/// No grade depends on these columns, so two of one kind stop nothing: the second is named as not read.
const DESCRIPTIVE: [&str; 5] = ["comment", "name", "email", "submission_name", "grader_name"];

/// The columns of one kind of table.
pub(crate) struct Schema<const N: usize> {
    /// For each column, our name and then the everyday ones.
    pub columns: [&'static [&'static str]; N],
    /// Our names of those that must be there.
    pub required: &'static [&'static str],
    /// Columns that may be there and are not read.
    pub tolerated: &'static [&'static str],
}

/// Several of a file's columns could be one of ours.
pub(super) struct AmbiguousColumn {
    pub name: &'static str,
    pub positions: Vec<usize>,
}

/// Where each of a schema's columns stands in a file.
pub(super) struct Header<const N: usize> {
    pub positions: [Option<usize>; N],
    pub ambiguous: Option<AmbiguousColumn>,
}

impl<const N: usize> Schema<N> {
    pub(super) fn name_of(&self, column: usize) -> &'static str {
        self.columns[column][0]
    }

    fn is_required(&self, column: usize) -> bool {
        self.required.contains(&self.name_of(column))
    }

    /// The caller's choice comes first, then our own name, then an everyday one. Required columns go before the rest.
    pub(super) fn header(&self, names: &[String], chosen: &[(String, String)]) -> Header<N> {
        let mut header = Header { positions: [None; N], ambiguous: None };
        let mut names = names.to_vec();
        let called: Vec<Vec<usize>> = chosen.iter().map(|(_, key)| columns_called(key, &names)).collect();
        for ((ours, _), positions) in chosen.iter().zip(called) {
            let column = (0..N).find(|&column| self.name_of(column) == ours);
            if let Some(column) = column.filter(|&column| header.positions[column].is_none()) {
                self.settle(&mut header, column, positions.clone());
            }
            // What is chosen for one thing is not taken for another by its name.
            if column.is_some() || ours == "ignore" {
                positions.into_iter().for_each(|position| names[position].clear());
            }
        }
        let names = &names;
        let (required, optional): (Vec<usize>, Vec<usize>) = (0..N).partition(|&column| self.is_required(column));
        self.claim_by_name(&mut header, &required, names);
        self.claim_people(&mut header, &required, names);
        self.claim_by_name(&mut header, &optional, names);
        header
    }

    fn claim_by_name(&self, header: &mut Header<N>, columns: &[usize], names: &[String]) {
        for &column in columns {
            self.claim(header, column, names, |name| name == self.name_of(column));
        }
        for &column in columns {
            let everyday = self.columns[column];
            self.claim(header, column, names, |name| everyday.contains(&name) || everyday.contains(&stem(name)));
        }
    }

    /// `student` stands for whichever of submission and grader has no other column. In a table with no graders, any
    /// word for a person does.
    fn claim_people(&self, header: &mut Header<N>, columns: &[usize], names: &[String]) {
        for &column in columns.iter().filter(|&&column| ["submission", "grader"].contains(&self.name_of(column))) {
            self.claim(header, column, names, |name| stem(name) == PERSON[0]);
            if !self.required.contains(&"grader") {
                self.claim(header, column, names, |name| PERSON.contains(&name) || PERSON.contains(&stem(name)));
            }
        }
    }

    /// Gives a column that has no position yet the first free one whose name fits.
    fn claim(&self, header: &mut Header<N>, column: usize, names: &[String], fits: impl Fn(&str) -> bool) {
        if header.positions[column].is_some() {
            return;
        }
        let is_candidate = |&position: &usize| !header.positions.contains(&Some(position)) && fits(&names[position]);
        let positions = (0..names.len()).filter(is_candidate).collect();
        self.settle(header, column, positions);
    }

    fn settle(&self, header: &mut Header<N>, column: usize, positions: Vec<usize>) {
        header.positions[column] = positions.first().copied();
        if positions.len() > 1 && !DESCRIPTIVE.contains(&self.name_of(column)) {
            header.ambiguous.get_or_insert(AmbiguousColumn { name: self.name_of(column), positions });
        }
    }

    /// Our names of the required columns that a header lacks.
    pub(super) fn missing(&self, header: &Header<N>) -> Vec<&'static str> {
        let is_missing = |&column: &usize| self.is_required(column) && header.positions[column].is_none();
        (0..N).filter(is_missing).map(|column| self.name_of(column)).collect()
    }

    /// Whether these names are a header of this kind of table.
    pub fn accepts(&self, names: &[String], chosen: &[(String, String)]) -> bool {
        self.missing(&self.header(names, chosen)).is_empty()
    }

    /// Our name for each of a header's columns that is read.
    pub fn names_taken(&self, names: &[String], chosen: &[(String, String)]) -> Vec<Option<&'static str>> {
        let mut taken = vec![None; names.len()];
        for (column, position) in self.header(names, chosen).positions.into_iter().enumerate() {
            position.into_iter().for_each(|position| taken[position] = Some(self.name_of(column)));
        }
        taken
    }

    /// Whether a table has such a header.
    pub fn fits(&self, table: &RawTable, chosen: &[(String, String)]) -> bool {
        table.find(|row| self.accepts(&row.names(), chosen).then_some(())).is_some()
    }
}
