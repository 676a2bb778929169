//! One text file for each student.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use gradus_core::{Class, SubmissionId};
use gradus_course::{Graded, Reader};

use crate::args::ClassArgs;
use crate::console::{make_folder, save};
use crate::failure::Failure;

/// A name that is safe in any folder, and that no other has even where letter case is ignored.
fn file_name(id: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "@-_".contains(c) { c } else { '_' };
    let stem: String = id.trim_start_matches('-').chars().take(60).map(safe).collect();
    let names = (1..).map(|copy| if copy == 1 { format!("{stem}.txt") } else { format!("{stem}~{copy}.txt") });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

pub fn write(folder: &Path, args: &ClassArgs, class: &Class, graded: &Graded) -> Result<(), Failure> {
    let (mut work, mut taken) = (BTreeMap::<&str, Vec<SubmissionId>>::new(), HashSet::new());
    for id in class.roster().submissions() {
        class.authors(id).for_each(|author| work.entry(author).or_default().push(id));
    }
    make_folder(folder)?;
    work.into_iter().try_for_each(|(author, submissions)| {
        let path = folder.join(file_name(author, &mut taken));
        let texts: Vec<String> = submissions.into_iter().map(|id| graded.explain(id, Reader::Student)).collect();
        args.refuse_to_overwrite(&path)?;
        save(&path, |out| write!(out, "For {author}\n\n{}", texts.join("\n\n")))
    })
}
