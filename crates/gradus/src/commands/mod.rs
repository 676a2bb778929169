//! One module for each subcommand.

mod agreement;
mod assign;
mod completions;
mod connect;
mod essays;
mod evaluate;
mod explain;
mod export;
mod grade;
mod import;
mod next;
mod open;
mod pull;
mod push;
mod serve;
mod simulate;
mod total;

use crate::args::{Command, EssayCommand, GlobalArgs};
use crate::failure::Failure;

pub fn run(command: &Command, global: &GlobalArgs) -> Result<(), Failure> {
    match command {
        Command::Grade(args) => grade::run(args, global),
        Command::Next(args) => next::run(args, global),
        Command::Explain(args) => explain::run(args, global),
        Command::Total(args) => total::run(args, global),
        Command::Evaluate(args) => evaluate::run(args, global),
        Command::Agreement(args) => agreement::run(args, global),
        Command::Essays(EssayCommand::Grade(args)) => essays::run(args, global),
        Command::Open(args) => open::run(args, global),
        Command::Serve(args) => serve::run(args, global),
        Command::Connect(args) => connect::run(args, global),
        Command::Pull(args) => pull::run(args, global),
        Command::Push(args) => push::run(args, global),
        Command::Disconnect(args) => connect::disconnect(args),
        Command::Import(args) => import::run(args, global),
        Command::Export(args) => export::run(args, global),
        Command::Assign(args) => assign::run(args, global),
        Command::Simulate(args) => simulate::run(args, global),
        Command::Completions { shell } => completions::run(*shell),
    }
}
