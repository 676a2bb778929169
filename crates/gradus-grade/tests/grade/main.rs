//! Grading through the public interface, on invented classes.

mod allocation;
mod invented;
mod people;
mod reuse;
mod rules;
mod term;
mod verdicts;
