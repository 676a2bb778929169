//! The researcher's commands: `cargo xtask --help`.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "a command talks to its user")]

mod claim;
mod dist;
mod essays;
mod folder;
mod posteriors;
mod reference;
mod repeats;
mod reproduce;
mod sample;
mod speed;
mod study;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The papers' figures, our studies, the reference checks and the release")]
enum Task {
    /// Redo the papers' figures and table, and set their claims beside what is measured
    Reproduce(reproduce::Options),
    /// Print the essay paper's Table 2, and a verdict on its claims
    Essays(essays::Options),
    /// Fit the essay scorer's weights, and measure them on each set when it is left out
    FitEssays(essays::FitOptions),
    /// Compare all models on troubled, small and real classes
    Study(study::Options),
    /// Time the sampler and the `gradus` command, beside CmdStan and nutpie
    Speed(speed::Options),
    /// Time one NUTS chain on a class or a public model, and print the result as JSON
    Sample(sample::Options),
    /// Compare NUTS with reference posteriors
    Posteriors(posteriors::Options),
    /// Build the release's archive and wheel for one platform, with their checksums
    Dist(dist::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(options) => reproduce::run(&options),
        Task::Essays(options) => essays::run(&options),
        Task::FitEssays(options) => essays::fit(&options),
        Task::Study(options) => study::run(&options),
        Task::Speed(options) => speed::run(&options),
        Task::Sample(options) => sample::run(&options),
        Task::Posteriors(options) => posteriors::run(&options),
        Task::Dist(options) => dist::run(&options),
    }
}
