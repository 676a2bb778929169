//! The flags of `gradus simulate`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Clone, Copy, ValueEnum)]
pub enum Population {
    Pg1,
    Bivariate,
    Paas,
}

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
    #[arg(long, value_enum, default_value_t = Population::Pg1)]
    pub from: Population,
}
