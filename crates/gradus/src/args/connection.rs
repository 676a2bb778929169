//! The flags of the commands that talk to the course's platform. None takes a token, since others can see a command line.

use std::path::PathBuf;

use clap::Args;
use gradus_connect::Platform;

#[derive(Args)]
pub struct ConnectArgs {
    /// The folder that keeps the course. It is made if need be
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// canvas or moodle
    pub platform: Platform,
    /// The address of the site, or of any of its pages
    #[arg(value_name = "URL")]
    pub site: String,
    /// The number in the course's address [default: list your courses]
    #[arg(long, value_name = "ID")]
    pub course: Option<String>,
}

#[derive(Args)]
pub struct DisconnectArgs {
    /// The folder that keeps the course
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct PullArgs {
    /// The folder that keeps the course
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Pull this one, by its id or its name. It can be given several times [default: all]
    #[arg(long, value_name = "ID")]
    pub assignment: Vec<String>,
    /// List the platform's assignments, and pull none
    #[arg(long, conflicts_with = "assignment")]
    pub list: bool,
    /// Write each review, grade and file that was not used here, with the reason
    #[arg(long, value_name = "FILE", conflicts_with = "list")]
    pub skipped: Option<PathBuf>,
}

#[derive(Args)]
pub struct PushArgs {
    /// The folder that keeps the course
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The assignment, by its name or the platform's id
    #[arg(long, value_name = "NAME_OR_ID")]
    pub assignment: String,
    /// First publish the grades that students have not seen
    #[arg(long)]
    pub publish: bool,
    /// Also send each student their grade's explanation, and the comments on their work
    #[arg(long)]
    pub feedback: bool,
    /// On Canvas, send no grades, and ask each student who has handed in for this many reviews
    #[arg(long, value_name = "K", conflicts_with_all = ["publish", "feedback"])]
    pub reviews: Option<usize>,
    /// The same with the reviews in this table of `gradus assign`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["publish", "feedback", "reviews"])]
    pub allocation: Option<PathBuf>,
    /// Make the changes without asking
    #[arg(long)]
    pub yes: bool,
}
