//! The flags of `gradus simulate`.

use std::path::PathBuf;

use clap::Args;
use sim::Population;

use super::values;

#[derive(Args)]
pub struct SimulateArgs {
    /// The size of the class
    #[arg(long, value_name = "N")]
    pub students: usize,
    /// The reviews that each student gives and gets
    #[arg(long, value_name = "K")]
    pub reviews: usize,
    /// Where reviews.csv and teacher.csv go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Put only this many true grades in teacher.csv [default: all]
    #[arg(long, value_name = "N")]
    pub known: Option<usize>,
    /// The model that the class is drawn from
    #[arg(long, default_value = "pg1", value_parser = values::named(Population::ALL))]
    pub from: Population,
}
