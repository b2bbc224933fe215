//! The `surp` command: converts, inspects and repairs Surp files.

mod destination;
mod failure;
mod field_sizes;
mod input;
mod limits;
mod output;
mod pipe;
mod records;
mod schema_file;
mod source;
mod spelled;
mod table;
mod target;
mod terminal;
mod verbs;

use std::process::ExitCode;
use std::{panic, thread};

use clap::Parser;

use crate::limits::{Limits, STACK_SIZE};
use crate::verbs::Verb;

/// Convert, inspect and repair Surp files.
#[derive(Parser)]
#[command(name = "surp", version)]
#[command(after_help = "`-` stands for standard input or output.\n\
    Exit status: 0 on success, 1 for bad data or a failed read or write, 2 for bad usage.")]
struct Cli {
    #[command(subcommand)]
    verb: Verb,

    #[command(flatten)]
    limits: Limits,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let worker =
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || cli.verb.run(cli.limits));
    let outcome = match worker {
        Ok(worker) => worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
