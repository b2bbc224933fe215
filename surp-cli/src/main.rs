//! The `surp` command: converts, inspects and repairs Surp files.

mod failure;
mod field_sizes;
mod input;
mod json;
mod limits;
mod names;
mod output;
mod source;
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

    /// The largest block to read or write, in MiB before compression
    #[arg(long, global = true, value_name = "MIB", default_value_t = 256, display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..2048))]
    max_block_mib: u16,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let limits = Limits { block_size: usize::from(cli.max_block_mib) << 20 };
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || cli.verb.run(limits));
    let outcome = match worker {
        Ok(worker) => worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
