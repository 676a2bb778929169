//! From the rows of all the files to records.

mod choose_scales;
mod groups;
mod onto;
mod read;
mod records;
mod settle;
mod slips;
