//! The command that writes the benchmark report and prints the figures.

use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use surp_bench::figures::{Figures, memory};
use surp_bench::report::{self, Request, Verdict};

/// Measures Surp beside other formats, and writes tables and charts.
#[derive(Parser)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Arguments {
    #[command(flatten)]
    report: Option<Request>,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Measure single ratios of Surp to its peers, and print them in Markdown
    Figures {
        /// Measure only the figures whose names contain all of these words
        filter: Vec<String>,
        /// Also measure these JSON documents, which may be gzipped
        #[arg(long, value_name = "FILE", num_args = 1..)]
        json: Vec<PathBuf>,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: times from a debug build mean little; use --release");
    }
    let outcome = match (arguments.task, arguments.report) {
        (Some(Task::Figures { filter, json }), _) => print_figures(&filter.join(" "), &json),
        (None, Some(request)) => write_report(&request),
        (None, None) => unreachable!("clap requires one or the other"),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn write_report(request: &Request) -> Result<()> {
    let verdict = report::generate(request)?;
    eprintln!("Wrote the report to {}", request.output.display());
    let details = request.output.join("regression_report.md");
    if verdict == Verdict::Warn {
        eprintln!("warning: results differ from the baseline; see {}", details.display());
    }
    ensure!(
        verdict != Verdict::Fail,
        "results are worse than the baseline; see {}",
        details.display()
    );
    Ok(())
}

fn print_figures(filter: &str, json_files: &[PathBuf]) -> Result<()> {
    let timed = Figures::sizes_and_times(json_files)?.matching(filter);
    // Built only to see whether the filter leaves any, so the probe is never called.
    let counted = memory::figures(|_| memory::Usage::default()).matching(filter);
    ensure!(!timed.is_empty() || !counted.is_empty(), "no figure matches {filter:?}");
    if !timed.is_empty() {
        timed.print(&mut io::stdout())?;
    }
    if !counted.is_empty() {
        run_memory_binary(filter)?;
    }
    Ok(())
}

/// Goes through Cargo, because `cargo run` builds one binary and the other could be stale.
fn run_memory_binary(filter: &str) -> Result<()> {
    let status = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["run", "--quiet", "--bin", "memory"])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .args(["--", filter])
        .status()
        .context("cannot run Cargo for the memory figures")?;
    ensure!(status.success(), "the memory figures failed ({status})");
    Ok(())
}
