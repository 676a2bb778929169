//! The flags of the commands that make a file for the course's platform.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct ExportArgs {
    /// A grades.csv of `gradus grade`
    #[arg(long, value_name = "FILE")]
    pub grades: PathBuf,
    /// The gradebook of Moodle, Canvas, Brightspace or Blackboard, or Moodle's offline grading worksheet, as CSV
    #[arg(long, value_name = "FILE")]
    pub gradebook: PathBuf,
    /// Fill in this assignment alone
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The gradebook's column for it, where that cannot be told
    #[arg(long, value_name = "HEADER")]
    pub column: Option<String>,
    /// Write the letters that `gradus grade --letters` gave, not the points
    #[arg(long)]
    pub letters: bool,
    /// Convert the grades to the column's maximum, where that differs from their `out_of`
    #[arg(long, conflicts_with = "letters")]
    pub convert: bool,
    /// Also write the feedback that `gradus grade --feedback` gave, into Moodle's column for it
    #[arg(long)]
    pub feedback: bool,
    /// Write the gradebook here, and print the cells that changed [default: print the gradebook]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct AssignArgs {
    /// A table with a column of ids, addresses or names, and optionally `group`; a gradebook will do
    pub roster: PathBuf,
    /// The reviews that each student gives
    #[arg(long, value_name = "K")]
    pub reviews: usize,
    /// Everyone hands in their own work, and groups only keep their members from reviewing each other
    #[arg(long)]
    pub individual: bool,
    /// The assignment whose groups hold, in a roster with a column `assignment`
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Also write a row for each student with the codes that they review, for a mail merge
    #[arg(long, value_name = "FILE")]
    pub lists: Option<PathBuf>,
}
