#![doc = include_str!("../README.md")]

mod assemble;
mod cells;
mod delimited;
mod output;
mod plain;
mod problem;
mod scales;
mod times;

pub use assemble::{Loaded, Sources};
pub use output::{Cell, Table, write_whole};
pub use problem::{InputError, Problem};
